//! Jobs: many failed runs retried at once, and a workflow run over a file.

use std::fs;

use reprise_model::{Paging, RunFilter};
use reprise_tests::{Reply, until};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::window::rig::shop::{Shop, order, order_ids};

#[tokio::test]
async fn an_outage_of_fifty_runs_is_cleared_by_one_job() {
    let shop = Shop::open(503).await;
    let Shop { window, .. } = &shop;
    let ids = order_ids(50);
    for id in &ids {
        shop.deliver(&order(*id)).await;
    }
    all_runs_end(&shop).await;
    assert!(shop.orders_in_crm().is_empty());

    shop.crm_answers([201]);
    window.press("Retry failed events").await;
    window.sees("50 safe to retry").await;
    window.inspect("retry-job").await;
    window.press("Retry 50 events").await;
    window.sees_heading("Finished: 50 succeeded").await;
    assert_eq!(shop.orders_in_crm(), ids);

    window.press("Runs").await;
    window.press("Retry failed events").await;
    window.sees("50 already done").await;
}

#[tokio::test]
async fn the_failed_batches_of_a_file_are_retried() {
    let shop = Shop::open(201).await;
    shop.crm_answers([201; 7].into_iter().chain([503]));
    let Shop { window, .. } = &shop;
    let ids = order_ids(12);
    let file = shop.folder.path().join("orders.jsonl");
    fs::write(&file, ids.iter().map(|id| order(*id) + "\n").collect::<String>()).unwrap();

    window.press("Workflows").await;
    window.press("Send orders to the CRM").await;
    window.press("More").await;
    window.press("Run over a file").await;
    window.fill("File of items", file.to_str().unwrap()).await;
    window.sees(&ids[0].to_string()).await;
    window.fill("Batch size", "5").await;
    window.inspect("file-run").await;
    window.press("Start 12 runs").await;
    window.sees_heading("Finished: 7 succeeded · 5 failed").await;
    window.sees("Batch 3 of 3").await;
    window.inspect("job").await;

    shop.crm_answers([201]);
    window.press("Retry failed batches").await;
    window.fill("Batch size", "1").await;
    window.inspect("retry-batches").await;
    window.press("Retry 5 items").await;
    window.sees_heading("Finished: 5 succeeded").await;
    window.sees("Batch 5 of 5").await;
    window.press("Jobs").await;
    window.sees("7 succeeded · 5 put right").await;
    window.inspect("jobs").await;
    window.open_row(&["5 put right"]).await;
    window.sees("Put right by a later run").await;
    window.inspect("job-put-right").await;
    window.press("a later run").await;
    window.sees_heading("Succeeded").await;
    assert_eq!(shop.orders_in_crm(), ids);
}

#[tokio::test]
async fn a_job_is_paused_continued_and_canceled() {
    let shop = Shop::open(422).await;
    let Shop { window, crm, .. } = &shop;
    for id in order_ids(4) {
        shop.deliver(&order(id)).await;
    }
    all_runs_end(&shop).await;
    let (first, second) = (CancellationToken::new(), CancellationToken::new());
    shop.crm_answers([&first, &second].map(|released| Reply::from(201).held_until(released)));
    let crm_holds = async |count| until("a record", async || (crm.records().len() == count).then_some(())).await;

    // The rows move until the newest is there.
    window.sees("Order #1004").await;
    for name in ["#1001", "#1002", "#1003"] {
        window.tick(&format!("Choose Order {name}")).await;
    }
    window.press("Retry failed events").await;
    window.sees("Put the cause right first").await;
    window.inspect("retry-permanent").await;
    window.fill("Batch size", "1").await;
    window.press("Retry 3 events").await;
    crm_holds(1).await;
    window.press("Pause").await;
    window.sees_heading("Paused: 3 left").await;
    first.cancel();
    window.sees_heading("Paused: 1 succeeded · 2 left").await;
    window.inspect("job-paused").await;
    assert_eq!(crm.records().len(), 1);

    window.press("Continue").await;
    crm_holds(2).await;
    window.press("Cancel job").await;
    window.press("Cancel the job").await;
    window.sees("Canceled:").await;
    second.cancel();
    window.sees_heading("Canceled: 2 succeeded · 1 skipped").await;
    assert_eq!(crm.records().len(), 2);
}

#[tokio::test]
async fn all_runs_but_one_are_retried_and_no_tick_outlives_its_filter() {
    let shop = Shop::open(422).await;
    let Shop { window, engine, .. } = &shop;
    let ids = order_ids(250);
    let events: Vec<Value> = ids.iter().map(|id| serde_json::from_str(&order(*id)).unwrap()).collect();
    let job = json!({ "kind": "manual_execution", "workflow": "orders", "events": events[..249], "batch_size": 250 });
    engine.start_job(&serde_json::from_value(job).unwrap(), None).await.unwrap();
    window.sees("249 failed").await;
    shop.deliver(&order(ids[249])).await;
    window.sees("250 failed").await;
    shop.crm_answers([201]);

    window.tick("Choose Order #1250").await;
    window.sees("1 run chosen").await;
    window.search("1001").await;
    window.text_of("//figcaption/strong[. = '1 run']").await;
    window.press("Clear").await;
    window.sees("250 failed").await;
    assert!(!window.text_of("//main").await.contains("chosen"));

    window.tick("Choose all that match").await;
    window.tick("Choose Order #1250").await;
    window.sees("249 runs chosen").await;
    window.is_readable_when_small("runs-all-but-one").await;
    window.press("Export").await;
    window.sees_heading("Export 249 runs").await;
    window.press("Close").await;
    window.press("Retry failed events").await;
    window.press("Retry 249 events").await;
    window.sees_heading("Finished: 249 succeeded").await;
    assert_eq!(shop.orders_in_crm(), ids[..249]);
}

async fn all_runs_end(Shop { engine, .. }: &Shop) {
    for run in engine.runs(&RunFilter::default(), &Paging::default()).await.unwrap().items {
        engine.finished_run(run.id).await.unwrap();
    }
}
