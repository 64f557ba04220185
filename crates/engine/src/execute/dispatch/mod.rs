//! Claims due runs, walks each in a task of its own, and cancels them.

mod closing;
mod cluster;
mod slots;

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use futures::FutureExt;
use futures::future::join_all;
use reprise_journal::{
    ClaimStore, Claimed, Cluster, Journal, Monitor, NewEvent, Owned, Room, Rooms, Route, RunReader, Taken, Webhook,
};
use tokio::sync::watch;
use tokio_util::task::TaskTracker;

pub(crate) use self::slots::Slots;
use self::slots::{Share, Slot};
use super::walk::{self, Halt, Walker};
use crate::base::{Base, Clock, NextLook, Vault};
use crate::prelude::*;

const HEAD_START_OF_THE_QUEUE: Duration = Duration::from_millis(500);
/// Runs that begin with their event make many commits, and none of those makes a run due.
const PAUSE_WITH_NOTHING_DUE: Duration = Duration::from_millis(5);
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
    is_acting: AtomicBool,
    stopping: CancellationToken,
    stopped: CancellationToken,
    tasks: TaskTracker,
}

impl Dispatcher {
    pub fn new(base: &Base, walker: Arc<Walker>, slots: Arc<Slots>) -> Self {
        let Base { journal, vault, clock, stopping, stopped, tasks, .. } = base.clone();
        let Journal { claims: store, runs, cluster, monitor, .. } = journal;
        Self {
            store,
            runs,
            cluster,
            monitor,
            walker,
            slots,
            vault,
            clock,
            is_acting: AtomicBool::new(false),
            stopping,
            stopped,
            tasks,
        }
    }

    /// Until then, the runs of an event are only queued.
    pub fn begin_acting(&self) {
        self.is_acting.store(true, Relaxed);
    }

    /// Returns once the event and its runs are on disk. Those that need not wait are walked at once.
    pub async fn take_in(self: &Arc<Self>, event: NewEvent, id: String, route: Route) -> Result<()> {
        let arrival = self.slots.arrive().await;
        let (dispatcher, may_begin) = (self.clone(), self.is_acting.load(Relaxed) && !self.stopping.is_cancelled());
        let rooms: Rooms =
            Arc::new(move |workflow, _| may_begin.then(|| arrival.take_if_free(workflow))?.map(Slot::into_room));
        // In a task of its own, as a sender who hangs up must not leave a claimed run behind.
        let delivered = self.tasks.spawn(async move {
            dispatcher.store.deliver(Webhook { event, id, route }, rooms).await.map(|taken| dispatcher.walk_all(taken))
        });
        Ok(delivered.await.map_err(|_| reprise_journal::Error::Fault)??)
    }

    pub async fn start_due_runs(self: Arc<Self>) -> Result<NextLook> {
        // With several engines the queue hands out the work. What nobody had room for then, any engine takes.
        let taken_at = |(workflow, due_at): &(String, DateTime<Utc>)| {
            *due_at + if self.store.works_off(workflow) { Duration::ZERO } else { HEAD_START_OF_THE_QUEUE }
        };
        let all = self.runs.next_due().await?;
        let now = self.clock.now();
        let (mut due, later): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| taken_at(it) <= now);
        if due.is_empty() {
            tokio::time::sleep(PAUSE_WITH_NOTHING_DUE).await;
        }
        due.sort_by_key(|(_, since)| *since);
        self.start_runs_of(due.into_iter().map(|(workflow, _)| workflow).collect()).await?;
        Ok(later.iter().map(taken_at).min())
    }

    /// The claims share a commit.
    async fn start_runs_of(self: &Arc<Self>, workflows: Vec<String>) -> Result<()> {
        let _filling = self.slots.filling.lock().await;
        let Some(now) = self.stopping.run_until_cancelled(self.clock.now_online()).await else { return Ok(()) };
        let shares = self.slots.share_out(workflows);
        if shares.is_empty() || self.stopping.is_cancelled() {
            return Ok(());
        }
        self.vault.refresh().await?;
        join_all(shares.into_iter().map(|share| self.claim(share, now))).await.into_iter().collect()
    }

    async fn claim(self: &Arc<Self>, share: Share, now: DateTime<Utc>) -> Result<()> {
        let wanted = (share.workflow.clone(), share.runs);
        let rooms: Rooms = Arc::new(move |_, event_bytes| share.take(event_bytes).map(Slot::into_room));
        self.walk_all(self.store.claim_due(now, wanted, rooms).await?);
        Ok(())
    }

    fn walk_all(self: &Arc<Self>, taken: Vec<Taken>) {
        for (run, room) in taken {
            self.tasks.spawn(self.clone().carry_out(run, Some(room)));
        }
    }

    async fn carry_out(self: Arc<Self>, run: Claimed, room: Option<Room>) {
        let (id, owned) = (run.id, Owned { run: run.id, claim: run.claim });
        let walk = async {
            let halt = run.cancel_requested.then_some(Halt::Canceled);
            let end = walk::run(&self.walker, run, self.slots.cancel_signal(id), halt).await?;
            // The next run's claim can then share this one's last commit.
            drop(room);
            end.commit(&self.walker).await
        };
        let fault = match AssertUnwindSafe(walk).catch_unwind().await {
            Ok(outcome) => outcome.err().map(|error| error.to_string()),
            Err(_) => Some("Reprise met a fault of its own.".to_owned()),
        };
        if let Some(cause) = fault {
            self.end_broken_run(owned, cause).boxed().await;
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
