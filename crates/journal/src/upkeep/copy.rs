//! Copies a journal from one kind of database to the other, whole or not at all.

use futures::TryStreamExt;
use reprise_model::limits::MEGABYTE;
use sqlx::AssertSqlSafe;

use crate::db::sql::{self, Cell, QueryBuilder, Snapshot, Value};
use crate::db::{Database, DbRow, Locks, Tx, postgres, settings};
use crate::tables::unindexed;
use crate::{Error, Result};

const ROWS_AT_ONCE: usize = 200;
const BYTES_AT_ONCE: usize = 4 * MEGABYTE;
const NO_HURRY: &str = "SET LOCAL idle_in_transaction_session_timeout = 0";
pub(crate) const MOVED_TO: &str = "moved_to";

struct Table {
    name: String,
    /// Each one's name and declared type.
    columns: Vec<(String, String)>,
}

/// Returns the number of rows. The search index is left for the engine to make again.
pub(crate) async fn copy(from: &Database, to: &Database) -> Result<u64> {
    let tables = tables(if to.readers.is_postgres() { from } else { to }).await?;
    let (mut snapshot, mut tx) = (from.readers.snapshot().await?, to.writers.acquire().await?);
    if tx.is_postgres() {
        postgres::begin(&mut tx, &Locks::default()).await?;
        tx.script(NO_HURRY).await?;
    } else {
        tx.script("BEGIN IMMEDIATE").await?;
        sql::query(NO_HURRY).execute(&mut snapshot).await?;
    }
    for Table { name, .. } in &tables {
        if sql::query(AssertSqlSafe(format!("SELECT 1 FROM {name} LIMIT 1"))).fetch_optional(&mut tx).await?.is_some() {
            return Err(Error::NotEmpty { place: to.place.clone() });
        }
    }
    let mut rows = 0;
    for table in &tables {
        rows += table.copy(&mut snapshot, &mut tx).await?;
    }
    rows -= settings::removing(MOVED_TO).execute(&mut tx).await?;
    if tx.is_postgres() {
        tx.script("SELECT SETVAL(PG_GET_SERIAL_SEQUENCE('runs', 'number'), MAX(number)) FROM runs").await?;
        tx.script("SELECT SETVAL('idle_event_numbers', MAX(number)) FROM idle_events").await?;
    }
    unindexed::add_all(&mut tx).await?;
    tx.script("COMMIT").await?;
    Ok(rows)
}

/// Asking the database means that no table of a later migration can be forgotten here.
async fn tables(sqlite: &Database) -> Result<Vec<Table>> {
    let names = sql::query_scalar::<String>(
        "SELECT name FROM sqlite_schema
         WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_sqlx_*' AND name NOT GLOB 'run_words*'
           AND name <> 'unindexed'",
    );
    let mut tables = Vec::new();
    for name in names.fetch_all(&sqlite.readers).await? {
        let columns = sql::query_as("SELECT name, type FROM pragma_table_info($1)").bind(&name);
        tables.push(Table { columns: columns.fetch_all(&sqlite.readers).await?, name });
    }
    Ok(tables)
}

impl Table {
    fn column_list(&self) -> String {
        self.columns.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
    }

    async fn copy(&self, from: &mut Snapshot, to: &mut Tx) -> Result<u64> {
        let mut rows =
            sql::query(AssertSqlSafe(format!("SELECT {} FROM {}", self.column_list(), self.name))).fetch(from);
        let (mut batch, mut bytes, mut copied) = (Vec::new(), 0, 0);
        while let Some(row) = rows.try_next().await? {
            bytes += self.size(&row)?;
            batch.push(self.values(&row)?);
            if batch.len() == ROWS_AT_ONCE || bytes >= BYTES_AT_ONCE {
                copied += self.insert(std::mem::take(&mut batch), to).await?;
                bytes = 0;
            }
        }
        Ok(copied + if batch.is_empty() { 0 } else { self.insert(batch, to).await? })
    }

    fn size(&self, row: &DbRow) -> sqlx::Result<usize> {
        let size = |cell| match cell {
            Cell::Text(text) => text.len(),
            Cell::Bytes(bytes) => bytes.len(),
            _ => 0,
        };
        (0..self.columns.len()).map(|index| row.cell(index).map(size)).sum()
    }

    fn values(&self, row: &DbRow) -> sqlx::Result<Vec<Value>> {
        let value = |(index, (_, kind)): (usize, &(String, String))| {
            Ok(match kind.as_str() {
                "BOOLEAN" => Value::Bool(row.try_get(index)?),
                "BIGINT" | "INTEGER" => Value::Integer(row.try_get(index)?),
                "DOUBLE PRECISION" => Value::Float(row.try_get(index)?),
                "BYTEA" => Value::Bytes(row.try_get(index)?),
                "UUID" => Value::Id(row.try_get(index)?),
                _ => Value::Text(row.try_get(index)?),
            })
        };
        self.columns.iter().enumerate().map(value).collect()
    }

    async fn insert(&self, rows: Vec<Vec<Value>>, to: &mut Tx) -> Result<u64> {
        let mut query = QueryBuilder::new(format!("INSERT INTO {} ({}) VALUES ", self.name, self.column_list()));
        for (row, values) in rows.into_iter().enumerate() {
            query.push(if row == 0 { "(" } else { "), (" });
            for (column, value) in values.into_iter().enumerate() {
                query.push(if column == 0 { "" } else { ", " }).push_bind(value);
            }
        }
        Ok(query.push(")").build().execute(to).await?)
    }
}
