//! `reprise jobs`.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::runs::{Follow, Search, Steps, Version, status};
use crate::input::Consent;
use crate::prelude::*;
use crate::view;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// How many failed items, and how many skipped ones, a job's page lists.
const ITEMS_SHOWN: u32 = 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List jobs, newest first
    List(Listing),
    /// Show a job's progress, and the first items that failed or were skipped
    Show { job: Uuid },
    /// Retry failed runs: those named, or all that match
    Retry(Retry),
    /// Cancel the runs that match and have not ended
    CancelRuns(CancelRuns),
    /// Run a workflow for the events that came while it was off
    CatchUp {
        workflow: String,
        #[command(flatten)]
        pace: Pace,
    },
    /// Run a workflow once for each item of a CSV, JSON or JSON Lines file
    Run(RunOverFile),
    /// Run a workflow once for each order, customer or product that a Shopify search finds
    Search(RunOverSearch),
    /// Resume a job's failed items as a new job
    RetryFailed {
        job: Uuid,
        #[command(flatten)]
        pace: Pace,
    },
    /// Start no more runs until the job is continued
    Pause { job: Uuid },
    /// Go on with a paused job
    Continue { job: Uuid },
    /// Start no more of a job's runs
    Cancel { job: Uuid },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true).multiple(true).args(["runs", "workflow", "shop", "search", "cause", "all"]))]
pub struct Retry {
    #[arg(value_name = "RUN", conflicts_with_all = ["workflow", "shop", "search", "all"])]
    runs: Vec<Uuid>,
    #[command(flatten)]
    matching: Search,
    /// Every failed run
    #[arg(long)]
    all: bool,
    /// Run every step again, and not just the failed ones
    #[arg(long, conflicts_with = "step")]
    again: bool,
    /// Use each order, customer or product as it is now. Those that were canceled or refunded are skipped
    #[arg(long, conflicts_with = "again")]
    current: bool,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    version: Version,
    /// Say how many runs are safe to retry, and start nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    pace: Pace,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true).multiple(true).args(["workflow", "shop", "search"]))]
pub struct CancelRuns {
    #[command(flatten)]
    matching: Search,
    #[arg(long, short, value_parser = status(), ignore_case = true)]
    status: Option<RunStatus>,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    follow: Follow,
}

#[derive(clap::Args)]
pub struct RunOverFile {
    /// A .csv, .tsv, .json, .jsonl or .ndjson file, such as Shopify's order export
    file: PathBuf,
    #[command(flatten)]
    execution: Execution,
}

#[derive(clap::Args)]
pub struct RunOverSearch {
    /// orders, customers or products
    records: RecordKind,
    /// In Shopify's search syntax, such as "tag:gift created_at:>=2026-12-01". An empty one finds all
    #[arg(allow_hyphen_values = true)]
    query: String,
    #[command(flatten)]
    execution: Execution,
}

#[derive(clap::Args)]
struct Execution {
    /// The workflow to run
    #[arg(long, short, value_name = "ID")]
    workflow: String,
    /// The shop that the items belong to [default: the connected one]
    #[arg(long)]
    shop: Option<String>,
    /// Count and check the items, show the first ones, and start nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    pace: Pace,
}

#[derive(clap::Args)]
pub struct Pace {
    /// How many runs to start at a time
    #[arg(long, value_name = "RUNS", value_parser = clap::value_parser!(u32).range(1..))]
    batch_size: Option<u32>,
    #[command(flatten)]
    follow: Follow,
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List(listing) => {
                listing.show(output, async |paging| client.jobs(paging).await, view::jobs::list).await
            }
            Self::Show { job } => show(&client, &client.job(job).await?, output).await,
            Self::Retry(retry) => retry.execute(&client, output).await,
            Self::CancelRuns(CancelRuns { matching, status, consent, follow }) => {
                let job = CancelJob { runs: None, filter: Some(matching.filter(status)) };
                let CancelPlan { queued, waiting, running } = client.cancel_plan(&job).await?;
                output::note(format_args!("{queued} queued, {waiting} waiting and {running} running."));
                consent.to_cancel()?;
                let job = client.start_job(&NewJob::Cancel(job), None).await?;
                Pace { batch_size: None, follow }.follow(&client, job, output).await
            }
            Self::CatchUp { workflow, pace } => {
                let job = NewJob::CatchUp(CatchUp { workflow, since: None, batch_size: pace.batch_size });
                pace.follow(&client, client.start_job(&job, None).await?, output).await
            }
            Self::Run(run) => run.execute(&client, output).await,
            Self::Search(search) => search.execute(&client, output).await,
            Self::RetryFailed { job, pace } => {
                let job = client.retry_failed(job, RetryFailed { batch_size: pace.batch_size }, None).await?;
                pace.follow(&client, job, output).await
            }
            Self::Pause { job } => output.show(&client.pause_job(job).await?, view::jobs::heading),
            Self::Continue { job } => output.show(&client.continue_job(job).await?, view::jobs::heading),
            Self::Cancel { job } => output.show(&client.cancel_job(job).await?, view::jobs::heading),
        }
    }
}

impl Retry {
    async fn execute(self, client: &Client, output: Output) -> Result<ExitCode> {
        let retry = RetryJob {
            mode: self.again.then_some(RetryMode::Again),
            filter: self.runs.is_empty().then(|| self.matching.filter(Some(RunStatus::Failed))),
            runs: Some(self.runs).filter(|runs| !runs.is_empty()),
            steps: self.steps.chosen(),
            version: self.version.choice(),
            event: self.current.then_some(EventChoice::Current),
            batch_size: self.pace.batch_size,
        };
        let plan = client.retry_plan(&retry).await?;
        if self.dry_run {
            return output.show(&plan, view::jobs::plan);
        }
        view::jobs::plan(&plan).note();
        if self.again && plan.would_repeat > 0 {
            self.consent.to_repeat_effects()?;
        }
        self.pace.follow(client, client.start_job(&NewJob::Retry(retry), None).await?, output).await
    }
}

impl RunOverFile {
    async fn execute(self, client: &Client, output: Output) -> Result<ExitCode> {
        if self.file.is_dir() {
            return Err(Error::in_file(&self.file, "This is a folder. Name a file of items."));
        }
        let name = self.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let Execution { workflow, shop, dry_run, pace } = self.execution;
        let upload = ItemsUpload { workflow, name, shop, batch_size: pace.batch_size };
        let bad_file = |problem| Error::with_file(&self.file, problem);
        if dry_run {
            return output.show(&client.look_at_items(&self.file, &upload).await.map_err(bad_file)?, view::jobs::look);
        }
        let job = client.start_job_from_file(&self.file, &upload, None).await.map_err(bad_file)?;
        pace.follow(client, job, output).await
    }
}

impl RunOverSearch {
    async fn execute(self, client: &Client, output: Output) -> Result<ExitCode> {
        let Self { records, query, execution: Execution { workflow, shop, dry_run, pace } } = self;
        let search = ItemsSearch { workflow, records, query, shop, batch_size: pace.batch_size };
        if dry_run {
            return output.show(&client.look_at_search(&search).await?, view::jobs::look);
        }
        pace.follow(client, client.start_job_from_search(&search, None).await?, output).await
    }
}

impl Pace {
    async fn follow(&self, client: &Client, mut job: Job, output: Output) -> Result<ExitCode> {
        if self.follow.no_wait {
            return output.show(&job, view::jobs::heading);
        }
        output::note(format_args!("Started job {}. It goes on if you stop watching.", job.id));
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} · {msg}").map_err(Error::refused)?;
        let bar = ProgressBar::new(job.counts.total.into()).with_style(style);
        while job.status == JobStatus::Running {
            bar.set_position((job.counts.succeeded + job.counts.failed + job.counts.skipped).into());
            bar.set_message(view::jobs::progress(&job));
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            job = client.job(job.id).await?;
        }
        bar.finish_and_clear();
        show(client, &job, output).await?;
        Ok(exit_code(job.status == JobStatus::Finished && job.counts.failed == 0))
    }
}

async fn show(client: &Client, job: &Job, output: Output) -> Result<ExitCode> {
    let mut items = Vec::new();
    for state in [JobItemState::Failed, JobItemState::Skipped] {
        let filter = JobItemFilter { state: Some(state) };
        items.extend(client.job_items(job.id, &filter, &Paging::first(ITEMS_SHOWN)).await?.items);
    }
    output.show(job, |job| view::jobs::page(job, &items))
}
