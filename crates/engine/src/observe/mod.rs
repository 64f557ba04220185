//! Reading back what has happened. These parts can write nothing but the search index.

mod health;
mod history;
mod reports;
mod stories;

pub use self::health::Health;
pub(crate) use self::history::shown;
pub use self::history::{History, Previewed, ShownStep};
pub use self::reports::Reports;
pub use self::stories::Stories;
