//! An open database, and how it is to be used.

use std::time::Duration;

use super::sql;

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

impl JournalSettings {
    /// How often an engine says that it is alive.
    pub fn heartbeat(self) -> Duration {
        self.longest_silence * 2 / 15
    }
}

/// A database whose tables are up to date.
pub(crate) struct Database {
    pub readers: sql::Pool,
    pub writers: sql::Pool,
    /// Where it is, for messages. Never a password.
    pub place: String,
}

impl Database {
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
    }
}
