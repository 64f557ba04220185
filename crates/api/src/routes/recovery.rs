//! Run again, Resume, event retries, reviews and once-only operations.

use axum::Json;
use reprise_model::*;
use utoipa_axum::routes;
use uuid::Uuid;

use super::{Routes, State};
use crate::extract::{Given, Path, Query};
use crate::problem::Answer;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(forecast))
        .routes(routes!(run_again))
        .routes(routes!(resume_plan))
        .routes(routes!(resume))
        .routes(routes!(resume_with))
        .routes(routes!(run_edited))
        .routes(routes!(start_event_retry))
        .routes(routes!(cancel_event_retry))
        .routes(routes!(operations))
        .routes(routes!(reviews))
        .routes(routes!(answer_review))
        .routes(routes!(correct_review))
}

/// What Run again would repeat.
#[utoipa::path(
    get, path = "/runs/{id}/forecast",
    params(("id" = Uuid, Path), OnVersion),
    responses((status = OK, body = Forecast))
)]
async fn forecast(engine: State, Path(id): Path<Uuid>, Query(on): Query<OnVersion>) -> Answer<Forecast> {
    Ok(Json(engine.forecast(id, on.version.unwrap_or_default()).await?))
}

/// Runs everything again with the same event, as a new linked run.
#[utoipa::path(
    post, path = "/runs/{id}/again",
    params(("id" = Uuid, Path)),
    request_body = OnVersion,
    responses((status = OK, body = Run))
)]
async fn run_again(engine: State, Path(id): Path<Uuid>, Given(on): Given<OnVersion>) -> Answer<Run> {
    Ok(Json(engine.run_again(id, on.version.unwrap_or_default()).await?))
}

/// What Resume would carry over and run.
#[utoipa::path(
    get, path = "/runs/{id}/resume-plan",
    params(("id" = Uuid, Path), OnVersion),
    responses((status = OK, body = ResumePlan))
)]
async fn resume_plan(engine: State, Path(id): Path<Uuid>, Query(on): Query<OnVersion>) -> Answer<ResumePlan> {
    Ok(Json(engine.resume_plan(id, on.version.unwrap_or_default()).await?))
}

/// Runs the failed steps and items, and what they blocked, as a new linked run.
#[utoipa::path(
    post, path = "/runs/{id}/resume",
    params(("id" = Uuid, Path)),
    request_body = Resume,
    responses((status = OK, body = Run))
)]
async fn resume(engine: State, Path(id): Path<Uuid>, Given(resume): Given<Resume>) -> Answer<Run> {
    Ok(Json(engine.resume(id, resume).await?))
}

/// Resumes, with the values that its plan asks for.
#[utoipa::path(
    post, path = "/runs/{id}/supply",
    params(("id" = Uuid, Path)),
    request_body = Supply,
    responses((status = OK, body = Run))
)]
async fn resume_with(engine: State, Path(id): Path<Uuid>, Given(supply): Given<Supply>) -> Answer<Run> {
    Ok(Json(engine.resume_with(id, supply).await?))
}

/// Runs everything with a corrected event, as a new linked run.
#[utoipa::path(
    post, path = "/runs/{id}/edit",
    params(("id" = Uuid, Path)),
    request_body = EditedEvent,
    responses((status = OK, body = Run))
)]
async fn run_edited(engine: State, Path(id): Path<Uuid>, Given(edited): Given<EditedEvent>) -> Answer<Run> {
    Ok(Json(engine.run_edited(id, edited).await?))
}

/// Starts the pending event retry now.
#[utoipa::path(
    post, path = "/runs/{id}/event-retry/start",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = Run))
)]
async fn start_event_retry(engine: State, Path(id): Path<Uuid>) -> Answer<Run> {
    Ok(Json(engine.start_event_retry(id).await?))
}

/// Cancels the pending event retry.
#[utoipa::path(
    post, path = "/runs/{id}/event-retry/cancel",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = Run))
)]
async fn cancel_event_retry(engine: State, Path(id): Path<Uuid>) -> Answer<Run> {
    Ok(Json(engine.cancel_event_retry(id).await?))
}

/// Once-only operations, newest first.
#[utoipa::path(
    get, path = "/operations",
    params(OperationFilter, Paging),
    responses((status = OK, body = Page<Operation>))
)]
async fn operations(
    engine: State,
    Query(filter): Query<OperationFilter>,
    Query(paging): Query<Paging>,
) -> Answer<Page<Operation>> {
    Ok(Json(engine.operations(&filter, &paging).await?))
}

/// Writes that may or may not have happened.
#[utoipa::path(get, path = "/reviews", params(ReviewFilter, Paging), responses((status = OK, body = Page<Review>)))]
async fn reviews(
    engine: State,
    Query(filter): Query<ReviewFilter>,
    Query(paging): Query<Paging>,
) -> Answer<Page<Review>> {
    Ok(Json(engine.reviews(&filter, &paging).await?))
}

/// Says whether a write happened.
#[utoipa::path(
    post, path = "/reviews/{id}",
    params(("id" = Uuid, Path)),
    request_body = AnswerReview,
    responses((status = OK, body = Reviewed))
)]
async fn answer_review(engine: State, Path(id): Path<Uuid>, Given(answer): Given<AnswerReview>) -> Answer<Reviewed> {
    Ok(Json(engine.answer_review(id, answer).await?))
}

/// Corrects a person's answer. The earlier one stays on the record.
#[utoipa::path(
    post, path = "/reviews/{id}/correct",
    params(("id" = Uuid, Path)),
    request_body = AnswerReview,
    responses((status = OK, body = Reviewed))
)]
async fn correct_review(engine: State, Path(id): Path<Uuid>, Given(answer): Given<AnswerReview>) -> Answer<Reviewed> {
    Ok(Json(engine.correct_review(id, answer).await?))
}
