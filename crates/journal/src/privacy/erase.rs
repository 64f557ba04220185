//! Erasing a chain. It is first stopped, so that nothing continues it, and emptied once its runs have ended. Its rows
//! stay, to show that something ran and how it went.

use std::collections::HashSet;

use strum::{EnumString, IntoStaticStr};

use super::{PrivacyStore, outside_runs};
use crate::prelude::*;
use crate::search;
use crate::tables::chains::{execute_all, of_chain, unsettled};
use crate::tables::events::{spend_webhook, webhook_digest};
use crate::tables::packing::pack;
use crate::tables::unindexed;

/// How a chain is tied to what is to be erased, from the loosest to the closest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Tie {
    /// Only its steps name the customer. Its event is about something else, and is kept.
    Mentions,
    /// Its event names them and is somebody else's, or was put together by a run that mentions them.
    Derived,
    /// It passes the request on.
    Request,
    /// Its event is theirs, or comes from one that is.
    Theirs,
}

/// `operation` and `doubt` can hold a once-only key. The operation's own record goes on guarding it.
const PAYLOADS: [&str; 11] = [
    of_chain!(
        "UPDATE steps SET output = NULL, sent = NULL, items = NULL, undefined = NULL, asks = NULL, destination = NULL,
           doubt = NULL, operation = NULL, operation_revision = NULL, error = CASE WHEN error IS NOT NULL THEN 'Erased' END,
           summary = CASE WHEN kind IN ('log', 'condition') AND status = 'succeeded' THEN 'Erased' ELSE summary END
         WHERE run"
    ),
    of_chain!(
        "UPDATE tries SET received = NULL, why = CASE WHEN error IS NULL THEN why ELSE '' END,
           error = CASE WHEN error IS NOT NULL THEN 'Erased' END WHERE run"
    ),
    // A review stays only while a run that is not erased needs its answer.
    of_chain!("DELETE FROM reviews WHERE NOT EXISTS (SELECT 1 FROM steps WHERE operation = reviews.operation) AND run"),
    of_chain!("UPDATE reviews SET error = 'Erased', evidence = NULL WHERE run"),
    of_chain!("UPDATE job_items SET note = 'Erased' WHERE state = 'failed' AND run"),
    "UPDATE alerts SET title = 'A run failed', body = 'Erased' WHERE id IN
       (SELECT f.alert FROM runs r CROSS JOIN failures f WHERE r.chain = $1 AND f.run = r.id)",
    "UPDATE alerts SET body = 'Erased' WHERE outage IN (SELECT outage FROM outage_chains WHERE chain = $1)",
    of_chain!("DELETE FROM failures WHERE run"),
    "DELETE FROM attention WHERE chain = $1",
    "DELETE FROM notes WHERE chain = $1",
    "UPDATE runs SET event_retry_at = NULL, went_by = NULL,
         failure_message = CASE WHEN failure_message IS NOT NULL THEN 'Erased' END WHERE chain = $1",
];

const SUBJECTS: [&str; 3] = [
    of_chain!(
        "UPDATE audit SET what = REPLACE(what, (SELECT subject FROM runs WHERE id = audit.run), 'an erased run') WHERE run"
    ),
    of_chain!("UPDATE job_items SET subject = 'Erased' WHERE run"),
    "UPDATE runs SET subject = 'Erased' WHERE chain = $1",
];

impl PrivacyStore {
    /// The chains that earlier attempts found and did not erase.
    pub async fn unerased_chains(&self, request: Uuid) -> Result<Vec<(Uuid, Tie)>> {
        let read = |row: &DbRow| Ok((row.try_get("chain")?, row.word("tie")?));
        let query = sql::query("SELECT * FROM redactions WHERE request = $1 AND stage IN ('awaited', 'stopped')");
        query.bind(request).fetch_all(&self.db.readers).await?.iter().map(read).collect()
    }

    /// The chains that are left to do their work first.
    pub async fn awaited_chains(&self, request: Uuid) -> Result<HashSet<Uuid>> {
        let query = sql::query_scalar("SELECT chain FROM redactions WHERE request = $1 AND stage = 'awaited'");
        Ok(query.bind(request).fetch_all(&self.db.readers).await?.into_iter().collect())
    }

    /// Skips the job items that were to start these events. The events that have no runs are erased at once. Returns
    /// the chains of the others.
    #[transition]
    pub async fn withdraw_events(&self, tx: &mut Tx, events: Vec<Uuid>) -> Result<Vec<Uuid>> {
        let skip = [
            "UPDATE jobs SET skipped = skipped + 1 WHERE id IN (SELECT job FROM job_items WHERE event = $1 AND state = 'pending')",
            "UPDATE job_items SET state = 'skipped', note = 'Its data was erased, as Shopify asked.'
             WHERE event = $1 AND state = 'pending'",
        ];
        let mut chains = Vec::new();
        for id in events {
            execute_all(tx, &skip, id).await?;
            let query = sql::query_scalar::<Uuid>("SELECT DISTINCT chain FROM runs WHERE event = $1");
            let own = query.bind(id).fetch_all(&mut *tx).await?;
            if own.is_empty() {
                event(tx, id).await?;
            }
            chains.extend(own);
        }
        Ok(chains)
    }

    /// With `patience`, a chain that is not the customer's own is only noted while it has work left. Returns the runs
    /// that are to be canceled.
    #[transition]
    pub async fn stop_chains(
        &self,
        tx: &mut Tx,
        request: Uuid,
        chains: Vec<(Uuid, Tie)>,
        patience: bool,
    ) -> Result<Vec<Uuid>> {
        let mut unfinished = Vec::new();
        for (chain, tie) in chains {
            unfinished.extend(stop(tx, request, chain, tie, patience).await?);
        }
        Ok(unfinished)
    }

    /// Erases up to `most` stopped chains whose runs have ended. Returns whether it found any.
    #[transition]
    pub async fn erase_chains(&self, tx: &mut Tx, request: Uuid, most: u32) -> Result<bool> {
        let query = sql::query(
            "SELECT d.chain, d.tie FROM redactions d WHERE d.request = $1 AND d.stage = 'stopped'
               AND NOT EXISTS (SELECT 1 FROM runs WHERE chain = d.chain AND ended_at IS NULL) LIMIT $2",
        );
        let chains = query.bind((request, most)).fetch_all(&mut *tx).await?;
        for found in &chains {
            erase(tx, request, found.try_get("chain")?, found.word("tie")?).await?;
        }
        Ok(!chains.is_empty())
    }
}

async fn stop(tx: &mut Tx, request: Uuid, chain: Uuid, tie: Tie, patience: bool) -> Result<Vec<Uuid>> {
    let query = sql::query_scalar::<bool>(concat!("SELECT ", unsettled!("$1"), " FROM runs WHERE id = $1"));
    // Retention may have removed it since it was found.
    let Some(has_work) = query.bind(chain).fetch_optional(&mut *tx).await? else { return Ok(Vec::new()) };
    let is_awaited = has_work && patience && tie != Tie::Theirs;
    let query = sql::query_scalar::<bool>(
        "INSERT INTO redactions (chain, request, tie, stage, left_undone) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (chain, request) DO UPDATE SET tie = $3, left_undone = redactions.left_undone OR $5,
           stage = CASE redactions.stage WHEN 'awaited' THEN $4 ELSE redactions.stage END
         RETURNING stage = 'stopped'",
    );
    let query = query.bind((chain, request, word(tie), if is_awaited { "awaited" } else { "stopped" }));
    if !query.bind(has_work && !is_awaited).fetch_one(&mut *tx).await? {
        return Ok(Vec::new());
    }
    execute_all(tx, &["UPDATE runs SET event_retry_at = NULL WHERE chain = $1 AND event_retry_at IS NOT NULL"], chain)
        .await?;
    let query =
        sql::query_scalar("UPDATE runs SET cancel_requested = TRUE WHERE chain = $1 AND ended_at IS NULL RETURNING id");
    Ok(query.bind(chain).fetch_all(tx).await?)
}

async fn erase(tx: &mut Tx, request: Uuid, chain: Uuid, tie: Tie) -> Result<()> {
    let query = sql::query_scalar::<String>(of_chain!(
        "SELECT DISTINCT operation FROM steps WHERE operation IS NOT NULL AND run"
    ));
    let operations = query.bind(chain).fetch_all(&mut *tx).await?;
    execute_all(tx, &PAYLOADS, chain).await?;
    search::drop_chain(tx, chain).await?;
    if tie == Tie::Mentions {
        unindexed::add_chain(tx, chain).await?;
    } else {
        execute_all(tx, &SUBJECTS, chain).await?;
        for key in operations {
            outside_runs::erase_unshared_operation(tx, &key).await?;
        }
        let events = sql::query_scalar("SELECT DISTINCT event FROM runs WHERE chain = $1 AND event <> $2");
        for own in events.bind((chain, request)).fetch_all(&mut *tx).await? {
            event(tx, own).await?;
        }
    }
    // A run whose last step was just finishing may have succeeded after all.
    let query = sql::query(
        "UPDATE redactions SET stage = 'erased', left_undone = left_undone
           AND EXISTS (SELECT 1 FROM runs WHERE chain = $1 AND next_run IS NULL AND status <> 'succeeded')
         WHERE chain = $1 AND request = $2",
    );
    let count = "UPDATE privacy_requests SET runs_erased = runs_erased + (SELECT COUNT(*) FROM runs WHERE chain = $1),
           left_undone = left_undone + (SELECT COUNT(*) FROM redactions d WHERE d.chain = $1 AND d.request = $2 AND d.left_undone),
           alerted = alerted AND NOT EXISTS (SELECT 1 FROM redactions d WHERE d.chain = $1 AND d.request = $2 AND d.left_undone)
         WHERE id = $2";
    query.bind((chain, request)).execute_then(count, tx).await?;
    Ok(())
}

/// The row stays, so that its webhook id goes on marking a duplicate.
pub(super) async fn event(tx: &mut Tx, id: Uuid) -> Result<()> {
    search::drop_idle_event(tx, id).await?;
    // A partner's id is made of its call, and may be an email address. Only its digest stays.
    let call =
        sql::query_as("SELECT topic, webhook_id FROM events WHERE id = $1 AND shop IS NULL AND webhook_id IS NOT NULL");
    if let Some::<(String, String)>((topic, webhook_id)) = call.bind(id).fetch_optional(&mut *tx).await? {
        spend_webhook(tx, webhook_digest(Some(&topic), &webhook_id)).await?;
        sql::query("UPDATE events SET webhook_id = $2 WHERE id = $1")
            .bind((id, id.to_string()))
            .execute(&mut *tx)
            .await?;
    }
    sql::query("DELETE FROM missed WHERE event = $1").bind(id).execute(&mut *tx).await?;
    let empty = pack(b"{}")?;
    let query =
        sql::query("UPDATE events SET erased = TRUE, subject = 'Erased', record = NULL, body = $2 WHERE id = $1");
    query.bind((id, empty)).execute_then("UPDATE job_items SET subject = 'Erased' WHERE event = $1", tx).await?;
    Ok(())
}
