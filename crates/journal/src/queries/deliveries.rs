//! The list of every webhook that came: first deliveries, duplicates and refusals.

use super::RunReader;
use crate::prelude::*;
use crate::search::Sought;

const ACCEPTED: &str =
    "SELECT d.id, COALESCE(e.shop, '') AS shop, e.topic, e.webhook_id, e.subject, d.received_at, NULL AS refusal, d.event, e.taken_in,
    CASE WHEN d.duplicate THEN 'duplicate' WHEN EXISTS (SELECT 1 FROM runs WHERE event = d.event) THEN 'started'
         ELSE 'no_workflow' END AS outcome
    FROM deliveries d CROSS JOIN events e WHERE e.id = d.event";
const REFUSED: &str =
    "SELECT *, CAST(NULL AS UUID) AS event, CAST(NULL AS TEXT) AS taken_in, 'refused' AS outcome FROM refusals";

impl RunReader {
    pub async fn count_deliveries(&self, run: Uuid) -> Result<u32> {
        let query =
            sql::query_scalar("SELECT COUNT(*) FROM runs r JOIN deliveries d ON d.event = r.event WHERE r.id = $1");
        Ok(query.bind(run).fetch_one(&self.readers).await?)
    }

    pub async fn deliveries(&self, filter: &DeliveryFilter, window: Window<Uuid>) -> Result<Page<Delivery>> {
        let (mut query, sought) = (QueryBuilder::new(""), Sought::if_words(&self.readers, filter.q.as_deref()).await?);
        // Each is cut to a page by itself. Joined first, both would be read to their end.
        if filter.outcome != Some(DeliveryOutcome::Refused) {
            push_page(&mut query, ACCEPTED, filter, sought.as_ref(), &window);
            query.push(" UNION ALL ");
        }
        push_page(&mut query, REFUSED, filter, None, &window);
        query.push(" ORDER BY id DESC LIMIT ").push_bind(window.fetch());
        let mut deliveries = Vec::new();
        for row in query.build().fetch_all(&self.readers).await? {
            let outcome = row.word("outcome")?;
            deliveries.push(read_row!(row => Delivery {
                id, webhook_id, shop, topic, subject, received_at as time, refusal;
                outcome,
 note: row.maybe_word("taken_in")?.filter(|_| outcome == DeliveryOutcome::NoWorkflow).map(|it: TakenIn| it.note().to_owned()),
 duplicate: outcome == DeliveryOutcome::Duplicate,
                runs: match row.try_get("event")? {
                    Some(event) => self.runs_of_event(event).await?,
                    None => Vec::new(),
                },
            }));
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
