//! The journal as a file in the data folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteAutoVacuum, SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};

use super::database::Database;
use super::migrations;
use super::sql::{Direct, Pool, WRITING};
use crate::Result;

const READERS: u32 = 4;

pub fn journal_file(folder: &Path) -> PathBuf {
    folder.join("journal.db")
}

pub(crate) async fn open(file: &Path) -> Result<Database> {
    let place = file.display().to_string();
    let options = SqliteConnectOptions::new().filename(file).disable_statement_logging().create_if_missing(true);
    let mut writing = WRITING
        .iter()
        .fold(options.journal_mode(SqliteJournalMode::Wal), |options, (name, value)| options.pragma(*name, *value));
    if !file.exists() {
        writing = writing.auto_vacuum(SqliteAutoVacuum::Incremental);
    }
    let writers = Pool::Sqlite(pool(1).connect_lazy_with(writing));
    if let Err(error) = migrations::run(&writers, &place).await {
        writers.close().await;
        return Err(error);
    }
    Ok(Database { readers: readers(file), writers, place })
}

pub(crate) fn open_on_this_thread(file: &Path) -> Result<Database> {
    let pool = Pool::OneThread(file.to_owned(), Arc::new(Mutex::new(Direct::open(file, &[])?)));
    Ok(Database { readers: pool.clone(), writers: pool, place: file.display().to_string() })
}

/// These change nothing, so they can be used beside a running engine.
pub(crate) fn readers(file: &Path) -> Pool {
    let options = SqliteConnectOptions::new().filename(file).read_only(true).disable_statement_logging();
    Pool::Sqlite(pool(READERS).connect_lazy_with(options))
}

fn pool(size: u32) -> SqlitePoolOptions {
    SqlitePoolOptions::new().max_connections(size).test_before_acquire(false)
}
