//! "Retry failed events" and "Retry failed batches". Each chain is judged when its turn comes, so a job that
//! is started twice does its work once.

use indexmap::IndexMap;
use reprise_journal::{DueItem, Extension, JobTask, NewEvent, NewItem, RetryTask, Selection, Window};

use super::{ITEMS_PER_COMMIT, Jobs, MOST_ITEMS, too_many};
use crate::judge::{Hindrance, MOST_COMPARED, Standing};
use crate::prelude::*;

/// A plan is asked for again and again while it is on screen. Of more runs, it goes by answers of the last minute.
const ASKED_AFRESH: usize = 100;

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
        let task = task_of(job)?;
        let (mode, mut plan, mut safe) = (task.mode, RetryPlan::default(), Vec::new());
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
            *match judge(&standing, &task, now) {
                Ok(_) if mode == RetryMode::Again && !standing.forecast(standing.newest.event).repeats.is_empty() => {
                    &mut plan.would_repeat
                }
                Ok(selection) => {
                    let is_permanent = standing.was_refused_for_good(selection.as_ref());
                    plan.permanent += u32::from(is_permanent);
                    if standing.is_to_be_compared() && task.event == EventChoice::Original {
                        plan.unchecked += 1;
                        safe.extend((safe.len() < MOST_COMPARED).then_some((standing, is_permanent)));
                    }
                    &mut plan.safe
                }
                Err(Hindrance::WouldRepeat(_) | Hindrance::BrokenOff) => &mut plan.would_repeat,
                Err(Hindrance::Succeeded) => &mut plan.already_done,
                Err(Hindrance::NeedsReview) => &mut plan.needs_review,
                Err(Hindrance::ChangedSince) => &mut plan.changed_since,
                Err(Hindrance::Changed { .. }) => {
                    plan.safe_on_original += u32::from(judge(&standing.on_original(), &task, now).is_ok());
                    &mut plan.other
                }
                Err(_) => &mut plan.other,
            } += 1;
        };
        self.judge.each_standing(&runs, job.version.unwrap_or_default(), count).await?;
        let (safe, is_permanent): (Vec<_>, Vec<_>) = safe.into_iter().unzip();
        let not_before = if safe.len() <= ASKED_AFRESH { now } else { DateTime::UNIX_EPOCH };
        for (finding, is_permanent) in
            self.judge.changes_of_many(&safe, mode, not_before).await?.into_iter().zip(is_permanent)
        {
            plan.unchecked -= 1;
            plan.went_by = plan.went_by.or(finding.went_by);
            if finding.changed_since.is_some() {
                (plan.safe, plan.changed_since) = (plan.safe - 1, plan.changed_since + 1);
                plan.permanent -= u32::from(is_permanent);
            }
        }
        Ok(RetryPlan { failed_steps: failed_steps.into_values().collect(), ..plan })
    }

    pub(super) async fn start_retry_job(&self, job: RetryJob) -> Result<Job> {
        let chains = self.chains_of(&job).await?;
        let task = task_of(&job)?;
        let events = words::count(chains.len(), "failed event", "failed events");
        let title = match (task.mode, task.event) {
            (RetryMode::Again, _) => format!("Run {events} again"),
            (_, EventChoice::Current) => format!("Retry {events} with what has changed"),
            _ => format!("Retry {events}"),
        };
        let id = self.draft_job(JobTask::Retry(task), job.batch_size, None).await?;
        let items = chains.into_iter().map(|(run, subject)| NewItem::Run { run, subject }).collect();
        self.fill_and_open(id, items, title).await
    }

    /// A new job that resumes just the failed items of this one.
    pub async fn retry_failed(&self, failed_job: Uuid, retry: RetryFailed) -> Result<Job> {
        let old = self.job(failed_job).await?;
        if old.counts.failed == 0 {
            return Err(Error::Conflict("No item of this job has failed.".to_owned()));
        }
        let task = JobTask::Retry(RetryTask::default());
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

    pub(super) async fn retry_item(&self, item: &DueItem, task: &RetryTask) -> Result<()> {
        match self.extension_for(item, task).await {
            // If someone else was quicker, the item stays pending and is judged afresh.
            Ok(extension) => Ok(self.recovery.extend_chain(extension).await.map(drop)?),
            Err(error @ Error::Journal(_)) => Err(error),
            // One run that cannot be read must not hold up the rest either.
            Err(hindrance) => Ok(self.store.close_item(item.slot, Some(hindrance.to_string())).await?),
        }
    }

    async fn extension_for(&self, item: &DueItem, task: &RetryTask) -> Result<Extension> {
        let standing = self.judge.standing(item.target, task.version).await?;
        let selection = judge(&standing, task, self.clock.now())?;
        let origin = if task.mode == RetryMode::Again { OriginKind::RunAgain } else { OriginKind::Resume };
        let extension = standing.extension(origin, self.actor.person(), self.clock.now());
        let extension = Extension { selection, job_item: Some(item.slot), ..extension };
        Ok(match task.event {
            EventChoice::Original => extension,
            EventChoice::Current => {
                extension.with_event(NewEvent::new(self.judge.current_event(&standing, false).await?)?)
            }
        })
    }

    /// One run of each chain, with its subject.
    async fn chains_of(&self, job: &RetryJob) -> Result<Vec<(Uuid, String)>> {
        match (&job.runs, &job.filter) {
            (Some(runs), None) if runs.len() > MOST_ITEMS as usize => Err(too_many()),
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
                self.prepare_filter(filter).await?;
                let chains = self.runs.chains_matching(filter, MOST_ITEMS + 1).await?;
                if chains.len() > MOST_ITEMS as usize { Err(too_many()) } else { Ok(chains) }
            }
            _ => Err(Error::Invalid("A retry job takes either “runs” or “filter”.".to_owned())),
        }
    }
}

fn task_of(job: &RetryJob) -> Result<RetryTask> {
    let (mode, event) = (job.mode.unwrap_or_default(), job.event.unwrap_or_default());
    if (mode, event) == (RetryMode::Again, EventChoice::Current) {
        return Err(Error::Invalid("At event: Run again always means the same event. Resume instead.".to_owned()));
    }
    Ok(RetryTask { mode, version: job.version.unwrap_or_default(), steps: job.steps.clone(), event })
}

/// A resume has to be safe. Whoever asks for Run again has been told what that repeats, but not of each doubt.
fn judge(standing: &Standing, RetryTask { mode, steps, event, .. }: &RetryTask, now: DateTime<Utc>) -> Judged {
    if standing.is_dismissed() {
        return Err(Hindrance::Dismissed);
    }
    if *mode == RetryMode::Again {
        let uncertain = || standing.again_needs_review(now).then_some(Hindrance::NeedsReview);
        return standing.is_over().or_else(uncertain).or_else(|| standing.set_aside()).map_or(Ok(None), Err);
    }
    let selection = standing.select(Resume { steps: steps.clone(), ..Resume::default() });
    match standing.safety(selection.as_ref().ok().and_then(Option::as_ref), now) {
        Err(Hindrance::ChangedSince) if *event == EventChoice::Current => selection,
        safety => safety.and(selection),
    }
}
