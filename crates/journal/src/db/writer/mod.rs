//! Carries transitions out, and answers each only once its commit is on disk. Those that wait together share a commit.

mod batches;
mod commit_count;
mod file;
mod group;
mod health;
mod lanes;
mod log_sync;
mod server;
mod wal_checkpoints;

use std::fs::File;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::oneshot;

pub(crate) use self::batches::{Batch, Batches, Done};
pub(crate) use self::commit_count::{COMMITS, CommitCount};
use self::file::{Chore, FileWriter};
use self::group::Transition;
use self::health::Health;
use self::lanes::Lanes;
pub(crate) use self::server::Server;
use super::commits::Commits;
use super::locks::Locks;
use super::sql::{Connection as Tx, Pool};
use crate::{Error, Result};

pub(crate) struct Writer {
    pub commits: Commits,
    pub health: Arc<Health>,
    way: Way,
}

enum Way {
    File(FileWriter),
    Lanes(Arc<Lanes>),
}

impl Writer {
    /// `lock` keeps the folder this engine's until its last commit is over.
    pub fn start(pool: Pool, count: Option<CommitCount>, lock: Arc<File>) -> Self {
        let (commits, health) = (Commits::new(), Arc::<Health>::default());
        let way = match pool {
            Pool::Postgres(pool) => Way::Lanes(Lanes::new(Server::start(pool, commits.clone(), health.clone()))),
            file => Way::File(FileWriter::start(file, count, commits.clone(), health.clone(), lock)),
        };
        Self { commits, health, way }
    }

    /// On PostgreSQL, for the transitions that are a single statement there.
    pub fn server(&self) -> Option<&Arc<Server>> {
        match &self.way {
            Way::File(_) => None,
            Way::Lanes(lanes) => Some(&lanes.server),
        }
    }

    /// Whether the last commit failed, or the writer has ended.
    pub fn is_failing(&self) -> bool {
        self.health.is_failing() || matches!(&self.way, Way::File(file) if file.has_ended())
    }

    pub async fn close(&self) {
        match &self.way {
            Way::File(file) => file.close().await,
            Way::Lanes(lanes) => lanes.server.close().await,
        }
    }

    /// Once queued, a transition is carried out even if its caller goes away.
    pub async fn write<T, F>(&self, locks: Locks, work: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        let (transition, answered) = group::transition(work);
        self.hand_in(locks, transition).await?;
        answer_of(answered).await
    }

    /// Cheaper, for a transition that seldom fails. `None` if it was undone for another's sake, and has to be made again.
    pub async fn write_hastily<T, F>(&self, work: F) -> Result<Option<T>>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        let (mut transition, answered) = group::transition(work);
        transition.is_hasty = true;
        self.hand_in(Locks::default(), transition).await?;
        answered.await.ok().transpose()
    }

    async fn hand_in(&self, locks: Locks, transition: Transition) -> Result<()> {
        match &self.way {
            Way::File(file) => file.hand_in(transition).await,
            Way::Lanes(lanes) => lanes.hand_in(locks, transition),
        }
    }

    /// For upkeep of SQLite's file that cannot be done inside a transaction. Commits wait for it.
    pub async fn between_commits<F>(&self, chore: F) -> Result<bool>
    where
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<bool>> + Send + 'static,
    {
        let Way::File(file) = &self.way else { return Ok(true) };
        let (answer, answered) = oneshot::channel();
        let chore: Chore = Box::new(move |connection| chore(connection).map(|done| drop(answer.send(done))).boxed());
        file.hand_in_chore(chore).await?;
        answer_of(answered).await
    }
}

async fn answer_of<T>(answered: oneshot::Receiver<Result<T>>) -> Result<T> {
    answered.await.map_err(|_| Error::Unavailable("its database does not answer".into()))?
}

fn closed() -> Error {
    Error::Unavailable("it is closed".into())
}
