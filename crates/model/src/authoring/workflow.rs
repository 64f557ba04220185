//! Workflows as the API shows them. The file format itself is in `reprise-workflow`.

use schemars::JsonSchema;

use crate::prelude::*;
use crate::{Fact, RetrySettings};

#[wire]
pub struct WorkflowSummary {
    pub id: String,
    pub name: String,
    pub version: u32,
    /// "When an order is created".
    pub trigger: String,
    pub published_at: DateTime<Utc>,
}

/// One version of a workflow, clamped and with defaults filled in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Published {
    pub id: String,
    pub version: u32,
    pub workflow: Value,
    /// What was changed on the way in, and advice.
    pub warnings: Vec<String>,
}

/// A workflow described in words.
#[wire]
pub struct Outline {
    pub workflow: WorkflowSummary,
    pub time_limit_seconds: u32,
    /// "Up to 3 times, 1 h apart".
    pub event_retries: Option<String>,
    pub alert: bool,
    pub steps: Vec<StepOutline>,
}

#[wire]
pub struct StepOutline {
    pub id: String,
    pub title: String,
    pub kind: String,
    pub kind_label: String,
    /// One line on what it does: `POST https://crm.example/orders`.
    pub description: String,
    /// Null for the kinds that have no retries, and for fallback steps.
    pub if_it_fails: Option<RetryAdvice>,
    /// The action that is done only once.
    pub once: Option<String>,
    #[schema(no_recursion)]
    pub branches: Vec<Branch>,
}

/// The steps under a condition's "Then" or "Otherwise", in a loop, or in a fallback.
#[wire]
pub struct Branch {
    pub label: String,
    pub steps: Vec<StepOutline>,
}

/// What follows once a step or an item has failed for good.
#[wire(Default, JsonSchema)]
pub enum Then {
    #[default]
    Stop,
    Continue,
}

/// What a step does when its destination is down.
#[wire(JsonSchema)]
pub enum WhenDown {
    /// It waits before its first try, and goes on once the destination is back.
    Hold,
    /// It makes its tries, and fails.
    Fail,
}

/// What becomes of late work whose record has changed.
#[wire(JsonSchema)]
pub enum IfChanged {
    SetAside,
    /// Nothing is compared.
    Send,
}

/// What a fallback waits for after a write that may have gone through.
#[wire(JsonSchema)]
pub enum FallbackAfter {
    /// It runs at once.
    Failure,
    /// It runs only once the write is known not to have happened.
    Review,
}

/// The editable part of a step's "If it fails" section.
#[wire(strict, Copy)]
pub struct FailurePolicy {
    pub settings: RetrySettings,
    pub then: Then,
}

/// What a policy means for one step.
#[wire]
pub struct RetryAdvice {
    /// The policy, clamped.
    pub policy: FailurePolicy,
    /// What clamping changed.
    pub changes: Vec<String>,
    /// "Tries at 0, 2, 6 and 14 s".
    pub schedule: String,
    /// "Tried again" and "Never tried again", for this very step.
    pub rules: Vec<Fact>,
    /// Set when the waits do not fit in the run's time.
    pub warning: Option<String>,
}
