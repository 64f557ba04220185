//! What is known of the webhooks of a shop that do not get in as they come: their refusals, and the shop's other name.

use chrono::{DateTime, Utc};

use crate::db::columns::{Columns, micros};
use crate::db::{settings, sql};
use crate::{Journal, Result};

pub struct StandingRefusals {
    pub count: u32,
    pub first_at: DateTime<Utc>,
    pub last_cause: String,
}

impl Journal {
    /// Those of webhooks that have not got in since.
    pub async fn standing_refusals(&self, shop: &str, since: DateTime<Utc>) -> Result<Option<StandingRefusals>> {
        let query = sql::query(
            "SELECT received_at, refusal FROM refusals r WHERE LOWER(shop) = $1 AND received_at > $2
               AND NOT EXISTS (SELECT 1 FROM events e WHERE e.shop = $1 AND e.webhook_id = r.webhook_id) ORDER BY id",
        );
        let rows = query.bind(shop).bind(micros(since)).fetch_all(&self.db.readers).await?;
        let Some((first, last)) = rows.first().zip(rows.last()) else { return Ok(None) };
        let (first_at, last_cause) = (first.time("received_at")?, last.try_get("refusal")?);
        Ok(Some(StandingRefusals { count: rows.len() as u32, first_at, last_cause }))
    }

    /// The name by which the shop with this permanent one was connected.
    pub async fn connected_name(&self, permanent: &str) -> Result<Option<String>> {
        settings::read(&self.db.readers, &setting_for(permanent)).await
    }

    pub async fn save_connected_name(&self, permanent: &str, connected: &str) -> Result<()> {
        self.db.execute(settings::saving(&setting_for(permanent), &connected)?).await.map(drop)
    }
}

fn setting_for(permanent: &str) -> String {
    format!("connected name of {permanent}")
}
