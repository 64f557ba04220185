//! "Retry failed events" and "Retry failed batches". Each chain is judged when its turn comes, so a job that
//! is started twice does its work once.

use indexmap::IndexMap;
use reprise_journal::{DueItem, Extension, JobTask, NewItem, Selection, Window};

use super::{ITEMS_PER_COMMIT, Jobs};
use crate::judge::{Hindrance, Standing};
use crate::prelude::*;

const MOST_CHAINS: u32 = 100_000;

type Judged = Result<Option<Selection>, Hindrance>;

impl Jobs {
    pub async fn retry_plan(&self, job: &RetryJob) -> Result<RetryPlan> {
        self.plan(self.chains_of(job).await?, job).await
    }

    /// What [`Self::retry_failed`] would do.
    pub async fn retry_failed_plan(&self, failed_job: Uuid) -> Result<RetryPlan> {
        self.job(failed_job).await?;
        self.plan(self.failed_items(failed_job).await?, &RetryJob::default()).await
    }

    async fn plan(&self, chains: Vec<(Uuid, String)>, job: &RetryJob) -> Result<RetryPlan> {
        let mode = job.mode.unwrap_or_default();
        let mut plan = RetryPlan::default();
        let mut failed_steps: IndexMap<String, StepCount> = IndexMap::new();
        let (runs, now): (Vec<_>, _) = (chains.into_iter().map(|(run, _)| run).collect(), self.clock.now());
        let count = |_, standing: Result<Standing>| {
            plan.total += 1;
            let Ok(standing) = standing else { return plan.other += 1 };
            let failures = if standing.is_over().is_none() { standing.failures(now) } else { Vec::new() };
            let titles: IndexMap<_, _> = failures.into_iter().map(|work| (work.place.step, work.title)).collect();
            for (step, title) in titles {
                failed_steps.entry(step.clone()).or_insert(StepCount { step, title, count: 0 }).count += 1;
            }
            *match judge(&standing, mode, &job.steps, now) {
                Ok(_) if mode == RetryMode::Again && !standing.forecast(standing.newest.event).repeats.is_empty() => {
                    &mut plan.would_repeat
                }
                Ok(selection) => {
                    plan.permanent += u32::from(standing.was_refused_for_good(selection.as_ref()));
                    &mut plan.safe
                }
                Err(Hindrance::WouldRepeat(_) | Hindrance::BrokenOff) => &mut plan.would_repeat,
                Err(Hindrance::Succeeded) => &mut plan.already_done,
                Err(Hindrance::NeedsReview) => &mut plan.needs_review,
                Err(Hindrance::Changed { .. }) => {
                    plan.safe_on_original += u32::from(judge(&standing.on_original(), mode, &job.steps, now).is_ok());
                    &mut plan.other
                }
                Err(_) => &mut plan.other,
            } += 1;
        };
        self.judge.each_standing(&runs, job.version.unwrap_or_default(), count).await?;
        Ok(RetryPlan { failed_steps: failed_steps.into_values().collect(), ..plan })
    }

    pub(super) async fn start_retry_job(&self, job: RetryJob) -> Result<Job> {
        let chains = self.chains_of(&job).await?;
        let mode = job.mode.unwrap_or_default();
        let events = words::count(chains.len(), "failed event", "failed events");
        let title = if mode == RetryMode::Again { format!("Run {events} again") } else { format!("Retry {events}") };
        let task = JobTask::Retry { mode, version: job.version.unwrap_or_default(), steps: job.steps };
        let id = self.draft_job(task, job.batch_size, None).await?;
        let items = chains.into_iter().map(|(run, subject)| NewItem::Run { run, subject }).collect();
        self.fill_and_open(id, items, title).await
    }

    /// A new job that resumes just the failed items of this one.
    pub async fn retry_failed(&self, failed_job: Uuid, retry: RetryFailed) -> Result<Job> {
        let old = self.job(failed_job).await?;
        if old.counts.failed == 0 {
            return Err(Error::Conflict("No item of this job has failed.".to_owned()));
        }
        let task = JobTask::Retry { mode: RetryMode::Resume, version: VersionChoice::Latest, steps: None };
        let id = self.draft_job(task, retry.batch_size.or(Some(old.batch_size)), Some(failed_job)).await?;
        let items = self.failed_items(failed_job).await?;
        let title = format!("Retry {}", words::count(items.len(), "failed item", "failed items"));
        let items = items.into_iter().map(|(run, subject)| NewItem::Run { run, subject }).collect();
        self.fill_and_open(id, items, title).await
    }

    /// The run and the subject of each.
    async fn failed_items(&self, job: Uuid) -> Result<Vec<(Uuid, String)>> {
        let failed = JobItemFilter { state: Some(JobItemState::Failed) };
        let (mut window, mut found) = (Window { after: None, limit: 5_000 }, Vec::new());
        loop {
            let items = self.store.job_items(job, &failed, window).await?.items;
            let Some(last) = items.last() else { return Ok(found) };
            window.after = Some(last.number);
            found.extend(items.into_iter().filter_map(|item| Some((item.run?, item.subject))));
        }
    }

    pub(super) async fn retry_item(
        &self,
        item: &DueItem,
        mode: RetryMode,
        version: VersionChoice,
        steps: &Option<Vec<String>>,
    ) -> Result<()> {
        let standing = match self.judge.standing(item.target, version).await {
            Ok(standing) => standing,
            Err(error @ Error::Journal(_)) => return Err(error),
            // One run that cannot be read must not hold up the rest.
            Err(error) => return Ok(self.store.skip_item(item.slot, error.to_string()).await?),
        };
        let origin = if mode == RetryMode::Again { OriginKind::RunAgain } else { OriginKind::Resume };
        match judge(&standing, mode, steps, self.clock.now()) {
            Ok(selection) => {
                let extension = standing.extension(origin, self.actor.person(), self.clock.now());
                let extension = Extension { selection, job_item: Some(item.slot), ..extension };
                // If someone else was quicker, the item stays pending and is judged afresh.
                Ok(self.recovery.extend_chain(extension).await.map(drop)?)
            }
            Err(hindrance) => Ok(self.store.skip_item(item.slot, hindrance.to_string()).await?),
        }
    }

    /// One run of each chain, with its subject.
    async fn chains_of(&self, job: &RetryJob) -> Result<Vec<(Uuid, String)>> {
        let too_many = || Error::TooLarge("A job retries at most 100,000 runs. Narrow the choice.".to_owned());
        match (&job.runs, &job.filter) {
            (Some(runs), None) if runs.len() > MOST_CHAINS as usize => Err(too_many()),
            (Some(runs), None) => {
                let (mut chains, mut seen) = (Vec::new(), HashSet::new());
                for runs in runs.chunks(ITEMS_PER_COMMIT) {
                    let found = self.rows.links(runs).await?;
                    let by_run: HashMap<_, _> =
                        found.iter().flat_map(|links| links.iter().map(|link| (link.id, link))).collect();
                    for run in runs {
                        let link = by_run.get(run).ok_or_else(|| Error::no_such("run", run))?;
                        chains.extend(seen.insert(link.chain).then(|| (*run, link.subject.clone())));
                    }
                }
                Ok(chains)
            }
            (None, Some(filter)) => {
                self.search.prepare_search(filter).await?;
                if let Some(workflow) = &filter.workflow {
                    self.versions.latest(workflow).await?;
                }
                let chains = self.runs.chains_matching(filter, MOST_CHAINS + 1).await?;
                if chains.len() > MOST_CHAINS as usize { Err(too_many()) } else { Ok(chains) }
            }
            _ => Err(Error::Invalid("A retry job takes either “runs” or “filter”.".to_owned())),
        }
    }
}

/// A resume has to be safe. Whoever asks for Run again has been told what that repeats, but not of each doubt.
fn judge(standing: &Standing, mode: RetryMode, steps: &Option<Vec<String>>, now: DateTime<Utc>) -> Judged {
    if standing.is_dismissed() {
        return Err(Hindrance::Dismissed);
    }
    if mode == RetryMode::Again {
        let uncertain = || standing.again_needs_review(now).then_some(Hindrance::NeedsReview);
        return standing.is_over().or_else(uncertain).map_or(Ok(None), Err);
    }
    let selection = standing.select(Resume { steps: steps.clone(), ..Resume::default() });
    standing.safety(selection.as_ref().ok().and_then(Option::as_ref), now).and(selection)
}
