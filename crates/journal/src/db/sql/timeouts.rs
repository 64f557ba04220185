//! Limits on the wait for PostgreSQL.

use std::io;
use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};

const PATIENCE_WITH_WORK: Duration = Duration::from_secs(30);

/// A network can lose a connection without a word, which a file cannot.
pub(crate) async fn in_time<T>(on_postgres: bool, work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    if on_postgres { within(PATIENCE_WITH_WORK, work).await } else { work.await }
}

/// The same for each row. The time that the reader takes between them does not count.
pub(super) fn rows_in_time<'a, T: Send + 'a>(rows: BoxStream<'a, sqlx::Result<T>>) -> BoxStream<'a, sqlx::Result<T>> {
    let next = |mut rows: BoxStream<'a, _>| async { Ok(in_time(true, rows.try_next()).await?.map(|row| (row, rows))) };
    stream::try_unfold(rows, next).boxed()
}

pub(crate) async fn within<T>(patience: Duration, work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let timed_out = |_| sqlx::Error::Io(io::Error::new(io::ErrorKind::TimedOut, "the server does not answer"));
    tokio::time::timeout(patience, work).await.map_err(timed_out)?
}
