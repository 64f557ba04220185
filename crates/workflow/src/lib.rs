//! The workflow file: its shape, how it is read and checked, and how it is put into words.

mod check;
mod compare;
mod comparison;
mod condition;
mod connections;
mod credentials;
mod fields;
mod file;
pub mod library;
mod outline;
mod read;
mod schedule;
mod sketch;
mod text_changes;
mod tree;
mod trigger;
mod wording;

pub use check::{Examined, Surroundings};
pub use condition::{Rule, Verdict};
pub use fields::InvalidWorkflow;
pub use file::*;
pub use read::{Checked, read};
pub use schedule::{Schedule, time_zones};
pub use sketch::Sketch;
pub use tree::Located;
pub use trigger::Trigger;
