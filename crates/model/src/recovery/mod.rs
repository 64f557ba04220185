//! Putting failed runs right.

mod alert;
mod attention;
mod job;
mod rerun;
mod restore;

pub use alert::*;
pub use attention::*;
pub use job::*;
pub use rerun::*;
pub use restore::*;
