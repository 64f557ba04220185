//! The power fails: the engine ends at a random moment, and what it had written and not synced is lost, or some of it.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::time::Duration;

use futures::future::join_all;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reprise_client::pages;
use reprise_model::{RunFilter, RunStatus};
use reprise_tests::{CLIENT_SECRET, Rig, until};
use serde_json::json;
use tokio::time::sleep;

use crate::cli::crm::Crm;
use crate::cli::served::{Served, once_each};

const BLOCK: usize = 4096;
const SENDERS: u64 = 8;

/// Not started yet.
fn engine_on_a_disk() -> Served {
    let mut engine = Served::on(None);
    engine.write("disk.c", include_str!("disk.c"));
    let built =
        Command::new("cc").args(["-shared", "-fPIC", "-o", "disk.so", "disk.c"]).current_dir(engine.path("")).status();
    assert!(built.unwrap().success());
    fs::create_dir(engine.path("disk")).unwrap();
    let paths = [("LD_PRELOAD", "disk.so"), ("DISK", "disk")]
        .map(|(name, path)| (name, engine.path(path).display().to_string()));
    engine.environment.extend(paths);
    engine
}

/// Each block that was not synced has this chance to have reached the disk all the same.
async fn cut_the_power(engine: &mut Served, luck: f64, random: &mut StdRng) {
    engine.end("KILL").await;
    for name in ["journal.db", "journal.db-wal"] {
        let [written, mut kept] =
            ["data", "disk"].map(|folder| fs::read(engine.path(folder).join(name)).unwrap_or_default());
        for (number, block) in written.chunks(BLOCK).enumerate().filter(|_| random.random_bool(luck)) {
            let place = number * BLOCK..number * BLOCK + block.len();
            kept.resize(kept.len().max(place.end), 0);
            kept[place].copy_from_slice(block);
        }
        ["data", "disk"].iter().for_each(|folder| fs::write(engine.path(folder).join(name), &kept).unwrap());
    }
    fs::remove_file(engine.path("data/journal.db-shm")).unwrap();
}

/// Returns those that were acknowledged before the engine went away.
async fn deliver_from(url: String, first: u64) -> Vec<u64> {
    let (address, mut acknowledged) = (url.trim_start_matches("http://").parse().unwrap(), Vec::new());
    for order in first.. {
        let body = json!({ "id": order, "name": format!("#{order}") });
        match Rig::delivery(address, CLIENT_SECRET, &format!("order-{order}"), body).send().await {
            Ok(answer) if answer.status() == 200 => acknowledged.push(order),
            _ => break,
        }
    }
    acknowledged
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_was_acknowledged_or_sent_is_forgotten() {
    let (mut engine, crm, mut random) = (engine_on_a_disk(), Crm::start(201).await, StdRng::seed_from_u64(1));
    engine.serve().await;
    engine.set_up(json!([crm.step("crm")]), json!({})).await;
    let mut acknowledged = BTreeSet::new();
    for cut in 0..16 {
        let sent = crm.orders("crm").len();
        let senders = (0..SENDERS).map(|sender| deliver_from(engine.url.clone(), (cut * SENDERS + sender) * 100_000));
        let senders = tokio::spawn(join_all(senders));
        until("another record", async || (crm.orders("crm").len() > sent).then_some(())).await;
        sleep(Duration::from_millis(random.random_range(0..150))).await;
        cut_the_power(&mut engine, [0.0, 0.0, 0.5, 0.95][cut as usize % 4], &mut random).await;
        acknowledged.extend(senders.await.unwrap().concat());
        engine.serve().await;
        assert_eq!(engine.client().identity().await.unwrap().restored, None, "after cut {cut}");
    }

    let client = engine.client();
    let all_runs = async || pages::all(async |paging| client.runs(&RunFilter::default(), paging).await).await.unwrap();
    let runs = until("the runs to end", async || {
        Some(all_runs().await).filter(|runs| runs.iter().all(|run| run.status.is_finished()))
    })
    .await;
    let order_of = |subject: &str| json!(subject.trim_start_matches("Order #").parse::<u64>().unwrap());
    let known = once_each(runs.iter().map(|run| order_of(&run.subject)).collect());
    assert!(acknowledged.len() > 16 && acknowledged.is_subset(&known), "{:?}", acknowledged.difference(&known));

    let succeeded = runs.iter().filter(|run| run.status == RunStatus::Succeeded).map(|run| order_of(&run.subject));
    let reviews = pages::all(async |paging| client.reviews(&Default::default(), paging).await).await.unwrap();
    let (done, in_doubt) =
        (once_each(succeeded.collect()), once_each(reviews.iter().map(|it| order_of(&it.subject)).collect()));
    let sent = once_each(crm.orders("crm"));
    assert!(done.is_subset(&sent), "{:?}", done.difference(&sent));
    assert!((&sent - &done).is_subset(&in_doubt), "{:?}", (&sent - &done).difference(&in_doubt));
    assert!(!in_doubt.is_empty(), "no cut met a write");
}

/// This also shows that the cuts above do lose what is not synced.
#[tokio::test]
async fn a_disk_that_only_pretends_to_sync_is_found_out() {
    let (mut engine, crm) = (engine_on_a_disk(), Crm::start(201).await);
    engine.serve().await;
    engine.set_up(json!([crm.step("crm")]), json!({})).await;
    engine.end("TERM").await;
    engine.environment.push(("NEVER_SYNCED", "-wal".to_owned()));
    engine.serve().await;
    fs::remove_file(engine.path("disk/journal.db-wal")).unwrap();
    assert_eq!(engine.deliver(1).await, 200);
    cut_the_power(&mut engine, 0.0, &mut StdRng::seed_from_u64(1)).await;
    engine.serve().await;
    assert_eq!(engine.runs().await, []);
    assert!(engine.client().identity().await.unwrap().restored.is_some());
}

#[tokio::test]
async fn after_a_failed_sync_nothing_is_acknowledged_or_sent_until_the_next_start() {
    let (mut engine, crm) = (engine_on_a_disk(), Crm::start(201).await);
    engine.serve().await;
    engine.set_up(json!([crm.step("crm")]), json!({})).await;
    engine.write("disk/broken", "");
    assert_eq!(engine.deliver(1).await, 503);
    fs::remove_file(engine.path("disk/broken")).unwrap();
    assert_eq!((engine.deliver(2).await, engine.get("/healthz").await.0), (503, 503));
    assert_eq!(crm.orders("crm").len(), 0);

    engine.end("KILL").await;
    engine.serve().await;
    assert_eq!([engine.deliver(1).await, engine.deliver(2).await], [200; 2]);
    engine.all_are(2, RunStatus::Succeeded).await;
    assert_eq!(once_each(crm.orders("crm")), [1, 2].into());
}
