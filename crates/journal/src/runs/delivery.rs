//! How an event is stored once, and queues a run of every workflow that waits for it.

use crate::prelude::*;
use crate::search;
use crate::tables::events::{Event, NewEvent, webhook_digest};
use crate::tables::marks::Mark;
use crate::tables::runs::{self, NewRun};

/// With a mark, the webhook may be a duplicate of a polled event.
pub(crate) async fn deliver_webhook(
    tx: &mut Tx,
    event: NewEvent,
    webhook_id: String,
    mark: Option<Mark>,
) -> Result<()> {
    let polled = match mark {
        Some(mark) => mark.set_by_webhook(tx, event.heading().shop.as_deref()).await?,
        None => None,
    };
    deliver(tx, event, polled.unwrap_or(webhook_id)).await
}

pub(crate) async fn deliver(tx: &mut Tx, new: NewEvent, webhook_id: String) -> Result<()> {
    let event = new.heading();
    let spent = sql::query("SELECT 1 FROM spent_webhooks WHERE digest = $1");
    let spent = spent.bind(webhook_digest(event.shop.as_deref(), &webhook_id));
    let first = new.insert(tx, Some(&webhook_id)).await? && spent.fetch_optional(&mut *tx).await?.is_none();
    sql::query(
        "INSERT INTO deliveries (id, event, duplicate, received_at)
         SELECT $1, id, $2, $3 FROM events WHERE shop = $4 AND webhook_id = $5",
    )
    .bind((Uuid::now_v7(), !first, event.received_at, &event.shop, &webhook_id))
    .execute(&mut *tx)
    .await?;
    if first {
        let privacy_kind = event.topic.as_deref().and_then(PrivacyKind::of_topic);
        if let Some(kind) = privacy_kind {
            open_privacy_request(tx, new.id, event, kind).await?;
        }
        let on_topic = sql::query_as::<(String, bool)>(
            "SELECT id, state = 'off' FROM workflows WHERE topic = $1 AND state <> 'archived' ORDER BY id",
        );
        let on_topic = on_topic.bind(&event.topic).fetch_all(&mut *tx).await?;
        let (off, listeners): (Vec<_>, Vec<_>) = on_topic.into_iter().partition(|(_, is_off)| *is_off);
        for (workflow, _) in off {
            let missed = sql::query("INSERT INTO missed (workflow, event) VALUES ($1, $2)");
            missed.bind((workflow, new.id)).execute(&mut *tx).await?;
        }
        if listeners.is_empty() && privacy_kind.is_none() {
            search::add_idle_event(tx, new.id).await?;
        }
        for (workflow, _) in listeners {
            runs::insert(tx, &NewRun::new(workflow, OriginKind::Webhook, event.received_at), new.id, None).await?;
        }
    }
    Ok(())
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
