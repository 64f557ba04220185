//! Changing a workflow: backtests, watching, and what a version did. Each is judged by what reached the destination.

mod backtests;
mod deeds;
mod store;
mod watching;

use reprise_model::*;
use reprise_tests::{Finished, Rig, until};
use serde_json::{Value, json};

use crate::engine::scene::*;

/// A workflow that new orders start.
fn file(steps: Value) -> String {
    let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
    json!({ "format": 1, "name": "main", "trigger": trigger, "steps": steps }).to_string()
}

fn when(left: &str, op: &str, right: impl ToString, then: Value) -> Value {
    let rule = json!({ "left": left, "op": op, "right": right.to_string() });
    json!({ "id": "if", "title": "Big order?", "kind": "condition", "when": rule, "then": then })
}

fn above(amount: u32, then: Value) -> Value {
    when("{{ event.total_price }}", ">", amount, then)
}

fn order_of(number: u32, total: u32) -> Value {
    json!({ "id": number, "name": format!("#{number}"), "total_price": format!("{total}.00"), "lines": ["a", "b"] })
}

/// Has Shopify tell of orders with these totals, and waits until all runs are over or in a Wait.
async fn sell(rig: &Rig, totals: impl IntoIterator<Item = u32>) {
    let sold = rig.count_rows("deliveries").await as u32;
    for (number, total) in (sold + 1..).zip(totals) {
        assert_eq!(rig.deliver(&number.to_string(), order_of(number, total)).await, 200);
    }
    until("the runs to rest", async || {
        (rig.count_rows("runs WHERE status IN ('queued', 'running')").await == 0).then_some(())
    })
    .await;
}

async fn scene() -> Scene {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    scene
}

fn trial(steps: Value) -> BacktestRequest {
    BacktestRequest { file: file(steps), ..BacktestRequest::default() }
}

async fn backtest(rig: &Rig, steps: Value) -> Backtest {
    rig.client.backtest("main", &trial(steps)).await.unwrap()
}

fn said(findings: &[BacktestFinding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.words.as_str()).collect()
}
