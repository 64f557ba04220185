//! Checks a workflow that is being written, and finds all that is wrong with it rather than the first thing.

mod lenient;
mod names;
mod polling;
mod surroundings;

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};
use reprise_model::{Checkup, Finding, Nature, Remedy, Severity, StepNote};
use serde_json::Value;

use self::lenient::{BLANK, STAND_IN, read_leniently};
pub use self::surroundings::Surroundings;
use crate::read::Reader;
use crate::sketch::{self, FALLBACK, Sketch, alone, steps_in, text};
use crate::{EffectStep, Once, Step, Trigger, Workflow, outline};

const NEXT_TIMES: usize = 5;

/// A checkup, and the parts that only the journal can say more about.
pub struct Examined {
    pub checkup: Checkup,
    /// Each step's id, and its "Only once" section if that is complete.
    pub steps: Vec<(String, Option<Once>)>,
}

struct Examination<'a> {
    around: &'a Surroundings,
    /// The workflow's own settings, if they can be read.
    workflow: Option<Workflow>,
    /// Every step's title by its id.
    titles: HashMap<&'a str, &'a str>,
    passed: HashSet<&'a str>,
    /// The step that findings are about.
    step: Option<&'a str>,
    examined: Examined,
}

/// What a step can read from where it stands.
#[derive(Clone, Default)]
struct Standpoint<'a> {
    earlier: HashSet<&'a str>,
    in_loop: bool,
    /// The part of the event that `item` is an entry of.
    looped_over: Option<Vec<&'a str>>,
    in_fallback: bool,
}

impl Sketch {
    pub fn examine(&self, around: &Surroundings, now: DateTime<Utc>) -> Examined {
        let mut examination = Examination {
            around,
            workflow: None,
            titles: HashMap::new(),
            passed: HashSet::new(),
            step: None,
            examined: Examined { checkup: Checkup::default(), steps: Vec::new() },
        };
        examination.learn_titles(&self.0);
        examination.settings(&self.0, now);
        examination.steps(steps_in(&self.0, "/steps"), &mut Standpoint::default());
        examination.whole(&self.0);
        examination.examined
    }

    pub fn describe_trigger(&self) -> String {
        Trigger::of(self.0["trigger"].clone())
            .map_or_else(|_| "The trigger is not set up".to_owned(), |it| it.describe())
    }
}

impl<'a> Examination<'a> {
    fn find(&mut self, severity: Severity, field: &str, message: impl Into<String>, remedies: &[Remedy]) {
        let mut message = reprise_model::words::sentence(&message.into());
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        let (step, field) = (self.step.map(str::to_owned), field.to_owned());
        let finding = Finding { severity, step, field, message, remedies: remedies.to_vec() };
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

    fn learn_titles(&mut self, owner: &'a Value) {
        for step in sketch::BRANCHES.iter().flat_map(|branch| steps_in(owner, branch)) {
            self.titles.insert(text(step, "id"), sketch::title(step));
            self.learn_titles(step);
        }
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
        match Trigger::of(file["trigger"].clone()) {
            Ok(Trigger::Schedule(schedule)) => {
                let times = std::iter::successors(schedule.after(now), |time| schedule.after(*time));
                self.examined.checkup.next_times = times.take(NEXT_TIMES).map(|time| schedule.show(time)).collect();
            }
            Ok(Trigger::ShopifyWebhook { topic }) => {
                self.check_for_a_shop();
                self.check_polled_topic(&topic);
            }
            _ => {}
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
            self.passed.insert(id);

            // Outputs from inside a loop or a fallback end with it. Those from a condition's branches stay.
            if let inner @ [_, ..] = steps_in(step, "/steps") {
                let looped_over = polling::looped_over(text(step, "items"), standpoint);
                self.steps(inner, &mut Standpoint { in_loop: true, looped_over, ..standpoint.clone() });
            }
            if let inner @ [_, ..] = steps_in(step, FALLBACK) {
                self.steps(inner, &mut Standpoint { in_fallback: true, ..standpoint.clone() });
            }
            standpoint.earlier.insert(id);
            if text(step, "kind") == "condition" {
                let mut otherwise = standpoint.clone();
                self.steps(steps_in(step, "/then"), standpoint);
                self.steps(steps_in(step, "/else"), &mut otherwise);
                standpoint.earlier.extend(otherwise.earlier);
            }
        }
    }

    fn own_fields(&mut self, step: &Value, standpoint: &Standpoint<'_>) {
        let time_limit = self.workflow.as_ref().map_or(u32::MAX, |workflow| workflow.time_limit_seconds);
        let reading =
            read_leniently(step.clone(), |fields| Reader::within(time_limit, standpoint.in_loop).single_step(fields));
        let once_is_sound = reading.errors.iter().all(|(field, _)| !field.starts_with("once"));
        for (field, message) in reading.errors {
            self.error(&field, message);
        }
        self.check_names(step, standpoint);
        self.check_surroundings(step);
        let Some((read, advice)) = reading.read else { return };
        advice.into_iter().for_each(|(field, message)| self.advise(field, message));
        if let Some(effect) = read.effect() {
            self.check_protection(step, effect);
        }
        if once_is_sound {
            self.examined.steps.push((read.id.clone(), read.once().cloned()));
        }
        self.note(&read, standpoint);
    }

    fn note(&mut self, step: &Step, standpoint: &Standpoint<'_>) {
        let retried = step.effect().filter(|_| !standpoint.in_fallback).zip(self.workflow.as_ref());
        self.examined.checkup.steps.push(StepNote {
            step: step.id.clone(),
            description: outline::describe(step).replace(STAND_IN, "…"),
            writes: step.effect().is_some_and(|step| step.effect.nature().writes()),
            if_it_fails: retried.map(|(step, workflow)| workflow.advise(step)),
        });
    }

    fn check_protection(&mut self, written: &Value, step: &EffectStep) {
        if step.effect.nature() != Nature::Write || written["once"]["lookup"].is_object() {
            return;
        }
        let (what, remedies): (_, &[_]) = match step.effect.name() {
            "http_request" => (text(written, "method").to_uppercase(), &[Remedy::AddLookup, Remedy::AddIdempotencyKey]),
            "shopify_graphql" => ("mutation".to_owned(), &[Remedy::AddLookup]),
            _ => return,
        };
        let message = format!(
            "This {what} has no protection against a lost answer. If one is lost, the step fails and waits for you to \
             check whether it went through."
        );
        self.find(Severity::Advice, "", message, remedies);
    }
}
