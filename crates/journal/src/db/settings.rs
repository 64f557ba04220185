//! Values that the journal holds one of, by name.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::columns::{Columns, json};
use super::sql::{self, Query};
use crate::Result;

pub(crate) async fn read<T: DeserializeOwned>(from: &sql::Pool, name: &str) -> Result<Option<T>> {
    let query = sql::query("SELECT value FROM settings WHERE name = $1").bind(name);
    query.fetch_optional(from).await?.map(|row| row.json("value")).transpose()
}

pub(crate) fn saving(name: &str, value: &impl Serialize) -> Result<Query> {
    let query =
        sql::query("INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2");
    Ok(query.bind((name, json(value)?)))
}

pub(crate) fn removing(name: &str) -> Query {
    sql::query("DELETE FROM settings WHERE name = $1").bind(name)
}
