//! How values are kept in columns: times as microseconds, enums as words, structures as JSON.

use std::fmt::Display;
use std::str::FromStr;

use chrono::{DateTime, Utc};
use reprise_model::Page;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sql::Row;
pub(crate) use super::sql::micros;
use crate::{Error, Result};

pub(crate) fn word(value: impl Into<&'static str>) -> &'static str {
    value.into()
}

pub(crate) fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::damaged)
}

pub(crate) fn maybe_json<T: Serialize>(value: &Option<T>) -> Result<Option<String>> {
    value.as_ref().map(json).transpose()
}

/// A LIKE pattern, escaped with `\`, that finds this text anywhere in a column.
pub(crate) fn containing(text: &str) -> String {
    format!("%{}%", like(text.trim()))
}

/// A LIKE pattern, escaped with `\`, that matches this text alone.
pub(crate) fn like(text: &str) -> String {
    text.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_")
}

pub(crate) trait Columns {
    fn maybe_time(&self, column: &str) -> Result<Option<DateTime<Utc>>>;
    fn maybe_word<T: FromStr<Err: Display>>(&self, column: &str) -> Result<Option<T>>;
    fn maybe_json<T: DeserializeOwned>(&self, column: &str) -> Result<Option<T>>;

    fn time(&self, column: &str) -> Result<DateTime<Utc>> {
        present(self.maybe_time(column)?, column)
    }

    fn word<T: FromStr<Err: Display>>(&self, column: &str) -> Result<T> {
        present(self.maybe_word(column)?, column)
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        present(self.maybe_json(column)?, column)
    }
}

fn present<T>(value: Option<T>, column: &str) -> Result<T> {
    value.ok_or_else(|| Error::Damaged(format!("{column} is empty")))
}

impl Columns for Row {
    fn maybe_time(&self, column: &str) -> Result<Option<DateTime<Utc>>> {
        Ok(self.try_get::<Option<i64>, _>(column)?.and_then(DateTime::from_timestamp_micros))
    }

    fn maybe_word<T: FromStr<Err: Display>>(&self, column: &str) -> Result<Option<T>> {
        self.try_get::<Option<&str>, _>(column)?.map(str::parse).transpose().map_err(Error::damaged)
    }

    fn maybe_json<T: DeserializeOwned>(&self, column: &str) -> Result<Option<T>> {
        self.try_get::<Option<&str>, _>(column)?.map(serde_json::from_str).transpose().map_err(Error::damaged)
    }
}

/// Fills a struct from a row, each field from the column of its name. `as` names the method of [`Columns`] that reads
/// it, and `from` another column. What follows a semicolon is written as in any struct.
macro_rules! read_row {
    ($row:ident => $type:ident { $($field:ident $(as $how:ident)? $(from $column:literal)?),+ $(; $($rest:tt)*)? }) => {
        $type { $($field: read_row!($row, [$($how)? try_get], [$($column,)? stringify!($field)]),)+ $($($rest)*)? }
    };
    ($row:ident, [$how:ident $($default:ident)?], [$column:expr $(, $field:expr)?]) => {
        $row.$how($column)?
    };
}
pub(crate) use read_row;

/// Which part of a list to read.
#[derive(Debug, Clone, Copy)]
pub struct Window<Key> {
    /// The key of the last entry of the page before.
    pub after: Option<Key>,
    pub limit: u32,
}

impl<Key: ToString> Window<Key> {
    /// One more than a page is fetched, to tell whether another follows.
    pub(crate) fn fetch(&self) -> u32 {
        self.limit.saturating_add(1)
    }

    pub(crate) fn page<T>(&self, mut items: Vec<T>, key: impl Fn(&T) -> Key) -> Page<T> {
        let more = items.len() > self.limit as usize;
        items.truncate(self.limit as usize);
        Page { next: items.last().filter(|_| more).map(|last| key(last).to_string()), items }
    }
}

impl Window<uuid::Uuid> {
    /// Newest-first lists read ids below this one.
    pub(crate) fn below(&self) -> uuid::Uuid {
        self.after.unwrap_or(uuid::Uuid::max())
    }
}
