//! Whether the engine works, how busy it is, and whether anything has changed.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::gauge::ConstGauge;
use reprise_journal::{Monitor, RunReader};

use crate::base::{Base, Clock, Metrics, PAUSE_AFTER_ERROR};
use crate::prelude::*;

/// What a monitor, or a window that waits for changes, asks.
pub struct Health {
    monitor: Monitor,
    runs: RunReader,
    metrics: Arc<Metrics>,
    clock: Clock,
    stopping: CancellationToken,
}

impl Health {
    pub(crate) fn new(base: &Base) -> Self {
        let Base { journal, metrics, clock, stopping, .. } = base.clone();
        Self { monitor: journal.monitor, runs: journal.runs, metrics, clock, stopping }
    }

    /// In the OpenMetrics text format. The counts are still told when the journal cannot be read.
    pub async fn metrics(&self) -> String {
        let mut registry = self.metrics.registry();
        let is_up = ("journal_up", "Whether events can be recorded", i64::from(self.check_health().await.is_ok()));
        for (name, help, value) in self.levels().await.into_iter().flatten().chain([is_up]) {
            registry.register(name, help, ConstGauge::new(value));
        }
        let mut text = String::new();
        encode(&mut text, &registry).ok();
        text
    }

    /// Of the whole journal, so the same on every engine.
    async fn levels(&self) -> Result<[(&'static str, &'static str, i64); 7]> {
        let (load, (failures, reviews)) = (self.monitor.load().await?, self.runs.count_attention().await?);
        let overdue = self.runs.next_due().await?.into_iter().map(|(_, at)| (self.clock.now() - at).num_seconds());
        Ok([
            ("runs_queued", "Runs that wait for their turn", load.queued.into()),
            ("runs_running", "Runs that an engine is carrying out", load.running.into()),
            ("runs_waiting", "Runs that are in a Wait", load.waiting.into()),
            ("overdue_seconds", "How long the longest due run has been due", overdue.fold(0, i64::max)),
            ("needs_attention", "Failures that nobody has put right", failures.into()),
            ("needs_review", "Writes that got no answer, and wait for a person", reviews.into()),
            (
                "restored",
                "Whether nothing starts until a restore is confirmed",
                self.restored().await?.is_some().into(),
            ),
        ])
    }

    /// Fails while events cannot be recorded.
    pub async fn check_health(&self) -> Result<()> {
        Ok(self.monitor.check().await?)
    }

    /// The revision, as soon as it differs from `seen` or `patience` has run out.
    pub async fn revision_after(&self, seen: Option<u32>, patience: Duration) -> Revision {
        let mut commits = self.monitor.commits();
        let changed = async { commits.wait_for(|commits| Some(*commits) != seen).await.is_ok() };
        self.stopping.run_until_cancelled(tokio::time::timeout(patience, changed)).await;
        // In this order, a commit in between is named twice and not missed.
        let revision = *commits.borrow();
        Revision { revision, changed: self.monitor.changed_since(seen) }
    }

    pub async fn restored(&self) -> Result<Option<Restored>> {
        Ok(self.monitor.restored().await?)
    }

    pub(crate) async fn restore_confirmed(&self) {
        let mut commits = self.monitor.commits();
        loop {
            match self.restored().await {
                Ok(None) => return,
                Ok(Some(_)) => drop(commits.changed().await),
                Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
        }
    }
}
