//! Tells that a journal has lost its latest commits.

use std::fs::File;
use std::io::{self, Seek, Write};

use crate::db::sql::{self, Connection};

/// The name of the setting that holds the count.
pub(crate) const COMMITS: &str = "commits";

/// Counts the commits both in the journal and in a file beside it, so that a lost log shows. The file is written
/// after each commit is on disk, and never synced: a power cut can leave it behind the journal, and never ahead.
pub(crate) struct CommitCount {
    pub file: File,
    pub count: u64,
}

pub(super) async fn count_in_journal(tx: &mut Connection, count: u64) -> sqlx::Result<()> {
    let query = sql::query("UPDATE settings SET value = $2 WHERE name = $1");
    query.bind((COMMITS, count.to_string())).execute(tx).await.map(drop)
}

pub(super) fn count_in_file(file: &mut File, count: u64) -> io::Result<()> {
    file.rewind()?;
    file.write_all(format!("{count:020}").as_bytes())
}
