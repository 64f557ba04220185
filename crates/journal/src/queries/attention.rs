//! Reading "Needs attention", and the notes on runs.

use super::RunReader;
use crate::prelude::*;

pub struct StoredCause {
    pub id: Uuid,
    pub latest_run: Uuid,
    pub first_at: DateTime<Utc>,
    pub last_at: DateTime<Utc>,
    pub event_retry_pending: u32,
    pub fallback_owed: u32,
}

/// A chain that needs attention.
pub struct Unresolved {
    pub cause: Uuid,
    pub newest: Uuid,
    pub is_going: bool,
    pub latest_version: u32,
}

impl RunReader {
    /// The causes with the latest failures.
    pub async fn causes(&self, most: u32) -> Result<Vec<StoredCause>> {
        let query = sql::query(
            "WITH standing AS (
               SELECT a.cause, a.failed_at, n.ended_at IS NULL AS going, n.event_retry_at IS NOT NULL AS pending,
                 a.fallback_owed
               FROM attention a CROSS JOIN runs n WHERE n.chain = a.chain AND n.next_run IS NULL)
             SELECT cause, MIN(failed_at) AS first_at, MAX(failed_at) AS last_at,
               COUNT(*) FILTER (WHERE pending) AS pending,
               COUNT(*) FILTER (WHERE fallback_owed AND NOT going AND NOT pending) AS fallback_owed,
               (SELECT run FROM attention WHERE cause = standing.cause ORDER BY failed_at DESC LIMIT 1) AS latest_run
             FROM standing GROUP BY cause ORDER BY last_at DESC LIMIT $1",
        );
        query.bind(most).fetch_all(&self.readers).await?.iter().map(cause).collect()
    }

    pub async fn unresolved(&self) -> Result<Vec<Unresolved>> {
        let read = |(cause, newest, is_going, latest_version)| Unresolved { cause, newest, is_going, latest_version };
        let query = sql::query_as(
            "SELECT a.cause, n.id, n.ended_at IS NULL, w.version FROM attention a CROSS JOIN runs n CROSS JOIN workflows w
             WHERE n.chain = a.chain AND n.next_run IS NULL AND w.id = n.workflow",
        );
        Ok(query.fetch_all(&self.readers).await?.into_iter().map(read).collect())
    }

    /// The chains that need attention, and the open reviews.
    pub async fn count_attention(&self) -> Result<(u32, u32)> {
        let query = sql::query_as(
            "SELECT (SELECT COUNT(*) FROM attention), (SELECT COUNT(*) FROM reviews WHERE outcome IS NULL)",
        );
        Ok(query.fetch_one(&self.readers).await?)
    }

    /// The open reviews whose event is not listed as failed.
    pub async fn count_lone_reviews(&self) -> Result<u32> {
        let query = "SELECT COUNT(*) FROM reviews w WHERE outcome IS NULL
            AND NOT EXISTS (SELECT 1 FROM attention WHERE chain = (SELECT chain FROM runs WHERE id = w.run))";
        Ok(sql::query_scalar(query).fetch_one(&self.readers).await?)
    }

    /// The workflows that are not on, with the runs that they hold back. A paused one holds back all that are parked.
    pub async fn stopped_workflows(&self) -> Result<Vec<StoppedWorkflow>> {
        let query = sql::query(
            "SELECT w.id, v.name, w.state, (SELECT COUNT(*) FROM runs WHERE awaits = 'workflow' AND awaited = w.id) AS queued
             FROM workflows w CROSS JOIN workflow_versions v
             WHERE w.state <> 'on' AND v.workflow = w.id AND v.version = w.version ORDER BY v.name",
);
        let mut stopped = Vec::new();
        for row in query.fetch_all(&self.readers).await? {
            let mut workflow = read_row!(row => StoppedWorkflow { id, name, state as word, queued; waiting: 0 });
            if workflow.state == WorkflowState::Paused {
                let with = |status| RunFilter {
                    workflow: Some(workflow.id.clone()),
                    status: Some(status),
                    ..RunFilter::default()
                };
                let (queued, waiting) = (with(RunStatus::Queued), with(RunStatus::Waiting));
                (workflow.queued, workflow.waiting) = (self.count(&queued).await?, self.count(&waiting).await?);
            }
            stopped.extend((workflow.queued + workflow.waiting > 0).then_some(workflow));
        }
        Ok(stopped)
    }

    /// How many of a cause's failures fall in each of so many equal stretches of time.
    pub async fn spread(&self, cause: &StoredCause, now: DateTime<Utc>, stretches: u32) -> Result<Vec<u32>> {
        let (first, length) = (micros(cause.first_at), micros(now.max(cause.last_at)) - micros(cause.first_at) + 1);
        let query = sql::query_as(
            "SELECT (failed_at - $2) * $4 / $3 AS stretch, COUNT(*) FROM attention
             WHERE cause = $1 AND failed_at >= $2 AND failed_at < $2 + $3 GROUP BY stretch",
        );
        let found: Vec<(u32, u32)> = query.bind((cause.id, first, length, stretches)).fetch_all(&self.readers).await?;
        let count = |stretch| found.iter().find(|(at, _)| *at == stretch).map_or(0, |(_, count)| *count);
        Ok((0..stretches).map(count).collect())
    }

    /// The notes on a run's chain, oldest first.
    pub async fn notes(&self, run: Uuid) -> Result<Vec<Note>> {
        let read = |row: &DbRow| Ok(read_row!(row => Note { by from "author", at as time, text, dismissal }));
        let query = sql::query("SELECT * FROM notes WHERE chain = (SELECT chain FROM runs WHERE id = $1) ORDER BY id");
        query.bind(run).fetch_all(&self.readers).await?.iter().map(read).collect()
    }

    pub async fn needs_attention(&self, run: Uuid) -> Result<bool> {
        let query = sql::query("SELECT 1 FROM attention WHERE chain = (SELECT chain FROM runs WHERE id = $1)");
        Ok(query.bind(run).fetch_optional(&self.readers).await?.is_some())
    }

    /// How many need attention.
    pub async fn count_privacy_requests(&self) -> Result<u32> {
        let query = "SELECT COUNT(*) FROM privacy_requests WHERE needs_attention OR problem IS NOT NULL";
        Ok(sql::query_scalar(query).fetch_one(&self.readers).await?)
    }
}

fn cause(row: &DbRow) -> Result<StoredCause> {
    Ok(read_row!(row => StoredCause {
        id from "cause", latest_run, first_at as time, last_at as time, event_retry_pending from "pending",
        fallback_owed
    }))
}
