//! Whether a workflow's trigger is on, and when its schedule is next due.

use std::collections::BTreeSet;

use super::CatalogReader;
use crate::prelude::*;

#[derive(Debug, Clone)]
pub struct TriggerState {
    pub workflow: String,
    pub version: u32,
    pub state: WorkflowState,
    pub scheduled_at: Option<DateTime<Utc>>,
}

impl CatalogReader {
    pub async fn trigger_state(&self, workflow: &str) -> Result<Option<TriggerState>> {
        let query = sql::query("SELECT * FROM workflows WHERE id = $1").bind(workflow);
        query.fetch_optional(&self.readers).await?.as_ref().map(trigger_state).transpose()
    }

    /// The workflows that listen, and have a schedule, soonest first.
    pub async fn scheduled(&self) -> Result<Vec<TriggerState>> {
        let query = sql::query(
            "SELECT * FROM workflows WHERE state IN ('on', 'paused', 'watching') AND scheduled_at IS NOT NULL ORDER BY scheduled_at",
        );
        query.fetch_all(&self.readers).await?.iter().map(trigger_state).collect()
    }

    pub async fn paused(&self) -> Result<Vec<String>> {
        Ok(sql::query_scalar("SELECT id FROM workflows WHERE state = 'paused'").fetch_all(&self.readers).await?)
    }

    /// Those of the workflows that are on, paused or watching.
    pub async fn listeners(&self) -> Result<BTreeSet<Listener>> {
        let read =
            |row: &DbRow| Ok(read_row!(row => Listener { topic, watch as maybe_json, only_if_polled, quiet_seconds }));
        let query = sql::query(
            "SELECT l.* FROM listeners l JOIN workflows w ON w.id = l.workflow WHERE w.state IN ('on', 'paused', 'watching')",
        );
        query.fetch_all(&self.readers).await?.iter().map(read).collect()
    }
}

pub(super) async fn set_listeners(tx: &mut Tx, workflow: &str, listeners: &[Listener]) -> Result<()> {
    sql::query("DELETE FROM listeners WHERE workflow = $1").bind(workflow).execute(&mut *tx).await?;
    for Listener { topic, watch, only_if_polled, quiet_seconds } in listeners {
        let query = sql::query(
            "INSERT INTO listeners (topic, workflow, part, watch, only_if_polled, quiet_seconds) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (topic, workflow, part) DO UPDATE SET only_if_polled = listeners.only_if_polled AND $5",
        );
        let part = watch.as_ref().map(Watch::key).unwrap_or_default();
        query
            .bind((topic, workflow, part, maybe_json(watch)?, *only_if_polled, *quiet_seconds))
            .execute(&mut *tx)
            .await?;
    }
    Ok(())
}

fn trigger_state(row: &DbRow) -> Result<TriggerState> {
    Ok(read_row!(row => TriggerState { workflow from "id", version, state as word, scheduled_at as maybe_time }))
}
