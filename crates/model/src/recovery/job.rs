//! Jobs: many runs retried or started in batches.

use crate::EventChoice;
use crate::prelude::*;
use crate::{Fact, RunFilter, StepCount, VersionChoice};

#[wire]
pub struct Job {
    pub id: Uuid,
    pub kind: JobKind,
    /// "Retry 50 failed events".
    pub title: String,
    pub status: JobStatus,
    pub counts: JobCounts,
    /// Of its failed items, those whose work a later run has finished.
    #[serde(default)]
    pub put_right: u32,
    pub batch_size: u32,
    /// The batch in progress, from 1; 0 before the first.
    pub batch: u32,
    pub batches: u32,
    /// The job whose failed items this one retries.
    pub retries_job: Option<Uuid>,
    pub started_by: Option<String>,
    pub created_at: DateTime<Utc>,
    pub ended_at: Option<DateTime<Utc>>,
}

#[wire]
pub enum JobKind {
    Retry,
    ManualExecution,
    Cancel,
}

#[wire]
pub enum JobStatus {
    Running,
    Paused,
    Canceled,
    Finished,
}

#[wire(Copy, Default)]
pub struct JobCounts {
    pub total: u32,
    pub succeeded: u32,
    pub failed: u32,
    pub skipped: u32,
}

#[wire]
pub struct JobItem {
    /// From 1.
    pub number: u32,
    pub batch: u32,
    pub subject: String,
    pub state: JobItemState,
    /// The run that the job started or, until it has, the run to retry.
    pub run: Option<Uuid>,
    /// Why it was skipped, or failed.
    pub note: Option<String>,
    /// For a failed item, the later run that has finished its work.
    pub put_right_by: Option<Uuid>,
}

#[wire]
pub enum JobItemState {
    Pending,
    Running,
    Succeeded,
    Failed,
    Skipped,
}

#[wire(query, Default)]
pub struct JobItemFilter {
    pub state: Option<JobItemState>,
}

#[wire(Default)]
pub enum RetryMode {
    #[default]
    Resume,
    Again,
}

/// "Retry failed events": chosen runs, or all that a filter matches.
#[wire(strict, Default)]
pub struct RetryJob {
    /// The default is `resume`.
    pub mode: Option<RetryMode>,
    pub runs: Option<Vec<Uuid>>,
    pub filter: Option<RunFilter>,
    /// The failed steps to resume. The default is all.
    pub steps: Option<Vec<String>>,
    pub version: Option<VersionChoice>,
    /// `current` resumes each with its record as it is now, and skips those that were canceled, refunded or deleted.
    pub event: Option<EventChoice>,
    pub batch_size: Option<u32>,
}

/// Cancels chosen runs, or all that a filter matches. Those that have ended are left out.
#[wire(strict, Default)]
pub struct CancelJob {
    pub runs: Option<Vec<Uuid>>,
    pub filter: Option<RunFilter>,
}

/// The runs that a cancel job would take.
#[wire(Copy, Default)]
pub struct CancelPlan {
    pub queued: u32,
    pub waiting: u32,
    pub running: u32,
}

/// Starts a workflow for the events that came while it was off.
#[wire(strict)]
pub struct CatchUp {
    pub workflow: String,
    /// Leaves out those that came before.
    pub since: Option<DateTime<Utc>>,
    pub batch_size: Option<u32>,
}

/// The events that came while a workflow was off, and that it has not been started for.
#[wire(Copy, Default)]
pub struct Missed {
    pub events: u32,
    pub first_at: Option<DateTime<Utc>>,
    pub last_at: Option<DateTime<Utc>>,
}

/// One run for each of these events.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ManualExecution {
    pub workflow: String,
    pub events: Vec<serde_json::Value>,
    pub shop: Option<String>,
    pub batch_size: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NewJob {
    Retry(RetryJob),
    ManualExecution(ManualExecution),
    Cancel(CancelJob),
    CatchUp(CatchUp),
}

/// What a retry job would do. Linked runs count once.
#[wire(Default)]
pub struct RetryPlan {
    pub total: u32,
    /// Nothing that happened in them, or may have, would happen again.
    pub safe: u32,
    /// Of the safe ones, those that were refused for good, and fail the same way until their cause is put right.
    #[serde(default)]
    pub permanent: u32,
    /// Something would. A job that resumes skips these, and one that runs again does not.
    pub would_repeat: u32,
    pub already_done: u32,
    pub needs_review: u32,
    /// Their record has changed. They are set aside for a person, and not sent.
    #[serde(default)]
    pub changed_since: u32,
    /// Of the safe ones, those that were not compared with their record yet. Each is, before it is sent.
    #[serde(default)]
    pub unchecked: u32,
    /// Set when Shopify could not say, and tells what Reprise went by.
    pub went_by: Option<String>,
    /// Dismissed, still going, or not possible with this version or these steps.
    pub other: u32,
    /// Of the others, those that are safe on the version that they ran on.
    #[serde(default)]
    pub safe_on_original: u32,
    /// The failed steps to choose from, with the number of runs in which each failed.
    pub failed_steps: Vec<StepCount>,
}

/// How to run a workflow over a file of items.
#[wire(query)]
pub struct ItemsUpload {
    pub workflow: String,
    /// The file's name, whose ending says what it is: .csv, .tsv, .json, .jsonl or .ndjson.
    pub name: String,
    pub shop: Option<String>,
    pub batch_size: Option<u32>,
}

/// A look at a file of items, every row of which has been checked.
#[wire]
pub struct ItemsLook {
    pub total: u32,
    /// How the file was read: "Shopify order export: 120 rows make 48 orders".
    pub reading: String,
    /// The first items, field by field.
    pub first: Vec<Vec<Fact>>,
    /// Such as the fields that the workflow reads and the items lack.
    pub warnings: Vec<String>,
}

#[wire(strict, Copy, Default)]
pub struct RetryFailed {
    pub batch_size: Option<u32>,
}
