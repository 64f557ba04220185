//! Workflows, and what the editor needs to write one.

mod action;
mod editor;
mod flow;
pub mod form;
mod partners;
mod values;
mod workflow;

pub use action::*;
pub use editor::*;
pub use flow::*;
pub use partners::*;
pub use values::*;
pub use workflow::*;
