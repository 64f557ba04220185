//! A workflow as it stands in the editor: JSON that has a workflow's skeleton, and may lack anything else.

use reprise_model::{Connection, limits};
use serde_json::Map;

use crate::fields::{Result, invalid};
use crate::kinds::{connections_for, form_of};
use crate::prelude::*;
use crate::read::parse;

/// Where a step keeps the steps inside it.
const BRANCHES: [&str; 4] = ["/then", "/else", "/steps", FALLBACK];
pub(crate) const FALLBACK: &str = "/if_it_fails/fallback";

#[derive(Debug, Clone)]
pub struct Sketch(pub(crate) Value);

impl Sketch {
    pub fn read(file: impl AsRef<[u8]>) -> Result<Self> {
        let json = parse(file.as_ref())?;
        if !json["trigger"].is_object() || !json["steps"].is_array() {
            return Err(invalid("", "A workflow is one JSON object, with a “trigger” in { } and “steps” in [ ]"));
        }
        check_skeleton(&json["steps"], "steps", &mut 0)?;
        Ok(Self(json))
    }

    pub fn name(&self) -> &str {
        text(&self.0, "name")
    }

    pub fn named(mut self, name: &str) -> Self {
        self.0["name"] = name.into();
        self
    }

    /// Has each email and each service's action go through the first of these that can take it.
    pub fn connected_to(mut self, connections: &[Connection]) -> Self {
        each_step(&mut self.0["steps"], &mut |step| {
            let wanted = form_of(step).iter().find_map(|field| connections_for(step, &field.control));
            let kinds = wanted.filter(|_| matches!(text(step, "kind"), "send_email" | "service")).unwrap_or_default().1;
            if let Some(first) = connections.iter().find(|it| kinds.iter().any(|kind| kind == it.settings.kind())) {
                step["connection"] = first.name.clone().into();
            }
        });
        self
    }

    /// Its webhook trigger, as it is written.
    pub fn hook(&self) -> Option<&Value> {
        let more = self.0["more_triggers"].as_array().into_iter().flatten();
        [&self.0["trigger"]].into_iter().chain(more).find(|trigger| trigger["kind"] == "webhook")
    }

    pub fn is_scheduled(&self) -> bool {
        self.0["trigger"]["kind"] == "schedule"
    }

    pub fn in_time_zone(mut self, zone: &str) -> Self {
        self.0["trigger"]["time_zone"] = zone.into();
        self
    }

    /// The ids of the steps whose results can be there when the one with this id runs.
    pub fn results_before(&self, id: &str) -> Vec<&str> {
        let mut found = Vec::new();
        gather_until(&self.0["steps"], id, &mut found);
        found
    }

    pub fn into_json(self) -> Value {
        self.0
    }
}

/// Results from inside a loop or a fallback end with it, and those from a condition's branches stay. Returns whether it
/// came to the step.
fn gather_until<'a>(steps: &'a Value, id: &str, found: &mut Vec<&'a str>) -> bool {
    for step in steps.as_array().into_iter().flatten() {
        let outside = found.len();
        let mut is_inside = |inner| {
            found.truncate(outside);
            gather_until(inner, id, found)
        };
        if step["id"] == id || is_inside(&step["steps"]) || is_inside(&step["if_it_fails"]["fallback"]) {
            return true;
        }
        found.truncate(outside);
        found.push(text(step, "id"));
        if gather_until(&step["then"], id, found) {
            return true;
        }
        let other_side = found.split_off(outside + 1);
        if gather_until(&step["else"], id, found) {
            return true;
        }
        found.splice(outside + 1..outside + 1, other_side);
    }
    false
}

fn check_skeleton(steps: &Value, place: &str, count: &mut usize) -> Result<()> {
    let Some(steps) = steps.as_array() else { return Err(invalid(place, "a list in [ ] is expected")) };
    for (index, step) in steps.iter().enumerate() {
        let place = format!("{place}[{index}]");
        *count += 1;
        if !step["id"].is_string() || !step["kind"].is_string() {
            return Err(invalid(&place, "a step is an object with an “id” and a “kind”"));
        }
        // A draft that is a little too long must still be kept, and is told so when it is checked.
        if *count > 2 * limits::STEPS_PER_WORKFLOW {
            let message = format!("The workflow has more steps than the limit of {}", limits::STEPS_PER_WORKFLOW);
            return Err(invalid("", message));
        }
        for branch in BRANCHES {
            if let Some(inner) = step.pointer(branch).filter(|inner| !inner.is_null()) {
                check_skeleton(inner, &format!("{place}{}", branch.replace('/', ".")), count)?;
            }
        }
    }
    Ok(())
}

pub(crate) struct Placed<'a> {
    pub step: &'a Value,
    /// The step or workflow that it is in.
    pub owner: &'a Value,
    pub branch: &'static str,
}

impl<'a> Placed<'a> {
    pub fn place(&self) -> (&'a str, &'static str) {
        (text(self.owner, "id"), self.branch)
    }
}

/// Every step, in reading order.
pub(crate) fn placed(owner: &Value) -> Vec<Placed<'_>> {
    let mut all = Vec::new();
    for branch in BRANCHES {
        for step in steps_in(owner, branch) {
            all.push(Placed { step, owner, branch });
            all.extend(placed(step));
        }
    }
    all
}

pub(crate) fn each_step(steps: &mut Value, change: &mut impl FnMut(&mut Value)) {
    for step in steps.as_array_mut().into_iter().flatten() {
        change(step);
        for branch in BRANCHES {
            if let Some(inner) = step.pointer_mut(branch) {
                each_step(inner, change);
            }
        }
    }
}

pub(crate) fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

pub(crate) fn title(step: &Value) -> &str {
    Some(text(step, "title")).filter(|title| !title.trim().is_empty()).unwrap_or(text(step, "id"))
}

pub(crate) fn steps_in<'a>(owner: &'a Value, branch: &str) -> &'a [Value] {
    owner.pointer(branch).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The step or workflow with no steps inside it.
pub(crate) fn alone(owner: &Value) -> Value {
    let own = |(name, value): (&String, &Value)| match name.as_str() {
        "then" | "else" | "steps" | "fallback" if value.is_array() => (name.clone(), Value::Array(Vec::new())),
        "if_it_fails" => (name.clone(), alone(value)),
        _ => (name.clone(), value.clone()),
    };
    owner.as_object().map_or_else(|| owner.clone(), |fields| fields.iter().map(own).collect::<Map<_, _>>().into())
}

/// Every plain value with its field: `json.lines.0.sku`.
pub(crate) fn leaves(value: &Value) -> Vec<(String, &Value)> {
    let inside: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect(),
        _ => return vec![(String::new(), value)],
    };
    let mut found = Vec::new();
    for (name, value) in inside {
        let within = |field: String| if field.is_empty() { name.clone() } else { format!("{name}.{field}") };
        found.extend(leaves(value).into_iter().map(|(field, leaf)| (within(field), leaf)));
    }
    found
}

/// A field as a JSON pointer.
pub(crate) fn pointer(field: &str) -> String {
    field.split('.').map(|part| format!("/{}", part.replace('~', "~0").replace('/', "~1"))).collect()
}
