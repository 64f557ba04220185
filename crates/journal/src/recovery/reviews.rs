//! Recording a person's answer to a review.

use super::RecoveryStore;
use crate::prelude::*;
use crate::tables::operations::{self, OperationKey};
use crate::tables::reviews::close;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Answered {
    Recorded,
    NotOpen,
    /// A run is working on the write right now, so that the answer could be out of date at once.
    InProgress,
    /// The answer to correct is not a person's, or no longer the last word on the write.
    Superseded,
}

impl RecoveryStore {
    #[transition]
    pub async fn answer_review(&self, tx: &mut Tx, id: Uuid, answer: Answer) -> Result<Answered> {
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
