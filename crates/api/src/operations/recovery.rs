//! Run again, Resume, event retries and once-only operations.

use reprise_engine::Reading;

use super::*;

/// What Run again would repeat.
#[operation(GET "/runs/{id}/forecast", role = Viewer, reads(Runs, Workflows, Connections, Settings))]
async fn forecast(engine: &Engine, id: Uuid, #[query(by_value)] on: OnVersion) -> Result<Forecast> {
    engine.recover().forecast(id, on.version.unwrap_or_default()).await
}

/// Runs everything again with the same event, as a new linked run.
#[operation(POST "/runs/{id}/again", role = Support, keyed)]
async fn run_again(engine: &Engine, id: Uuid, #[body(by_value)] on: OnVersion) -> Result<Run> {
    engine.recover().run_again(id, on.version.unwrap_or_default()).await
}

/// What Resume would carry over and run.
#[operation(GET "/runs/{id}/resume-plan", role = Viewer, reads(Runs, Workflows, Connections, Settings, Time))]
async fn resume_plan(engine: &Engine, id: Uuid, #[query(by_value)] on: OnVersion) -> Result<ResumePlan> {
    engine.recover().resume_plan(id, on.version.unwrap_or_default()).await
}

/// Runs the failed steps and items, and what they blocked, as a new linked run.
#[operation(POST "/runs/{id}/resume", role = Support, keyed)]
async fn resume(engine: &Engine, id: Uuid, #[body] resume: Resume) -> Result<Run> {
    engine.recover().resume(id, resume).await
}

/// Resumes, with the values that its plan asks for.
#[operation(POST "/runs/{id}/supply", role = Support, keyed)]
async fn resume_with(engine: &Engine, id: Uuid, #[body] supply: Supply) -> Result<Run> {
    engine.recover().resume_with(id, supply).await
}

/// Runs everything with a corrected event, as a new linked run.
#[operation(POST "/runs/{id}/edit", role = Support, keyed, not_in_window)]
async fn run_edited(engine: &Engine, id: Uuid, #[body] edited: EditedEvent) -> Result<Run> {
    engine.recover().run_edited(id, edited).await
}

/// Starts the pending event retry now, and returns the new run.
#[operation(POST "/runs/{id}/event-retry/start", role = Support)]
async fn start_event_retry(engine: &Engine, id: Uuid) -> Result<Run> {
    engine.recover().start_event_retry(id).await
}

/// Cancels the pending event retry.
#[operation(POST "/runs/{id}/event-retry/cancel", role = Support)]
async fn cancel_event_retry(engine: &Engine, id: Uuid) -> Result<Run> {
    engine.recover().cancel_event_retry(id).await
}

/// Once-only operations, newest first.
#[operation(GET "/operations", role = Viewer, reads(Runs, Workflows))]
async fn operations(
    engine: &Engine,
    #[query] filter: OperationFilter,
    #[query] paging: Paging,
) -> Result<Page<Operation>> {
    engine.history().operations(&filter, &paging, Reading::Thorough).await
}

/// Once-only operations, as quick in any history: the middle of a key is looked for only in the latest 2,000.
#[operation(GET "/operations/quick", role = Viewer, reads(Runs, Workflows))]
async fn quick_operations(
    engine: &Engine,
    #[query] filter: OperationFilter,
    #[query] paging: Paging,
) -> Result<Page<Operation>> {
    engine.history().operations(&filter, &paging, Reading::Quick).await
}
