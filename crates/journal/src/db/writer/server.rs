//! What all that writes to PostgreSQL shares: its connections, and telling of its commits.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use reprise_model::Areas;
use sqlx::{Connection as _, PgPool};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::health::Health;
use crate::db::commits::Commits;
use crate::db::postgres::{Announcer, PATIENCE_TO_CONNECT, TRUSTED_FOR, hear_commits};
use crate::db::sql::{Connection as Tx, within};

/// A transaction's number, and what it changed.
pub(super) type Commit = (u32, Areas);

pub(crate) struct Server {
    pub health: Arc<Health>,
    pub(super) commits: Commits,
    pub(super) tasks: TaskTracker,
    pub(super) closing: CancellationToken,
    pool: PgPool,
    /// Each with when it last answered. A pool would ping it twice each time that it comes back.
    idle: Mutex<Vec<(Tx, Instant)>>,
    announcer: Announcer,
}

impl Server {
    pub(super) fn start(pool: PgPool, commits: Commits, health: Arc<Health>) -> Arc<Self> {
        tokio::spawn(hear_commits(pool.clone(), commits.clone()));
        let (announcer, (tasks, closing, idle)) = (Announcer::start(pool.clone(), commits.origin), Default::default());
        Arc::new(Self { health, commits, tasks, closing, pool, idle, announcer })
    }

    /// The server may have closed one that has lain idle, and a statement that fails on that would be in doubt.
    pub(super) async fn connect(&self) -> sqlx::Result<Tx> {
        let idle = self.idle.lock().pop();
        if let Some((Tx::Postgres(mut connection), since)) = idle {
            if since.elapsed() < TRUSTED_FOR || within(PATIENCE_TO_CONNECT, connection.ping()).await.is_ok() {
                return Ok(Tx::Postgres(connection));
            }
            self.give_up(Tx::Postgres(connection));
        }
        self.pool.acquire().await.map(Tx::Postgres)
    }

    pub(super) fn put_back(&self, tx: Tx) {
        self.idle.lock().push((tx, Instant::now()));
    }

    /// Closing rolls back, and waits for no server. What broke this connection has likely broken the idle ones too.
    pub(super) fn give_up(&self, tx: Tx) {
        let idle = std::mem::take(&mut *self.idle.lock());
        for tx in idle.into_iter().map(|(tx, _)| tx).chain([tx]) {
            if let Tx::Postgres(connection) = tx {
                drop(connection.detach());
            }
        }
    }

    pub(super) fn tell_of(&self, (number, areas): Commit) {
        self.commits.note(number, areas);
        self.announcer.announce(number, areas);
    }

    /// Lets what is under way finish.
    pub(super) async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.announcer.finish().await;
        self.idle.lock().clear();
        self.pool.close().await;
    }
}
