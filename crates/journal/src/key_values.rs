//! The key-value store that workflows share. Every write first removes what has expired.

use serde_json::Value;

use crate::prelude::*;

const VALUES: Lock = Lock::Table("key_values");

/// Reads and changes the values.
#[derive(Clone)]
pub struct KeyValueStore {
    pub(crate) db: Arc<Db>,
}

impl KeyValueStore {
    pub async fn value(&self, key: &str, now: DateTime<Utc>) -> Result<Option<Value>> {
        let query = sql::query("SELECT * FROM key_values WHERE key = $1 AND (expires_at IS NULL OR expires_at > $2)");
        let Some(row) = query.bind((key, now)).fetch_optional(&self.db.readers).await? else {
            return Ok(None);
        };
        let number: Option<i64> = row.try_get("number")?;
        Ok(row.maybe_json("value")?.or(number.map(Value::from)))
    }

    pub async fn set_value(
        &self,
        key: &str,
        value: &Value,
        expires_at: Option<DateTime<Utc>>,
        now: DateTime<Utc>,
    ) -> Result<()> {
        let statement = sql::query(
            "INSERT INTO key_values (key, value, number, expires_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (key) DO UPDATE SET value = $2, number = $3, expires_at = $4
             RETURNING number",
        )
        .bind((key.to_owned(), json(value)?, value.as_i64().or_else(|| value.as_str()?.trim().parse().ok())))
        .bind(expires_at);
        self.db.under(VALUES).write(move |tx| change(tx, statement, now).boxed()).await.map(drop)
    }

    pub async fn delete_value(&self, key: &str, now: DateTime<Utc>) -> Result<()> {
        let statement = sql::query("DELETE FROM key_values WHERE key = $1 RETURNING number").bind(key.to_owned());
        self.db.under(VALUES).write(move |tx| change(tx, statement, now).boxed()).await.map(drop)
    }

    /// Returns the sum. None, and no change, if the value is no whole number or the sum would not fit.
    /// `expires_at` applies only to a new count.
    pub async fn count_up(
        &self,
        key: &str,
        by: i64,
        expires_at: Option<DateTime<Utc>>,
        now: DateTime<Utc>,
    ) -> Result<Option<i64>> {
        let statement = sql::query(
            "INSERT INTO key_values (key, number, expires_at) VALUES ($1, $2, $3)
             ON CONFLICT (key) DO UPDATE SET value = NULL, number = key_values.number + $2
             WHERE key_values.number BETWEEN $4 AND $5
             RETURNING number",
        )
        .bind((key.to_owned(), by, expires_at, i64::MIN.saturating_sub(by), i64::MAX.saturating_sub(by)));
        self.db.under(VALUES).write(move |tx| change(tx, statement, now).boxed()).await
    }
}

/// Returns the number in the row that the statement changed.
async fn change(tx: &mut Tx, statement: Statement, now: DateTime<Utc>) -> Result<Option<i64>> {
    sql::query("DELETE FROM key_values WHERE expires_at <= $1").bind(now).execute(&mut *tx).await?;
    let rows = statement.fetch_all(tx).await?;
    Ok(rows.first().map(|row| row.try_get::<Option<i64>, _>("number")).transpose()?.flatten())
}
