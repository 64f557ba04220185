//! What a watching feed remembers of its records. A value moves on in the commit that queues the runs for its change.

use std::collections::HashMap;

use serde_json::Value;

use super::IntakeStore;
use super::feeds::{Feed, save};
use crate::prelude::*;
use crate::runs::{Arrival, deliver};
use crate::tables::events::NewEvent;

/// An event has said that this record may have changed.
#[derive(Debug, Clone)]
pub struct Nudge {
    /// A `RecordKey`.
    pub record: String,
    event: Uuid,
}

/// What one look at some records has shown.
#[derive(Default)]
pub struct Look {
    pub nudges: Vec<Nudge>,
    /// By full id.
    pub values: Vec<(String, Value)>,
    /// The full ids of those that are gone.
    pub gone: Vec<String>,
    pub events: Vec<(NewEvent, Arrival)>,
}

impl IntakeStore {
    /// The longest due first.
    pub async fn due_nudges(&self, feed: &Feed, now: DateTime<Utc>, most: u32) -> Result<Vec<Nudge>> {
        let query = sql::query_as(
            "SELECT record, event FROM nudges WHERE shop = $1 AND part = $2 AND due_at <= $3 ORDER BY due_at LIMIT $4",
        );
        let found = query.bind((&feed.shop, feed.state.task.part(), now, most)).fetch_all(&self.db.readers).await?;
        Ok(found.into_iter().map(|(record, event)| Nudge { record, event }).collect())
    }

    /// What was last seen of those of these records that have been seen.
    pub async fn watched(&self, feed: &Feed, records: &[&str]) -> Result<HashMap<String, Value>> {
        let mut seen = HashMap::new();
        for records in records.chunks(500) {
            let mut query = sql::QueryBuilder::new("SELECT record, value FROM watched WHERE shop = ");
            query.push_bind(&feed.shop).push(" AND part = ").push_bind(feed.state.task.part());
            query.push(" AND record IN ").push_list(records.iter().copied());
            for row in query.build().fetch_all(&self.db.readers).await? {
                seen.insert(row.try_get("record")?, row.json("value")?);
            }
        }
        Ok(seen)
    }

    /// Stores all of it unless the feed has changed since it was read. Returns the feed's new revision.
    #[transition(Lock::Intake(&feed.shop))]
    pub async fn save_look(&self, tx: &mut Tx, feed: Feed, look: Look) -> Result<Option<Uuid>> {
        let Some(revision) = save(tx, &feed).await? else { return Ok(None) };
        let part = feed.state.task.part();
        for Nudge { record, event } in look.nudges {
            let query = sql::query("DELETE FROM nudges WHERE shop = $1 AND part = $2 AND record = $3 AND event = $4");
            query.bind((&feed.shop, &part, record, event)).execute(&mut *tx).await?;
        }
        for (record, value) in look.values {
            let query = sql::query(
                "INSERT INTO watched (shop, part, record, value) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (shop, part, record) DO UPDATE SET value = $4",
            );
            query.bind((&feed.shop, &part, record, json(&value)?)).execute(&mut *tx).await?;
        }
        for record in look.gone {
            let query = sql::query("DELETE FROM watched WHERE shop = $1 AND part = $2 AND record = $3");
            query.bind((&feed.shop, &part, record)).execute(&mut *tx).await?;
        }
        for (event, arrival) in look.events {
            let id = format!("noticed-{}", event.id);
            deliver(tx, event, id, arrival).await?;
        }
        Ok(Some(revision))
    }
}
