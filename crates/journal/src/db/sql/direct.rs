//! An SQLite connection that works on its caller's thread. sqlx hands every statement to a thread of its own, which
//! costs several times what a small write does.

use std::io;
use std::path::Path;
use std::sync::Arc;

use rusqlite::config::DbConfig;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{CachedStatement, OpenFlags};

use super::value::{Cell, Value};

/// More than the journal has.
const CACHED_STATEMENTS: usize = 256;

pub(crate) const WRITING: [(&str, &str); 6] = [
    ("synchronous", "FULL"),
    // On macOS a plain fsync stops at the drive's cache.
    ("fullfsync", "ON"),
    // What is erased for privacy must not stay behind in a free page.
    ("secure_delete", "ON"),
    ("cache_size", "-4000"),
    // In pages, for when `WalCheckpoints` falls behind.
    ("wal_autocheckpoint", "16000"),
    // A savepoint keeps the pages that it may have to put back, by default in a file.
    ("temp_store", "MEMORY"),
];

pub(crate) struct Direct(rusqlite::Connection);

pub(crate) struct DirectRow {
    names: Arc<[String]>,
    values: Vec<rusqlite::types::Value>,
}

impl Direct {
    pub fn open(file: &Path, pragmas: &[(&str, &str)]) -> sqlx::Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = rusqlite::Connection::open_with_flags(file, flags).map_err(failed)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        // Otherwise SQLite plans a statement anew whenever a parameter might allow a better plan.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true).map_err(failed)?;
        for (name, value) in pragmas {
            connection.pragma_update(None, name, value).map_err(failed)?;
        }
        Ok(Self(connection))
    }

    pub fn fetch(&mut self, sql: &str, values: &[Value]) -> sqlx::Result<Vec<DirectRow>> {
        let mut statement = self.bound(sql, values).map_err(failed)?;
        let (mut rows, mut read) = (statement.raw_query(), Vec::<DirectRow>::new());
        while let Some(row) = rows.next().map_err(failed)? {
            let names = match read.first() {
                Some(first) => first.names.clone(),
                None => row.as_ref().column_names().map(str::to_owned).collect(),
            };
            let values = (0..names.len()).map(|index| row.get(index)).collect::<Result<_, _>>().map_err(failed)?;
            read.push(DirectRow { names, values });
        }
        Ok(read)
    }

    /// Returns the number of rows that it changed.
    pub fn execute(&mut self, sql: &str, values: &[Value]) -> sqlx::Result<u64> {
        self.fetch(sql, values).map(|_| self.0.changes())
    }

    pub fn rows_changed(&self) -> u64 {
        self.0.total_changes()
    }

    pub fn checkpoint(&mut self) -> sqlx::Result<()> {
        self.fetch("PRAGMA wal_checkpoint(PASSIVE)", &[]).map(drop)
    }

    pub fn pages_only_in_log(&mut self) -> sqlx::Result<u64> {
        let uncopied = |row: &rusqlite::Row| Ok(row.get::<_, i64>(1)?.abs_diff(row.get(2)?));
        self.0.query_row("PRAGMA wal_checkpoint(NOOP)", [], uncopied).map_err(failed)
    }

    fn bound(&self, sql: &str, values: &[Value]) -> rusqlite::Result<CachedStatement<'_>> {
        // To SQLite `$2` is a name, and `?2` the second parameter.
        let mut statement = self.0.prepare_cached(&sql.replace('$', "?"))?;
        for (number, value) in (1..=statement.parameter_count()).zip(values) {
            statement.raw_bind_parameter(number, ToSqlOutput::Borrowed(stored(value).unwrap_or(ValueRef::Null)))?;
        }
        Ok(statement)
    }
}

fn stored(value: &Value) -> Option<ValueRef<'_>> {
    match value {
        Value::Bool(value) => value.map(|value| ValueRef::Integer(value.into())),
        Value::Integer(value) => value.map(ValueRef::Integer),
        Value::Float(value) => value.map(ValueRef::Real),
        Value::Text(value) => value.as_deref().map(ValueRef::from),
        Value::Bytes(value) => value.as_deref().map(ValueRef::Blob),
        Value::Id(value) => value.as_ref().map(|id| ValueRef::Blob(id.as_bytes())),
    }
}

fn failed(error: rusqlite::Error) -> sqlx::Error {
    sqlx::Error::Io(io::Error::other(error))
}

impl DirectRow {
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    pub fn cell(&self, position: usize) -> Option<Cell<'_>> {
        use rusqlite::types::Value::{Blob, Integer, Null, Real, Text};
        Some(match self.values.get(position)? {
            Null => Cell::Null,
            Integer(number) => Cell::Integer(*number),
            Real(number) => Cell::Float(*number),
            Text(text) => Cell::Text(text),
            Blob(bytes) => Cell::Bytes(bytes),
        })
    }
}
