//! What Shopify and people do to the engine. Any of it may be refused, or be cut off by a crash.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use reprise_model::{OnVersion, Resume, Run, VersionChoice};
use reprise_tests::{CLIENT_SECRET, Destination, Rig};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::simulation::shop;

const ORDERS: u64 = 4;

pub enum Gesture {
    Deliver(Delivery),
    Publish(String),
    Resume(Uuid, Option<VersionChoice>),
    RunAgain(Uuid),
    StartEventRetry(Uuid),
    Cancel(Uuid),
    RetryJob { mode: &'static str },
    AnswerReviews,
}

/// Shopify may send one order under several ids, and each id many times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Delivery {
    pub order: u64,
    pub copy: u32,
}

impl Delivery {
    pub fn webhook_id(self) -> String {
        format!("{}-{}", self.order, self.copy)
    }
}

impl Gesture {
    /// Draws as often whatever `runs` holds, so that the rest of the seed does not depend on the machine.
    pub fn random(runs: &[Run], destination: &Destination, rng: &mut StdRng) -> Self {
        let delivery = Delivery { order: rng.random_range(1..=ORDERS), copy: rng.random_range(0..3) };
        let run = runs.get(rng.random::<u32>() as usize % runs.len().max(1)).map(|run| run.id);
        let (mode, workflow) = (*["resume", "again"].choose(rng).unwrap(), shop::workflow(destination, rng));
        match (rng.random_range(0..16), run) {
            (0..=2, Some(run)) => Self::Resume(run, None),
            (3, Some(run)) => Self::Resume(run, Some(VersionChoice::Original)),
            (4 | 5, Some(run)) => Self::RunAgain(run),
            (6, Some(run)) => Self::StartEventRetry(run),
            (7, Some(_)) => Self::Cancel(runs[runs.len() - 1].id),
            (8, _) => Self::RetryJob { mode },
            (9 | 10, _) => Self::AnswerReviews,
            (11, _) => Self::Publish(workflow),
            _ => Self::Deliver(delivery),
        }
    }

    /// Returns the delivery that the engine accepted, if this was one.
    pub async fn make(&self, rig: &Rig, destination: &Destination) -> Option<Delivery> {
        let client = &rig.client;
        let refusal = match self {
            Self::Deliver(delivery) => {
                let order = json!({ "id": delivery.order, "name": format!("#{}", delivery.order) });
                let answer = Rig::delivery(rig.address, CLIENT_SECRET, &delivery.webhook_id(), order).send().await;
                return answer.ok().map(|answer| assert_eq!(answer.status(), 200)).map(|()| *delivery);
            }
            Self::Publish(file) => client.publish("main", file.clone()).await.err(),
            Self::Resume(run, version) => {
                client.resume(*run, &Resume { version: *version, ..Resume::default() }, None).await.err()
            }
            Self::RunAgain(run) => client.run_again(*run, OnVersion::default(), None).await.err(),
            Self::StartEventRetry(run) => client.start_event_retry(*run).await.err(),
            Self::Cancel(run) => client.cancel_run(*run).await.err(),
            Self::RetryJob { mode } => {
                let job = json!({ "kind": "retry", "mode": mode, "filter": { "status": "failed" }, "batch_size": 2 });
                client.start_job(&serde_json::from_value(job).unwrap(), None).await.err()
            }
            Self::AnswerReviews => answer_reviews(rig, destination).await.err(),
        };
        // Status 0 is an engine that has crashed.
        assert!(refusal.as_ref().is_none_or(|problem| matches!(problem.status, 0 | 409)), "{refusal:?}");
        None
    }
}

/// As a careful person would: by looking for what was sent on the other side.
async fn answer_reviews(rig: &Rig, destination: &Destination) -> reprise_client::Result<()> {
    for review in rig.client.reviews(&Default::default(), &Default::default()).await?.items {
        let sent = review.sent.as_ref().unwrap_or_else(|| panic!("nothing to go by in {review:#?}"));
        let sent: Value = serde_json::from_str(sent.body.as_ref().unwrap()).unwrap();
        let outcome = if destination.records().contains(&sent) { "happened" } else { "did_not_happen" };
        rig.client.answer_review(review.id, &serde_json::from_value(json!({ "outcome": outcome })).unwrap()).await?;
    }
    Ok(())
}
