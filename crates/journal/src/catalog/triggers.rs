//! Whether a workflow's trigger is on, and when its schedule is next due.

use chrono::{DateTime, Utc};
use futures::FutureExt;
use reprise_model::WorkflowState;

use crate::db::columns::{Columns, micros, word};
use crate::db::{DbRow, sql};
use crate::runs::queue;
use crate::{Journal, NewEvent, NewRun, Result};

#[derive(Debug, Clone)]
pub struct Standing {
    pub workflow: String,
    pub version: u32,
    pub state: WorkflowState,
    pub scheduled_at: Option<DateTime<Utc>>,
}

impl Journal {
    pub async fn standing(&self, workflow: &str) -> Result<Option<Standing>> {
        let query = sql::query("SELECT * FROM workflows WHERE id = $1").bind(workflow);
        query.fetch_optional(&self.db.readers).await?.as_ref().map(standing).transpose()
    }

    /// The workflows that are on and have a schedule, soonest first.
    pub async fn scheduled(&self) -> Result<Vec<Standing>> {
        let query =
            sql::query("SELECT * FROM workflows WHERE state = 'on' AND scheduled_at IS NOT NULL ORDER BY scheduled_at");
        query.fetch_all(&self.db.readers).await?.iter().map(standing).collect()
    }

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
        self.db.execute(query.bind(workflow).bind(version).bind(word(state)).bind(next.map(micros))).await
    }

    /// Moves a schedule on and queues its run, if it gets one, unless the workflow no longer stands as it was seen.
    pub async fn advance_schedule(
        &self,
        seen: Standing,
        next: Option<DateTime<Utc>>,
        run: Option<(NewEvent, NewRun)>,
    ) -> Result<()> {
        self.db
            .write(move |tx| {
                async move {
                    let moved = sql::query(
                        "UPDATE workflows SET scheduled_at = $4
                     WHERE id = $1 AND version = $2 AND scheduled_at = $3 AND state = 'on'",
                    )
                    .bind(&seen.workflow)
                    .bind(seen.version)
                    .bind(seen.scheduled_at.map(micros))
                    .bind(next.map(micros))
                    .execute(&mut *tx)
                    .await?;
                    match run.filter(|_| moved.rows_affected() > 0) {
                        Some((event, run)) => queue::start(tx, &event, &run).await,
                        None => Ok(()),
                    }
                }
                .boxed()
            })
            .await
    }
}

fn standing(row: &DbRow) -> Result<Standing> {
    Ok(Standing {
        workflow: row.try_get("id")?,
        version: row.try_get("version")?,
        state: row.word("state")?,
        scheduled_at: row.maybe_time("scheduled_at")?,
    })
}
