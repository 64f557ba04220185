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

    /// The workflows that are on or paused, and have a schedule, soonest first.
    pub async fn scheduled(&self) -> Result<Vec<TriggerState>> {
        let query = sql::query(
            "SELECT * FROM workflows WHERE state IN ('on', 'paused') AND scheduled_at IS NOT NULL ORDER BY scheduled_at",
        );
        query.fetch_all(&self.readers).await?.iter().map(trigger_state).collect()
    }

    pub async fn paused(&self) -> Result<Vec<String>> {
        Ok(sql::query_scalar("SELECT id FROM workflows WHERE state = 'paused'").fetch_all(&self.readers).await?)
    }

    /// The topics of the workflows that are on or paused.
    pub async fn wanted_topics(&self) -> Result<BTreeSet<String>> {
        let query = sql::query_scalar::<String>(
            "SELECT topic FROM workflows WHERE state IN ('on', 'paused') AND topic IS NOT NULL",
        );
        Ok(query.fetch_all(&self.readers).await?.into_iter().collect())
    }
}

fn trigger_state(row: &DbRow) -> Result<TriggerState> {
    Ok(read_row!(row => TriggerState { workflow from "id", version, state as word, scheduled_at as maybe_time }))
}
