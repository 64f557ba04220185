//! Giving their records to the events that were stored before events had any.

use super::UpkeepStore;
use crate::db::settings;
use crate::prelude::*;
use crate::tables::events::StoredEvent;

/// A migration sets it, and it is removed at the end.
const CURSOR: &str = "records_missing_below";
const BATCH: usize = 200;
const BATCH_BYTES: u32 = 4 * 1024 * 1024;

impl UpkeepStore {
    /// The next of them, newest first. `None` once all have been seen to.
    pub async fn events_without_records(&self) -> Result<Option<Vec<(Uuid, StoredEvent)>>> {
        let Some(below) = settings::read::<Uuid>(&self.db.readers, CURSOR).await? else { return Ok(None) };
        let sizes = sql::query_as::<(Uuid, u32)>(
            "SELECT id, CAST(OCTET_LENGTH(body) AS BIGINT) FROM events WHERE id < $1 ORDER BY id DESC LIMIT $2",
        );
        let (mut lowest, mut bytes) = (below, 0);
        for (id, size) in sizes.bind((below, BATCH as u32)).fetch_all(&self.db.readers).await? {
            if bytes < BATCH_BYTES {
                (lowest, bytes) = (id, bytes + size);
            }
        }
        let query =
            sql::query("SELECT * FROM events WHERE id < $1 AND id >= $2 ORDER BY id DESC").bind((below, lowest));
        let read = |row: &DbRow| Ok((row.try_get("id")?, StoredEvent::of(row)?));
        query.fetch_all(&self.db.readers).await?.iter().map(read).collect::<Result<_>>().map(Some)
    }

    /// Takes a batch as it was handed out. An empty one ends the work.
    #[transition]
    pub async fn give_records(&self, tx: &mut Tx, batch: Vec<(Uuid, Option<String>)>) -> Result<()> {
        for (event, record) in batch.iter().filter(|(_, record)| record.is_some()) {
            let query = sql::query("UPDATE events SET record = $2 WHERE id = $1 AND record IS NULL AND NOT erased");
            query.bind((event, record)).execute(&mut *tx).await?;
        }
        let moved = batch.last().map_or(Ok(settings::removing(CURSOR)), |(lowest, _)| settings::saving(CURSOR, lowest));
        Ok(moved?.execute(tx).await.map(drop)?)
    }
}
