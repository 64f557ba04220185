//! Jobs. A file of items is named by its path, so that its content never passes through the web view.

use std::path::PathBuf;

use reprise_model::*;
use uuid::Uuid;

use super::{Engine, Result};

#[tauri::command]
#[specta::specta]
pub async fn jobs(engine: Engine, paging: Paging) -> Result<Page<Job>> {
    engine.jobs(&paging).await
}

#[tauri::command]
#[specta::specta]
pub async fn job(engine: Engine, id: Uuid) -> Result<Job> {
    engine.job(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn job_items(engine: Engine, id: Uuid, filter: JobItemFilter, paging: Paging) -> Result<Page<JobItem>> {
    engine.job_items(id, &filter, &paging).await
}

#[tauri::command]
#[specta::specta]
pub async fn retry_plan(engine: Engine, job: RetryJob) -> Result<RetryPlan> {
    engine.retry_plan(&job).await
}

#[tauri::command]
#[specta::specta]
pub async fn start_retry_job(engine: Engine, job: RetryJob, key: String) -> Result<Job> {
    engine.start_job(&NewJob::Retry(job), Some(&key)).await
}

#[tauri::command]
#[specta::specta]
pub async fn look_at_items(engine: Engine, file: PathBuf, upload: ItemsUpload) -> Result<ItemsLook> {
    engine.look_at_items(&file, &upload).await
}

#[tauri::command]
#[specta::specta]
pub async fn start_job_from_file(engine: Engine, file: PathBuf, upload: ItemsUpload, key: String) -> Result<Job> {
    engine.start_job_from_file(&file, &upload, Some(&key)).await
}

#[tauri::command]
#[specta::specta]
pub async fn pause_job(engine: Engine, id: Uuid) -> Result<Job> {
    engine.pause_job(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn continue_job(engine: Engine, id: Uuid) -> Result<Job> {
    engine.continue_job(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn cancel_job(engine: Engine, id: Uuid) -> Result<Job> {
    engine.cancel_job(id).await
}

#[tauri::command]
#[specta::specta]
pub async fn retry_failed(engine: Engine, id: Uuid, retry: RetryFailed, key: String) -> Result<Job> {
    engine.retry_failed(id, retry, Some(&key)).await
}

#[tauri::command]
#[specta::specta]
pub async fn retry_failed_plan(engine: Engine, id: Uuid) -> Result<RetryPlan> {
    engine.retry_failed_plan(id).await
}
