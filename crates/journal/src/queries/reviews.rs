//! The list of reviews.

use super::RunReader;
use crate::prelude::*;
use crate::tables::reviews::{answer, select_reviews};

impl RunReader {
    pub async fn review(&self, id: Uuid) -> Result<Option<Review>> {
        let row = sql::query(select_reviews!("w.id = $1")).bind(id).fetch_optional(&self.readers).await?;
        row.as_ref().map(review).transpose()
    }

    pub async fn reviews(&self, filter: &ReviewFilter, window: Window<Uuid>) -> Result<Page<Review>> {
        let mut query = QueryBuilder::new(select_reviews!("w.id < "));
        query.push_bind(window.below());
        query.push(if filter.answered == Some(true) { " AND w.outcome IS NOT NULL" } else { " AND w.outcome IS NULL" });
        if let Some(run) = filter.run {
            query.push(" AND (r.chain = (SELECT chain FROM runs WHERE id = ").push_bind(run);
            query.push(") OR w.operation IN (SELECT operation FROM steps WHERE run = ").push_bind(run).push("))");
        }
        query.push(" ORDER BY w.id DESC LIMIT ").push_bind(window.fetch());
        let reviews = query.build().fetch_all(&self.readers).await?.iter().map(review).collect::<Result<_>>()?;
        Ok(window.page(reviews, |review| review.id))
    }
}

fn review(row: &DbRow) -> Result<Review> {
    Ok(read_row!(row => Review {
        id, run, step, item as json, title, workflow_name, subject, sent as maybe_json, sent_at as time, error,
        operation, in_fallback, can_correct;
        answer: answer(row)?,
        dismissal: dismissal(row)?,
    }))
}

fn dismissal(row: &DbRow) -> Result<Option<Note>> {
    let Some(at) = row.maybe_time("dismissed_at")? else { return Ok(None) };
    Ok(Some(Note { by: row.try_get("dismissed_by")?, at, text: row.try_get("dismissal")?, dismissal: true }))
}
