//! A run's rows: one for every step and item, with every try.

use crate::Class;
use crate::prelude::*;
use crate::retry::WaitSource;

/// A row without its payloads, which may hold numbers that JavaScript would round.
#[wire]
pub struct StepRow {
    pub position: u32,
    pub step: String,
    /// Loop indexes, outermost first.
    pub item: Vec<u32>,
    pub title: String,
    pub kind: String,
    pub kind_label: String,
    /// How many conditions, loops and fallbacks it stands in.
    pub depth: u32,
    pub status: StepStatus,
    pub summary: String,
    /// Why it did not run.
    pub reason: Option<SkipReason>,
    /// Why it failed.
    pub error: Option<String>,
    /// Whether it changed anything. Null for a step that only reads, or that did not run.
    pub applied: Option<Applied>,
    /// Names in its templates that had no value, and were left blank.
    pub undefined: Vec<String>,
    pub started_at: Option<DateTime<Utc>>,
    pub ended_at: Option<DateTime<Utc>>,
    /// When the next try starts, or the Wait ends.
    pub continues_at: Option<DateTime<Utc>>,
    /// The key of its once-only operation.
    pub operation: Option<String>,
    /// The run that already did this step, or that this step started.
    pub linked_run: Option<Uuid>,
    pub tries: Vec<Try>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Step {
    #[serde(flatten)]
    pub row: StepRow,
    pub output: Value,
    /// What was sent or, in a preview, would be.
    pub sent: Option<Exhibit>,
}

#[wire]
pub enum StepStatus {
    Running,
    Retrying,
    Waiting,
    Succeeded,
    Failed,
    Skipped,
    CarriedOver,
}

impl StepStatus {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Running | Self::Retrying | Self::Waiting)
    }
}

#[wire]
pub enum SkipReason {
    BranchNotTaken,
    EarlierStepFailed,
    AlreadyDone,
    NotSelected,
    Canceled,
    Preview,
}

impl SkipReason {
    pub fn summary(self) -> &'static str {
        match self {
            Self::BranchNotTaken => "Skipped: this branch was not taken",
            Self::EarlierStepFailed => "Skipped: an earlier step failed",
            Self::AlreadyDone => "Skipped: already done",
            Self::NotSelected => "Skipped: not chosen for this run",
            Self::Canceled => "Skipped: the run was canceled",
            Self::Preview => "Not sent: this is a preview",
        }
    }
}

/// Whether a write changed anything.
#[wire]
pub enum Applied {
    Done,
    /// Every one of its tries provably applied nothing.
    NotDone,
    Uncertain,
}

#[wire]
pub struct Try {
    pub number: u32,
    pub started_at: DateTime<Utc>,
    /// Null while the try is open.
    pub ended_at: Option<DateTime<Utc>>,
    pub class: Option<Class>,
    pub error: Option<String>,
    /// Why another try did or did not follow.
    pub why: String,
    /// The wait that followed.
    pub wait_seconds: Option<f64>,
    pub wait_source: Option<WaitSource>,
}

/// Something sent or received, laid out for a person to read.
#[wire(Default)]
pub struct Exhibit {
    /// `POST https://crm.example/orders`, `503 Service Unavailable`.
    pub headline: String,
    pub facts: Vec<Fact>,
    pub body: Option<String>,
}

#[wire]
pub struct Fact {
    pub label: String,
    pub value: String,
}

impl Exhibit {
    pub fn new(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..Self::default() }
    }

    pub fn fact(mut self, label: impl Into<String>, value: impl Into<String>) -> Self {
        self.facts.push(Fact { label: label.into(), value: value.into() });
        self
    }

    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: Some(body.into()).filter(|body| !body.is_empty()), ..self }
    }
}

/// A row's payloads, all as text.
#[wire]
pub struct StepDetail {
    pub sent: Option<Exhibit>,
    /// What came back, for each try in order.
    pub received: Vec<Option<Exhibit>>,
    /// The output, as JSON text.
    pub output: Option<String>,
}

#[wire(query, Default)]
pub struct StepFilter {
    /// The position to start at.
    pub from: Option<u32>,
    /// False leaves `output` and `sent` null.
    pub payloads: Option<bool>,
}
