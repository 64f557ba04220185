//! The chains whose failure nobody has put right, and what people have written about runs.

use chrono::{DateTime, Utc};
use futures::FutureExt;
use reprise_model::{FailureReason, Note, RunFailure, RunStatus};
use uuid::Uuid;

use crate::db::columns::{Columns, micros};
use crate::db::{DbRow, Tx, sql};
use crate::queries::runs;
use crate::runs::progress::Paused;
use crate::{Journal, Result, Tally};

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

pub enum Dismissal {
    Cause(Uuid),
    Runs(Vec<Uuid>),
}

impl Journal {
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
        query.bind(most).fetch_all(&self.db.readers).await?.iter().map(cause).collect()
    }

    pub async fn unresolved(&self) -> Result<Vec<Unresolved>> {
        let read = |(cause, newest, is_going, latest_version)| Unresolved { cause, newest, is_going, latest_version };
        let query = sql::query_as(
            "SELECT a.cause, n.id, n.ended_at IS NULL, w.version FROM attention a CROSS JOIN runs n CROSS JOIN workflows w
             WHERE n.chain = a.chain AND n.next_run IS NULL AND w.id = n.workflow",
        );
        Ok(query.fetch_all(&self.db.readers).await?.into_iter().map(read).collect())
    }

    /// The chains that need attention, and the open reviews.
    pub async fn count_attention(&self) -> Result<(u32, u32)> {
        let query = sql::query_as(
            "SELECT (SELECT COUNT(*) FROM attention), (SELECT COUNT(*) FROM reviews WHERE outcome IS NULL)",
        );
        Ok(query.fetch_one(&self.db.readers).await?)
    }

    /// How many of a cause's failures fall in each of so many equal stretches of time.
    pub async fn spread(&self, cause: &StoredCause, now: DateTime<Utc>, stretches: u32) -> Result<Vec<u32>> {
        let (first, length) = (micros(cause.first_at), micros(now.max(cause.last_at)) - micros(cause.first_at) + 1);
        let query = sql::query_as(
            "SELECT (failed_at - $2) * $4 / $3 AS stretch, COUNT(*) FROM attention
             WHERE cause = $1 AND failed_at >= $2 AND failed_at < $2 + $3 GROUP BY stretch",
        );
        let found: Vec<(u32, u32)> =
            query.bind(cause.id).bind(first).bind(length).bind(stretches).fetch_all(&self.db.readers).await?;
        let count = |stretch| found.iter().find(|(at, _)| *at == stretch).map_or(0, |(_, count)| *count);
        Ok((0..stretches).map(count).collect())
    }

    /// Takes the chains that failed by `until` off the list, with a note and without their event retries.
    pub async fn dismiss(&self, dismissal: Dismissal, until: DateTime<Utc>, note: Note) -> Result<u32> {
        self.db.write(move |tx| dismiss(tx, dismissal, until, note).boxed()).await
    }

    pub async fn add_note(&self, chain: Uuid, note: Note) -> Result<()> {
        self.db.write(move |tx| async move { add_note(tx, chain, &note).await }.boxed()).await
    }

    /// The notes on a run's chain, oldest first.
    pub async fn notes(&self, run: Uuid) -> Result<Vec<Note>> {
        let read = |row: &DbRow| {
            Ok(Note {
                by: row.try_get("author")?,
                at: row.time("at")?,
                text: row.try_get("text")?,
                dismissal: row.try_get("dismissal")?,
            })
        };
        let query = sql::query("SELECT * FROM notes WHERE chain = (SELECT chain FROM runs WHERE id = $1) ORDER BY id");
        query.bind(run).fetch_all(&self.db.readers).await?.iter().map(read).collect()
    }

    pub async fn needs_attention(&self, run: Uuid) -> Result<bool> {
        let query = sql::query("SELECT 1 FROM attention WHERE chain = (SELECT chain FROM runs WHERE id = $1)");
        Ok(query.bind(run).fetch_optional(&self.db.readers).await?.is_some())
    }
}

/// A failure shows even if its run goes on waiting, or is canceled.
pub(crate) async fn note_pause(
    tx: &mut Tx,
    paused: &Paused,
    now: DateTime<Utc>,
    status: RunStatus,
    tally: &Tally,
) -> Result<()> {
    let query = match (status, &tally.failure) {
        // Unless it was listed on its way, because an answer that it went by was corrected.
        (RunStatus::Succeeded, _) if paused.chain != paused.id => sql::query(
            "DELETE FROM attention WHERE chain = $1 AND NOT EXISTS (SELECT 1 FROM steps WHERE run = $2 AND overturned)",
        )
        .bind(paused.chain)
        .bind(paused.id),
        (_, Some(failure)) => sql::query(
            "INSERT INTO attention (chain, run, cause, failed_at, fallback_owed) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (chain) DO UPDATE SET run = $2, cause = $3, failed_at = $4,
               fallback_owed = $5 OR ($6 AND attention.fallback_owed)",
        )
        .bind(paused.chain)
        .bind(paused.id)
        .bind(failure.cause(&paused.workflow))
        .bind(micros(now))
        .bind(tally.fallback_owed)
        .bind(failure.reason != FailureReason::StepFailed || status != RunStatus::Failed),
        _ => return Ok(()),
    };
    query.execute(tx).await?;
    Ok(())
}

/// Puts a chain back on the list, for work that turns out not to have been done. It is listed by the later run.
pub(crate) async fn reopen(tx: &mut Tx, run: Uuid, now: DateTime<Utc>) -> Result<()> {
    let found = sql::query("SELECT * FROM runs WHERE id = $1").bind(run).fetch_one(&mut *tx).await?;
    let none = RunFailure { reason: FailureReason::StepFailed, step: None, message: String::new(), class: None };
    let cause = runs::failure(&found)?.unwrap_or(none).cause(found.try_get("workflow")?);
    let query = sql::query(
        "INSERT INTO attention (chain, run, cause, failed_at, fallback_owed) VALUES ($1, $2, $3, $4, FALSE)
         ON CONFLICT (chain) DO UPDATE SET run = $2, cause = $3, failed_at = $4 WHERE attention.run < $2",
    );
    query.bind(found.try_get::<Uuid, _>("chain")?).bind(run).bind(cause).bind(micros(now)).execute(tx).await?;
    Ok(())
}

pub(crate) async fn dismiss(tx: &mut Tx, dismissal: Dismissal, until: DateTime<Utc>, note: Note) -> Result<u32> {
    let (sql, ids) = match dismissal {
        Dismissal::Cause(cause) => {
            ("DELETE FROM attention WHERE cause = $1 AND failed_at <= $2 RETURNING chain", vec![cause])
        }
        Dismissal::Runs(runs) => (
            "DELETE FROM attention WHERE chain = (SELECT chain FROM runs WHERE id = $1) AND failed_at <= $2 RETURNING chain",
            runs,
        ),
    };
    let mut dismissed = 0;
    for id in ids {
        for chain in sql::query_scalar(sql).bind(id).bind(micros(until)).fetch_all(&mut *tx).await? {
            add_note(tx, chain, &note).await?;
            let no_retry =
                sql::query("UPDATE runs SET event_retry_at = NULL WHERE chain = $1 AND event_retry_at IS NOT NULL");
            no_retry.bind(chain).execute(&mut *tx).await?;
            dismissed += 1;
        }
    }
    Ok(dismissed)
}

async fn add_note(tx: &mut Tx, chain: Uuid, note: &Note) -> Result<()> {
    let query =
        sql::query("INSERT INTO notes (chain, id, author, at, text, dismissal) VALUES ($1, $2, $3, $4, $5, $6)");
    let query = query.bind(chain).bind(Uuid::now_v7()).bind(&note.by).bind(micros(note.at));
    query.bind(&note.text).bind(note.dismissal).execute(tx).await?;
    Ok(())
}

fn cause(row: &DbRow) -> Result<StoredCause> {
    Ok(StoredCause {
        id: row.try_get("cause")?,
        latest_run: row.try_get("latest_run")?,
        first_at: row.time("first_at")?,
        last_at: row.time("last_at")?,
        event_retry_pending: row.try_get("pending")?,
        fallback_owed: row.try_get("fallback_owed")?,
    })
}
