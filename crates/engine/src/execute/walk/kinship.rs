//! Which steps of a draft are those of an earlier version, and which of them are still the same.

use super::*;

/// What a step is called, what stands inside it and how it is retried do not change what it asks or sends.
const BESIDE_THE_POINT: [&str; 6] = ["id", "title", "then", "else", "steps", "if_it_fails"];

/// How a step of the draft stands to the earlier version's.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Likeness {
    /// Or it is new, or gone.
    Changed,
    /// It is written alike, and a step before it that gives data is not.
    FedOtherwise,
    Same,
}

#[derive(Default)]
pub(crate) struct Kinship {
    /// By the draft's id. A step that was renamed is known by its fields.
    earlier_ids: HashMap<String, String>,
    /// By the earlier id.
    likenesses: HashMap<String, Likeness>,
    /// Whether the draft names something of the store that the earlier version did not read.
    pub(super) reads_more: bool,
}

impl Kinship {
    pub fn between(earlier: &Version, draft: &Version) -> Self {
        let (before, after) = (steps_of(&earlier.workflow), steps_of(&draft.workflow));
        let mut gone: Vec<_> = before.iter().filter(|(old, _)| after.iter().all(|(new, _)| new.id != old.id)).collect();
        let reads_more = draft.workflow.wanted.keys().any(|wanted| !earlier.workflow.wanted.contains_key(wanted));
        let (mut kinship, mut at_best) = (Self { reads_more, ..Self::default() }, Likeness::Same);
        for (step, fields) in &after {
            let found = match before.iter().find(|(old, _)| old.id == step.id) {
                None => gone.iter().position(|(_, old)| old == fields).map(|renamed| gone.remove(renamed)),
                namesake => namesake,
            };
            let found = found.filter(|(old, _)| old.kind() == step.kind());
            let is_alike =
                found.is_some_and(|(old, old_fields)| fields == old_fields && !step.passes_on_more_than(old));
            if let Some((old, _)) = found {
                let reads = step.data.read.as_deref().zip(old.data.read.as_deref());
                let kin = [(*step, *old)].into_iter().chain(reads);
                kinship.earlier_ids.extend(kin.map(|(step, old)| (step.id.clone(), old.id.clone())));
                kinship.likenesses.insert(old.id.clone(), if is_alike { at_best } else { Likeness::Changed });
            }
            if !is_alike && gives_data(draft, step) {
                at_best = Likeness::FedOtherwise;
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

    pub fn likeness(&self, earlier_id: Option<&str>) -> Likeness {
        earlier_id.and_then(|id| self.likenesses.get(id)).copied().unwrap_or(Likeness::Changed)
    }
}

/// Whether a later step reads what it gives, or what a step inside it does.
fn gives_data(version: &Version, step: &Step) -> bool {
    let is_read = |step: &Step| version.outputs_read.as_ref().is_none_or(|read| read.contains(&step.id));
    matches!(step.action, Action::Flow(Flow::RepeatForEach { .. })) || step.with_inner_steps().into_iter().any(is_read)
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
