//! The workflow file: its shape, how it is read and checked, and how it is put into words.

mod check;
mod connections;
mod credentials;
mod data;
mod editor;
mod fields;
mod file;
mod kinds;
mod lists;
mod outline;
mod prelude;
mod read;
mod reads;
mod rules;
mod sketch;
mod tree;
mod trigger;

pub use check::{Examined, Surroundings};
pub use data::Knowledge;
pub use editor::{library, offered_kinds};
pub use fields::InvalidWorkflow;
pub use file::*;
pub use kinds::UNFINISHED;
pub use lists::{ListStep, TableStep, as_list};
pub use read::{Checked, read};
pub use reads::EventUse;
pub use rules::{Rule, Success, Verdict};
pub use sketch::Sketch;
pub use tree::Located;
pub use trigger::{ChangeTrigger, Hook, HookProof, Schedule, Trigger, customer_tags, gained_and_lost, time_zones};
