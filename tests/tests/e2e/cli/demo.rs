//! `reprise demo`, and through it the practice shop's opening.

use serde_json::{Value, json};

use crate::cli::program::Program;

#[tokio::test]
async fn the_opening_leaves_a_run_of_each_kind_and_no_record_twice() {
    let demo = Program::new().run("demo --json").await.json(0);
    let outcome = |run: &Value| json!([run["workflow"], run["subject"], run["status"], run["failure"]["class"]]);
    let runs: Vec<_> = demo["runs"].as_array().unwrap().iter().rev().map(outcome).collect();
    let wanted = [
        json!(["big-orders", "Order #1038", "succeeded", null]),
        json!(["big-orders", "Order #1039", "succeeded", null]),
        json!(["restock", "Order #1039", "failed", "permanent"]),
        json!(["payments", "Order #1038", "succeeded", null]),
        json!(["big-orders", "Order #1040", "failed", "unknown"]),
        json!(["big-orders", "Order #1041", "succeeded", null]),
        json!(["payments", "Order #1041", "failed", "unknown"]),
        json!(["big-orders", "Order #1042", "failed", "not_executed"]),
    ];
    assert_eq!(runs, wanted);

    let titles: Vec<_> = demo["crm_records"].as_array().unwrap().iter().rev().map(|record| &record["title"]).collect();
    let wanted = [
        "Order #1038",
        "Payment of 148.45 for #1038",
        "Order #1040",
        "Order #1041",
        "Payment of 416.50 for #1041",
        "Order #1042",
    ];
    assert_eq!(titles, wanted);
    assert_eq!(demo["crm_records"][0]["order"], "845217390698246667");
}

#[tokio::test]
async fn it_tells_the_story_and_cleans_up() {
    let program = Program::new();
    let parts = ["Succeeded on try 3", "Failed after 4 tries", "Try 4", "503", "Follows run", "rec-6"];
    program.run("demo").await.expect(0, &parts);
    assert!(!program.leaves_temporary_files());
}

#[tokio::test]
async fn the_outage_ships_each_wanted_order_once() {
    let demo = Program::new().run("demo --outage --json").await.json(0);
    let shipments = demo["shipments"].as_array().unwrap();
    let orders: std::collections::HashSet<_> = shipments.iter().map(|it| &it["order"]).collect();
    assert_eq!((shipments.len(), orders.len(), demo["set_aside"].as_array().unwrap().len()), (55, 55, 9));
    assert_eq!(demo["report"]["summary"], "55 of 60 events done, 55 after a retry. 5 set aside.");
}
