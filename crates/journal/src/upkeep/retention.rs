//! Removing old history. Whether something may go is decided in the commit that removes it.

use uuid::Builder;

use super::UpkeepStore;
use crate::db::settings;
use crate::prelude::*;
use crate::search;
use crate::tables::chains::{execute_all, of_chain, unsettled};
use crate::tables::events::{spend_webhook, webhook_digest};
use crate::tables::tallies;

const BATCH: u32 = 25;
const ROWS_IN_A_BATCH: u32 = 1_000;

/// The first runs of the chains that may go, as of the time `$1`. A parent stays as long as its children do, as it may
/// be all that says whose they are.
macro_rules! removable_chains {
    ($rest:literal) => {
        concat!(
            "SELECT f.id FROM runs f WHERE f.link = 0 AND f.ended_at < $1 AND NOT ",
            unsettled!("f.id"),
            " AND NOT EXISTS (SELECT 1 FROM notes WHERE chain = f.id AND at >= $1)
              AND NOT EXISTS (SELECT 1 FROM redactions WHERE chain = f.id AND stage <> 'erased')
              AND NOT EXISTS (SELECT 1 FROM runs r WHERE r.chain = f.id AND (r.ended_at >= $1
                OR EXISTS (SELECT 1 FROM jobs WHERE id = r.job AND ended_at IS NULL)
                OR EXISTS (SELECT 1 FROM reviews WHERE run = r.id AND answered_at >= $1)
                OR EXISTS (SELECT 1 FROM failures WHERE run = r.id AND alert IS NULL)
                OR EXISTS (SELECT 1 FROM runs c WHERE c.origin_run = r.id AND c.chain <> r.chain))) ",
            $rest
        )
    };
}

macro_rules! removable_events {
    ($rest:literal) => {
        concat!(
            "SELECT e.id, e.shop, e.topic, e.webhook_id FROM events e WHERE e.received_at < $1
               AND NOT EXISTS (SELECT 1 FROM runs WHERE event = e.id)
               AND NOT EXISTS (SELECT 1 FROM job_items WHERE event = e.id AND state = 'pending')
               AND NOT EXISTS (SELECT 1 FROM privacy_requests WHERE id = e.id AND state <> 'done') ",
            $rest
        )
    };
}

const CHAIN: [&str; 11] = [
    of_chain!("DELETE FROM tries WHERE run"),
    of_chain!("DELETE FROM steps WHERE run"),
    // The answer about an operation is part of its record: other runs that met the same doubt go by it.
    of_chain!("DELETE FROM reviews WHERE operation IS NULL AND run"),
    of_chain!("UPDATE reviews SET error = '' WHERE run"),
    of_chain!("DELETE FROM failures WHERE run"),
    of_chain!("UPDATE job_items SET subject = 'Removed', run = NULL, note = NULL WHERE run"),
    of_chain!(
        "UPDATE audit SET what = REPLACE(what, (SELECT subject FROM runs WHERE id = audit.run), 'a removed run') WHERE run"
    ),
    "DELETE FROM outage_chains WHERE chain = $1",
    "DELETE FROM notes WHERE chain = $1",
    "DELETE FROM redactions WHERE chain = $1",
    "DELETE FROM runs WHERE chain = $1",
];

const EVENT: [&str; 4] = [
    "DELETE FROM missed WHERE event = $1",
    "DELETE FROM deliveries WHERE event = $1",
    "UPDATE job_items SET subject = 'Removed', event = NULL WHERE event = $1",
    "DELETE FROM events WHERE id = $1",
];

/// What has a table to itself. Each pair finds ids as of the time `$1`, and removes what has the id `$1`.
const RECORDS: [(&str, &[&str]); 5] = [
    (
        "SELECT id FROM outages o WHERE since < $1 AND (ended_at IS NOT NULL OR NOT was_down)
         AND NOT EXISTS (SELECT 1 FROM outage_chains WHERE outage = o.id) LIMIT $2",
        &["DELETE FROM outages WHERE id = $1"],
    ),
    ("SELECT digest FROM echoes WHERE last_at < $1 LIMIT $2", &["DELETE FROM echoes WHERE digest = $1"]),
    (
        "SELECT id FROM alerts a WHERE created_at < $1
           AND NOT EXISTS (SELECT 1 FROM alert_outbox WHERE alert = a.id AND due_at IS NOT NULL) LIMIT $2",
        &["DELETE FROM alert_outbox WHERE alert = $1", "DELETE FROM alerts WHERE id = $1"],
    ),
    ("SELECT id FROM refusals WHERE received_at < $1 LIMIT $2", &["DELETE FROM refusals WHERE id = $1"]),
    (
        "SELECT id FROM jobs j WHERE ended_at < $1 AND NOT EXISTS (SELECT 1 FROM runs WHERE job = j.id)
           AND NOT EXISTS (SELECT 1 FROM job_items WHERE job = j.id) LIMIT $2",
        &["UPDATE jobs SET retries_job = NULL WHERE retries_job = $1", "DELETE FROM jobs WHERE id = $1"],
    ),
];

impl UpkeepStore {
    pub async fn save_retention(&self, retention: Retention) -> Result<()> {
        self.db.execute(settings::saving("retention", &retention)?).await.map(drop)
    }

    /// Removes a batch of chains that ended before the time, from the newest down.
    /// Returns where the next batch begins, if there was anything to do.
    pub async fn remove_chains(&self, before: DateTime<Utc>, below: Option<Uuid>) -> Result<Option<Uuid>> {
        // A parent is listed only once its children are gone, which is why a pass that removed something is repeated.
        let query = sql::query_scalar(removable_chains!("AND f.id < $2 ORDER BY f.id DESC LIMIT $3"));
        let query = query.bind((before, below.unwrap_or(last_id_at(before)), BATCH));
        let chains: Vec<Uuid> = query.fetch_all(&self.db.readers).await?;
        let Some(last) = chains.last().copied() else { return Ok(None) };
        self.db.write(move |tx| remove_chains(tx, before, chains).boxed()).await.map(|()| Some(last))
    }

    /// Likewise for the events that no run is left of.
    pub async fn remove_events(&self, before: DateTime<Utc>, below: Option<Uuid>) -> Result<Option<Uuid>> {
        let query = sql::query_scalar(removable_events!("AND e.id < $2 ORDER BY e.id DESC LIMIT $3"));
        let query = query.bind((before, below.unwrap_or(last_id_at(before)), BATCH));
        let events: Vec<Uuid> = query.fetch_all(&self.db.readers).await?;
        let Some(last) = events.last().copied() else { return Ok(None) };
        self.db.write(move |tx| remove_events(tx, before, events).boxed()).await.map(|()| Some(last))
    }

    /// Removes a batch of old outages, alerts, refusals, jobs and the like. Returns whether there was anything to do.
    pub async fn remove_records(&self, before: DateTime<Utc>) -> Result<bool> {
        let query = sql::query_scalar::<Uuid>(
            "SELECT id FROM jobs j WHERE ended_at < $1 AND NOT EXISTS (SELECT 1 FROM runs WHERE job = j.id)
               AND EXISTS (SELECT 1 FROM job_items WHERE job = j.id) LIMIT 1",
        );
        if let Some(job) = query.bind(before).fetch_optional(&self.db.readers).await? {
            let items = sql::query(
                "DELETE FROM job_items WHERE job = $1 AND number < (SELECT MIN(number) FROM job_items WHERE job = $1) + $2",
            );
            return self.db.execute(items.bind((job, ROWS_IN_A_BATCH))).await.map(|_| true);
        }
        let paced =
            sql::query("SELECT 1 FROM destinations WHERE limits IS NULL AND COALESCE(paced_at, 0) < $1 LIMIT 1");
        if paced.bind(before).fetch_optional(&self.db.readers).await?.is_some() {
            let paces = sql::query("DELETE FROM destinations WHERE limits IS NULL AND COALESCE(paced_at, 0) < $1");
            return self.db.execute(paces.bind(before)).await;
        }
        for (find, remove) in RECORDS {
            let ids: Vec<Uuid> = sql::query_scalar(find).bind((before, BATCH)).fetch_all(&self.db.readers).await?;
            if !ids.is_empty() {
                return self.db.write(move |tx| remove_each(tx, remove, ids).boxed()).await.map(|()| true);
            }
        }
        Ok(false)
    }
}

/// Ids sort by age, so this spares a walk through everything that is newer.
fn last_id_at(time: DateTime<Utc>) -> Uuid {
    Builder::from_unix_timestamp_millis(time.timestamp_millis().try_into().unwrap_or(0), &[0xff; 10]).into_uuid()
}

async fn remove_chains(tx: &mut Tx, before: DateTime<Utc>, chains: Vec<Uuid>) -> Result<()> {
    for chain in chains {
        let still = sql::query(removable_chains!("AND f.id = $2")).bind((before, chain));
        if still.fetch_optional(&mut *tx).await?.is_some() {
            search::drop_chain(tx, chain).await?;
            tallies::uncount_chain(tx, chain).await?;
            execute_all(tx, &CHAIN, chain).await?;
        }
    }
    Ok(())
}

async fn remove_events(tx: &mut Tx, before: DateTime<Utc>, events: Vec<Uuid>) -> Result<()> {
    for event in events {
        let still =
            sql::query_as::<(Uuid, Option<String>, Option<String>, Option<String>)>(removable_events!("AND e.id = $2"));
        let Some((_, shop, topic, webhook_id)) = still.bind((before, event)).fetch_optional(&mut *tx).await? else {
            continue;
        };
        if let Some(webhook_id) = webhook_id {
            spend_webhook(tx, webhook_digest(shop.or(topic).as_deref(), &webhook_id)).await?;
        }
        search::drop_idle_event(tx, event).await?;
        execute_all(tx, &EVENT, event).await?;
    }
    Ok(())
}

async fn remove_each(tx: &mut Tx, statements: &'static [&'static str], ids: Vec<Uuid>) -> Result<()> {
    for id in ids {
        execute_all(tx, statements, id).await?;
    }
    Ok(())
}
