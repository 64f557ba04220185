//! "Needs review": each uncertain write has at most one open entry, however many runs meet it.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use futures::FutureExt;
use reprise_model::{Answer, Note, OperationState, Page, Review, ReviewFilter, ReviewOutcome};
use uuid::Uuid;

use crate::db::columns::{Columns, Window, micros, word};
use crate::db::sql::{self, QueryBuilder};
use crate::db::{DbRow, Tx};
use crate::runs::operations;
use crate::{Journal, OperationKey, Result};

const ANSWERS_AT_ONCE: usize = 500;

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

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Answered {
    Recorded,
    NotOpen,
    /// A run is working on the write right now, so that the answer could be out of date at once.
    InProgress,
    /// The answer to correct is not a person's, or no longer the last word on the write.
    Superseded,
}

/// The answer about an operation outlives its run, and is then no longer shown.
macro_rules! select_reviews {
    ($rest:literal) => {
        concat!(
            "SELECT w.*, s.step, s.item, s.sent, r.subject, r.chain, v.name AS workflow_name,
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

impl Journal {
    pub async fn review(&self, id: Uuid) -> Result<Option<Review>> {
        let row = sql::query(select_reviews!("w.id = $1")).bind(id).fetch_optional(&self.db.readers).await?;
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
        let reviews = query.build().fetch_all(&self.db.readers).await?.iter().map(review).collect::<Result<_>>()?;
        Ok(window.page(reviews, |review| review.id))
    }

    /// How the latest doubt about each of these writes was settled, if it was.
    pub(crate) async fn latest_answers(&self, write_ids: &[String]) -> Result<HashMap<String, Answer>> {
        let mut answers = HashMap::new();
        for write_ids in write_ids.chunks(ANSWERS_AT_ONCE) {
            let mut query = QueryBuilder::new("SELECT * FROM reviews WHERE write_id IN ");
            for row in query.push_list(write_ids).push(" ORDER BY round").build().fetch_all(&self.db.readers).await? {
                let write_id = row.try_get("write_id")?;
                match answer(&row)? {
                    Some(answer) => answers.insert(write_id, answer),
                    None => answers.remove(&write_id),
                };
            }
        }
        Ok(answers)
    }

    /// It differs after every review that is opened or answered.
    pub async fn state_of_reviews(&self) -> Result<(u32, u32)> {
        Ok(sql::query_as("SELECT COUNT(*), COUNT(outcome) FROM reviews").fetch_one(&self.db.readers).await?)
    }

    pub async fn answer_review(&self, id: Uuid, answer: Answer) -> Result<Answered> {
        self.db.write(move |tx| record_answer(tx, id, answer).boxed()).await
    }
}

pub(crate) async fn open(tx: &mut Tx, run: Uuid, review: NewReview) -> Result<()> {
    sql::query(
        "INSERT INTO reviews (id, write_id, round, run, position, title, sent_at, error, operation, operation_revision,
                              in_fallback)
         SELECT $1, $2, (SELECT COUNT(*) FROM reviews WHERE write_id = $2), $3, $4, $5, $6, $7, $8, $9, $10
         WHERE ($8 IS NULL OR EXISTS (SELECT 1 FROM operations WHERE key = $8 AND revision = $9 AND doubt IS NOT NULL))
           AND NOT ($11 AND EXISTS (SELECT 1 FROM reviews WHERE write_id = $2))
         ON CONFLICT (write_id) WHERE outcome IS NULL DO UPDATE SET
           operation = COALESCE($8, reviews.operation), operation_revision = COALESCE($9, reviews.operation_revision)",
    )
    .bind(Uuid::now_v7())
    .bind(&review.write_id)
    .bind(run)
    .bind(review.position)
    .bind(&review.title)
    .bind(micros(review.sent_at))
    .bind(&review.error)
    .bind(review.operation.as_ref().map(|operation| &operation.key))
    .bind(review.operation.as_ref().map(|operation| operation.revision))
    .bind(review.in_fallback)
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
    let latest = query.bind(write_id).bind(&operation.key).bind(operation.revision).fetch_optional(tx).await?;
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
    query.bind(write_id).bind(word(outcome)).bind(evidence).bind(by).bind(micros(now)).execute(tx).await?;
    Ok(())
}

async fn record_answer(tx: &mut Tx, id: Uuid, answer: Answer) -> Result<Answered> {
    let query = sql::query("SELECT * FROM reviews WHERE id = $1 AND outcome IS NULL").bind(id);
    let Some(review) = query.fetch_optional(&mut *tx).await? else { return Ok(Answered::NotOpen) };
    let (evidence, by) = (answer.evidence.as_deref(), answer.by.as_deref());
    if let Some(operation) = OperationKey::of(&review)?
        && !settle(tx, &operation, OperationState::Uncertain, &answer, "answered").await?
    {
        return Ok(Answered::InProgress);
    }
    close(tx, answer.at, review.try_get("write_id")?, answer.outcome, evidence, by).await?;
    Ok(Answered::Recorded)
}

pub(crate) async fn settle(
    tx: &mut Tx,
    operation: &OperationKey,
    from: OperationState,
    answer: &Answer,
    verb: &str,
) -> Result<bool> {
    let (state, words) = match answer.outcome {
        ReviewOutcome::Happened => (OperationState::Completed, "It happened"),
        ReviewOutcome::DidNotHappen => (OperationState::NotDone, "It did not happen"),
    };
    let note = format!("{} {verb} “{words}”", answer.by.as_deref().unwrap_or("A person"));
    operations::settle(tx, answer.at, operation, (from, state), answer.evidence.as_deref(), &note).await
}

fn review(row: &DbRow) -> Result<Review> {
    Ok(Review {
        id: row.try_get("id")?,
        run: row.try_get("run")?,
        step: row.try_get("step")?,
        item: row.json("item")?,
        title: row.try_get("title")?,
        workflow_name: row.try_get("workflow_name")?,
        subject: row.try_get("subject")?,
        sent: row.maybe_json("sent")?,
        sent_at: row.time("sent_at")?,
        error: row.try_get("error")?,
        operation: row.try_get("operation")?,
        in_fallback: row.try_get("in_fallback")?,
        answer: answer(row)?,
        can_correct: row.try_get("can_correct")?,
        dismissal: dismissal(row)?,
    })
}

fn dismissal(row: &DbRow) -> Result<Option<Note>> {
    let Some(at) = row.maybe_time("dismissed_at")? else { return Ok(None) };
    Ok(Some(Note { by: row.try_get("dismissed_by")?, at, text: row.try_get("dismissal")?, dismissal: true }))
}

fn answer(row: &DbRow) -> Result<Option<Answer>> {
    let Some(outcome) = row.maybe_word("outcome")? else { return Ok(None) };
    Ok(Some(Answer {
        outcome,
        evidence: row.try_get("evidence")?,
        by: row.try_get("answered_by")?,
        at: row.time("answered_at")?,
    }))
}
