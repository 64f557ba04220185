//! Orders go on arriving, some twice, while the destination misbehaves and worse things happen. One retry job follows,
//! and then each order is judged.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use reprise_client::{Client, pages};
use reprise_model::{JobStatus, Limits, NewJob, OriginKind, RetryJob, ReviewFilter};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::*;
use crate::rig::destination::{Conduct, Destination};
use crate::rig::engine::post;
use crate::rig::wait_until;

const SENDERS: u64 = 8;
/// Then a sender hangs up, and tries again at any engine.
const PATIENCE: Duration = Duration::from_secs(1);
/// The first is once-only. The second has nothing but its doubt to guard it.
const WRITES: [&str; 2] = ["refund", "note"];

/// Plays Shopify.
#[derive(Default)]
struct Orders {
    engines: Mutex<Vec<SocketAddr>>,
    begun: AtomicU64,
    duplicates: AtomicU64,
    closing: AtomicBool,
}

pub struct Trial {
    pub random: StdRng,
    destination: Destination,
    engines: Vec<Engine>,
    orders: Arc<Orders>,
    senders: Vec<JoinHandle<()>>,
}

impl Trial {
    /// With an engine for each database's address. `None` is SQLite.
    pub async fn begin(urls: Vec<Option<String>>, seed: u64) -> Result<Self> {
        let (destination, mut random) = (Destination::start().await?, StdRng::seed_from_u64(seed));
        let engines = try_join_all(urls.into_iter().map(Engine::start)).await?;
        let mut writes = WRITES.map(|id| post(id, &destination));
        for write in &mut writes {
            (write["timeout_seconds"], write["if_it_fails"]) = (json!(1), json!({ "first_wait_seconds": 0.05 }));
        }
        writes[0]["once"] = json!({ "action": "refund", "key": "{{ event.id }}" });
        let steps = json!([writes[0], { "id": "wait", "kind": "wait", "seconds": 0.05 }, writes[1]]);
        engines[0].handle_orders_with(steps, "hold").await?;
        destination.behave(misbehaving(random.random()));

        let orders = Arc::new(Orders::default());
        let senders = (0..SENDERS).map(|_| tokio::spawn(orders.clone().send(random.random()))).collect();
        let trial = Self { random, destination, engines, orders, senders };
        trial.announce_engines();
        Ok(trial)
    }

    pub async fn pass(&mut self, milliseconds: Range<u64>) {
        sleep(Duration::from_millis(self.random.random_range(milliseconds))).await;
    }

    pub fn records(&self) -> u64 {
        self.destination.records()
    }

    pub fn set_down(&self, is_down: bool) {
        self.destination.set_down(is_down);
    }

    pub async fn try_the_destination_now(&self) {
        // An engine that has just lost its database may refuse.
        timeout(PATIENCE, try_now(&self.engines[0].client)).await.ok();
    }

    /// With a limit, runs stand in lines and take locks. Without one, they go in batches.
    pub async fn set_limited(&self, is_limited: bool) {
        let (name, limits) =
            (self.destination.address.to_string(), Limits { at_once: is_limited.then_some(48), rate: None });
        timeout(PATIENCE, self.engines[0].client.save_limits(&name, limits)).await.ok();
    }

    pub async fn kill_an_engine(&mut self) -> Result<()> {
        let victim = self.random.random_range(0..self.engines.len());
        self.engines[victim].process.kill().await?;
        self.engines[victim].start_again().await?;
        self.announce_engines();
        Ok(())
    }

    fn announce_engines(&self) {
        *self.orders.engines.lock() = self.engines.iter().map(|engine| engine.process.address).collect();
    }

    pub async fn end(self) -> Result<()> {
        let Self { destination, engines, orders, senders, .. } = self;
        orders.closing.store(true, Relaxed);
        try_join_all(senders).await?;
        destination.behave(|_| Conduct::Accept);
        let engine = &engines[0];
        wait_until("the last outage is over", async || try_now(&engine.client).await).await?;
        engine.settle().await?;
        let (begun, duplicates) = (orders.begun.load(Relaxed), orders.duplicates.load(Relaxed));
        figure("Orders acknowledged, and deliveries made again", format_args!("{begun} and {duplicates}"));
        figure("Failed before the retry job", engine.count(Some(RunStatus::Failed)).await?);
        retry_all(&engine.client).await?;
        judge(&engine.client, &destination, begun).await
    }
}

/// Spares the quarter of an hour after a failed trial. Returns whether no outage has anything left to send.
async fn try_now(client: &Client) -> Result<bool> {
    let outages = client.attention().await?.outages;
    for outage in outages.iter().filter(|outage| outage.next_look_at.is_some()) {
        // It may have come back since.
        client.try_outage_now(outage.id).await.ok();
    }
    Ok(outages.is_empty())
}

fn misbehaving(seed: u64) -> impl FnMut(u64) -> Conduct + Send {
    let mut random = StdRng::seed_from_u64(seed);
    move |_| match random.random_range(0..100) {
        0..2 => Conduct::Drop { applied: random.random(), after: Duration::from_secs(2) },
        2..4 => Conduct::Drop { applied: random.random(), after: Duration::ZERO },
        4..10 => Conduct::Refuse(503),
        _ => Conduct::Accept,
    }
}

impl Orders {
    async fn send(self: Arc<Self>, seed: u64) {
        let mut random = StdRng::seed_from_u64(seed);
        while !self.closing.load(Relaxed) {
            let number = self.begun.fetch_add(1, Relaxed);
            self.deliver(number, &mut random).await;
            if random.random_ratio(1, 5) {
                // Perhaps one that another sender is delivering at this moment.
                let recent = self.begun.load(Relaxed).saturating_sub(random.random_range(1..20));
                self.duplicates.fetch_add(1, Relaxed);
                self.deliver(recent, &mut random).await;
            }
            sleep(Duration::from_millis(random.random_range(0..80))).await;
        }
    }

    /// Until it is acknowledged.
    async fn deliver(&self, number: u64, random: &mut StdRng) {
        loop {
            let engine = self.engines.lock().choose(random).copied();
            if let Some(engine) = engine
                && let Ok(Ok(())) = timeout(PATIENCE, deliver_one(engine, number, order::body(number))).await
            {
                return;
            }
            sleep(Duration::from_millis(10)).await;
        }
    }
}

async fn retry_all(client: &Client) -> Result<()> {
    let failed = RunFilter { status: Some(RunStatus::Failed), ..RunFilter::default() };
    let job = NewJob::Retry(RetryJob { filter: Some(failed), batch_size: Some(500), ..RetryJob::default() });
    let job = client.start_job(&job, None).await?.id;
    wait_until("the job has finished", async || Ok(client.job(job).await?.status == JobStatus::Finished)).await
}

async fn judge(client: &Client, destination: &Destination, orders: u64) -> Result<()> {
    let runs = pages::all(async |paging| client.runs(&RunFilter::default(), paging).await).await?;
    let open = ReviewFilter { answered: Some(false), ..ReviewFilter::default() };
    let reviews = pages::all(async |paging| client.reviews(&open, paging).await).await?;
    let in_review: HashSet<_> = reviews.iter().map(|review| &review.subject).collect();
    let mut chains = HashMap::<_, Vec<_>>::new();
    for run in &runs {
        ensure!(run.status.is_finished(), "{} is left {}", run.subject, run.status.label());
        chains.entry(&run.subject).or_default().push(run);
    }

    let (ledger, mut done) = (destination.ledger.lock(), 0);
    for number in 0..orders {
        let subject = format!("Order #{number}");
        let chain = chains.get(&subject).map_or(&[][..], Vec::as_slice);
        let starts = chain.iter().filter(|run| run.origin.kind == OriginKind::Webhook).count();
        ensure!(starts == 1, "{subject} was acknowledged, and started {starts} times");
        let applied = WRITES.map(|write| ledger.applied[&format!("/{write}")].get(&number).copied().unwrap_or(0));
        ensure!(applied.iter().all(|times| *times <= 1), "{subject} was applied {applied:?} times");
        if chain.iter().any(|run| run.next_run.is_none() && run.status == RunStatus::Succeeded) {
            ensure!(applied == [1, 1], "{subject} succeeded, and was applied {applied:?} times");
            done += 1;
        } else {
            ensure!(in_review.contains(&subject), "{subject} is neither done nor in review: {}", chain[0].summary);
        }
    }
    figure("Done once, and waiting in review", format_args!("{done} and {}", orders - done));
    figure("Lost, applied twice or left running", "none");
    Ok(())
}
