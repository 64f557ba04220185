//! Every template runs against the practice shop, and is judged by what the shop, its CRM and its mailbox then hold.

use std::time::Duration;

use reprise_model::{NewWorkflow, Paging, RunFilter, RunStatus, WorkflowState};
use reprise_practice::Practice;
use reprise_steps::sandbox;
use reprise_tests::{Rig, until};
use serde_json::Value;

use crate::editor::{publish, save};

/// Orders #1038 to #1041 come to 148.45, 181.85, 114.50 and 416.50.
const ORDERS: u32 = 4;

struct Tried {
    rig: Rig,
    practice: Practice,
}

impl Tried {
    async fn open() -> Self {
        let rig = Rig::start_with(|config| config.sandbox = worker()).await;
        let practice = Practice::start(rig.client.clone(), rig.address).await.unwrap();
        Self { rig, practice }
    }

    /// Publishes a template as the only workflow, sends the orders, and lets three days pass.
    async fn template(template: &str) -> Self {
        let tried = Self::open().await;
        let Self { rig, practice } = &tried;
        let example = rig.client.workflow("payments", None).await.unwrap().workflow;
        let crm = example["steps"][0]["url"].as_str().unwrap().trim_end_matches("/payments");
        rig.client.set_workflow_state("big-orders", WorkflowState::Off).await.unwrap();
        let new = NewWorkflow { name: "main".into(), template: Some(template.into()), ..NewWorkflow::default() };
        let begun = rig.client.new_workflow(&new, None).await.unwrap();
        let file = rig.client.editing("main").await.unwrap().drafts.remove(0).file.replace("https://crm.example", crm);
        publish(rig, &save(rig, "main", Some(begun.draft), 0, file).await).await.unwrap();

        practice.send_orders(ORDERS).await.unwrap();
        let all = async |wanted: fn(RunStatus) -> bool| {
            let runs = rig.client.runs(&RunFilter::default(), &Paging::default()).await.unwrap().items;
            runs.iter().all(|run| wanted(run.status)).then_some(runs)
        };
        until("the runs to rest", async || all(|status| status.is_finished() || status == RunStatus::Waiting).await)
            .await;
        rig.clock.skip(Duration::from_secs(3 * 86_400));
        let runs =
            until("the runs to end", async || all(RunStatus::is_finished).await.filter(|runs| !runs.is_empty())).await;
        assert!(runs.iter().all(|run| run.status == RunStatus::Succeeded), "{runs:#?}");
        tried
    }

    /// One field of each of the shop's orders or customers.
    async fn each(&self, list: &str, selection: &str, pointer: &str) -> Vec<String> {
        let document = format!("{{ {list}(first: 10) {{ nodes {{ {selection} }} }} }}");
        let steps = serde_json::json!([{ "id": "ask", "kind": "shopify_graphql", "document": document }]);
        let preview = self.rig.preview(steps, serde_json::json!({})).await;
        let nodes = preview.row("ask").output["data"][list]["nodes"].as_array().unwrap().iter();
        nodes.map(|node| node.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned()).collect()
    }

    fn subjects(&self) -> Vec<String> {
        let mut subjects: Vec<_> = self.practice.state().mails.into_iter().map(|mail| mail.subject).collect();
        subjects.sort();
        subjects
    }
}

pub fn worker() -> sandbox::Settings {
    sandbox::Settings { program: env!("CARGO_BIN_EXE_sandbox_worker").into(), ..sandbox::Settings::default() }
}

#[tokio::test]
async fn the_templates_offered_are_those_tested_here() {
    let offered = Rig::start().await.client.choices().await.unwrap().templates;
    let this_file = include_str!("templates.rs");
    assert!(offered.len() >= 8);
    for template in offered {
        assert!(this_file.contains(&format!("Tried::template(\"{}\")", template.id)), "{} has no test", template.id);
    }
}

#[tokio::test]
async fn big_orders_are_tagged() {
    let tried = Tried::template("tag-big-orders").await;
    assert_eq!(tried.each("orders", "tags", "/tags/0").await, ["", "big-order", "", "big-order"]);
}

#[tokio::test]
async fn a_very_large_order_is_held() {
    let tried = Tried::template("hold-for-review").await;
    let statuses = tried.each("orders", "displayFulfillmentStatus", "/displayFulfillmentStatus").await;
    assert_eq!(statuses, ["UNFULFILLED", "UNFULFILLED", "UNFULFILLED", "ON_HOLD"]);
    assert_eq!(tried.subjects(), ["Order #1041 is on hold"]);
}

#[tokio::test]
async fn first_time_customers_are_tagged() {
    let tried = Tried::template("first-order").await;
    assert_eq!(tried.each("customers", "tags", "/tags/0").await, ["first-order"; 4]);
}

#[tokio::test]
async fn low_stock_is_reported() {
    assert_eq!(Tried::template("low-stock").await.subjects(), ["Low stock: Cast iron teapot"; 2]);
}

#[tokio::test]
async fn orders_reach_the_crm() {
    let tried = Tried::template("crm-orders").await;
    let mut titles: Vec<_> = tried.practice.state().crm_records.into_iter().map(|record| record.title).collect();
    titles.sort();
    assert_eq!(titles, ["Order #1038", "Order #1039", "Order #1040", "Order #1041"]);
}

#[tokio::test]
async fn customers_are_thanked() {
    let mails = Tried::template("thank-you").await.practice.state().mails;
    let first = mails.iter().find(|mail| mail.subject == "Thank you for order #1038").unwrap();
    assert_eq!((mails.len(), first.to.as_slice()), (4, ["customer1038@example.com".to_owned()].as_slice()));
}

#[tokio::test]
async fn points_are_kept_on_the_customer() {
    let tried = Tried::template("loyalty-points").await;
    let points =
        tried.each("customers", r#"metafield(namespace: "custom", key: "points") { value }"#, "/metafield/value").await;
    assert_eq!(points, ["141", "175", "108", "410"]);
}

#[tokio::test]
async fn packing_lists_are_attached() {
    let mails = Tried::template("packing-list").await.practice.state().mails;
    let mut attached: Vec<_> = mails.into_iter().flat_map(|mail| mail.attachments).collect();
    attached.sort();
    assert_eq!(attached, ["1038.csv", "1039.csv", "1040.csv", "1041.csv"]);
}

#[tokio::test]
async fn the_digest_lists_the_orders_since_the_last_one() {
    let mails = Tried::template("daily-digest").await.practice.state().mails;
    assert_eq!(mails.iter().map(|mail| mail.subject.as_str()).collect::<Vec<_>>(), ["New orders: 4"]);
    assert!(mails[0].text.contains("#1041: 416.5"), "{}", mails[0].text);
}

#[tokio::test]
async fn the_shop_tells_its_schema() {
    let schema = Tried::open().await.rig.client.shop_schema(None).await.unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    assert!(schema["__schema"]["types"].as_array().unwrap().iter().any(|it| it["name"] == "FulfillmentHold"));
}
