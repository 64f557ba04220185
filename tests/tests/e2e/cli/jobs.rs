//! `reprise jobs`.

use reprise_tests::{Reply, until};
use serde_json::json;

use crate::cli::crm::Crm;
use crate::cli::program::{ORDER_ID, Program, id};

fn write_orders(program: &Program, count: u64) -> Vec<u64> {
    let ids: Vec<_> = (ORDER_ID..ORDER_ID + count).collect();
    let rows: String = ids.iter().zip(1001..).map(|(id, number)| format!("#{number},{id},A\n#{number},,B\n")).collect();
    program.write("orders.csv", format!("Name,Id,Lineitem sku\n{rows}"));
    ids
}

fn sorted_orders(crm: &Crm) -> Vec<u64> {
    let mut orders: Vec<_> = crm.orders("crm").iter().filter_map(|order| order.as_u64()).collect();
    orders.sort_unstable();
    orders
}

#[tokio::test]
async fn an_export_is_looked_at_run_and_its_failures_retried() {
    let (program, crm) = (Program::with_engine().await, Crm::start(503).await);
    program.publish("flow", &[crm.step("crm")]).await;
    let ids = write_orders(&program, 5);

    let look = program.ask("jobs run orders.csv --workflow flow --dry-run").await;
    look.expect(0, &["10 rows make 5 orders", &ORDER_ID.to_string()]);
    program.ask("jobs list").await.expect(0, &["No jobs."]);

    let job = program.ask("jobs run orders.csv --workflow flow --batch-size 2 --json").await.json(1);
    assert_eq!(job["counts"], json!({ "total": 5, "succeeded": 0, "failed": 5, "skipped": 0 }));
    program.ask(&format!("jobs show {}", id(&job))).await.expect(0, &["#1005", "503"]);

    crm.answer(201);
    program.ask(&format!("jobs retry-failed {} --batch-size 5", id(&job))).await.expect(0, &["5 succeeded"]);
    assert_eq!(sorted_orders(&crm), ids);
}

#[tokio::test]
async fn an_outage_is_retried_once_however_often_it_is_asked() {
    let (program, crm) = (Program::with_engine().await, Crm::start(503).await);
    program.publish("flow", &[crm.step("crm")]).await;
    let ids = write_orders(&program, 3);
    program.ask("jobs run orders.csv --workflow flow").await.expect(1, &["3 failed"]);
    crm.answer(201);

    program.ask("jobs retry").await.expect(2, &["--all"]);
    program.ask("jobs retry --workflow flow --dry-run").await.expect(0, &["3 runs: 3 safe to retry"]);
    assert!(crm.orders("crm").is_empty());
    program.ask("jobs retry --workflow flow").await.expect(0, &["3 succeeded"]);
    program.ask("jobs retry --all").await.expect(0, &["3 already done"]);
    assert_eq!(sorted_orders(&crm), ids);
}

#[tokio::test]
async fn a_bad_row_is_reported_before_anything_runs() {
    let (program, crm) = (Program::with_engine().await, Crm::start(201).await);
    program.publish("flow", &[crm.step("crm")]).await;
    program.write("orders.csv", "id\n1\n8.21E+17\n");
    program.ask("jobs run orders.csv --workflow flow").await.expect(2, &["orders.csv", "Row 3", "8.21E+17"]);
    program.ask("runs list").await.expect(0, &["No runs."]);
}

#[tokio::test]
async fn a_job_is_paused_continued_and_canceled() {
    let (program, crm) = (Program::with_engine().await, Crm::start(Reply::stall()).await);
    program.publish("flow", &[crm.step("crm")]).await;
    write_orders(&program, 3);
    let job = id(&program.ask("jobs run orders.csv --workflow flow --batch-size 1 --no-wait --json").await.json(0));
    until("a record", async || crm.orders("crm").pop()).await;
    for (command, status) in [("pause", "Paused"), ("continue", "Running"), ("cancel", "Canceled")] {
        program.ask(&format!("jobs {command} {job}")).await.expect(0, &[status]);
    }
    assert_eq!(crm.orders("crm"), [ORDER_ID]);
}
