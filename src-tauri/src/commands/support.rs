//! Needs attention, notes and reports; tokens and the audit trail.

use reprise_model::*;
use tauri::Window;
use uuid::Uuid;

use super::app::choose_place;
use super::{Engine, Result};

#[tauri::command]
#[specta::specta]
pub async fn attention(engine: Engine) -> Result<Attention> {
    engine.attention().await
}

#[tauri::command]
#[specta::specta]
pub async fn dismiss(engine: Engine, dismiss: Dismiss) -> Result<Dismissed> {
    engine.dismiss(&dismiss).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_note(engine: Engine, run: Uuid, text: String) -> Result<Note> {
    engine.add_note(run, &NewNote { text }).await
}

#[tauri::command]
#[specta::specta]
pub async fn chart(engine: Engine, filter: RunFilter) -> Result<Chart> {
    engine.chart(&filter).await
}

#[tauri::command]
#[specta::specta]
pub async fn run_ids(engine: Engine, filter: RunFilter) -> Result<RunIds> {
    engine.run_ids(&filter).await
}

#[tauri::command]
#[specta::specta]
pub async fn missing_orders(engine: Engine, q: String) -> Result<Page<MissingOrder>> {
    engine.missing_orders(&OrderSearch { q }).await
}

#[tauri::command]
#[specta::specta]
pub async fn compare_runs(engine: Engine, left: Uuid, right: Uuid) -> Result<Comparison> {
    engine.compare_runs(left, right).await
}

#[tauri::command]
#[specta::specta]
pub async fn support_summary(engine: Engine, run: Uuid) -> Result<SupportSummary> {
    engine.support_summary(run).await
}

/// Saves runs where the person chooses in the system's dialog. Returns false if they chose nowhere.
#[tauri::command]
#[specta::specta]
pub async fn export_runs(engine: Engine, window: Window, chosen: Export) -> Result<bool> {
    let name = if chosen.format == ExportFormat::Csv { "runs.csv" } else { "runs.jsonl" };
    let Some(file) = choose_place(&window, name).await else { return Ok(false) };
    engine.export(&chosen, &file).await.map(|()| true)
}

#[tauri::command]
#[specta::specta]
pub async fn tokens(engine: Engine) -> Result<Page<Token>> {
    engine.tokens().await
}

#[tauri::command]
#[specta::specta]
pub async fn issue_token(engine: Engine, name: String, role: Role) -> Result<IssuedToken> {
    engine.issue_token(&name, role).await
}

#[tauri::command]
#[specta::specta]
pub async fn revoke_token(engine: Engine, name: String) -> Result<()> {
    engine.revoke_token(&name).await
}

#[tauri::command]
#[specta::specta]
pub async fn audit_trail(engine: Engine, paging: Paging) -> Result<Page<AuditEntry>> {
    engine.audit_trail(&paging).await
}
