//! Removes old history in small batches, between which runs get their commits, and gives the space back.

use super::Upkeep;
use crate::base::{About, NextLook};
use crate::prelude::*;

const MOST_DAYS: u32 = 36_500;
const BETWEEN_PASSES: TimeDelta = TimeDelta::hours(1);

impl Upkeep {
    pub async fn retention(&self) -> Result<Retention> {
        Ok(self.catalog.retention().await?)
    }

    pub async fn save_retention(&self, retention: Retention) -> Result<Retention> {
        if !(1..=MOST_DAYS).contains(&retention.days) {
            return Err(Error::Invalid(format!("History is kept for 1 to 36,500 days, not {}.", retention.days)));
        }
        self.store.save_retention(retention).await?;
        let days = words::count(retention.days, "day", "days");
        self.actor.audit(format!("Set history to be kept for {days}"), About::Nothing).await;
        Ok(retention)
    }

    pub(crate) async fn remove_old_history(self: Arc<Self>) -> Result<NextLook> {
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
