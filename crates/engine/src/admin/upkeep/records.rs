//! Gives their records to the events that an earlier release stored.

use reprise_journal::StoredEvent;
use reprise_shopify::records;

use super::Upkeep;
use crate::base::{PAUSE_AFTER_ERROR, blocking, event_json};
use crate::prelude::*;

impl Upkeep {
    /// Returns once all have one. It goes on from where it was after a restart.
    pub(crate) async fn give_old_events_records(&self) {
        loop {
            match self.give_some_records().await {
                Ok(true) => {}
                Ok(false) => return,
                Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
        }
    }

    async fn give_some_records(&self) -> Result<bool> {
        let Some(events) = self.store.events_without_records().await? else { return Ok(false) };
        let records = blocking(|| Ok(events.into_iter().map(|(id, event)| (id, record_of(event))).collect())).await?;
        Ok(self.store.give_records(records).await.map(|()| true)?)
    }
}

/// An event that cannot be read is about nothing.
fn record_of(event: StoredEvent) -> Option<String> {
    let event = event.unpack().ok()?;
    Some(
        records::about(event.shop.as_deref(), event.topic.as_deref(), &event_json::heading(&event.body).ok()?)?
            .to_string(),
    )
}
