//! A row from either database.

use std::any::type_name;
use std::fmt::Debug;

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{ColumnIndex, Row as _, TypeInfo, ValueRef};

use super::direct::DirectRow;
use super::value::{Cell, FromCell};

pub(crate) enum Row {
    Sqlite(SqliteRow),
    Direct(DirectRow),
    Postgres(PgRow),
}

/// A column's name or number.
pub(crate) trait Column: ColumnIndex<SqliteRow> + ColumnIndex<PgRow> + Copy + Debug {
    fn of(self, row: &DirectRow) -> Option<Cell<'_>>;
}

impl Column for &str {
    fn of(self, row: &DirectRow) -> Option<Cell<'_>> {
        row.cell(row.position_of(self)?)
    }
}

impl Column for usize {
    fn of(self, row: &DirectRow) -> Option<Cell<'_>> {
        row.cell(self)
    }
}

impl Row {
    pub fn try_get<'r, T: FromCell<'r>, C: Column>(&'r self, column: C) -> sqlx::Result<T> {
        T::from_cell(self.cell(column)?).ok_or_else(|| sqlx::Error::ColumnDecode {
            index: format!("{column:?}"),
            source: format!("it holds no {}", type_name::<T>()).into(),
        })
    }

    pub fn cell(&self, column: impl Column) -> sqlx::Result<Cell<'_>> {
        match self {
            Self::Sqlite(row) => sqlite_cell(row, ColumnIndex::<SqliteRow>::index(&column, row)?),
            Self::Direct(row) => column.of(row).ok_or_else(|| sqlx::Error::ColumnNotFound(format!("{column:?}"))),
            Self::Postgres(row) => postgres_cell(row, ColumnIndex::<PgRow>::index(&column, row)?),
        }
    }
}

fn sqlite_cell(row: &SqliteRow, index: usize) -> sqlx::Result<Cell<'_>> {
    let raw = row.try_get_raw(index)?;
    Ok(match raw.type_info().name() {
        _ if raw.is_null() => Cell::Null,
        "TEXT" => Cell::Text(row.try_get_unchecked(index)?),
        "BLOB" => Cell::Bytes(row.try_get_unchecked(index)?),
        "REAL" => Cell::Float(row.try_get_unchecked(index)?),
        _ => Cell::Integer(row.try_get_unchecked(index)?),
    })
}

fn postgres_cell(row: &PgRow, index: usize) -> sqlx::Result<Cell<'_>> {
    let raw = row.try_get_raw(index)?;
    Ok(match raw.type_info().name() {
        _ if raw.is_null() => Cell::Null,
        "BOOL" => Cell::Integer(row.try_get::<bool, _>(index)?.into()),
        "INT4" => Cell::Integer(row.try_get::<i32, _>(index)?.into()),
        "INT8" => Cell::Integer(row.try_get(index)?),
        "FLOAT8" => Cell::Float(row.try_get(index)?),
        "BYTEA" | "UUID" => Cell::Bytes(row.try_get_unchecked(index)?),
        _ => Cell::Text(row.try_get(index)?),
    })
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: Row) -> sqlx::Result<Self>;
}

macro_rules! from_row {
    ($(($($type:ident $index:literal),*))*) => {$(
        impl<$($type: for<'r> FromCell<'r>),*> FromRow for ($($type,)*) {
            fn from_row(row: Row) -> sqlx::Result<Self> {
                Ok(($(row.try_get::<$type, usize>($index)?,)*))
            }
        }
    )*};
}

from_row!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
