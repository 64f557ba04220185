//! The shape of a workflow. Serialising one gives its file, with defaults filled in.

use std::collections::BTreeSet;

use chrono::DateTime;
use reprise_model::{FailurePolicy, FallbackAfter, IfChanged, RetrySettings, Then, WhenDown, spelling};
use reprise_steps::Effect;
use reprise_template::{Scope, Use, paths_read};
use strum::{EnumDiscriminants, EnumString, IntoStaticStr, VariantArray};

use crate::prelude::*;
use crate::{Rule, Trigger};

pub const FORMAT: u32 = 1;
pub(crate) const DEFAULT_TIME_LIMIT: u32 = 300;
pub(crate) const DEFAULT_SETTLE_SECONDS: f64 = 30.0;
const LONGEST_WAIT_DAYS: f64 = 365.0;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    #[schemars(range(min = FORMAT, max = FORMAT))]
    pub format: u32,
    pub name: String,
    pub trigger: Trigger,
    /// Each of these starts it too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_triggers: Vec<Trigger>,
    /// Counts steps and retry waits, not Wait steps or time in the queue.
    #[schemars(range(min = 1, max = 3600), default = "default_time_limit")]
    pub time_limit_seconds: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event_retries: Option<EventRetries>,
    /// Whether a run that has failed for good raises an alert.
    #[serde(default)]
    pub alert: bool,
    /// The default is `fail`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when_down: Option<WhenDown>,
    /// Whether its runs about one record, or those of its schedule, go one after another. The default is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_at_a_time: Option<bool>,
    /// The default is `set_aside`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_changed: Option<IfChanged>,
    pub steps: Vec<Step>,
    /// What its steps name of the store.
    #[serde(skip)]
    pub wanted: Arc<reprise_shopify::data::Wanted>,
}

fn default_time_limit() -> u32 {
    DEFAULT_TIME_LIMIT
}

impl Workflow {
    pub fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        [&self.trigger].into_iter().chain(&self.more_triggers)
    }

    /// What an event that it is given by hand is taken to have.
    pub fn topic(&self) -> Option<String> {
        self.triggers().find_map(Trigger::topic)
    }

    pub fn schedule(&self) -> Option<&crate::Schedule> {
        self.triggers().find_map(Trigger::schedule)
    }

    pub fn hook(&self) -> Option<&crate::Hook> {
        self.triggers().find_map(Trigger::hook)
    }

    pub fn listeners(&self) -> Vec<reprise_model::Listener> {
        self.triggers().flat_map(Trigger::listeners).collect()
    }

    pub fn describe_triggers(&self) -> String {
        Trigger::describe_all(self.triggers())
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(self.time_limit_seconds.into())
    }

    pub fn holds(&self) -> bool {
        self.when_down == Some(WhenDown::Hold)
    }

    pub fn takes_turns(&self) -> bool {
        self.one_at_a_time != Some(false)
    }

    pub fn checks_for_changes(&self) -> bool {
        self.if_changed != Some(IfChanged::Send)
    }

    pub fn json_schema() -> Value {
        schemars::schema_for!(Self).into()
    }
}

/// What a step has to do with the store's data.
#[derive(Debug, Clone, Default)]
pub struct Feeding {
    /// The step that reads the store just before it, unless that has been done since the last Wait.
    pub read: Option<Box<Step>>,
    /// What later steps read of the store through its output or its items.
    pub(crate) passes_on: BTreeSet<Use>,
}

/// Later resumes of the failures that are safe to repeat.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EventRetries {
    #[schemars(range(min = 1, max = 86_399))]
    pub interval_seconds: u32,
    #[schemars(range(min = 1, max = 5))]
    pub times: u32,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Step {
    /// Unique in the workflow. Later steps read this one's output as `steps.<id>`.
    pub id: String,
    /// What it is called on screen. The default is its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(flatten)]
    pub action: Action,
    #[serde(skip)]
    pub data: Feeding,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "a boxed `Flow` could not be matched in patterns")]
pub enum Action {
    Effect(Box<EffectStep>),
    Flow(Flow),
}

/// A step that reaches outside the run.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct EffectStep {
    #[serde(flatten)]
    pub effect: Effect,
    #[serde(default)]
    pub if_it_fails: IfItFails,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub once: Option<Once>,
}

impl EffectStep {
    pub fn lookup(&self) -> Option<&Lookup> {
        self.once.as_ref()?.lookup.as_ref()
    }

    /// If it has a lookup, the author's or its kind's own: how long a slow request may still land.
    pub fn settle(&self) -> Option<Duration> {
        self.lookup()
            .map(|lookup| Duration::from_secs_f64(lookup.settle_seconds))
            .or_else(|| self.effect.settles_within())
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct IfItFails {
    pub retry: bool,
    /// Clamped to 0–5.
    pub extra_tries: u32,
    /// Clamped to 0–30. Each further wait is twice the last.
    pub first_wait_seconds: f64,
    pub then: Then,
    /// Steps that run once this one has failed for good.
    pub fallback: Vec<Step>,
    /// The default is `failure`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback_after: Option<FallbackAfter>,
}

impl Default for IfItFails {
    fn default() -> Self {
        Self::new(FailurePolicy { settings: RetrySettings::default(), then: Then::Stop }, Vec::new())
    }
}

impl IfItFails {
    /// Clamps the policy, so that no workflow can hold values out of bounds.
    pub fn new(policy: FailurePolicy, fallback: Vec<Step>) -> Self {
        let (RetrySettings { retry, extra_tries, first_wait_seconds }, _) = policy.settings.clamped();
        Self {
            retry,
            extra_tries: extra_tries as u32,
            first_wait_seconds,
            then: policy.then,
            fallback,
            fallback_after: None,
        }
    }

    pub fn policy(&self) -> FailurePolicy {
        let Self { retry, extra_tries, first_wait_seconds, then, .. } = *self;
        FailurePolicy { settings: RetrySettings { retry, extra_tries: extra_tries.into(), first_wait_seconds }, then }
    }
}

/// Makes a write happen once for each key, across all runs.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Once {
    pub action: String,
    pub key: Template,
    /// Raise it to make this a different action, for events received from then on.
    #[schemars(default = "first_revision")]
    pub revision: u32,
    /// The destination's id for the record, read from `output`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Template>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lookup: Option<Lookup>,
}

impl Once {
    /// Such a key protects nothing, as a rerun gets another.
    pub fn key_changes_by_run(&self) -> bool {
        paths_read(self.key.source()).contains(&("run", "id"))
    }

    pub fn key_reads_the_scheduled_time(&self) -> bool {
        paths_read(self.key.source())
            .iter()
            .any(|path| matches!(path, ("event", "scheduled_at" | "first_due_at" | "previous_at")))
    }

    /// Where the record's id stands in the step's output, such as `body.id`, if the evidence is just that value.
    pub fn path_of_evidence(&self) -> Option<String> {
        let evidence = self.evidence.as_ref().filter(|it| it.is_one_value() && !it.source().contains('|'))?;
        let scope = Scope::new(DateTime::UNIX_EPOCH);
        evidence.render(&scope).ok()?;
        let [path] = scope.take_undefined().try_into().ok()?;
        path.strip_prefix("output.").map(str::to_owned)
    }
}

pub(crate) fn first_revision() -> u32 {
    1
}

/// A read that tells whether a write with a lost answer happened.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    pub step: Effect,
    /// The record's id, read from `output`. Blank means not found.
    pub found: Template,
    /// How long a slow request may still land, so that "not found" does not count yet.
    #[schemars(default = "default_settle_seconds")]
    pub settle_seconds: f64,
}

fn default_settle_seconds() -> f64 {
    DEFAULT_SETTLE_SECONDS
}

/// A step that steers the run. None has retries.
#[derive(Debug, Clone, Serialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum_discriminants(
    name(FlowKind),
    derive(EnumString, IntoStaticStr, VariantArray),
    strum(serialize_all = "snake_case")
)]
pub enum Flow {
    Condition {
        when: Rule,
        #[serde(default)]
        then: Vec<Step>,
        #[serde(default, rename = "else")]
        otherwise: Vec<Step>,
    },
    RepeatForEach {
        items: JsonTemplate,
        steps: Vec<Step>,
        #[serde(default)]
        on_item_failure: Then,
    },
    Wait {
        seconds: JsonTemplate,
    },
    List(Box<crate::ListStep>),
    Table(crate::TableStep),
    StartWorkflow {
        workflow: String,
        /// The default is this run's event.
        #[serde(skip_serializing_if = "Option::is_none")]
        event: Option<JsonTemplate>,
    },
    Log {
        message: Template,
    },
    FailRun {
        message: Template,
    },
}

/// The length of a Wait, from its `seconds` once filled in. A time that has passed is no wait. One that passed over a
/// year ago was more likely worked out from a blank date.
pub fn wait_length(seconds: &Value) -> Result<Duration, String> {
    let text = text_of(seconds);
    match spelling::float(&text).map_err(|unclear| unclear.to_string())? {
        Some(seconds) if seconds.abs() <= LONGEST_WAIT_DAYS * 86_400.0 => Ok(Duration::from_secs_f64(seconds.max(0.0))),
        Some(seconds) if seconds > 0.0 => Err(format!("a wait can be at most {LONGEST_WAIT_DAYS} days")),
        _ => Err(format!("a wait is a number of seconds, from 0 up to {LONGEST_WAIT_DAYS} days, not “{text}”")),
    }
}

impl Step {
    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.id)
    }

    pub fn kind(&self) -> &'static str {
        match &self.action {
            Action::Effect(step) => step.effect.name(),
            Action::Flow(flow) => FlowKind::from(flow).into(),
        }
    }

    pub fn kind_label(&self) -> &'static str {
        match &self.action {
            Action::Effect(step) => step.effect.label(),
            Action::Flow(flow) => FlowKind::from(flow).description().label,
        }
    }

    pub fn effect(&self) -> Option<&EffectStep> {
        match &self.action {
            Action::Effect(step) => Some(step),
            Action::Flow(_) => None,
        }
    }

    pub fn once(&self) -> Option<&Once> {
        self.effect()?.once.as_ref()
    }

    /// Whether it changes something, or starts a workflow that may.
    pub fn writes(&self) -> bool {
        match &self.action {
            Action::Effect(step) => step.effect.nature().writes(),
            Action::Flow(flow) => matches!(flow, Flow::StartWorkflow { .. }),
        }
    }

    pub fn writes_to_a_shop(&self) -> bool {
        self.writes() && self.effect().is_some_and(|step| step.effect.shop_use(None).is_some())
    }

    /// Whether it does more than read or tell someone.
    pub fn does_work(&self) -> bool {
        self.writes() && !self.effect().is_some_and(|step| step.effect.only_tells())
    }
}
