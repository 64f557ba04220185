//! Workflows, and what the editor needs to write one.

mod action;
mod editor;
mod workflow;

pub use action::*;
pub use editor::*;
pub use workflow::*;
