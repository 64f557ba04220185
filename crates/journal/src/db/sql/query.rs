//! A statement with its parameters, which are numbered from `$1`.

use std::fmt::{Display, Write};

use futures::future::{self, BoxFuture};
use futures::stream::{self, BoxStream};
use futures::{FutureExt, StreamExt, TryFutureExt, TryStreamExt};
use sqlx::{AssertSqlSafe, Database, Encode, SqlSafeStr, SqlStr, Type};
use uuid::Uuid;

use super::connection::{Connection, On, Pool};
use super::row::{FromRow, Row};
use super::timeouts::rows_in_time;
use super::value::{Bind, FromCell, Parameters, Value};
use super::written::noter;

pub(crate) struct Query<T = Row> {
    sql: SqlStr,
    values: Vec<Value>,
    read: fn(Row) -> sqlx::Result<T>,
}

pub(crate) fn query(sql: impl SqlSafeStr) -> Query {
    Query { sql: sql.into_sql_str(), values: Vec::new(), read: Ok }
}

pub(crate) fn query_as<T: FromRow>(sql: impl SqlSafeStr) -> Query<T> {
    query(sql).reading(T::from_row)
}

pub(crate) fn query_scalar<T: for<'r> FromCell<'r>>(sql: impl SqlSafeStr) -> Query<T> {
    query(sql).reading(|row| row.try_get(0))
}

/// Does the same with whichever of sqlx's databases `$on` leads to.
macro_rules! on_either {
    ($query:expr, $on:expr, |$bound:ident, $executor:ident, $wrap:pat_param| $body:expr, |$direct:ident| $directly:expr) => {
        match $on {
            On::Direct($direct) => $directly,
            On::Shared(shared) => on_either!(shared, $direct, $directly),
            On::Pool(Pool::OneThread(_, shared)) => on_either!(shared, $direct, $directly),
            On::Pool(Pool::Sqlite($executor)) => on_either!(Sqlite, $query, $bound, $wrap, $body),
            On::Sqlite($executor) => on_either!(Sqlite, $query, $bound, $wrap, $body),
            On::Pool(Pool::Postgres($executor)) => on_either!(Postgres, $query, $bound, $wrap, $body),
            On::Postgres($executor) => on_either!(Postgres, $query, $bound, $wrap, $body),
        }
    };
    ($shared:ident, $direct:ident, $directly:expr) => {{
        let $direct = &mut *$shared.lock();
        $directly
    }};
    ($database:ident, $query:expr, $bound:ident, $wrap:pat_param, $body:expr) => {{
        let ($bound, $wrap) = (bound::<sqlx::$database>($query.sql, $query.values), Row::$database);
        $body
    }};
}

impl<T> Query<T> {
    /// Adds the next parameter, or a tuple of the next ones.
    pub fn bind(mut self, parameters: impl Parameters) -> Self {
        parameters.add_to(&mut self.values);
        self
    }

    fn reading<U>(self, read: fn(Row) -> sqlx::Result<U>) -> Query<U> {
        Query { sql: self.sql, values: self.values, read }
    }
}

impl<T: Send + 'static> Query<T> {
    pub fn fetch<'a>(self, on: impl Into<On<'a>>) -> BoxStream<'a, sqlx::Result<T>> {
        let (read, on) = (self.read, on.into());
        let note = noter(self.sql.as_str());
        let read = move |row| {
            note();
            read(row)
        };
        let on_postgres = matches!(on, On::Postgres(_) | On::Pool(Pool::Postgres(_)));
        let rows = on_either!(
            self,
            on,
            |query, executor, wrap| query.fetch(executor).map(move |row| read(wrap(row?))).boxed(),
            |direct| match direct.fetch(self.sql.as_str(), &self.values) {
                Ok(rows) => stream::iter(rows).map(move |row| read(Row::Direct(row))).boxed(),
                Err(error) => stream::iter([Err(error)]).boxed(),
            }
        );
        if on_postgres { rows_in_time(rows) } else { rows }
    }

    pub fn fetch_all<'a>(self, on: impl Into<On<'a>>) -> BoxFuture<'a, sqlx::Result<Vec<T>>> {
        let on = on.into();
        // As on any other pool, others may write before the reader goes on.
        let lets_others_run = matches!(on, On::Pool(Pool::OneThread(..)));
        let rows = self.fetch(on).try_collect();
        if lets_others_run { tokio::task::yield_now().then(|()| rows).boxed() } else { rows.boxed() }
    }

    /// For a query that gives one row at most.
    pub fn fetch_optional<'a>(self, on: impl Into<On<'a>>) -> BoxFuture<'a, sqlx::Result<Option<T>>> {
        self.fetch_all(on).map_ok(|rows| rows.into_iter().next()).boxed()
    }

    pub fn fetch_one<'a>(self, on: impl Into<On<'a>>) -> BoxFuture<'a, sqlx::Result<T>> {
        self.fetch_optional(on).map(|row| row?.ok_or(sqlx::Error::RowNotFound)).boxed()
    }
}

impl Query {
    /// Returns the number of rows that it changed.
    pub fn execute<'a>(self, on: impl Into<On<'a>>) -> BoxFuture<'a, sqlx::Result<u64>> {
        let note = noter(self.sql.as_str());
        let executed = move |rows| {
            if rows > 0 {
                note();
            }
            rows
        };
        on_either!(
            self,
            on.into(),
            |query, executor, _| query.execute(executor).map_ok(move |done| executed(done.rows_affected())).boxed(),
            |direct| future::ready(direct.execute(self.sql.as_str(), &self.values).map(executed)).boxed()
        )
    }

    /// Executes this statement, and then another with the same parameters. Returns what the first did.
    pub async fn execute_then(self, next: &'static str, connection: &mut Connection) -> sqlx::Result<u64> {
        let next = Self { values: self.values.clone(), ..query(next) };
        let executed = self.execute(&mut *connection).await?;
        next.execute(connection).await.map(|_| executed)
    }
}

fn bound<D: Database>(sql: SqlStr, values: Vec<Value>) -> sqlx::query::Query<'static, D, D::Arguments>
where
    Option<bool>: Encode<'static, D> + Type<D>,
    Option<i64>: Encode<'static, D> + Type<D>,
    Option<f64>: Encode<'static, D> + Type<D>,
    Option<String>: Encode<'static, D> + Type<D>,
    Option<Vec<u8>>: Encode<'static, D> + Type<D>,
    Option<Uuid>: Encode<'static, D> + Type<D>,
{
    values.into_iter().fold(sqlx::query(sql), |query, value| match value {
        Value::Bool(value) => query.bind(value),
        Value::Integer(value) => query.bind(value),
        Value::Float(value) => query.bind(value),
        Value::Text(value) => query.bind(value),
        Value::Bytes(value) => query.bind(value),
        Value::Id(value) => query.bind(value),
    })
}

/// A query that is put together piece by piece. Only [`Self::push_bind`] may be given what a user typed.
pub(crate) struct QueryBuilder {
    sql: String,
    values: Vec<Value>,
}

impl QueryBuilder {
    pub fn new(sql: impl Into<String>) -> Self {
        Self { sql: sql.into(), values: Vec::new() }
    }

    pub fn push(&mut self, sql: impl Display) -> &mut Self {
        write!(self.sql, "{sql}").ok();
        self
    }

    pub fn push_bind(&mut self, value: impl Bind) -> &mut Self {
        self.values.push(value.value());
        let number = self.values.len();
        self.push(format_args!("${number}"))
    }

    /// `($1, $2, …)`.
    pub fn push_list(&mut self, values: impl IntoIterator<Item: Bind>) -> &mut Self {
        // No database takes an empty list, and null is equal to nothing.
        self.push("(NULL");
        for value in values {
            self.push(", ").push_bind(value);
        }
        self.push(")")
    }

    pub fn build(&mut self) -> Query {
        Query { values: std::mem::take(&mut self.values), ..query(AssertSqlSafe(std::mem::take(&mut self.sql))) }
    }

    pub fn build_query_as<T: FromRow>(&mut self) -> Query<T> {
        self.build().reading(T::from_row)
    }

    pub fn build_query_scalar<T: for<'r> FromCell<'r>>(&mut self) -> Query<T> {
        self.build().reading(|row| row.try_get(0))
    }
}
