//! The two databases, behind one way to read and one to write. Nothing here knows of runs or workflows.

pub(crate) mod columns;
mod commits;
mod database;
pub(crate) mod graphile;
mod locks;
mod migrations;
pub(crate) mod postgres;
pub(crate) mod settings;
pub(crate) mod sql;
pub(crate) mod sqlite;
pub(crate) mod writer;

use futures::future::BoxFuture;

pub(crate) use self::database::Database;
pub use self::database::JournalSettings;
pub(crate) use self::locks::{Lock, Locks};
pub use self::migrations::upgrade_progress;
pub(crate) use self::sql::{Connection as Tx, Query as Statement, Row as DbRow};
use self::writer::Writer;
use crate::Result;

/// What a handle that may write holds. One that may not holds only the readers.
pub(crate) struct Db {
    pub readers: sql::Pool,
    pub writer: Writer,
}

/// Makes one transition, with its locks.
pub(crate) struct Writing<'a>(&'a Writer, Locks);

impl Db {
    /// For a transition that is made often. Those of the other methods run alone.
    pub fn under(&self, locks: impl Into<Locks>) -> Writing<'_> {
        Writing(&self.writer, locks.into())
    }

    pub async fn write<T, F>(&self, transition: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        self.under(Locks::default()).write(transition).await
    }

    pub async fn execute(&self, statement: Statement) -> Result<bool> {
        self.under(Locks::default()).execute(statement).await
    }

    pub async fn execute_then(&self, statement: Statement, next: &'static str) -> Result<bool> {
        self.under(Locks::default()).execute_then(statement, next).await
    }
}

impl Writing<'_> {
    pub async fn write<T, F>(self, transition: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        self.0.write(self.1, transition).await
    }

    /// A transition of one statement. Returns whether it changed a row.
    pub async fn execute(self, statement: Statement) -> Result<bool> {
        self.write(|tx| Box::pin(async { Ok(statement.execute(tx).await? > 0) })).await
    }

    /// A transition of two statements with the same parameters. Returns whether the first changed a row.
    pub async fn execute_then(self, statement: Statement, next: &'static str) -> Result<bool> {
        self.write(move |tx| Box::pin(async move { Ok(statement.execute_then(next, tx).await? > 0) })).await
    }
}
