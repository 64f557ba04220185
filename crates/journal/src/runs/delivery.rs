//! How an event is stored once, and queues a run of every workflow that waits for it.

use chrono::TimeDelta;

use super::audience::{self, Taker, Waiting};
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

/// An event that was sent to this engine, with the id by which a second delivery is known.
pub struct Webhook {
    pub event: NewEvent,
    pub id: String,
    pub route: Route,
}

pub enum Route {
    /// Shopify's. With a mark, it may be a duplicate of a polled event.
    ByTopic(Option<Mark>),
    /// A partner's is for one workflow.
    To(String),
    /// A partner's that starts nothing.
    Example,
}

impl Webhook {
    pub(super) fn sender(&self) -> &str {
        self.event.heading().sender().unwrap_or_default()
    }
}

impl Route {
    pub(super) fn mark(&self) -> Option<Mark> {
        if let Self::ByTopic(mark) = self { *mark } else { None }
    }
}

pub(super) async fn deliver_webhook(tx: &mut Tx, webhook: &Webhook, taker: Option<&mut Taker>) -> Result<()> {
    let Webhook { event, id, route } = webhook;
    let (polled, is_outdated) = match route.mark() {
        Some(mark) if !mark.set(tx).await? => mark.heard_before(tx, event.heading().shop.as_deref()).await?,
        _ => (None, false),
    };
    if !record_delivery(tx, event, polled.as_ref().unwrap_or(id)).await? {
        return Ok(());
    }
    let waiting = match route {
        Route::ByTopic(_) => audience::of_topic(tx, event.heading()).await?,
        Route::To(workflow) => audience::of_one(tx, workflow).await?,
        Route::Example => return leave_idle(tx, event.id, Some(TakenIn::Example)).await,
    };
    hand_out(tx, event, waiting, &Arrival { is_outdated, ..Arrival::default() }, taker).await
}

/// For an event that a feed has found.
pub(crate) async fn deliver(tx: &mut Tx, new: NewEvent, webhook_id: String, arrival: Arrival) -> Result<()> {
    if !record_delivery(tx, &new, &webhook_id).await? {
        return Ok(());
    }
    let waiting = match &arrival.only_for {
        Some(workflow) => audience::of_one(tx, workflow).await?.into_iter().filter(|it| !it.is_off()).collect(),
        None => audience::of_topic(tx, new.heading()).await?,
    };
    hand_out(tx, &new, waiting, &arrival, None).await
}

/// Returns whether it is the first with this id.
async fn record_delivery(tx: &mut Tx, new: &NewEvent, webhook_id: &str) -> Result<bool> {
    let event = new.heading();
    let spent = sql::query("SELECT 1 FROM spent_webhooks WHERE digest = $1");
    let spent = spent.bind(webhook_digest(event.sender(), webhook_id));
    let first = new.insert(tx, Some(webhook_id)).await? && spent.fetch_optional(&mut *tx).await?.is_none();
    let query = sql::query(match event.shop {
        _ if first => "INSERT INTO deliveries (id, event, duplicate, received_at) VALUES ($1, $1, FALSE, $2)",
        Some(_) => {
            "INSERT INTO deliveries (id, event, duplicate, received_at)
             SELECT $1, id, TRUE, $2 FROM events WHERE shop = $3 AND webhook_id = $4"
        }
        None => {
            "INSERT INTO deliveries (id, event, duplicate, received_at)
             SELECT $1, id, TRUE, $2 FROM events WHERE shop IS NULL AND topic = $3 AND webhook_id = $4"
        }
    });
    // A duplicate may have come in before the copy that was stored, and its id must put it after that one.
    let id = if first { new.id } else { Uuid::now_v7() };
    query.bind((id, event.received_at, event.sender(), webhook_id)).execute(tx).await?;
    Ok(first)
}

async fn miss(tx: &mut Tx, workflow: String, event: Uuid) -> Result<()> {
    Ok(sql::query("INSERT INTO missed (workflow, event) VALUES ($1, $2)")
        .bind((workflow, event))
        .execute(tx)
        .await
        .map(drop)?)
}

async fn hand_out(
    tx: &mut Tx,
    new: &NewEvent,
    audience: Vec<Waiting>,
    arrival: &Arrival,
    mut taker: Option<&mut Taker>,
) -> Result<()> {
    let event = new.heading();
    let privacy_kind = event.topic.as_deref().and_then(PrivacyKind::of_topic);
    if let Some(kind) = privacy_kind {
        open_privacy_request(tx, new.id, event, kind).await?;
    }
    let (mut has_a_run, mut taken_in) = (false, None);
    for waiting in audience {
        if let Some(taker) = &mut taker
            && taker.take(tx, new, &waiting).await?
        {
            has_a_run = true;
        } else if !waiting.is_off() {
            let without_a_run = hand_to(tx, new, waiting, arrival).await?;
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

/// Returns why the workflow has no run of the event, if it has none.
async fn hand_to(tx: &mut Tx, new: &NewEvent, waiting: Waiting, arrival: &Arrival) -> Result<Option<TakenIn>> {
    let (Waiting { workflow, part, quiet_seconds, .. }, event) = (waiting, new.heading());
    let quiet = TimeDelta::seconds(quiet_seconds.into());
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
    // Otherwise an engine could claim the run between this look and the change.
    let lock = if tx.is_postgres() { "FOR UPDATE OF r" } else { "" };
    let query = sql::query(sqlx::AssertSqlSafe(format!(
        "SELECT r.id, r.event, r.created_at FROM runs r CROSS JOIN events e
         WHERE r.workflow = $1 AND r.due_at IS NOT NULL AND r.due_at > $2 AND r.started_at IS NULL AND r.origin = 'webhook'
           AND NOT r.cancel_requested AND e.id = r.event AND e.record = $3 AND e.topic = $4
           AND r.only_watched = (SELECT state = 'watching' FROM workflows WHERE id = $1) LIMIT 1 {lock}",
    )));
    let (id, first_at) =
        match query.bind((&run.workflow, run.at, &event.record, &event.topic)).fetch_optional(&mut *tx).await? {
            Some(_) if is_outdated => return Ok(Some(TakenIn::Combined)),
            Some(queued) => {
                let (id, earlier): (Uuid, Uuid) = (queued.try_get("id")?, queued.try_get("event")?);
                runs::replace_event(tx, id, new).await?;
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
