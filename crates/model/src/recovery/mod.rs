//! Putting failed runs right.

mod alert;
mod attention;
mod job;
mod rerun;
mod restore;
mod review_queue;

pub use alert::*;
pub use attention::*;
pub use job::*;
pub use rerun::*;
pub use restore::*;
pub use review_queue::*;
