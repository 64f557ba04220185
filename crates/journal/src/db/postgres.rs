//! The journal on PostgreSQL. Engines take turns to write, so that every transition is as atomic as on SQLite.

use std::time::Duration;

use reprise_model::Areas;
use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, PgPool, Row};
use uuid::Uuid;

use super::commits::Commits;
use super::database::Database;
use super::sql::{Pool, in_time, within};
use super::{graphile, migrations};
use crate::{Error, Result};

const READERS: u32 = 8;
/// Shopify waits five seconds for an answer.
const PATIENCE_TO_CONNECT: Duration = Duration::from_secs(4);
const PAUSE_BETWEEN_PINGS: Duration = Duration::from_secs(5);
const PAUSE_BEFORE_LISTENING_AGAIN: Duration = Duration::from_secs(1);

/// An engine that stands still in the middle of its turn is cut off, and a commit waits at least for the server's disk.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '5s'; SET client_min_messages = warning;
    SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'";

/// The lock's number spells "reprise". A transaction's own number is given after it, so those rise with the commits.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(32199697902957413);
    SELECT txid_current() % 4294967296 AS number; SAVEPOINT transition";

pub(crate) async fn open(url: &str) -> Result<Database> {
    let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
    let options = url.parse::<PgConnectOptions>().ok().filter(|_| is_postgres).ok_or_else(|| {
        Error::unreadable("at that address", "write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE")
    })?;
    let options = options.application_name("reprise").disable_statement_logging();
    let host =
        options.get_socket().map_or_else(|| options.get_host().to_owned(), |folder| folder.display().to_string());
    let place = format!("“{}” on {host}", options.get_database().unwrap_or(options.get_username()));
    // A pool would go on trying, and then tell only that its time is up.
    let first = in_time(true, options.connect()).await.map_err(|error| Error::unreadable(&place, error))?;
    first.close().await.ok();
    let readers = pool(READERS, &options);
    migrations::run(&Pool::Postgres(readers.clone()), &place).await?;
    graphile::install(&readers).await?;
    Ok(Database { readers: Pool::Postgres(readers), writers: Pool::Postgres(pool(1, &options)), place })
}

pub(crate) fn pool(size: u32, options: &PgConnectOptions) -> PgPool {
    PgPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(PATIENCE_TO_CONNECT)
        .after_connect(|connection, _| Box::pin(async { sqlx::raw_sql(SESSION).execute(connection).await.map(drop) }))
        // The pool waits for the end of a query that was given up, and would so lose a silent connection's place for good.
        .after_release(|connection, _| {
            Box::pin(async { within(PATIENCE_TO_CONNECT, connection.ping()).await.map(|()| true) })
        })
        .connect_lazy_with(options.clone())
}

/// Waits for this engine's turn to write. Returns the number that the commit will have.
pub(crate) async fn begin(connection: &mut PgConnection) -> sqlx::Result<u32> {
    let rows = sqlx::raw_sql(BEGIN).fetch_all(connection).await?;
    let number: i64 = rows.last().ok_or(sqlx::Error::RowNotFound)?.try_get("number")?;
    Ok(number as u32)
}

/// Commits, and tells the other engines what has changed.
pub(crate) async fn commit(connection: &mut PgConnection, number: u32, areas: Areas, origin: Uuid) -> sqlx::Result<()> {
    let script = format!("NOTIFY reprise, '{number} {} {origin}'; COMMIT", areas.0);
    sqlx::raw_sql(AssertSqlSafe(script)).execute(connection).await.map(drop)
}

/// Ends when the pool has no connection left that answers.
pub(crate) async fn until_silent(pool: &PgPool) -> sqlx::Error {
    loop {
        tokio::time::sleep(PAUSE_BETWEEN_PINGS).await;
        // A pool pings each connection before it hands that out.
        if let Err(error) = pool.acquire().await {
            return error;
        }
    }
}

/// Passes on the commits of the other engines, until the pool is closed.
pub(crate) async fn hear_commits(readers: PgPool, commits: Commits) {
    let hearing = async {
        loop {
            // A listener that is dropped keeps its place in a pool until the server answers, so each has its own.
            if let Err(error) = listen(&pool(1, &readers.connect_options()), &commits).await {
                tracing::debug!(%error, "other engines' commits cannot be heard");
            }
            tokio::time::sleep(PAUSE_BEFORE_LISTENING_AGAIN).await;
        }
    };
    readers.close_event().do_until(hearing).await.ok();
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
