//! The runs that this engine is walking, and how many more it has room for: in number, in open files and in memory.

use parking_lot::Mutex;
use reprise_journal::{Room, SMALL_EVENT};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, timeout_at};

use crate::prelude::*;

const MOST_PER_WORKFLOW: usize = 64;
const MOST_IN_ALL: usize = 256;
/// A workflow can always have this many, so that others' slow destinations do not hold it up.
const RESERVED_PER_WORKFLOW: usize = 4;
/// A run has a connection or two open, and the rest is left to the journal and the API.
const OPEN_FILES_PER_RUN: usize = 4;
/// What an event takes once it is parsed, with the copies that templates make, as a multiple of its text.
const MEMORY_PER_BYTE: usize = 16;
const LONGEST_WAIT_TO_ARRIVE: Duration = Duration::from_millis(25);

pub(crate) struct Slots {
    /// Held from counting the free slots until they are taken.
    pub filling: tokio::sync::Mutex<()>,
    most_in_all: usize,
    memory_budget: usize,
    taken: Mutex<Taken>,
    cancels: Mutex<HashMap<Uuid, CancellationToken>>,
    freed: watch::Sender<()>,
    has_room: Notify,
}

#[derive(Default)]
struct Taken {
    runs: HashMap<String, usize>,
    /// To the claims that are under way.
    promised: HashMap<String, usize>,
    arriving: usize,
    freed_at: Option<Instant>,
    memory: usize,
    /// The workflows whose next run did not fit, and will not until some memory is given back.
    waiting_for_memory: HashSet<String>,
}

impl Slots {
    pub fn new(open_files: usize, memory_budget: usize) -> Self {
        let (filling, taken, cancels, freed, has_room) = Default::default();
        let most_in_all = MOST_IN_ALL.min(open_files / OPEN_FILES_PER_RUN);
        Self { filling, most_in_all, memory_budget, taken, cancels, freed, has_room }
    }

    pub fn freed(&self) -> watch::Receiver<()> {
        self.freed.subscribe()
    }

    /// Sets slots aside for each of these workflows that may start a run. The first have first pick.
    pub fn share_out(self: &Arc<Self>, workflows: Vec<String>) -> Vec<Share> {
        let mut taken = self.taken.lock();
        let share = |workflow: String| {
            let runs = if taken.waiting_for_memory.contains(&workflow) { 0 } else { self.free(&taken, &workflow) };
            (runs > 0).then(|| {
                *taken.promised.entry(workflow.clone()).or_default() += runs;
                Share { slots: self.clone(), workflow, runs }
            })
        };
        workflows.into_iter().filter_map(share).collect()
    }

    /// While a workflow's slots are all in use and come free quickly, an event waits a moment before it is stored. Its
    /// run can then begin at once, which costs far less than queueing it.
    pub async fn arrive(self: &Arc<Self>) -> Arrival {
        let deadline = Instant::now() + LONGEST_WAIT_TO_ARRIVE;
        while self.taken.lock().is_crowded() && timeout_at(deadline, self.has_room.notified()).await.is_ok() {}
        self.taken.lock().arriving += 1;
        Arrival(self.clone())
    }

    fn free(&self, taken: &Taken, workflow: &str) -> usize {
        let counts = || taken.runs.iter().chain(&taken.promised);
        let own: usize = counts().filter(|(id, _)| *id == workflow).map(|(_, runs)| runs).sum();
        let unused = self.most_in_all.saturating_sub(counts().map(|(_, runs)| runs).sum());
        unused.min(MOST_PER_WORKFLOW.saturating_sub(own)).max(RESERVED_PER_WORKFLOW.saturating_sub(own))
    }

    fn fill(self: &Arc<Self>, taken: &mut Taken, workflow: &str, memory: usize) -> Slot {
        *taken.runs.entry(workflow.to_owned()).or_default() += 1;
        taken.memory += memory;
        Slot { slots: self.clone(), workflow: workflow.to_owned(), memory }
    }

    /// The walk and a cancel may each be the first to ask.
    pub fn cancel_signal(&self, run: Uuid) -> CancellationToken {
        self.cancels.lock().entry(run).or_default().clone()
    }

    pub fn forget_cancel(&self, run: Uuid) {
        self.cancels.lock().remove(&run);
    }
}

impl Taken {
    fn is_crowded(&self) -> bool {
        let in_use = |(workflow, runs): (&String, &usize)| runs + self.promised.get(workflow).unwrap_or(&0);
        self.runs.iter().map(in_use).max().unwrap_or_default() + self.arriving >= MOST_PER_WORKFLOW
            && self.freed_at.is_some_and(|at| at.elapsed() < LONGEST_WAIT_TO_ARRIVE)
    }
}

/// An event whose runs have yet to be made.
pub(crate) struct Arrival(Arc<Slots>);

impl Arrival {
    /// For a run with a small event.
    pub fn take_if_free(&self, workflow: &str) -> Option<Slot> {
        let mut taken = self.0.taken.lock();
        (self.0.free(&taken, workflow) > 0).then(|| self.0.fill(&mut taken, workflow, 0))
    }
}

impl Drop for Arrival {
    fn drop(&mut self) {
        let mut taken = self.0.taken.lock();
        taken.arriving -= 1;
        if !taken.is_crowded() {
            self.0.has_room.notify_one();
        }
    }
}

/// The slots that one claim may take.
pub(crate) struct Share {
    slots: Arc<Slots>,
    pub workflow: String,
    pub runs: usize,
}

impl Share {
    /// `None` if its event does not fit in the budget. One that is larger than all of it runs alone.
    pub fn take(&self, event_bytes: usize) -> Option<Slot> {
        // The number of runs is limit enough for small events, and they never wait behind a large one.
        let memory = if event_bytes > SMALL_EVENT { event_bytes * MEMORY_PER_BYTE } else { 0 };
        let mut taken = self.slots.taken.lock();
        if memory > 0 && taken.memory > 0 && taken.memory + memory > self.slots.memory_budget {
            taken.waiting_for_memory.insert(self.workflow.clone());
            return None;
        }
        Some(self.slots.fill(&mut taken, &self.workflow, memory))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.slots.taken.lock().promised.remove(&self.workflow);
    }
}

/// It is given back when it is dropped.
pub(crate) struct Slot {
    slots: Arc<Slots>,
    workflow: String,
    memory: usize,
}

impl Slot {
    pub fn into_room(self) -> Room {
        Box::new(self)
    }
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
        taken.freed_at = Some(Instant::now());
        self.slots.freed.send_replace(());
        self.slots.has_room.notify_one();
    }
}
