//! The two databases, behind one way to read and one to write. Nothing here knows of runs or workflows.

pub(crate) mod columns;
pub(crate) mod commit_count;
mod commits;
mod database;
pub(crate) mod graphile;
mod migrations;
pub(crate) mod postgres;
pub(crate) mod settings;
pub(crate) mod sql;
pub(crate) mod sqlite;
mod wal_checkpoints;
pub(crate) mod writer;

use futures::future::BoxFuture;

pub(crate) use self::database::Database;
pub use self::database::JournalSettings;
pub(crate) use self::sql::{Connection as Tx, Query as Statement, Row as DbRow};
use self::writer::Writer;
use crate::Result;

/// What a handle that may write holds. One that may not holds only the readers.
pub(crate) struct Db {
    pub readers: sql::Pool,
    pub writer: Writer,
}

impl Db {
    pub async fn write<T, F>(&self, transition: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        self.writer.write(transition).await
    }

    /// A transition of one statement. Returns whether it changed a row.
    pub async fn execute(&self, statement: Statement) -> Result<bool> {
        self.write(|tx| Box::pin(async { Ok(statement.execute(tx).await? > 0) })).await
    }

    /// A transition of two statements with the same parameters. Returns whether the first changed a row.
    pub async fn execute_then(&self, statement: Statement, next: &'static str) -> Result<bool> {
        self.write(move |tx| Box::pin(async move { Ok(statement.execute_then(next, tx).await? > 0) })).await
    }
}
