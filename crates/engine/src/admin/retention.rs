//! Removes old history in small batches, between which runs get their commits, and gives the space back.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use parking_lot::Mutex;
use reprise_journal::{CatalogReader, UpkeepStore};
use reprise_model::Retention;
use tokio_util::sync::CancellationToken;

use crate::Result;
use crate::base::{Base, Clock, NextLook};

const BETWEEN_PASSES: TimeDelta = TimeDelta::hours(1);

/// Goes through the history once an hour.
pub(crate) struct Pruner {
    store: UpkeepStore,
    catalog: CatalogReader,
    /// When old history was last looked for, and with which setting.
    last_pass: Mutex<Option<(DateTime<Utc>, Retention)>>,
    clock: Clock,
    stopping: CancellationToken,
}

impl Pruner {
    pub fn new(base: &Base) -> Self {
        let Base { journal, clock, stopping, .. } = base.clone();
        Self { store: journal.upkeep, catalog: journal.catalog, last_pass: Mutex::default(), clock, stopping }
    }

    pub async fn remove_old_history(self: Arc<Self>) -> Result<NextLook> {
        let (now, retention) = (self.clock.now(), self.catalog.retention().await?);
        let last = *self.last_pass.lock();
        if let Some((at, _)) = last.filter(|(at, with)| *with == retention && (now - *at).abs() < BETWEEN_PASSES) {
            return Ok(Some(at + BETWEEN_PASSES));
        }
        let mut removed = false;
        while self.remove_once_through(retention, now - TimeDelta::days(retention.days.into())).await? {
            removed = true;
        }
        while !self.stopping.is_cancelled() && self.store.release_pages().await? {
            removed = true;
        }
        if removed {
            self.store.checkpoint_wal().await?;
        }
        *self.last_pass.lock() = Some((now, retention));
        Ok(Some(now + BETWEEN_PASSES))
    }

    /// Returns whether it found anything, as what it removed may have been all that kept something else.
    async fn remove_once_through(&self, retention: Retention, before: DateTime<Utc>) -> Result<bool> {
        let (mut chains, mut events, mut records) = (None, None, false);
        while self.still_keeps(retention).await?
            && let Some(last) = self.store.remove_chains(before, chains).await?
        {
            chains = Some(last);
        }
        while self.still_keeps(retention).await?
            && let Some(last) = self.store.remove_events(before, events).await?
        {
            events = Some(last);
        }
        while self.still_keeps(retention).await? && self.store.remove_records(before).await? {
            records = true;
        }
        Ok(chains.is_some() || events.is_some() || records)
    }

    /// Someone who has typed 9 for 90 can still save what is left.
    async fn still_keeps(&self, retention: Retention) -> Result<bool> {
        Ok(!self.stopping.is_cancelled() && self.catalog.retention().await? == retention)
    }
}
