//! Connections and alerts.

use reprise_model::*;

use super::{Engine, Result};

#[tauri::command]
#[specta::specta]
pub async fn connections(engine: Engine) -> Result<Page<Connection>> {
    engine.connections().await
}

#[tauri::command]
#[specta::specta]
pub async fn save_connection(engine: Engine, name: String, settings: ConnectionSettings) -> Result<Connection> {
    engine.save_connection(&name, &settings).await
}

#[tauri::command]
#[specta::specta]
pub async fn test_connection(engine: Engine, name: String, settings: ConnectionSettings) -> Result<ConnectionTest> {
    engine.test_connection(&name, &settings).await
}

#[tauri::command]
#[specta::specta]
pub async fn connection_uses(engine: Engine, name: String) -> Result<ConnectionUses> {
    engine.connection_uses(&name).await
}

#[tauri::command]
#[specta::specta]
pub async fn delete_connection(engine: Engine, name: String) -> Result<()> {
    engine.delete_connection(&name).await
}

#[tauri::command]
#[specta::specta]
pub async fn alerts(engine: Engine, paging: Paging) -> Result<Page<Alert>> {
    engine.alerts(&paging).await
}

#[tauri::command]
#[specta::specta]
pub async fn alert_settings(engine: Engine) -> Result<AlertSettings> {
    engine.alert_settings().await
}

#[tauri::command]
#[specta::specta]
pub async fn test_alert(engine: Engine, settings: AlertSettings) -> Result<AlertTest> {
    engine.test_alert(&settings).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_alert_settings(engine: Engine, settings: AlertSettings) -> Result<AlertSettings> {
    engine.save_alert_settings(&settings).await
}

#[tauri::command]
#[specta::specta]
pub async fn restored(engine: Engine) -> Result<Option<Restored>> {
    Ok(engine.identity().await?.restored)
}

#[tauri::command]
#[specta::specta]
pub async fn confirm_restore(engine: Engine, unfinished: Unfinished) -> Result<()> {
    engine.confirm_restore(&ConfirmRestore { unfinished }).await
}
