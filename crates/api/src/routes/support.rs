//! Needs attention, notes, and runs charted, compared, summed up and exported.

use axum::Json;
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use reprise_model::*;
use utoipa_axum::routes;
use uuid::Uuid;

use super::{Routes, State};
use crate::extract::{Filter, Given, Path, Query};
use crate::problem::{Answer, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(attention))
        .routes(routes!(dismiss))
        .routes(routes!(add_note))
        .routes(routes!(chart))
        .routes(routes!(run_ids))
        .routes(routes!(missing_orders))
        .routes(routes!(compare_runs))
        .routes(routes!(support_summary))
        .routes(routes!(export))
}

/// The failures that nobody has put right, by cause.
#[utoipa::path(get, path = "/attention", responses((status = OK, body = Attention)))]
async fn attention(engine: State) -> Answer<Attention> {
    Ok(Json(engine.attention().await?))
}

/// Takes failures off Needs attention, with a note.
#[utoipa::path(post, path = "/attention/dismiss", request_body = Dismiss, responses((status = OK, body = Dismissed)))]
async fn dismiss(engine: State, Given(dismiss): Given<Dismiss>) -> Answer<Dismissed> {
    Ok(Json(engine.dismiss(dismiss).await?))
}

/// Adds a note to a run and its linked runs.
#[utoipa::path(
    post, path = "/runs/{id}/notes",
    params(("id" = Uuid, Path)),
    request_body = NewNote,
    responses((status = OK, body = Note))
)]
async fn add_note(engine: State, Path(id): Path<Uuid>, Given(note): Given<NewNote>) -> Answer<Note> {
    Ok(Json(engine.add_note(id, &note.text).await?))
}

/// How many runs match, and how they went over time.
#[utoipa::path(get, path = "/runs/chart", params(RunFilter), responses((status = OK, body = Chart)))]
async fn chart(engine: State, Filter(filter): Filter<RunFilter>) -> Answer<Chart> {
    Ok(Json(engine.chart(&filter).await?))
}

/// The ids of all runs that match, newest first, if they are at most 100,000.
#[utoipa::path(get, path = "/runs/ids", params(RunFilter), responses((status = OK, body = RunIds)))]
async fn run_ids(engine: State, Filter(filter): Filter<RunFilter>) -> Answer<RunIds> {
    Ok(Json(RunIds { runs: engine.run_ids(&filter).await? }))
}

/// Asks Shopify for an order of which no event has come, and says why none has.
#[utoipa::path(
    get, path = "/deliveries/missing",
    params(OrderSearch),
    responses((status = OK, body = Page<MissingOrder>))
)]
async fn missing_orders(engine: State, Query(search): Query<OrderSearch>) -> Answer<Page<MissingOrder>> {
    Ok(Json(Page::whole(engine.missing_orders(&search.q).await?)))
}

/// Two runs side by side: their events, versions, steps and tries.
#[utoipa::path(
    get, path = "/runs/{id}/compare/{other}",
    params(("id" = Uuid, Path), ("other" = Uuid, Path)),
    responses((status = OK, body = Comparison))
)]
async fn compare_runs(engine: State, Path((id, other)): Path<(Uuid, Uuid)>) -> Answer<Comparison> {
    Ok(Json(engine.compare_runs(id, other).await?))
}

/// A run as masked text.
#[utoipa::path(
    get, path = "/runs/{id}/summary",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = SupportSummary))
)]
async fn support_summary(engine: State, Path(id): Path<Uuid>) -> Answer<SupportSummary> {
    Ok(Json(engine.support_summary(id).await?))
}

/// Streams runs as CSV that is safe in a spreadsheet, or as JSON Lines.
#[utoipa::path(
    post, path = "/runs/export",
    request_body = Export,
    responses((status = OK, content((String = "text/csv"), (String = "application/jsonl"))))
)]
async fn export(engine: State, Given(export): Given<Export>) -> Result<impl IntoResponse, Refusal> {
    let content_type = if export.format == ExportFormat::Csv { "text/csv; charset=utf-8" } else { "application/jsonl" };
    Ok(([(header::CONTENT_TYPE, content_type)], Body::from_stream(engine.export(export).await?)))
}
