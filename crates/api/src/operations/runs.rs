//! Runs, their rows, and the deliveries that started them.

use reprise_engine::Reading;

use super::*;

/// Runs, newest first.
#[operation(GET "/runs", role = Viewer, reads(Runs, Workflows))]
async fn runs(engine: &Engine, #[filter] filter: RunFilter, #[query] paging: Paging) -> Result<Page<Run>> {
    engine.history().runs(&filter, &paging).await
}

/// One run.
#[operation(GET "/runs/{id}", role = Viewer, reads(Runs, Workflows))]
async fn run(engine: &Engine, id: Uuid) -> Result<Run> {
    engine.history().run(id).await
}

/// A run with its explanation and its linked runs.
#[operation(
    GET "/runs/{id}/overview", role = Viewer, reads(Runs, Jobs, Workflows, Connections, Settings, Time), id = "overview"
)]
async fn run_overview(engine: &Engine, id: Uuid) -> Result<RunOverview> {
    engine.history().overview(id).await
}

/// The event's exact bytes.
#[operation(GET "/runs/{id}/event", role = Viewer, reads(Runs), id = "event")]
async fn run_event(engine: &Engine, id: Uuid) -> Result<JsonText> {
    Ok(JsonText(engine.history().event(id).await?))
}

/// A run's rows in order, one for every step and item. A page ends early once its payloads come to 8 MB.
#[operation(GET "/runs/{id}/steps", role = Viewer, reads(Runs), wrapped, answer = Page<Step>)]
async fn steps(
    engine: &Engine,
    id: Uuid,
    #[query] filter: StepFilter,
    #[query] paging: Paging,
) -> Result<Page<reprise_engine::ShownStep>> {
    engine.history().steps(id, &filter, &paging).await
}

/// What one row sent and got back, as text.
#[operation(GET "/runs/{id}/steps/{position}", role = Viewer, reads(Runs))]
async fn step_detail(engine: &Engine, id: Uuid, position: u32) -> Result<StepDetail> {
    engine.history().step_detail(id, position).await
}

/// The way that a run took through its workflow.
#[operation(GET "/runs/{id}/path", role = Viewer, reads(Runs))]
async fn run_path(engine: &Engine, id: Uuid) -> Result<RunPath> {
    engine.editor().run_path(id).await
}

/// Each step's id, with its first output as text.
#[operation(GET "/runs/{id}/outputs", role = Viewer, reads(Runs))]
async fn run_outputs(engine: &Engine, id: Uuid) -> Result<Page<Fact>> {
    engine.editor().run_outputs(id).await.map(Page::whole)
}

/// Cancels a run, and answers once it has ended.
#[operation(POST "/runs/{id}/cancel", role = Support)]
async fn cancel_run(engine: &Engine, id: Uuid) -> Result<Run> {
    engine.recover().cancel_run(id).await
}

/// Every webhook that came, refused ones too, newest first.
#[operation(GET "/deliveries", role = Viewer, reads(Runs, Workflows))]
async fn deliveries(
    engine: &Engine,
    #[query] filter: DeliveryFilter,
    #[query] paging: Paging,
) -> Result<Page<Delivery>> {
    engine.history().deliveries(&filter, &paging, Reading::Thorough).await
}

/// The webhooks that came, as quick in any history: part of a word is looked for only in the latest 2,000.
#[operation(GET "/deliveries/quick", role = Viewer, reads(Runs, Workflows))]
async fn quick_deliveries(
    engine: &Engine,
    #[query] filter: DeliveryFilter,
    #[query] paging: Paging,
) -> Result<Page<Delivery>> {
    engine.history().deliveries(&filter, &paging, Reading::Quick).await
}
