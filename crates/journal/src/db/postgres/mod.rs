//! The journal on PostgreSQL: connecting, and how a transaction begins and ends.

mod notices;

use std::time::Duration;

use reprise_model::{Area, Areas};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgPool, Row};
use uuid::Uuid;

pub(crate) use self::notices::{Announcer, hear_commits};
use super::database::Database;
use super::locks::Locks;
use super::sql::{Connection as Tx, Pool, in_time, within};
use super::{graphile, migrations};
use crate::{Error, Result};

const READERS: u32 = 6;
/// Transactions that run side by side.
pub(crate) const LANES: u32 = 6;
/// One more each for what runs alone, for notices, and for the three kinds of batch.
const WRITERS: u32 = LANES + 5;
/// Shopify waits five seconds for an answer.
pub(crate) const PATIENCE_TO_CONNECT: Duration = Duration::from_secs(4);
/// A connection that has answered this lately is used without a ping.
pub(crate) const TRUSTED_FOR: Duration = Duration::from_millis(50);
const PAUSE_BETWEEN_PINGS: Duration = Duration::from_secs(5);

/// The number of its advisory lock, which spells "reprise". The function `gate` has it too.
const GATE: i64 = 32_199_697_902_957_413;
const FIRST_WAIT_FOR_THE_GATE: Duration = Duration::from_millis(50);
const LONGEST_WAIT_FOR_THE_GATE: Duration = Duration::from_millis(1_600);
const LOCK_NOT_AVAILABLE: &str = "55P03";

/// An engine that stands still in the middle of a transaction is cut off, each statement sees what was committed while
/// it waited for its locks, and a commit waits at least for the server's disk. A statement keeps its plan, and one made
/// for a table that was empty then must still go by the index.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '5s'; SET client_min_messages = warning;
    SET default_transaction_isolation = 'read committed'; SET jit = off; SET enable_seqscan = off;
    SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'";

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
    Ok(Database { readers: Pool::Postgres(readers), writers: Pool::Postgres(pool(WRITERS, &options)), place })
}

pub(crate) fn pool(size: u32, options: &PgConnectOptions) -> PgPool {
    PgPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(PATIENCE_TO_CONNECT)
        .after_connect(|connection, _| Box::pin(async { sqlx::raw_sql(SESSION).execute(connection).await.map(drop) }))
        .test_before_acquire(false)
        .before_acquire(|connection, it| {
            Box::pin(async move {
                if it.idle_for < TRUSTED_FOR { Ok(true) } else { connection.ping().await.map(|()| true) }
            })
        })
        // The pool waits for the end of a query that was given up, and would so lose a silent connection's place for good.
        .after_release(|connection, _| {
            Box::pin(async { within(PATIENCE_TO_CONNECT, connection.ping()).await.map(|()| true) })
        })
        .connect_lazy_with(options.clone())
}

/// Waits for the locks. Returns the transaction's number.
pub(crate) async fn begin(tx: &mut Tx, locks: &Locks) -> sqlx::Result<u32> {
    if !locks.numbers().is_empty() {
        let locks: String = locks.numbers().iter().map(|it| format!("SELECT pg_advisory_xact_lock({it});")).collect();
        return begin_with(tx, &format!("SELECT pg_advisory_xact_lock_shared({GATE}); {locks}")).await;
    }
    // Whoever waits to close the gate holds up all who come later. So it does not wait long at a time, in case an
    // engine stands still in there.
    let mut patience = FIRST_WAIT_FOR_THE_GATE;
    loop {
        let closing = format!("SELECT pg_advisory_xact_lock({GATE}); SET LOCAL lock_timeout = 0;");
        match begin_with(tx, &format!("SET LOCAL lock_timeout = {}; {closing}", patience.as_millis())).await {
            Err(error) if met_a_lock(&error) => {}
            begun => return begun,
        }
        tx.script("ROLLBACK").await?;
        tokio::time::sleep(2 * patience).await;
        patience = LONGEST_WAIT_FOR_THE_GATE.min(2 * patience);
    }
}

/// Whether a statement gave up waiting for one.
pub(crate) fn met_a_lock(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == LOCK_NOT_AVAILABLE)
}

async fn begin_with(tx: &mut Tx, locking: &str) -> sqlx::Result<u32> {
    let script = format!("BEGIN; {locking} SELECT txid_current() % 4294967296 AS number; SAVEPOINT transition");
    let rows = sqlx::raw_sql(AssertSqlSafe(script)).fetch_all(tx.on_postgres()?).await?;
    let number: i64 = rows.last().ok_or(sqlx::Error::RowNotFound)?.try_get("number")?;
    Ok(number as u32)
}

/// Engines go by what they have heard of workflows, connections and destinations, so a change to any such thing is told
/// in its commit, where no crash can lose the notice.
pub(crate) async fn commit(tx: &mut Tx, number: u32, areas: Areas, origin: Uuid) -> sqlx::Result<()> {
    if areas.iter().all(|area| matches!(area, Area::Runs | Area::Jobs)) {
        return tx.script("COMMIT").await;
    }
    let script = format!("{}; COMMIT", notices::notice(number, areas, origin));
    sqlx::raw_sql(AssertSqlSafe(script)).execute(tx.on_postgres()?).await.map(drop)
}

/// Ends when the pool has no connection left that answers.
pub(crate) async fn until_silent(pool: &PgPool) -> sqlx::Error {
    loop {
        tokio::time::sleep(PAUSE_BETWEEN_PINGS).await;
        // A pool pings an idle connection before it hands that out.
        if let Err(error) = pool.acquire().await {
            return error;
        }
    }
}
