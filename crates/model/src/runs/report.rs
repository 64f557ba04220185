//! Runs summed up, compared and exported.

use crate::prelude::*;
use crate::{Difference, Run, RunFilter, StepRow};

/// The runs that match a filter, over time.
#[wire(Default)]
pub struct Chart {
    pub total: u32,
    /// A search is counted as far as its newest 2,000 runs, and this one may find more.
    pub newest_only: bool,
    pub bar_seconds: u32,
    /// Oldest first, without gaps.
    pub bars: Vec<Bar>,
}

#[wire(Copy, Default)]
pub struct Bar {
    pub start: DateTime<Utc>,
    pub succeeded: u32,
    pub failed: u32,
    /// Canceled, or not over yet.
    pub other: u32,
}

#[wire]
pub struct Comparison {
    pub left: Run,
    pub right: Run,
    /// The first 200 values in which the events differ.
    pub event: Vec<ValuePair>,
    /// What changed from the left run's version to the right one's.
    pub version: Vec<Difference>,
    pub steps: Vec<RowPair>,
    /// The runs have more than 500 rows, so only those that differ are given, as far as the first 5,000 go.
    pub shortened: bool,
}

/// Values are JSON text, and null where an event has none.
#[wire]
pub struct ValuePair {
    /// `line_items[0].sku`.
    pub path: String,
    pub left: Option<String>,
    pub right: Option<String>,
}

/// One step and item in both runs.
#[wire]
pub struct RowPair {
    pub left: Option<StepRow>,
    pub right: Option<StepRow>,
    pub differs: bool,
}

/// "Copy for support": a run as text, without payloads, secrets or email addresses.
#[wire]
pub struct SupportSummary {
    pub text: String,
}

#[wire]
pub struct RunIds {
    pub runs: Vec<Uuid>,
}

/// Chosen runs or, without those, all that a filter matches.
#[wire(strict)]
pub struct Export {
    pub format: ExportFormat,
    pub runs: Option<Vec<Uuid>>,
    pub filter: Option<RunFilter>,
}

#[wire]
#[strum(ascii_case_insensitive)]
pub enum ExportFormat {
    Csv,
    Jsonl,
}
