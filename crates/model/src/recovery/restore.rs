//! A journal that may not know of everything that was done, and waits for a person.

use crate::prelude::*;

/// What is unfinished in the journal. Any of it may have been done since, so nothing starts until someone confirms.
#[wire(Copy)]
pub struct Restored {
    #[serde(default)]
    pub reason: HoldReason,
    /// When the backup was made, or when the copy or the loss was noticed.
    pub backed_up_at: DateTime<Utc>,
    /// Queued, under way or waiting.
    pub runs: u32,
    pub jobs: u32,
    pub event_retries: u32,
    /// A shop is polled. Only a copy polls on from where it was: otherwise some of that has been handled.
    pub polls: bool,
}

#[wire(Default)]
pub enum HoldReason {
    #[default]
    Backup,
    /// The data folder is a copy, whose original may still be in use.
    Copy,
    /// The journal has lost its latest commits.
    Behind,
}

impl HoldReason {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Backup => "This journal was restored from a backup.",
            Self::Copy => "This data folder was copied from another place, where Reprise may still be running.",
            Self::Behind => "This journal has lost its latest records, so it does not know of all that was done.",
        }
    }
}

#[wire(strict, Copy)]
pub struct ConfirmRestore {
    pub unfinished: Unfinished,
}

/// What becomes of the work that was unfinished in a backup.
#[wire]
pub enum Unfinished {
    Start,
    /// Its runs and event retries are canceled, its jobs are paused, and its schedules skip the times since.
    Cancel,
}
