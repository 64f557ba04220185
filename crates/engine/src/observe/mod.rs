//! Reading back what has happened. These parts hold no store, so they can change nothing.

mod health;
mod history;
mod reports;

pub use self::health::Health;
pub(crate) use self::history::shown;
pub use self::history::{History, Previewed, ShownStep};
pub use self::reports::Reports;
