//! An outage as people see it.

use reprise_model::outage::{Course, Phase};

use super::RunReader;
use crate::prelude::*;

const FIRST_NAMED: u32 = 10;

impl RunReader {
    /// Those that are down or draining, oldest first.
    pub async fn outages(&self) -> Result<Vec<Outage>> {
        let query = sql::query(
            "SELECT o.*, (SELECT failure_message FROM runs WHERE id = (SELECT failed_run FROM outage_chains
                 WHERE outage = o.id AND failed_run IS NOT NULL ORDER BY failed_run DESC LIMIT 1)) AS error
             FROM outages o WHERE ended_at IS NULL AND was_down ORDER BY id",
        );
        let mut outages = Vec::new();
        for row in query.fetch_all(&self.readers).await? {
            let (id, course): (Uuid, Course) = (row.try_get("id")?, row.json("course")?);
            let first = sql::query_scalar(
                "SELECT r.subject FROM outage_chains c CROSS JOIN runs r WHERE c.outage = $1 AND r.id = c.chain
                 ORDER BY c.chain LIMIT $2",
            );
            outages.push(read_row!(row => Outage {
                id, destination, since as time, error;
                label: Destination::label_of(row.try_get("destination")?).to_owned(),
                back_at: (course.phase == Phase::Draining).then_some(course.changed_at),
                heals: course.holds,
                next_look_at: course.next_look(),
                counts: self.outage_counts(id).await?,
                first: first.bind((id, FIRST_NAMED)).fetch_all(&self.readers).await?,
            }));
        }
        Ok(outages)
    }

    /// The listed outage in which this run failed.
    pub async fn outage_of(&self, run: Uuid) -> Result<Option<Uuid>> {
        let query = sql::query_scalar(
            "SELECT o.id FROM outages o CROSS JOIN outage_chains c
             WHERE o.ended_at IS NULL AND o.was_down AND c.outage = o.id AND c.failed_run = $1 LIMIT 1",
        );
        Ok(query.bind(run).fetch_optional(&self.readers).await?)
    }

    /// A run in a Wait is not late, and one that was released from a hold is.
    pub async fn outage_counts(&self, outage: Uuid) -> Result<OutageCounts> {
        let query = sql::query(
            "SELECT COUNT(*) AS total, COUNT(*) FILTER (WHERE fate = 'held') AS held,
                 COUNT(*) FILTER (WHERE fate = 'failed') AS failed, COUNT(*) FILTER (WHERE fate = 'done') AS done,
                 COUNT(*) FILTER (WHERE fate = 'set_aside') AS set_aside, COUNT(*) FILTER (WHERE fate = 'dropped') AS dropped
             FROM (SELECT CASE
                     WHEN n.status IN ('queued', 'running') OR n.late_since IS NOT NULL THEN 'held'
                     WHEN n.status = 'succeeded' OR (n.status = 'waiting' AND n.failure_reason IS NULL) THEN 'done'
                     WHEN NOT EXISTS (SELECT 1 FROM attention WHERE chain = n.chain) THEN 'dropped'
                     WHEN n.set_aside IS NOT NULL THEN 'set_aside' ELSE 'failed' END AS fate
                 FROM outage_chains c CROSS JOIN runs n WHERE c.outage = $1 AND n.chain = c.chain AND n.next_run IS NULL) AS fates",
        );
        let row = query.bind(outage).fetch_one(&self.readers).await?;
        Ok(read_row!(row => OutageCounts { total, held, failed, done, set_aside, dropped }))
    }
}
