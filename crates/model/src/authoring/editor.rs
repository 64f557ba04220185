//! Drafts, versions, and what the editor asks about a workflow that is being written.
//!
//! Workflow files, events and outputs are JSON as text here, because JavaScript would round their numbers.

use crate::form::FormField;
use crate::prelude::*;
use crate::{Exhibit, Fact, RetryAdvice, Run, RunStatus, StepRow, StepStatus, UsedValue};

/// A workflow in the list, published or not.
#[wire]
pub struct WorkflowCard {
    pub id: String,
    pub name: String,
    /// "When an order is created".
    pub trigger: String,
    /// The latest version, or 0 before the first.
    pub version: u32,
    pub state: WorkflowState,
    pub has_draft: bool,
    /// When its schedule next starts it.
    pub next_run_at: Option<DateTime<Utc>>,
    /// How its last runs stand, oldest first.
    pub recent: Vec<RunStatus>,
    pub last_failure: Option<Run>,
    /// How many events came while it was off, and have not been caught up on.
    #[serde(default)]
    pub missed: u32,
}

#[wire]
pub enum WorkflowState {
    On,
    /// Its trigger goes on queueing runs, and nothing of it starts or goes on.
    Paused,
    /// Its trigger queues no runs, and those that it had queued are held. Runs that have begun go on.
    Off,
    Archived,
    /// Like `off`, but each event starts a run that records what it would have sent, and sends nothing.
    Watching,
}

impl WorkflowState {
    pub fn listens(self) -> bool {
        self.takes_on_work() || self == Self::Watching
    }

    /// Whether the runs that its trigger queues are real.
    pub fn takes_on_work(self) -> bool {
        matches!(self, Self::On | Self::Paused)
    }
}

/// What the editor opens.
#[wire]
pub struct Editing {
    pub card: WorkflowCard,
    /// The file of the latest version.
    pub published: Option<String>,
    /// Newest first. There is more than one only after a conflict.
    pub drafts: Vec<Draft>,
}

#[wire]
pub struct Draft {
    pub id: Uuid,
    pub workflow: String,
    /// Counts its saves.
    pub revision: u32,
    /// The version that it was made from, or 0.
    pub base_version: u32,
    pub file: String,
    pub author: Option<String>,
    pub saved_at: DateTime<Utc>,
}

/// A draft as it was last seen.
#[wire(strict, Copy)]
pub struct SeenDraft {
    pub id: Uuid,
    pub revision: u32,
}

#[wire(strict)]
pub struct SaveDraft {
    /// The draft that this continues.
    pub draft: Option<SeenDraft>,
    pub base_version: u32,
    pub file: String,
    pub author: Option<String>,
}

#[wire]
pub struct SavedDraft {
    pub workflow: String,
    pub draft: SeenDraft,
    /// Set when the workflow was changed elsewhere in the meantime. Both sides are kept.
    pub conflict: Option<String>,
}

/// Starts a workflow as a draft: from a file, from a template, or else blank.
#[wire(strict, Default)]
pub struct NewWorkflow {
    pub name: String,
    pub template: Option<String>,
    /// A JSON object with the answer to each of the template's questions. Without it, the usual ones and the examples stand.
    // An engine of the first release refuses a field that it does not know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<String>,
    pub file: Option<String>,
    pub author: Option<String>,
}

#[wire(strict)]
pub struct PublishDraft {
    pub draft: SeenDraft,
    pub author: Option<String>,
}

#[wire]
pub struct PublishedDraft {
    pub version: u32,
    /// Clamped, and with defaults filled in.
    pub file: String,
    /// What was changed on the way in, and advice.
    pub warnings: Vec<String>,
}

#[wire]
pub struct VersionEntry {
    pub version: u32,
    pub author: Option<String>,
    pub published_at: DateTime<Utc>,
}

#[wire(strict)]
pub struct FilePair {
    pub before: String,
    pub after: String,
}

/// A workflow's own settings or one step's, to be read.
#[wire]
pub struct Section {
    pub title: String,
    /// Set for a step inside another: "If yes, under “Big order?”".
    pub within: Option<String>,
    pub facts: Vec<Fact>,
}

#[wire(strict)]
pub struct FileToCheck {
    pub file: String,
}

/// What there is to say about a workflow file, however unfinished.
#[wire(Default)]
pub struct Checkup {
    pub findings: Vec<Finding>,
    /// "When an order is created".
    pub trigger: String,
    /// A schedule's next times, in its own time zone.
    pub next_times: Vec<String>,
    pub steps: Vec<StepNote>,
    /// The store's values in the steps' fields.
    #[serde(default)]
    pub values: Vec<UsedValue>,
}

#[wire]
pub struct Finding {
    pub severity: Severity,
    /// Null for the workflow's own fields.
    pub step: Option<String>,
    /// `once.lookup.step.url`, `when.all.0.left`; empty for the step or workflow as a whole.
    pub field: String,
    pub message: String,
    pub remedies: Vec<Remedy>,
    /// Set when the field holds one, which the editor offers to make a secret.
    pub credential: Option<TypedCredential>,
    /// What the field should hold instead, which the editor offers to put there.
    pub suggestion: Option<String>,
}

impl Finding {
    pub fn new(severity: Severity, step: Option<String>, field: &str, message: String) -> Self {
        let field = field.to_owned();
        Self { severity, step, field, message, remedies: Vec::new(), credential: None, suggestion: None }
    }
}

#[wire]
pub struct TypedCredential {
    /// As it stands in the field.
    pub text: String,
    /// As a secret has to hold it.
    pub value: String,
}

/// An error keeps a draft from being published, and advice does not.
#[wire]
pub enum Severity {
    Error,
    Advice,
}

/// A way to put a finding right.
#[wire]
pub enum Remedy {
    /// The field is blank, and nothing else is wrong with it.
    FillIn,
    AddLookup,
    AddIdempotencyKey,
    AddConnection,
}

#[wire]
pub struct StepNote {
    pub step: String,
    /// One line on what it does.
    pub description: String,
    /// The same for a card, as a sentence. Its values are Liquid.
    #[serde(default)]
    pub sentence: String,
    pub writes: bool,
    /// Null for the kinds that have no retries, and for fallback steps.
    pub if_it_fails: Option<RetryAdvice>,
}

/// In how many of the workflow's last runs a step ran, and failed.
#[wire]
pub struct StepHealth {
    pub step: String,
    pub ran: u32,
    pub failed: u32,
}

/// An event to take values from, and to preview with.
#[wire]
pub struct Example {
    pub subject: String,
    /// Null for a sample.
    pub received_at: Option<DateTime<Utc>>,
    pub shop: Option<String>,
    /// This workflow's last run with it.
    pub run: Option<Uuid>,
    pub event: String,
}

#[wire(strict)]
pub struct PreviewFile {
    pub file: String,
    pub event: String,
    pub shop: Option<String>,
}

#[wire]
pub struct FilePreview {
    pub run: Run,
    pub path: Vec<StepMark>,
    /// The first of the rows that were reached.
    pub rows: Vec<PreviewRow>,
    pub rows_left_out: u32,
    /// Each step's id, with its first output.
    pub outputs: Vec<Fact>,
}

#[wire]
pub struct PreviewRow {
    pub row: StepRow,
    /// What was sent or would be.
    pub sent: Option<Exhibit>,
}

/// How a step that was reached went, over all its items.
#[wire]
pub struct StepMark {
    pub step: String,
    pub status: StepStatus,
    pub summary: String,
}

/// The way that a run took through its version of the workflow.
#[wire]
pub struct RunPath {
    pub file: String,
    pub trigger: String,
    pub steps: Vec<StepNote>,
    pub path: Vec<StepMark>,
}

#[wire(strict)]
pub struct TestLookup {
    pub file: String,
    pub step: String,
}

#[wire(strict)]
pub struct StepInFile {
    pub file: String,
    /// Its id.
    pub step: String,
}

#[wire(strict)]
pub struct Rewrite {
    pub file: String,
    /// A JSON pointer, because a copy still has the id of its original: `/steps/0/then/1`.
    pub step: String,
    pub change: StepChange,
}

#[wire(strict)]
#[serde(tag = "kind")]
pub enum StepChange {
    /// Gives it another id, also where templates read its result.
    Rename { to: String },
    /// Gives a copy ids and once-only actions of its own. No new id is one of the reserved.
    Fit { reserved: Vec<String> },
    /// Fits a new step, or one with a newly chosen action, to where it stands: its subject, and "Only once" if it moves money.
    Suit { workflow: String },
    /// Has it done only once, as an action that is named after the workflow with this id.
    OnlyOnce { workflow: String },
    /// The same, with a lookup.
    Lookup { workflow: String },
}

/// A value to set in a file. What no patch names stays as it was typed.
#[wire]
pub struct Patch {
    pub path: Vec<String>,
    pub value: String,
}

#[wire]
pub struct LookupTest {
    pub passed: bool,
    pub message: String,
    pub sent: Option<Exhibit>,
    pub received: Option<Exhibit>,
}

/// What the editor offers to choose from.
#[wire]
pub struct Choices {
    /// Shopify's topics, each with its plain name as the label.
    pub topics: Vec<Fact>,
    pub time_zones: Vec<String>,
    pub templates: Vec<WorkflowTemplate>,
}

/// What a workflow can be made of, each with its form.
#[wire]
pub struct Kinds {
    /// In the order of "Add a step".
    pub steps: Vec<StepKind>,
    pub triggers: Vec<TriggerKind>,
    /// For each kind that can only read, the step that a lookup starts as.
    pub lookups: Vec<String>,
}

#[wire]
pub struct StepKind {
    pub name: String,
    pub label: String,
    pub about: String,
    pub group: String,
    /// Its shapes, as SVG.
    pub icon: String,
    pub form: Vec<FormField>,
    pub outputs: Vec<String>,
    /// It steers the run, and so has no tries.
    pub steers: bool,
    /// As a fallback, it does none of the failed step's work.
    pub only_tells: bool,
}

#[wire]
pub struct TriggerKind {
    pub name: String,
    pub label: String,
    pub about: Option<String>,
    pub form: Vec<FormField>,
}

#[wire]
pub struct WorkflowTemplate {
    pub id: String,
    pub name: String,
    pub description: String,
    /// Its heading in the gallery.
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub questions: Vec<FormField>,
}
