//! Privacy requests, Shopify's or a person's. `person` says whom one is about, and `find` what Reprise holds of them.
//! `erase` takes that out, and `export` hands it over.

mod by_hand;
mod erase;
mod export;
mod files;
mod find;
mod person;
mod stores;

use std::path::Path;

use reprise_journal::{CatalogReader, Journal, KeyValueStore, PrivacyStore, RunReader, UpkeepStore};

use crate::base::{About, Actor, Base, Clock, NextLook, Vault, notice, window};
use crate::execute::Dispatcher;
use crate::observe::History;
use crate::prelude::*;

/// Answers privacy requests.
#[derive(Clone)]
pub struct Privacy {
    store: PrivacyStore,
    values: KeyValueStore,
    upkeep: UpkeepStore,
    runs: RunReader,
    catalog: CatalogReader,
    history: Arc<History>,
    dispatcher: Arc<Dispatcher>,
    vault: Arc<Vault>,
    files: Arc<Path>,
    clock: Clock,
    stopping: CancellationToken,
    actor: Actor,
}

impl Privacy {
    pub(crate) fn new(base: &Base, history: Arc<History>, dispatcher: Arc<Dispatcher>, actor: Actor) -> Self {
        let Base { journal, vault, files, clock, stopping, .. } = base.clone();
        let Journal { privacy: store, values, upkeep, runs, catalog, .. } = journal;
        Self { store, values, upkeep, runs, catalog, history, dispatcher, vault, files, clock, stopping, actor }
    }

    pub async fn privacy_requests(&self, filter: &PrivacyFilter, paging: &Paging) -> Result<Page<PrivacyRequest>> {
        Ok(self.store.privacy_requests(filter, window(paging)?).await?)
    }

    async fn privacy_request(&self, id: Uuid) -> Result<PrivacyRequest> {
        self.store.privacy_request(id).await?.ok_or_else(|| Error::no_such("privacy request", id))
    }

    /// Takes it off Needs attention.
    pub async fn close_privacy_request(&self, id: Uuid) -> Result<PrivacyRequest> {
        let was_listed = self.store.close_privacy_request(id, self.clock.now()).await?;
        let request = self.privacy_request(id).await?;
        if !was_listed {
            return Err(Error::Conflict("This request is not waiting for a person.".to_owned()));
        }
        self.actor.audit(format!("Marked a privacy request from {} as dealt with", request.shop), About::Nothing).await;
        Ok(request)
    }

    /// An alert leaves the machine, so it names no customer.
    pub(crate) async fn announce_privacy_requests(self: Arc<Self>) -> Result<NextLook> {
        for request in self.store.unannounced_privacy_requests().await? {
            let (title, body) = match request.kind {
                PrivacyKind::DataRequest => (
                    format!("A customer of {} asks for their data", request.shop),
                    "Save it under Needs attention, and answer within 30 days.".to_owned(),
                ),
                _ => (
                    format!("An erasure left {} undone", words::count(request.left_undone, "run", "runs")),
                    format!("Data of {} was erased on request. See Needs attention.", request.shop),
                ),
            };
            self.store
                .announce_privacy_request(request.id, notice(&self.catalog, &self.clock, title, body).await?)
                .await?;
        }
        Ok(None)
    }
}
