//! What a request concerns in Files and in the key-value store, which all shops and workflows share.

use reprise_journal::{Mentions, StoredValue, Tie};
use reprise_steps::Stored;

use super::find::{Chains, Search};
use super::person::Person;
use super::{Privacy, files};
use crate::base::blocking;
use crate::prelude::*;

/// What the customer's or the shop's own runs wrote, and no other run used. A shipping label need not name anyone in a
/// way that can be searched for.
#[derive(Default)]
pub(super) struct Own {
    pub files: BTreeSet<String>,
    keys: Vec<String>,
    /// The files of runs that have work left, which stay until that is done.
    needed: BTreeSet<String>,
}

impl Search {
    pub async fn own(&self, chains: &Chains, awaited: &HashSet<Uuid>) -> Result<Own> {
        let mut own = Own::default();
        let (mut written, mut used_by_others, mut after) = (HashSet::new(), HashSet::new(), (Uuid::nil(), 0));
        let (by_output, by_sent) = Stored::kinds();
        loop {
            self.go_on()?;
            let page = self.privacy.store.rows_on_stores(&by_output, &by_sent, after).await?;
            let Some((_, last)) = page.last() else { break };
            after = (last.run, last.position);
            for (kind, row) in page {
                let Some((stored, writes)) = Stored::used_by(&kind, &row.text) else { continue };
                if let (Stored::File(name), true) = (&stored, awaited.contains(&row.chain)) {
                    own.needed.insert(name.clone());
                }
                if chains.ties.get(&row.chain) != Some(&Tie::Theirs) {
                    used_by_others.insert(stored);
                } else if writes {
                    written.insert(stored);
                }
            }
        }
        for stored in written.difference(&used_by_others).cloned() {
            match stored {
                Stored::File(name) => own.files.extend([name]),
                Stored::Key(key) => own.keys.push(key),
            }
        }
        Ok(own)
    }

    pub async fn erase_from_stores(&self, request: Uuid, chains: &Chains) -> Result<()> {
        let Privacy { store, values, clock, .. } = &self.privacy;
        let (own, search) = (self.own(chains, &store.awaited_chains(request).await?).await?, self.clone());
        let erased = blocking(move || files::erase(&search, &own.files, &own.needed)).await?;
        store.count_erased_files(request, erased).await?;
        // A count of all orders is not one customer's, even if only their run is left to have used it.
        for key in own.keys.iter().filter(|_| self.whole_shop) {
            values.delete_value(key, clock.now()).await?;
        }
        let mut changed_meanwhile = true;
        while std::mem::take(&mut changed_meanwhile) {
            self.go_on()?;
            for stored in store.values_mentioning(&self.person).await? {
                match parted(&stored, &self.person) {
                    (_, Some(rest)) => changed_meanwhile |= !store.replace_value(&stored, &rest).await?,
                    (_, None) => values.delete_value(&stored.key, clock.now()).await?,
                }
            }
        }
        Ok(())
    }
}

/// Their part of a value, and what is left of it. A list, or an object with them as a key, is about others too.
pub(super) fn parted(StoredValue { key, value }: &StoredValue, person: &Person) -> (Value, Option<Value>) {
    match value {
        _ if person.in_name(key) => (value.clone(), None),
        Value::Array(items) => {
            let (theirs, rest) = items.iter().cloned().partition(|item| person.in_text(&item.to_string()));
            (Value::Array(theirs), Some(Value::Array(rest)))
        }
        Value::Object(fields) if fields.keys().any(|name| person.in_name(name)) => {
            let is_theirs =
                |(name, value): &(String, Value)| person.in_name(name) || person.in_text(&value.to_string());
            let (theirs, rest) = fields.clone().into_iter().partition(is_theirs);
            (Value::Object(theirs), Some(Value::Object(rest)))
        }
        _ => (value.clone(), None),
    }
}
