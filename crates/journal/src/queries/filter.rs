//! The SQL that selects the runs that match a filter, without a walk through those that do not.

use std::ops::Range;

use super::RunReader;
use crate::prelude::*;
use crate::search::Sought;
use crate::tables::runs::all_facets;

pub(super) const NEWEST_FIRST: &str = "r.created_at DESC, r.number DESC";

pub(crate) struct Filter {
    /// A LIKE pattern. It has as many spaces as facets have, so no wildcard can reach into the next part.
    facets: String,
    workflow: Option<String>,
    pub created: Range<i64>,
    job: Option<Uuid>,
    cause: Option<Uuid>,
    outage: Option<Uuid>,
    version: Option<u32>,
    only_watched: Option<bool>,
    sought: Option<Sought>,
    /// The time and number of the last run of the page before.
    after: Option<(i64, i64)>,
    on_postgres: bool,
}

impl RunReader {
    pub(crate) async fn filter(&self, filter: &RunFilter) -> Result<Filter> {
        let RunFilter {
            workflow,
            version,
            outage,
            status,
            class,
            origin,
            needed_retries,
            only_watched,
            since,
            until,
            job,
            shop,
            cause,
            q: _,
        } = filter;
        let shop = shop.as_ref().map(|shop| shop.trim().to_lowercase());
        let retried = (*needed_retries == Some(true)).then_some("retried");
        let parts =
            [status.map(word), origin.map(word), class.map(word), retried, shop.as_deref(), workflow.as_deref()];
        let mut narrowed = Filter {
            facets: parts.map(|part| part.map_or("%".to_owned(), like)).join(" "),
            workflow: workflow.clone(),
            created: since.map_or(0, micros).max(0)..micros(until.unwrap_or(DateTime::<Utc>::MAX_UTC)),
            job: *job,
            cause: *cause,
            outage: *outage,
            version: *version,
            only_watched: *only_watched,
            sought: None,
            after: None,
            on_postgres: self.readers.is_postgres(),
        };
        if let Some(text) = filter.search() {
            let mut sought = Sought::of(&self.readers, text).await?;
            if parts.iter().any(Option::is_some) {
                let mut query = QueryBuilder::new(all_facets!("facets"));
                narrowed.push_pattern(&mut query);
                sought.among(&query.build_query_scalar().fetch_all(&self.readers).await?);
            }
            narrowed.sought = Some(sought);
        }
        Ok(narrowed)
    }
}

impl Filter {
    pub fn workflow(&self) -> Option<&str> {
        self.workflow.as_deref()
    }

    pub fn is_search(&self) -> bool {
        self.sought.is_some()
    }

    /// Whether facets and time are all that it asks about.
    pub fn is_plain(&self) -> bool {
        self.job.or(self.cause).or(self.outage).is_none()
            && self.version.is_none()
            && self.only_watched.is_none()
            && self.sought.is_none()
    }

    pub fn go_on_after(&mut self, created_at: i64, number: i64) {
        self.after = Some((created_at, number));
        if !self.is_search() {
            self.created.end = self.created.end.min(created_at.saturating_add(1));
        }
    }

    /// From `FROM` to the end of `LIMIT`, in the order in which the index gives them. A search's goes by number, which
    /// is the order in which they were stored.
    pub fn push_newest(&self, query: &mut QueryBuilder, most: u32) {
        self.push_first(query, if self.is_search() { "found.number DESC" } else { NEWEST_FIRST }, most);
    }

    pub fn push_first(&self, query: &mut QueryBuilder, order: &str, most: u32) {
        let push_end = |query: &mut QueryBuilder| {
            query.push(format_args!(" ORDER BY {order} LIMIT ")).push_bind(most);
        };
        if self.on_postgres && self.is_plain() {
            // SQLite sees by itself that the first few of each facets are enough.
            self.push_pattern(query.push(concat!(" FROM (", all_facets!("facets"))));
            query.push(") AS f CROSS JOIN LATERAL (SELECT * FROM runs r WHERE r.facets = f.facets");
            self.push_bounds(query);
            push_end(query);
            query.push(") AS r");
        } else {
            self.push_source(query);
        }
        push_end(query);
    }

    /// From `FROM` to the end of `WHERE`. The runs are `r`.
    pub fn push_source(&self, query: &mut QueryBuilder) {
        if let Some(sought) = &self.sought {
            sought.push_numbers(query.push(" FROM ("));
            self.push_pattern(query.push(") AS found CROSS JOIN runs r WHERE r.number = found.number AND r.facets"));
        } else if let Some(cause) = self.cause {
            query.push(" FROM attention a CROSS JOIN runs r WHERE r.id = a.run AND a.cause = ").push_bind(cause);
            self.push_pattern(query.push(" AND r.facets"));
        } else if let Some(outage) = self.outage {
            query
                .push(" FROM outage_chains c CROSS JOIN runs r WHERE r.chain = c.chain AND c.outage = ")
                .push_bind(outage);
            self.push_pattern(query.push(" AND r.facets"));
        } else if self.job.is_some() || self.only_watched == Some(true) {
            self.push_pattern(query.push(" FROM runs r WHERE r.facets"));
        } else {
            self.push_pattern(query.push(concat!(" FROM runs r WHERE r.facets IN (", all_facets!("facets"))));
            query.push(")");
        }
        if let Some(version) = self.version {
            query.push(" AND r.version = ").push_bind(version);
        }
        if let Some(only_watched) = self.only_watched {
            query.push(if only_watched { " AND r.only_watched" } else { " AND NOT r.only_watched" });
        }
        if let Some(outage) = self.outage.filter(|_| self.is_search() || self.cause.is_some()) {
            query
                .push(" AND EXISTS (SELECT 1 FROM outage_chains WHERE chain = r.chain AND outage = ")
                .push_bind(outage)
                .push(")");
        }
        if let Some(job) = self.job {
            query.push(" AND r.job = ").push_bind(job);
        }
        if let Some(cause) = self.cause.filter(|_| self.is_search()) {
            query.push(" AND EXISTS (SELECT 1 FROM attention WHERE chain = r.chain AND run = r.id AND cause = ");
            query.push_bind(cause).push(")");
        }
        self.push_bounds(query);
    }

    fn push_bounds(&self, query: &mut QueryBuilder) {
        push_within(query, "r.created_at", &self.created);
        match self.after {
            Some((_, number)) if self.is_search() => query.push(" AND found.number < ").push_bind(number),
            Some((created_at, number)) => query
                .push(" AND (r.created_at < ")
                .push_bind(created_at)
                .push(" OR r.number < ")
                .push_bind(number)
                .push(")"),
            None => query,
        };
    }

    /// Follows a column of facets.
    pub fn push_pattern(&self, query: &mut QueryBuilder) {
        query.push(" LIKE ").push_bind(&self.facets).push(r" ESCAPE '\'");
        // SQLite's LIKE ignores case, and two workflows' ids may differ in nothing else.
        if let Some(workflow) = &self.workflow {
            query.push(" AND SUBSTR(facets, LENGTH(facets) - LENGTH(").push_bind(workflow);
            query.push(") + 1) = ").push_bind(workflow);
        }
    }
}

pub(crate) fn push_within(query: &mut QueryBuilder, column: &str, range: &Range<i64>) {
    query.push(format_args!(" AND {column} >= ")).push_bind(range.start);
    query.push(format_args!(" AND {column} < ")).push_bind(range.end);
}
