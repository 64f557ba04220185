//! Runs, their steps and tries, and the two decisions that keep the promise.

mod deeds;
mod delivery;
mod failure;
mod operation;
mod report;
pub mod retry;
mod run;
mod step;
pub mod write;

pub use deeds::*;
pub use delivery::*;
pub use failure::*;
pub use operation::*;
pub use report::*;
pub use retry::RetrySettings;
pub use run::*;
pub use step::*;
