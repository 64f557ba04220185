//! What an engine counts for Prometheus.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::prelude::*;

/// Counted by this engine since it started.
pub(crate) struct Metrics {
    runs_ended: Family<[(&'static str, String); 2], Counter>,
    webhooks: Family<[(&'static str, &'static str); 1], Counter>,
    webhook_seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        let webhook_seconds = Histogram::new(exponential_buckets(0.001, 2.0, 14));
        Self { runs_ended: Family::default(), webhooks: Family::default(), webhook_seconds }
    }
}

impl Metrics {
    /// The log names the run and not its error, which may quote a customer.
    pub fn run_ended(&self, run: Uuid, workflow: &str, status: RunStatus) {
        let word = <&str>::from(status);
        self.runs_ended.get_or_create(&[("workflow", workflow.to_owned()), ("status", word.to_owned())]).inc();
        match status {
            RunStatus::Failed => tracing::warn!(%run, workflow, status = word, "a run ended"),
            _ => tracing::debug!(%run, workflow, status = word, "a run ended"),
        }
    }

    pub fn webhook_answered(&self, outcome: &'static str, took: Duration) {
        self.webhooks.get_or_create(&[("outcome", outcome)]).inc();
        self.webhook_seconds.observe(took.as_secs_f64());
    }

    pub fn registry(&self) -> Registry {
        let mut registry = Registry::with_prefix("reprise");
        registry.register("runs_ended", "Runs that this engine has ended", self.runs_ended.clone());
        registry.register("webhooks", "Webhooks that this engine has answered", self.webhooks.clone());
        registry.register("webhook_seconds", "The time to check and record a webhook", self.webhook_seconds.clone());
        registry
    }
}
