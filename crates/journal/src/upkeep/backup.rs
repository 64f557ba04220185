//! Backing a journal up, restoring it and moving it. Two copies of a journal would each carry out its queued runs, so
//! a backup is marked to wait for a person, and a journal that was moved is marked as never to start again.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::copy::{MOVED_TO, copy};
use super::hold::{HELD_SINCE, hold};
use crate::db::sqlite::{self, journal_file};
use crate::db::{Database, postgres, settings};
use crate::folder::{copy_file, lock};
use crate::prelude::*;

/// Writes the journal, as of one moment, into the empty folder `to`. Engines may be running.
pub async fn back_up(folder: &Path, url: Option<&str>, to: &Path) -> Result<()> {
    if url.is_none() {
        let source = sqlite::readers(&existing(folder)?);
        let written = sql::query("VACUUM INTO $1").bind(&*journal_file(to).to_string_lossy()).execute(&source).await;
        source.close().await;
        written?;
    }
    closing(sqlite::open(&journal_file(to)).await?, async |backup| {
        if let Some(url) = url {
            closing(postgres::open(url).await?, async |source| copy(source, backup).await).await?;
        }
        refuse_if_moved(backup).await?;
        hold(&mut backup.writers.acquire().await?, HoldReason::Backup).await
    })
    .await
}

/// Puts a backup's journal in PostgreSQL at `url` or else in the folder. Neither may hold one yet.
pub async fn restore(backup: &Path, folder: &Path, url: Option<&str>) -> Result<()> {
    let (source, target, _held) = (existing(backup)?, journal_file(folder), lock(folder)?);
    // A log that was left behind would be played into the restored journal.
    if url.is_none() && (target.exists() || folder.join("journal.db-wal").exists()) {
        return Err(Error::NotEmpty { place: format!("in {}", folder.display()) });
    }
    let unusable = |cause| Error::Folder { folder: folder.to_owned(), cause };
    let scratch = TempDir::new_in(folder).map_err(unusable)?;
    let copied = journal_file(scratch.path());
    copy_file(&source, &copied).map_err(unusable)?;
    let name_the_source = |error| match error {
        Error::Unreadable { cause, .. } => Error::unreadable(&source.display().to_string(), cause),
        Error::Newer { .. } => Error::Newer { place: source.display().to_string() },
        other => other,
    };
    closing(sqlite::open(&copied).await.map_err(name_the_source)?, async |restored| {
        check_backup(restored).await.map_err(name_the_source)?;
        let Some(url) = url else { return Ok(()) };
        closing(postgres::open(url).await?, async |to| copy(restored, to).await.map(drop)).await
    })
    .await?;
    if url.is_none() { fs::rename(copied, target).map_err(unusable) } else { Ok(()) }
}

async fn check_backup(backup: &Database) -> Result<()> {
    let verdict = sql::query_scalar::<String>("PRAGMA quick_check(1)").fetch_one(&backup.writers).await;
    let cause = match verdict.unwrap_or_else(|error| error.to_string()) {
        damage if damage != "ok" => format!("it is damaged ({damage})"),
        _ if settings::read::<DateTime<Utc>>(&backup.readers, HELD_SINCE).await?.is_some() => return Ok(()),
        _ => "it was not made by “reprise backup”".to_owned(),
    };
    Err(Error::unreadable(&backup.place, cause))
}

/// Returns the number of rows that were moved. The folder's engine must have stopped.
pub async fn move_to_postgres(folder: &Path, url: &str) -> Result<u64> {
    let (file, _held) = (existing(folder)?, lock(folder)?);
    closing(sqlite::open(&file).await?, async |from| {
        closing(postgres::open(url).await?, async |to| {
            // Marked first, so that no crash leaves two journals that can start.
            let was_moved = settings::read::<String>(&from.readers, MOVED_TO).await?.is_some();
            // If an earlier move went through, this journal is as stale as a backup, and its copy must wait likewise.
            if was_moved {
                hold(&mut from.writers.acquire().await?, HoldReason::Backup).await?;
            } else {
                settings::saving(MOVED_TO, &to.place)?.execute(&from.writers).await?;
            }
            let moved = copy(from, to).await;
            if !was_moved && matches!(moved, Err(Error::NotEmpty { .. })) {
                settings::removing(MOVED_TO).execute(&from.writers).await?;
            }
            moved
        })
        .await
    })
    .await
}

pub(crate) async fn refuse_if_moved(database: &Database) -> Result<()> {
    match settings::read(&database.readers, MOVED_TO).await? {
        Some(to) => Err(Error::Moved { place: database.place.clone(), to }),
        None => Ok(()),
    }
}

fn existing(folder: &Path) -> Result<PathBuf> {
    let file = journal_file(folder);
    if file.is_file() { Ok(file) } else { Err(Error::unreadable(&file.display().to_string(), "there is no such file")) }
}

async fn closing<T>(database: Database, work: impl AsyncFnOnce(&Database) -> Result<T>) -> Result<T> {
    let outcome = work(&database).await;
    database.close().await;
    outcome
}
