//! Publishing, reading, starting and previewing workflows.

use axum::Json;
use axum::body::Body;
use reprise_engine::Previewed;
use reprise_model::*;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{Routes, State};
use crate::extract::{Given, Path, Query, bytes};
use crate::problem::Answer;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(workflows))
        .routes(routes!(workflow, publish))
        .routes(routes!(outline))
        .routes(routes!(switch_alert))
        .routes(routes!(start_run))
        .routes(routes!(preview))
        .routes(routes!(actions))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Which {
    /// The default is the latest.
    version: Option<u32>,
}

/// Every workflow.
#[utoipa::path(get, path = "/workflows", responses((status = OK, body = Page<WorkflowSummary>)))]
async fn workflows(engine: State) -> Answer<Page<WorkflowSummary>> {
    Ok(Json(Page::whole(engine.workflows().await?)))
}

/// The ready-made actions, each with the fields of its form.
#[utoipa::path(get, path = "/actions", responses((status = OK, body = Page<ReadyAction>)))]
async fn actions(engine: State) -> Answer<Page<ReadyAction>> {
    Ok(Json(Page::whole(engine.actions())))
}

/// A workflow's file.
#[utoipa::path(
    get, path = "/workflows/{id}",
    params(("id" = String, Path), Which),
    responses((status = OK, body = Published))
)]
async fn workflow(engine: State, Path(id): Path<String>, Query(which): Query<Which>) -> Answer<Published> {
    Ok(Json(engine.workflow(&id, which.version).await?))
}

/// Publishes a workflow file as a new version. The file's schema is workflow.schema.json.
#[utoipa::path(
    put, path = "/workflows/{id}",
    params(("id" = String, Path)),
    request_body = Object,
    responses((status = OK, body = Published))
)]
async fn publish(engine: State, Path(id): Path<String>, file: Body) -> Answer<Published> {
    Ok(Json(engine.publish(&id, &bytes(file, limits::EVENT_BYTES, "workflow").await?).await?))
}

/// A workflow described in words.
#[utoipa::path(
    get, path = "/workflows/{id}/outline",
    params(("id" = String, Path)),
    responses((status = OK, body = Outline))
)]
async fn outline(engine: State, Path(id): Path<String>) -> Answer<Outline> {
    Ok(Json(engine.outline(&id).await?))
}

/// Publishes a new version with the failure alert on or off.
#[utoipa::path(
    put, path = "/workflows/{id}/alert",
    params(("id" = String, Path)),
    request_body = bool,
    responses((status = OK, body = Outline))
)]
async fn switch_alert(engine: State, Path(id): Path<String>, Given(on): Given<bool>) -> Answer<Outline> {
    Ok(Json(engine.switch_alert(&id, on).await?))
}

/// Queues a run with this event.
#[utoipa::path(
    post, path = "/workflows/{id}/runs",
    params(("id" = String, Path)),
    request_body = StartRun,
    responses((status = OK, body = Run))
)]
async fn start_run(engine: State, Path(id): Path<String>, Given(start): Given<StartRun>) -> Answer<Run> {
    Ok(Json(engine.start_run(&id, start).await?))
}

/// Runs the reads and shows the writes. Nothing is recorded.
#[utoipa::path(
    post, path = "/workflows/{id}/preview",
    params(("id" = String, Path)),
    request_body = StartRun,
    responses((status = OK, body = RunWithSteps))
)]
async fn preview(engine: State, Path(id): Path<String>, Given(start): Given<StartRun>) -> Answer<Previewed> {
    Ok(Json(engine.preview(&id, start).await?))
}
