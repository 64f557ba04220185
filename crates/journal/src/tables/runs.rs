//! How the first run of a chain comes into being, and the columns by which runs are told apart.

use std::collections::HashSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::events::NewEvent;
use super::unindexed;
use crate::db::graphile;
use crate::prelude::*;

/// The first run of a chain, on its workflow's latest version.
#[derive(Debug, Clone)]
pub struct NewRun {
    pub id: Uuid,
    pub workflow: String,
    pub origin: OriginKind,
    /// The run whose step starts this one.
    pub parent: Option<Uuid>,
    pub depth: u32,
    /// The person who starts it. A job's run has the job's.
    pub by: Option<String>,
    pub at: DateTime<Utc>,
    /// Its event is an old one.
    pub is_late: bool,
}

impl NewRun {
    pub fn new(workflow: String, origin: OriginKind, at: DateTime<Utc>) -> Self {
        Self { id: Uuid::now_v7(), workflow, origin, parent: None, depth: 0, by: None, at, is_late: false }
    }
}

/// The failures that a resume was asked to run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub steps: HashSet<String>,
    pub items: HashSet<Place>,
}

impl Selection {
    pub fn includes(&self, place: &Place) -> bool {
        self.steps.contains(&place.step) || self.items.contains(place)
    }
}

/// Selects the different facets that runs have, by hopping through their index. A condition may follow.
macro_rules! all_facets {
    ($($rest:expr),*) => {
        concat!(
            "WITH RECURSIVE hops (facets) AS (
               SELECT MIN(facets) FROM runs UNION ALL
               SELECT (SELECT MIN(facets) FROM runs WHERE facets > hops.facets) FROM hops WHERE facets IS NOT NULL)
             SELECT facets FROM hops WHERE ",
            $($rest),*
        )
    };
}
pub(crate) use all_facets;

macro_rules! unfinished_facets {
    () => {
        $crate::tables::runs::all_facets!(
            "(facets LIKE 'queued %' OR facets LIKE 'running %' OR facets LIKE 'waiting %')"
        )
    };
}
pub(crate) use unfinished_facets;

pub(crate) async fn start(tx: &mut Tx, event: &NewEvent, run: &NewRun) -> Result<()> {
    event.insert(tx, None).await?;
    insert(tx, run, event.id, None).await
}

pub(crate) async fn insert(tx: &mut Tx, run: &NewRun, event: Uuid, job: Option<Uuid>) -> Result<()> {
    let inserted = sql::query(
        "INSERT INTO runs (id, workflow, version, event, subject, shop, origin, origin_run, chain, pass, depth,
                           event_retries, job, status, due_at, created_at, started_by, late_since, only_watched)
         SELECT $1, w.id, w.version, e.id, e.subject, e.shop, $4, $5, $1, $1, $6, 0, $7, 'queued', $8, $8,
                COALESCE($9, (SELECT started_by FROM jobs WHERE id = $7)),
                (SELECT created_at FROM jobs WHERE id = $7 AND $10), w.state = 'watching' AND $11
         FROM workflows w, events e WHERE w.id = $2 AND e.id = $3",
    )
    .bind((run.id, &run.workflow, event, word(run.origin), run.parent, run.depth, job, run.at, &run.by, run.is_late))
    // No job starts while its workflow is watching, so this one was asked for in earnest.
    .bind(job.is_none())
    .execute(&mut *tx)
    .await?;
    if inserted == 0 {
        return Err(Error::NotRecorded(format!("there is no workflow “{}”", run.workflow)));
    }
    unindexed::add_run(tx, run.id).await?;
    if run.parent.is_some() {
        // A workflow that is off or watching does not start itself.
        let hold = sql::query(
            "UPDATE runs SET awaits = 'workflow', awaited = workflow, awaited_since = due_at, due_at = NULL, only_watched = FALSE
             WHERE id = $1 AND EXISTS (SELECT 1 FROM runs p CROSS JOIN workflows w WHERE p.id = runs.origin_run
                 AND p.workflow = runs.workflow AND w.id = p.workflow AND w.state NOT IN ('on', 'paused'))",
        );
        hold.bind(run.id).execute(&mut *tx).await?;
    }
    graphile::announce(tx, &run.workflow, Duration::ZERO).await
}

/// Gives a run that has not begun another event.
pub(crate) async fn replace_event(tx: &mut Tx, run: Uuid, event: &NewEvent) -> Result<()> {
    let query = sql::query("UPDATE runs SET event = $2, subject = $3 WHERE id = $1");
    query.bind((run, event.id, &event.heading().subject)).execute(&mut *tx).await?;
    unindexed::add_run(tx, run).await
}

pub(crate) fn failure(row: &DbRow) -> Result<Option<RunFailure>> {
    let Some(reason) = row.maybe_word("failure_reason")? else { return Ok(None) };
    Ok(Some(RunFailure {
        reason,
        step: row.try_get("failure_step")?,
        message: row.try_get("failure_message")?,
        class: row.maybe_word("failure_class")?,
    }))
}
