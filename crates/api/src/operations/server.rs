//! The engine as a whole: what has changed, its metrics, and confirming a restore.

use super::*;

/// Answers as soon as anything has been recorded since `after`, or after 25 seconds.
#[operation(GET "/changes", role = Viewer, reads(), wrapped)]
async fn changes(engine: &Engine, #[query] after: Option<u32>) -> Result<Revision> {
    Ok(engine.health().revision_after(after, std::time::Duration::from_secs(25)).await)
}

/// Metrics for Prometheus.
#[operation(GET "/metrics", role = Viewer, reads(), id = "metrics", content((String = "application/openmetrics-text")))]
async fn save_metrics(engine: &Engine) -> Result<Download> {
    let content_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(Download { content_type, body: engine.health().metrics().await.into() })
}

/// Lets an engine that was restored from a backup start runs again.
#[operation(POST "/restore/confirm", role = Admin)]
async fn confirm_restore(engine: &Engine, #[body] confirm: ConfirmRestore) -> Result<()> {
    engine.upkeep().confirm_restore(confirm).await
}
