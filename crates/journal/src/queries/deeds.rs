//! What the runs of one version decided and sent.

use std::fmt;
use std::str::FromStr;

use super::RunReader;
use crate::prelude::*;

/// The rows of the version `$2` of the workflow `$1`, each with its [`DeedOutcome`] or none. A write in doubt goes by its
/// last review, unless a resume has repeated it. One that a resume merely took as done belongs to the run that sent it.
/// An action or a script that found nothing to do made none.
macro_rules! deeds {
    ($select:literal, $columns:literal, $narrowed:literal, $rest:literal) => {
        concat!(
            $select,
            " FROM (SELECT r.chain, s.step, ",
            $columns,
            r#" CASE WHEN s.kind = 'condition' THEN CASE WHEN s.status = 'succeeded'
                   THEN CASE s.output WHEN '{"result":true}' THEN 'yes' WHEN '{"result":false}' THEN 'no' END END
                 WHEN r.only_watched THEN CASE WHEN s.reason = 'preview' AND s.applied IS NOT NULL THEN 'would_have_sent' END
                 WHEN s.status = 'carried_over' OR s.overturned OR (s.kind <> 'start_workflow'
                   AND NOT EXISTS (SELECT 1 FROM tries WHERE run = s.run AND position = s.position)) THEN NULL
                 WHEN s.applied = 'done' THEN CASE WHEN (s.kind = 'liquid_script' AND s.output LIKE '%"actions":[]%')
                   OR (s.kind = 'action' AND s.output LIKE '%"changed":false%"results":[]%') THEN NULL ELSE 'sent' END
                 WHEN (s.applied = 'uncertain' OR s.doubt IS NOT NULL) AND NOT EXISTS (
                   SELECT 1 FROM runs n CROSS JOIN steps l WHERE n.chain = r.chain AND n.link > r.link AND n.pass = r.pass
                     AND n.version = r.version AND l.run = n.id AND l.item = s.item AND l.step = s.step
                     AND l.applied IN ('done', 'uncertain') AND EXISTS (SELECT 1 FROM tries WHERE run = l.run AND position = l.position))
                 THEN CASE (SELECT outcome FROM reviews WHERE write_id = JSON(s.doubt) ->> 'write_id' ORDER BY round DESC LIMIT 1)
                   WHEN 'happened' THEN 'sent' WHEN 'did_not_happen' THEN NULL ELSE 'maybe_sent' END
               END AS outcome
               FROM runs r CROSS JOIN steps s WHERE r.workflow = $1 AND r.version = $2 AND s.run = r.id "#,
            $narrowed,
            ") AS deeds WHERE outcome IS NOT NULL ",
            $rest
        )
    };
}

pub struct VersionCounts {
    pub events: u32,
    pub watched: u32,
    pub open_runs: u32,
    pub failed_runs: u32,
    /// By step.
    pub deeds: Vec<(String, DeedCount)>,
}

/// A [`Deed`] that has yet to be given its title and its words.
pub struct StoredDeed {
    pub deed: Deed,
    pub sent: Option<Exhibit>,
}

/// A run and a position in it.
#[derive(Debug, Clone, Copy)]
pub struct DeedKey(Uuid, u32);

impl fmt::Display for DeedKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}_{}", self.0, self.1)
    }
}

impl FromStr for DeedKey {
    type Err = ();

    fn from_str(text: &str) -> std::result::Result<Self, ()> {
        let (run, position) = text.split_once('_').ok_or(())?;
        Ok(Self(run.parse().map_err(drop)?, position.parse().map_err(drop)?))
    }
}

impl RunReader {
    pub async fn version_counts(&self, workflow: &str, version: u32) -> Result<VersionCounts> {
        let mut snapshot = self.readers.snapshot().await?;
        let query = sql::query(deeds!(
            "SELECT step, outcome, CASE WHEN outcome IN ('yes', 'no') THEN COUNT(DISTINCT chain) ELSE COUNT(*) END AS count",
            "",
            "",
            "GROUP BY step, outcome"
        ));
        let count = |row: &DbRow| Ok((row.try_get("step")?, read_row!(row => DeedCount { outcome as word, count })));
        let deeds = query.bind((workflow, version)).fetch_all(&mut snapshot).await?;
        let deeds = deeds.iter().map(count).collect::<Result<_>>()?;
        let query = sql::query(
            "SELECT COUNT(DISTINCT chain) AS events, COUNT(*) FILTER (WHERE only_watched) AS watched,
                    COUNT(*) FILTER (WHERE ended_at IS NULL) AS open_runs, COUNT(*) FILTER (WHERE status = 'failed') AS failed_runs
             FROM runs WHERE workflow = $1 AND version = $2",
        );
        let row = query.bind((workflow, version)).fetch_one(&mut snapshot).await?;
        Ok(read_row!(row => VersionCounts { events, watched, open_runs, failed_runs; deeds }))
    }

    /// Newest run first, and within a run from the top.
    pub async fn deeds(
        &self,
        (workflow, version): (&str, u32),
        filter: &DeedFilter,
        window: Window<DeedKey>,
    ) -> Result<Page<StoredDeed>> {
        let query = sql::query(deeds!(
            "SELECT *, (SELECT record FROM events WHERE id = deeds.event) AS record",
            "r.id AS run, r.event, r.subject, s.position, s.item, s.summary,
             s.sent, CASE WHEN s.kind = 'liquid_script' THEN (SELECT received FROM tries
               WHERE run = s.run AND position = s.position ORDER BY number DESC LIMIT 1) END AS calls,
             COALESCE(s.ended_at, s.started_at, r.created_at) AS at,",
            "AND r.id <= $3 AND (r.id < $3 OR s.position > $4) AND ($5 = '' OR s.step = $5)",
            "AND (outcome = $6 OR ($6 = '' AND outcome NOT IN ('yes', 'no'))) ORDER BY run DESC, position LIMIT $7"
        ));
        let DeedKey(run, position) = window.after.unwrap_or(DeedKey(Uuid::max(), 0));
        let (step, outcome) = (filter.step.as_deref().unwrap_or_default(), filter.outcome.map_or("", word));
        let query = query.bind((workflow, version, run, position, step, outcome, window.fetch()));
        let read = |row: &DbRow| {
            let deed = read_row!(row => Deed {
                run, position, subject, record, at as time, step, title from "step", item as json, outcome as word,
                words from "summary"
            });
            // What a script sent is only its source. Its try lists its calls, above the shop's last answer.
            let calls = row.maybe_json("calls")?.map(|calls| Exhibit { body: None, ..calls });
            Ok(StoredDeed { deed, sent: calls.or(row.maybe_json("sent")?) })
        };
        let deeds = query.fetch_all(&self.readers).await?.iter().map(read).collect::<Result<_>>()?;
        Ok(window.page(deeds, |StoredDeed { deed, .. }| DeedKey(deed.run, deed.position)))
    }
}
