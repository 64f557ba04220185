//! What a query can run on.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use sqlx::pool::PoolConnection;
use sqlx::{PgConnection, PgPool, Postgres, Sqlite, SqliteConnection, SqlitePool, Transaction};

use super::direct::{Direct, WRITING};
use super::timeouts::in_time;

#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
    /// A file of SQLite's, and the connection that all its readers share.
    OneThread(PathBuf, Arc<Mutex<Direct>>),
}

/// For writing. On SQLite it blocks.
pub(crate) enum Connection {
    Sqlite(Direct),
    Postgres(PoolConnection<Postgres>),
}

/// The journal as of one moment.
pub(crate) enum Snapshot {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
    /// Nothing else runs between its reads.
    OneThread(Arc<Mutex<Direct>>),
}

/// Where a query runs.
pub(crate) enum On<'a> {
    Pool(&'a Pool),
    Sqlite(&'a mut SqliteConnection),
    Direct(&'a mut Direct),
    Shared(&'a Mutex<Direct>),
    Postgres(&'a mut PgConnection),
}

impl Pool {
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub async fn acquire(&self) -> sqlx::Result<Connection> {
        Ok(match self {
            Self::Sqlite(pool) => Connection::Sqlite(Direct::open(pool.connect_options().get_filename(), &WRITING)?),
            Self::Postgres(pool) => Connection::Postgres(pool.acquire().await?),
            Self::OneThread(file, _) => {
                Connection::Sqlite(Direct::open(file, &[("synchronous", "OFF"), ("temp_store", "MEMORY")])?)
            }
        })
    }

    pub async fn snapshot(&self) -> sqlx::Result<Snapshot> {
        Ok(match self {
            Self::Sqlite(pool) => Snapshot::Sqlite(pool.begin().await?),
            Self::Postgres(pool) => {
                let begin = pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ");
                Snapshot::Postgres(in_time(true, begin).await?)
            }
            Self::OneThread(_, reader) => Snapshot::OneThread(reader.clone()),
        })
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
            Self::OneThread(..) => {}
        }
    }
}

impl Connection {
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub fn on_postgres(&mut self) -> sqlx::Result<&mut PgConnection> {
        match self {
            Self::Postgres(connection) => Ok(connection),
            Self::Sqlite(_) => Err(sqlx::Error::InvalidArgument("this is only done on PostgreSQL".to_owned())),
        }
    }

    /// Since it was opened. Only SQLite counts them.
    pub fn rows_changed(&self) -> Option<u64> {
        match self {
            Self::Sqlite(connection) => Some(connection.rows_changed()),
            Self::Postgres(_) => None,
        }
    }

    /// Statements without parameters, in one round trip.
    pub async fn script(&mut self, sql: &'static str) -> sqlx::Result<()> {
        match self {
            Self::Sqlite(connection) => {
                sql.trim_end().split_terminator(';').try_for_each(|sql| connection.execute(sql, &[]).map(drop))
            }
            Self::Postgres(connection) => sqlx::raw_sql(sql).execute(&mut **connection).await.map(drop),
        }
    }
}

impl<'a> From<&'a Pool> for On<'a> {
    fn from(pool: &'a Pool) -> Self {
        Self::Pool(pool)
    }
}

impl<'a> From<&'a mut Connection> for On<'a> {
    fn from(connection: &'a mut Connection) -> Self {
        match connection {
            Connection::Sqlite(connection) => Self::Direct(connection),
            Connection::Postgres(connection) => Self::Postgres(connection),
        }
    }
}

impl<'a> From<&'a mut Snapshot> for On<'a> {
    fn from(snapshot: &'a mut Snapshot) -> Self {
        match snapshot {
            Snapshot::Sqlite(transaction) => Self::Sqlite(transaction),
            Snapshot::Postgres(transaction) => Self::Postgres(transaction),
            Snapshot::OneThread(reader) => Self::Shared(reader),
        }
    }
}
