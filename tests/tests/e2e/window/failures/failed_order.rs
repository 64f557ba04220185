//! The main job: a failed order is inspected, its retry settings are edited, and it is run again.

use std::{env, fs};

use serde_json::Value;

use crate::window::rig::shop::{Shop, order, order_ids};

/// `REPRISE_TEST_ORDER` names another order's file to do this with.
#[tokio::test]
async fn a_failed_order_is_inspected_and_run_again() {
    let order = match env::var_os("REPRISE_TEST_ORDER") {
        Some(file) => fs::read_to_string(file).unwrap(),
        None => order(order_ids(1)[0]),
    };
    let id = serde_json::from_str::<Value>(&order).unwrap()["id"].as_u64().unwrap();
    let shop = Shop::open(503).await;
    let Shop { window, engine, .. } = &shop;

    shop.deliver(&order).await;
    window.open_row(&["Failed after 4 tries"]).await;
    window.sees_heading("Failed after 4 tries").await;
    for number in 1..=4 {
        let line = window.text_of(&format!("//button[strong = 'Try {number}']")).await;
        assert!(line.contains("Not executed") && line.contains("503"), "{line}");
        assert_eq!(line.contains("no tries left"), number == 4, "{line}");
    }
    window.sees("Skipped: an earlier step failed").await;

    window.press("Try 4").await;
    window.sees(&format!("order: {id}")).await;
    window.inspect("run-try").await;
    window.click("//*[@role='tab'][. = 'Event']").await;
    window.sees(&format!("id: {id}")).await;
    window.inspect("run-event").await;
    window.press("Steps").await;

    window.press("Edit retry settings").await;
    window.fill("Extra tries", "9").await;
    window.publish(2).await;
    window.sees("9 became 5").await;
    window.inspect("if-it-fails").await;
    assert_eq!(window.value_of("Extra tries").await, "5");
    let stored = engine.workflow("orders", None).await.unwrap();
    assert_eq!(stored.workflow["steps"][1]["if_it_fails"]["extra_tries"].as_f64(), Some(5.0));

    shop.crm_answers([201]);
    window.press("Back to Order").await;
    window.sees_heading("Failed after 4 tries").await;
    window.press("Run again").await;
    window.sees("Latest version (v2)").await;
    window.inspect("run-again").await;
    window.press("Run again").await;
    window.sees_heading("Succeeded").await;
    assert_eq!(shop.orders_in_crm(), [id]);

    window.press("First run").await;
    window.sees_heading("Failed after 4 tries").await;
}
