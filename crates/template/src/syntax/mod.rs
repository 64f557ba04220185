//! From source to something that runs.
//!
//! The library's grammar is narrower than Shopify's, and panics or overflows the stack on some
//! input. So `pieces` sets literal text aside, `respell` rewrites each tag in words that the grammar
//! takes, and only then does `compiler` have the library parse the whole.

mod arguments;
mod compiler;
mod names;
mod pieces;
pub mod respell;

pub use arguments::{Arguments, Expression};
pub use compiler::{Block, Body, Compiled, Outline, compile};
pub use names::{paths_read, resolved_paths_read, whole_paths_read};
