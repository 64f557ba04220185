//! Claims due runs, walks each in a task of its own, and cancels them.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use reprise_journal::Claimed;
use reprise_model::Run;
use uuid::Uuid;

use crate::background::NextLook;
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
        join_all(shares.into_iter().map(|share| self.claim(share))).await.into_iter().collect()
    }

    async fn claim(&self, share: (String, usize)) -> Result<()> {
        let slots = self.slots.clone();
        let admit = move |run: &Claimed| slots.take(&run.workflow, run.event_bytes);
        for (run, slot) in self.journal.claim_due(self.id, self.clock.now(), share, admit).await? {
            self.tasks.spawn(self.clone().carry_out(run, Some(slot)));
        }
        Ok(())
    }

    async fn carry_out(self, run: Claimed, slot: Option<Slot>) {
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
                engine.clone().carry_out(run.clone(), None).await;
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
