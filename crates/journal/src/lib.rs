//! The durable record. All SQL is in this crate. Methods that write are named for transitions: each is
//! atomic, guarded by the state that it starts from, and returns only once it is on disk.

mod catalog;
mod db;
mod error;
mod intake;
mod privacy;
mod queries;
mod recovery;
mod runs;
mod upkeep;

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use uuid::Uuid;

pub use catalog::connections::StoredConnection;
pub use catalog::triggers::Standing;
pub use catalog::workflows::{NewVersion, StoredVersion};
pub use db::JournalSettings;
pub use db::columns::Window;
pub use db::graphile::Starter;
pub use error::{Error, Result};
pub use intake::events::{CompressedEvent, Event, NewEvent};
pub use intake::feeds::{Feed, FeedState, FeedTask, Poll, Since, Subscribing, Trouble};
pub use intake::idempotency::Remembered;
pub use intake::marks::Mark;
pub use privacy::{Child, Mentions, PackedEvent, Reach, RowText, StoredValue, Tie};
pub use queries::chart::MOST_CHARTED_MATCHES;
pub use queries::runs::RunKey;
pub use queries::search::{IndexEntry, Unindexed};
pub use queries::track_record::{Precedent, RowGroup};
pub use recovery::alerts::{Channel, NewAlert, Notice, Outgoing, Unreported};
pub use recovery::attention::{Dismissal, StoredCause, Unresolved};
pub use recovery::jobs::{DueItem, ItemSlot, JobTask, NewItem, NewJobRecord};
pub use recovery::reviews::{Answered, NewReview};
pub use runs::claims::Claimed;
pub use runs::operation_claims::{Claim, Wanted};
pub use runs::operations::{Completion, OperationKey};
pub use runs::past::{Link, PastRow};
pub use runs::payload::Payload;
pub use runs::permit::{Permit, Revoked};
pub use runs::progress::{Change, Pause, Tally};
pub use runs::queue::{Extension, NewRun, Selection};
pub use runs::rows::{LoopProgress, Row};
pub use upkeep::backup::{back_up, move_to_postgres, restore};
pub use upkeep::health::Load;
pub use upkeep::hold::CallOff;

use db::writer::Writer;
use db::{Db, postgres, sql, sqlite};
use runs::cluster;
use upkeep::{backup, hold};

#[derive(Clone)]
pub struct Journal {
    settings: JournalSettings,
    db: Arc<Db>,
    /// Claims whose commit reported a failure, and may have gone through all the same.
    failed_claims: Arc<Mutex<HashSet<Uuid>>>,
    pulse: Arc<Mutex<cluster::Pulse>>,
    lock: Arc<File>,
}

impl Journal {
    /// Opens or creates the journal: in PostgreSQL at `url` or else in this folder, which it holds against other
    /// engines either way.
    pub async fn open(folder: &Path, url: Option<&str>, settings: JournalSettings) -> Result<Self> {
        let lock = Arc::new(lock(folder)?);
        let database = match url {
            Some(url) => postgres::open(url).await?,
            None if settings.on_one_thread => sqlite::open_on_this_thread(&sqlite::journal_file(folder))?,
            None => sqlite::open(&sqlite::journal_file(folder)).await?,
        };
        let inspected = async {
            backup::refuse_if_moved(&database).await?;
            let is_file = matches!(database.writers, sql::Pool::Sqlite(_));
            if is_file { hold::inspect(folder, &database).await.map(Some) } else { Ok(None) }
        };
        let count = match inspected.await {
            Ok(count) => count,
            Err(refusal) => {
                database.close().await;
                return Err(refusal);
            }
        };
        let writer = Writer::start(database.writers, count, lock.clone());
        if let sql::Pool::Postgres(pool) = &database.readers {
            tokio::spawn(postgres::hear_commits(pool.clone(), writer.commits.clone()));
        }
        let pulse = Arc::new(Mutex::new(cluster::Pulse::new(settings.longest_silence)));
        Ok(Self {
            settings,
            db: Arc::new(Db { readers: database.readers, writer }),
            failed_claims: Arc::default(),
            pulse,
            lock,
        })
    }

    pub fn settings(&self) -> JournalSettings {
        self.settings
    }

    /// Finishes the writes under way and lets go of the folder.
    pub async fn close(&self) {
        self.db.readers.close().await;
        self.db.writer.close().await;
        self.lock.unlock().ok();
    }

    /// The number of the latest commit, by any engine, so that whoever waits for something to happen knows when to look.
    pub fn commits(&self) -> watch::Receiver<u32> {
        self.db.writer.commits.subscribe()
    }
}

/// Makes an empty journal in this folder.
pub async fn create_journal(folder: &Path) -> Result<()> {
    sqlite::open(&sqlite::journal_file(folder)).await?.close().await;
    Ok(())
}

/// Creates a data folder that only its owner can read.
pub fn create_folder(folder: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Copies a file to the disk, and leaves its permissions behind: a backup may be write-protected.
pub fn copy_file(from: &Path, to: &Path) -> std::io::Result<()> {
    let (mut original, mut copy) = (File::open(from)?, File::create(to)?);
    std::io::copy(&mut original, &mut copy)?;
    copy.sync_all()
}

fn lock(folder: &Path) -> Result<File> {
    let unusable = |cause| Error::Folder { folder: folder.to_owned(), cause };
    create_folder(folder).map_err(unusable)?;
    let file =
        File::options().create(true).write(true).truncate(false).open(folder.join("engine.lock")).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::InUse { folder: folder.to_owned() }),
        Err(TryLockError::Error(cause)) => Err(unusable(cause)),
    }
}
