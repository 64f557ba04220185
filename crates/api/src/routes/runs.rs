//! Runs, their rows, and the deliveries that started them.

use std::time::Duration;

use axum::Json;
use axum::http::header;
use axum::response::IntoResponse;
use reprise_engine::ShownStep;
use reprise_model::*;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;
use uuid::Uuid;

use super::{Routes, State};
use crate::extract::{Filter, Path, Query};
use crate::problem::{Answer, Refusal};

const LONGEST_POLL: Duration = Duration::from_secs(25);

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(changes))
        .routes(routes!(runs))
        .routes(routes!(run))
        .routes(routes!(overview))
        .routes(routes!(event))
        .routes(routes!(steps))
        .routes(routes!(step_detail))
        .routes(routes!(cancel_run))
        .routes(routes!(deliveries))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Seen {
    after: Option<u32>,
}

/// Answers as soon as anything has been recorded since `after`, or after 25 seconds.
#[utoipa::path(get, path = "/changes", params(Seen), responses((status = OK, body = Revision)))]
async fn changes(engine: State, Query(seen): Query<Seen>) -> Answer<Revision> {
    Ok(Json(Revision { revision: engine.revision_after(seen.after, LONGEST_POLL).await }))
}

/// Runs, newest first.
#[utoipa::path(get, path = "/runs", params(RunFilter, Paging), responses((status = OK, body = Page<Run>)))]
async fn runs(engine: State, Filter(filter): Filter<RunFilter>, Query(paging): Query<Paging>) -> Answer<Page<Run>> {
    Ok(Json(engine.runs(&filter, &paging).await?))
}

/// One run.
#[utoipa::path(get, path = "/runs/{id}", params(("id" = Uuid, Path)), responses((status = OK, body = Run)))]
async fn run(engine: State, Path(id): Path<Uuid>) -> Answer<Run> {
    Ok(Json(engine.run(id).await?))
}

/// A run with its explanation and its linked runs.
#[utoipa::path(
    get, path = "/runs/{id}/overview",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = RunOverview))
)]
async fn overview(engine: State, Path(id): Path<Uuid>) -> Answer<RunOverview> {
    Ok(Json(engine.overview(id).await?))
}

/// The event's exact bytes.
#[utoipa::path(get, path = "/runs/{id}/event", params(("id" = Uuid, Path)), responses((status = OK, body = Object)))]
async fn event(engine: State, Path(id): Path<Uuid>) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CONTENT_TYPE, "application/json")], engine.event(id).await?))
}

/// A run's rows in order, one for every step and item. A page ends early once its payloads come to 8 MB.
#[utoipa::path(
    get, path = "/runs/{id}/steps",
    params(("id" = Uuid, Path), StepFilter, Paging),
    responses((status = OK, body = Page<Step>))
)]
async fn steps(
    engine: State,
    Path(id): Path<Uuid>,
    Query(filter): Query<StepFilter>,
    Query(paging): Query<Paging>,
) -> Answer<Page<ShownStep>> {
    Ok(Json(engine.steps(id, &filter, &paging).await?))
}

/// What one row sent and got back, as text.
#[utoipa::path(
    get, path = "/runs/{id}/steps/{position}",
    params(("id" = Uuid, Path), ("position" = u32, Path)),
    responses((status = OK, body = StepDetail))
)]
async fn step_detail(engine: State, Path((id, position)): Path<(Uuid, u32)>) -> Answer<StepDetail> {
    Ok(Json(engine.step_detail(id, position).await?))
}

/// Cancels a run, and answers once it has ended.
#[utoipa::path(post, path = "/runs/{id}/cancel", params(("id" = Uuid, Path)), responses((status = OK, body = Run)))]
async fn cancel_run(engine: State, Path(id): Path<Uuid>) -> Answer<Run> {
    Ok(Json(engine.cancel_run(id).await?))
}

/// Every webhook that came, refused ones too, newest first.
#[utoipa::path(
    get, path = "/deliveries",
    params(DeliveryFilter, Paging),
    responses((status = OK, body = Page<Delivery>))
)]
async fn deliveries(
    engine: State,
    Query(filter): Query<DeliveryFilter>,
    Query(paging): Query<Paging>,
) -> Answer<Page<Delivery>> {
    Ok(Json(engine.deliveries(&filter, &paging).await?))
}
