//! Run again and Resume: what is asked for, and what each would do.

use serde_json::value::RawValue;

use crate::prelude::*;
use crate::{ChangedSince, EventChoice};

#[wire(Default)]
pub enum VersionChoice {
    #[default]
    Latest,
    Original,
}

#[wire(strict, query, Copy, Default)]
pub struct OnVersion {
    /// The default is `latest`.
    pub version: Option<VersionChoice>,
}

/// What "Run again" would repeat.
#[wire]
pub struct Forecast {
    /// The version that would run.
    pub version: u32,
    pub summary: String,
    /// Effects that happened, or may have, and would happen again.
    pub repeats: Vec<PastEffect>,
    /// Once-only effects that happened, or may have, and would not be repeated.
    pub protected: Vec<PastEffect>,
    /// Set when its record has changed. Run again still means the same event.
    pub changed_since: Option<ChangedSince>,
    /// Set when Shopify could not say, and tells what Reprise went by.
    pub went_by: Option<String>,
}

#[wire]
pub struct PastEffect {
    pub step: String,
    pub title: String,
    /// How many times it happened, over all items and linked runs.
    pub happened: u32,
    pub may_have_happened: u32,
    pub sentence: String,
}

#[wire(strict, Default)]
pub struct Resume {
    pub version: Option<VersionChoice>,
    /// Failed steps to run, with all their failed items. With neither this nor `items`, all are run.
    pub steps: Option<Vec<String>>,
    /// Single failed items to run.
    pub items: Option<Vec<Place>>,
    /// The default is `original`.
    pub event: Option<EventChoice>,
}

/// The address of a row in a run.
#[wire(Eq, Hash)]
pub struct Place {
    pub step: String,
    /// Loop indexes, outermost first.
    pub item: Vec<u32>,
}

/// What "Resume" would do.
#[wire]
pub struct ResumePlan {
    /// The version that would run.
    pub version: u32,
    /// The version of the run that is continued.
    pub original_version: u32,
    pub carried_over: Vec<StepCount>,
    /// The failures to choose from; at most the first 500.
    pub failed: Vec<FailedWork>,
    pub failed_total: u32,
    /// Steps that were never reached, and run once what blocked them is done.
    pub blocked: Vec<StepCount>,
    /// Why Resume would be refused.
    pub refusal: Option<String>,
    /// What would happen a second time. With any, it is not safe: no job resumes it, though a person may.
    #[serde(default)]
    pub repeats: Vec<String>,
    /// What a failed step needs to be told before it can work.
    #[serde(default)]
    pub asks: Vec<Ask>,
    /// Set when its record has changed. No job then resumes it, though a person may.
    pub changed_since: Option<ChangedSince>,
    /// Set when Shopify could not say, and tells what Reprise went by.
    pub went_by: Option<String>,
}

/// A value that only a person can supply.
#[wire]
pub struct Ask {
    pub place: Place,
    /// `shop`, or a part of a lost answer, such as `steps.crm.body.number`.
    pub name: String,
    pub question: String,
    /// If any are listed, the value must be one of them.
    pub choices: Vec<String>,
}

/// A resume, with answers to what its plan asks.
#[wire(strict)]
pub struct Supply {
    pub values: Vec<Supplied>,
    pub resume: Option<Resume>,
}

#[wire(strict)]
pub struct Supplied {
    pub place: Place,
    pub name: String,
    pub value: String,
}

/// A corrected event, to run in place of a run's own.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EditedEvent {
    #[schema(value_type = Value)]
    pub event: Box<RawValue>,
}

#[wire]
pub struct StepCount {
    pub step: String,
    pub title: String,
    pub count: u32,
}

#[wire]
pub struct FailedWork {
    pub place: Place,
    pub title: String,
    pub error: String,
    /// It may have been applied, and nothing but a person can tell.
    pub needs_review: bool,
}
