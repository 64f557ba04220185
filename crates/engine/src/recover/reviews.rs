//! Reviews: a person says whether an uncertain write happened.

use reprise_journal::Answered;

use super::Recover;
use crate::prelude::*;

const LONGEST_TEXT: usize = 500;

impl Recover {
    pub async fn answer_review(&self, id: Uuid, given: AnswerReview) -> Result<Reviewed> {
        self.history.review(id).await?;
        let recorded = self.store.answer_review(id, self.answer(&given)?).await?;
        self.reviewed(id, recorded, "Answered", &given).await
    }

    /// Returns the new answer. The one that it corrects stays on the record.
    pub async fn correct_review(&self, id: Uuid, given: AnswerReview) -> Result<Reviewed> {
        let (earlier, answer, new_id) = (self.history.review(id).await?.answer, self.answer(&given)?, Uuid::now_v7());
        if earlier.is_some_and(|earlier| (earlier.outcome, &earlier.evidence) == (answer.outcome, &answer.evidence)) {
            return Err(Error::Conflict("That is the answer already.".to_owned()));
        }
        let recorded = self.store.correct_review(id, new_id, answer).await?;
        self.reviewed(new_id, recorded, "Corrected an answer to say", &given).await
    }

    pub(super) fn answer(&self, given: &AnswerReview) -> Result<Answer> {
        Ok(Answer {
            outcome: given.outcome,
            evidence: tidy("evidence", &given.evidence)?
                .filter(|_| given.outcome == ReviewOutcome::Happened)
                .map(|evidence| self.vault.unlocked().mask.line(&evidence)),
            by: Some(self.actor.signature(tidy("by", &given.by)?).unwrap_or_else(|| self.actor.name())),
            at: self.clock.now(),
        })
    }

    async fn reviewed(&self, id: Uuid, recorded: Answered, verb: &str, given: &AnswerReview) -> Result<Reviewed> {
        if let Some(refusal) = refusal(recorded) {
            return Err(Error::Conflict(refusal.to_owned()));
        }
        let review = self.history.review(id).await?;
        let answered = if given.outcome == ReviewOutcome::Happened { "happened" } else { "did not happen" };
        self.actor
            .audited(&format!("{verb} that “{}” {answered} for", review.title), self.history.run(review.run).await?)
            .await;
        let (resumed, not_resumed) = match given.resume {
            Some(true) => match self.resume_if_safe(review.run).await {
                Ok(resumed) => (Some(resumed), None),
                Err(error) => (None, Some(error.to_string())),
            },
            _ => (None, None),
        };
        Ok(Reviewed { review, resumed, not_resumed })
    }
}

fn tidy(field: &str, text: &Option<String>) -> Result<Option<String>> {
    match text.as_deref().map(str::trim) {
        None | Some("") => Ok(None),
        Some(text) if text.chars().count() <= LONGEST_TEXT => Ok(Some(text.to_owned())),
        Some(_) => Err(Error::Invalid(format!("At {field}: it must be at most {LONGEST_TEXT} characters long."))),
    }
}

pub(super) fn refusal(recorded: Answered) -> Option<&'static str> {
    match recorded {
        Answered::Recorded => None,
        Answered::NotOpen => Some("This review has been answered already."),
        Answered::InProgress => Some("A run is working on this right now. Look again once it has ended."),
        Answered::Superseded => Some("Only a person's answer can be corrected, and only the latest about a write."),
    }
}
