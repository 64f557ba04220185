//! What Reprise knows and decides, free of I/O: runs, tries, the retry decision, and every type that
//! crosses the engine API. The OpenAPI document and the window's bindings are generated from these.

mod admin;
mod authoring;
mod backtest;
mod changes;
pub mod limits;
mod page;
mod prelude;
mod problem;
mod records;
mod recovery;
mod runs;
mod text;
mod traffic;

pub use admin::*;
pub use authoring::*;
pub use backtest::*;
pub use changes::*;
pub use page::*;
pub use problem::*;
pub use records::*;
pub use recovery::*;
pub use runs::*;
pub use text::*;
pub use traffic::*;
