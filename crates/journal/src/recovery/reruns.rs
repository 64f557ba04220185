//! Adding a run to a chain: a resume, a Run again or an event retry.

use std::time::Duration;

use super::RecoveryStore;
use super::jobs::ItemSlot;
use crate::db::graphile;
use crate::prelude::*;
use crate::tables::alerts::note_failure;
use crate::tables::events::NewEvent;
use crate::tables::runs::Selection;
use crate::tables::unindexed;

/// A further run of a chain.
#[derive(Debug, Clone)]
pub struct Extension {
    /// The run that was the chain's newest when this was decided.
    pub after: Uuid,
    /// The pass whose finished steps it carries over. A Run again begins one of its own.
    pub pass: Option<Uuid>,
    pub origin: OriginKind,
    pub version: u32,
    /// One of the chain's events or, with `edited`, that one.
    pub event: Uuid,
    pub edited: Option<NewEvent>,
    pub selection: Option<Selection>,
    pub supplied: Vec<Supplied>,
    pub job_item: Option<ItemSlot>,
    /// Nobody has been shown how its record stands, so it is compared with that before it writes.
    pub is_late: bool,
    /// The outage that heals the chain by this.
    pub heals: Option<Uuid>,
    pub by: Option<String>,
    pub at: DateTime<Utc>,
}

impl Extension {
    pub fn with_event(self, event: NewEvent) -> Self {
        Self { event: event.id, edited: Some(event), ..self }
    }
}

impl RecoveryStore {
    /// Returns the new run, or `None` when the chain has moved on or is being erased, its event retry is no longer
    /// pending, or the job no longer wants the item.
    #[transition(extension.job_item.map_or(Lock::Run(extension.after), |slot| Lock::Job(slot.job)))]
    pub async fn extend_chain(&self, tx: &mut Tx, extension: Extension) -> Result<Option<Uuid>> {
        if let Some(slot) = extension.job_item
            && !slot.is_wanted(tx).await?
        {
            return Ok(None);
        }
        if let Some(outage) = extension.heals {
            // Someone may have dismissed it a moment ago.
            let once = sql::query(
                "UPDATE outage_chains SET to_heal = FALSE, healed = TRUE WHERE outage = $1 AND failed_run = $2 AND to_heal
                 AND EXISTS (SELECT 1 FROM attention WHERE chain = outage_chains.chain)",
            );
            if once.bind((outage, extension.after)).execute(&mut *tx).await? == 0 {
                return Ok(None);
            }
        }
        let id = Uuid::now_v7();
        let is_event_retry = extension.origin == OriginKind::EventRetry;
        let linked = sql::query(
            "UPDATE runs SET next_run = $2, event_retry_at = NULL
             WHERE id = $1 AND next_run IS NULL AND ended_at IS NOT NULL AND (event_retry_at IS NOT NULL OR NOT $3)
               AND NOT only_watched AND NOT EXISTS (SELECT 1 FROM redactions WHERE chain = runs.chain AND stage <> 'awaited')",
        );
        if linked.bind((extension.after, id, is_event_retry)).execute(&mut *tx).await? == 0 {
            return Ok(None);
        }
        if let Some(edited) = &extension.edited {
            edited.insert(tx, None).await?;
        }
        let workflow: String = sql::query_scalar(
            "INSERT INTO runs (id, workflow, version, event, subject, shop, origin, origin_run, chain, link, pass, depth,
                               selection, event_retries, job, status, due_at, created_at, started_by, supplied, late_since,
                               seen_at, first_event)
             SELECT $2, workflow, $3, $11, COALESCE((SELECT subject FROM events WHERE id = $11), subject), shop, $4,
                    id, chain, link + 1, COALESCE($5, $2), depth,
                    $6, CASE WHEN $5 IS NULL THEN 0 ELSE event_retries + $7 END, $8, 'queued', $9, $9,
                    COALESCE($10, (SELECT started_by FROM jobs WHERE id = $8)), $12,
                 CASE WHEN $13 THEN COALESCE((SELECT created_at FROM jobs WHERE id = $8), $9) END,
                    CASE WHEN NOT $13 THEN $9 END,
                    (SELECT COALESCE(o.first_event, o.event) FROM runs o
                     WHERE o.chain = runs.chain AND (o.id = $5 OR o.event = $11) LIMIT 1)
             FROM runs WHERE id = $1 RETURNING workflow",
        )
        .bind((extension.after, id, extension.version, word(extension.origin), extension.pass))
        .bind((maybe_json(&extension.selection)?, u32::from(is_event_retry)))
        .bind((extension.job_item.map(|slot| slot.job), extension.at, &extension.by, extension.event))
        .bind(maybe_json(&Some(&extension.supplied).filter(|values| !values.is_empty()))?)
        .bind(extension.is_late)
        .fetch_one(&mut *tx)
        .await?;
        unindexed::add_run(tx, id).await?;
        graphile::announce(tx, &workflow, Duration::ZERO).await?;
        if let Some(slot) = extension.job_item {
            slot.mark_running(tx, id).await?;
        }
        Ok(Some(id))
    }

    /// The pending event retries that come first: the failed run, and when.
    pub async fn pending_event_retries(&self, most: u32) -> Result<Vec<(Uuid, DateTime<Utc>)>> {
        let query = sql::query(
            "SELECT id, event_retry_at FROM runs WHERE event_retry_at IS NOT NULL ORDER BY event_retry_at LIMIT $1",
        );
        let rows = query.bind(most).fetch_all(&self.db.readers).await?;
        rows.iter().map(|row| Ok((row.try_get("id")?, row.time("event_retry_at")?))).collect()
    }

    /// Returns whether one was pending.
    pub async fn cancel_event_retry(&self, run: Uuid) -> Result<bool> {
        let query = sql::query("UPDATE runs SET event_retry_at = NULL WHERE id = $1 AND event_retry_at IS NOT NULL");
        self.db.execute(query.bind(run)).await
    }

    /// Notes that a run has failed for good after it ended, because its event retry will not come.
    #[transition]
    pub async fn note_failure(&self, tx: &mut Tx, run: Uuid, cause: String) -> Result<()> {
        note_failure(tx, run, &cause).await
    }
}
