//! Claims due runs, walks each in a task of its own, and sees to it that none is left running.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use reprise_journal::Error::Damaged;
use reprise_journal::{Claimed, Pause, Tally};
use reprise_model::{FailureReason, Run, RunFailure, RunStatus};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::background::{NextLook, PAUSE_AFTER_ERROR};
use crate::slots::Slot;
use crate::walk::{self, Halt};
use crate::{Engine, Error, Result};

const HEAD_START_OF_THE_QUEUE: Duration = Duration::from_millis(500);
const CANCEL_PATIENCE: Duration = Duration::from_secs(10);

impl Engine {
    pub(crate) async fn start_due_runs(self) -> Result<NextLook> {
        // With several engines the queue starts a run. This takes the ones that found no free slot then.
        let head_start = if self.journal.is_shared() { HEAD_START_OF_THE_QUEUE } else { Duration::ZERO };
        let now = self.clock.now();
        let (mut due, later): (Vec<_>, Vec<_>) =
            self.journal.next_due().await?.into_iter().partition(|(_, at)| *at + head_start <= now);
        due.sort_by_key(|(_, since)| *since);
        self.start_runs_of(due.into_iter().map(|(workflow, _)| workflow).collect()).await?;
        Ok(later.into_iter().map(|(_, at)| at + head_start).min())
    }

    /// The claims share a commit.
    pub(crate) async fn start_runs_of(&self, workflows: Vec<String>) -> Result<()> {
        let _filling = self.slots.filling.lock().await;
        let shares = self.slots.share_out(workflows);
        if shares.is_empty() || self.stopping.is_cancelled() {
            return Ok(());
        }
        self.refresh_connections().await?;
        join_all(shares.iter().map(|(workflow, most)| self.claim(workflow, *most))).await.into_iter().collect()
    }

    async fn claim(&self, workflow: &str, most: u32) -> Result<()> {
        for run in self.journal.claim_due(self.id, self.clock.now(), workflow, most).await? {
            self.tasks.spawn(self.clone().carry_out(run, self.slots.take(workflow)));
        }
        Ok(())
    }

    async fn carry_out(self, run: Claimed, slot: Slot) {
        let id = run.id;
        let walk = async {
            let halt = run.cancel_requested.then_some(Halt::Canceled);
            let stop = walk::run(&self, run, self.slots.cancel_signal(id), halt).await?;
            // The next run's claim can then share this one's last commit.
            drop(slot);
            stop.commit(&self).await
        };
        match AssertUnwindSafe(walk).catch_unwind().await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => self.end_broken_run(id, error.to_string()).await,
            Err(_) => self.end_broken_run(id, "Reprise met a fault of its own.".to_owned()).await,
        }
        self.slots.forget_cancel(id);
    }

    /// What the walk had in memory is lost, so this is a crash of one run.
    async fn end_broken_run(&self, id: Uuid, cause: String) {
        tracing::error!(run = %id, cause, "a run broke off");
        self.interrupt_when_able(id, &format!("This run broke off. {cause}")).await;
    }

    /// A run that was running when its engine died is failed, and never continued.
    pub(crate) async fn end_abandoned_runs(&self) -> Result<()> {
        let abandoned = self.journal.claim_abandoned(self.id, self.clock.now()).await?;
        let message = "Reprise stopped without warning in the middle of this run.";
        join_all(abandoned.iter().map(|run| self.interrupt_when_able(run.id, message))).await;
        Ok(())
    }

    async fn interrupt_when_able(&self, id: Uuid, message: &str) {
        let end = async || match self.journal.reread(self.id, id).await? {
            Some(run) => self.interrupt(run, message.to_owned()).await,
            None => Ok(()),
        };
        while end().await.is_err() && !self.stopping.is_cancelled() {
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
        }
    }

    async fn interrupt(&self, run: Claimed, message: String) -> Result<()> {
        let id = run.id;
        let halt = if run.cancel_requested { Halt::Canceled } else { Halt::Interrupted(message) };
        let closed = async { walk::run(self, run, CancellationToken::new(), Some(halt)).await?.commit(self).await };
        match closed.await {
            Err(error @ (Error::Unusable(_) | Error::Invalid(_) | Error::NotFound(_) | Error::Journal(Damaged(_)))) => {
                self.end_unreadable_run(id, &error).await
            }
            outcome => outcome,
        }
    }

    /// Without its workflow or its event a run cannot even be walked, and must still not stay running.
    async fn end_unreadable_run(&self, id: Uuid, error: &Error) -> Result<()> {
        let failure =
            RunFailure { reason: FailureReason::Interrupted, step: None, message: error.to_string(), class: None };
        let tally = Tally { failure: Some(failure), ..Tally::default() };
        let end = Pause::End { status: RunStatus::Failed, event_retry_at: None };
        Ok(self.journal.pause(self.id, id, self.clock.now(), Vec::new(), tally, end).await?)
    }

    /// Returns the run as it ended. One whose last step was just finishing may still have succeeded.
    pub async fn cancel_run(&self, id: Uuid) -> Result<Run> {
        let run = self.run(id).await?;
        if run.status.is_finished() {
            return Err(Error::Conflict(format!("This run has ended already: {}.", run.status.label())));
        }
        self.cancel(id).await?;
        Ok(self.audited("Canceled the run of", self.run(id).await?).await)
    }

    /// Waits a while for the run to end.
    pub(crate) async fn cancel(&self, id: Uuid) -> Result<()> {
        let engine = self.clone();
        // In a task of its own, as a caller who hangs up must not leave a claimed run behind.
        let canceled = self.tasks.spawn(async move {
            engine.slots.cancel_signal(id).cancel();
            let parked = engine.journal.request_cancel(engine.id, engine.clock.now(), id).await;
            if let Ok(Some(run)) = &parked {
                engine.clone().carry_out(run.clone(), engine.slots.take(&run.workflow)).await;
            }
            tokio::time::timeout(CANCEL_PATIENCE, engine.ended(id)).await.ok();
            engine.slots.forget_cancel(id);
            parked.map(drop)
        });
        canceled.await.map_err(|error| Error::Unusable(format!("The run could not be canceled: {error}.")))??;
        Ok(())
    }

    async fn ended(&self, id: Uuid) {
        let mut commits = self.journal.commits();
        while self.run(id).await.is_ok_and(|run| !run.status.is_finished()) && commits.changed().await.is_ok() {}
    }
}
