//! Brings a database's tables up to this version. Each step is committed by itself, so an upgrade that breaks off goes
//! on from there.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sqlx::migrate::{Migrate, MigrateError, Migrator};

use super::sql::Pool;
use crate::{Error, Result};

const BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_secs(5);

/// It is for the whole program, as whoever asks has no journal to ask yet.
static PROGRESS: Mutex<Option<String>> = Mutex::new(None);

/// How far it has got, while a journal of an earlier version is being opened.
pub fn upgrade_progress() -> Option<String> {
    PROGRESS.lock().clone()
}

pub(crate) async fn run(pool: &Pool, place: &str) -> Result<()> {
    let unreadable = |error| Error::unreadable(place, error);
    let outcome = match pool {
        Pool::Sqlite(pool) => {
            let mut connection = pool.acquire().await.map_err(unreadable)?;
            step_by_step(sqlx::migrate!("migrations/sqlite"), &mut *connection).await
        }
        Pool::OneThread(..) => Ok(()),
        Pool::Postgres(pool) => {
            let mut connection = pool.acquire().await.map_err(unreadable)?;
            // A migration that fails leaves its lock on the connection.
            connection.close_on_drop();
            // Unlike the engine's statements, a migration does well to read whole tables.
            sqlx::raw_sql("RESET enable_seqscan").execute(&mut *connection).await.map_err(unreadable)?;
            step_by_step(sqlx::migrate!("migrations/postgres"), &mut *connection).await
        }
    };
    outcome.map_err(|error| match error {
        MigrateError::VersionMissing(_) => Error::Newer { place: place.to_owned() },
        other => Error::unreadable(place, other),
    })
}

async fn step_by_step(own: Migrator, connection: &mut impl Migrate) -> std::result::Result<(), MigrateError> {
    let all =
        Migrator::with_migrations(sqlx::migrate!("migrations/shared").iter().chain(own.iter()).cloned().collect());
    // This makes none of them, and refuses a journal that is newer.
    all.run_direct(Some(0), connection, false).await?;
    let made = connection.list_applied_migrations(&all.table_name).await?;
    if made.is_empty() {
        return all.run_direct(None, connection, false).await;
    }
    let to_make: Vec<_> = all.iter().filter(|it| made.iter().all(|made| made.version != it.version)).collect();
    let began = Instant::now();
    for (number, migration) in to_make.iter().enumerate() {
        let outcome = tokio::select! {
            biased;
            () = show(number + 1, to_make.len(), began) => Ok(()),
            outcome = all.run_direct(Some(migration.version), connection, false) => outcome,
        };
        *PROGRESS.lock() = None;
        outcome?;
    }
    Ok(())
}

/// Never ends.
async fn show(step: usize, steps: usize, began: Instant) {
    let sentence = format!("Bringing the history up to this version: step {step} of {steps}");
    *PROGRESS.lock() = Some(sentence.clone());
    loop {
        tracing::info!(seconds = began.elapsed().as_secs(), "{sentence}");
        tokio::time::sleep(BETWEEN_SIGNS_OF_LIFE).await;
    }
}
