//! Reading runs.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use super::RunReader;
use super::filter::NEWEST_FIRST;
use crate::prelude::*;
use crate::tables::runs::failure;

/// A run that is still going has its rows counted on the spot.
macro_rules! select_runs {
    ($rest:literal) => {
        concat!(
            "SELECT r.*, v.name AS workflow_name, e.topic, e.record,
               COALESCE(r.succeeded, (SELECT COUNT(*) FROM steps WHERE run = r.id AND status = 'succeeded')) AS n_succeeded,
               COALESCE(r.failed, (SELECT COUNT(*) FROM steps WHERE run = r.id AND status = 'failed')) AS n_failed,
               COALESCE(r.skipped, (SELECT COUNT(*) FROM steps WHERE run = r.id AND status = 'skipped')) AS n_skipped,
               COALESCE(r.carried_over, (SELECT COUNT(*) FROM steps WHERE run = r.id AND status = 'carried_over'))
                 AS n_carried_over,
               EXISTS (SELECT 1 FROM redactions WHERE chain = r.chain AND stage <> 'awaited') AS redacted,
               r.link > 0 AND COALESCE(r.first_event, r.event) <> (SELECT event FROM runs WHERE id = r.chain) AS edited,
               COALESCE(r.first_event, r.event) <> r.event AS refreshed,
               CASE WHEN r.only_watched THEN
                 (SELECT COUNT(*) FROM steps WHERE run = r.id AND reason = 'preview' AND applied IS NOT NULL) END AS withheld
             FROM runs r
             LEFT JOIN workflow_versions v ON v.workflow = r.workflow AND v.version = r.version
             LEFT JOIN events e ON e.id = r.event ",
            $rest
        )
    };
}

/// A run's place in a list, which outlasts the run.
#[derive(Debug, Clone, Copy)]
pub struct RunKey {
    created_at: i64,
    number: i64,
}

impl fmt::Display for RunKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}_{}", self.created_at, self.number)
    }
}

impl FromStr for RunKey {
    type Err = ParseIntError;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (created_at, number) = text.split_once('_').unwrap_or_default();
        Ok(Self { created_at: created_at.parse()?, number: number.parse()? })
    }
}

impl RunReader {
    pub async fn run(&self, id: Uuid) -> Result<Option<Run>> {
        Ok(self.runs_where(select_runs!("WHERE r.id = $1"), id).await?.pop())
    }

    pub async fn runs(&self, filter: &RunFilter, window: Window<RunKey>) -> Result<Page<Run>> {
        let mut filter = self.filter(filter).await?;
        if let Some(RunKey { created_at, number }) = window.after {
            filter.go_on_after(created_at, number);
        }
        let mut query = QueryBuilder::new(select_runs!("WHERE r.number IN (SELECT r.number"));
        filter.push_newest(&mut query, window.fetch());
        query.push(") ORDER BY ").push(if filter.is_search() { "r.number DESC" } else { NEWEST_FIRST });
        let keyed = |row: &DbRow| {
            Ok((RunKey { created_at: row.try_get("created_at")?, number: row.try_get("number")? }, run(row)?))
        };
        let runs = query.build().fetch_all(&self.readers).await?.iter().map(keyed).collect::<Result<_>>()?;
        let Page { items, next } = window.page(runs, |(key, _)| *key);
        Ok(Page { items: items.into_iter().map(|(_, run)| run).collect(), next })
    }

    pub async fn run_ids(&self, filter: &RunFilter, most: u32) -> Result<Vec<Uuid>> {
        let (mut query, filter) = (QueryBuilder::new("SELECT r.id"), self.filter(filter).await?);
        filter.push_newest(&mut query, most);
        Ok(query.build_query_scalar().fetch_all(&self.readers).await?)
    }

    /// The first run and the subject of each chain with a run that matches, oldest first.
    pub async fn chains_matching(&self, filter: &RunFilter, most: u32) -> Result<Vec<(Uuid, String)>> {
        let mut query = QueryBuilder::new("SELECT DISTINCT r.chain, r.subject");
        self.filter(filter).await?.push_source(&mut query);
        query.push(" ORDER BY r.chain LIMIT ").push_bind(most);
        Ok(query.build_query_as().fetch_all(&self.readers).await?)
    }

    /// Each with its subject, oldest first.
    pub async fn runs_matching(&self, filter: &RunFilter, most: u32) -> Result<Vec<(Uuid, String)>> {
        let mut query = QueryBuilder::new("SELECT r.id, r.subject");
        self.filter(filter).await?.push_source(&mut query);
        Ok(query.push(" ORDER BY r.id LIMIT ").push_bind(most).build_query_as().fetch_all(&self.readers).await?)
    }

    pub async fn count(&self, filter: &RunFilter) -> Result<u32> {
        let mut query = QueryBuilder::new("SELECT COUNT(*)");
        self.filter(filter).await?.push_source(&mut query);
        Ok(query.build_query_scalar().fetch_one(&self.readers).await?)
    }

    /// The chain that this run is in, oldest first.
    pub async fn chain(&self, run: Uuid) -> Result<Vec<Run>> {
        self.runs_where(select_runs!("WHERE r.chain = (SELECT chain FROM runs WHERE id = $1) ORDER BY r.link"), run)
            .await
    }

    /// The first of the runs that this one's steps started.
    pub async fn children(&self, run: Uuid) -> Result<Vec<Run>> {
        self.runs_where(select_runs!("WHERE r.origin_run = $1 AND r.origin = 'workflow' ORDER BY r.id LIMIT 20"), run)
            .await
    }

    /// Each with its event, oldest first.
    pub(crate) async fn runs_of_events(&self, events: &[Option<Uuid>]) -> Result<Vec<(Uuid, Run)>> {
        let mut query = QueryBuilder::new(select_runs!("WHERE r.event IN "));
        let rows = query.push_list(events.iter().flatten()).build().fetch_all(&self.readers).await?;
        let mut runs = rows.iter().map(|row| Ok((row.try_get("event")?, run(row)?))).collect::<Result<Vec<_>>>()?;
        runs.sort_by_key(|(_, run)| run.id);
        Ok(runs)
    }

    async fn runs_where(&self, sql: &'static str, id: Uuid) -> Result<Vec<Run>> {
        sql::query(sql).bind(id).fetch_all(&self.readers).await?.iter().map(run).collect()
    }

    /// For each workflow that is not paused and has queued or waiting runs, when the first of them is due.
    pub async fn next_due(&self) -> Result<Vec<(String, DateTime<Utc>)>> {
        let query = sql::query(
            "SELECT id, (SELECT MIN(due_at) FROM runs WHERE workflow = w.id AND due_at IS NOT NULL) AS due_at
             FROM workflows w WHERE state <> 'paused'",
        );
        let mut due = Vec::new();
        for row in query.fetch_all(&self.readers).await? {
            if let Some(at) = row.maybe_time("due_at")? {
                due.push((row.try_get("id")?, at));
            }
        }
        Ok(due)
    }

    pub async fn has_due(&self, workflow: &str, now: DateTime<Utc>) -> Result<bool> {
        let query =
            sql::query("SELECT 1 FROM runs WHERE workflow = $1 AND due_at IS NOT NULL AND due_at <= $2 LIMIT 1");
        Ok(query.bind((workflow, now)).fetch_optional(&self.readers).await?.is_some())
    }
}

fn run(row: &DbRow) -> Result<Run> {
    let status: RunStatus = row.word("status")?;
    let awaits: Option<Awaits> = row.maybe_word("awaits")?;
    let summary = match awaits {
        Some(awaits) => Some(awaits.summary(row.try_get("awaited")?)),
        None => row.try_get::<Option<String>, _>("summary")?.filter(|_| status.is_finished()),
    };
    let summary = summary.unwrap_or_else(|| status.label().to_owned());
    let summary = match (row.try_get::<Option<u32>, _>("withheld")?, status) {
        (None, _) => summary,
        (Some(0), RunStatus::Succeeded) => "Watched: nothing to send".to_owned(),
        (Some(writes), RunStatus::Succeeded) => {
            format!("Watched: would have made {}", words::count(writes, "change", "changes"))
        }
        (Some(_), _) => format!("Watched: {summary}"),
    };
    Ok(read_row!(row => Run {
            id, workflow, workflow_name, version, subject, shop, topic, created_at as time, started_at as maybe_time,
            ended_at as maybe_time, started_by, next_run, event_retry_at as maybe_time, job,
            redacted, edited, refreshed, record, set_aside as maybe_word, went_by, only_watched;
    status,
    awaits,
    due_at: row.maybe_time("due_at")?.filter(|_| awaits.is_none()),
            summary,
            origin: Origin { kind: row.word("origin")?, run: row.try_get("origin_run")? },
            failure: failure(row)?,
            counts: Counts {
                succeeded: row.try_get("n_succeeded")?,
                failed: row.try_get("n_failed")?,
                skipped: row.try_get("n_skipped")?,
                carried_over: row.try_get("n_carried_over")?,
            },
        }))
}
