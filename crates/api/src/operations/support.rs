//! Needs attention, notes, and runs charted, compared, summed up and exported.

use super::*;

/// The failures that nobody has put right, by cause.
#[operation(GET "/attention", role = Viewer, reads(Runs, Jobs, Workflows, Connections, Privacy, Settings, Destinations, Time))]
async fn attention(engine: &Engine) -> Result<Attention> {
    engine.history().attention().await
}

/// Asks Shopify which of a cause's records have changed. An answer is used again for up to a minute.
#[operation(GET "/attention/{cause}/changes", role = Viewer, reads(Runs, Workflows, Connections, Time))]
async fn changed_runs(engine: &Engine, cause: Uuid) -> Result<ChangedRuns> {
    engine.history().changed_runs(cause).await
}

/// Takes failures off Needs attention, with a note.
#[operation(POST "/attention/dismiss", role = Support)]
async fn dismiss(engine: &Engine, #[body] dismiss: Dismiss) -> Result<Dismissed> {
    engine.recover().dismiss(dismiss).await
}

/// Adds a note to a run and its linked runs.
#[operation(POST "/runs/{id}/notes", role = Support)]
async fn add_note(engine: &Engine, id: Uuid, #[body] note: NewNote) -> Result<Note> {
    engine.recover().add_note(id, &note.text).await
}

/// How many runs match, and how they went over time.
#[operation(GET "/runs/chart", role = Viewer, reads(Runs, Time))]
async fn chart(engine: &Engine, #[filter] filter: RunFilter) -> Result<Chart> {
    engine.reports().chart(&filter).await
}

/// The ids of all runs that match, newest first, if they are at most 100,000.
#[operation(GET "/runs/ids", role = Viewer, reads(Runs))]
async fn run_ids(engine: &Engine, #[filter] filter: RunFilter) -> Result<RunIds> {
    Ok(RunIds { runs: engine.history().run_ids(&filter).await? })
}

/// Two runs side by side: their events, versions, steps and tries.
#[operation(GET "/runs/{id}/compare/{other}", role = Viewer, reads(Runs, Workflows))]
async fn compare_runs(engine: &Engine, id: Uuid, other: Uuid) -> Result<Comparison> {
    engine.reports().compare_runs(id, other).await
}

/// A run as masked text.
#[operation(GET "/runs/{id}/summary", role = Viewer, reads(Runs, Workflows, Settings))]
async fn support_summary(engine: &Engine, id: Uuid) -> Result<SupportSummary> {
    engine.reports().support_summary(id).await
}

/// Streams runs as CSV that is safe in a spreadsheet, or as JSON Lines.
#[operation(
    POST "/runs/export", role = Viewer, reads(), content((String = "text/csv"), (String = "application/jsonl"))
)]
async fn export(engine: &Engine, #[body] export: Export) -> Result<Download> {
    let content_type = if export.format == ExportFormat::Csv { Download::CSV } else { "application/jsonl" };
    Ok(Download { content_type, body: axum::body::Body::from_stream(engine.reports().export(export).await?) })
}

/// What became of the events of a period, in all and by workflow.
#[operation(GET "/report", role = Viewer, reads(Runs, Workflows))]
async fn report(engine: &Engine, #[query] filter: ReportFilter) -> Result<Report> {
    engine.reports().report(&filter).await
}

/// The same as CSV.
#[operation(POST "/report/export", role = Viewer, reads(), content((String = "text/csv")))]
async fn export_report(engine: &Engine, #[body] filter: ReportFilter) -> Result<Download> {
    Ok(Download::csv(engine.reports().export_report(&filter).await?))
}
