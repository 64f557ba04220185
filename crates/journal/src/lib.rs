//! The durable record. All SQL is in this crate. Methods that write are named for transitions: each is
//! atomic, guarded by the state that it starts from, and returns only once it is on disk.

mod alerts;
mod attention;
mod backup;
mod chains;
mod chart;
mod checkpoints;
mod claims;
mod clock_changes;
mod cluster;
mod columns;
mod connections;
mod copy;
mod corrections;
mod deliveries;
mod drafts;
mod error;
mod events;
mod experience;
mod feeds;
mod filter;
mod health;
mod hold;
mod jobs;
mod key_values;
mod marks;
mod migrations;
mod operation_claims;
mod operations;
mod past;
mod payload;
mod permit;
mod postgres;
mod privacy;
mod progress;
mod queue;
mod requests;
mod retention;
mod reviews;
mod rows;
mod runs;
mod search;
mod settings;
mod shops;
mod space;
mod sql;
mod sqlite;
mod team;
mod triggers;
mod workflows;
mod writer;

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::watch;
use uuid::Uuid;

pub use alerts::{Channel, NewAlert, Notice, Outgoing, Unreported};
pub use attention::{Dismissal, StoredCause, Unresolved};
pub use backup::{back_up, move_to_postgres, restore};
pub use chart::MOST_CHARTED_MATCHES;
pub use claims::Claimed;
pub use cluster::Starter;
pub use columns::Window;
pub use connections::StoredConnection;
pub use error::{Error, Result};
pub use events::{CompressedEvent, Event, NewEvent};
pub use experience::{Precedent, RowGroup};
pub use feeds::{Feed, FeedState, FeedTask, Poll, Since, Subscribing, Trouble};
pub use health::Load;
pub use hold::CallOff;
pub use jobs::{DueItem, ItemSlot, JobTask, NewItem, NewJobRecord};
pub use marks::Mark;
pub use operation_claims::{Claim, Wanted};
pub use operations::{Completion, OperationKey};
pub use past::{Link, PastRow};
pub use payload::Payload;
pub use permit::{Permit, Revoked};
pub use privacy::{Child, Mentions, PackedEvent, Reach, RowText, StoredValue, Tie};
pub use progress::{Change, Pause, Tally};
pub use queue::{Extension, NewRun, Selection};
pub use requests::Remembered;
pub use reviews::{Answered, NewReview};
pub use rows::{LoopProgress, Row};
pub use runs::RunKey;
pub use search::{IndexEntry, Unindexed};
pub use triggers::Standing;
pub use workflows::{NewVersion, StoredVersion};
use writer::Writer;

type Tx = sql::Connection;
type DbRow = sql::Row;
type Statement = sql::Query;

#[derive(Debug, Clone, Copy)]
pub struct JournalSettings {
    /// For a simulation that is to replay exactly: SQLite works on its caller's thread, on a journal that is there
    /// already, and waits for no disk.
    pub on_one_thread: bool,
    /// An engine that has been silent for this long is taken for dead.
    pub longest_silence: Duration,
}

impl Default for JournalSettings {
    fn default() -> Self {
        Self { on_one_thread: false, longest_silence: Duration::from_secs(15) }
    }
}

#[derive(Clone)]
pub struct Journal {
    settings: JournalSettings,
    readers: sql::Pool,
    writer: Writer,
    /// Claims whose commit reported a failure, and may have gone through all the same.
    failed_claims: Arc<Mutex<HashSet<Uuid>>>,
    pulse: Arc<Mutex<cluster::Pulse>>,
    lock: Arc<File>,
}

/// A database whose tables are up to date.
struct Database {
    readers: sql::Pool,
    /// Of one connection.
    writers: sql::Pool,
    /// Where it is, for messages. Never a password.
    place: String,
}

impl Database {
    async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }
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
        Ok(Self { settings, readers: database.readers, writer, failed_claims: Arc::default(), pulse, lock })
    }

    pub fn settings(&self) -> JournalSettings {
        self.settings
    }

    /// Finishes the writes under way and lets go of the folder.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
        self.lock.unlock().ok();
    }

    /// The number of the latest commit, by any engine, so that whoever waits for something to happen knows when to look.
    pub fn commits(&self) -> watch::Receiver<u32> {
        self.writer.commits.subscribe()
    }

    async fn write<T, F>(&self, transition: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        self.writer.write(transition).await
    }

    /// A transition of one statement. Returns whether it changed a row.
    async fn execute(&self, statement: Statement) -> Result<bool> {
        self.write(|tx| Box::pin(async { Ok(statement.execute(tx).await?.rows_affected() > 0) })).await
    }

    /// A transition of two statements with the same parameters. Returns whether the first changed a row.
    async fn execute_then(&self, statement: Statement, next: &'static str) -> Result<bool> {
        self.write(move |tx| Box::pin(async move { Ok(statement.execute_then(next, tx).await?.rows_affected() > 0) }))
            .await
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
