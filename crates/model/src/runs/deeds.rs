//! What one version of a workflow did.

use crate::prelude::*;

#[wire]
pub struct VersionDeeds {
    /// "Version 3 handled 100 events, and made 76 changes."
    pub summary: String,
    /// An event counts once, however often it was resumed or run again.
    pub events: u32,
    /// Those of them that it only watched.
    pub watched: u32,
    /// Its runs that are queued, running or waiting.
    pub open_runs: u32,
    pub failed_runs: u32,
    /// Its conditions and its writes, from the top.
    pub steps: Vec<StepDeeds>,
}

#[wire]
pub struct StepDeeds {
    pub step: String,
    pub title: String,
    /// How many conditions, loops and fallbacks it stands in.
    pub depth: u32,
    pub is_condition: bool,
    /// Events for a condition, which always has both. Writes for the others.
    pub counts: Vec<DeedCount>,
}

#[wire(Copy)]
pub struct DeedCount {
    pub outcome: DeedOutcome,
    pub count: u32,
}

#[wire(PartialOrd, Ord)]
pub enum DeedOutcome {
    /// These two are a condition's.
    Yes,
    No,
    Sent,
    /// It got no answer, and nobody has said whether it happened.
    MaybeSent,
    /// The workflow was watching.
    WouldHaveSent,
}

/// With no `outcome`, it takes the writes.
#[wire(strict, query, Default)]
pub struct DeedFilter {
    pub step: Option<String>,
    pub outcome: Option<DeedOutcome>,
}

/// One write, or one result of a condition.
#[wire]
pub struct Deed {
    pub run: Uuid,
    /// Its row in that run.
    pub position: u32,
    pub subject: String,
    pub record: Option<String>,
    pub at: DateTime<Utc>,
    pub step: String,
    pub title: String,
    pub item: Vec<u32>,
    pub outcome: DeedOutcome,
    /// What was sent, in a line, or why the condition came out so.
    pub words: String,
}

/// Publishes an earlier version's file as the next version.
#[wire(strict, Copy)]
pub struct GoBack {
    /// The version in use. If that is another by now, nothing is published.
    pub from: u32,
    pub to: u32,
}
