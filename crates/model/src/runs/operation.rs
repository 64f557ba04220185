//! Once-only operations, and the review of writes that may or may not have happened.

use crate::prelude::*;
use crate::{Exhibit, Note, Run};

#[wire]
pub struct Operation {
    /// `<shop>:<key>:<action>`.
    pub key: String,
    pub revision: u32,
    pub state: OperationState,
    /// The destination's id for the record.
    pub evidence: Option<String>,
    /// The run that completed it, or that last worked on it.
    pub run: Uuid,
    /// What that run is about, for as long as it is kept.
    pub subject: Option<String>,
    /// How a doubt about it was settled.
    pub recovery: Option<Recovery>,
    pub updated_at: DateTime<Utc>,
    /// Every outcome so far, oldest first.
    pub history: Vec<OperationEntry>,
}

#[wire]
pub enum OperationState {
    InProgress,
    Completed,
    NotDone,
    Uncertain,
}

#[wire]
pub enum Recovery {
    /// It was sent again, which was safe.
    Repeat,
    Lookup,
    Review,
}

#[wire]
pub struct OperationEntry {
    pub at: DateTime<Utc>,
    pub run: Uuid,
    pub state: OperationState,
    pub note: String,
}

#[wire(query, Default)]
pub struct OperationFilter {
    /// Part of the key or of the evidence, or whatever finds a run that met it.
    pub q: Option<String>,
    /// The whole key.
    pub key: Option<String>,
}

/// A write that may or may not have happened.
#[wire]
pub struct Review {
    pub id: Uuid,
    pub run: Uuid,
    pub step: String,
    pub item: Vec<u32>,
    pub title: String,
    #[serde(default)]
    pub workflow: String,
    pub workflow_name: String,
    pub subject: String,
    /// The order, customer or product that it is about.
    pub record: Option<String>,
    pub sent: Option<Exhibit>,
    pub sent_at: DateTime<Utc>,
    pub error: String,
    pub operation: Option<String>,
    /// It is a fallback step, which is sent only while the step that it stands in for goes on failing.
    #[serde(default)]
    pub in_fallback: bool,
    pub answer: Option<Answer>,
    /// Its answer is a person's, and the latest about this write.
    #[serde(default)]
    pub can_correct: bool,
    /// Set when someone has taken its event off Needs attention, perhaps because they did the work by hand.
    pub dismissal: Option<Note>,
}

#[wire]
pub struct Answer {
    pub outcome: ReviewOutcome,
    pub evidence: Option<String>,
    /// A person's name. Null when a later try or a lookup settled it.
    pub by: Option<String>,
    pub at: DateTime<Utc>,
}

#[wire]
pub enum ReviewOutcome {
    Happened,
    DidNotHappen,
}

#[wire(query, Default)]
pub struct ReviewFilter {
    /// True lists the answered ones instead of the open ones.
    pub answered: Option<bool>,
    /// Only those that this run's chain met.
    pub run: Option<Uuid>,
    pub workflow: Option<String>,
    pub step: Option<String>,
    /// Part of the subject, the step's title, the workflow's name or the error, or whatever finds its run.
    pub q: Option<String>,
}

#[wire(strict)]
pub struct AnswerReview {
    pub outcome: ReviewOutcome,
    /// The destination's id for the record, if it happened.
    pub evidence: Option<String>,
    /// Who answers. With a named token, it is always that name.
    pub by: Option<String>,
    /// True resumes the run as well.
    pub resume: Option<bool>,
}

#[wire]
pub struct Reviewed {
    pub review: Review,
    pub resumed: Option<Run>,
    /// Why the run was not resumed. The answer itself is recorded.
    pub not_resumed: Option<String>,
}
