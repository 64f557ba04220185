//! What has been heard of each record, so that polling and webhooks never start the same thing twice.

use crate::prelude::*;

/// One happening: a topic, a record and, for a topic that repeats, the record's version.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub(crate) digest: Uuid,
    pub(crate) version: i64,
}

impl Mark {
    pub fn new(shop: &str, topic: &str, (record, version): (String, i64)) -> Self {
        Self { digest: Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{shop}/{topic}/{record}").as_bytes()), version }
    }

    /// What stands for the webhook's id in a polled event.
    pub(crate) fn delivery_id(self) -> String {
        format!("polled-{}", Uuid::new_v5(&self.digest, &self.version.to_be_bytes()))
    }

    /// Returns false when this version, or a later one, has been heard of.
    pub(crate) async fn set(self, tx: &mut Tx) -> Result<bool> {
        let query = sql::query(
            "INSERT INTO marks (digest, version) VALUES ($1, $2)
             ON CONFLICT (digest) DO UPDATE SET version = $2 WHERE marks.version < $2",
        );
        Ok(query.bind((self.digest, self.version)).execute(tx).await? > 0)
    }

    /// For a webhook whose mark could not be set: the id of the polled event that it duplicates, if any, and whether a
    /// later version has been heard of.
    pub(crate) async fn heard_before(self, tx: &mut Tx, shop: Option<&str>) -> Result<(Option<String>, bool)> {
        let query = sql::query_as(
            "SELECT (SELECT webhook_id FROM events WHERE shop = $1 AND webhook_id = $2), version > $3 FROM marks WHERE digest = $4",
        );
        Ok(query.bind((shop, self.delivery_id(), self.version, self.digest)).fetch_one(tx).await?)
    }
}
