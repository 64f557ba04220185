//! Many reviews at once: answered together, held against a pasted list, or left to a lookup.

mod list;

use futures::{StreamExt, TryStreamExt, stream};
use reprise_journal::RunReader;

use super::reviews::refusal;
use super::{Jobs, Recover};
use crate::base::{About, Base};
use crate::prelude::*;

/// They share their commits.
const ANSWERED_AT_ONCE: usize = 16;

/// The open reviews, as a queue to work through.
pub struct ReviewQueue {
    runs: RunReader,
    recover: Recover,
    jobs: Jobs,
}

impl ReviewQueue {
    pub(crate) fn new(base: &Base, recover: Recover, jobs: Jobs) -> Self {
        Self { runs: base.journal.runs.clone(), recover, jobs }
    }

    pub async fn groups(&self) -> Result<Vec<ReviewGroup>> {
        let mut groups = self.runs.review_groups().await?;
        for group in &mut groups {
            let latest = self.recover.versions.latest(&group.workflow).await?;
            let step = latest.workflow.index().get(group.step.as_str()).and_then(|it| it.step.effect());
            group.has_lookup = step.is_some_and(|step| step.settle().is_some());
        }
        Ok(groups)
    }

    /// Every answer is checked before any is recorded.
    pub async fn answer(&self, AnswerReviews { answers, by, resume }: AnswerReviews) -> Result<ReviewsAnswered> {
        if !(1..=limits::REVIEWS_AT_ONCE).contains(&answers.len()) {
            return Err(Error::Invalid("At answers: there must be from 1 to 10,000.".to_owned()));
        }
        let mut checked = Vec::new();
        for ReviewAnswer { review, outcome, evidence } in answers {
            let answer = self.recover.answer(&AnswerReview { outcome, evidence, by: by.clone(), resume })?;
            let Review { id, run, subject, .. } = self.recover.history.review(review).await?;
            checked.push((ReviewRemark { review: id, subject, remark: None }, run, answer));
        }
        let record = async |(review, run, answer): (ReviewRemark, Uuid, Answer)| {
            let (outcome, recorded) = (answer.outcome, self.recover.store.answer_review(review.review, answer).await?);
            Result::<_>::Ok((ReviewRemark { remark: refusal(recorded).map(str::to_owned), ..review }, run, outcome))
        };
        let recording: Vec<_> = checked.into_iter().map(record).collect();
        let recorded: Vec<_> = stream::iter(recording).buffered(ANSWERED_AT_ONCE).try_collect().await?;
        let (answered, refused): (Vec<_>, Vec<_>) =
            recorded.into_iter().partition(|(review, ..)| review.remark.is_none());

        let mut job = None;
        if !answered.is_empty() {
            let happened = answered.iter().filter(|(.., outcome)| *outcome == ReviewOutcome::Happened).count();
            let reviews = words::count(answered.len(), "review", "reviews");
            let what = format!("Answered {reviews}: {happened} happened, and {} did not", answered.len() - happened);
            self.recover.actor.audit(what, About::Nothing).await;
            if resume == Some(true) {
                job = Some(self.resume(answered.iter().map(|(_, run, _)| *run).collect()).await?);
            }
        }
        let refused = refused.into_iter().map(|(review, ..)| review).collect();
        Ok(ReviewsAnswered { answered: answered.len() as u32, refused, job })
    }

    pub async fn match_list(&self, PastedList { text, filter }: PastedList) -> Result<ListMatch> {
        list::hold_against(&text, &self.open(filter.unwrap_or_default()).await?)
    }

    /// A resume asks the lookup first, and sends only what that does not find.
    pub async fn look_up(&self, filter: &ReviewFilter) -> Result<Job> {
        let (groups, mut reviews) = (self.groups().await?, self.open(filter.clone()).await?);
        reviews.retain(|it| {
            groups.iter().any(|group| group.has_lookup && (&group.workflow, &group.step) == (&it.workflow, &it.step))
        });
        if reviews.is_empty() {
            return Err(Error::Conflict(
                "None of these steps has a lookup. Add one under “Only once”, and publish.".to_owned(),
            ));
        }
        self.resume(reviews.iter().map(|review| review.run).collect()).await
    }

    async fn open(&self, filter: ReviewFilter) -> Result<Vec<Review>> {
        let reviews = self.recover.history.all_reviews(&ReviewFilter { answered: None, ..filter }).await?;
        if reviews.is_empty() {
            Err(Error::Conflict("None of these reviews is open any more.".to_owned()))
        } else {
            Ok(reviews)
        }
    }

    async fn resume(&self, runs: Vec<Uuid>) -> Result<Job> {
        self.jobs.start_job(NewJob::Retry(RetryJob { runs: Some(runs), ..RetryJob::default() })).await
    }
}
