//! Load and damage, each on a fresh engine, within a cap on time and memory that the system enforces.

use std::path::Path;
use std::{fs, io};

use axum::Router;
use axum::routing::{get, post};
use reprise_model::limits::MEGABYTE;
use reprise_model::{ConfirmRestore, HoldReason, Resume, StartRun, Unfinished};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::*;
use crate::rig::destination::{Conduct, Destination};
use crate::rig::driver::{self};
use crate::rig::engine::{self};
use crate::rig::{serve, wait_until};

const MOST_TIME: Duration = Duration::from_secs(120);
const SHOPIFYS_PATIENCE: Duration = Duration::from_secs(5);

/// The options of `prlimit`, and the most MiB that the engine may have in memory.
#[derive(Clone, Copy)]
struct Caps(&'static [&'static str], f64);

pub async fn run() -> Result<()> {
    rlimit::increase_nofile_limit(4_096)?;
    trials(false).await?;
    let caps = Caps(&["--data=268435456"], 150.0);
    trial("A crash, after which the log is gone", false, caps, lost_log).await?;
    trial("The same with a damaged log", false, caps, damaged_log).await?;
    trials(true).await
}

async fn trials(on_postgres: bool) -> Result<()> {
    let database = if on_postgres { "PostgreSQL" } else { "SQLite" };
    heading(format_args!("Load on {database}: seconds, and the engine's peak"));
    let caps = Caps(&["--data=268435456"], 150.0);
    trial("50 answers of 0.45 MB: run, resumed, shown, previewed", on_postgres, caps, large_answers).await?;
    let caps = Caps(&["--data=1073741824"], 512.0);
    trial("64 orders of 5 MB at once", on_postgres, caps, large_orders).await?;
    let caps = Caps(&["--nofile=1024:1024"], 150.0);
    trial("1,030 idle connections, with 1,024 open files", on_postgres, caps, idle_connections).await?;
    let caps = Caps(&["--data=536870912"], 200.0);
    trial("100 unsigned uploads that stall at 9.8 MB", on_postgres, caps, stalled_uploads).await?;
    let caps = Caps(&["--nofile=256:4096"], 150.0);
    trial("384 slow runs, with a soft limit of 256 open files", on_postgres, caps, slow_runs).await?;
    let caps = Caps(&["--nofile=256:256"], 150.0);
    trial("The same with a hard limit", on_postgres, caps, slow_runs).await
}

async fn trial(
    name: &str,
    on_postgres: bool,
    Caps(caps, most_mebibytes): Caps,
    work: impl AsyncFnOnce(&mut Engine, &Destination) -> Result<()>,
) -> Result<()> {
    let postgres = on_postgres.then(Postgres::start);
    let (mut engine, destination) =
        (Engine::capped(postgres.as_ref().map(Postgres::url), caps).await?, Destination::start().await?);
    let began = Instant::now();
    timeout(MOST_TIME, work(&mut engine, &destination))
        .await
        .context("it took too long")
        .flatten()
        .with_context(|| format!("{name}: failed"))?;
    let peak = engine.process.peak_mebibytes()?;
    figure(name, format_args!("{:.1} s, {peak:.0} MiB", began.elapsed().as_secs_f64()));
    ensure!(peak <= most_mebibytes, "it took more than {most_mebibytes} MiB");
    Ok(())
}

async fn large_answers(engine: &mut Engine, destination: &Destination) -> Result<()> {
    let page: Value =
        (0..10_000).map(|number| json!({ "id": number, "sku": format!("SKU-{number:08}"), "qty": 1 })).collect();
    let page = Bytes::from(page.to_string());
    let url = serve(Router::new().route("/", get(async || page))).await?;
    let each = json!([
        { "id": "get", "kind": "http_request", "url": url },
        { "id": "note", "kind": "log", "message": "{{ steps.get.body.size }}" },
    ]);
    let each = json!({ "id": "each", "kind": "repeat_for_each", "items": (0..50).collect::<Value>(), "steps": each });
    let event = json!({ "order_number": 1 });
    destination.behave(|_| Conduct::Refuse(422));
    let failed = engine.run(json!([each, engine::post("last", destination)]), event.clone()).await?;
    destination.behave(|_| Conduct::Accept);
    let client = &engine.client;
    let resumed = client.finished_run(client.resume(failed.id, &Resume::default(), None).await?.id).await?;
    ensure!((resumed.status, destination.records()) == (RunStatus::Succeeded, 1), "{resumed:?}");
    ensure!(client.steps(resumed.id).await?.len() == 102, "rows are missing");
    let start = StartRun { event: serde_json::value::to_raw_value(&event)?, shop: None };
    ensure!(client.preview("by-hand", &start).await?.steps.len() == 102, "rows are missing from the preview");
    Ok(())
}

async fn large_orders(engine: &mut Engine, _: &Destination) -> Result<()> {
    let url = serve(Router::new().route("/", post(async || sleep(Duration::from_millis(500)).await))).await?;
    let lines = json!({ "lines": "{{ event.line_items.size }}" });
    engine
        .handle_orders(json!([{ "id": "post", "kind": "http_request", "method": "POST", "url": url, "json": lines }]))
        .await?;
    let mut order: Value = serde_json::from_str(&order::body(1))?;
    let line = order["line_items"][0].clone();
    order["line_items"] = vec![line.clone(); 5 * MEGABYTE / line.to_string().len()].into();
    let (body, address) = (order.to_string(), engine.process.address);
    try_join_all((0..64).map(async |number| deliver_one(address, number, body.clone()).await)).await?;
    all_succeed(engine, 64).await
}

async fn idle_connections(engine: &mut Engine, destination: &Destination) -> Result<()> {
    let mut idle = Vec::new();
    for _ in 0..1_030 {
        idle.push(TcpStream::connect(engine.process.address).await?);
    }
    takes_orders(engine, destination).await
}

async fn stalled_uploads(engine: &mut Engine, destination: &Destination) -> Result<()> {
    let (address, most_of_it) = (engine.process.address, Bytes::from(vec![b' '; 9_800_000]));
    for _ in 0..100 {
        let (mut socket, most_of_it) = (TcpStream::connect(address).await?, most_of_it.clone());
        tokio::spawn(async move {
            let head = "POST /webhooks/shopify HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 10000000\r\n\r\n";
            socket.write_all(head.as_bytes()).await.ok();
            socket.write_all(&most_of_it).await.ok();
            sleep(MOST_TIME).await;
        });
    }
    sleep(Duration::from_secs(2)).await;
    takes_orders(engine, destination).await?;
    // They are all let go in the end, after which a large order has room again.
    sleep(Duration::from_secs(30)).await;
    deliver_one(address, 100, format!("{}{}", order::body(100), " ".repeat(9 * MEGABYTE))).await
}

async fn slow_runs(engine: &mut Engine, _: &Destination) -> Result<()> {
    let url = serve(Router::new().route("/", post(async || sleep(Duration::from_secs(2)).await))).await?;
    let step = json!({ "id": "post", "kind": "http_request", "method": "POST", "url": url, "if_it_fails": { "retry": false } });
    for number in 0..6 {
        let trigger = json!({ "kind": "shopify_webhook", "topic": order::TOPICS[0] });
        let file = json!({ "format": 1, "name": "Slow", "trigger": trigger, "steps": [step] });
        engine.client.publish(&format!("slow-{number}"), file.to_string()).await?;
    }
    // Two of these are on the other topic.
    driver::deliver(order::signed, engine.process.address, 0..66, None).await?;
    all_succeed(engine, 384).await
}

async fn lost_log(engine: &mut Engine, destination: &Destination) -> Result<()> {
    crash(engine, destination, |log| fs::remove_file(log)).await
}

async fn damaged_log(engine: &mut Engine, destination: &Destination) -> Result<()> {
    let overwrite_second_half = |log: &Path| {
        let mut bytes = fs::read(log)?;
        let middle = bytes.len() / 2;
        bytes[middle..].fill(0x55);
        fs::write(log, bytes)
    };
    crash(engine, destination, overwrite_second_half).await
}

async fn crash(engine: &mut Engine, destination: &Destination, damage: fn(&Path) -> io::Result<()>) -> Result<()> {
    let mut write = engine::post("refund", destination);
    write["once"] = json!({ "action": "refund", "key": "{{ event.id }}" });
    engine.handle_orders(json!([write])).await?;
    engine.process.stop().await?;
    engine.start_again().await?;
    driver::deliver(order::signed, engine.process.address, 0..20, None).await?;
    all_succeed(engine, 20).await?;
    engine.process.kill().await?;
    damage(&engine.folder().join("journal.db-wal"))?;
    engine.start_again().await?;
    driver::deliver(order::signed, engine.process.address, 0..20, None).await?;
    sleep(Duration::from_secs(2)).await;
    let reason = engine.client.identity().await?.restored.map(|held| held.reason);
    ensure!(
        (reason, destination.records()) == (Some(HoldReason::Behind), 20),
        "{reason:?}, {} records",
        destination.records()
    );
    Ok(engine.client.confirm_restore(&ConfirmRestore { unfinished: Unfinished::Cancel }).await?)
}

async fn takes_orders(engine: &Engine, destination: &Destination) -> Result<()> {
    engine.handle_orders(json!([engine::post("record", destination)])).await?;
    for number in 0..20 {
        let answer = timeout(SHOPIFYS_PATIENCE, deliver_one(engine.process.address, number, order::body(number)));
        answer.await.context("a webhook was not answered in time")??;
    }
    all_succeed(engine, 20).await
}

async fn all_succeed(engine: &Engine, runs: u32) -> Result<()> {
    wait_until("the runs have begun", async || Ok(engine.count(None).await? >= runs)).await?;
    engine.settle().await?;
    let succeeded = engine.count(Some(RunStatus::Succeeded)).await?;
    ensure!(succeeded == runs, "{succeeded} of {runs} runs succeeded");
    Ok(())
}
