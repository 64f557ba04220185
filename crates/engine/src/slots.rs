//! The runs that this engine is walking, and how many more it may take.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

const MOST_PER_WORKFLOW: u32 = 64;
const MOST_IN_ALL: u32 = 256;
/// A workflow can always have this many, so that others' slow destinations do not hold it up.
const RESERVED_PER_WORKFLOW: u32 = 4;

#[derive(Default)]
pub(crate) struct Slots {
    /// Held from counting the free slots until they are taken.
    pub filling: tokio::sync::Mutex<()>,
    taken: Mutex<HashMap<String, u32>>,
    cancels: Mutex<HashMap<Uuid, CancellationToken>>,
    freed: watch::Sender<()>,
}

impl Slots {
    pub fn freed(&self) -> watch::Receiver<()> {
        self.freed.subscribe()
    }

    /// How many runs each of these workflows may start, if any. The first have first pick.
    pub fn share_out(&self, workflows: Vec<String>) -> Vec<(String, u32)> {
        let taken = self.taken.lock();
        let mut unshared = MOST_IN_ALL.saturating_sub(taken.values().sum());
        let share = |workflow: String| {
            let own = taken.get(&workflow).copied().unwrap_or_default();
            let free =
                unshared.min(MOST_PER_WORKFLOW.saturating_sub(own)).max(RESERVED_PER_WORKFLOW.saturating_sub(own));
            unshared = unshared.saturating_sub(free);
            (free > 0).then_some((workflow, free))
        };
        workflows.into_iter().filter_map(share).collect()
    }

    pub fn take(self: &Arc<Self>, workflow: &str) -> Slot {
        *self.taken.lock().entry(workflow.to_owned()).or_default() += 1;
        Slot { slots: self.clone(), workflow: workflow.to_owned() }
    }

    /// The walk and a cancel may each be the first to ask.
    pub fn cancel_signal(&self, run: Uuid) -> CancellationToken {
        self.cancels.lock().entry(run).or_default().clone()
    }

    pub fn forget_cancel(&self, run: Uuid) {
        self.cancels.lock().remove(&run);
    }
}

/// It is given back when it is dropped.
pub(crate) struct Slot {
    slots: Arc<Slots>,
    workflow: String,
}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Some(taken) = self.slots.taken.lock().get_mut(&self.workflow) {
            *taken -= 1;
        }
        self.slots.freed.send_replace(());
    }
}
