//! The revision, which grows with the commits of every engine, and the revision at which each area last changed.

use std::sync::Arc;

use parking_lot::Mutex;
use reprise_model::{Area, Areas};
use strum::VariantArray;
use tokio::sync::watch;
use uuid::Uuid;

#[derive(Clone)]
pub(crate) struct Commits {
    /// Tells this engine's notifications from the others'.
    pub origin: Uuid,
    revision: watch::Sender<u32>,
    changed_at: Arc<Mutex<[u32; Area::VARIANTS.len()]>>,
}

impl Commits {
    pub fn new() -> Self {
        Self { origin: Uuid::now_v7(), revision: watch::Sender::new(0), changed_at: Arc::default() }
    }

    pub fn subscribe(&self) -> watch::Receiver<u32> {
        self.revision.subscribe()
    }

    /// `number` is the commit's own on PostgreSQL, so that engines agree on the revision. One that is heard of late
    /// still moves it on, or whoever has seen a later commit would miss this one.
    pub fn note(&self, number: u32, areas: Areas) {
        self.revision.send_modify(|revision| {
            *revision = number.max(revision.wrapping_add(1));
            let mut changed_at = self.changed_at.lock();
            areas.iter().for_each(|area| changed_at[area as usize] = *revision);
        });
    }

    /// After a commit that reported a failure, and may have gone through all the same. It wakes nobody.
    pub fn note_doubt(&self) {
        let next = self.revision.borrow().wrapping_add(1);
        self.changed_at.lock().fill(next);
    }

    pub fn changed_since(&self, seen: Option<u32>) -> Areas {
        // A revision that has not been reached is from before a restart, or from another engine.
        let Some(seen) = seen.filter(|seen| *seen <= *self.revision.borrow()) else { return Areas::all() };
        let changed_at = self.changed_at.lock();
        Areas::all().iter().filter(|area| changed_at[*area as usize] > seen).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_engines_commit_that_is_heard_of_late_is_not_missed() {
        let (commits, jobs) = (Commits::new(), Areas::from_iter([Area::Jobs]));
        commits.note(105, Areas::from_iter([Area::Runs]));
        assert_eq!(commits.changed_since(Some(105)), Areas::default());
        commits.note(104, jobs);
        assert_eq!((*commits.subscribe().borrow(), commits.changed_since(Some(105))), (106, jobs));
        assert_eq!(commits.changed_since(Some(106)), Areas::default());
        assert_eq!(commits.changed_since(Some(107)), Areas::all());
    }
}
