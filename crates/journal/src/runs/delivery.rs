//! How an event is stored once, and queues a run of every workflow that waits for it.

use chrono::TimeDelta;

use crate::db::graphile;
use crate::prelude::*;
use crate::search;
use crate::tables::events::{Event, NewEvent, webhook_digest};
use crate::tables::marks::Mark;
use crate::tables::nudges::{self, MOST_QUIET_TIMES};
use crate::tables::runs::{self, NewRun};

/// What is known of an event beside itself, and bears on what it starts.
#[derive(Debug, Clone, Default)]
pub struct Arrival {
    /// It is for this workflow alone, whatever its topic.
    pub only_for: Option<String>,
    /// Set for one that a sweep found. A workflow that has run for its record since this time is passed over,
    /// unless an event of another topic started that run.
    pub happened_at: Option<DateTime<Utc>>,
    /// It is about a part of its record, such as a refund, so that a run of another such event does not count.
    pub is_of_a_part: bool,
    /// A newer version of its record has been heard of.
    pub is_outdated: bool,
}

/// A workflow that waits for an event.
struct Waiting {
    workflow: String,
    is_off: bool,
    /// Empty unless it has a feed look at the record.
    part: String,
    quiet: TimeDelta,
}

/// With a mark, the webhook may be a duplicate of a polled event.
pub(crate) async fn deliver_webhook(
    tx: &mut Tx,
    event: NewEvent,
    webhook_id: String,
    mark: Option<Mark>,
) -> Result<()> {
    let (polled, is_outdated) = match mark {
        Some(mark) if !mark.set(tx).await? => mark.heard_before(tx, event.heading().shop.as_deref()).await?,
        _ => (None, false),
    };
    deliver(tx, event, polled.unwrap_or(webhook_id), Arrival { is_outdated, ..Arrival::default() }).await
}

/// A partner's webhook is for one workflow. As an example it starts nothing.
pub(crate) async fn deliver_hook(tx: &mut Tx, new: NewEvent, id: String, workflow: Option<String>) -> Result<()> {
    if !record_delivery(tx, &new, &id).await? {
        return Ok(());
    }
    let Some(workflow) = workflow else { return leave_idle(tx, new.id, Some(TakenIn::Example)).await };
    let listens =
        sql::query("SELECT 1 FROM workflows WHERE id = $1 AND state IN ('on', 'paused', 'watching')").bind(&workflow);
    if listens.fetch_optional(&mut *tx).await?.is_none() {
        miss(tx, workflow, new.id).await?;
        return leave_idle(tx, new.id, None).await;
    }
    runs::insert(tx, &NewRun::new(workflow, OriginKind::Webhook, new.heading().received_at), new.id, None).await
}

/// Returns whether it is the first with this id.
async fn record_delivery(tx: &mut Tx, new: &NewEvent, webhook_id: &str) -> Result<bool> {
    let event = new.heading();
    let spent = sql::query("SELECT 1 FROM spent_webhooks WHERE digest = $1");
    let spent = spent.bind(webhook_digest(event.shop.as_deref(), event.topic.as_deref(), webhook_id));
    let first = new.insert(tx, Some(webhook_id)).await? && spent.fetch_optional(&mut *tx).await?.is_none();
    let query = sql::query(match event.shop {
        Some(_) => {
            "INSERT INTO deliveries (id, event, duplicate, received_at)
             SELECT $1, id, $2, $3 FROM events WHERE shop = $4 AND webhook_id = $5"
        }
        None => {
            "INSERT INTO deliveries (id, event, duplicate, received_at)
             SELECT $1, id, $2, $3 FROM events WHERE shop IS NULL AND topic = $4 AND webhook_id = $5"
        }
    });
    let sender = event.shop.as_deref().or(event.topic.as_deref());
    query.bind((Uuid::now_v7(), !first, event.received_at, sender, webhook_id)).execute(tx).await?;
    Ok(first)
}

async fn miss(tx: &mut Tx, workflow: String, event: Uuid) -> Result<()> {
    Ok(sql::query("INSERT INTO missed (workflow, event) VALUES ($1, $2)")
        .bind((workflow, event))
        .execute(tx)
        .await
        .map(drop)?)
}

pub(crate) async fn deliver(tx: &mut Tx, new: NewEvent, webhook_id: String, arrival: Arrival) -> Result<()> {
    if !record_delivery(tx, &new, &webhook_id).await? {
        return Ok(());
    }
    let event = new.heading();
    let privacy_kind = event.topic.as_deref().and_then(PrivacyKind::of_topic);
    if let Some(kind) = privacy_kind {
        open_privacy_request(tx, new.id, event, kind).await?;
    }
    let (mut has_a_run, mut taken_in) = (false, None);
    for waiting in waiting_for(tx, event, &arrival).await? {
        if !waiting.is_off {
            let without_a_run = hand_to(tx, &new, waiting, &arrival).await?;
            (has_a_run, taken_in) = (has_a_run || without_a_run.is_none(), without_a_run.or(taken_in));
        } else if waiting.part.is_empty() {
            miss(tx, waiting.workflow, new.id).await?;
        }
    }
    if !has_a_run && privacy_kind.is_none() {
        leave_idle(tx, new.id, taken_in).await?;
    }
    Ok(())
}

async fn waiting_for(tx: &mut Tx, event: &Event, arrival: &Arrival) -> Result<Vec<Waiting>> {
    let query = match &arrival.only_for {
        Some(workflow) => sql::query_as(
            "SELECT id, FALSE, '', CAST(0 AS BIGINT) FROM workflows WHERE id = $1 AND state IN ('on', 'paused', 'watching')",
        )
        .bind(workflow),
        None => sql::query_as(
            "SELECT w.id, w.state = 'off', l.part, l.quiet_seconds FROM listeners l CROSS JOIN workflows w
             WHERE l.topic = $1 AND w.id = l.workflow AND w.state <> 'archived' ORDER BY l.workflow",
        )
        .bind(&event.topic),
    };
    let read = |(workflow, is_off, part, quiet): (_, _, _, u32)| Waiting {
        workflow,
        is_off,
        part,
        quiet: TimeDelta::seconds(quiet.into()),
    };
    Ok(query.fetch_all(tx).await?.into_iter().map(read).collect())
}

/// Returns why the workflow has no run of the event, if it has none.
async fn hand_to(tx: &mut Tx, new: &NewEvent, waiting: Waiting, arrival: &Arrival) -> Result<Option<TakenIn>> {
    let (Waiting { workflow, part, quiet, .. }, event) = (waiting, new.heading());
    if !part.is_empty() {
        return nudges::add(tx, new, &part, quiet).await.map(|()| Some(TakenIn::Watched));
    }
    if let Some(happened_at) = arrival.happened_at {
        let query = sql::query(
            "SELECT 1 FROM events e CROSS JOIN runs r
             WHERE e.record = $1 AND r.event = e.id AND r.workflow || '' = $2 AND r.link = 0 AND r.created_at >= $3
               AND NOT (r.origin = 'webhook' AND ($4 OR e.topic <> $5)) LIMIT 1",
        );
        if query
            .bind((&event.record, &workflow, happened_at, arrival.is_of_a_part, &event.topic))
            .fetch_optional(&mut *tx)
            .await?
            .is_some()
        {
            return Ok(Some(TakenIn::Handled));
        }
    }
    let run = NewRun::new(workflow, OriginKind::Webhook, event.received_at);
    if quiet.is_zero() {
        return runs::insert(tx, &run, new.id, None).await.map(|()| None);
    }
    queue_quietly(tx, new, run, quiet, arrival.is_outdated).await
}

/// One run stands for a burst of events. It has the newest of them, and starts once no more have come for a while.
async fn queue_quietly(
    tx: &mut Tx,
    new: &NewEvent,
    run: NewRun,
    quiet: TimeDelta,
    is_outdated: bool,
) -> Result<Option<TakenIn>> {
    let event = new.heading();
    let query = sql::query(
        "SELECT r.id, r.event, r.created_at FROM runs r CROSS JOIN events e
         WHERE r.workflow = $1 AND r.due_at IS NOT NULL AND r.due_at > $2 AND r.started_at IS NULL AND r.origin = 'webhook'
           AND NOT r.cancel_requested AND e.id = r.event AND e.record = $3 AND e.topic = $4
           AND r.only_watched = (SELECT state = 'watching' FROM workflows WHERE id = $1) LIMIT 1",
    );
    let (id, first_at) =
        match query.bind((&run.workflow, run.at, &event.record, &event.topic)).fetch_optional(&mut *tx).await? {
            Some(_) if is_outdated => return Ok(Some(TakenIn::Combined)),
            Some(queued) => {
                let (id, earlier): (Uuid, Uuid) = (queued.try_get("id")?, queued.try_get("event")?);
                let query = sql::query("UPDATE runs SET event = $2, subject = $3, unindexed = TRUE WHERE id = $1");
                query.bind((id, new.id, &event.subject)).execute(&mut *tx).await?;
                if sql::query("SELECT 1 FROM runs WHERE event = $1 LIMIT 1")
                    .bind(earlier)
                    .fetch_optional(&mut *tx)
                    .await?
                    .is_none()
                {
                    leave_idle(tx, earlier, Some(TakenIn::Combined)).await?;
                }
                (id, queued.time("created_at")?)
            }
            None => runs::insert(tx, &run, new.id, None).await.map(|()| (run.id, run.at))?,
        };
    let due_at = (run.at + quiet).min(first_at + quiet * MOST_QUIET_TIMES);
    sql::query("UPDATE runs SET due_at = $2 WHERE id = $1").bind((id, due_at)).execute(&mut *tx).await?;
    graphile::announce(tx, &run.workflow, (due_at - run.at).to_std().unwrap_or_default()).await.map(|()| None)
}

async fn leave_idle(tx: &mut Tx, event: Uuid, taken_in: Option<TakenIn>) -> Result<()> {
    if let Some(taken_in) = taken_in {
        sql::query("UPDATE events SET taken_in = $2 WHERE id = $1")
            .bind((event, word(taken_in)))
            .execute(&mut *tx)
            .await?;
    }
    search::add_idle_event(tx, event).await
}

async fn open_privacy_request(tx: &mut Tx, id: Uuid, event: &Event, kind: PrivacyKind) -> Result<()> {
    let is_open = kind == PrivacyKind::DataRequest;
    let query = sql::query(
        "INSERT INTO privacy_requests (id, kind, shop, state, received_at, needs_attention)
         VALUES ($1, $2, $3, $4, $5, $6)",
    );
    let state = if is_open { PrivacyState::Open } else { PrivacyState::Erasing };
    query.bind((id, word(kind), &event.shop, word(state), event.received_at, is_open)).execute(tx).await?;
    Ok(())
}
