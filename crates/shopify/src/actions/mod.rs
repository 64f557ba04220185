//! Ready-made actions. `catalogue` says which there are, and `form` checks their fields. In the sandbox,
//! `plans.js` decides what each must read and write; a `Visit` makes those calls and remembers whether
//! anything went through.

mod catalogue;
mod form;
mod visit;

pub use catalogue::{catalogue, find};
pub use form::check_value;
pub(crate) use form::{check_names, fill_in};
pub(crate) use visit::{Errand, Mode, Visit};
