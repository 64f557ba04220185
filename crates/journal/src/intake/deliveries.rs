//! Every webhook that came: first deliveries, duplicates and refusals.

use futures::FutureExt;
use reprise_model::{Delivery, DeliveryFilter, DeliveryOutcome, OriginKind, Page, PrivacyKind, address};
use uuid::Uuid;

use crate::db::Tx;
use crate::db::columns::{Columns, Window, containing, like, micros, word};
use crate::db::sql::{self, QueryBuilder};
use crate::intake::events::webhook_digest;
use crate::queries::search::{self, Sought};
use crate::runs::queue::{self, NewRun};
use crate::{Journal, Mark, NewEvent, Result, privacy};

const REFUSALS_KEPT: u32 = 1_000;

const ACCEPTED: &str = "SELECT d.id, e.shop, e.topic, e.webhook_id, e.subject, d.received_at, NULL AS refusal, d.event,
    CASE WHEN d.duplicate THEN 'duplicate' WHEN EXISTS (SELECT 1 FROM runs WHERE event = d.event) THEN 'started'
         ELSE 'no_workflow' END AS outcome
    FROM deliveries d CROSS JOIN events e WHERE e.id = d.event";
const REFUSED: &str = "SELECT *, CAST(NULL AS UUID) AS event, 'refused' AS outcome FROM refusals";

impl Journal {
    /// Records a delivery and queues a run of every workflow on its topic, unless it is a duplicate: of an earlier
    /// webhook or, by its mark, of a polled event.
    pub async fn deliver(&self, event: NewEvent, webhook_id: String, mark: Option<Mark>) -> Result<()> {
        self.db
            .write(move |tx| {
                async move {
                    let polled = match mark {
                        Some(mark) => mark.set_by_webhook(tx, event.heading().shop.as_deref()).await?,
                        None => None,
                    };
                    deliver(tx, event, polled.unwrap_or(webhook_id)).await
                }
                .boxed()
            })
            .await
    }

    pub async fn add_refusal(&self, refused: Delivery) -> Result<()> {
        let query = sql::query(
            "INSERT INTO refusals (id, shop, topic, webhook_id, subject, received_at, refusal)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        );
        let query = query.bind(refused.id).bind(refused.shop).bind(refused.topic).bind(refused.webhook_id);
        let query = query.bind(refused.subject).bind(micros(refused.received_at)).bind(refused.refusal);
        let oldest = "DELETE FROM refusals WHERE id <= (SELECT id FROM refusals ORDER BY id DESC LIMIT 1 OFFSET $8)";
        self.db.execute_then(query.bind(REFUSALS_KEPT), oldest).await.map(drop)
    }

    pub async fn count_deliveries(&self, run: Uuid) -> Result<u32> {
        let query =
            sql::query_scalar("SELECT COUNT(*) FROM runs r JOIN deliveries d ON d.event = r.event WHERE r.id = $1");
        Ok(query.bind(run).fetch_one(&self.db.readers).await?)
    }

    pub async fn deliveries(&self, filter: &DeliveryFilter, window: Window<Uuid>) -> Result<Page<Delivery>> {
        let (mut query, sought) = (QueryBuilder::new(""), self.sought_if_words(filter.q.as_deref()).await?);
        // Each is cut to a page by itself. Joined first, both would be read to their end.
        if filter.outcome != Some(DeliveryOutcome::Refused) {
            push_page(&mut query, ACCEPTED, filter, sought.as_ref(), &window);
            query.push(" UNION ALL ");
        }
        push_page(&mut query, REFUSED, filter, None, &window);
        query.push(" ORDER BY id DESC LIMIT ").push_bind(window.fetch());
        let mut deliveries = Vec::new();
        for row in query.build().fetch_all(&self.db.readers).await? {
            let outcome = row.word("outcome")?;
            deliveries.push(Delivery {
                id: row.try_get("id")?,
                webhook_id: row.try_get("webhook_id")?,
                shop: row.try_get("shop")?,
                topic: row.try_get("topic")?,
                subject: row.try_get("subject")?,
                received_at: row.time("received_at")?,
                outcome,
                duplicate: outcome == DeliveryOutcome::Duplicate,
                refusal: row.try_get("refusal")?,
                runs: match row.try_get("event")? {
                    Some(event) => self.runs_of_event(event).await?,
                    None => Vec::new(),
                },
            });
        }
        Ok(window.page(deliveries, |delivery| delivery.id))
    }
}

fn push_page(
    query: &mut QueryBuilder,
    source: &str,
    filter: &DeliveryFilter,
    sought: Option<&Sought>,
    window: &Window<Uuid>,
) {
    query.push(format_args!("SELECT * FROM (SELECT * FROM ({source}) AS received WHERE id < "));
    query.push_bind(window.below());
    if let Some(outcome) = filter.outcome {
        query.push(" AND outcome = ").push_bind(word(outcome));
    }
    if let Some(text) = filter.q.as_deref().map(str::trim) {
        let pattern = if address::is_whole(text) { format!("% {} %", like(text)) } else { containing(text) };
        query.push(" AND (LOWER(' ' || subject || ' ' || topic || ' ' || webhook_id) LIKE LOWER(");
        query.push_bind(pattern).push(r") ESCAPE '\'");
        if let Some(sought) = sought {
            sought.push_newest_runs(query.push(" OR event IN (SELECT r.event FROM "));
            query.push(" CROSS JOIN runs r WHERE r.number = found.number UNION ALL SELECT i.event FROM ");
            sought.push_newest_idle_events(query);
            query.push(" CROSS JOIN idle_events i WHERE i.number = found.number)");
        }
        query.push(")");
    }
    query.push(" ORDER BY id DESC LIMIT ").push_bind(window.fetch()).push(") AS page");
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
    .bind(Uuid::now_v7())
    .bind(!first)
    .bind(micros(event.received_at))
    .bind(&event.shop)
    .bind(&webhook_id)
    .execute(&mut *tx)
    .await?;
    if first {
        let privacy_kind = event.topic.as_deref().and_then(PrivacyKind::of_topic);
        if let Some(kind) = privacy_kind {
            privacy::open(tx, new.id, event, kind).await?;
        }
        let listeners = sql::query_scalar("SELECT id FROM workflows WHERE topic = $1 AND state = 'on' ORDER BY id")
            .bind(&event.topic);
        let listeners = listeners.fetch_all(&mut *tx).await?;
        if listeners.is_empty() && privacy_kind.is_none() {
            search::add_idle_event(tx, new.id).await?;
        }
        for workflow in listeners {
            queue::insert(tx, &NewRun::new(workflow, OriginKind::Webhook, event.received_at), new.id, None).await?;
        }
    }
    Ok(())
}
