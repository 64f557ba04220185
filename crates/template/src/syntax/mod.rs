//! From a source to its tree, and what the tree tells without being run.
//!
//! `pieces` tells tags from literal text, `tokens` and `markup` read the inside of a tag, and
//! `parser` nests the tags. Reading goes on past a mistake, because the editor asks about sources
//! that are still being typed.

mod flow;
mod markup;
mod mentions;
mod names;
mod parser;
mod pieces;
mod tokens;
pub mod tree;

pub use flow::{ANY_KEY, DataFlow, EACH, Meanings, Use};
pub use mentions::{Mention, MentionedKey, mentions};
pub use names::{paths_read, rename_steps, resolved_paths_read, values_read, whole_paths_read};
pub use parser::{ACTION_RESULT, Dialect, parse};
