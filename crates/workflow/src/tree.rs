//! Finding steps among branches, loops and fallbacks.

use std::collections::HashMap;

use reprise_model::Then;

use crate::{Action, Flow, Step, Workflow};

const FALLBACK: &str = "Fallback";

/// A step, and where it stands.
pub struct Located<'a> {
    pub step: &'a Step,
    /// The steps around it, outermost first, each with the label of the branch that leads here.
    pub within: Vec<(&'a Step, &'static str)>,
}

impl Located<'_> {
    /// Whether the other is a step of the same kind in the same branch.
    pub fn stands_like(&self, other: &Located<'_>) -> bool {
        let same = |a: &Step, b: &Step| a.id == b.id && a.kind() == b.kind();
        same(self.step, other.step)
            && self.within.len() == other.within.len()
            && self.within.iter().zip(&other.within).all(|(a, b)| same(a.0, b.0) && a.1 == b.1)
    }

    pub fn is_in_fallback(&self) -> bool {
        self.within.iter().any(|(_, branch)| *branch == FALLBACK)
    }

    /// Whether nothing else in the run goes on after this step fails.
    pub fn failure_stops_the_run(&self) -> bool {
        let carries_on = |step: &Step| match &step.action {
            Action::Effect(step) => step.if_it_fails.then == Then::Continue,
            Action::Flow(Flow::RepeatForEach { on_item_failure, .. }) => *on_item_failure == Then::Continue,
            Action::Flow(_) => false,
        };
        !carries_on(self.step) && !self.within.iter().any(|(step, _)| carries_on(step))
    }
}

impl Step {
    /// The lists of steps inside this one, by label.
    pub fn branches(&self) -> Vec<(&'static str, &[Step])> {
        match &self.action {
            Action::Effect(step) if step.if_it_fails.fallback.is_empty() => Vec::new(),
            Action::Effect(step) => vec![(FALLBACK, &step.if_it_fails.fallback)],
            Action::Flow(Flow::Condition { then, otherwise, .. }) => vec![("Then", then), ("Otherwise", otherwise)],
            Action::Flow(Flow::RepeatForEach { steps, .. }) => vec![("For each item", steps)],
            Action::Flow(_) => Vec::new(),
        }
    }
}

impl Workflow {
    /// Every step by its id.
    pub fn index(&self) -> HashMap<&str, Located<'_>> {
        let mut index = HashMap::new();
        let mut pending = vec![(self.steps.as_slice(), Vec::new())];
        while let Some((steps, within)) = pending.pop() {
            for step in steps {
                for (label, inner) in step.branches() {
                    pending.push((inner, [within.as_slice(), &[(step, label)]].concat()));
                }
                index.insert(step.id.as_str(), Located { step, within: within.clone() });
            }
        }
        index
    }

    /// The ids that its "Start another workflow" steps name.
    pub fn workflows_started(&self) -> Vec<&str> {
        let started = self.index().into_values().filter_map(|located| match &located.step.action {
            Action::Flow(Flow::StartWorkflow { workflow, .. }) => Some(workflow.as_str()),
            _ => None,
        });
        started.collect()
    }
}
