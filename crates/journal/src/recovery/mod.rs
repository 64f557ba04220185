//! Putting failures right: reruns, reviews, jobs and alerts.

mod alerts;
mod corrections;
mod jobs;
mod reruns;
mod reviews;

pub use self::alerts::{AlertStore, NewAlert, Outgoing, Unreported};
pub use self::jobs::{DueItem, ItemSlot, JobStore, NewItem, NewJobRecord};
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
    #[transition]
    pub async fn dismiss(&self, tx: &mut Tx, dismissal: Dismissal, until: DateTime<Utc>, note: Note) -> Result<u32> {
        dismiss(tx, dismissal, until, note).await
    }

    #[transition]
    pub async fn add_note(&self, tx: &mut Tx, chain: Uuid, note: Note) -> Result<()> {
        add_note(tx, chain, &note).await
    }
}
