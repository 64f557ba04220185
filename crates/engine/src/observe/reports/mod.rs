//! Runs summed up for people: charted, compared, exported, and put into words for support.

mod chart;
mod compare;
mod deeds;
mod export;
mod outcomes;
mod summary;

use std::sync::Arc;

use reprise_journal::RunReader;

use super::history::History;
use crate::base::{Base, Clock, SearchIndex, Vault, Versions};

/// Charts, comparisons, exports and summaries.
pub struct Reports {
    runs: RunReader,
    history: Arc<History>,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    search: Arc<SearchIndex>,
    clock: Clock,
}

impl Reports {
    pub(crate) fn new(base: &Base, history: Arc<History>) -> Self {
        let Base { journal, versions, vault, search, clock, .. } = base.clone();
        Self { runs: journal.runs, history, versions, vault, search, clock }
    }
}
