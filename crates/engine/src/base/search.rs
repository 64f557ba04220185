//! Which words find a run, and keeping their index up to date.

use indexmap::IndexSet;
use reprise_journal::{IndexEntry, SearchStore, Unindexed};
use reprise_template::text_of;

use super::background::blocking;
use super::event_json;
use crate::prelude::*;

const LONGEST_SEARCH: usize = 200;
/// An operation's key can be long.
const LONGEST_LIST_SEARCH: usize = 2_000;
const MOST_VALUES: usize = 2_000;
const LONGEST_VALUE: usize = 200;

/// Beside ids, the fields of an event that people look for, at any depth.
const FIELDS: [&str; 10] = [
    "order_number",
    "confirmation_number",
    "email",
    "contact_email",
    "first_name",
    "last_name",
    "sku",
    "barcode",
    "tracking_number",
    "tracking_numbers",
];

pub(crate) struct SearchIndex {
    store: SearchStore,
    stopping: CancellationToken,
    /// Two at once would both work on the same batch.
    catching_up: tokio::sync::Mutex<()>,
}

impl SearchIndex {
    pub fn new(store: SearchStore, stopping: CancellationToken) -> Self {
        Self { store, stopping, catching_up: tokio::sync::Mutex::default() }
    }

    pub async fn catch_up(&self) -> Result<()> {
        loop {
            let _alone = self.catching_up.lock().await;
            let (runs, more) = self.store.unindexed().await?;
            if !runs.is_empty() {
                self.store.index(blocking(|| Ok(runs.into_iter().map(entry).collect())).await?).await?;
            }
            if !more || self.stopping.is_cancelled() {
                return Ok(());
            }
        }
    }

    /// Checks a filter's search, and sees to it that it finds even the runs of a moment ago.
    pub async fn prepare_search(&self, filter: &RunFilter) -> Result<()> {
        let Some(text) = filter.search() else { return Ok(()) };
        if text.chars().count() > LONGEST_SEARCH || !text.contains(char::is_alphanumeric) {
            return Err(Error::Invalid(format!(
                "Search for an order number, an id, an email address, a SKU or words of an error: up to \
                 {LONGEST_SEARCH} characters, with at least one letter or digit."
            )));
        }
        self.catch_up().await
    }

    /// The same for a list that takes any text, because it also looks for it in its own columns.
    pub async fn prepare_list_search(&self, text: Option<&str>) -> Result<()> {
        let Some(text) = text else { return Ok(()) };
        if text.chars().count() > LONGEST_LIST_SEARCH {
            return Err(Error::Invalid("A search can be at most 2,000 characters long.".to_owned()));
        }
        self.catch_up().await
    }
}

/// A run whose event cannot be read is still found by its subject and its errors.
fn entry(run: Unindexed) -> IndexEntry {
    let mut values = IndexSet::new();
    let keep = |_: &str, value| {
        if values.len() < MOST_VALUES {
            values.extend(Some(text_of(&value)).filter(|text| text.len() <= LONGEST_VALUE));
        }
    };
    event_json::skim(&run.event().unwrap_or_default(), |field, _| is_sought(field), keep).ok();
    run.into_entry(values)
}

fn is_sought(field: &str) -> bool {
    field == "id" || field.ends_with("_id") || field.ends_with("_ids") || FIELDS.contains(&field)
}
