//! The published workflows.

use std::path::PathBuf;

use reprise_model::*;
use reprise_workflow::Sketch;
use tokio::fs::File;
use tokio::io::AsyncReadExt;

use super::{Engine, Result};

#[tauri::command]
#[specta::specta]
pub async fn workflows(engine: Engine) -> Result<Page<WorkflowSummary>> {
    engine.workflows().await
}

/// Makes a draft of a workflow file, so that it meets the editor's check before it handles any event.
#[tauri::command]
#[specta::specta]
pub async fn import_workflow(engine: Engine, id: String, file: PathBuf) -> Result<SavedDraft> {
    let unusable = |cause: String| Problem {
        title: "Unusable file".to_owned(),
        status: 422,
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
