//! The list of every webhook that came: first deliveries, duplicates and refusals.

use super::{MOST_READ_THROUGH, Reading, RunReader};
use crate::prelude::*;
use crate::search::Sought;

const MOST_TOPICS: u32 = 16;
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

    pub async fn deliveries(
        &self,
        filter: &DeliveryFilter,
        window: Window<Uuid>,
        reading: Reading,
    ) -> Result<Page<Delivery>> {
        let (mut query, text) = (QueryBuilder::new(""), filter.q.as_deref().map(str::trim));
        // Each is cut to a page by itself. Joined first, both would be read to their end.
        if filter.outcome != Some(DeliveryOutcome::Refused) {
            query.push(format_args!("SELECT * FROM (SELECT * FROM ({ACCEPTED}"));
            match (text, filter.outcome) {
                (Some(text), _) => self.push_found(&mut query, text, window.below(), reading).await?,
                (None, Some(DeliveryOutcome::NoWorkflow)) => push_idle(&mut query, window.below()),
                (None, Some(DeliveryOutcome::Duplicate)) => _ = query.push(" AND d.duplicate"),
                (None, _) => {}
            }
            push_page(&mut query, filter, &window);
            query.push(" UNION ALL ");
        }
        query.push(format_args!("SELECT * FROM (SELECT * FROM ({REFUSED}"));
        if let Some(text) = text {
            push_mentions(query.push(" WHERE "), text);
        }
        push_page(&mut query, filter, &window);
        query.push(" ORDER BY id DESC LIMIT ").push_bind(window.fetch());
        let rows = query.build().fetch_all(&self.readers).await?;
        let events = rows.iter().map(|row| row.try_get("event")).collect::<sqlx::Result<Vec<Option<Uuid>>>>()?;
        let runs = self.runs_of_events(&events).await?;
        let runs_of = |event| runs.iter().filter(|(of, _)| Some(*of) == event).map(|(_, run)| run.clone()).collect();
        let deliveries =
            rows.iter().zip(events).map(|(row, event)| delivery(row, runs_of(event))).collect::<Result<_>>()?;
        Ok(window.page(deliveries, |delivery| delivery.id))
    }

    async fn push_found(&self, query: &mut QueryBuilder, text: &str, below: Uuid, reading: Reading) -> Result<()> {
        let words = Sought::if_words(&self.readers, Some(text)).await?;
        match reading {
            Reading::Thorough => {
                push_mentions(query.push(" AND ("), text);
                if let Some(words) = &words {
                    push_with_words(query.push(" OR d.event IN ("), words).push(")");
                }
            }
            Reading::Quick => {
                self.push_mentioned_lately(query.push(" AND d.event IN ("), text, below).await?;
                if let Some(words) = &words {
                    push_with_words(query.push(" UNION ALL "), words);
                }
            }
        }
        query.push(")");
        Ok(())
    }

    /// Selects the latest events that have the text, and those of the topics that have it.
    async fn push_mentioned_lately(&self, query: &mut QueryBuilder, text: &str, below: Uuid) -> Result<()> {
        query.push("SELECT latest.event FROM (SELECT event FROM deliveries WHERE id < ").push_bind(below);
        query.push(format_args!(" ORDER BY id DESC LIMIT {MOST_READ_THROUGH}) AS latest CROSS JOIN events"));
        push_mentions(query.push(" WHERE id = latest.event AND "), text);
        for topic in self.topics_with(text).await? {
            query.push(" UNION ALL SELECT id FROM (SELECT id FROM events WHERE topic = ").push_bind(topic);
            push_newest(query, "id", below);
        }
        Ok(())
    }

    /// Found by hopping through their index.
    async fn topics_with(&self, text: &str) -> Result<Vec<String>> {
        let query = sql::query_scalar(
            r"WITH RECURSIVE hops (topic) AS (
                SELECT MIN(topic) FROM events UNION ALL
                SELECT (SELECT MIN(topic) FROM events WHERE topic > hops.topic) FROM hops WHERE topic IS NOT NULL)
              SELECT topic FROM hops WHERE LOWER(topic) LIKE LOWER($1) ESCAPE '\' LIMIT $2",
        );
        Ok(query.bind((containing(text), MOST_TOPICS)).fetch_all(&self.readers).await?)
    }
}

fn delivery(row: &DbRow, runs: Vec<Run>) -> Result<Delivery> {
    let outcome = row.word("outcome")?;
    let taken_in = row.maybe_word::<TakenIn>("taken_in")?.filter(|_| outcome == DeliveryOutcome::NoWorkflow);
    Ok(read_row!(row => Delivery {
        id, webhook_id, shop, topic, subject, received_at as time, refusal;
        outcome,
        runs,
        note: taken_in.map(|it| it.note().to_owned()),
        duplicate: outcome == DeliveryOutcome::Duplicate,
    }))
}

fn push_mentions(query: &mut QueryBuilder, text: &str) {
    let pattern = if address::is_whole(text) { format!("% {} %", like(text)) } else { containing(text) };
    query.push("LOWER(' ' || subject || ' ' || topic || ' ' || webhook_id) LIKE LOWER(");
    query.push_bind(pattern).push(r") ESCAPE '\'");
}

/// Selects the newest events that the search index finds.
fn push_with_words<'q>(query: &'q mut QueryBuilder, words: &Sought) -> &'q mut QueryBuilder {
    words.push_newest_runs(query.push("SELECT r.event FROM "));
    query.push(" CROSS JOIN runs r WHERE r.number = found.number UNION ALL SELECT i.event FROM ");
    words.push_newest_idle_events(query);
    query.push(" CROSS JOIN idle_events i WHERE i.number = found.number")
}

/// An event that started no run is idle, unless it has been erased or is a privacy request.
fn push_idle(query: &mut QueryBuilder, below: Uuid) {
    let places = [
        "SELECT event FROM idle_events",
        "SELECT id AS event FROM events WHERE erased",
        "SELECT id AS event FROM privacy_requests",
    ];
    for (number, place) in places.into_iter().enumerate() {
        query.push(if number == 0 { " AND d.event IN (" } else { " UNION ALL " });
        query.push(format_args!("SELECT event FROM (SELECT event FROM ({place}) AS idle"));
        query.push(" WHERE NOT EXISTS (SELECT 1 FROM runs WHERE event = idle.event)");
        push_newest(query, "event", below);
    }
    query.push(")");
}

/// Ends a subquery of events. A delivery is never older than its event.
fn push_newest(query: &mut QueryBuilder, column: &str, below: Uuid) {
    query.push(format_args!(" AND {column} < ")).push_bind(below);
    query.push(format_args!(" ORDER BY {column} DESC LIMIT {MOST_READ_THROUGH}) AS newest"));
}

fn push_page(query: &mut QueryBuilder, filter: &DeliveryFilter, window: &Window<Uuid>) {
    query.push(") AS received WHERE id < ").push_bind(window.below());
    if let Some(outcome) = filter.outcome {
        query.push(" AND outcome = ").push_bind(word(outcome));
    }
    query.push(" ORDER BY id DESC LIMIT ").push_bind(window.fetch()).push(") AS page");
}
