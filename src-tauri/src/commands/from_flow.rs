//! Importing the files that Shopify Flow exports.

use std::path::Path;

use reprise_client::Client;
use reprise_model::*;
use tauri::Window;
use tauri_plugin_dialog::DialogExt;
use tokio::fs::{self, File};
use tokio::io::AsyncReadExt;

use super::Result;
use crate::host::Host;
use crate::prelude::*;

/// What came of one file.
#[derive(serde::Serialize, specta::Type)]
pub struct FlowFile {
    path: PathBuf,
    imported: Option<ImportedFlow>,
    /// Why there is no draft.
    problem: Option<String>,
}

/// Lets the person choose one file or several, of Reprise's or Flow's, in the system's dialog.
#[desktop_command]
pub async fn choose_workflow_files(window: Window) -> Vec<PathBuf> {
    let (chosen, choice) = tokio::sync::oneshot::channel();
    let dialog = window.dialog().file().set_parent(&window).add_filter("Workflow files", &["flow", "json"]);
    dialog.pick_files(|files| drop(chosen.send(files)));
    choice.await.into_iter().flatten().flatten().filter_map(|file| file.into_path().ok()).collect()
}

/// Makes a draft of each file. A folder stands for the `.flow` files in it. One that cannot be used does not stop the others.
#[desktop_command]
pub async fn import_flow_files(host: State<'_, Host>, paths: Vec<PathBuf>, as_copy: bool) -> Result<Vec<FlowFile>> {
    let (engine, mut outcomes) = (host.shown()?, Vec::new());
    for path in paths {
        let inside = exports_in(&path).await;
        for path in if inside.is_empty() { vec![path] } else { inside } {
            let imported = import(&engine, &path, as_copy).await;
            outcomes.push(FlowFile { path, problem: imported.as_ref().err().cloned(), imported: imported.ok() });
        }
    }
    Ok(outcomes)
}

async fn exports_in(folder: &Path) -> Vec<PathBuf> {
    let (Ok(mut entries), mut files) = (fs::read_dir(folder).await, Vec::new()) else { return Vec::new() };
    while let Ok(Some(entry)) = entries.next_entry().await {
        files.extend(Some(entry.path()).filter(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("flow"))));
    }
    files.sort();
    files
}

async fn import(engine: &Client, path: &Path, as_copy: bool) -> std::result::Result<ImportedFlow, String> {
    if path.is_dir() {
        return Err("There is no .flow file in this folder.".to_owned());
    }
    let mut bytes = Vec::new();
    let read = async { File::open(path).await?.take(limits::EVENT_BYTES as u64 + 1).read_to_end(&mut bytes).await };
    if read.await.map_err(|error| format!("The file could not be read: {error}."))? > limits::EVENT_BYTES {
        return Err(format!("The file is larger than the limit of {} MB.", limits::EVENT_BYTES / limits::MEGABYTE));
    }
    let file = reprise_flow::text_of(&bytes).map_err(|error| error.to_string())?;
    engine.import_flow(&ImportFlow { file, as_copy }).await.map_err(|problem| problem.detail)
}
