//! What must hold in every history, judged by the destination's records.

use std::collections::{HashMap, HashSet};

use reprise_model::{OperationState, OriginKind, Paging, Run, RunStatus};
use uuid::Uuid;

use crate::simulation::history::History;
use crate::simulation::shop::{FALLBACK, ONCE_ONLY, PLAIN};

fn order_of(run: &Run) -> u64 {
    run.subject.trim_start_matches("Order #").parse().unwrap()
}

fn times(history: &History, effect: &str, order: u64) -> usize {
    history.destination.records().iter().filter(|record| record["effect"] == effect && record["of"] == order).count()
}

/// For each run, the one that it and its resumes build on: its chain's first, or a Run again.
fn passes(runs: &[Run]) -> HashMap<Uuid, Uuid> {
    let mut passes = HashMap::new();
    for run in runs {
        let earlier = run.origin.run.filter(|_| run.origin.kind.carries_over());
        passes.insert(run.id, earlier.map_or(run.id, |earlier| passes[&earlier]));
    }
    passes
}

/// The passes that a run may carry over from: its own and, past each Run again that was canceled, the one before.
fn bases(runs: &[Run], passes: &HashMap<Uuid, Uuid>, run: Uuid) -> Vec<Uuid> {
    let pass = passes[&run];
    let was_canceled = runs.iter().any(|run| passes[&run.id] == pass && run.status == RunStatus::Canceled);
    let before = runs.iter().find(|run| run.id == pass).and_then(|first| first.origin.run).filter(|_| was_canceled);
    [pass].into_iter().chain(before.into_iter().flat_map(|before| bases(runs, passes, before))).collect()
}

/// The pass of each record of an unprotected write.
fn passes_that_wrote(history: &History, passes: &HashMap<Uuid, Uuid>, effect: &str) -> Vec<Uuid> {
    let records = history.destination.records().into_iter().filter(|record| record["effect"] == effect);
    records.map(|record| passes[&record["run"].as_str().unwrap().parse().unwrap()]).collect()
}

pub async fn nothing_happened_twice(history: &History) {
    let runs = history.rig.runs().await;
    for order in runs.iter().map(order_of).collect::<HashSet<_>>() {
        for effect in ONCE_ONLY {
            assert!(times(history, effect, order) <= 1, "“{effect}” happened twice for order {order}");
        }
    }
    for effect in [PLAIN, FALLBACK] {
        let wrote = passes_that_wrote(history, &passes(&runs), effect);
        assert_eq!(wrote.iter().collect::<HashSet<_>>().len(), wrote.len(), "“{effect}” was repeated by a resume");
    }
}

pub async fn every_order_is_done_or_visibly_failed(history: &History) {
    let (client, all) = (&history.rig.client, Paging::first(500));
    let deliveries = client.deliveries(&Default::default(), &all).await.unwrap().items;
    for accepted in &history.accepted {
        let firsts: Vec<_> =
            deliveries.iter().filter(|it| it.webhook_id == accepted.webhook_id() && !it.duplicate).collect();
        let started = firsts.iter().flat_map(|it| &it.runs).filter(|run| run.origin.kind == OriginKind::Webhook);
        assert_eq!((firsts.len(), started.count()), (1, 1), "{accepted:?}");
    }

    let runs = history.rig.runs().await;
    let passes = passes(&runs);
    let wrote_note = passes_that_wrote(history, &passes, PLAIN);
    for run in history.newest_runs().await {
        match run.status {
            RunStatus::Succeeded => {
                let once_only = ONCE_ONLY.map(|effect| times(history, effect, order_of(&run)));
                let has_note = bases(&runs, &passes, run.id).iter().any(|pass| wrote_note.contains(pass));
                assert!(once_only == [1; 4] && has_note, "{once_only:?} in {run:#?}");
            }
            RunStatus::Failed => assert!(run.failure.is_some_and(|failure| !failure.message.is_empty())),
            status => assert_eq!(status, RunStatus::Canceled),
        }
    }

    let reviews = client.reviews(&Default::default(), &all).await.unwrap().items;
    for operation in client.operations(&Default::default(), &all).await.unwrap().items {
        let in_review = reviews.iter().filter(|review| review.operation.as_ref() == Some(&operation.key)).count();
        assert_ne!(operation.state, OperationState::InProgress, "{operation:#?}");
        assert_eq!(in_review, usize::from(operation.state == OperationState::Uncertain), "{operation:#?}");
    }
}

pub async fn every_order_is_done(history: &History) {
    for run in history.newest_runs().await {
        assert_eq!(run.status, RunStatus::Succeeded, "{run:#?}");
    }
    every_order_is_done_or_visibly_failed(history).await;
}
