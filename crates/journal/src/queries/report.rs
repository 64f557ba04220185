//! What became of the events of a period. Most were done at once, and those are only counted.

use std::collections::HashMap;

use super::RunReader;
use super::chart::push_tallied;
use super::filter::push_within;
use crate::prelude::*;
use crate::tables::runs::all_facets;
use crate::tables::tallies::SPANS;

/// The facets of a chain's first run have none of these origins as their second word.
const OF_FIRST_RUNS: &str = r"facets NOT LIKE '% run\_again % % % %' ESCAPE '\' AND facets NOT LIKE '% resume % % % %'
    AND facets NOT LIKE '% event\_retry % % % %' ESCAPE '\'";

pub struct WorkflowCount {
    pub workflow: String,
    pub events: u32,
}

/// A chain whose first run did not simply succeed.
pub struct Troubled {
    pub workflow: String,
    /// These two are its newest run's.
    pub status: RunStatus,
    pub set_aside: Option<SetAside>,
    pub needs_attention: bool,
    /// Microseconds from its first failure or hold to its first success, less its Waits. `None` without both.
    pub recovered_in: Option<i64>,
}

impl RunReader {
    /// Both by one snapshot, so that they add up. What was only watched does not count.
    pub async fn outcomes(&self, filter: &ReportFilter) -> Result<(Vec<WorkflowCount>, Vec<Troubled>)> {
        let ReportFilter { workflow, since, until } = filter.clone();
        let filter = self.filter(&RunFilter { workflow, since, until, ..RunFilter::default() }).await?;
        let mut snapshot = self.readers.snapshot().await?;

        let mut query = QueryBuilder::new("SELECT facets, CAST(SUM(runs) AS BIGINT) FROM (");
        push_tallied(&mut query, &filter, SPANS[0]);
        query.push(format_args!(") AS tallied WHERE {OF_FIRST_RUNS}"));
        let counts = query.push(" GROUP BY facets").build_query_as::<(String, u32)>().fetch_all(&mut snapshot).await?;
        // They are taken off afterwards, so that the tallies alone count all the others.
        let mut query = QueryBuilder::new("SELECT facets, COUNT(*) FROM runs WHERE only_watched");
        push_within(&mut query, "created_at", &filter.created);
        let watched = query.push(" GROUP BY facets").build_query_as::<(String, u32)>().fetch_all(&mut snapshot).await?;
        let watched = HashMap::<_, _>::from_iter(watched);
        let count = |(facets, events): (String, u32)| WorkflowCount {
            workflow: facets.rsplit(' ').next().unwrap_or_default().to_owned(),
            events: events - watched.get(&facets).unwrap_or(&0),
        };

        let mut query = QueryBuilder::new(
            "SELECT workflow, status, set_aside, needs_attention, CASE WHEN done_at IS NOT NULL THEN done_at - trouble_at - COALESCE(
                 (SELECT CAST(SUM(s.ended_at - s.started_at) AS BIGINT) FROM runs r CROSS JOIN steps s WHERE r.chain = t.chain
                  AND s.run = r.id AND s.kind = 'wait' AND s.started_at >= trouble_at AND s.ended_at <= done_at), 0)
                 END AS recovered_in
             FROM (SELECT n.chain, n.workflow, n.status, n.set_aside,
                 EXISTS (SELECT 1 FROM attention WHERE chain = f.id) AS needs_attention,
                 (SELECT MIN(ended_at) FROM runs WHERE chain = f.id AND status = 'succeeded') AS done_at,
                 (SELECT MIN(at) FROM (SELECT ended_at AS at FROM tries WHERE run = f.id AND error IS NOT NULL
                     UNION ALL SELECT since FROM outage_chains WHERE chain = f.id
                     UNION ALL SELECT f.ended_at WHERE f.status <> 'succeeded') AS troubles) AS trouble_at
             FROM (SELECT id",
        );
        query.push(concat!(" FROM runs WHERE facets IN (", all_facets!(""))).push(OF_FIRST_RUNS);
        filter
            .push_pattern(query.push(" AND (facets NOT LIKE 'succeeded %' OR facets LIKE '% retried % %') AND facets"));
        push_within(query.push(")"), "created_at", &filter.created);
        query.push(
            " UNION SELECT chain FROM outage_chains UNION SELECT chain FROM attention) AS chains
             CROSS JOIN runs f CROSS JOIN runs n WHERE f.id = chains.id AND n.chain = f.id AND n.next_run IS NULL
             AND NOT f.only_watched",
        );
        if let Some(workflow) = filter.workflow() {
            query.push(" AND f.workflow || '' = ").push_bind(workflow);
        }
        push_within(&mut query, "f.created_at", &filter.created);
        let read = |row: &DbRow| {
            Ok(
                read_row!(row => Troubled { workflow, status as word, set_aside as maybe_word, needs_attention, recovered_in }),
            )
        };
        let troubled =
            query.push(") AS t").build().fetch_all(&mut snapshot).await?.iter().map(read).collect::<Result<_>>()?;
        Ok((counts.into_iter().map(count).filter(|it| it.events > 0).collect(), troubled))
    }
}
