//! The workflow file: its shape, how it is read and checked, and how it is put into words.

mod check;
mod comparison;
mod condition;
mod connections;
mod credentials;
mod editor;
mod fields;
mod file;
mod kinds;
mod operator;
mod outline;
mod prelude;
mod read;
mod reads;
mod schedule;
mod sketch;
mod tree;
mod trigger;

pub use check::{Examined, Surroundings};
pub use condition::{Rule, Verdict};
pub use editor::{library, offered_kinds};
pub use fields::InvalidWorkflow;
pub use file::*;
pub use read::{Checked, read};
pub use reads::EventUse;
pub use schedule::{Schedule, time_zones};
pub use sketch::Sketch;
pub use tree::Located;
pub use trigger::Trigger;
