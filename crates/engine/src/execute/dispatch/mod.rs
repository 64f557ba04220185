//! Claims due runs, walks each in a task of its own, and cancels them.

mod closing;
mod cluster;
mod slots;

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use futures::future::join_all;
use reprise_journal::{ClaimStore, Claimed, Cluster, Journal, Monitor, RunReader};
use tokio::sync::watch;
use tokio_util::task::TaskTracker;

use self::slots::Slot;
pub(crate) use self::slots::Slots;
use super::walk::{self, Halt, Walker};
use crate::base::{Base, Clock, NextLook, Vault};
use crate::prelude::*;

const HEAD_START_OF_THE_QUEUE: Duration = Duration::from_millis(500);
const CANCEL_PATIENCE: Duration = Duration::from_secs(10);

/// Decides which runs this engine walks.
pub(crate) struct Dispatcher {
    store: ClaimStore,
    runs: RunReader,
    cluster: Cluster,
    monitor: Monitor,
    walker: Arc<Walker>,
    slots: Arc<Slots>,
    vault: Arc<Vault>,
    clock: Clock,
    stopping: CancellationToken,
    stopped: CancellationToken,
    tasks: TaskTracker,
}

impl Dispatcher {
    pub fn new(base: &Base, walker: Arc<Walker>, slots: Arc<Slots>) -> Self {
        let Base { journal, vault, clock, stopping, stopped, tasks, .. } = base.clone();
        let Journal { claims: store, runs, cluster, monitor, .. } = journal;
        Self { store, runs, cluster, monitor, walker, slots, vault, clock, stopping, stopped, tasks }
    }

    pub async fn start_due_runs(self: Arc<Self>) -> Result<NextLook> {
        // With several engines the queue starts a run. This takes the ones that found no free slot then.
        let head_start = if self.cluster.is_shared() { HEAD_START_OF_THE_QUEUE } else { Duration::ZERO };
        let now = self.clock.now();
        let (mut due, later): (Vec<_>, Vec<_>) =
            self.runs.next_due().await?.into_iter().partition(|(_, at)| *at + head_start <= now);
        due.sort_by_key(|(_, since)| *since);
        self.start_runs_of(due.into_iter().map(|(workflow, _)| workflow).collect()).await?;
        Ok(later.into_iter().map(|(_, at)| at + head_start).min())
    }

    /// The claims share a commit.
    async fn start_runs_of(self: &Arc<Self>, workflows: Vec<String>) -> Result<()> {
        let _filling = self.slots.filling.lock().await;
        let shares = self.slots.share_out(workflows);
        if shares.is_empty() || self.stopping.is_cancelled() {
            return Ok(());
        }
        self.vault.refresh().await?;
        join_all(shares.into_iter().map(|share| self.claim(share))).await.into_iter().collect()
    }

    async fn claim(self: &Arc<Self>, share: (String, usize)) -> Result<()> {
        let slots = self.slots.clone();
        let admit = move |run: &Claimed| slots.take(&run.workflow, run.event_bytes);
        for (run, slot) in self.store.claim_due(self.clock.now(), share, admit).await? {
            self.tasks.spawn(self.clone().carry_out(run, Some(slot)));
        }
        Ok(())
    }

    async fn carry_out(self: Arc<Self>, run: Claimed, slot: Option<Slot>) {
        let id = run.id;
        let walk = async {
            let halt = run.cancel_requested.then_some(Halt::Canceled);
            let end = walk::run(&self.walker, run, self.slots.cancel_signal(id), halt).await?;
            // The next run's claim can then share this one's last commit.
            drop(slot);
            end.commit(&self.walker).await
        };
        match AssertUnwindSafe(walk).catch_unwind().await {
            Ok(Ok(())) => {}
            Ok(Err(error)) => self.end_broken_run(id, error.to_string()).await,
            Err(_) => self.end_broken_run(id, "Reprise met a fault of its own.".to_owned()).await,
        }
        self.slots.forget_cancel(id);
    }

    /// Waits a while for the run to end.
    pub async fn cancel(self: &Arc<Self>, id: Uuid) -> Result<()> {
        let dispatcher = self.clone();
        // In a task of its own, as a caller who hangs up must not leave a claimed run behind.
        let canceled = self.tasks.spawn(async move {
            dispatcher.slots.cancel_signal(id).cancel();
            let parked = dispatcher.store.request_cancel(dispatcher.clock.now(), id).await;
            if let Ok(Some(run)) = &parked {
                dispatcher.clone().carry_out(run.clone(), None).await;
            }
            tokio::time::timeout(CANCEL_PATIENCE, dispatcher.ended(id)).await.ok();
            dispatcher.slots.forget_cancel(id);
            parked.map(drop)
        });
        canceled.await.map_err(|error| Error::Unusable(format!("The run could not be canceled: {error}.")))??;
        Ok(())
    }

    async fn ended(&self, id: Uuid) {
        let is_going = |run: Option<Run>| run.is_some_and(|run| !run.status.is_finished());
        let mut commits = self.monitor.commits();
        while self.runs.run(id).await.is_ok_and(is_going) && commits.changed().await.is_ok() {}
    }

    pub fn freed_slots(&self) -> watch::Receiver<()> {
        self.slots.freed()
    }
}
