//! The one writer. Transitions from concurrent runs share a commit, and so share its wait for the disk.

use std::fs::File;
use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::executor::block_on;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use reprise_model::Areas;
use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::commit_count::CommitCount;
use super::commits::Commits;
use super::postgres;
use super::sql::{self, Connection as Tx, Pool};
use super::wal_checkpoints::WalCheckpoints;
use crate::{Error, Result};

const MOST_IN_ONE_COMMIT: usize = 256;
const PROOF_OF_RECOVERY: &str =
    "INSERT INTO settings (name, value) VALUES ('recovery', $1) ON CONFLICT (name) DO UPDATE SET value = $1";

/// Takes the transaction or, if none could be begun, the reason.
type Transition = Box<dyn for<'t> FnOnce(std::result::Result<&'t mut Tx, &str>) -> BoxFuture<'t, Applied> + Send>;

/// Takes the connection, outside any transaction.
type Chore = Box<dyn for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, ()> + Send>;

/// A transition that has run and waits for the commit.
struct Applied {
    /// Why it is to be undone.
    error: Option<String>,
    reply: Reply,
}

/// Takes the reason why the commit failed, if it did.
type Reply = Box<dyn FnOnce(Option<&str>) + Send>;

#[derive(Clone)]
pub(crate) struct Writer {
    queue: mpsc::Sender<Transition>,
    chores: mpsc::Sender<Chore>,
    pub commits: Commits,
    failing: Arc<AtomicBool>,
    busy_since: Arc<Mutex<Option<Instant>>>,
    closing: CancellationToken,
}

impl Writer {
    pub fn start(pool: Pool, count: Option<CommitCount>, lock: Arc<File>) -> Self {
        let (queue, transitions) = mpsc::channel(4 * MOST_IN_ONE_COMMIT);
        let (commits, failing, closing) = (Commits::new(), Arc::default(), CancellationToken::new());
        let checkpoints = match &pool {
            Pool::Sqlite(pool) => Some(WalCheckpoints::of(pool.connect_options().get_filename())),
            Pool::Postgres(_) | Pool::OneThread(..) => None,
        };
        let busy_since = Arc::default();
        let task = Task {
            pool,
            checkpoints,
            count,
            busy_since: Arc::clone(&busy_since),
            held: None,
            transitions,
            commits: commits.clone(),
            failing: Arc::clone(&failing),
            _lock: lock,
        };
        let (chores, due_chores) = mpsc::channel(1);
        tokio::spawn(task.work(due_chores, closing.clone()));
        Self { queue, chores, commits, failing, busy_since, closing }
    }

    /// Whether the last commit failed, or the writer has ended.
    pub fn is_failing(&self) -> bool {
        self.failing.load(Ordering::Relaxed) || self.queue.is_closed()
    }

    /// How long it has been at its present commit or chore.
    pub fn busy_for(&self) -> Duration {
        self.busy_since.lock().map(|since| since.elapsed()).unwrap_or_default()
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.queue.closed().await;
    }

    /// Once queued, a transition is carried out even if its caller goes away.
    pub async fn write<T, F>(&self, transition: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        let transition: Transition = Box::new(move |tx| {
            let result = match tx {
                // A fault in one transition undoes that one, and leaves the writer to the others.
                Ok(tx) => AssertUnwindSafe(transition(tx))
                    .catch_unwind()
                    .map(|outcome| outcome.unwrap_or(Err(Error::Fault)))
                    .boxed(),
                Err(cause) => futures::future::err(Error::Unavailable(cause.to_owned())).boxed(),
            };
            result
                .map(|result| Applied {
                    error: result.as_ref().err().map(Error::to_string),
                    reply: Box::new(move |failed| {
                        let result = result
                            .and_then(|value| failed.map_or(Ok(value), |cause| Err(Error::NotRecorded(cause.into()))));
                        answer.send(result).ok();
                    }),
                })
                .boxed()
        });
        hand_in(&self.queue, transition, answered).await
    }

    /// For upkeep that cannot be done inside a transaction. Commits wait for it.
    pub async fn between_commits<T, F>(&self, chore: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        let chore: Chore = Box::new(move |connection| chore(connection).map(|done| drop(answer.send(done))).boxed());
        hand_in(&self.chores, chore, answered).await
    }
}

async fn hand_in<W, T>(queue: &mpsc::Sender<W>, work: W, answered: oneshot::Receiver<Result<T>>) -> Result<T> {
    queue.send(work).await.map_err(|_| Error::Unavailable("it is closed".into()))?;
    answered.await.map_err(|_| Error::Unavailable("its database does not answer".into()))?
}

struct Task {
    pool: Pool,
    checkpoints: Option<WalCheckpoints>,
    count: Option<CommitCount>,
    busy_since: Arc<Mutex<Option<Instant>>>,
    held: Option<Tx>,
    transitions: mpsc::Receiver<Transition>,
    commits: Commits,
    failing: Arc<AtomicBool>,
    /// The folder stays this engine's until its last commit is over.
    _lock: Arc<File>,
}

enum Work {
    Chore(Chore),
    /// With those that wait behind it.
    Group(Transition),
}

impl Task {
    async fn work(mut self, mut chores: mpsc::Receiver<Chore>, closing: CancellationToken) {
        loop {
            let work = tokio::select! {
                biased;
                Some(chore) = chores.recv() => Work::Chore(chore),
                next = self.transitions.recv() => match next {
                    Some(first) => Work::Group(first),
                    None => break,
                },
                () = closing.cancelled() => break,
            };
            self = if matches!(self.pool, Pool::Sqlite(_)) {
                let Ok(task) = spawn_blocking(|| block_on(self.carry_out(work))).await else { return };
                task
            } else {
                self.carry_out(work).await
            };
        }
        if let Some(mut checkpoints) = self.checkpoints.take() {
            spawn_blocking(move || checkpoints.wait()).await.ok();
        }
        self.held = None;
        self.pool.close().await;
    }

    async fn carry_out(mut self, work: Work) -> Self {
        *self.busy_since.lock() = Some(Instant::now());
        match work {
            Work::Chore(chore) => self.do_chore(chore).await,
            Work::Group(first) => self.commit_and_reply(first).await,
        }
        *self.busy_since.lock() = None;
        self
    }

    async fn do_chore(&mut self, chore: Chore) {
        if let Some(checkpoints) = &mut self.checkpoints {
            checkpoints.wait();
        }
        if self.held.is_none() {
            self.held = self.pool.acquire().await.ok();
        }
        if let Some(connection) = &mut self.held {
            chore(connection).await;
        }
    }

    async fn commit_and_reply(&mut self, first: Transition) {
        let mut replies = Vec::new();
        let cause = self.commit_group(first, &mut replies).await.err().map(|error| error.to_string());
        match (&cause, self.failing.swap(cause.is_some(), Ordering::Relaxed)) {
            (Some(cause), false) => tracing::error!(cause, "the journal cannot be written to"),
            (None, true) => tracing::info!("the journal can be written to again"),
            _ => {}
        }
        replies.into_iter().for_each(|reply| reply(cause.as_deref()));
        if let (Some(checkpoints), Some(Tx::Sqlite(connection))) = (&mut self.checkpoints, &mut self.held) {
            checkpoints.after_commit(connection);
        }
    }

    async fn commit_group(&mut self, first: Transition, replies: &mut Vec<Reply>) -> sqlx::Result<()> {
        let (mut tx, number) = match self.begin().await {
            Ok(begun) => begun,
            Err(error) => {
                // All that are waiting are refused at once, or each would wait its turn to find out the same.
                let (cause, mut next) = (error.to_string(), Some(first));
                while let Some(transition) = next {
                    replies.push(transition(Err(&cause)).await.reply);
                    next = self.transitions.try_recv().ok();
                }
                return Err(error);
            }
        };
        let on_postgres = tx.is_postgres();
        match sql::in_time(on_postgres, self.apply_and_commit(&mut tx, number, first, replies)).await {
            Ok(areas) => {
                self.held = Some(tx);
                self.commits.note(number, areas);
                Ok(())
            }
            Err(error) => {
                self.commits.note_doubt();
                self.give_up(tx).await;
                Err(error)
            }
        }
    }

    /// Returns the transaction, and on PostgreSQL the number that its commit will have.
    async fn begin(&mut self) -> sqlx::Result<(Tx, u32)> {
        // The server may have closed the last connection since, so that one gets a second chance.
        if let Some(held) = self.held.take()
            && let Ok(begun) = self.begin_on(held).await
        {
            return Ok(begun);
        }
        let fresh = self.pool.acquire().await?;
        self.begin_on(fresh).await
    }

    async fn begin_on(&mut self, mut tx: Tx) -> sqlx::Result<(Tx, u32)> {
        let number = match &mut tx {
            Tx::Postgres(connection) => sql::in_time(true, postgres::begin(connection)).await,
            sqlite => sqlite.script("BEGIN IMMEDIATE; SAVEPOINT transition").await.map(|()| 0),
        };
        match number {
            Ok(number) => Ok((tx, number)),
            Err(error) => {
                self.give_up(tx).await;
                Err(error)
            }
        }
    }

    async fn apply(&mut self, tx: &mut Tx, first: Transition, replies: &mut Vec<Reply>) -> sqlx::Result<()> {
        let mut next = Some(first);
        while let Some(transition) = next {
            let Applied { error, reply } = transition(Ok(tx)).await;
            replies.push(reply);
            if let Some(error) = error {
                // On a full disk SQLite undoes the whole transaction, and the savepoint with it.
                tx.script("ROLLBACK TO transition").await.map_err(|_| io::Error::other(error))?;
            }
            next = if replies.len() < MOST_IN_ONE_COMMIT { self.transitions.try_recv().ok() } else { None };
            if next.is_none() && self.failing.load(Ordering::Relaxed) {
                // A small commit can fit on a full disk, and must not pass for a recovery. This one has 256 kB.
                let filler = format!("\"{}\"", Uuid::now_v7().simple().to_string().repeat(8 * 1024));
                sql::query(PROOF_OF_RECOVERY).bind(filler).execute(&mut *tx).await?;
            }
            if next.is_some() {
                tx.script("RELEASE transition; SAVEPOINT transition").await?;
            }
        }
        Ok(())
    }

    async fn apply_and_commit(
        &mut self,
        tx: &mut Tx,
        number: u32,
        first: Transition,
        replies: &mut Vec<Reply>,
    ) -> sqlx::Result<Areas> {
        let changed_before = tx.rows_changed();
        let (applied, areas) = sql::noting_areas(self.apply(tx, first, replies)).await;
        applied?;
        if let Tx::Postgres(connection) = tx {
            return postgres::commit(connection, number, areas, self.commits.origin).await.map(|()| areas);
        }
        // A commit that changes nothing is not counted, and so still does not wait for the disk.
        let Some(count) = self.count.as_mut().filter(|_| tx.rows_changed() != changed_before) else {
            return tx.script("COMMIT").await.map(|()| areas);
        };
        count.add_to(tx).await?;
        tx.script("COMMIT").await?;
        // The commit stands even if the file cannot be written, which only leaves that behind.
        count.committed().ok();
        Ok(areas)
    }

    async fn give_up(&mut self, mut tx: Tx) {
        if let Tx::Postgres(connection) = tx {
            // Closing rolls back, and waits for no server.
            return drop(connection.detach());
        }
        // SQLite may have rolled back by itself.
        tx.script("ROLLBACK").await.ok();
        self.held = Some(tx);
    }
}
