//! What the editor asks about a file, apart from its check.

mod compare;
pub mod library;
mod rewrite;
mod suit;
mod text_changes;
mod wording;

use reprise_model::form::{Control, FormField};
use reprise_model::{Kinds, StepKind};
use reprise_steps::{Description, Effect};

use crate::rules::Operator;
use crate::{Trigger, kinds};

pub fn offered_kinds() -> Kinds {
    let mut kinds: Vec<_> = kinds::all().collect();
    kinds.sort_by_key(|(_, kind)| kind.place);
    let mut lookups: Vec<_> = Effect::kinds().filter_map(|(name, _)| kinds::new_lookup(name)).collect();
    lookups.sort_by_key(|(rank, _)| *rank);
    Kinds {
        steps: kinds.into_iter().map(offered).collect(),
        triggers: Trigger::kinds(),
        lookups: lookups.into_iter().map(|(_, step)| step.to_string()).collect(),
    }
}

fn offered((name, kind): (&str, &Description)) -> StepKind {
    StepKind {
        name: name.into(),
        label: kind.label.into(),
        about: kind.about.into(),
        group: kind.place.0.to_string(),
        icon: kind.icon.into(),
        form: kind.form.iter().cloned().map(with_operators).collect(),
        outputs: kind.outputs.iter().map(|&output| output.into()).collect(),
        steers: Effect::kind_named(name).is_none(),
        only_tells: kind.only_tells,
    }
}

/// A kind in another crate does not know them.
fn with_operators(mut field: FormField) -> FormField {
    if let Control::Rules { operators } = &mut field.control {
        *operators = Operator::choices();
    }
    field
}
