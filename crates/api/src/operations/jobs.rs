//! Jobs that retry, start or cancel many runs.

use super::*;

/// Jobs, newest first.
#[operation(GET "/jobs", role = Viewer, reads(Jobs, Runs, Workflows, Connections))]
async fn jobs(engine: &Engine, #[query] paging: Paging) -> Result<Page<Job>> {
    engine.jobs().jobs(&paging).await
}

/// Starts a job.
#[operation(POST "/jobs", role = Support, keyed, not_in_window)]
async fn start_job(engine: &Engine, #[body] job: NewJob) -> Result<Job> {
    engine.jobs().start_job(job).await
}

/// What a retry job would do. Nothing starts.
#[operation(POST "/jobs/plan", role = Viewer, reads(Runs, Workflows, Connections))]
async fn retry_plan(engine: &Engine, #[body] job: RetryJob) -> Result<RetryPlan> {
    engine.jobs().retry_plan(&job).await
}

/// How many runs a cancel job would take. Nothing is canceled.
#[operation(POST "/jobs/cancel-plan", role = Viewer, reads(Runs))]
async fn cancel_plan(engine: &Engine, #[body] job: CancelJob) -> Result<CancelPlan> {
    engine.jobs().cancel_plan(&job).await
}

/// Starts a manual execution over a file of items.
#[operation(POST "/jobs/file", role = Support, keyed)]
async fn start_job_from_file(engine: &Engine, #[upload] file: Upload, #[query] upload: ItemsUpload) -> Result<Job> {
    engine.jobs().start_job_from_file(file.0.path(), upload).await
}

/// Checks every row of a file and shows its first items. Nothing starts.
#[operation(POST "/jobs/file/look", role = Support)]
async fn look_at_items(engine: &Engine, #[upload] file: Upload, #[query] upload: ItemsUpload) -> Result<ItemsLook> {
    engine.jobs().look_at_items(file.0.path(), &upload).await
}

/// Starts a manual execution over what a Shopify search finds. The answer comes once all of it has been read.
#[operation(POST "/jobs/search", role = Support, keyed)]
async fn start_job_from_search(engine: &Engine, #[body] search: ItemsSearch) -> Result<Job> {
    engine.jobs().start_job_from_search(search).await
}

/// Counts what a Shopify search finds, and shows the first items. Nothing starts.
#[operation(POST "/jobs/search/look", role = Support)]
async fn look_at_search(engine: &Engine, #[body] search: ItemsSearch) -> Result<ItemsLook> {
    engine.jobs().look_at_search(&search).await
}

/// One job.
#[operation(GET "/jobs/{id}", role = Viewer, reads(Jobs, Runs, Workflows))]
async fn job(engine: &Engine, id: Uuid) -> Result<Job> {
    engine.jobs().job(id).await
}

/// A job's items in order.
#[operation(GET "/jobs/{id}/items", role = Viewer, reads(Jobs, Runs))]
async fn job_items(
    engine: &Engine,
    id: Uuid,
    #[query] filter: JobItemFilter,
    #[query] paging: Paging,
) -> Result<Page<JobItem>> {
    engine.jobs().job_items(id, &filter, &paging).await
}

/// Lets the batch in progress finish, and starts no other.
#[operation(POST "/jobs/{id}/pause", role = Support)]
async fn pause_job(engine: &Engine, id: Uuid) -> Result<Job> {
    engine.jobs().pause_job(id).await
}

/// Goes on with a paused job.
#[operation(POST "/jobs/{id}/continue", role = Support)]
async fn continue_job(engine: &Engine, id: Uuid) -> Result<Job> {
    engine.jobs().continue_job(id).await
}

/// Skips the items that have not started.
#[operation(POST "/jobs/{id}/cancel", role = Support)]
async fn cancel_job(engine: &Engine, id: Uuid) -> Result<Job> {
    engine.jobs().cancel_job(id).await
}

/// What retrying the failed items would do. Nothing starts.
#[operation(GET "/jobs/{id}/retry-failed", role = Viewer, reads(Jobs, Runs, Workflows, Connections))]
async fn retry_failed_plan(engine: &Engine, id: Uuid) -> Result<RetryPlan> {
    engine.jobs().retry_failed_plan(id).await
}

/// Starts a new job that resumes just the failed items.
#[operation(POST "/jobs/{id}/retry-failed", role = Support, keyed)]
async fn retry_failed(engine: &Engine, id: Uuid, #[body(by_value)] retry: RetryFailed) -> Result<Job> {
    engine.jobs().retry_failed(id, retry).await
}
