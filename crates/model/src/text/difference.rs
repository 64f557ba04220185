//! How two texts or workflow files differ.

use crate::prelude::*;

/// One difference between two workflow files.
#[wire]
pub struct Difference {
    /// A step's title, or "Workflow".
    pub subject: String,
    /// "Extra tries: 3 → 5".
    pub words: String,
    /// The same word by word, for a text that is too long to take in at a glance.
    pub marked: Option<MarkedText>,
}

/// A changed text: both sides in one, in reading order.
#[wire]
pub struct MarkedText {
    /// "Message, from line 2".
    pub label: String,
    pub pieces: Vec<Piece>,
}

#[wire]
#[serde(tag = "kind", content = "text")]
pub enum Piece {
    /// A long one has "…" for its middle.
    Same(String),
    Removed(String),
    Added(String),
}
