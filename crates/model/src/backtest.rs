//! A draft tried on past events, beside what became of them.

use crate::prelude::*;
use crate::{Exhibit, RecordKind, StepStatus};

#[wire(strict, Default)]
pub struct BacktestRequest {
    /// The workflow file to try.
    pub file: String,
    /// How many of the newest events to try, up to 10,000. The default is 100 or, with `since`, 10,000.
    pub last: Option<u32>,
    pub since: Option<DateTime<Utc>>,
    /// Tries the newest records that this finds, in place of stored events.
    pub search: Option<BacktestSearch>,
    /// Answers after about a second. While the answer has a `next`, send it back as `so_far` to go on.
    pub in_parts: Option<bool>,
    pub so_far: Option<Backtest>,
}

#[wire(strict)]
pub struct BacktestSearch {
    /// In Shopify's search syntax. An empty one finds all.
    pub query: String,
    /// Needed when several shops are connected.
    pub shop: Option<String>,
}

#[wire(Default)]
pub struct Backtest {
    /// "76 of the last 100 would go differently: 76 more get the tag vip."
    pub summary: String,
    /// How many events were tried.
    pub total: u32,
    pub different: u32,
    /// Those of which it cannot be told whether they would go differently. `gaps` says why.
    pub unclear: u32,
    /// How many will have been tried in the end. Of a search, that is the most.
    pub planned: u32,
    /// What would go differently. Writes come first, and the most frequent of those.
    pub findings: Vec<BacktestFinding>,
    /// Where there was no record to go by.
    pub gaps: Vec<BacktestFinding>,
    /// Those that would go differently, newest first: 500 of them, and beyond that 20 for each finding.
    pub events: Vec<DifferentEvent>,
    /// What a search would look for. Null if the trigger is about nothing that can be searched.
    pub searchable: Option<RecordKind>,
    /// Set while there is more to try.
    pub next: Option<String>,
}

/// What holds for several events at one step.
#[wire]
pub struct BacktestFinding {
    pub id: String,
    pub kind: BacktestFindingKind,
    pub events: u32,
    /// "76 more get the tag vip".
    pub words: String,
    /// The part of that which is true of each event: "get the tag vip".
    pub what: String,
}

/// In the order in which they are told.
#[wire(PartialOrd, Ord, Hash)]
pub enum BacktestFindingKind {
    Fails,
    SendsMore,
    SendsLess,
    SendsOther,
    SendsAtAnotherPoint,
    FailsNoMore,
    StartsNoMore,
    WaitsMore,
    WaitsLess,
    WaitsOther,
    Holds,
    HoldsNoMore,
    /// This and those below are gaps.
    Unread,
    Undecided,
    TooLarge,
    OtherTrigger,
    ReadNow,
    NeverRan,
    RanOnOlder,
}

#[wire]
pub struct DifferentEvent {
    /// What opens it side by side: a stored event's id, or a record's.
    pub id: String,
    pub subject: String,
    /// Null for a record that a search found.
    pub received_at: Option<DateTime<Utc>>,
    /// The ids of its findings.
    pub findings: Vec<String>,
    /// The first of them: "Gets the tag vip".
    pub words: String,
}

#[wire(strict)]
pub struct SidesRequest {
    pub file: String,
    /// The id of one of a backtest's `events`.
    pub event: String,
    /// The search that found it, if one did.
    pub search: Option<BacktestSearch>,
}

/// One event: what became of it, beside what the draft would do.
#[wire]
pub struct Sides {
    pub subject: String,
    pub run: Option<Uuid>,
    /// "What happened", or "What version 3 would do" for an event that had no run.
    pub before: String,
    /// The steps that either side reaches. Of more than 200, only those that differ.
    pub steps: Vec<StepSides>,
}

#[wire]
pub struct StepSides {
    pub title: String,
    pub item: Vec<u32>,
    pub differs: bool,
    /// Null on a side that does not reach it.
    pub before: Option<Side>,
    pub after: Option<Side>,
}

#[wire]
pub struct Side {
    pub status: StepStatus,
    pub summary: String,
    pub error: Option<String>,
    pub sent: Option<Exhibit>,
}
