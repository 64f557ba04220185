//! Privacy requests and retention.

use reprise_model::*;
use tauri::Window;
use uuid::Uuid;

use super::app::choose_place;
use super::{Engine, Result};

#[tauri::command]
#[specta::specta]
pub async fn privacy_requests(engine: Engine, filter: PrivacyFilter, paging: Paging) -> Result<Page<PrivacyRequest>> {
    engine.privacy_requests(&filter, &paging).await
}

#[tauri::command]
#[specta::specta]
pub async fn known_customer(engine: Engine, which: WhichCustomer) -> Result<KnownCustomer> {
    engine.known_customer(&which).await
}

#[tauri::command]
#[specta::specta]
pub async fn request_customer_data(engine: Engine, which: WhichCustomer) -> Result<PrivacyRequest> {
    engine.request_customer_data(&which).await
}

#[tauri::command]
#[specta::specta]
pub async fn erase_customer(engine: Engine, which: WhichCustomer) -> Result<PrivacyRequest> {
    engine.erase_customer(&which).await
}

/// Saves it where the person chooses in the system's dialog. Returns false if they chose nowhere.
#[tauri::command]
#[specta::specta]
pub async fn save_customer_data(engine: Engine, window: Window, request: Uuid) -> Result<bool> {
    let Some(file) = choose_place(&window, "customer-data.json").await else { return Ok(false) };
    engine.save_customer_data(request, &file).await.map(|()| true)
}

#[tauri::command]
#[specta::specta]
pub async fn close_privacy_request(engine: Engine, request: Uuid) -> Result<PrivacyRequest> {
    engine.close_privacy_request(request).await
}

#[tauri::command]
#[specta::specta]
pub async fn retention(engine: Engine) -> Result<Retention> {
    engine.retention().await
}

#[tauri::command]
#[specta::specta]
pub async fn save_retention(engine: Engine, retention: Retention) -> Result<Retention> {
    engine.save_retention(retention).await
}
