//! Runs, their rows, and the ways to get a failed one done.

use reprise_model::*;
use uuid::Uuid;

use super::{Engine, Result};

#[tauri::command]
#[specta::specta]
pub async fn changes(engine: Engine, after: Option<u32>) -> Result<Revision> {
    engine.changes(after).await
}

#[tauri::command]
#[specta::specta]
pub async fn runs(engine: Engine, filter: RunFilter, paging: Paging) -> Result<Page<Run>> {
    engine.runs(&filter, &paging).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_overview(engine: Engine, id: Uuid) -> Result<RunOverview> {
    engine.run_overview(id).await
}

/// The event as text, because JavaScript would round its ids.
#[tauri::command]
#[specta::specta]
pub async fn run_event(engine: Engine, id: Uuid) -> Result<String> {
    Ok(String::from_utf8_lossy(&engine.run_event(id).await?).into_owned())
}

#[tauri::command]
#[specta::specta]
pub async fn step_rows(engine: Engine, run: Uuid, from: u32, limit: u32) -> Result<Page<StepRow>> {
    engine.step_rows(run, from, limit).await
}

#[tauri::command]
#[specta::specta]
pub async fn step_detail(engine: Engine, run: Uuid, position: u32) -> Result<StepDetail> {
    engine.step_detail(run, position).await
}

#[tauri::command]
#[specta::specta]
pub async fn cancel_run(engine: Engine, id: Uuid) -> Result<Run> {
    engine.cancel_run(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn forecast(engine: Engine, id: Uuid, version: OnVersion) -> Result<Forecast> {
    engine.forecast(id, version).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_again(engine: Engine, id: Uuid, version: OnVersion, key: String) -> Result<Run> {
    engine.run_again(id, version, Some(&key)).await
}

#[tauri::command]
#[specta::specta]
pub async fn resume_plan(engine: Engine, id: Uuid, version: OnVersion) -> Result<ResumePlan> {
    engine.resume_plan(id, version).await
}

#[tauri::command]
#[specta::specta]
pub async fn resume(engine: Engine, id: Uuid, resume: Resume, values: Vec<Supplied>, key: String) -> Result<Run> {
    if values.is_empty() {
        return engine.resume(id, &resume, Some(&key)).await;
    }
    engine.resume_with(id, &Supply { values, resume: Some(resume) }, Some(&key)).await
}

#[tauri::command]
#[specta::specta]
pub async fn start_event_retry(engine: Engine, id: Uuid) -> Result<Run> {
    engine.start_event_retry(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn cancel_event_retry(engine: Engine, id: Uuid) -> Result<Run> {
    engine.cancel_event_retry(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn deliveries(engine: Engine, filter: DeliveryFilter, paging: Paging) -> Result<Page<Delivery>> {
    engine.deliveries(&filter, &paging).await
}
