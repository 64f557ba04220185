//! The list of reviews.

use super::RunReader;
use crate::prelude::*;
use crate::search::Sought;
use crate::tables::reviews::{answer, select_reviews};

impl RunReader {
    pub async fn review(&self, id: Uuid) -> Result<Option<Review>> {
        let row = sql::query(select_reviews!("w.id = $1")).bind(id).fetch_optional(&self.readers).await?;
        row.as_ref().map(review).transpose()
    }

    /// The steps with open reviews, the largest group first. None is said to have a lookup.
    pub async fn review_groups(&self) -> Result<Vec<ReviewGroup>> {
        let read = |row: &DbRow| {
            Ok(
                read_row!(row => ReviewGroup { workflow, workflow_name, step, title, count from "reviews"; has_lookup: false }),
            )
        };
        let query = sql::query(
            "SELECT r.workflow, MAX(v.name) AS workflow_name, s.step, MAX(w.title) AS title, COUNT(*) AS reviews
             FROM reviews w CROSS JOIN runs r CROSS JOIN steps s CROSS JOIN workflow_versions v
             WHERE w.outcome IS NULL AND r.id = w.run AND s.run = w.run AND s.position = w.position
                 AND v.workflow = r.workflow AND v.version = r.version
             GROUP BY r.workflow, s.step ORDER BY reviews DESC, r.workflow, s.step",
        );
        query.fetch_all(&self.readers).await?.iter().map(read).collect()
    }

    pub async fn reviews(&self, filter: &ReviewFilter, window: Window<Uuid>) -> Result<Page<Review>> {
        let mut query = QueryBuilder::new(select_reviews!("w.id < "));
        query.push_bind(window.below());
        query.push(if filter.answered == Some(true) { " AND w.outcome IS NOT NULL" } else { " AND w.outcome IS NULL" });
        if let Some(run) = filter.run {
            query.push(" AND (r.chain = (SELECT chain FROM runs WHERE id = ").push_bind(run);
            query.push(") OR w.operation IN (SELECT operation FROM steps WHERE run = ").push_bind(run).push("))");
        }
        for (column, value) in [("r.workflow", &filter.workflow), ("s.step", &filter.step)] {
            if let Some(value) = value {
                query.push(format_args!(" AND {column} = ")).push_bind(value);
            }
        }
        if let Some(text) = filter.q.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
            query.push(" AND (LOWER(r.subject || ' ' || w.title || ' ' || v.name || ' ' || w.error) LIKE LOWER(");
            query.push_bind(containing(text)).push(r") ESCAPE '\'");
            if let Some(sought) = Sought::if_words(&self.readers, Some(text)).await? {
                sought.push_numbers(query.push(" OR r.number IN ("));
                query.push(")");
            }
            query.push(")");
        }
        query.push(" ORDER BY w.id DESC LIMIT ").push_bind(window.fetch());
        let reviews = query.build().fetch_all(&self.readers).await?.iter().map(review).collect::<Result<_>>()?;
        Ok(window.page(reviews, |review| review.id))
    }
}

fn review(row: &DbRow) -> Result<Review> {
    Ok(read_row!(row => Review {
        id, run, step, item as json, title, workflow, workflow_name, subject, record, sent as maybe_json, sent_at as time, error,
        operation, in_fallback, can_correct;
        answer: answer(row)?,
        dismissal: dismissal(row)?,
    }))
}

fn dismissal(row: &DbRow) -> Result<Option<Note>> {
    let Some(at) = row.maybe_time("dismissed_at")? else { return Ok(None) };
    Ok(Some(Note { by: row.try_get("dismissed_by")?, at, text: row.try_get("dismissal")?, dismissal: true }))
}
