//! What past runs, events and operations can tell someone who is editing a workflow.

use super::RunReader;
use crate::prelude::*;
use crate::tables::packing::unpack;

/// The rows of one step that ended alike.
pub struct RowGroup {
    pub step: String,
    pub status: StepStatus,
    pub reason: Option<SkipReason>,
    pub rows: u32,
    /// That of one of them.
    pub summary: String,
}

/// A completed operation, and the row that completed it.
pub struct Precedent {
    pub run: Uuid,
    pub item: Vec<u32>,
    pub evidence: Option<String>,
}

/// The completed operations whose key ends in `$1`, at the revision `$2`. LIKE would ignore case.
macro_rules! completed {
    ($select:literal, $rest:literal) => {
        concat!(
            $select,
            " WHERE o.state = 'completed' AND o.revision = $2 AND SUBSTR(o.key, LENGTH(o.key) - LENGTH($1) + 1) = $1 ",
            $rest
        )
    };
}

impl RunReader {
    /// Oldest first.
    pub async fn recent_statuses(&self, workflow: &str, most: u32) -> Result<Vec<RunStatus>> {
        let query = sql::query("SELECT status FROM runs WHERE workflow = $1 ORDER BY id DESC LIMIT $2");
        let rows = query.bind((workflow, most)).fetch_all(&self.readers).await?;
        rows.iter().rev().map(|row| row.word("status")).collect()
    }

    pub async fn last_failure(&self, workflow: &str) -> Result<Option<Run>> {
        let query =
            sql::query_scalar("SELECT id FROM runs WHERE workflow = $1 AND status = 'failed' ORDER BY id DESC LIMIT 1");
        match query.bind(workflow).fetch_optional(&self.readers).await? {
            Some(id) => self.run(id).await,
            None => Ok(None),
        }
    }

    pub async fn step_health(&self, workflow: &str, runs: u32) -> Result<Vec<StepHealth>> {
        let query = sql::query_as(
            "SELECT step, COUNT(DISTINCT run), COUNT(DISTINCT CASE WHEN status = 'failed' THEN run END) FROM steps
             WHERE run IN (SELECT id FROM runs WHERE workflow = $1 ORDER BY id DESC LIMIT $2)
               AND status IN ('succeeded', 'failed')
             GROUP BY step",
        );
        let counts = query.bind((workflow, runs)).fetch_all(&self.readers).await?;
        Ok(counts.into_iter().map(|(step, ran, failed)| StepHealth { step, ran, failed }).collect())
    }

    pub async fn row_groups(&self, run: Uuid) -> Result<Vec<RowGroup>> {
        let read = |row: &DbRow| {
            Ok(read_row!(row => RowGroup {
                step, status as word, reason as maybe_word, rows from "row_count", summary
            }))
        };
        let query = sql::query(
            "SELECT step, status, reason, COUNT(*) AS row_count, MIN(summary) AS summary FROM steps WHERE run = $1
             GROUP BY step, status, reason ORDER BY MIN(position)",
        );
        query.bind(run).fetch_all(&self.readers).await?.iter().map(read).collect()
    }

    /// Each step's id with its first output, unless that is longer than `longest`.
    pub async fn first_outputs(&self, run: Uuid, longest: u32) -> Result<Vec<Fact>> {
        let query = sql::query_as(
            "SELECT step, output FROM steps WHERE run = $1 AND LENGTH(output) <= $2 AND position IN
               (SELECT MIN(position) FROM steps WHERE run = $1 AND output IS NOT NULL GROUP BY step)",
        );
        let outputs = query.bind((run, longest)).fetch_all(&self.readers).await?;
        Ok(outputs.into_iter().map(|(label, value)| Fact { label, value }).collect())
    }

    /// The newest events on a topic or, with none, those of the workflow's newest runs.
    pub async fn past_events(&self, workflow: &str, topic: Option<&str>, most: u32) -> Result<Vec<Example>> {
        let read = |row: &DbRow| {
            let body = unpack(row.try_get("body")?)?;
            Ok(read_row!(row => Example {
                subject, received_at as maybe_time, shop, run;
                event: String::from_utf8(body).map_err(Error::damaged)?,
            }))
        };
        let query = sql::query(
            "SELECT e.*, (SELECT id FROM runs WHERE event = e.id AND workflow = $1 ORDER BY created_at DESC LIMIT 1) AS run
             FROM events e WHERE NOT e.erased AND e.id IN (
               SELECT id FROM (SELECT id FROM events WHERE topic = $2 ORDER BY id DESC LIMIT $3) AS on_topic
               UNION
               SELECT event FROM (SELECT event FROM runs WHERE workflow = $1 ORDER BY id DESC LIMIT $3) AS own
               WHERE $2 IS NULL)
             ORDER BY e.id DESC",
        );
        query.bind((workflow, topic, most)).fetch_all(&self.readers).await?.iter().map(read).collect()
    }

    pub async fn count_completed(&self, action: &str, revision: u32) -> Result<u32> {
        let query = sql::query_scalar(completed!("SELECT COUNT(*) FROM operations o", ""));
        Ok(query.bind((format!(":{action}"), revision)).fetch_one(&self.readers).await?)
    }

    /// The newest completed operation of an action.
    pub async fn precedent(&self, action: &str, revision: u32) -> Result<Option<Precedent>> {
        let read = |row: DbRow| {
            Ok(Precedent { run: row.try_get("run")?, item: row.json("item")?, evidence: row.try_get("evidence")? })
        };
        let query = sql::query(completed!(
            "SELECT o.run, o.evidence, s.item FROM operations o JOIN steps s ON s.run = o.run AND s.operation = o.key",
            "ORDER BY o.id DESC LIMIT 1"
        ));
        query.bind((format!(":{action}"), revision)).fetch_optional(&self.readers).await?.map(read).transpose()
    }
}
