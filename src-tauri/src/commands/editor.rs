//! The editor.

use anyhow::Context;
use reprise_model::*;
use tauri::Window;
use uuid::Uuid;

use super::app::choose_place;
use super::{Engine, Result};
use crate::host::problem;

#[tauri::command]
#[specta::specta]
pub async fn workflow_cards(engine: Engine) -> Result<Page<WorkflowCard>> {
    engine.workflow_cards().await
}

#[tauri::command]
#[specta::specta]
pub async fn choices(engine: Engine) -> Result<Choices> {
    engine.choices().await
}

#[tauri::command]
#[specta::specta]
pub async fn new_workflow(engine: Engine, workflow: NewWorkflow, key: String) -> Result<SavedDraft> {
    engine.new_workflow(&workflow, Some(&key)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_workflow_state(engine: Engine, id: String, state: WorkflowState) -> Result<WorkflowCard> {
    engine.set_workflow_state(&id, state).await
}

#[tauri::command]
#[specta::specta]
pub async fn editing(engine: Engine, id: String) -> Result<Editing> {
    engine.editing(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_draft(engine: Engine, id: String, save: SaveDraft) -> Result<SavedDraft> {
    engine.save_draft(&id, &save).await
}

#[tauri::command]
#[specta::specta]
pub async fn discard_draft(engine: Engine, id: String, draft: SeenDraft) -> Result<()> {
    engine.discard_draft(&id, draft).await
}

#[tauri::command]
#[specta::specta]
pub async fn publish_draft(engine: Engine, id: String, draft: SeenDraft) -> Result<PublishedDraft> {
    engine.publish_draft(&id, &PublishDraft { draft, author: None }).await
}

#[tauri::command]
#[specta::specta]
pub async fn check(engine: Engine, id: String, file: String) -> Result<Checkup> {
    engine.check(&id, file).await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_file(engine: Engine, id: String, preview: PreviewFile) -> Result<FilePreview> {
    engine.preview_file(&id, &preview).await
}

#[tauri::command]
#[specta::specta]
pub async fn test_lookup(engine: Engine, test: TestLookup) -> Result<LookupTest> {
    engine.test_lookup(&test).await
}

#[tauri::command]
#[specta::specta]
pub async fn examples(engine: Engine, id: String, trigger: String) -> Result<Page<Example>> {
    engine.examples(&id, trigger).await
}

#[tauri::command]
#[specta::specta]
pub async fn actions(engine: Engine) -> Result<Page<ReadyAction>> {
    engine.actions().await
}

#[tauri::command]
#[specta::specta]
pub async fn shop_schema(engine: Engine, connection: Option<String>) -> Result<String> {
    Ok(String::from_utf8_lossy(&engine.shop_schema(connection.as_deref()).await?).into_owned())
}

#[tauri::command]
#[specta::specta]
pub async fn workflow_versions(engine: Engine, id: String) -> Result<Page<VersionEntry>> {
    engine.workflow_versions(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn version_file(engine: Engine, id: String, version: u32) -> Result<String> {
    Ok(engine.workflow(&id, Some(version)).await?.workflow.to_string())
}

#[tauri::command]
#[specta::specta]
pub async fn version_in_words(engine: Engine, id: String, version: u32) -> Result<Page<Section>> {
    engine.version_in_words(&id, version).await
}

#[tauri::command]
#[specta::specta]
pub async fn compare(engine: Engine, files: FilePair) -> Result<Page<Difference>> {
    engine.compare(&files).await
}

#[tauri::command]
#[specta::specta]
pub async fn step_health(engine: Engine, id: String) -> Result<Page<StepHealth>> {
    engine.step_health(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_path(engine: Engine, id: Uuid) -> Result<RunPath> {
    engine.run_path(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_outputs(engine: Engine, id: Uuid) -> Result<Page<Fact>> {
    engine.run_outputs(id).await
}

/// Starts a run of the latest version by hand. The event is JSON as text.
#[tauri::command]
#[specta::specta]
pub async fn start_run(engine: Engine, id: String, event: String, shop: Option<String>) -> Result<Run> {
    engine.start_run(&id, &StartRun { event: event_from(&event)?, shop }).await
}

/// Runs a run's workflow with a corrected event, in its chain. The event is JSON as text.
#[tauri::command]
#[specta::specta]
pub async fn run_edited(engine: Engine, id: Uuid, event: String, key: String) -> Result<Run> {
    engine.run_edited(id, &EditedEvent { event: event_from(&event)? }, Some(&key)).await
}

fn event_from(text: &str) -> Result<Box<serde_json::value::RawValue>> {
    let event = serde_json::from_str(text).context("The event is not valid JSON");
    event.map_err(|error| problem("The run was not started", &error))
}

/// Saves a workflow's file where the person chooses in the system's dialog.
#[tauri::command]
#[specta::specta]
pub async fn export_workflow(engine: Engine, window: Window, id: String, draft: Option<String>) -> Result<()> {
    let file = match draft {
        Some(draft) => engine.export_file(draft).await?,
        None => engine.export_workflow(&id).await?,
    };
    let Some(path) = choose_place(&window, &format!("{id}.json")).await else { return Ok(()) };
    let written = tokio::fs::write(&path, file).await;
    written
        .with_context(|| format!("{} could not be written", path.display()))
        .map_err(|error| problem("The workflow was not exported", &error))
}
