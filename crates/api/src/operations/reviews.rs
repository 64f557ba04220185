//! The writes that may or may not have happened: one at a time, or many at once.

use super::*;

/// Writes that may or may not have happened.
#[operation(GET "/reviews", role = Viewer, reads(Runs, Workflows))]
async fn reviews(engine: &Engine, #[query] filter: ReviewFilter, #[query] paging: Paging) -> Result<Page<Review>> {
    engine.history().reviews(&filter, &paging).await
}

/// Says whether a write happened.
#[operation(POST "/reviews/{id}", role = Support)]
async fn answer_review(engine: &Engine, id: Uuid, #[body] answer: AnswerReview) -> Result<Reviewed> {
    engine.recover().answer_review(id, answer).await
}

/// Corrects a person's answer. The earlier one stays on the record.
#[operation(POST "/reviews/{id}/correct", role = Support)]
async fn correct_review(engine: &Engine, id: Uuid, #[body] answer: AnswerReview) -> Result<Reviewed> {
    engine.recover().correct_review(id, answer).await
}

/// The steps that have open reviews.
#[operation(GET "/reviews/groups", role = Viewer, reads(Runs, Workflows))]
async fn review_groups(engine: &Engine) -> Result<Page<ReviewGroup>> {
    engine.review_queue().groups().await.map(Page::whole)
}

/// Answers many reviews. One that cannot be answered does not hold up the rest.
#[operation(POST "/reviews", role = Support)]
async fn answer_reviews(engine: &Engine, #[body] answers: AnswerReviews) -> Result<ReviewsAnswered> {
    engine.review_queue().answer(answers).await
}

/// Holds a pasted list against the open reviews of one step. Nothing is answered.
#[operation(POST "/reviews/match", role = Viewer, reads(Runs))]
async fn match_reviews(engine: &Engine, #[body] list: PastedList) -> Result<ListMatch> {
    engine.review_queue().match_list(list).await
}

/// Starts a job that resumes the runs of these reviews, so that their step's lookup settles them.
#[operation(POST "/reviews/look-up", role = Support, keyed)]
async fn look_up_reviews(engine: &Engine, #[body] filter: ReviewFilter) -> Result<Job> {
    engine.review_queue().look_up(&filter).await
}

/// The reviews that match, as CSV that is safe in a spreadsheet.
#[operation(POST "/reviews/export", role = Viewer, reads(), content((String = "text/csv")))]
async fn export_reviews(engine: &Engine, #[body] filter: ReviewFilter) -> Result<Download> {
    Ok(Download::csv(engine.reports().export_reviews(&filter).await?))
}
