//! Correcting a person's answer to a review, and taking back what runs have concluded from it.

use super::RecoveryStore;
use super::reviews::{Answered, settle};
use crate::prelude::*;
use crate::tables::attention;
use crate::tables::operations::OperationKey;
use crate::tables::reviews::{self, select_reviews};

/// Rows that went by the earlier answer no longer count, so a resume comes to the write afresh.
macro_rules! overturn {
    ($rows:literal) => {
        sql::query_scalar::<Uuid>(concat!(
            "UPDATE steps SET overturned = TRUE WHERE evidence_only AND started_at IS NULL AND ",
            $rows,
            " RETURNING run"
        ))
    };
}

impl RecoveryStore {
    /// The earlier answer stays on the record, and this one follows it as the review `new_id`.
    #[transition]
    pub async fn correct_review(&self, tx: &mut Tx, id: Uuid, new_id: Uuid, answer: Answer) -> Result<Answered> {
        let review = sql::query(select_reviews!("w.id = $1")).bind(id).fetch_optional(&mut *tx).await?;
        let Some(review) = review.filter(|it| it.try_get("can_correct").is_ok_and(|can| can)) else {
            return Ok(Answered::Superseded);
        };
        let (chain, operation) = (review.try_get::<Uuid, _>("chain")?, OperationKey::of(&review)?);
        let newest = sql::query("SELECT id, status FROM runs WHERE chain = $1 AND next_run IS NULL").bind(chain);
        let newest = newest.fetch_one(&mut *tx).await?;
        if !newest.word::<RunStatus>("status")?.is_finished() {
            return Ok(Answered::InProgress);
        }
        let mut settled = None;
        if let Some(operation) = &operation {
            let query = sql::query("SELECT * FROM operations WHERE key = $1 AND revision = $2");
            let record = query.bind((&operation.key, operation.revision)).fetch_one(&mut *tx).await?;
            let is_by_word =
                record.try_get("evidence_only")? && record.maybe_word("recovery")? == Some(Recovery::Review);
            match record.word("state")? {
                OperationState::InProgress => return Ok(Answered::InProgress),
                OperationState::Uncertain => return Ok(Answered::Superseded),
                // It has been sent since, and that went through.
                OperationState::Completed if !is_by_word => {}
                state => {
                    settle(tx, operation, state, &answer, "corrected the answer to").await?;
                    settled = Some(operation);
                }
            }
        }
        let follows = sql::query(
            "INSERT INTO reviews (id, write_id, round, run, position, title, sent_at, error, operation, operation_revision,
                                  in_fallback)
             SELECT $2, write_id, round + 1, run, position, title, sent_at, error, operation, operation_revision, in_fallback
             FROM reviews WHERE id = $1",
        );
        follows.bind((id, new_id)).execute(&mut *tx).await?;
        let (evidence, by) = (answer.evidence.as_deref(), answer.by.as_deref());
        reviews::close(tx, answer.at, review.try_get("write_id")?, answer.outcome, evidence, by).await?;

        reopen_own_chain(tx, &review, &newest, &answer).await?;
        if let Some(operation) = settled {
            reopen_those_that_skipped(tx, operation, &answer).await?;
        }
        Ok(Answered::Recorded)
    }
}

async fn reopen_own_chain(tx: &mut Tx, review: &DbRow, newest: &DbRow, answer: &Answer) -> Result<()> {
    let rows =
        overturn!("run IN (SELECT id FROM runs WHERE chain = $1) AND ((step = $2 AND item = $3) OR operation = $4)")
            .bind((review.try_get::<Uuid, _>("chain")?, review.try_get::<&str, _>("step")?))
            .bind((review.try_get::<&str, _>("item")?, OperationKey::of(review)?.map(|operation| operation.key)));
    let went_by_it = rows.fetch_all(&mut *tx).await?.contains(&newest.try_get("id")?);
    let is_undone = went_by_it || newest.word::<RunStatus>("status")? != RunStatus::Succeeded;
    if answer.outcome == ReviewOutcome::DidNotHappen && is_undone {
        attention::reopen(tx, review.try_get("run")?, answer.at).await?;
    }
    Ok(())
}

/// Other events have taken the operation as done, and the chain that was asked may never come to it again.
async fn reopen_those_that_skipped(tx: &mut Tx, operation: &OperationKey, answer: &Answer) -> Result<()> {
    let rows = overturn!("operation = $1 AND operation_revision = $2 AND NOT overturned");
    let runs = rows.bind((&operation.key, operation.revision)).fetch_all(&mut *tx).await?;
    for run in runs.into_iter().filter(|_| answer.outcome == ReviewOutcome::DidNotHappen) {
        let is_newest = sql::query("SELECT 1 FROM runs WHERE id = $1 AND next_run IS NULL").bind(run);
        if is_newest.fetch_optional(&mut *tx).await?.is_some() {
            attention::reopen(tx, run, answer.at).await?;
        }
    }
    Ok(())
}
