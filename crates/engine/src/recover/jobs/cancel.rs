//! Jobs that cancel runs.

use reprise_journal::{DueItem, JobTask, NewItem};

use super::{ITEMS_PER_COMMIT, Jobs, MOST_ITEMS, too_many};
use crate::prelude::*;

pub(super) const CANCELED_AT_ONCE: usize = 32;
const UNFINISHED: [RunStatus; 3] = [RunStatus::Running, RunStatus::Queued, RunStatus::Waiting];

impl Jobs {
    pub async fn cancel_plan(&self, job: &CancelJob) -> Result<CancelPlan> {
        let runs = self.unfinished(job).await?;
        let [running, queued, waiting] =
            UNFINISHED.map(|status| runs.iter().filter(|(it, ..)| *it == status).count() as u32);
        Ok(CancelPlan { queued, waiting, running })
    }

    pub(super) async fn start_cancel_job(&self, job: &CancelJob) -> Result<Job> {
        let runs = self.unfinished(job).await?;
        let title = format!("Cancel {}", words::count(runs.len(), "run", "runs"));
        let id = self.draft_job(JobTask::Cancel, Some(ITEMS_PER_COMMIT as u32), None).await?;
        self.fill_and_open(id, runs.into_iter().map(|(_, run, subject)| NewItem::Run { run, subject }).collect(), title)
            .await
    }

    pub(super) async fn cancel_item(&self, item: &DueItem) -> Result<()> {
        // The job may have been paused or canceled since its batch was read.
        if self.job(item.slot.job).await?.status != JobStatus::Running {
            return Ok(());
        }
        self.dispatcher.cancel(item.target).await?;
        let skipped_for = match self.runs.run(item.target).await?.map(|run| run.status) {
            Some(RunStatus::Canceled) | None => None,
            Some(status) if status.is_finished() => Some(format!("It had ended by then: {}.", status.label())),
            // The item stays pending, and is taken up again.
            Some(_) => return Ok(()),
        };
        Ok(self.store.close_item(item.slot, skipped_for).await?)
    }

    /// Each with its status and its subject. Those that can send soonest come first.
    async fn unfinished(&self, job: &CancelJob) -> Result<Vec<(RunStatus, Uuid, String)>> {
        let mut found = Vec::new();
        match (&job.runs, &job.filter) {
            (Some(runs), None) if runs.len() > MOST_ITEMS as usize => return Err(too_many()),
            (Some(runs), None) => {
                for runs in runs.chunks(ITEMS_PER_COMMIT) {
                    let links = self.rows.links(runs).await?.concat();
                    for run in runs {
                        let link =
                            links.iter().find(|link| link.id == *run).ok_or_else(|| Error::no_such("run", run))?;
                        found
                            .extend((!link.status.is_finished()).then(|| (link.status, link.id, link.subject.clone())));
                    }
                }
            }
            (None, Some(filter)) => {
                self.prepare_filter(filter).await?;
                for status in UNFINISHED.into_iter().filter(|status| filter.status.is_none_or(|it| it == *status)) {
                    let runs = self
                        .runs
                        .runs_matching(&RunFilter { status: Some(status), ..filter.clone() }, MOST_ITEMS + 1)
                        .await?;
                    found.extend(runs.into_iter().map(|(run, subject)| (status, run, subject)));
                }
            }
            _ => return Err(Error::Invalid("A cancel job takes either “runs” or “filter”.".to_owned())),
        }
        let mut seen = HashSet::new();
        found.retain(|(_, run, _)| seen.insert(*run));
        if found.len() > MOST_ITEMS as usize { Err(too_many()) } else { Ok(found) }
    }
}
