//! One method for each route. Where a method takes a `key`, a second call with the same key returns the
//! first answer, so that a double click does one thing.

use std::path::Path;
use std::time::Duration;

use axum::body::Body;
use axum::http::Method;
use bytes::Bytes;
use reprise_model::*;
use tokio_util::io::ReaderStream;
use uuid::Uuid;

use crate::pages;
use crate::transport::{Client, Result, local_problem};

/// After this long, a connection on which changes are awaited has dropped without a word.
const LONGEST_SILENCE: Duration = Duration::from_secs(35);

impl Client {
    /// Answers as soon as the revision differs from `after`, or after 25 seconds.
    pub async fn changes(&self, after: Option<u32>) -> Result<Revision> {
        let answer = self.get(&["changes"]).query(&[("after", after)]).send();
        let silent = |_| local_problem("The engine has stopped answering.");
        tokio::time::timeout(LONGEST_SILENCE, answer).await.map_err(silent)?
    }

    pub async fn runs(&self, filter: &RunFilter, paging: &Paging) -> Result<Page<Run>> {
        self.get(&["runs"]).query(filter).query(paging).send().await
    }

    pub async fn run(&self, id: Uuid) -> Result<Run> {
        self.get(&["runs", &id.to_string()]).send().await
    }

    /// Waits for a run to end.
    pub async fn finished_run(&self, id: Uuid) -> Result<Run> {
        let mut seen = None;
        loop {
            seen = Some(self.changes(seen).await?.revision);
            let run = self.run(id).await?;
            if run.status.is_finished() {
                return Ok(run);
            }
        }
    }

    pub async fn run_overview(&self, id: Uuid) -> Result<RunOverview> {
        self.get(&["runs", &id.to_string(), "overview"]).send().await
    }

    /// The event's exact bytes.
    pub async fn run_event(&self, id: Uuid) -> Result<Bytes> {
        self.get(&["runs", &id.to_string(), "event"]).bytes().await
    }

    /// Every row of a run, with its payloads.
    pub async fn steps(&self, run: Uuid) -> Result<Vec<Step>> {
        pages::all(async |paging| self.get(&["runs", &run.to_string(), "steps"]).query(paging).send().await).await
    }

    /// Rows from a position on, without payloads.
    pub async fn step_rows(&self, run: Uuid, from: u32, limit: u32) -> Result<Page<StepRow>> {
        let filter = StepFilter { from: Some(from), payloads: Some(false) };
        self.get(&["runs", &run.to_string(), "steps"]).query(&filter).query(&Paging::first(limit)).send().await
    }

    pub async fn step_detail(&self, run: Uuid, position: u32) -> Result<StepDetail> {
        self.get(&["runs", &run.to_string(), "steps", &position.to_string()]).send().await
    }

    pub async fn cancel_run(&self, id: Uuid) -> Result<Run> {
        self.post(&["runs", &id.to_string(), "cancel"]).send().await
    }

    pub async fn forecast(&self, id: Uuid, version: OnVersion) -> Result<Forecast> {
        self.get(&["runs", &id.to_string(), "forecast"]).query(&version).send().await
    }

    pub async fn run_again(&self, id: Uuid, version: OnVersion, key: Option<&str>) -> Result<Run> {
        self.post(&["runs", &id.to_string(), "again"]).json(&version).once(key).send().await
    }

    pub async fn resume_plan(&self, id: Uuid, version: OnVersion) -> Result<ResumePlan> {
        self.get(&["runs", &id.to_string(), "resume-plan"]).query(&version).send().await
    }

    pub async fn resume(&self, id: Uuid, resume: &Resume, key: Option<&str>) -> Result<Run> {
        self.post(&["runs", &id.to_string(), "resume"]).json(resume).once(key).send().await
    }

    /// Resumes, with the values that its plan asks for.
    pub async fn resume_with(&self, id: Uuid, supply: &Supply, key: Option<&str>) -> Result<Run> {
        self.post(&["runs", &id.to_string(), "supply"]).json(supply).once(key).send().await
    }

    /// Runs everything with a corrected event, as a run of the same chain.
    pub async fn run_edited(&self, id: Uuid, edited: &EditedEvent, key: Option<&str>) -> Result<Run> {
        self.post(&["runs", &id.to_string(), "edit"]).json(edited).once(key).send().await
    }

    pub async fn correct_review(&self, id: Uuid, answer: &AnswerReview) -> Result<Reviewed> {
        self.post(&["reviews", &id.to_string(), "correct"]).json(answer).send().await
    }

    /// Starts a run's pending event retry now, and returns the new run.
    pub async fn start_event_retry(&self, id: Uuid) -> Result<Run> {
        self.post(&["runs", &id.to_string(), "event-retry", "start"]).send().await
    }

    pub async fn cancel_event_retry(&self, id: Uuid) -> Result<Run> {
        self.post(&["runs", &id.to_string(), "event-retry", "cancel"]).send().await
    }

    pub async fn deliveries(&self, filter: &DeliveryFilter, paging: &Paging) -> Result<Page<Delivery>> {
        self.get(&["deliveries"]).query(filter).query(paging).send().await
    }

    pub async fn workflows(&self) -> Result<Page<WorkflowSummary>> {
        self.get(&["workflows"]).send().await
    }

    pub async fn actions(&self) -> Result<Page<ReadyAction>> {
        self.get(&["actions"]).send().await
    }

    /// A workflow's file: the given version, or the latest.
    pub async fn workflow(&self, id: &str, version: Option<u32>) -> Result<Published> {
        self.get(&["workflows", id]).query(&[("version", version)]).send().await
    }

    pub async fn outline(&self, id: &str) -> Result<Outline> {
        self.get(&["workflows", id, "outline"]).send().await
    }

    pub async fn publish(&self, id: &str, file: impl Into<Body>) -> Result<Published> {
        self.put(&["workflows", id]).body(file).send().await
    }

    pub async fn publish_file(&self, id: &str, file: &Path) -> Result<Published> {
        self.publish(id, stream(file).await?).await
    }

    pub async fn start_run(&self, workflow: &str, start: &StartRun) -> Result<Run> {
        self.post(&["workflows", workflow, "runs"]).json(start).send().await
    }

    pub async fn preview(&self, workflow: &str, start: &StartRun) -> Result<RunWithSteps> {
        self.post(&["workflows", workflow, "preview"]).json(start).send().await
    }

    pub async fn connections(&self) -> Result<Page<Connection>> {
        self.get(&["connections"]).send().await
    }

    pub async fn save_connection(&self, name: &str, settings: &ConnectionSettings) -> Result<Connection> {
        self.put(&["connections", name]).json(settings).send().await
    }

    /// Tries these settings without saving them. Secrets left null are taken from the saved connection.
    pub async fn test_connection(&self, name: &str, settings: &ConnectionSettings) -> Result<ConnectionTest> {
        self.post(&["connections", name, "test"]).json(settings).send().await
    }

    pub async fn connection_uses(&self, name: &str) -> Result<ConnectionUses> {
        self.get(&["connections", name, "uses"]).send().await
    }

    pub async fn delete_connection(&self, name: &str) -> Result<()> {
        self.call(Method::DELETE, &["connections", name]).bytes().await.map(drop)
    }

    pub async fn operations(&self, filter: &OperationFilter, paging: &Paging) -> Result<Page<Operation>> {
        self.get(&["operations"]).query(filter).query(paging).send().await
    }

    pub async fn reviews(&self, filter: &ReviewFilter, paging: &Paging) -> Result<Page<Review>> {
        self.get(&["reviews"]).query(filter).query(paging).send().await
    }

    pub async fn answer_review(&self, id: Uuid, answer: &AnswerReview) -> Result<Reviewed> {
        self.post(&["reviews", &id.to_string()]).json(answer).send().await
    }

    pub async fn jobs(&self, paging: &Paging) -> Result<Page<Job>> {
        self.get(&["jobs"]).query(paging).send().await
    }

    pub async fn job(&self, id: Uuid) -> Result<Job> {
        self.get(&["jobs", &id.to_string()]).send().await
    }

    pub async fn job_items(&self, id: Uuid, filter: &JobItemFilter, paging: &Paging) -> Result<Page<JobItem>> {
        self.get(&["jobs", &id.to_string(), "items"]).query(filter).query(paging).send().await
    }

    pub async fn retry_plan(&self, job: &RetryJob) -> Result<RetryPlan> {
        self.post(&["jobs", "plan"]).json(job).send().await
    }

    pub async fn start_job(&self, job: &NewJob, key: Option<&str>) -> Result<Job> {
        self.post(&["jobs"]).json(job).once(key).send().await
    }

    /// Checks every row of a file and shows its first items. Nothing runs.
    pub async fn look_at_items(&self, file: &Path, upload: &ItemsUpload) -> Result<ItemsLook> {
        self.post(&["jobs", "file", "look"]).query(upload).body(stream(file).await?).send().await
    }

    pub async fn start_job_from_file(&self, file: &Path, upload: &ItemsUpload, key: Option<&str>) -> Result<Job> {
        self.post(&["jobs", "file"]).query(upload).body(stream(file).await?).once(key).send().await
    }

    pub async fn pause_job(&self, id: Uuid) -> Result<Job> {
        self.post(&["jobs", &id.to_string(), "pause"]).send().await
    }

    pub async fn continue_job(&self, id: Uuid) -> Result<Job> {
        self.post(&["jobs", &id.to_string(), "continue"]).send().await
    }

    pub async fn cancel_job(&self, id: Uuid) -> Result<Job> {
        self.post(&["jobs", &id.to_string(), "cancel"]).send().await
    }

    /// "Retry failed batches": a new job that resumes just the failed items.
    pub async fn retry_failed_plan(&self, id: Uuid) -> Result<RetryPlan> {
        self.get(&["jobs", &id.to_string(), "retry-failed"]).send().await
    }

    pub async fn retry_failed(&self, id: Uuid, retry: RetryFailed, key: Option<&str>) -> Result<Job> {
        self.post(&["jobs", &id.to_string(), "retry-failed"]).json(&retry).once(key).send().await
    }

    pub async fn alerts(&self, paging: &Paging) -> Result<Page<Alert>> {
        self.get(&["alerts"]).query(paging).send().await
    }

    pub async fn alert_settings(&self) -> Result<AlertSettings> {
        self.get(&["alerts", "settings"]).send().await
    }

    pub async fn save_alert_settings(&self, settings: &AlertSettings) -> Result<AlertSettings> {
        self.put(&["alerts", "settings"]).json(settings).send().await
    }

    /// Sends a test alert with these settings, without saving them.
    pub async fn test_alert(&self, settings: &AlertSettings) -> Result<AlertTest> {
        self.post(&["alerts", "test"]).json(settings).send().await
    }

    /// Publishes a new version of a workflow with its failure alert on or off.
    pub async fn switch_alert(&self, workflow: &str, on: bool) -> Result<Outline> {
        self.put(&["workflows", workflow, "alert"]).json(&on).send().await
    }
}

async fn stream(path: &Path) -> Result<Body> {
    let file = tokio::fs::File::open(path)
        .await
        .map_err(|error| local_problem(format!("{} could not be opened: {error}.", path.display())))?;
    Ok(Body::from_stream(ReaderStream::new(file)))
}
