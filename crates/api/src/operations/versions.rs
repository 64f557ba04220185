//! Changing a workflow safely: backtests, watching, what a version did, and the way back.

use super::*;

/// Tries a workflow file on past events, and counts those that would go differently. Nothing is sent or recorded.
#[operation(POST "/workflows/{id}/backtest", role = Editor, reads())]
async fn backtest(engine: &Engine, id: String, #[body] backtest: BacktestRequest) -> Result<Backtest> {
    engine.backtests().backtest(&id, backtest).await
}

/// One event of a backtest: what became of it, beside what the file would do.
#[operation(POST "/workflows/{id}/backtest/sides", role = Editor, reads())]
async fn backtest_sides(engine: &Engine, id: String, #[body] sides: SidesRequest) -> Result<Sides> {
    engine.backtests().sides(&id, sides).await
}

/// Publishes a workflow file and sets the workflow to `watching`, with no moment in between.
#[operation(PUT "/workflows/{id}/watching", role = Editor, not_in_window)]
async fn publish_to_watch(
    engine: &Engine,
    id: String,
    #[raw(impl Into<axum::body::Body>)] file: WorkflowFile,
) -> Result<Published> {
    engine.workflows().publish_to_watch(&id, &file.0).await
}

/// The same for a draft.
#[operation(POST "/workflows/{id}/drafts/watch", role = Editor)]
async fn publish_draft_to_watch(engine: &Engine, id: String, #[body] publish: PublishDraft) -> Result<PublishedDraft> {
    engine.workflows().publish_draft_to_watch(&id, publish).await
}

/// What a version did: its events by branch, and its writes by step.
#[operation(GET "/workflows/{id}/versions/{version}/deeds", role = Viewer, reads(Runs))]
async fn version_deeds(engine: &Engine, id: String, version: u32) -> Result<VersionDeeds> {
    engine.reports().version_deeds(&id, version).await
}

/// Its writes one by one, or the events that took a branch. The newest run comes first.
#[operation(GET "/workflows/{id}/versions/{version}/deeds/list", role = Viewer, reads(Runs))]
async fn deeds(
    engine: &Engine,
    id: String,
    version: u32,
    #[filter] filter: DeedFilter,
    #[query] paging: Paging,
) -> Result<Page<Deed>> {
    engine.reports().deeds(&id, version, &filter, &paging).await
}

/// Streams the same as CSV that is safe in a spreadsheet.
#[operation(POST "/workflows/{id}/versions/{version}/deeds/export", role = Viewer, reads(), content((String = "text/csv")))]
async fn export_deeds(engine: &Engine, id: String, version: u32, #[body] filter: DeedFilter) -> Result<Download> {
    let rows = engine.reports().export_deeds(&id, version, &filter).await?;
    Ok(Download { content_type: Download::CSV, body: axum::body::Body::from_stream(rows) })
}

/// Publishes an earlier version's file as the next version. The answer is 409 when `from` is no longer the latest.
#[operation(POST "/workflows/{id}/go-back", role = Editor)]
async fn go_back(engine: &Engine, id: String, #[body(by_value)] versions: GoBack) -> Result<PublishedDraft> {
    engine.workflows().go_back(&id, versions).await
}
