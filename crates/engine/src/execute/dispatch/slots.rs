//! The runs that this engine is walking, and how many more it has room for: in number, in open files and in memory.

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::prelude::*;

const MOST_PER_WORKFLOW: usize = 64;
const MOST_IN_ALL: usize = 256;
/// A workflow can always have this many, so that others' slow destinations do not hold it up.
const RESERVED_PER_WORKFLOW: usize = 4;
/// A run has a connection or two open, and the rest is left to the journal and the API.
const OPEN_FILES_PER_RUN: usize = 4;
/// What an event takes once it is parsed, with the copies that templates make, as a multiple of its text.
const MEMORY_PER_BYTE: usize = 16;
/// The number of runs is limit enough for these, and they never wait behind a large one.
const LARGEST_SMALL_EVENT: usize = 64 * 1024;

pub(crate) struct Slots {
    /// Held from counting the free slots until they are taken.
    pub filling: tokio::sync::Mutex<()>,
    most_in_all: usize,
    memory_budget: usize,
    taken: Mutex<Taken>,
    cancels: Mutex<HashMap<Uuid, CancellationToken>>,
    freed: watch::Sender<()>,
}

#[derive(Default)]
struct Taken {
    runs: HashMap<String, usize>,
    memory: usize,
    /// The workflows whose next run did not fit, and will not until some memory is given back.
    waiting_for_memory: HashSet<String>,
}

impl Slots {
    pub fn new(open_files: usize, memory_budget: usize) -> Self {
        let (filling, taken, cancels, freed) = Default::default();
        let most_in_all = MOST_IN_ALL.min(open_files / OPEN_FILES_PER_RUN);
        Self { filling, most_in_all, memory_budget, taken, cancels, freed }
    }

    pub fn freed(&self) -> watch::Receiver<()> {
        self.freed.subscribe()
    }

    /// How many runs each of these workflows may start, if any. The first have first pick.
    pub fn share_out(&self, workflows: Vec<String>) -> Vec<(String, usize)> {
        let taken = self.taken.lock();
        let mut unshared = self.most_in_all.saturating_sub(taken.runs.values().sum());
        let share = |workflow: String| {
            let own = taken.runs.get(&workflow).copied().unwrap_or_default();
            let free =
                unshared.min(MOST_PER_WORKFLOW.saturating_sub(own)).max(RESERVED_PER_WORKFLOW.saturating_sub(own));
            unshared = unshared.saturating_sub(free);
            (free > 0).then_some((workflow, free))
        };
        workflows
            .into_iter()
            .filter(|workflow| !taken.waiting_for_memory.contains(workflow))
            .filter_map(share)
            .collect()
    }

    /// `None` if its event does not fit in the budget. One that is larger than all of it runs alone.
    pub fn take(self: &Arc<Self>, workflow: &str, event_bytes: usize) -> Option<Slot> {
        let memory = if event_bytes > LARGEST_SMALL_EVENT { event_bytes * MEMORY_PER_BYTE } else { 0 };
        let mut taken = self.taken.lock();
        if memory > 0 && taken.memory > 0 && taken.memory + memory > self.memory_budget {
            taken.waiting_for_memory.insert(workflow.to_owned());
            return None;
        }
        *taken.runs.entry(workflow.to_owned()).or_default() += 1;
        taken.memory += memory;
        Some(Slot { slots: self.clone(), workflow: workflow.to_owned(), memory })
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
    memory: usize,
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut taken = self.slots.taken.lock();
        if let Some(runs) = taken.runs.get_mut(&self.workflow) {
            *runs -= 1;
        }
        if self.memory > 0 {
            taken.memory -= self.memory;
            taken.waiting_for_memory.clear();
        }
        self.slots.freed.send_replace(());
    }
}
