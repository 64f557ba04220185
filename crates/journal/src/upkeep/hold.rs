//! A journal that may not know of everything that was done starts nothing until a person confirms it: a backup, a
//! copy, or one that has lost its latest commits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::UpkeepStore;
use super::monitor::Monitor;
use crate::db::sqlite::journal_file;
use crate::db::writer::{COMMITS, CommitCount};
use crate::db::{Database, settings};
use crate::prelude::*;
use crate::tables::alerts::{self, Notice};
use crate::tables::attention::{self, Dismissal};
use crate::tables::runs::unfinished_facets;

pub(crate) const HELD_SINCE: &str = "backed_up_at";
const REASON: &str = "hold_reason";
const HOME: &str = "home";
const COUNT_FILE: &str = "journal.count";

/// Calls off the work that was unfinished at this time.
pub struct CallOff {
    pub until: DateTime<Utc>,
    /// For the runs that were under way. Those have failed as interrupted, and are dismissed so that no job retries them.
    pub note: Note,
}

/// Where a journal was last opened.
#[derive(PartialEq, Serialize, Deserialize)]
struct Home {
    /// A digest. A container may have none.
    machine: Option<Uuid>,
    path: PathBuf,
    /// The file's number and birth, which a move keeps and a copy does not.
    file: (u64, Option<SystemTime>),
}

impl Home {
    fn of(folder: &Path) -> io::Result<Self> {
        let id = machine_uid::get().ok().filter(|id| !id.trim().is_empty());
        let machine = id.map(|id| Uuid::new_v5(&Uuid::NAMESPACE_OID, id.trim().as_bytes()));
        let metadata = journal_file(folder).metadata()?;
        #[cfg(unix)]
        let number = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let number = 0;
        let path = fs::canonicalize(folder)?.to_string_lossy().into_owned().into();
        Ok(Self { machine, path, file: (number, metadata.created().ok()) })
    }

    fn is_copy_of(&self, known: &Self) -> bool {
        let is_other_machine = self.machine.zip(known.machine).is_some_and(|(this, other)| this != other);
        is_other_machine || (self.path != known.path && self.file != known.file)
    }
}

impl Monitor {
    /// Set until a person confirms it.
    pub async fn restored(&self) -> Result<Option<Restored>> {
        let Some(backed_up_at) = settings::read(&self.db.readers, HELD_SINCE).await? else { return Ok(None) };
        let query = sql::query_as(concat!(
            "SELECT (SELECT COUNT(*) FROM runs WHERE created_at <= $1 AND facets IN (",
            unfinished_facets!(),
            "))
                      + (SELECT COUNT(*) FROM attention WHERE failed_at > $1),
                    (SELECT COUNT(*) FROM jobs WHERE status = 'running' AND created_at <= $1),
                    (SELECT COUNT(*) FROM runs WHERE event_retry_at IS NOT NULL AND created_at <= $1),
                    EXISTS (SELECT 1 FROM feeds WHERE part <> 'subscriptions')",
        ));
        let (runs, jobs, event_retries, polls) = query.bind(backed_up_at).fetch_one(&self.db.readers).await?;
        let reason = settings::read(&self.db.readers, REASON).await?.unwrap_or_default();
        Ok(Some(Restored { reason, backed_up_at, runs, jobs, event_retries, polls }))
    }
}

/// Holds the journal in this folder if it is a copy, or is behind.
pub(crate) async fn inspect(folder: &Path, database: &Database) -> Result<CommitCount> {
    let unusable = |cause| Error::Folder { folder: folder.to_owned(), cause };
    let options = File::options().create(true).read(true).write(true).truncate(false).clone();
    let (mut file, mut text) = (options.open(folder.join(COUNT_FILE)).map_err(unusable)?, String::new());
    let counted: u64 = file.read_to_string(&mut text).ok().and_then(|_| text.parse().ok()).unwrap_or_default();
    let recorded = settings::read::<u64>(&database.readers, COMMITS).await?;
    let (home, known) = (Home::of(folder).map_err(unusable)?, settings::read::<Home>(&database.readers, HOME).await?);
    let reason = if counted > recorded.unwrap_or_default() {
        Some(HoldReason::Behind)
    } else {
        known.as_ref().is_some_and(|known| home.is_copy_of(known)).then_some(HoldReason::Copy)
    };
    let count = counted.max(recorded.unwrap_or_default());
    if recorded != Some(count) || known.as_ref() != Some(&home) {
        let is_held = settings::read::<DateTime<Utc>>(&database.readers, HELD_SINCE).await?.is_some();
        let mut tx = database.writers.acquire().await?;
        tx.script("BEGIN IMMEDIATE").await?;
        if let Some(reason) = reason.filter(|_| !is_held) {
            hold(&mut tx, reason).await?;
        }
        settings::saving(HOME, &home)?.execute(&mut tx).await?;
        settings::saving(COMMITS, &count)?.execute(&mut tx).await?;
        tx.script("COMMIT").await?;
    }
    Ok(CommitCount { file, count })
}

pub(crate) async fn hold(tx: &mut Tx, reason: HoldReason) -> Result<()> {
    // A session may have been ended since, and an invitation used.
    tx.script("DELETE FROM sessions; UPDATE tokens SET invitation = NULL, invited_until = NULL").await?;
    settings::saving(REASON, &reason)?.execute(&mut *tx).await?;
    settings::saving(HELD_SINCE, &Utc::now())?.execute(tx).await?;
    Ok(())
}

impl UpkeepStore {
    /// Lets the engine start things again, after calling off what was unfinished, if that is asked for.
    /// With a `gap` to tell of it, feeds begin afresh. Returns false when the journal was not waiting for this.
    #[transition]
    pub async fn confirm_restore(&self, tx: &mut Tx, call_off: Option<CallOff>, gap: Option<Notice>) -> Result<bool> {
        if settings::removing(HELD_SINCE).execute(&mut *tx).await? == 0 {
            return Ok(false);
        }
        settings::removing(REASON).execute(&mut *tx).await?;
        if let Some(gap) = gap
            && sql::query("DELETE FROM feeds").execute(&mut *tx).await? > 0
        {
            alerts::give_notice(tx, gap).await?;
        }
        let Some(CallOff { until, note }) = call_off else { return Ok(true) };
        let interrupted = sql::query_scalar("SELECT chain FROM attention WHERE failed_at > $1").bind(until);
        let interrupted = Dismissal::Runs(interrupted.fetch_all(&mut *tx).await?);
        attention::dismiss(tx, interrupted, DateTime::<Utc>::MAX_UTC, note).await?;
        for statement in [
            "UPDATE runs SET cancel_requested = TRUE, due_at = created_at, awaits = NULL, awaited = NULL
             WHERE status IN ('queued', 'waiting') AND created_at <= $1",
            "UPDATE runs SET event_retry_at = NULL WHERE event_retry_at IS NOT NULL AND created_at <= $1",
            "UPDATE jobs SET status = 'paused' WHERE status = 'running' AND created_at <= $1",
        ] {
            sql::query(statement).bind(until).execute(&mut *tx).await?;
        }
        Ok(true)
    }
}
