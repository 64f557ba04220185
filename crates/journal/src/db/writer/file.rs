//! SQLite's one writer. It applies transitions for as long as the last commit is being synced, and then commits them.

use std::fs::File;
use std::io;
use std::sync::Arc;

use futures::FutureExt;
use futures::executor::block_on;
use futures::future::BoxFuture;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::closed;
use super::commit_count::{CommitCount, count_in_journal};
use super::group::{Group, MOST_IN_ONE_COMMIT, Transition, prove_recovery};
use super::health::Health;
use super::log_sync::{LogSync, Written};
use super::wal_checkpoints::WalCheckpoints;
use crate::Result;
use crate::db::commits::Commits;
use crate::db::sql::{self, Connection as Tx, Pool};

/// A group of so many is committed as soon as the disk is free, even if more are waiting. Otherwise all runs would fall
/// into step, and the writer and the walks would only take turns.
const ENOUGH_FOR_A_COMMIT: usize = 64;

/// Takes the connection, outside any transaction.
pub(super) type Chore = Box<dyn for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, ()> + Send>;

pub(super) struct FileWriter {
    queue: mpsc::Sender<Transition>,
    chores: mpsc::Sender<Chore>,
    closing: CancellationToken,
}

impl FileWriter {
    pub fn start(
        pool: Pool,
        count: Option<CommitCount>,
        commits: Commits,
        health: Arc<Health>,
        lock: Arc<File>,
    ) -> Self {
        let ((queue, transitions), (chores, due_chores)) = (mpsc::channel(4 * MOST_IN_ONE_COMMIT), mpsc::channel(1));
        let closing = CancellationToken::new();
        let task =
            Task { disk: None, held: None, pool, count, transitions, chores: due_chores, commits, health, _lock: lock };
        tokio::spawn(task.work(closing.clone()));
        Self { queue, chores, closing }
    }

    pub async fn hand_in(&self, transition: Transition) -> Result<()> {
        self.queue.send(transition).await.map_err(|_| closed())
    }

    pub async fn hand_in_chore(&self, chore: Chore) -> Result<()> {
        self.chores.send(chore).await.map_err(|_| closed())
    }

    pub fn has_ended(&self) -> bool {
        self.queue.is_closed()
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.queue.closed().await;
    }
}

/// What works beside the writer. A journal on one thread has neither.
struct Disk {
    log: LogSync,
    checkpoints: WalCheckpoints,
}

struct Task {
    disk: Option<Disk>,
    held: Option<Tx>,
    pool: Pool,
    count: Option<CommitCount>,
    transitions: mpsc::Receiver<Transition>,
    chores: mpsc::Receiver<Chore>,
    commits: Commits,
    health: Arc<Health>,
    _lock: Arc<File>,
}

enum Work {
    Chore(Chore),
    /// With those that wait behind it.
    Group(Transition),
}

impl Task {
    async fn work(mut self, closing: CancellationToken) {
        loop {
            let work = tokio::select! {
                biased;
                Some(chore) = self.chores.recv() => Work::Chore(chore),
                next = self.transitions.recv() => match next {
                    Some(first) => Work::Group(first),
                    None => break,
                },
                () = closing.cancelled() => break,
            };
            if matches!(self.pool, Pool::OneThread(..)) {
                self.carry_out(work).await;
            } else {
                let Ok(task) = spawn_blocking(|| block_on(self.work_while_busy(work))).await else { return };
                self = task;
            }
        }
        let Ok(task) = spawn_blocking(|| self.let_go()).await else { return };
        task.pool.close().await;
    }

    async fn work_while_busy(mut self, first: Work) -> Self {
        let mut next = Some(first);
        while let Some(work) = next {
            self.carry_out(work).await;
            next = match self.chores.try_recv() {
                Ok(chore) => Some(Work::Chore(chore)),
                Err(_) => self.next_before_sync_ends().await.map(Work::Group),
            };
        }
        self
    }

    fn let_go(mut self) -> Self {
        let checkpoints = self.disk.take().map(|Disk { log, mut checkpoints }| {
            log.finish();
            checkpoints.wait();
            checkpoints
        });
        self.held = None;
        drop(checkpoints);
        self
    }

    async fn next_before_sync_ends(&mut self) -> Option<Transition> {
        let Some(Disk { log, .. }) = &mut self.disk else { return self.transitions.try_recv().ok() };
        tokio::select! {
            biased;
            next = self.transitions.recv() => next,
            () = log.until_idle() => None,
        }
    }

    async fn carry_out(&mut self, work: Work) {
        match (self.connect().await, work) {
            (Ok(mut tx), Work::Group(first)) => {
                self.commit_group(&mut tx, first).await;
                self.held = Some(tx);
            }
            (Ok(mut connection), Work::Chore(chore)) => {
                let _busy = self.health.begin();
                if let Some(Disk { log, checkpoints }) = &mut self.disk {
                    log.until_idle().await;
                    checkpoints.wait();
                }
                chore(&mut connection).await;
                self.held = Some(connection);
            }
            (Err(error), Work::Group(first)) => self.refuse_all(first, &error.to_string()).await,
            (Err(_), Work::Chore(_)) => {}
        }
    }

    async fn connect(&mut self) -> sqlx::Result<Tx> {
        if let Some(cause) = self.disk.as_ref().and_then(|disk| disk.log.failure.cause()) {
            return Err(io::Error::other(cause).into());
        }
        if let Some(held) = self.held.take() {
            return Ok(held);
        }
        let mut tx = self.pool.acquire().await?;
        if let (Pool::Sqlite(pool), Some(count)) = (&self.pool, &self.count) {
            // SQLite still syncs around a checkpoint. This one also saves what an earlier failed sync left in memory.
            tx.script("PRAGMA synchronous = NORMAL; PRAGMA wal_checkpoint(PASSIVE)").await?;
            let file = pool.connect_options().get_filename().to_owned();
            let log = LogSync::start(&file, count.file.try_clone()?, self.commits.clone(), self.health.clone())?;
            let checkpoints = WalCheckpoints::of(&file, log.failure.clone())?;
            self.disk = Some(Disk { log, checkpoints });
        }
        Ok(tx)
    }

    /// All that are waiting are refused at once, or each would wait its turn to find out the same.
    async fn refuse_all(&mut self, first: Transition, cause: &str) {
        let (mut group, mut next) = (Group::default(), Some(first));
        while let Some(transition) = next {
            group.refuse(transition, cause).await;
            next = self.transitions.try_recv().ok();
        }
        self.health.note(Some(cause));
        group.reply(Some(cause));
    }

    async fn commit_group(&mut self, tx: &mut Tx, first: Transition) {
        let (busy, mut group) = (self.health.begin(), Group::default());
        if let Err(error) = tx.script("BEGIN IMMEDIATE").await {
            tx.script("ROLLBACK").await.ok();
            return self.refuse_all(first, &error.to_string()).await;
        }
        let (has_changed, areas) = sql::noting_areas(self.apply(tx, first, &mut group).boxed()).await;
        let count = match self.commit(tx, has_changed).await {
            Ok(count) => count,
            Err(error) => {
                // SQLite may have rolled back by itself.
                tx.script("ROLLBACK").await.ok();
                self.commits.note_doubt();
                self.health.note(Some(&error.to_string()));
                return group.reply(Some(&error.to_string()));
            }
        };
        self.health.note(self.disk.as_ref().and_then(|disk| disk.log.failure.cause()));
        let (Some(Disk { log, checkpoints }), Tx::Sqlite(connection)) = (&mut self.disk, tx) else {
            self.commits.note(0, areas);
            return group.reply(None);
        };
        log.hand_in(Written { group, areas, count, _busy: busy });
        checkpoints.after_commit(connection);
    }

    /// Returns whether a row has changed.
    async fn apply(&mut self, tx: &mut Tx, first: Transition, group: &mut Group) -> sqlx::Result<bool> {
        let (before, mut next) = (tx.rows_changed(), Some(first));
        while let Some(transition) = next {
            group.apply(tx, transition).await?;
            let is_enough =
                group.len() >= ENOUGH_FOR_A_COMMIT && self.disk.as_ref().is_some_and(|disk| disk.log.is_idle());
            next = if group.is_full() || is_enough { None } else { self.next_before_sync_ends().await };
        }
        if self.health.is_failing() {
            prove_recovery(tx).await?;
        }
        Ok(tx.rows_changed() != before)
    }

    /// A commit that changes nothing is not counted, and is not synced.
    async fn commit(&mut self, tx: &mut Tx, has_changed: sqlx::Result<bool>) -> sqlx::Result<Option<u64>> {
        let has_changed = has_changed?;
        let Some(CommitCount { count, .. }) = self.count.as_mut().filter(|_| has_changed) else {
            return tx.script("COMMIT").await.map(|()| None);
        };
        count_in_journal(tx, *count + 1).await?;
        tx.script("COMMIT").await?;
        *count += 1;
        Ok(Some(*count))
    }
}
