//! One history: rounds of simultaneous gestures, some ending in a crash, and then the recovery.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::join_all;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reprise_model::{
    FailureReason, JobStatus, OnVersion, OriginKind, Paging, Run, RunFilter, RunStatus, VersionChoice,
};
use reprise_tests::{Destination, Rig, until};

use crate::simulation::gestures::{Delivery, Gesture};
use crate::simulation::shop;

const ROUNDS: u32 = 10;
const GESTURES_AT_ONCE: usize = 6;
/// Each pass of the recovery gets a chain past at least one more step.
const MOST_RECOVERY_PASSES: u32 = 10;

pub struct History {
    pub rig: Rig,
    pub destination: Destination,
    pub accepted: HashSet<Delivery>,
    rng: StdRng,
}

impl History {
    pub async fn begin(seed: u64) -> Self {
        let (rig, destination, mut rng) = (Rig::start().await, Destination::start().await, StdRng::seed_from_u64(seed));
        rig.connect_shop().await;
        rig.client.publish("main", shop::workflow(&destination, &mut rng)).await.unwrap();
        shop::make_faulty(&destination, &mut rng);
        Self { rig, destination, accepted: HashSet::new(), rng }
    }

    pub async fn play(&mut self) {
        for _ in 0..ROUNDS {
            let runs = self.rig.runs().await;
            let gestures: Vec<_> =
                (0..GESTURES_AT_ONCE).map(|_| Gesture::random(&runs, &self.destination, &mut self.rng)).collect();
            let (ending, commits) = (self.rng.random_range(0..6), self.rng.random_range(1..16));
            if ending < 3 {
                self.rig.crash_after(commits);
            }
            self.make(&gestures).await;
            match ending {
                0..3 => {
                    self.settle().await;
                    self.rig.crash().await;
                }
                3 => self.rig.stop().await,
                // The next round comes upon runs that are still going.
                _ => continue,
            }
            self.rig.start_again().await;
        }
        self.settle().await;
    }

    /// The destination is sound again, and someone puts every failed chain right.
    pub async fn recover(&mut self) {
        shop::make_sound(&self.destination);
        for _ in 0..MOST_RECOVERY_PASSES {
            self.make(&[Gesture::AnswerReviews]).await;
            let unfinished = self.newest_runs().await.into_iter().filter(|run| run.status != RunStatus::Succeeded);
            let remedies = join_all(unfinished.map(|run| self.remedy(run))).await;
            if remedies.is_empty() {
                return;
            }
            self.make(&remedies).await;
            self.settle().await;
        }
    }

    /// A canceled Run again cannot always be resumed. Anything else must be.
    async fn remedy(&self, run: Run) -> Gesture {
        let original = OnVersion { version: Some(VersionChoice::Original) };
        let refusal = self.rig.client.resume_plan(run.id, original).await.unwrap().refusal;
        if run.status == RunStatus::Canceled && run.origin.kind != OriginKind::Webhook && refusal.is_some() {
            Gesture::RunAgain(run.id)
        } else {
            Gesture::Resume(run.id, original.version)
        }
    }

    async fn make(&mut self, gestures: &[Gesture]) {
        let accepted = join_all(gestures.iter().map(|gesture| gesture.make(&self.rig, &self.destination))).await;
        self.accepted.extend(accepted.into_iter().flatten());
    }

    /// Lets time pass until nothing goes on by itself any more, or the engine has crashed.
    async fn settle(&self) {
        let client = &self.rig.client;
        let is_at_rest = async || {
            let jobs = client.jobs(&Paging::default()).await?.items;
            let runs = client.runs(&RunFilter::default(), &Paging::first(500)).await?.items;
            let is_over = |run: &Run| run.status.is_finished() && run.event_retry_at.is_none();
            reprise_client::Result::Ok(
                jobs.iter().all(|job| job.status != JobStatus::Running) && runs.iter().all(is_over),
            )
        };
        let look = async || {
            self.rig.clock.skip(Duration::from_secs(5));
            is_at_rest().await.unwrap_or_else(|_| self.rig.is_down()).then_some(())
        };
        until("the engine to come to rest", look).await;
    }

    /// The last run of each chain.
    pub async fn newest_runs(&self) -> Vec<Run> {
        self.rig.runs().await.into_iter().filter(|run| run.next_run.is_none()).collect()
    }

    pub async fn describe(&self) -> String {
        let runs = self.rig.runs().await;
        let failures = runs.iter().filter_map(|run| run.failure.as_ref());
        let interrupted = failures.filter(|failure| failure.reason == FailureReason::Interrupted).count();
        format!("{} runs, {interrupted} interrupted, {} requests", runs.len(), self.destination.requests().len())
    }
}
