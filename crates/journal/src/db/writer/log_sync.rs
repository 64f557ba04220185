//! Waits for the disk on a thread of its own, while the writer applies the next group. A commit is only written to
//! SQLite's log, and nobody hears of it before it has been synced here.
//!
//! A reader can see a commit a moment earlier. Nothing is sent on that alone: a send needs a commit of its own, and
//! syncing that syncs all before it.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::{self, JoinHandle};

use reprise_model::Areas;
use tokio::sync::watch;

use super::commit_count::count_in_file;
use super::group::Group;
use super::health::{Busy, Health};
use crate::db::commits::Commits;

/// A group that is committed.
pub(super) struct Written {
    pub group: Group,
    pub areas: Areas,
    /// The journal's count of commits, this one included. `None` if it changed nothing.
    pub count: Option<u64>,
    pub _busy: Busy,
}

/// After a failed sync the system may drop what it could not write, and report the next as a success. So it is final.
#[derive(Clone)]
pub(super) struct Failure {
    cause: Arc<OnceLock<String>>,
    health: Arc<Health>,
}

impl Failure {
    pub fn none_yet(health: Arc<Health>) -> Self {
        Self { cause: Arc::default(), health }
    }

    pub fn note(&self, error: &io::Error) {
        let cause = format!("the disk did not confirm a write ({error}). Check the disk, and start Reprise again");
        self.health.note(Some(self.cause.get_or_init(|| cause)));
    }

    pub fn cause(&self) -> Option<&str> {
        self.cause.get().map(String::as_str)
    }
}

pub(super) struct LogSync {
    pub failure: Failure,
    written: mpsc::Sender<Written>,
    handed_in: u64,
    answered: watch::Receiver<u64>,
    thread: JoinHandle<()>,
}

impl LogSync {
    /// The writer's connection must stay open for as long as this runs, or SQLite may replace the log.
    pub fn start(journal: &Path, count_file: File, commits: Commits, health: Arc<Health>) -> io::Result<Self> {
        let mut name = journal.as_os_str().to_owned();
        name.push("-wal");
        let log = File::options().read(true).write(true).open(name)?;
        // An engine that was killed may have left a commit unsynced.
        log.sync_data()?;
        let ((written, waiting), (answers, answered)) = (mpsc::channel(), watch::channel(0));
        let failure = Failure::none_yet(health);
        let syncer = Syncer { log, count_file, commits, answers, failure: failure.clone() };
        let thread = thread::Builder::new().name("log-sync".to_owned()).spawn(move || syncer.work(&waiting))?;
        Ok(Self { written, handed_in: 0, answered, failure, thread })
    }

    pub fn hand_in(&mut self, written: Written) {
        self.handed_in += 1;
        self.written.send(written).ok();
    }

    pub fn is_idle(&self) -> bool {
        *self.answered.borrow() == self.handed_in
    }

    pub async fn until_idle(&mut self) {
        self.answered.wait_for(|answered| *answered == self.handed_in).await.ok();
    }

    pub fn finish(self) {
        drop(self.written);
        self.thread.join().ok();
    }
}

struct Syncer {
    log: File,
    count_file: File,
    commits: Commits,
    answers: watch::Sender<u64>,
    failure: Failure,
}

impl Syncer {
    fn work(mut self, waiting: &mpsc::Receiver<Written>) {
        for first in waiting {
            let written: Vec<_> = [first].into_iter().chain(waiting.try_iter()).collect();
            if let Some(count) = written.iter().filter_map(|it| it.count).max() {
                self.sync(count);
            }
            self.answers.send_modify(|answered| *answered += written.len() as u64);
            let failure = self.failure.cause();
            for Written { group, areas, .. } in written {
                match failure {
                    None => self.commits.note(0, areas),
                    Some(_) => self.commits.note_doubt(),
                }
                group.reply(failure);
            }
        }
    }

    fn sync(&mut self, count: u64) {
        match self.log.sync_data() {
            // The commit stands even if the file cannot be written, which only leaves that behind.
            Ok(()) if self.failure.cause().is_none() => drop(count_in_file(&mut self.count_file, count)),
            Ok(()) => {}
            Err(error) => self.failure.note(&error),
        }
    }
}
