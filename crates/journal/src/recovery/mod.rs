//! Putting failures right: reruns, reviews, jobs and alerts.

mod alerts;
mod corrections;
mod jobs;
mod reruns;
mod reviews;

pub use self::alerts::{AlertStore, NewAlert, Outgoing, Unreported};
pub use self::jobs::{DueItem, ItemSlot, JobStore, JobTask, NewItem, NewJobRecord};
pub use self::reruns::Extension;
pub use self::reviews::Answered;
use crate::prelude::*;
use crate::tables::attention::{Dismissal, add_note, dismiss};

/// Continues chains, answers reviews and dismisses failures.
#[derive(Clone)]
pub struct RecoveryStore {
    pub(crate) db: Arc<Db>,
}

impl RecoveryStore {
    /// Takes the chains that failed by `until` off the list, with a note and without their event retries.
    pub async fn dismiss(&self, dismissal: Dismissal, until: DateTime<Utc>, note: Note) -> Result<u32> {
        self.db.write(move |tx| dismiss(tx, dismissal, until, note).boxed()).await
    }

    pub async fn add_note(&self, chain: Uuid, note: Note) -> Result<()> {
        self.db.write(move |tx| async move { add_note(tx, chain, &note).await }.boxed()).await
    }
}
