//! Moves SQLite's log into its file beside the commits. Left to itself, SQLite does so within a commit, and every
//! acknowledgement waits for it.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use crate::db::sql::{Direct, WRITING};

/// A page that changes in every commit is copied only once for each of these.
const PAGES_AT_A_TIME: u64 = 4_000;

pub(crate) struct WalCheckpoints {
    file: PathBuf,
    copying: Option<JoinHandle<()>>,
}

impl WalCheckpoints {
    pub fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), copying: None }
    }

    /// A copy that fails loses nothing: the pages stay in the log for the next.
    pub fn after_commit(&mut self, writer: &mut Direct) {
        if self.copying.take_if(|copying| copying.is_finished()).is_some() {
            // The log starts over only once all of it is copied, so the writer sees to the little that came meanwhile.
            writer.checkpoint().ok();
        } else if self.copying.is_none() && writer.pages_only_in_log().is_ok_and(|pages| pages >= PAGES_AT_A_TIME) {
            let file = self.file.clone();
            let copy = move || drop(Direct::open(&file, &WRITING).and_then(|mut own| own.checkpoint()));
            self.copying = thread::Builder::new().spawn(copy).ok();
        }
    }

    pub fn wait(&mut self) {
        if let Some(copying) = self.copying.take() {
            copying.join().ok();
        }
    }
}
