//! `reprise deliveries` and `reprise operations`: what was seen, and what was completed.

use crate::prelude::*;
use crate::view::{label, time};

#[derive(clap::Args)]
pub struct Search {
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    remote: Remote,
}

pub async fn deliveries(Search { search, listing, remote }: Search) -> Result<ExitCode> {
    let (client, filter) = (remote.connect()?, DeliveryFilter { q: search, outcome: None });
    listing.show(remote.output, async |paging| client.deliveries(&filter, paging).await, delivery_list).await
}

fn delivery_list(deliveries: &[Delivery]) -> Text {
    let rows = deliveries.iter().map(|delivery| {
        let runs: Vec<_> = delivery.runs.iter().map(|run| format!("{} {}", run.id, run.status.label())).collect();
        [
            time(delivery.received_at),
            delivery.topic.clone(),
            delivery.subject.clone(),
            label(delivery.outcome),
            delivery.refusal.clone().unwrap_or_else(|| runs.join(", ")),
        ]
    });
    Text::table(["RECEIVED", "TOPIC", "SUBJECT", "OUTCOME", "RUNS"], rows, "No deliveries.")
}

pub async fn operations(Search { search, listing, remote }: Search) -> Result<ExitCode> {
    let (client, filter) = (remote.connect()?, OperationFilter { q: search, key: None });
    listing.show(remote.output, async |paging| client.operations(&filter, paging).await, operation_list).await
}

fn operation_list(operations: &[Operation]) -> Text {
    let rows = operations.iter().map(|operation| {
        [
            operation.key.clone(),
            label(operation.state),
            operation.evidence.clone().unwrap_or_default(),
            operation.recovery.map(label).unwrap_or_default(),
            operation.run.to_string(),
        ]
    });
    Text::table(["KEY", "STATE", "EVIDENCE", "SETTLED BY", "RUN"], rows, "No operations.")
}
