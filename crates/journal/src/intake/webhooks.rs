//! Webhooks: those that are refused, and the other name that a shop's may carry.

use super::IntakeStore;
use crate::db::settings;
use crate::prelude::*;

const REFUSALS_KEPT: u32 = 1_000;

pub struct LastingRefusals {
    pub count: u32,
    pub first_at: DateTime<Utc>,
    pub last_cause: String,
}

impl IntakeStore {
    pub async fn add_refusal(&self, refused: Delivery) -> Result<()> {
        let query = sql::query(
            "INSERT INTO refusals (id, shop, topic, webhook_id, subject, received_at, refusal)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        );
        let query = query.bind((refused.id, refused.shop, refused.topic, refused.webhook_id));
        let query = query.bind((refused.subject, refused.received_at, refused.refusal));
        let oldest = "DELETE FROM refusals WHERE id <= (SELECT id FROM refusals ORDER BY id DESC LIMIT 1 OFFSET $8)";
        self.db.under(Lock::Table("refusals")).execute_then(query.bind(REFUSALS_KEPT), oldest).await.map(drop)
    }

    /// Those of webhooks that have not got in since.
    pub async fn lasting_refusals(&self, shop: &str, since: DateTime<Utc>) -> Result<Option<LastingRefusals>> {
        let query = sql::query(
            "SELECT received_at, refusal FROM refusals r WHERE LOWER(shop) = $1 AND received_at > $2
               AND NOT EXISTS (SELECT 1 FROM events e WHERE e.shop = $1 AND e.webhook_id = r.webhook_id) ORDER BY id",
        );
        let rows = query.bind((shop, since)).fetch_all(&self.db.readers).await?;
        let Some((first, last)) = rows.first().zip(rows.last()) else { return Ok(None) };
        let (first_at, last_cause) = (first.time("received_at")?, last.try_get("refusal")?);
        Ok(Some(LastingRefusals { count: rows.len() as u32, first_at, last_cause }))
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
