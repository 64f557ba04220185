//! Settling many reviews at once.

use crate::prelude::*;
use crate::{Job, ReviewFilter, ReviewOutcome};

/// The open reviews of one step.
#[wire]
pub struct ReviewGroup {
    pub workflow: String,
    pub workflow_name: String,
    pub step: String,
    pub title: String,
    pub count: u32,
    /// The latest version gives the step a lookup, which can settle them.
    pub has_lookup: bool,
}

#[wire(strict)]
pub struct AnswerReviews {
    /// At most 10,000.
    pub answers: Vec<ReviewAnswer>,
    /// Who answers. With a named token, it is always that name.
    pub by: Option<String>,
    /// True starts a job that resumes their runs, as far as that is safe.
    pub resume: Option<bool>,
}

#[wire(strict)]
pub struct ReviewAnswer {
    pub review: Uuid,
    pub outcome: ReviewOutcome,
    /// The destination's id for the record, if it happened.
    pub evidence: Option<String>,
}

#[wire]
pub struct ReviewsAnswered {
    pub answered: u32,
    /// Those that were answered already, or that a run is working on.
    pub refused: Vec<ReviewRemark>,
    pub job: Option<Job>,
}

#[wire]
pub struct ReviewRemark {
    pub review: Uuid,
    pub subject: String,
    pub remark: Option<String>,
}

/// The destination's own list of what it has, to be held against the open reviews of one step.
#[wire(strict)]
pub struct PastedList {
    /// Order numbers or ids: one for each line, with commas between them, or as a column of a table.
    pub text: String,
    pub filter: Option<ReviewFilter>,
}

/// What a list says of each review. Nothing is answered yet.
#[wire(Default)]
pub struct ListMatch {
    /// These happened.
    pub listed: Vec<ReviewRemark>,
    /// These did not, if the list is whole.
    pub missing: Vec<ReviewRemark>,
    /// The list cannot tell, and the remark says why.
    pub unclear: Vec<ReviewRemark>,
    /// How many of its entries are about no open review.
    pub other_entries: u32,
}
