//! Failure alerts.

use super::*;

/// Alerts, newest first.
#[operation(GET "/alerts", role = Viewer, reads(Alerts, Runs, Workflows))]
async fn alerts(engine: &Engine, #[query] paging: Paging) -> Result<Page<Alert>> {
    engine.alerts().alerts(&paging).await
}

/// Where alerts go.
#[operation(GET "/alerts/settings", role = Viewer, reads(Settings))]
async fn alert_settings(engine: &Engine) -> Result<AlertSettings> {
    engine.alerts().alert_settings().await
}

/// Sets where alerts go.
#[operation(PUT "/alerts/settings", role = Admin)]
async fn save_alert_settings(engine: &Engine, #[body] settings: AlertSettings) -> Result<AlertSettings> {
    engine.alerts().save_alert_settings(settings).await
}

/// Sends a test alert with these settings, without saving them.
#[operation(POST "/alerts/test", role = Admin)]
async fn test_alert(engine: &Engine, #[body] settings: AlertSettings) -> Result<AlertTest> {
    engine.alerts().test_alert(settings).await
}
