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

/// Which events a report counts. They go by when their first run was made.
#[wire(strict, query, Default)]
pub struct ReportFilter {
    pub workflow: Option<String>,
    pub since: Option<DateTime<Utc>>,
    pub until: Option<DateTime<Utc>>,
}

/// What became of the events of a period. An event counts once for each workflow that it started.
#[wire]
pub struct Report {
    /// "60 of 60 events done, 46 after a retry."
    pub summary: String,
    pub total: Outcomes,
    /// By name.
    pub workflows: Vec<WorkflowOutcomes>,
}

#[wire]
pub struct WorkflowOutcomes {
    pub id: String,
    pub name: String,
    pub outcomes: Outcomes,
}

#[wire(Copy, Default)]
pub struct Outcomes {
    /// The sum of the next four.
    pub events: u32,
    pub done_at_once: u32,
    /// After another try, a resume or a hold.
    pub done_after_retry: u32,
    /// Not done, because Reprise set them aside or a person dismissed or canceled them.
    pub set_aside: u32,
    /// Failed, or still going.
    pub still_open: u32,
    /// For those done after a retry: from the first failure or hold until done, without Wait steps.
    pub median_seconds_to_recover: Option<f64>,
    pub longest_seconds_to_recover: Option<f64>,
}
