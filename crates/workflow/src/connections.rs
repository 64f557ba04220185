//! Which saved connections a workflow needs.

use reprise_steps::Effect;
use reprise_template::paths_read;

use crate::prelude::*;
use crate::sketch::leaves;
use crate::{Step, Workflow};

impl Workflow {
    /// Whether a step or a lookup goes through this connection, or it is a secret that a template or a webhook needs.
    pub fn names_connection(&self, name: &str) -> bool {
        let reads_it = |(_, value): (_, &Value)| {
            value.as_str().is_some_and(|source| paths_read(source).contains(&("secrets", name)))
        };
        self.hook().is_some_and(|hook| hook.secret == name)
            || self.effects().any(|effect| json!(effect)["connection"] == name)
            || leaves(&json!(self.steps)).into_iter().any(reads_it)
    }

    /// Whether every connected shop starts it, or a step calls a shop without saying which.
    pub fn takes_any_shop(&self) -> bool {
        let mut uses = self.effects().filter_map(|effect| effect.shop_use(None));
        self.topic().is_some()
            || !self.wanted.is_empty()
            || uses.any(|used| used.connection.is_none() && !used.needs.is_empty())
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.steps.iter().flat_map(Step::with_inner_steps).flat_map(|step| {
            let lookup = step.once().and_then(|once| once.lookup.as_ref()).map(|lookup| &lookup.step);
            step.effect().map(|step| &step.effect).into_iter().chain(lookup)
        })
    }
}
