//! How engines hear of each other's commits.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use reprise_model::Areas;
use sqlx::postgres::PgListener;
use sqlx::{AssertSqlSafe, PgPool};
use tokio::sync::Notify;
use uuid::Uuid;

use super::{PATIENCE_TO_CONNECT, PAUSE_BETWEEN_PINGS, pool};
use crate::db::commits::Commits;
use crate::db::sql::within;

const PAUSE_BETWEEN_NOTICES: Duration = Duration::from_millis(25);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);

pub(super) fn notice(number: u32, areas: Areas, origin: Uuid) -> String {
    format!("NOTIFY reprise, '{number} {} {origin}'", areas.0)
}

/// Tells of many commits in one notice, after they are made. PostgreSQL commits the transactions that notify one at a
/// time, each with its wait for the disk.
#[derive(Clone)]
pub(crate) struct Announcer {
    pool: PgPool,
    origin: Uuid,
    /// The latest of those commits, and what all of them changed.
    untold: Arc<Mutex<Option<(u32, Areas)>>>,
    has_news: Arc<Notify>,
}

impl Announcer {
    /// It works until the pool is closed.
    pub fn start(pool: PgPool, origin: Uuid) -> Self {
        let announcer = Self { pool, origin, untold: Arc::default(), has_news: Arc::default() };
        let own = announcer.clone();
        tokio::spawn(async move { own.pool.close_event().do_until(own.work()).await });
        announcer
    }

    pub fn announce(&self, number: u32, areas: Areas) {
        let mut untold = self.untold.lock();
        let (latest, changed) = untold.unwrap_or_default();
        *untold = Some((number.max(latest), Areas(changed.0 | areas.0)));
        self.has_news.notify_one();
    }

    pub async fn finish(&self) {
        self.tell().await.ok();
    }

    async fn work(&self) {
        loop {
            self.has_news.notified().await;
            tokio::time::sleep(if self.tell().await.is_ok() { PAUSE_BETWEEN_NOTICES } else { PAUSE_AFTER_ERROR }).await;
        }
    }

    async fn tell(&self) -> sqlx::Result<()> {
        let Some((number, areas)) = self.untold.lock().take() else { return Ok(()) };
        let telling = sqlx::raw_sql(AssertSqlSafe(notice(number, areas, self.origin))).execute(&self.pool);
        within(PATIENCE_TO_CONNECT, telling).await.map(drop).inspect_err(|_| self.announce(number, areas))
    }
}

/// Passes on the commits of the other engines, until the pool is closed.
pub(crate) async fn hear_commits(writers: PgPool, commits: Commits) {
    let hearing = async {
        loop {
            // A listener that is dropped keeps its place in a pool until the server answers, so each has its own.
            if let Err(error) = listen(&pool(1, &writers.connect_options()), &commits).await {
                tracing::debug!(%error, "other engines' commits cannot be heard");
            }
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
        }
    };
    writers.close_event().do_until(hearing).await.ok();
}

/// Ends when the connection does.
async fn listen(pool: &PgPool, commits: &Commits) -> sqlx::Result<()> {
    let mut listener = PgListener::connect_with(pool).await?;
    listener.eager_reconnect(false);
    within(PATIENCE_TO_CONNECT, listener.listen("reprise")).await?;
    // Some may have been missed before this.
    commits.note(0, Areas::all());
    loop {
        let Ok(heard) = tokio::time::timeout(PAUSE_BETWEEN_PINGS, listener.try_recv()).await else {
            within(PATIENCE_TO_CONNECT, sqlx::raw_sql("SELECT 1").execute(&mut listener)).await?;
            continue;
        };
        let Some(heard) = heard? else { return Ok(()) };
        let mut parts = heard.payload().split(' ');
        let number = parts.next().and_then(|number| number.parse().ok()).unwrap_or_default();
        let areas = parts.next().and_then(|bits| bits.parse().ok()).map_or_else(Areas::all, Areas);
        if parts.next().and_then(|origin| origin.parse().ok()) != Some(commits.origin) {
            commits.note(number, areas);
        }
    }
}
