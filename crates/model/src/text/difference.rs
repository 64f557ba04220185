//! How two texts or workflow files differ.

use serde::{Deserialize, Serialize};
use specta::Type;
use utoipa::ToSchema;

/// One difference between two workflow files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct Difference {
    /// A step's title, or "Workflow".
    pub subject: String,
    /// "Extra tries: 3 → 5".
    pub words: String,
    /// The same word by word, for a text that is too long to take in at a glance.
    pub marked: Option<MarkedText>,
}

/// A changed text: both sides in one, in reading order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct MarkedText {
    /// "Message, from line 2".
    pub label: String,
    pub pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Piece {
    /// A long one has "…" for its middle.
    Same(String),
    Removed(String),
    Added(String),
}
