//! Files on this computer, which the person chooses in the system's dialogs.

use reprise_model::*;
use reprise_workflow::Sketch;
use tauri::Window;
use tauri_plugin_dialog::DialogExt;
use tokio::fs::File;
use tokio::io::AsyncReadExt;

use super::Result;
use crate::host::{Host, problem};
use crate::prelude::*;

/// Lets the person choose a file in the system's dialog.
#[desktop_command]
pub async fn choose_file(window: Window, kind: String, endings: Vec<String>) -> Option<PathBuf> {
    let endings: Vec<&str> = endings.iter().map(String::as_str).collect();
    let (chosen, choice) = tokio::sync::oneshot::channel();
    window.dialog().file().set_parent(&window).add_filter(kind, &endings).pick_file(|file| drop(chosen.send(file)));
    choice.await.ok()??.into_path().ok()
}

/// Lets the person choose where to save a file. The web view never names a file to be written.
async fn choose_place(window: &Window, name: &str) -> Option<PathBuf> {
    let (chosen, choice) = tokio::sync::oneshot::channel();
    window.dialog().file().set_parent(window).set_file_name(name).save_file(|place| drop(chosen.send(place)));
    choice.await.ok()??.into_path().ok()
}

/// Makes a draft of a workflow file, so that it meets the editor's check before it handles any event.
#[desktop_command]
pub async fn import_workflow(host: State<'_, Host>, id: String, file: PathBuf) -> Result<SavedDraft> {
    let engine = host.shown()?;
    let unusable = |cause: String| Problem {
        title: "Unusable file".to_owned(),
        status: 422,
        code: ProblemCode::Invalid,
        detail: format!("{} cannot be used. {cause}", file.display()),
    };
    let mut bytes = Vec::new();
    let read = async { File::open(&file).await?.take(limits::EVENT_BYTES as u64 + 1).read_to_end(&mut bytes).await };
    read.await.map_err(|error| unusable(format!("{error}.")))?;
    let file = Sketch::read(bytes).map_err(|error| unusable(error.to_string()))?.into_json().to_string();
    let published = engine.workflows().await?.items.into_iter().find(|workflow| workflow.id == id);
    let base_version = published.map_or(0, |workflow| workflow.version);
    engine.save_draft(&id, &SaveDraft { draft: None, base_version, file, author: None }).await
}

/// Saves a workflow's file, or this draft of it.
#[desktop_command]
pub async fn export_workflow(host: State<'_, Host>, window: Window, id: String, draft: Option<String>) -> Result<()> {
    let file = match draft {
        Some(draft) => host.shown()?.export_file(draft).await?,
        None => host.shown()?.export_workflow(&id).await?,
    };
    let Some(path) = choose_place(&window, &format!("{id}.json")).await else { return Ok(()) };
    let written = tokio::fs::write(&path, file).await;
    written
        .with_context(|| format!("{} could not be written", path.display()))
        .map_err(|error| problem("The workflow was not exported", &error))
}

/// Returns false if the person chose nowhere.
#[desktop_command]
pub async fn export_runs(host: State<'_, Host>, window: Window, chosen: Export) -> Result<bool> {
    let (engine, name) = (host.shown()?, if chosen.format == ExportFormat::Csv { "runs.csv" } else { "runs.jsonl" });
    let Some(file) = choose_place(&window, name).await else { return Ok(false) };
    engine.export(&chosen, &file).await.map(|()| true)
}

/// Returns false if the person chose nowhere.
#[desktop_command]
pub async fn export_reviews(host: State<'_, Host>, window: Window, filter: ReviewFilter) -> Result<bool> {
    let engine = host.shown()?;
    let Some(file) = choose_place(&window, "reviews.csv").await else { return Ok(false) };
    engine.export_reviews(&filter, &file).await.map(|()| true)
}

/// Returns false if the person chose nowhere.
#[desktop_command]
pub async fn export_report(host: State<'_, Host>, window: Window, filter: ReportFilter) -> Result<bool> {
    let engine = host.shown()?;
    let Some(file) = choose_place(&window, "report.csv").await else { return Ok(false) };
    engine.export_report(&filter, &file).await.map(|()| true)
}

/// Returns false if the person chose nowhere.
#[desktop_command]
pub async fn export_deeds(
    host: State<'_, Host>,
    window: Window,
    id: String,
    version: u32,
    filter: DeedFilter,
) -> Result<bool> {
    let engine = host.shown()?;
    let Some(file) = choose_place(&window, &format!("{id}-version-{version}.csv")).await else { return Ok(false) };
    engine.export_deeds(&id, version, &filter, &file).await.map(|()| true)
}

/// Returns false if the person chose nowhere.
#[desktop_command]
pub async fn save_customer_data(host: State<'_, Host>, window: Window, request: Uuid) -> Result<bool> {
    let engine = host.shown()?;
    let Some(file) = choose_place(&window, "customer-data.json").await else { return Ok(false) };
    engine.save_customer_data(request, &file).await.map(|()| true)
}
