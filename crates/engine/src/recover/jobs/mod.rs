//! Jobs: many runs retried, started or canceled, a batch at a time. A job's items are all stored before the first starts.

mod cancel;
mod catch_up;
mod lacking;
mod manual;
mod retry;
mod search;

use futures::{StreamExt, TryStreamExt, stream};
use reprise_journal::{
    CatalogReader, DueItem, JobStore, JobTask, Journal, NewItem, NewJobRecord, NewRun, RecoveryStore, RowReader,
    RunReader,
};

use crate::base::{About, Actor, Base, Clock, NextLook, SearchIndex, Shops, Vault, Versions, window};
use crate::execute::Dispatcher;
use crate::intake::ByHand;
use crate::judge::Judge;
use crate::prelude::*;

const DEFAULT_BATCH_SIZE: u32 = 50;
const LARGEST_BATCH: u32 = 10_000;
const MOST_ITEMS: u32 = 100_000;
const ITEMS_PER_COMMIT: usize = 500;
/// Judging a run takes several reads, and runs and people need the same few connections.
const JUDGED_AT_ONCE: usize = 8;

/// Plans, starts and advances jobs.
pub struct Jobs {
    store: JobStore,
    recovery: RecoveryStore,
    runs: RunReader,
    rows: RowReader,
    catalog: CatalogReader,
    judge: Arc<Judge>,
    dispatcher: Arc<Dispatcher>,
    by_hand: ByHand,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    shops: Arc<Shops>,
    search: Arc<SearchIndex>,
    clock: Clock,
    stopping: CancellationToken,
    actor: Actor,
}

impl Jobs {
    pub(crate) fn new(
        base: &Base,
        judge: Arc<Judge>,
        dispatcher: Arc<Dispatcher>,
        by_hand: ByHand,
        actor: Actor,
    ) -> Self {
        let Base { journal, versions, vault, shops, search, clock, stopping, .. } = base.clone();
        let Journal { jobs: store, recovery, runs, rows, catalog, .. } = journal;
        Self {
            store,
            recovery,
            runs,
            rows,
            catalog,
            judge,
            dispatcher,
            by_hand,
            versions,
            vault,
            shops,
            search,
            clock,
            stopping,
            actor,
        }
    }

    pub async fn jobs(&self, paging: &Paging) -> Result<Page<Job>> {
        Ok(self.store.jobs(window(paging)?).await?)
    }

    pub async fn job(&self, id: Uuid) -> Result<Job> {
        self.store.job(id).await?.ok_or_else(|| Error::no_such("job", id))
    }

    pub async fn job_items(&self, id: Uuid, filter: &JobItemFilter, paging: &Paging) -> Result<Page<JobItem>> {
        self.job(id).await?;
        Ok(self.store.job_items(id, filter, window(paging)?).await?)
    }

    pub async fn start_job(&self, job: NewJob) -> Result<Job> {
        match job {
            NewJob::Retry(retry) => self.start_retry_job(retry).await,
            NewJob::ManualExecution(execution) => self.start_job_from_events(execution).await,
            NewJob::Cancel(cancel) => self.start_cancel_job(&cancel).await,
            NewJob::CatchUp(catch_up) => self.start_catch_up(catch_up).await,
        }
    }

    /// The batch in progress finishes, and no other starts.
    pub async fn pause_job(&self, id: Uuid) -> Result<Job> {
        let moved = self.store.move_job(id, JobStatus::Running, JobStatus::Paused, self.clock.now()).await?;
        self.job_if(moved, id, "Paused", "Only a running job can be paused.").await
    }

    pub async fn continue_job(&self, id: Uuid) -> Result<Job> {
        let moved = self.store.move_job(id, JobStatus::Paused, JobStatus::Running, self.clock.now()).await?;
        self.job_if(moved, id, "Continued", "Only a paused job can be continued.").await
    }

    /// Runs that have started finish; the other items are skipped.
    pub async fn cancel_job(&self, id: Uuid) -> Result<Job> {
        let canceled = self.store.cancel_job(id, self.clock.now()).await?;
        self.job_if(canceled, id, "Canceled", "This job has ended already.").await
    }

    async fn job_if(&self, changed: bool, id: Uuid, what: &str, refusal: &str) -> Result<Job> {
        let job = self.job(id).await?;
        if changed { Ok(self.audited_job(what, job).await) } else { Err(Error::Conflict(refusal.to_owned())) }
    }

    /// A name that is mistyped must not pass for a workflow without runs.
    async fn prepare_filter(&self, filter: &RunFilter) -> Result<()> {
        if let Some(workflow) = &filter.workflow {
            self.versions.latest(workflow).await?;
        }
        self.search.prepare_search(filter).await
    }

    async fn draft_job(&self, task: JobTask, batch_size: Option<u32>, retries_job: Option<Uuid>) -> Result<Uuid> {
        let (id, batch_size) = (Uuid::now_v7(), checked_batch_size(batch_size)?);
        if let JobTask::Start { workflow } | JobTask::CatchUp { workflow } = &task
            && self.catalog.trigger_state(workflow).await?.is_some_and(|it| it.state == WorkflowState::Watching)
        {
            return Err(Error::Conflict(
                "This workflow is only watching, and a job would send for real. Switch it on first.".to_owned(),
            ));
        }
        self.store
            .draft_job(NewJobRecord {
                id,
                task,
                batch_size,
                retries_job,
                by: self.actor.person(),
                at: self.clock.now(),
            })
            .await?;
        Ok(id)
    }

    async fn fill_and_open(&self, job: Uuid, items: Vec<NewItem>, title: String) -> Result<Job> {
        let mut items = items.into_iter().peekable();
        while items.peek().is_some() {
            self.store.add_job_items(job, items.by_ref().take(ITEMS_PER_COMMIT).collect()).await?;
        }
        self.open_job(job, title).await
    }

    async fn open_job(&self, id: Uuid, title: String) -> Result<Job> {
        self.store.open_job(id, title).await?;
        Ok(self.audited_job("Started", self.job(id).await?).await)
    }

    async fn audited_job(&self, what: &str, job: Job) -> Job {
        self.actor.audit(format!("{what} the job: {}", job.title), About::Job(job.id)).await;
        job
    }

    pub(crate) async fn advance_jobs(self: Arc<Self>) -> Result<NextLook> {
        for (job, task) in self.store.jobs_between_batches().await? {
            let counts = job.counts;
            if counts.succeeded + counts.failed + counts.skipped == counts.total {
                self.store.move_job(job.id, JobStatus::Running, JobStatus::Finished, self.clock.now()).await?;
                continue;
            }
            let batch = self.store.next_batch(&job).await?;
            let at_once = match task {
                JobTask::Retry(_) => JUDGED_AT_ONCE,
                JobTask::Cancel => cancel::CANCELED_AT_ONCE,
                JobTask::Start { .. } | JobTask::CatchUp { .. } => ITEMS_PER_COMMIT,
            };
            let starts: Vec<_> = batch.iter().map(|item| self.start_item(&task, item)).collect();
            stream::iter(starts).buffered(at_once).try_collect::<()>().await?;
        }
        Ok(None)
    }

    async fn start_item(&self, task: &JobTask, item: &DueItem) -> Result<()> {
        match task {
            JobTask::Start { workflow } => {
                let run = NewRun::new(workflow.clone(), OriginKind::Manual, self.clock.now());
                Ok(self.store.start_item(item.slot, item.target, run).await?)
            }
            JobTask::CatchUp { workflow } => {
                let run = NewRun::new(workflow.clone(), OriginKind::Manual, self.clock.now());
                Ok(self.store.start_missed_item(item.slot, item.target, run).await?)
            }
            JobTask::Retry(task) => self.retry_item(item, task).await,
            JobTask::Cancel => self.cancel_item(item).await,
        }
    }
}

fn too_many() -> Error {
    Error::TooLarge("A job takes at most 100,000 runs. Narrow the choice.".to_owned())
}

fn checked_batch_size(size: Option<u32>) -> Result<u32> {
    match size.unwrap_or(DEFAULT_BATCH_SIZE) {
        size @ 1..=LARGEST_BATCH => Ok(size),
        size => Err(Error::Invalid(format!("The batch size must be from 1 to 10,000, not {size}."))),
    }
}
