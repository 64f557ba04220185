//! Reads everything that a privacy request may concern, a page at a time.

use futures::{StreamExt, TryStreamExt};

use super::PrivacyStore;
use crate::prelude::*;
use crate::tables::events::{Event, event};
use crate::tables::packing::{hold_the_same, unpack};

const PAGE: u32 = 100;

/// The events that a request can concern: its shop's and those of no shop, up to a time.
#[derive(Debug, Clone)]
pub struct Reach {
    pub shop: String,
    pub before: DateTime<Utc>,
}

/// An event that a workflow makes keeps the time of the one that led to it. So this leaves out the erasures that are
/// under way, with all that passes them on.
macro_rules! within_reach {
    ($select:literal, $rest:literal) => {
        concat!(
            $select,
            " WHERE (e.shop = $1 OR e.shop IS NULL) AND e.received_at < $2 AND NOT e.erased AND e.received_at NOT IN
                (SELECT received_at FROM privacy_requests WHERE state IN ('erasing', 'waiting')) ",
            $rest
        )
    };
}

pub struct PackedEvent {
    pub id: Uuid,
    pub shop: Option<String>,
    /// Without a shop, it is then a partner's call.
    pub was_delivered: bool,
    compressed: Vec<u8>,
}

impl PackedEvent {
    pub fn body(&self) -> Result<Vec<u8>> {
        unpack(&self.compressed)
    }
}

/// All the text of a row and its tries.
pub struct RowText {
    pub run: Uuid,
    pub position: u32,
    pub chain: Uuid,
    pub text: String,
}

/// A chain that a step started.
pub struct Child {
    pub chain: Uuid,
    pub event: Uuid,
    pub from_a_loop: bool,
    /// It was given its parent's event as it is.
    pub same_event: bool,
}

impl PrivacyStore {
    pub async fn events_within(&self, reach: &Reach, after: Uuid) -> Result<Vec<PackedEvent>> {
        let read = |(id, shop, was_delivered, compressed)| PackedEvent { id, shop, was_delivered, compressed };
        let query = sql::query_as(within_reach!(
            "SELECT e.id, e.shop, e.webhook_id IS NOT NULL, e.body FROM events e",
            "AND e.id > $3 ORDER BY e.id LIMIT $4"
        ));
        let query = query.bind((&reach.shop, reach.before, after, PAGE));
        Ok(query.fetch_all(&self.db.readers).await?.into_iter().map(read).collect())
    }

    /// `after` is a run and a position.
    pub async fn rows_within(&self, reach: &Reach, after: (Uuid, u32)) -> Result<Vec<RowText>> {
        let read = |(run, position, chain, text)| RowText { run, position, chain, text };
        let query = sql::query_as(within_reach!(
            "SELECT s.run, s.position, r.chain, CONCAT_WS(' ', s.summary, s.error, s.undefined, s.destination,
               s.operation, s.doubt, s.output, s.sent, s.items,
               (SELECT STRING_AGG(CONCAT_WS(' ', t.error, t.why, t.received), ' ') FROM tries t
                WHERE t.run = s.run AND t.position = s.position))
             FROM steps s CROSS JOIN runs r CROSS JOIN events e",
            "AND r.id = s.run AND e.id = r.event AND (s.run, s.position) > ($3, $4) ORDER BY s.run, s.position LIMIT $5"
        ));
        let query = query.bind((&reach.shop, reach.before, after.0, after.1, PAGE));
        Ok(query.fetch_all(&self.db.readers).await?.into_iter().map(read).collect())
    }

    pub async fn chains_of_event(&self, event: Uuid) -> Result<Vec<Uuid>> {
        let query = sql::query_scalar("SELECT DISTINCT chain FROM runs WHERE event = $1 ORDER BY chain");
        Ok(query.bind(event).fetch_all(&self.db.readers).await?)
    }

    pub async fn children_of_chain(&self, chain: Uuid) -> Result<Vec<Child>> {
        let read = |row: &DbRow| {
            let same_event = match (row.try_get("own")?, row.try_get("parents")?) {
                (Some(own), Some(parents)) => hold_the_same(own, parents)?,
                _ => false,
            };
            Ok(read_row!(row => Child { chain, event, from_a_loop; same_event }))
        };
        let query = sql::query(
            "SELECT c.id AS chain, c.event, s.item <> '[]' AS from_a_loop,
               (SELECT body FROM events WHERE id = c.event) AS own, (SELECT body FROM events WHERE id = p.event) AS parents
             FROM runs p CROSS JOIN steps s CROSS JOIN runs c
             WHERE p.chain = $1 AND s.run = p.id AND s.kind = 'start_workflow' AND s.status = 'succeeded'
               AND c.id = s.linked_run",
        );
        query.bind(chain).fetch(&self.db.readers).map(|row| read(&row?)).try_collect().await
    }

    /// The rows of these kinds that succeeded, each with its kind. The text is the output, or else the headline of what was sent.
    pub async fn rows_on_stores(
        &self,
        by_output: &[&str],
        by_sent: &[&str],
        after: (Uuid, u32),
    ) -> Result<Vec<(String, RowText)>> {
        let read = |row: &DbRow| {
            let (run, position) = (row.try_get("run")?, row.try_get("position")?);
            let kind: String = row.try_get("kind")?;
            let text = match by_sent.contains(&kind.as_str()) {
                true => row.maybe_json::<Exhibit>("text")?.map(|sent| sent.headline),
                false => row.try_get("text")?,
            };
            Ok((kind, RowText { run, position, chain: row.try_get("chain")?, text: text.unwrap_or_default() }))
        };
        let mut query = sql::QueryBuilder::new("SELECT s.run, s.position, s.kind, r.chain, CASE WHEN s.kind IN ");
        query.push_list(by_sent).push(" THEN s.sent ELSE s.output END AS text FROM steps s CROSS JOIN runs r");
        query.push(" WHERE r.id = s.run AND (s.run, s.position) > (").push_bind(after.0).push(", ").push_bind(after.1);
        query.push(") AND s.status = 'succeeded' AND s.kind IN ").push_list(by_output.iter().chain(by_sent));
        query.push(" ORDER BY s.run, s.position LIMIT ").push_bind(PAGE);
        query.build().fetch_all(&self.db.readers).await?.iter().map(read).collect()
    }

    pub async fn unerased_event(&self, id: Uuid) -> Result<Option<Event>> {
        let query = sql::query("SELECT * FROM events WHERE id = $1 AND NOT erased");
        query.bind(id).fetch_optional(&self.db.readers).await?.as_ref().map(event).transpose()
    }
}
