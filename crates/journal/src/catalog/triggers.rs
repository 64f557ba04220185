//! Whether a workflow's trigger is on, and when its schedule is next due.

use std::collections::BTreeSet;

use super::{CatalogReader, WorkflowStore};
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

    /// The workflows that are on and have a schedule, soonest first.
    pub async fn scheduled(&self) -> Result<Vec<TriggerState>> {
        let query =
            sql::query("SELECT * FROM workflows WHERE state = 'on' AND scheduled_at IS NOT NULL ORDER BY scheduled_at");
        query.fetch_all(&self.readers).await?.iter().map(trigger_state).collect()
    }

    /// The topics of the workflows that are on.
    pub async fn wanted_topics(&self) -> Result<BTreeSet<String>> {
        let query = sql::query_scalar::<String>("SELECT topic FROM workflows WHERE state = 'on' AND topic IS NOT NULL");
        Ok(query.fetch_all(&self.readers).await?.into_iter().collect())
    }
}

impl WorkflowStore {
    /// A change of state puts the schedule at `next`, so that the times while it was off are not made up for.
    /// Returns false when `version` is no longer the latest.
    pub async fn set_state(
        &self,
        workflow: String,
        version: u32,
        state: WorkflowState,
        next: Option<DateTime<Utc>>,
    ) -> Result<bool> {
        let query = sql::query(
            "UPDATE workflows SET scheduled_at = CASE WHEN state = $3 THEN scheduled_at ELSE $4 END, state = $3
             WHERE id = $1 AND version = $2",
        );
        self.db.execute(query.bind((workflow, version, word(state), next))).await
    }
}

fn trigger_state(row: &DbRow) -> Result<TriggerState> {
    Ok(read_row!(row => TriggerState { workflow from "id", version, state as word, scheduled_at as maybe_time }))
}
