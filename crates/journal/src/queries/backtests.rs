//! The past events that a draft can be tried on, and what their runs recorded.

use futures::TryStreamExt;

use super::RowReader;
use crate::prelude::*;
use crate::tables::events::{Event, event};
use crate::tables::rows::{Row, row, select_rows};

/// Which events are wanted.
pub struct Period {
    /// No later event counts, so that one which comes meanwhile moves nothing.
    pub newest: Uuid,
    pub since: DateTime<Utc>,
    pub most: u32,
}

pub struct PastEvent {
    pub event: Event,
    /// The first run that the workflow had for it.
    pub run: Option<FirstRun>,
}

#[derive(Clone, Copy)]
pub struct FirstRun {
    pub id: Uuid,
    pub version: u32,
    pub origin: OriginKind,
    pub started_at: Option<DateTime<Utc>>,
}

impl RowReader {
    /// The ids of the events that came on these topics or began a run of the workflow, newest first.
    pub async fn events_to_try(&self, workflow: &str, topics: &[String], period: &Period) -> Result<Vec<Uuid>> {
        // The time is looked at afterwards. As a condition, it would have the whole history searched for more.
        let own = sql::query_as::<(Uuid, i64)>(
            "SELECT e.id, e.received_at FROM runs r CROSS JOIN events e
             WHERE r.workflow = $1 AND r.link = 0 AND r.event <= $2 AND e.id = r.event AND NOT e.erased
             ORDER BY r.id DESC LIMIT $3",
        );
        let mut found = own.bind((workflow, period.newest, period.most)).fetch_all(&self.readers).await?;
        for topic in topics {
            let delivered = sql::query_as::<(Uuid, i64)>(
                "SELECT id, received_at FROM events WHERE topic = $1 AND id <= $2 AND webhook_id IS NOT NULL AND NOT erased
                   AND COALESCE(taken_in, '') NOT IN ('combined', 'handled') ORDER BY id DESC LIMIT $3",
            );
            found.extend(delivered.bind((topic, period.newest, period.most)).fetch_all(&self.readers).await?);
        }
        found.retain(|(_, received_at)| *received_at >= micros(period.since));
        found.sort_unstable_by(|one, other| other.cmp(one));
        found.dedup();
        Ok(found.into_iter().map(|(id, _)| id).take(period.most as usize).collect())
    }

    /// `None` once it has been erased or removed.
    pub async fn past_event(&self, workflow: &str, id: Uuid) -> Result<Option<PastEvent>> {
        let query = sql::query(
            "SELECT e.*, r.id AS run, r.version, r.origin, r.started_at FROM events e
             LEFT JOIN runs r ON r.event = e.id AND r.workflow || '' = $2 AND r.link = 0
             WHERE e.id = $1 AND NOT e.erased ORDER BY r.only_watched, r.id LIMIT 1",
        );
        let Some(found) = query.bind((id, workflow)).fetch_optional(&self.readers).await? else { return Ok(None) };
        let run = |id| Ok(read_row!(found => FirstRun { version, origin as word, started_at as maybe_time; id }));
        let run: Result<_> = found.try_get::<Option<Uuid>, _>("run")?.map(run).transpose();
        Ok(Some(PastEvent { event: event(&found)?, run: run? }))
    }

    /// The rows of a first run, and then those of its resumes on the same event and version. They have no tries. `None`
    /// if they take more than `most_bytes`.
    pub async fn recorded_rows(&self, first: Uuid, most_bytes: usize) -> Result<Option<Vec<Row>>> {
        let query = sql::query(select_rows!(
            "s.output, s.sent, NULL AS items",
            "FROM runs f CROSS JOIN runs r CROSS JOIN steps s
             WHERE f.id = $1 AND r.chain = f.id AND r.pass = f.id AND r.event = f.event AND r.version = f.version
               AND s.run = r.id ORDER BY r.link, s.position"
        ));
        let (mut found, mut rows, mut bytes) = (query.bind(first).fetch(&self.readers), Vec::new(), 0);
        while let Some(found) = found.try_next().await? {
            let row = row(&found)?;
            bytes += size_of::<Row>() + row.bytes();
            if bytes > most_bytes {
                return Ok(None);
            }
            rows.push(row);
        }
        Ok(Some(rows))
    }
}
