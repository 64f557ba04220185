//! Drafts, versions, and what the editor asks about a workflow that is being written.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use reprise_model::*;
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;
use utoipa_axum::routes;
use uuid::Uuid;

use super::{Routes, State};
use crate::Refusal;
use crate::extract::{Given, Path, Query};
use crate::problem::Answer;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(workflow_cards, new_workflow))
        .routes(routes!(choices))
        .routes(routes!(compare))
        .routes(routes!(test_lookup))
        .routes(routes!(shop_schema))
        .routes(routes!(editing, save_draft))
        .routes(routes!(discard_draft))
        .routes(routes!(publish_draft))
        .routes(routes!(check))
        .routes(routes!(preview_file))
        .routes(routes!(examples))
        .routes(routes!(set_workflow_state))
        .routes(routes!(workflow_versions))
        .routes(routes!(step_health))
        .routes(routes!(export_workflow))
        .routes(routes!(export_file))
        .routes(routes!(version_in_words))
        .routes(routes!(run_path))
        .routes(routes!(run_outputs))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WhichShop {
    /// The default is any connected shop.
    connection: Option<String>,
}

/// Every workflow, also those that are only a draft, with how its runs have gone.
#[utoipa::path(get, path = "/editor/workflows", responses((status = OK, body = Page<WorkflowCard>)))]
async fn workflow_cards(engine: State) -> Answer<Page<WorkflowCard>> {
    Ok(Json(Page::whole(engine.workflow_cards().await?)))
}

/// Starts a workflow as a draft.
#[utoipa::path(
    post, path = "/editor/workflows",
    request_body = NewWorkflow,
    responses((status = OK, body = SavedDraft))
)]
async fn new_workflow(engine: State, Given(new): Given<NewWorkflow>) -> Answer<SavedDraft> {
    Ok(Json(engine.new_workflow(new).await?))
}

/// The topics, time zones and templates.
#[utoipa::path(get, path = "/editor/choices", responses((status = OK, body = Choices)))]
async fn choices(engine: State) -> Json<Choices> {
    Json(engine.choices())
}

/// The differences between two workflow files, in words.
#[utoipa::path(
    post, path = "/editor/compare",
    request_body = FilePair,
    responses((status = OK, body = Page<Difference>))
)]
async fn compare(engine: State, Given(files): Given<FilePair>) -> Answer<Page<Difference>> {
    Ok(Json(Page::whole(engine.compare(&files)?)))
}

/// Runs a step's lookup for its newest completed operation.
#[utoipa::path(
    post, path = "/editor/lookup-test",
    request_body = TestLookup,
    responses((status = OK, body = LookupTest))
)]
async fn test_lookup(engine: State, Given(test): Given<TestLookup>) -> Answer<LookupTest> {
    Ok(Json(engine.test_lookup(test).await?))
}

/// A shop's answer to GraphQL's introspection query.
#[utoipa::path(get, path = "/editor/shop-schema", params(WhichShop), responses((status = OK, body = Object)))]
async fn shop_schema(engine: State, Query(which): Query<WhichShop>) -> Answer<Value> {
    Ok(Json(engine.shop_schema(which.connection).await?))
}

/// A workflow's latest version and its drafts.
#[utoipa::path(
    get, path = "/workflows/{id}/drafts",
    params(("id" = String, Path)),
    responses((status = OK, body = Editing))
)]
async fn editing(engine: State, Path(id): Path<String>) -> Answer<Editing> {
    Ok(Json(engine.editing(&id).await?))
}

/// Saves a draft. A stale save is kept beside the other one, and the answer names the conflict.
#[utoipa::path(
    post, path = "/workflows/{id}/drafts",
    params(("id" = String, Path)),
    request_body = SaveDraft,
    responses((status = OK, body = SavedDraft))
)]
async fn save_draft(engine: State, Path(id): Path<String>, Given(save): Given<SaveDraft>) -> Answer<SavedDraft> {
    Ok(Json(engine.save_draft(&id, save).await?))
}

/// Discards a draft, unless it has changed since it was seen.
#[utoipa::path(
    post, path = "/workflows/{id}/drafts/discard",
    params(("id" = String, Path)),
    request_body = SeenDraft,
    responses((status = NO_CONTENT))
)]
async fn discard_draft(
    engine: State,
    Path(id): Path<String>,
    Given(seen): Given<SeenDraft>,
) -> Result<StatusCode, Refusal> {
    engine.discard_draft(&id, seen).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Publishes a draft. The answer is 422 while it has errors, and 409 when a newer version exists.
#[utoipa::path(
    post, path = "/workflows/{id}/drafts/publish",
    params(("id" = String, Path)),
    request_body = PublishDraft,
    responses((status = OK, body = PublishedDraft))
)]
async fn publish_draft(
    engine: State,
    Path(id): Path<String>,
    Given(publish): Given<PublishDraft>,
) -> Answer<PublishedDraft> {
    Ok(Json(engine.publish_draft(&id, publish).await?))
}

/// Every problem in a file, and advice. Nothing is saved.
#[utoipa::path(
    post, path = "/workflows/{id}/drafts/check",
    params(("id" = String, Path)),
    request_body = FileToCheck,
    responses((status = OK, body = Checkup))
)]
async fn check(engine: State, Path(id): Path<String>, Given(given): Given<FileToCheck>) -> Answer<Checkup> {
    Ok(Json(engine.check(&id, &given.file).await?))
}

/// Previews a file that has not been published.
#[utoipa::path(
    post, path = "/workflows/{id}/drafts/preview",
    params(("id" = String, Path)),
    request_body = PreviewFile,
    responses((status = OK, body = FilePreview))
)]
async fn preview_file(
    engine: State,
    Path(id): Path<String>,
    Given(preview): Given<PreviewFile>,
) -> Answer<FilePreview> {
    Ok(Json(engine.preview_file(&id, preview).await?))
}

/// Past and sample events for the trigger in the body.
#[utoipa::path(
    post, path = "/workflows/{id}/examples",
    params(("id" = String, Path)),
    request_body = Object,
    responses((status = OK, body = Page<Example>))
)]
async fn examples(engine: State, Path(id): Path<String>, Given(trigger): Given<Value>) -> Answer<Page<Example>> {
    Ok(Json(Page::whole(engine.examples(&id, trigger).await?)))
}

/// Switches a workflow on or off, or archives it.
#[utoipa::path(
    put, path = "/workflows/{id}/state",
    params(("id" = String, Path)),
    request_body = WorkflowState,
    responses((status = OK, body = WorkflowCard))
)]
async fn set_workflow_state(
    engine: State,
    Path(id): Path<String>,
    Given(state): Given<WorkflowState>,
) -> Answer<WorkflowCard> {
    Ok(Json(engine.set_workflow_state(&id, state).await?))
}

/// A workflow's versions, newest first.
#[utoipa::path(
    get, path = "/workflows/{id}/versions",
    params(("id" = String, Path)),
    responses((status = OK, body = Page<VersionEntry>))
)]
async fn workflow_versions(engine: State, Path(id): Path<String>) -> Answer<Page<VersionEntry>> {
    Ok(Json(Page::whole(engine.workflow_versions(&id).await?)))
}

/// How often each step has failed in the last 100 runs.
#[utoipa::path(
    get, path = "/workflows/{id}/health",
    params(("id" = String, Path)),
    responses((status = OK, body = Page<StepHealth>))
)]
async fn step_health(engine: State, Path(id): Path<String>) -> Answer<Page<StepHealth>> {
    Ok(Json(Page::whole(engine.step_health(&id).await?)))
}

/// A workflow's file, with no secret in it.
#[utoipa::path(
    get, path = "/workflows/{id}/export",
    params(("id" = String, Path)),
    responses((status = OK, body = Object))
)]
async fn export_workflow(engine: State, Path(id): Path<String>) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CONTENT_TYPE, "application/json")], engine.export_workflow(&id).await?))
}

/// A draft, or any other workflow file, as it is exported.
#[utoipa::path(post, path = "/editor/export", request_body = FileToCheck, responses((status = OK, body = Object)))]
async fn export_file(engine: State, Given(given): Given<FileToCheck>) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CONTENT_TYPE, "application/json")], engine.export_file(&given.file)?))
}

/// A version's settings and steps, field by field.
#[utoipa::path(
    get, path = "/workflows/{id}/versions/{version}/words",
    params(("id" = String, Path), ("version" = u32, Path)),
    responses((status = OK, body = Page<Section>))
)]
async fn version_in_words(engine: State, Path((id, version)): Path<(String, u32)>) -> Answer<Page<Section>> {
    Ok(Json(Page::whole(engine.version_in_words(&id, version).await?)))
}

/// The way that a run took through its workflow.
#[utoipa::path(get, path = "/runs/{id}/path", params(("id" = Uuid, Path)), responses((status = OK, body = RunPath)))]
async fn run_path(engine: State, Path(id): Path<Uuid>) -> Answer<RunPath> {
    Ok(Json(engine.run_path(id).await?))
}

/// Each step's id, with its first output as text.
#[utoipa::path(
    get, path = "/runs/{id}/outputs",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = Page<Fact>))
)]
async fn run_outputs(engine: State, Path(id): Path<Uuid>) -> Answer<Page<Fact>> {
    Ok(Json(Page::whole(engine.run_outputs(id).await?)))
}
