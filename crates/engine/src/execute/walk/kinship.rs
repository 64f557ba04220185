//! Which steps of a draft are those of an earlier version, and which of them are still the same.

use super::*;

/// What a step is called, what stands inside it and how it is retried do not change what it asks or sends.
const BESIDE_THE_POINT: [&str; 6] = ["id", "title", "then", "else", "steps", "if_it_fails"];

#[derive(Default)]
pub(crate) struct Kinship {
    /// By the draft's id. A step that was renamed is known by its fields.
    earlier_ids: HashMap<String, String>,
    unchanged: HashSet<String>,
    /// Whether the draft names something of the store that the earlier version did not read.
    pub(super) reads_more: bool,
}

impl Kinship {
    pub fn between(earlier: &Workflow, draft: &Workflow) -> Self {
        let (before, after) = (steps_of(earlier), steps_of(draft));
        let mut gone: Vec<_> = before.iter().filter(|(old, _)| after.iter().all(|(new, _)| new.id != old.id)).collect();
        let reads_more = draft.wanted.keys().any(|wanted| !earlier.wanted.contains_key(wanted));
        let mut kinship = Self { reads_more, ..Self::default() };
        for (step, fields) in &after {
            let found = match before.iter().find(|(old, _)| old.id == step.id) {
                None => gone.iter().position(|(_, old)| old == fields).map(|renamed| gone.remove(renamed)),
                namesake => namesake,
            };
            let Some((old, old_fields)) = found.filter(|(old, _)| old.kind() == step.kind()) else { continue };
            kinship.earlier_ids.insert(step.id.clone(), old.id.clone());
            if fields == old_fields && !step.passes_on_more_than(old) {
                kinship.unchanged.insert(step.id.clone());
            }
        }
        kinship
    }

    /// `None` for a new step.
    pub fn earlier(&self, place: &Place) -> Option<Place> {
        Some(Place { step: self.earlier_id(&place.step)?.to_owned(), item: place.item.clone() })
    }

    pub fn earlier_id(&self, step: &str) -> Option<&str> {
        self.earlier_ids.get(step).map(String::as_str)
    }

    pub(super) fn is_unchanged(&self, step: &str) -> bool {
        self.unchanged.contains(step)
    }

    /// Whether the earlier version's step is in the draft as it was.
    pub(super) fn has_kept(&self, earlier: &str) -> bool {
        self.unchanged.iter().any(|step| self.earlier_id(step) == Some(earlier))
    }
}

fn steps_of(workflow: &Workflow) -> Vec<(&Step, Value)> {
    let with_fields = |step| {
        let mut fields = json!(step);
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|name, _| !BESIDE_THE_POINT.contains(&name.as_str()));
        }
        (step, fields)
    };
    workflow.steps.iter().flat_map(Step::with_inner_steps).map(with_fields).collect()
}
