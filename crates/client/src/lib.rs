//! The typed client of the engine API. The window and the command line have no other way in, whether the
//! engine is in the same process or on another machine.

mod editor;
mod feeds;
pub mod pages;
mod privacy;
mod remote;
mod routes;
mod support;
mod transport;

pub use remote::{Trust, is_on_this_machine};
pub use transport::{Client, Result};
