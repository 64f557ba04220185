//! Turns an export of Shopify Flow into a workflow file and a report. It does no I/O.
//!
//! `export` reads the file and `graph` its links. `layout` walks those into a tree of steps. `trigger`, `condition` and
//! `tasks` each carry one part over, with `variables` for the names in its Liquid. A part that cannot be carried over
//! with the same meaning is never guessed at: it becomes an unfinished step, which no way of publishing accepts.

mod carrying;
mod condition;
mod draft;
mod export;
mod graph;
mod layout;
mod prelude;
mod tasks;
mod trigger;
mod variables;

pub use draft::{Conversion, Surroundings};
pub use export::{InvalidExport, text_of};

pub fn convert(file: &str, around: &Surroundings) -> Result<Conversion, InvalidExport> {
    let export = export::Export::read(file)?;
    layout::lay_out(&export, &graph::Graph::of(&export)?, around)
}
