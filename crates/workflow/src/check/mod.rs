//! Checks a workflow that is being written, and finds all that is wrong with it rather than the first thing.

mod data;
mod echoes;
mod event;
mod lenient;
mod names;
mod polling;
mod repeats;
mod rules;
mod surroundings;

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
pub(crate) use repeats::gives_twice;
use reprise_model::{Checkup, Finding, Nature, Remedy, Severity, StepNote};

use self::lenient::{BLANK, STAND_IN, read_leniently};
use crate::prelude::*;
use crate::read::Reader;
use crate::sketch::{self, FALLBACK, Sketch, alone, steps_in, text};
use crate::{Checked, EffectStep, Once, Step, Trigger, Workflow, outline};

pub use self::surroundings::Surroundings;

const NEXT_TIMES: usize = 5;

/// A checkup, and the parts that only the journal can say more about.
#[derive(Default)]
pub struct Examined {
    pub checkup: Checkup,
    /// Each step's id, and its "Only once" section if that is complete.
    pub steps: Vec<(String, Option<Once>)>,
    /// What the steps read of the event, each as its names. A path goes through a list as if that were its entries.
    pub event_paths: BTreeSet<Vec<String>>,
}

struct Examination<'a> {
    file: &'a Sketch,
    around: &'a Surroundings,
    /// The workflow's own settings, if they can be read.
    workflow: Option<Workflow>,
    /// An event of its trigger, if their fields are known.
    example: Option<Value>,
    /// The store's names that its trigger leads to.
    names: Vec<&'static reprise_shopify::data::Name>,
    /// Every step's title by its id.
    titles: HashMap<&'a str, &'a str>,
    passed: HashSet<&'a str>,
    /// The step that findings are about.
    step: Option<&'a str>,
    /// The title of an earlier raw mutation of the event's own record.
    own_mutation: Option<String>,
    examined: Examined,
}

/// What a step can read from where it stands.
#[derive(Clone, Default)]
struct Standpoint<'a> {
    /// The title of an earlier step, by its once-only action and key.
    operations: HashMap<(&'a str, &'a str), &'a str>,
    in_loop: bool,
    has_waited: bool,
    /// The part of the event that `item` is an entry of.
    looped_over: Option<Vec<&'a str>>,
    /// The step whose fallback it stands in.
    fallback_of: Option<&'a Value>,
}

impl Sketch {
    pub fn examine(&self, around: &Surroundings, now: DateTime<Utc>) -> Examined {
        let tracing = crate::data::Tracing::of(&self.0);
        let mut examination = Examination {
            names: tracing.names.clone(),
            file: self,
            around,
            workflow: None,
            example: None,
            titles: sketch::placed(&self.0).iter().map(|it| (text(it.step, "id"), sketch::title(it.step))).collect(),
            passed: HashSet::new(),
            step: None,
            own_mutation: None,
            examined: Examined::default(),
        };
        examination.settings(&self.0, now);
        examination.steps(steps_in(&self.0, "/steps"), &mut Standpoint::default());
        examination.check_data(&tracing);
        examination.whole(&self.0);
        examination.examined
    }

    pub fn describe_trigger(&self) -> String {
        let triggers: Vec<_> = Trigger::all_in(&self.0).map(|(_, trigger)| trigger).collect();
        if triggers.is_empty() { "The trigger is not set up".to_owned() } else { Trigger::describe_all(&triggers) }
    }
}

impl Checked {
    /// The findings that hold whatever is connected or published.
    pub fn findings_anywhere(&self, now: DateTime<Utc>) -> Vec<Finding> {
        let mut findings = Sketch(json!(self.workflow)).examine(&Surroundings::default(), now).checkup.findings;
        findings.retain(|it| !it.remedies.contains(&Remedy::AddConnection) && it.field != "workflow");
        findings
    }

    /// Adds what the editor would say of it, so that a file gets the same check as a draft.
    pub fn warn_of(&mut self, findings: Vec<Finding>) {
        let steps = self.workflow.index();
        let mut said: HashSet<_> = self.warnings.iter().map(|warning| warning.to_lowercase()).collect();
        for Finding { step, message, .. } in findings {
            let warning = match step.and_then(|step| steps.get(step.as_str())) {
                Some(located) => format!("Step “{}”: {message}", located.step.title()),
                None => message,
            };
            if said.insert(warning.to_lowercase()) {
                self.warnings.push(warning);
            }
        }
    }
}

impl<'a> Examination<'a> {
    fn finding(&self, severity: Severity, field: &str, message: impl Into<String>) -> Finding {
        let message = reprise_model::words::capitalized(&reprise_model::words::sentence(&message.into()));
        Finding::new(severity, self.step.map(str::to_owned), field, message)
    }

    fn find(&mut self, severity: Severity, field: &str, message: impl Into<String>, remedies: &[Remedy]) {
        self.report(Finding { remedies: remedies.to_vec(), ..self.finding(severity, field, message) });
    }

    fn report(&mut self, finding: Finding) {
        if !self.examined.checkup.findings.contains(&finding) {
            self.examined.checkup.findings.push(finding);
        }
    }

    fn error(&mut self, field: &str, message: impl Into<String>) {
        let message = message.into();
        let remedies: &[_] = if message == BLANK { &[Remedy::FillIn] } else { &[] };
        self.find(Severity::Error, field, message, remedies);
    }

    fn advise(&mut self, field: &str, message: impl Into<String>) {
        self.find(Severity::Advice, field, message, &[]);
    }

    fn settings(&mut self, file: &Value, now: DateTime<Utc>) {
        let reading = read_leniently(alone(file), |fields| Reader::default().settings(fields));
        for (field, message) in reading.errors {
            self.error(&field, message);
        }
        if let Some((workflow, advice)) = reading.read {
            advice.into_iter().for_each(|(field, message)| self.advise(field, message));
            self.workflow = Some(workflow);
        }
        self.examined.checkup.trigger = Sketch(alone(file)).describe_trigger();
        let triggers: Vec<_> = Trigger::all_in(file).collect();
        let examples = triggers.iter().map(|(_, trigger)| event::example_of(trigger, now)?.as_object().cloned());
        let examples = examples.collect::<Option<Vec<_>>>().filter(|examples| !examples.is_empty());
        self.example = examples.map(|examples| examples.into_iter().rev().flatten().collect());
        for (field, trigger) in triggers {
            if let Some(schedule) = trigger.schedule() {
                let times = std::iter::successors(schedule.after(now), |time| schedule.after(*time));
                self.examined.checkup.next_times = times.take(NEXT_TIMES).map(|time| schedule.show(time)).collect();
            } else if let Some(hook) = trigger.hook() {
                self.check_hook(&field, hook);
            } else if !trigger.listeners().is_empty() {
                self.check_for_a_shop(&field);
                self.check_how_events_arrive(&field, &trigger);
            }
        }
    }

    /// What no single step shows, such as a limit.
    fn whole(&mut self, file: &Value) {
        self.step = None;
        let is_sound = self.examined.checkup.findings.iter().all(|finding| finding.severity != Severity::Error);
        if is_sound && let Err(invalid) = crate::read(file.to_string().as_bytes()) {
            self.error("", invalid.message);
        }
    }

    fn steps(&mut self, steps: &'a [Value], standpoint: &mut Standpoint<'a>) {
        for step in steps {
            let id = text(step, "id");
            self.step = Some(id);
            if self.passed.contains(id) {
                self.error("id", format!("another step is called “{id}” already"));
            }
            self.own_fields(&alone(step), standpoint);
            self.check_for_a_twin(step, standpoint);
            self.passed.insert(id);

            if let inner @ [_, ..] = steps_in(step, "/steps") {
                let looped_over = event::looped_over(text(step, "items"), standpoint);
                let mut inside = Standpoint { in_loop: true, looped_over, ..standpoint.clone() };
                self.steps(inner, &mut inside);
                standpoint.has_waited = inside.has_waited;
            }
            if let inner @ [_, ..] = steps_in(step, FALLBACK) {
                self.steps(inner, &mut Standpoint { fallback_of: Some(step), ..standpoint.clone() });
            }
            standpoint.has_waited |= text(step, "kind") == "wait";
            if text(step, "kind") == "condition" {
                let mut otherwise = standpoint.clone();
                self.steps(steps_in(step, "/then"), standpoint);
                self.steps(steps_in(step, "/else"), &mut otherwise);
                standpoint.operations.extend(otherwise.operations);
                standpoint.has_waited |= otherwise.has_waited;
            }
        }
    }

    fn own_fields(&mut self, step: &Value, standpoint: &Standpoint<'a>) {
        if step["kind"] == crate::UNFINISHED {
            return self.error("", crate::kinds::why_unfinished(step.get("why")));
        }
        let time_limit = self.workflow.as_ref().map_or(u32::MAX, |workflow| workflow.time_limit_seconds);
        let reading =
            read_leniently(step.clone(), |fields| Reader::within(time_limit, standpoint.in_loop).single_step(fields));
        let once_is_sound = reading.errors.iter().all(|(field, _)| !field.starts_with("once"));
        for (field, message) in reading.errors {
            self.error(&field, message);
        }
        self.check_names(step, standpoint);
        self.check_subject(step);
        self.check_rules(step);
        self.check_money(step);
        self.check_surroundings(step, reading.read.as_ref().and_then(|(read, _)| read.effect()));
        let Some((read, advice)) = reading.read else { return };
        advice.into_iter().for_each(|(field, message)| self.advise(field, message));
        if let Some(effect) = read.effect() {
            self.check_protection(step, effect);
            self.check_lookup(effect);
        }
        if read.does_work() {
            self.check_stand_in(standpoint);
        }
        if once_is_sound {
            self.examined.steps.push((read.id.clone(), read.once().cloned()));
        }
        self.check_echoes(step, &read);
        self.note(&read, standpoint);
    }

    /// Two steps with one action and key are one write. That is meant if only one of them can run.
    fn check_for_a_twin(&mut self, step: &'a Value, standpoint: &mut Standpoint<'a>) {
        let (action, key) = (text(&step["once"], "action"), text(&step["once"], "key"));
        if action.is_empty() {
            return;
        }
        let title = sketch::title(step);
        if let Some(twin) =
            standpoint.operations.insert((action, key), title).filter(|_| standpoint.fallback_of.is_none())
        {
            let message = format!(
                "“{twin}” has the same action and key, so this step is skipped once that one is done. If they are \
                 different things, give this one an action of its own."
            );
            self.advise("once.action", message);
        }
    }

    fn note(&mut self, step: &Step, standpoint: &Standpoint<'_>) {
        let retried = step.effect().filter(|_| standpoint.fallback_of.is_none()).zip(self.workflow.as_ref());
        self.examined.checkup.steps.push(StepNote {
            step: step.id.clone(),
            description: outline::describe(step).replace(STAND_IN, "…"),
            sentence: outline::sentence(step).replace(STAND_IN, "…"),
            writes: step.effect().is_some_and(|step| step.effect.nature().writes()),
            if_it_fails: retried.map(|(step, workflow)| workflow.advise(step)),
        });
    }

    /// A fallback that does the work, after a write that may have gone through, does it a second time.
    fn check_stand_in(&mut self, standpoint: &Standpoint<'a>) {
        let is_write =
            |owner: &&Value| self.examined.checkup.steps.iter().any(|it| it.writes && it.step == text(owner, "id"));
        let undecided = standpoint.fallback_of.filter(|owner| owner["if_it_fails"]["fallback_after"].is_null());
        if let Some(owner) = undecided.filter(is_write) {
            let message = "Its fallback does more than tell someone, and runs even when this step may have gone through. \
                           Choose whether it waits for the review.";
            let own = self.step.replace(text(owner, "id"));
            self.advise("if_it_fails.fallback_after", message);
            self.step = own;
        }
    }

    fn check_money(&mut self, step: &Value) {
        if gives_twice(step) && !step["once"].is_object() {
            let message = "Done twice, this gives or takes twice. Switch “Only once” on, so that a second event or a Run again \
                           cannot repeat it.";
            self.advise("once", message);
        }
    }

    fn check_lookup(&mut self, step: &EffectStep) {
        if step.lookup().is_some() && step.effect.makes_several_changes() {
            let message = "This step makes several changes, and a lookup sees only one. After a lost answer it could \
                           repeat the first or miss the last. Give each change a step of its own.";
            self.advise("once.lookup", message);
        }
    }

    fn check_protection(&mut self, written: &Value, step: &EffectStep) {
        if step.effect.nature() != Nature::Write || written["once"]["lookup"].is_object() {
            return;
        }
        let Some((what, remedies)) = step.effect.protections() else { return };
        let message = format!(
            "This {what} has no protection against a lost answer. If one is lost, the step fails and waits for you to \
             check whether it went through."
        );
        self.find(Severity::Advice, "", message, remedies);
    }
}
