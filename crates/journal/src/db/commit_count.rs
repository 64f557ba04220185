//! Tells that a journal has lost its latest commits.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::sql::{self, Connection};

/// The name of the setting that holds the count.
pub(crate) const COMMITS: &str = "commits";

/// Counts the commits both in the journal and in a file beside it, so that a lost log shows. The file is written
/// after each commit and never synced: a power cut can leave it behind the journal, and never ahead.
pub(crate) struct CommitCount {
    pub file: File,
    pub count: u64,
}

impl CommitCount {
    pub async fn add_to(&self, tx: &mut Connection) -> sqlx::Result<()> {
        let query = sql::query("UPDATE settings SET value = $2 WHERE name = $1").bind(COMMITS);
        query.bind((self.count + 1).to_string()).execute(tx).await.map(drop)
    }

    pub fn committed(&mut self) -> io::Result<()> {
        self.count += 1;
        self.file.rewind()?;
        self.file.write_all(format!("{:020}", self.count).as_bytes())
    }
}
