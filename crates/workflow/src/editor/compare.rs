//! The differences between two workflow files, in words.

use reprise_model::Difference;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::text_changes::{Change, changes};
use super::wording::{label, own_fields, settings, shown};
use crate::prelude::*;
use crate::read;
use crate::sketch::{Placed, Sketch, leaves, placed, text, title};

impl Sketch {
    pub fn differences_to(&self, after: &Self) -> Vec<Difference> {
        // With defaults filled in on both sides or on neither, a default that is spelled out is no change.
        let (before, after) = match (filled_in(self), filled_in(after)) {
            (Some(before), Some(after)) => (before, after),
            _ => (self.0.clone(), after.0.clone()),
        };
        let mut differences = Vec::new();
        let mut say = |subject: &str, changes: Vec<Change>| {
            let about = |Change { words, marked }| Difference { subject: subject.to_owned(), words, marked };
            differences.extend(changes.into_iter().map(about));
        };
        say("Workflow", changed_fields(&settings(&before), &settings(&after)));
        let (old, new) = (placed(&before), placed(&after));
        let old_by_id: HashMap<_, _> = old.iter().map(|it| (text(it.step, "id"), it)).collect();
        let new_ids: HashSet<_> = new.iter().map(|it| text(it.step, "id")).collect();
        let unmoved = unmoved(&old, &new);
        for Placed { step, .. } in &new {
            let id = text(step, "id");
            let Some(was) = old_by_id.get(id) else {
                say(title(step), vec![Change::plain("Added")]);
                continue;
            };
            say(title(step), (!unmoved.contains(id)).then(|| Change::plain("Moved")).into_iter().collect());
            say(title(step), changed_fields(&own_fields(was.step), &own_fields(step)));
        }
        for gone in old.iter().filter(|it| !new_ids.contains(text(it.step, "id"))) {
            say(title(gone.step), vec![Change::plain("Removed")]);
        }
        differences
    }
}

fn filled_in(sketch: &Sketch) -> Option<Value> {
    serde_json::to_value(read(sketch.0.to_string().as_bytes()).ok()?.workflow).ok()
}

/// The most steps that can be said to have stayed: in the same branch, and in the same order.
fn unmoved<'a>(old: &[Placed<'a>], new: &[Placed<'a>]) -> HashSet<&'a str> {
    let mut branches: HashMap<_, [Vec<&str>; 2]> = HashMap::new();
    for (side, steps) in [old, new].into_iter().enumerate() {
        steps.iter().for_each(|it| branches.entry(it.place()).or_default()[side].push(text(it.step, "id")));
    }
    let kept = |[old, new]: [Vec<&'a str>; 2]| {
        let same =
            capture_diff_slices(Algorithm::Myers, &old, &new).into_iter().filter(|it| it.tag() == DiffTag::Equal);
        same.flat_map(|stretch| stretch.old_range()).map(move |at| old[at])
    };
    branches.into_values().flat_map(kept).collect()
}

fn changed_fields(before: &Value, after: &Value) -> Vec<Change> {
    let (old, new) = (leaves(before), leaves(after));
    let (was, is): (HashMap<_, _>, HashMap<_, _>) = (old.iter().cloned().collect(), new.iter().cloned().collect());
    let fields = new.iter().chain(old.iter().filter(|(field, _)| !is.contains_key(field)));
    fields.flat_map(|(field, _)| changed_field(field, was.get(field).copied(), is.get(field).copied())).collect()
}

fn changed_field(field: &str, before: Option<&Value>, after: Option<&Value>) -> Vec<Change> {
    let (old, new) = (shown(field, before), shown(field, after));
    if old != new {
        return changes(&label(field), &old, &new);
    }
    let retyped = before.map(Value::is_string) != after.map(Value::is_string) && before.and(after).is_some();
    let kind = if after.is_some_and(Value::is_string) { "now" } else { "no longer" };
    retyped.then(|| Change::plain(format!("{}: {new} is {kind} text", label(field)))).into_iter().collect()
}
