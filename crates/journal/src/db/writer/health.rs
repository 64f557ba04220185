//! Whether commits work, and how long the slowest of those under way has taken.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct Health {
    is_failing: AtomicBool,
    /// When each began, oldest first.
    under_way: Mutex<Vec<Instant>>,
}

/// A commit or a chore, for as long as this is kept.
pub(super) struct Busy(Arc<Health>, Instant);

impl Health {
    /// Whether the last commit failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Relaxed)
    }

    pub fn busy_for(&self) -> Duration {
        self.under_way.lock().first().map(Instant::elapsed).unwrap_or_default()
    }

    pub(super) fn begin(self: &Arc<Self>) -> Busy {
        let (mut under_way, now) = (self.under_way.lock(), Instant::now());
        under_way.push(now);
        Busy(self.clone(), now)
    }

    pub(super) fn note(&self, failure: Option<&str>) {
        match (failure, self.is_failing.swap(failure.is_some(), Relaxed)) {
            (Some(cause), false) => tracing::error!(cause, "the journal cannot be written to"),
            (None, true) => tracing::info!("the journal can be written to again"),
            _ => {}
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let mut under_way = self.0.under_way.lock();
        if let Some(place) = under_way.iter().position(|began| *began == self.1) {
            under_way.remove(place);
        }
    }
}
