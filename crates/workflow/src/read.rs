//! Reads a workflow file. Every way in goes through here, so every way is clamped and checked alike.

use reprise_model::{FailurePolicy, RetrySettings, limits};
use reprise_steps::Effect;

use crate::fields::{Fields, Result, invalid};
use crate::prelude::*;
use crate::*;

const LONGEST_NAME: usize = 200;
const LONGEST_ID: usize = 64;

#[derive(Debug, Clone)]
pub struct Checked {
    pub workflow: Workflow,
    /// What was clamped, and advice.
    pub warnings: Vec<String>,
}

/// Fields, each with a remark on it.
pub(crate) type Advice = Vec<(&'static str, String)>;

pub fn read(file: &[u8]) -> Result<Checked> {
    let fields =
        Fields::of(parse(file)?, String::new()).map_err(|_| invalid("", "A workflow is one JSON object, in { }"))?;
    let mut reader = Reader::default();
    let mut workflow = reader.workflow(fields)?;
    workflow.feed();
    Ok(Checked { workflow, warnings: reader.warnings })
}

pub(crate) fn parse(file: &[u8]) -> Result<Value> {
    if file.len() > limits::EVENT_BYTES {
        return Err(invalid("", "The workflow is larger than the limit of 10 MB"));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(file);
    if malformed {
        return Err(invalid("", "The workflow is not UTF-8 text. Save it as UTF-8"));
    }
    serde_json::from_str(&text).map_err(|error| invalid("", format!("The workflow is not valid JSON: {error}")))
}

#[derive(Default)]
pub(crate) struct Reader {
    time_limit_seconds: u32,
    in_loop: bool,
    ids: HashSet<String>,
    revisions: HashMap<String, u32>,
    warnings: Vec<String>,
    /// The warnings about steps once more, as the editor shows them.
    advice: Advice,
}

impl Reader {
    pub fn within(time_limit_seconds: u32, in_loop: bool) -> Self {
        Self { time_limit_seconds, in_loop, ..Self::default() }
    }

    /// Reads a workflow that has no steps.
    pub fn settings(mut self, fields: Fields) -> Result<(Workflow, Advice)> {
        let workflow = self.workflow(fields)?;
        Ok((workflow, self.warnings.into_iter().map(|warning| ("trigger.topic", warning)).collect()))
    }

    pub fn single_step(mut self, fields: Fields) -> Result<(Step, Advice)> {
        Ok((self.step(fields, 0)?, self.advice))
    }

    fn workflow(&mut self, mut fields: Fields) -> Result<Workflow> {
        let format = fields.number("format")?.ok_or_else(|| fields.missing("format"))?;
        if format != f64::from(FORMAT) {
            return Err(fields.error("format", format!("this version of Reprise reads format {FORMAT}, not {format}")));
        }
        self.time_limit_seconds = fields.whole_seconds("time_limit_seconds", 3600)?.unwrap_or(DEFAULT_TIME_LIMIT);
        let trigger = fields.object("trigger")?.ok_or_else(|| fields.missing("trigger"))?;
        let (name, trigger) = (fields.text("name", LONGEST_NAME)?, Trigger::read(trigger, &mut self.warnings)?);
        let workflow = Workflow {
            format: FORMAT,
            name,
            more_triggers: trigger.read_more(&mut fields, &mut self.warnings)?,
            trigger,
            time_limit_seconds: self.time_limit_seconds,
            event_retries: fields.object("event_retries")?.map(event_retries).transpose()?,
            alert: fields.optional("alert")?.unwrap_or_default(),
            when_down: fields.optional("when_down")?,
            one_at_a_time: fields.optional("one_at_a_time")?,
            if_changed: fields.optional("if_changed")?,
            steps: self.steps(&mut fields, "steps", 0)?.ok_or_else(|| fields.missing("steps"))?,
            wanted: Arc::default(),
        };
        fields.raw("$schema");
        fields.finish()?;
        Ok(workflow)
    }

    fn steps(&mut self, fields: &mut Fields, name: &'static str, depth: usize) -> Result<Option<Vec<Step>>> {
        let Some(list) = fields.list(name)? else { return Ok(None) };
        if depth > limits::NESTING && !list.is_empty() {
            return Err(fields.error(name, format!("steps are nested deeper than the limit of {}", limits::NESTING)));
        }
        list.into_iter().map(|step| self.step(step, depth)).collect::<Result<_>>().map(Some)
    }

    fn steps_of_loop(&mut self, fields: &mut Fields, depth: usize) -> Result<Option<Vec<Step>>> {
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        let steps = self.steps(fields, "steps", depth + 1);
        self.in_loop = was_in_loop;
        steps
    }

    fn step(&mut self, mut fields: Fields, depth: usize) -> Result<Step> {
        let id = fields.text("id", LONGEST_ID)?;
        if !id.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')) {
            return Err(fields.error("id", format!("“{id}” may hold only the letters a to z, digits, _ and -")));
        }
        if !self.ids.insert(id.clone()) {
            return Err(fields.error("id", format!("another step has the id “{id}” already")));
        }
        if self.ids.len() > limits::STEPS_PER_WORKFLOW {
            let message = format!("the workflow has more steps than the limit of {}", limits::STEPS_PER_WORKFLOW);
            return Err(invalid(&fields.place, message));
        }
        let title = fields.optional::<String>("title")?.filter(|title| !title.trim().is_empty());
        if title.as_ref().is_some_and(|title| title.chars().count() > LONGEST_NAME) {
            return Err(fields.error("title", format!("it must be at most {LONGEST_NAME} characters long")));
        }
        let kind = fields.text("kind", LONGEST_ID)?.to_lowercase();
        if kind == UNFINISHED {
            let why = kinds::why_unfinished(fields.raw("why").as_ref());
            return Err(invalid(&fields.place, format!("“{}”: {why}", title.unwrap_or(id))));
        }
        let action = match kind.parse() {
            Ok(kind) => {
                let flow = self.flow(kind, &mut fields, depth)?;
                fields.finish().map(|()| Action::Flow(flow))?
            }
            Err(_) => {
                Action::Effect(Box::new(self.effect_step(title.as_deref().unwrap_or(&id), &kind, fields, depth)?))
            }
        };
        Ok(Step { id, title, action, data: Feeding::default() })
    }

    fn flow(&mut self, kind: FlowKind, fields: &mut Fields, depth: usize) -> Result<Flow> {
        Ok(match kind {
            FlowKind::Condition => Flow::Condition {
                when: Rule::read(fields.object("when")?.ok_or_else(|| fields.missing("when"))?)?,
                then: self.steps(fields, "then", depth + 1)?.unwrap_or_default(),
                otherwise: self.steps(fields, "else", depth + 1)?.unwrap_or_default(),
            },
            FlowKind::RepeatForEach => {
                // Both are taken before either is missed, as each would pass for a misspelling of the other.
                let (items, steps) = (fields.value("items")?, self.steps_of_loop(fields, depth)?);
                Flow::RepeatForEach {
                    items: items.ok_or_else(|| fields.missing("items"))?,
                    on_item_failure: fields.optional("on_item_failure")?.unwrap_or_default(),
                    steps: steps.ok_or_else(|| fields.missing("steps"))?,
                }
            }
            FlowKind::Wait => Flow::Wait { seconds: wait_seconds(fields)? },
            FlowKind::List => Flow::List(ListStep::read(fields)?.into()),
            FlowKind::Table => Flow::Table(TableStep::read(fields)?),
            FlowKind::StartWorkflow => {
                Flow::StartWorkflow { workflow: fields.text("workflow", LONGEST_ID)?, event: fields.value("event")? }
            }
            FlowKind::Log => Flow::Log { message: fields.required("message")? },
            FlowKind::FailRun => Flow::FailRun { message: fields.required("message")? },
        })
    }

    fn effect_step(&mut self, title: &str, kind: &str, mut fields: Fields, depth: usize) -> Result<EffectStep> {
        let place_of_once = fields.place_of("once");
        let if_it_fails = match fields.object("if_it_fails")? {
            Some(section) => self.if_it_fails(title, section, depth)?,
            None => IfItFails::default(),
        };
        let once = fields.object("once")?.map(|once| self.once(title, once)).transpose()?;
        let effect = self.effect(title, kind, fields)?;
        if once.is_some() && !effect.nature().writes() {
            return Err(invalid(&place_of_once, "this step only reads, so there is nothing to do once"));
        }
        let too_long = outline::time_warning(if_it_fails.policy().settings, self.time_limit_seconds);
        self.warn(title, "if_it_fails", too_long);
        Ok(EffectStep { effect, if_it_fails, once })
    }

    fn effect(&mut self, title: &str, kind: &str, fields: Fields) -> Result<Effect> {
        let place = fields.place.clone();
        let Some(effect) = fields.rest(|rest| Effect::read(kind, rest))? else {
            let kinds = kinds::all().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
            return Err(invalid(
                &format!("{place}.kind"),
                format!("there is no kind “{kind}”. The kinds are: {kinds}"),
            ));
        };
        let advice = effect.check().map_err(|error| invalid(&format!("{place}.{}", error.field), error.message))?;
        if let Some(rule) = effect.success_rule() {
            Rule::read(Fields::of(rule.written.clone(), format!("{place}.{}", Success::FIELD))?)?;
        }
        self.warn(title, "", advice);
        Ok(effect)
    }

    fn if_it_fails(&mut self, title: &str, mut fields: Fields, depth: usize) -> Result<IfItFails> {
        let default = RetrySettings::default();
        let settings = RetrySettings {
            retry: fields.optional("retry")?.unwrap_or(default.retry),
            extra_tries: fields.number("extra_tries")?.unwrap_or(default.extra_tries),
            first_wait_seconds: fields.number("first_wait_seconds")?.unwrap_or(default.first_wait_seconds),
        };
        self.warn(title, "if_it_fails", settings.clamped().1);
        let policy = FailurePolicy { settings, then: fields.optional("then")?.unwrap_or_default() };
        let fallback = self.steps(&mut fields, "fallback", depth + 1)?.unwrap_or_default();
        let fallback_after = fields.optional("fallback_after")?;
        fields.finish()?;
        Ok(IfItFails { fallback_after, ..IfItFails::new(policy, fallback) })
    }

    fn once(&mut self, title: &str, mut fields: Fields) -> Result<Once> {
        let once = Once {
            action: fields.text("action", LONGEST_NAME)?,
            key: fields.required("key")?,
            revision: fields.whole_number("revision", 1..=1_000_000)?.unwrap_or_else(first_revision),
            evidence: fields.optional("evidence")?,
            lookup: fields.object("lookup")?.map(|lookup| self.lookup(title, lookup)).transpose()?,
        };
        if once.action.contains(':') {
            return Err(
                fields.error("action", "it cannot hold a colon, which separates the parts of an operation's key")
            );
        }
        if *self.revisions.entry(once.action.clone()).or_insert(once.revision) != once.revision {
            return Err(fields.error("revision", format!("another step does “{}” at another revision", once.action)));
        }
        self.warn(title, "once.key", self.key_advice(&once).map(str::to_owned));
        fields.finish()?;
        Ok(once)
    }

    fn key_advice(&self, once: &Once) -> Option<&'static str> {
        let mut paths = once.key.source().split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
        let varies_by_item = paths.any(|path| matches!(path.split('.').next(), Some("item" | "index" | "steps")));
        if once.key.is_literal() {
            Some("Its once-only key is the same for every event, so it will be done one time ever.")
        } else if once.key_changes_by_run() {
            Some("Its once-only key is different in every run, so a rerun will do it again.")
        } else if self.in_loop && !varies_by_item {
            Some("Its once-only key is the same for every item, so it will be done for the first item only.")
        } else {
            None
        }
    }

    fn lookup(&mut self, title: &str, mut fields: Fields) -> Result<Lookup> {
        let mut step = fields.object("step")?.ok_or_else(|| fields.missing("step"))?;
        let kind = step.text("kind", LONGEST_ID)?.to_lowercase();
        let lookup = Lookup {
            step: self.effect(title, &kind, step)?,
            found: fields.required("found")?,
            settle_seconds: fields.number("settle_seconds")?.unwrap_or(DEFAULT_SETTLE_SECONDS),
        };
        if lookup.step.nature().writes() {
            return Err(fields.error("step", "a lookup must only read"));
        }
        if lookup.found.is_literal() {
            return Err(fields.error("found", "it must read the lookup's answer, as in {{ output.body.first.id }}"));
        }
        if !(0.0..=3600.0).contains(&lookup.settle_seconds) {
            return Err(fields.error("settle_seconds", "it must be from 0 to 3600"));
        }
        fields.finish()?;
        Ok(lookup)
    }

    fn warn(&mut self, title: &str, field: &'static str, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            self.warnings.push(format!("Step “{title}”: {warning}"));
            self.advice.push((field, warning));
        }
    }
}

fn event_retries(mut fields: Fields) -> Result<EventRetries> {
    let interval_seconds =
        fields.whole_seconds("interval_seconds", 86_399)?.ok_or_else(|| fields.missing("interval_seconds"))?;
    let times = fields.whole_number("times", 1..=5)?.ok_or_else(|| fields.missing("times"))?;
    fields.finish()?;
    Ok(EventRetries { interval_seconds, times })
}

fn wait_seconds(fields: &mut Fields) -> Result<JsonTemplate> {
    let seconds: Value = fields.required("seconds")?;
    if !seconds.as_str().is_some_and(|text| text.contains('{')) {
        wait_length(&seconds).map_err(|message| fields.error("seconds", message))?;
        if text_of(&seconds).trim().starts_with('-') {
            return Err(fields.error("seconds", format!("a wait is 0 seconds or more, not {seconds}")));
        }
    }
    serde_json::from_value(seconds).map_err(|error| fields.error("seconds", error))
}
