//! Moves SQLite's log into its file beside the commits. Left to itself, SQLite does so within a commit, and every
//! acknowledgement waits for it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::log_sync::Failure;
use crate::db::sql::{Direct, WRITING};

/// A page that changes in every commit is copied only once for each of these.
const PAGES_AT_A_TIME: u64 = 8_000;
/// Each copies what came during the one before, and so is shorter.
const MOST_PASSES: u32 = 5;
/// So few are left to the writer.
const LAST_PAGES: u64 = 250;

pub(super) struct WalCheckpoints {
    path: PathBuf,
    file: Arc<File>,
    failure: Failure,
    copying: Option<JoinHandle<()>>,
}

impl WalCheckpoints {
    /// Closing a file drops all of a process's locks on it, SQLite's too. So drop this after the connections.
    pub fn of(path: &Path, failure: Failure) -> io::Result<Self> {
        let file = Arc::new(File::options().write(true).open(path)?);
        Ok(Self { path: path.to_owned(), file, failure, copying: None })
    }

    pub fn after_commit(&mut self, writer: &mut Direct) {
        if self.copying.take_if(|copying| copying.is_finished()).is_some() {
            // The log starts over only once all of it is copied, so the writer sees to the little that came meanwhile.
            if self.failure.cause().is_none() {
                writer.checkpoint().ok();
            }
        } else if self.copying.is_none() && writer.pages_only_in_log().is_ok_and(|pages| pages >= PAGES_AT_A_TIME) {
            let (path, file, failure) = (self.path.clone(), self.file.clone(), self.failure.clone());
            self.copying = thread::Builder::new().spawn(move || drop(copy(&path, &file, &failure))).ok();
        }
    }

    pub fn wait(&mut self) {
        if let Some(copying) = self.copying.take() {
            copying.join().ok();
        }
    }
}

/// A copy that fails loses nothing: the pages stay in the log for the next.
fn copy(path: &Path, file: &File, failure: &Failure) -> sqlx::Result<()> {
    let mut own = Direct::open(path, &WRITING)?;
    for _ in 0..MOST_PASSES {
        own.checkpoint()?;
        // SQLite syncs the file only after the last page, which would leave all of that wait to the writer.
        file.sync_data().inspect_err(|error| failure.note(error))?;
        if own.pages_only_in_log()? <= LAST_PAGES {
            break;
        }
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_copy_that_the_disk_does_not_confirm_is_a_failure() {
        let (journal, failure) = (tempfile::NamedTempFile::new().unwrap(), Failure::none_yet(Arc::default()));
        copy(journal.path(), journal.as_file(), &failure).unwrap();
        assert_eq!(failure.cause(), None);

        let never_synced = File::open("/dev/null").unwrap();
        copy(journal.path(), &never_synced, &failure).unwrap_err();
        assert!(failure.cause().unwrap().starts_with("the disk did not confirm a write"));
    }
}
