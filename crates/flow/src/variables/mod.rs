//! Flow's variables. Its paths are the Admin API's, as Reprise's names for the store's data are, so most stay as they
//! are. No schema is at hand here: a path that the shop lacks is found by the editor's check, and fails its step.

mod names;
mod patches;
mod rewriting;
mod shape;

pub(crate) use names::Names;
pub(crate) use patches::Patches;
pub(crate) use rewriting::{Rewriting, Rewritten};
pub(crate) use shape::{Held, Outputs, Part, Shape};
