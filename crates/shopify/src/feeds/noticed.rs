//! What a shop's answers tell in passing.

use std::collections::BTreeSet;

use reprise_model::PersonalField;

#[derive(Clone, Default)]
pub struct Noticed {
    /// `None` until a record has been read, as only that would show it.
    pub withheld: Option<BTreeSet<PersonalField>>,
    pub version_warning: Option<String>,
    /// The name that its webhooks come under, which may not be the one that it is connected by.
    pub permanent_name: Option<String>,
}

impl Noticed {
    pub fn warnings(&self) -> impl Iterator<Item = String> + use<> {
        self.withheld.as_ref().and_then(PersonalField::warning).into_iter().chain(self.version_warning.clone())
    }
}
