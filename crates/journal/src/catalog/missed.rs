//! The events that came while a workflow was off.

use super::{CatalogReader, WorkflowStore};
use crate::prelude::*;

/// Those of the workflow `$1` that are on one of its present topics, or are a partner's calls, as `e`.
macro_rules! missed {
    ($select:literal, $rest:literal) => {
        concat!(
            $select,
            " FROM missed m CROSS JOIN events e WHERE m.workflow = $1 AND e.id = m.event
              AND (e.shop IS NULL OR e.topic IN (SELECT topic FROM listeners WHERE workflow = $1 AND part = ''))  ",
            $rest
        )
    };
}

impl CatalogReader {
    pub async fn missed(&self, workflow: &str) -> Result<Missed> {
        let query = sql::query(missed!(
            "SELECT COUNT(*) AS events, MIN(e.received_at) AS first_at, MAX(e.received_at) AS last_at",
            ""
        ));
        let row = query.bind(workflow).fetch_one(&self.readers).await?;
        Ok(read_row!(row => Missed { events, first_at as maybe_time, last_at as maybe_time }))
    }

    /// Each with its subject, oldest first.
    pub async fn missed_events(&self, workflow: &str, since: DateTime<Utc>, most: u32) -> Result<Vec<(Uuid, String)>> {
        let query =
            sql::query_as(missed!("SELECT e.id, e.subject", "AND e.received_at >= $2 ORDER BY m.event LIMIT $3"));
        Ok(query.bind((workflow, since, most)).fetch_all(&self.readers).await?)
    }
}

/// For a workflow that no longer takes them.
pub(super) async fn forget_missed_calls(tx: &mut Tx, workflow: &str) -> Result<()> {
    let query = sql::query(
        "DELETE FROM missed WHERE workflow = $1 AND (SELECT shop FROM events WHERE id = missed.event) IS NULL",
    );
    Ok(query.bind(workflow).execute(tx).await.map(drop)?)
}

impl WorkflowStore {
    /// Returns whether there were any.
    pub async fn forget_missed(&self, workflow: &str) -> Result<bool> {
        self.db.execute(sql::query("DELETE FROM missed WHERE workflow = $1").bind(workflow)).await
    }
}
