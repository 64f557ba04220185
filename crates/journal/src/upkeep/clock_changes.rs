//! Bringing forward what was scheduled by a clock that has been set back since.

use super::UpkeepStore;
use crate::prelude::*;
use crate::tables::chains::execute_all;

/// Engines that share a journal do not quite agree on the time.
const LEEWAY: TimeDelta = TimeDelta::seconds(5);

/// Each has the time as `$1`, and that with the leeway as `$2`. Looking at a feed or trying an alert early does no harm.
const OTHER_WORK: [&str; 4] = [
    "UPDATE runs SET event_retry_at = $1 + event_retry_at - ended_at
     WHERE event_retry_at IS NOT NULL AND ended_at > $2 AND event_retry_at > ended_at",
    "UPDATE feeds SET due_at = $1 WHERE due_at > $2 + 600000000",
    "UPDATE alert_outbox SET due_at = $1 WHERE due_at > $2 + 7200000000",
    "UPDATE alerts SET created_at = $1 WHERE created_at > $2",
];

impl UpkeepStore {
    /// A run that is made due too early finds that out from its rows, and parks again.
    pub async fn catch_up_with_clock(&self, now: DateTime<Utc>) -> Result<()> {
        let soon = now + LEEWAY;
        let stranded = sql::query_scalar::<Uuid>(
            "SELECT r.id FROM workflows w CROSS JOIN runs r
             WHERE r.workflow = w.id AND r.due_at IS NOT NULL AND r.due_at > $1
               AND (r.status = 'queued' OR r.cancel_requested OR EXISTS (SELECT 1 FROM steps s WHERE s.run = r.id
                 AND s.position = (SELECT MAX(position) FROM steps WHERE run = r.id) AND s.started_at > $1))",
        );
        let stranded = stranded.bind(soon).fetch_all(&self.db.readers).await?;
        self.db.write(move |tx| bring_forward(tx, stranded, now, soon).boxed()).await
    }
}

async fn bring_forward(tx: &mut Tx, stranded: Vec<Uuid>, now: DateTime<Utc>, soon: DateTime<Utc>) -> Result<()> {
    for run in stranded {
        execute_all(tx, &["UPDATE runs SET due_at = 0 WHERE id = $1 AND due_at IS NOT NULL"], run).await?;
    }
    for statement in OTHER_WORK {
        sql::query(statement).bind((now, soon)).execute(&mut *tx).await?;
    }
    Ok(())
}
