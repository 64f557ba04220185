//! Workflows that are being written.

use super::*;

/// Starts a workflow as a draft.
#[operation(POST "/editor/workflows", role = Editor, keyed)]
async fn new_workflow(engine: &Engine, #[body] workflow: NewWorkflow) -> Result<SavedDraft> {
    engine.workflows().new_workflow(workflow).await
}

/// Makes a draft of an export of Shopify Flow, and reports what was carried over. An admin's import also saves the keys
/// that are typed into its steps as secrets.
#[operation(POST "/editor/flow-imports", role = Editor, not_in_window)]
async fn import_flow(engine: &Engine, #[body] import: ImportFlow) -> Result<ImportedFlow> {
    let save = |name: String, secret| async move { engine.connections().save_connection(&name, secret).await };
    engine.workflows().import_flow(import, save).await
}

/// A workflow's latest version and its drafts.
#[operation(GET "/workflows/{id}/drafts", role = Viewer, reads(Drafts, Workflows, Runs))]
async fn editing(engine: &Engine, id: String) -> Result<Editing> {
    engine.workflows().editing(&id).await
}

/// Saves a draft. A stale save is kept beside the other one, and the answer names the conflict.
#[operation(POST "/workflows/{id}/drafts", role = Editor)]
async fn save_draft(engine: &Engine, id: String, #[body] save: SaveDraft) -> Result<SavedDraft> {
    engine.workflows().save_draft(&id, save).await
}

/// Discards a draft, unless it has changed since it was seen.
#[operation(POST "/workflows/{id}/drafts/discard", role = Editor)]
async fn discard_draft(engine: &Engine, id: String, #[body(by_value)] seen: SeenDraft) -> Result<()> {
    engine.workflows().discard_draft(&id, seen).await
}

/// Publishes a draft. The answer is 422 while it has errors, and 409 when a newer version exists.
#[operation(POST "/workflows/{id}/drafts/publish", role = Editor)]
async fn publish_draft(engine: &Engine, id: String, #[body] publish: PublishDraft) -> Result<PublishedDraft> {
    engine.workflows().publish_draft(&id, publish).await
}

/// Every problem in a file, and advice. Nothing is saved.
#[operation(POST "/workflows/{id}/drafts/check", role = Viewer, reads(Workflows, Connections, Runs))]
async fn check(engine: &Engine, id: String, #[field_of(FileToCheck)] file: String) -> Result<Checkup> {
    engine.workflows().check(&id, &file).await
}

/// Previews a file that has not been published.
#[operation(POST "/workflows/{id}/drafts/preview", role = Editor, reads())]
async fn preview_file(engine: &Engine, id: String, #[body] preview: PreviewFile) -> Result<FilePreview> {
    engine.editor().preview_file(&id, preview).await
}

/// A draft, or any other workflow file, as it is exported.
#[operation(POST "/editor/export", role = Viewer, reads(), not_in_window)]
async fn export_file(engine: &Engine, #[field_of(FileToCheck)] file: String) -> Result<JsonText> {
    Ok(JsonText(engine.workflows().export_file(&file)?.into()))
}
