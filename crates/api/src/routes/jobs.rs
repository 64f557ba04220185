//! Retry jobs and manual executions.

use axum::Json;
use reprise_model::*;
use utoipa_axum::routes;
use uuid::Uuid;

use super::{Routes, State};
use crate::extract::{Given, Path, Query, Upload};
use crate::problem::Answer;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(jobs, start_job))
        .routes(routes!(retry_plan))
        .routes(routes!(start_job_from_file))
        .routes(routes!(look_at_items))
        .routes(routes!(job))
        .routes(routes!(job_items))
        .routes(routes!(pause_job))
        .routes(routes!(continue_job))
        .routes(routes!(cancel_job))
        .routes(routes!(retry_failed_plan, retry_failed))
}

/// Jobs, newest first.
#[utoipa::path(get, path = "/jobs", params(Paging), responses((status = OK, body = Page<Job>)))]
async fn jobs(engine: State, Query(paging): Query<Paging>) -> Answer<Page<Job>> {
    Ok(Json(engine.jobs(&paging).await?))
}

/// Starts a job.
#[utoipa::path(post, path = "/jobs", request_body = NewJob, responses((status = OK, body = Job)))]
async fn start_job(engine: State, Given(job): Given<NewJob>) -> Answer<Job> {
    Ok(Json(engine.start_job(job).await?))
}

/// What a retry job would do. Nothing starts.
#[utoipa::path(post, path = "/jobs/plan", request_body = RetryJob, responses((status = OK, body = RetryPlan)))]
async fn retry_plan(engine: State, Given(job): Given<RetryJob>) -> Answer<RetryPlan> {
    Ok(Json(engine.retry_plan(&job).await?))
}

/// Starts a manual execution over a file of items.
#[utoipa::path(
    post, path = "/jobs/file",
    params(ItemsUpload),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = Job))
)]
async fn start_job_from_file(engine: State, Query(upload): Query<ItemsUpload>, Upload(file): Upload) -> Answer<Job> {
    Ok(Json(engine.start_job_from_file(file.path(), upload).await?))
}

/// Checks every row of a file and shows its first items. Nothing starts.
#[utoipa::path(
    post, path = "/jobs/file/look",
    params(ItemsUpload),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = ItemsLook))
)]
async fn look_at_items(engine: State, Query(upload): Query<ItemsUpload>, Upload(file): Upload) -> Answer<ItemsLook> {
    Ok(Json(engine.look_at_items(file.path(), &upload).await?))
}

/// One job.
#[utoipa::path(get, path = "/jobs/{id}", params(("id" = Uuid, Path)), responses((status = OK, body = Job)))]
async fn job(engine: State, Path(id): Path<Uuid>) -> Answer<Job> {
    Ok(Json(engine.job(id).await?))
}

/// A job's items in order.
#[utoipa::path(
    get, path = "/jobs/{id}/items",
    params(("id" = Uuid, Path), JobItemFilter, Paging),
    responses((status = OK, body = Page<JobItem>))
)]
async fn job_items(
    engine: State,
    Path(id): Path<Uuid>,
    Query(filter): Query<JobItemFilter>,
    Query(paging): Query<Paging>,
) -> Answer<Page<JobItem>> {
    Ok(Json(engine.job_items(id, &filter, &paging).await?))
}

/// Lets the batch in progress finish, and starts no other.
#[utoipa::path(post, path = "/jobs/{id}/pause", params(("id" = Uuid, Path)), responses((status = OK, body = Job)))]
async fn pause_job(engine: State, Path(id): Path<Uuid>) -> Answer<Job> {
    Ok(Json(engine.pause_job(id).await?))
}

/// Goes on with a paused job.
#[utoipa::path(post, path = "/jobs/{id}/continue", params(("id" = Uuid, Path)), responses((status = OK, body = Job)))]
async fn continue_job(engine: State, Path(id): Path<Uuid>) -> Answer<Job> {
    Ok(Json(engine.continue_job(id).await?))
}

/// Skips the items that have not started.
#[utoipa::path(post, path = "/jobs/{id}/cancel", params(("id" = Uuid, Path)), responses((status = OK, body = Job)))]
async fn cancel_job(engine: State, Path(id): Path<Uuid>) -> Answer<Job> {
    Ok(Json(engine.cancel_job(id).await?))
}

/// What retrying the failed items would do. Nothing starts.
#[utoipa::path(
    get, path = "/jobs/{id}/retry-failed",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = RetryPlan))
)]
async fn retry_failed_plan(engine: State, Path(id): Path<Uuid>) -> Answer<RetryPlan> {
    Ok(Json(engine.retry_failed_plan(id).await?))
}

/// Starts a new job that resumes just the failed items.
#[utoipa::path(
    post, path = "/jobs/{id}/retry-failed",
    params(("id" = Uuid, Path)),
    request_body = RetryFailed,
    responses((status = OK, body = Job))
)]
async fn retry_failed(engine: State, Path(id): Path<Uuid>, Given(retry): Given<RetryFailed>) -> Answer<Job> {
    Ok(Json(engine.retry_failed(id, retry).await?))
}
