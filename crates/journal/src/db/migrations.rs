//! Brings a database's tables up to this version.

use sqlx::migrate::{MigrateError, Migrator};

use super::sql::Pool;
use crate::{Error, Result};

pub(crate) async fn run(pool: &Pool, place: &str) -> Result<()> {
    let with_shared = |own: Migrator| {
        Migrator::with_migrations(sqlx::migrate!("migrations/shared").iter().chain(own.iter()).cloned().collect())
    };
    let unreadable = |error| Error::unreadable(place, error);
    let outcome = match pool {
        Pool::Sqlite(pool) => {
            let mut connection = pool.acquire().await.map_err(unreadable)?;
            with_shared(sqlx::migrate!("migrations/sqlite")).run_direct(None, &mut *connection, false).await
        }
        Pool::OneThread(..) => Ok(()),
        Pool::Postgres(pool) => {
            let mut connection = pool.acquire().await.map_err(unreadable)?;
            // A migration that fails leaves its lock on the connection.
            connection.close_on_drop();
            with_shared(sqlx::migrate!("migrations/postgres")).run_direct(None, &mut *connection, false).await
        }
    };
    outcome.map_err(|error| match error {
        MigrateError::VersionMissing(_) => Error::Newer { place: place.to_owned() },
        other => Error::unreadable(place, other),
    })
}
