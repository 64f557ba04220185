//! Reviews: each uncertain write has at most one open entry, however many runs meet it.

use super::operations::OperationKey;
use crate::prelude::*;

#[derive(Debug)]
pub struct NewReview {
    pub write_id: String,
    /// The position of the row that shows what was sent.
    pub position: u32,
    pub title: String,
    pub sent_at: DateTime<Utc>,
    pub error: String,
    /// The operation that the answer settles.
    pub operation: Option<OperationKey>,
    pub in_fallback: bool,
    /// The doubt was only taken over. Any review that it has stands, also if someone answered it a moment ago.
    pub is_inherited: bool,
}

/// The answer about an operation outlives its run, and is then no longer shown.
macro_rules! select_reviews {
    ($rest:literal) => {
        concat!(
            "SELECT w.*, s.step, s.item, s.sent, r.subject, r.chain, r.workflow,
                 (SELECT record FROM events WHERE id = r.event) AS record, v.name AS workflow_name,
               w.answered_by IS NOT NULL AND NOT EXISTS (SELECT 1 FROM reviews WHERE write_id = w.write_id AND round > w.round)
                 AS can_correct,
               n.author AS dismissed_by, n.at AS dismissed_at, n.text AS dismissal
             FROM reviews w
             LEFT JOIN steps s ON s.run = w.run AND s.position = w.position
             LEFT JOIN runs r ON r.id = w.run
             LEFT JOIN workflow_versions v ON v.workflow = r.workflow AND v.version = r.version
             LEFT JOIN notes n ON n.chain = r.chain AND NOT EXISTS (SELECT 1 FROM attention WHERE chain = r.chain)
               AND n.id = (SELECT id FROM notes WHERE chain = r.chain AND dismissal ORDER BY id DESC LIMIT 1)
             WHERE r.id IS NOT NULL AND ",
            $rest
        )
    };
}
pub(crate) use select_reviews;

pub(crate) async fn open(tx: &mut Tx, run: Uuid, review: &NewReview) -> Result<()> {
    sql::query(
        "INSERT INTO reviews (id, write_id, round, run, position, title, sent_at, error, operation, operation_revision,
                              in_fallback)
         SELECT $1, $2, (SELECT COUNT(*) FROM reviews WHERE write_id = $2), $3, $4, $5, $6, $7, $8, $9, $10
         WHERE ($8 IS NULL OR EXISTS (SELECT 1 FROM operations WHERE key = $8 AND revision = $9 AND doubt IS NOT NULL))
           AND NOT ($11 AND EXISTS (SELECT 1 FROM reviews WHERE write_id = $2))
         ON CONFLICT (write_id) WHERE outcome IS NULL DO UPDATE SET
           operation = COALESCE($8, reviews.operation), operation_revision = COALESCE($9, reviews.operation_revision)",
    )
    .bind((Uuid::now_v7(), &review.write_id, run, review.position, &review.title, review.sent_at))
    .bind((&review.error, review.operation.as_ref().map(|operation| &operation.key)))
    .bind((review.operation.as_ref().map(|operation| operation.revision), review.in_fallback))
    .bind(review.is_inherited)
    .execute(tx)
    .await?;
    Ok(())
}

/// From now on, an answer about this write settles the operation too. Returns the latest answer.
pub(crate) async fn tie_to(tx: &mut Tx, write_id: &str, operation: &OperationKey) -> Result<Option<Answer>> {
    let query = sql::query(
        "UPDATE reviews SET operation = $2, operation_revision = $3
         WHERE write_id = $1 AND round = (SELECT MAX(round) FROM reviews WHERE write_id = $1) RETURNING *",
    );
    let latest = query.bind((write_id, &operation.key, operation.revision)).fetch_optional(tx).await?;
    Ok(latest.as_ref().map(answer).transpose()?.flatten())
}

pub(crate) async fn close(
    tx: &mut Tx,
    now: DateTime<Utc>,
    write_id: &str,
    outcome: ReviewOutcome,
    evidence: Option<&str>,
    by: Option<&str>,
) -> Result<()> {
    let query = sql::query(
        "UPDATE reviews SET outcome = $2, evidence = $3, answered_by = $4, answered_at = $5
         WHERE write_id = $1 AND outcome IS NULL",
    );
    query.bind((write_id, word(outcome), evidence, by, now)).execute(tx).await?;
    Ok(())
}

pub(crate) fn answer(row: &DbRow) -> Result<Option<Answer>> {
    let Some(outcome) = row.maybe_word("outcome")? else { return Ok(None) };
    Ok(Some(Answer {
        outcome,
        evidence: row.try_get("evidence")?,
        by: row.try_get("answered_by")?,
        at: row.time("answered_at")?,
    }))
}
