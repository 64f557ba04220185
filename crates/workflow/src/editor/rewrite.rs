//! The changes to a step that take a rule to work out.

use crate::Trigger;
use reprise_model::{Patch, StepChange};
use reprise_steps::{Effect, LookedUp};
use reprise_template::rename_steps;

use crate::fields::{Result, invalid};
use crate::prelude::*;
use crate::sketch::{each_step, text};
use crate::{Sketch, kinds};

/// It leaves room in an id for a count.
const LONGEST_STEM: usize = 58;

impl Sketch {
    /// What to set so that the step at this JSON pointer is changed so.
    pub fn rewrite(&self, at: &str, change: &StepChange) -> Result<Vec<Patch>> {
        let mut file = self.0.clone();
        let Some(step) = file.pointer_mut(at).filter(|step| step["id"].is_string()) else {
            return Err(invalid("", format!("There is no step at “{at}”")));
        };
        match change {
            StepChange::Rename { to } => {
                let ids = HashMap::from([(text(step, "id").to_owned(), to.clone())]);
                rename(&mut file["steps"], &ids);
            }
            StepChange::Fit { reserved } => {
                let mut others = self.0.clone();
                others.pointer_mut(at).map(Value::take);
                fit(step, &mut others["steps"], reserved);
            }
            StepChange::Suit { workflow } | StepChange::OnlyOnce { workflow } | StepChange::Lookup { workflow } => {
                let only_suits = matches!(change, StepChange::Suit { .. });
                if only_suits {
                    self.suit_subject(step);
                }
                if !step["once"].is_object() && (!only_suits || crate::check::gives_twice(step)) {
                    let action = format!("{workflow}-{}", text(step, "id"));
                    step["once"] = json!({ "action": action, "key": self.usual_key(at) });
                }
                if matches!(change, StepChange::Lookup { .. }) {
                    step["once"]["lookup"] = json!({ "step": lookup_for(step) });
                }
            }
        }
        Ok(patches(&self.0, &file, &[]))
    }

    /// Once for each event and, in a loop, for each item.
    fn usual_key(&self, at: &str) -> String {
        let call =
            self.hook().map(|hook| text(hook, "id").trim()).filter(|id| !id.is_empty() && !id.contains("headers"));
        let event = match Trigger::of(self.0["trigger"].clone()) {
            _ if self.is_scheduled() => "{{ event.scheduled_at }}",
            Ok(trigger) if trigger.webhook_topic().is_some_and(|topic| topic.starts_with("customer.tags")) => {
                "{{ event.customerId }}"
            }
            Ok(trigger) if trigger.webhook_topic() == Some("orders/risk_assessment_changed") => "{{ event.order_id }}",
            _ => call.unwrap_or("{{ event.id }}"),
        };
        let item = if at.matches("/steps/").count() > 1 { "-{{ item.id }}" } else { "" };
        format!("{event}{item}")
    }
}

fn lookup_for(step: &Value) -> Option<Value> {
    let kind = text(step, "kind");
    if let LookedUp::By(reader) = Effect::kind_named(kind)?.lookup {
        return Some(kinds::new_lookup(reader)?.1);
    }
    let (_, mut lookup) = kinds::new_lookup(kind)?;
    // A system that takes a write usually wants the same login for a read.
    for login in ["connection", "headers"].into_iter().filter(|login| !step[login].is_null()) {
        lookup[login] = step[login].clone();
    }
    Some(lookup)
}

/// A copy's once-only action is its own, or it would be skipped as done. Steps that shared one share one in the copy.
fn fit(copy: &mut Value, others: &mut Value, reserved: &[String]) {
    let mut steps = json!([copy]);
    let ids = own_names(&mut steps, others, "/id", reserved);
    let actions = own_names(&mut steps, others, "/once/action", &[]);
    replace(&mut steps, "/once/action", &actions);
    rename(&mut steps, &ids);
    *copy = steps[0].take();
}

/// A free name for each that the steps have at this pointer, and that one of the others has too.
fn own_names(steps: &mut Value, others: &mut Value, at: &str, reserved: &[String]) -> HashMap<String, String> {
    let [own, used] = [steps, others].map(|steps| {
        let mut names = Vec::new();
        each_step(steps, &mut |step| names.extend(step.pointer(at).and_then(Value::as_str).map(str::to_owned)));
        names
    });
    let mut taken: HashSet<_> = own.iter().chain(&used).chain(reserved).cloned().collect();
    let mut renamed = HashMap::new();
    for name in own.into_iter().filter(|name| !name.is_empty() && used.contains(name)) {
        let counted = name.rsplit_once('_').filter(|(_, count)| count.parse::<u64>().is_ok());
        let stem: String = counted.map_or(&*name, |(stem, _)| stem).chars().take(LONGEST_STEM).collect();
        let mut free = (2_u64..).map(|count| format!("{stem}_{count}")).filter(|name| taken.insert(name.clone()));
        renamed.entry(name).or_insert_with(|| free.next().unwrap_or_default());
    }
    renamed
}

fn replace(steps: &mut Value, at: &str, names: &HashMap<String, String>) {
    each_step(steps, &mut |step| {
        if let Some(Value::String(name)) = step.pointer_mut(at)
            && let Some(new) = names.get(name)
        {
            name.clone_from(new);
        }
    });
}

fn rename(steps: &mut Value, ids: &HashMap<String, String>) {
    replace(steps, "/id", ids);
    let mut pending = vec![steps];
    while let Some(value) = pending.pop() {
        match value {
            Value::String(source) => *source = rename_steps(source, |id| ids.get(id).cloned()),
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => pending.extend(fields.values_mut()),
            _ => {}
        }
    }
}

fn patches(before: &Value, after: &Value, path: &[String]) -> Vec<Patch> {
    let inside = |name: String, before, after| patches(before, after, &[path, &[name]].concat());
    match (before, after) {
        _ if before == after => Vec::new(),
        (Value::Object(old), Value::Object(new)) if old.keys().all(|name| new.contains_key(name)) => {
            new.iter().flat_map(|(name, value)| inside(name.clone(), &before[name], value)).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => old
            .iter()
            .zip(new)
            .enumerate()
            .flat_map(|(index, (old, new))| inside(index.to_string(), old, new))
            .collect(),
        _ => vec![Patch { path: path.to_vec(), value: after.to_string() }],
    }
}
