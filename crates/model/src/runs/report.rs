//! Runs summed up, compared and exported.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::EnumString;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Difference, Run, RunFilter, StepRow};

/// The runs that match a filter, over time.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct Chart {
    pub total: u32,
    /// A search is counted as far as its newest 2,000 runs, and this one may find more.
    pub newest_only: bool,
    pub bar_seconds: u32,
    /// Oldest first, without gaps.
    pub bars: Vec<Bar>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct Bar {
    pub start: DateTime<Utc>,
    pub succeeded: u32,
    pub failed: u32,
    /// Canceled, or not over yet.
    pub other: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct ValuePair {
    /// `line_items[0].sku`.
    pub path: String,
    pub left: Option<String>,
    pub right: Option<String>,
}

/// One step and item in both runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct RowPair {
    pub left: Option<StepRow>,
    pub right: Option<StepRow>,
    pub differs: bool,
}

/// "Copy for support": a run as text, without payloads, secrets or email addresses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct SupportSummary {
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct RunIds {
    pub runs: Vec<Uuid>,
}

/// Chosen runs or, without those, all that a filter matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Export {
    pub format: ExportFormat,
    pub runs: Option<Vec<Uuid>>,
    pub filter: Option<RunFilter>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(ascii_case_insensitive)]
pub enum ExportFormat {
    Csv,
    Jsonl,
}
