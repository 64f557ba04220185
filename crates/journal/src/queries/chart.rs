//! How many runs began in each stretch of time, by outcome.

use std::ops::Range;

use super::RunReader;
use super::filter::{Filter, push_within};
use crate::prelude::*;
use crate::tables::runs::{all_facets, unfinished_facets};
use crate::tables::tallies::{SECOND, SPANS};

/// A search has no tallies, and one word can be in every run. Its chart is of the newest runs that it finds.
pub const MOST_CHARTED_MATCHES: u32 = 2_000;

impl RunReader {
    /// When the oldest run that matches was created.
    pub async fn first_run_at(&self, filter: &RunFilter) -> Result<Option<DateTime<Utc>>> {
        let mut query = QueryBuilder::new("SELECT r.created_at");
        self.filter(filter).await?.push_first(&mut query, "r.created_at", 1);
        let query = query.build_query_scalar();
        Ok(query.fetch_optional(&self.readers).await?.and_then(DateTime::from_timestamp_micros))
    }

    /// The bars that are not empty, oldest first. Each starts at a multiple of their length.
    pub async fn bars(&self, filter: &RunFilter, length: TimeDelta) -> Result<Vec<Bar>> {
        let (filter, length) = (self.filter(filter).await?, length.num_seconds() * SECOND);
        let mut query = QueryBuilder::new("SELECT at / ");
        query.push_bind(length).push(
            " AS bar, CAST(SUM(CASE WHEN facets LIKE 'succeeded %' THEN runs ELSE 0 END) AS BIGINT),
             CAST(SUM(CASE WHEN facets LIKE 'failed %' THEN runs ELSE 0 END) AS BIGINT), CAST(SUM(runs) AS BIGINT) FROM (",
        );
        if filter.is_plain() {
            push_tallied(&mut query, &filter, length)
        } else {
            push_each_run(&mut query, &filter)
        }
        query.push(") AS charted GROUP BY bar HAVING SUM(runs) > 0 ORDER BY bar");
        let bar = |(number, succeeded, failed, all): (i64, u32, u32, u32)| {
            let start = DateTime::from_timestamp_micros(number * length)?;
            Some(Bar { start, succeeded, failed, other: all - succeeded - failed })
        };
        Ok(query.build_query_as().fetch_all(&self.readers).await?.into_iter().filter_map(bar).collect())
    }
}

const EACH_RUN: &str = "SELECT r.created_at AS at, r.facets, 1 AS runs";

fn push_each_run(query: &mut QueryBuilder, filter: &Filter) {
    query.push(EACH_RUN);
    if filter.is_search() { filter.push_newest(query, MOST_CHARTED_MATCHES) } else { filter.push_source(query) }
}

/// Rows of `at`, `facets` and `runs`, none of which reaches across a multiple of the length.
pub(super) fn push_tallied(query: &mut QueryBuilder, filter: &Filter, bar_length: i64) {
    filter.push_pattern(
        query.push(EACH_RUN).push(" FROM runs r WHERE facets IN (").push(unfinished_facets!()).push(" AND facets"),
    );
    push_within(query.push(")"), "created_at", &filter.created);
    let spans: Vec<_> = SPANS.into_iter().filter(|span| bar_length % span == 0).collect();
    for (span, range) in pieces(filter.created.clone(), &spans) {
        query.push(" UNION ALL ");
        if let Some(span) = span {
            query.push("SELECT start, facets, runs FROM tallies WHERE span = ").push_bind(span);
            filter.push_pattern(query.push(" AND facets"));
            push_within(query, "start", &range);
            filter.push_pattern(query.push(" UNION ALL SELECT created_at, facets, runs FROM untallied WHERE facets"));
            push_within(query, "created_at", &range);
        } else {
            query.push(EACH_RUN).push(" FROM runs r WHERE ended_at IS NOT NULL AND facets IN (");
            filter.push_pattern(query.push(all_facets!("facets")));
            push_within(query.push(")"), "created_at", &range);
        }
    }
}

/// Covers a range with the longest spans that fit, and leaves what is shorter than any without one.
fn pieces(range: Range<i64>, spans: &[i64]) -> Vec<(Option<i64>, Range<i64>)> {
    if range.is_empty() {
        return Vec::new();
    }
    let Some((&span, shorter)) = spans.split_first() else { return vec![(None, range)] };
    let whole = (range.start + span - 1) / span * span..range.end / span * span;
    if whole.is_empty() {
        return pieces(range, shorter);
    }
    [pieces(range.start..whole.start, shorter), pieces(whole.end..range.end, shorter), vec![(Some(span), whole)]]
        .concat()
}
