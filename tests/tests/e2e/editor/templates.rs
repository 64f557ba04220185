//! Every template runs against the practice shop, and is judged by what the shop, its CRM and its mailbox then hold.

use std::collections::BTreeSet;
use std::time::Duration;

use reprise_model::{AlertSettings, ItemsUpload, NewWorkflow, Paging, RunFilter, RunStatus, WorkflowState};
use reprise_practice::Practice;
use reprise_steps::sandbox;
use reprise_tests::{Rig, until};
use reprise_workflow::library;
use serde_json::{Value, json};

use crate::editor::{publish, save};
use crate::shopify::scene::WAREHOUSE;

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

    /// Publishes a template as the only workflow that is on.
    async fn publishing(template: &str) -> Self {
        let tried = Self::open().await;
        let rig = &tried.rig;
        let example = rig.client.workflow("payments", None).await.unwrap().workflow;
        let crm = example["steps"][0]["url"].as_str().unwrap().trim_end_matches("/payments");
        rig.client.set_workflow_state("big-orders", WorkflowState::Off).await.unwrap();
        rig.client.save_alert_settings(&AlertSettings::default()).await.unwrap();
        let new = NewWorkflow { name: "main".into(), template: Some(template.into()), ..NewWorkflow::default() };
        let begun = rig.client.new_workflow(&new, None).await.unwrap();
        let file = rig.client.editing("main").await.unwrap().drafts.remove(0).file.replace("https://crm.example", crm);
        publish(rig, &save(rig, "main", Some(begun.draft), 0, file).await).await.unwrap();
        tried
    }

    /// Publishes it, sends the orders, and lets three days pass.
    async fn template(template: &str) -> Self {
        let tried = Self::publishing(template).await;
        tried.practice.send_orders(ORDERS).await.unwrap();
        tried.let_three_days_pass().await
    }

    /// Likewise, but the orders come from an export. With a warning, nothing is run.
    async fn over_an_export(template: &str) -> (Self, Vec<String>) {
        let tried = Self::publishing(template).await;
        let mut export =
            "Name,Email,Currency,Subtotal,Total,Lineitem quantity,Lineitem name,Lineitem sku,Id\n".to_owned();
        tried.rig.client.set_workflow_state("main", WorkflowState::Off).await.unwrap();
        for order in (0..ORDERS).map(|earlier| tried.practice.store().place_order(earlier)) {
            for line in order["line_items"].as_array().unwrap() {
                let cells = [
                    &order["name"],
                    &order["email"],
                    &order["currency"],
                    &order["subtotal_price"],
                    &order["total_price"],
                ];
                let cells = cells.into_iter().chain([&line["quantity"], &line["name"], &line["sku"], &order["id"]]);
                export += &(cells.map(Value::to_string).collect::<Vec<_>>().join(",") + "\n");
            }
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, export).unwrap();
        let upload = ItemsUpload { workflow: "main".into(), name: "orders.csv".into(), shop: None, batch_size: None };
        let warnings = tried.rig.client.look_at_items(file.path(), &upload).await.unwrap().warnings;
        if !warnings.is_empty() {
            return (tried, warnings);
        }
        tried.rig.client.start_job_from_file(file.path(), &upload, None).await.unwrap();
        until("the runs", async || (tried.rig.runs().await.len() == ORDERS as usize).then_some(())).await;
        (tried.let_three_days_pass().await, warnings)
    }

    /// All that workflows have done to the shop and sent, in no order.
    fn outcome(&self) -> BTreeSet<String> {
        let state = self.practice.state();
        let shop = "{ orders(first: 9) { nodes { tags displayFulfillmentStatus customer { tags } } } }";
        let mails =
            state.mails.iter().map(|mail| format!("{:?}", (&mail.to, &mail.subject, &mail.text, &mail.attachments)));
        let lists = self
            .rig
            .data()
            .join("files/packing")
            .read_dir()
            .into_iter()
            .flatten()
            .flat_map(|it| it.unwrap().path().read_dir().unwrap());
        let lists = lists.map(|list| std::fs::read_to_string(list.unwrap().path()).unwrap());
        let crm = state.crm_records.iter().map(|record| record.title.clone());
        mails.chain(lists).chain(crm).chain([self.practice.store().ask(shop)["data"].to_string()]).collect()
    }

    async fn let_three_days_pass(self) -> Self {
        let rig = &self.rig;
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
        self
    }

    /// One field of each of the shop's orders or customers.
    async fn each(&self, list: &str, selection: &str, pointer: &str) -> Vec<String> {
        let document = format!("{{ {list}(first: 10) {{ nodes {{ {selection} }} }} }}");
        let steps = json!([{ "id": "ask", "kind": "shopify_graphql", "document": document }]);
        let preview = self.rig.preview(steps, json!({})).await;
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
    assert!(mails[0].text.contains("#1041: $416.50 USD"), "{}", mails[0].text);
}

#[tokio::test]
async fn the_shop_tells_its_schema() {
    let schema = Tried::open().await.rig.client.shop_schema(None).await.unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    assert!(schema["__schema"]["types"].as_array().unwrap().iter().any(|it| it["name"] == "FulfillmentHold"));
}

#[tokio::test]
async fn every_template_previews_with_its_sample_without_failing() {
    for template in library::templates() {
        let tried = Tried::publishing(&template.id).await;
        let trigger = tried.rig.client.workflow("main", None).await.unwrap().workflow["trigger"].to_string();
        let sample = tried.rig.client.examples("main", trigger).await.unwrap().items.pop().unwrap().event;
        // So much that it is held, though the shop has no such order.
        let event = serde_json::from_str(&sample.replace("167.50", "967.50")).unwrap();
        let preview = tried.rig.client.preview("main", &Rig::event(event)).await.unwrap();
        assert_eq!(preview.run.failure, None, "{}", template.id);
    }
}

#[tokio::test]
async fn over_an_order_export_every_template_does_as_for_webhooks_or_says_what_the_file_lacks() {
    for template in library::templates() {
        let (tried, warnings) = Tried::over_an_export(&template.id).await;
        let lacking = match template.id.as_str() {
            "loyalty-points" => "reads “customer.id”, which",
            "thank-you" => "reads “customer.first_name”, which",
            "daily-digest" => "reads “previous_at” and “scheduled_at”, which",
            id => {
                assert_eq!((warnings, tried.outcome()), (Vec::new(), Tried::template(id).await.outcome()), "{id}");
                continue;
            }
        };
        assert!(warnings[0].contains(lacking), "{warnings:?}");
    }
}

/// Makes something in the shop, and returns its id.
fn make(tried: &Tried, mutation: &str, made: &str) -> Value {
    let answer = tried.practice.store().ask(&format!("mutation {{ made: {mutation} {{ it: {made} {{ id }} }} }}"));
    answer["data"]["made"]["it"]["id"].clone()
}

#[tokio::test]
async fn low_stock_is_not_reported_of_an_untracked_item_or_a_similar_sku() {
    let tried = Tried::publishing("low-stock").await;
    for (sku, quantity) in [("TIN-SMALL", 2), ("TIN", 50)] {
        let stock = format!(r#"{{ locationId: "{WAREHOUSE}", name: "available", quantity: {quantity} }}"#);
        let variant = format!(
            r#"optionValues: [], sku: "{sku}", price: "5", inventoryItem: {{ tracked: true }}, inventoryQuantities: [{stock}]"#
        );
        make(&tried, &format!(r#"productSet(input: {{ title: "{sku}", variants: [{{ {variant} }}] }})"#), "product");
    }
    let lines = ["WINTER-250", "TIN", "POT-IRON"].map(|sku| json!({ "sku": sku }));
    tried.rig.finished(tried.rig.begin(json!({ "name": "#1", "line_items": lines })).await).await;
    assert_eq!(tried.subjects(), ["Low stock: Cast iron teapot"]);
}

#[tokio::test]
async fn a_first_order_is_known_after_a_second_and_one_after_a_long_time_is_not_taken_for_it() {
    let tried = Tried::publishing("first-order").await;
    tried.rig.client.set_workflow_state("main", WorkflowState::Off).await.unwrap();
    let order_of = |customer: &Value| {
        make(&tried, &format!("orderCreate(order: {{ customer: {{ toAssociate: {{ id: {customer} }} }} }})"), "order")
    };
    let [old, new] = ["old", "new"]
        .map(|name| make(&tried, &format!(r#"customerCreate(input: {{ email: "{name}@example.com" }})"#), "customer"));
    order_of(&old);
    tried.practice.store().skip(chrono::TimeDelta::days(90));
    let [returning, first, second] = [&old, &new, &new].map(order_of);
    let mut tags = Vec::new();
    for order in [returning, second, first] {
        tried.rig.finished(tried.rig.begin(json!({ "admin_graphql_api_id": order })).await).await;
        tags.push(
            tried
                .practice
                .store()
                .ask("{ customers(first: 9) { nodes { tags } } }")
                .to_string()
                .matches("first-order")
                .count(),
        );
    }
    assert_eq!(tags, [0, 0, 1]);
}

#[tokio::test]
async fn the_digest_comes_at_eight_by_the_shops_clock_and_covers_a_day_of_25_hours() {
    let tried = Tried::open().await;
    tried.practice.store().change_ways(|ways| ways.time_zone = "America/New_York");
    let new = NewWorkflow { name: "main".into(), template: Some("daily-digest".into()), ..NewWorkflow::default() };
    tried.rig.client.new_workflow(&new, None).await.unwrap();
    let file = tried.rig.client.editing("main").await.unwrap().drafts.remove(0).file;
    let workflow = reprise_workflow::read(file.as_bytes()).unwrap().workflow;
    let schedule = workflow.trigger.schedule().unwrap();
    let time = schedule.after("2026-11-01T00:00:00Z".parse().unwrap()).unwrap();
    let event = schedule.event(time, time);
    assert_eq!(
        [&event["previous_at"], &event["scheduled_at"]],
        ["2026-10-31T08:00:00-04:00", "2026-11-01T08:00:00-05:00"]
    );
}
