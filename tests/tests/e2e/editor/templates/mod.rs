//! Every template runs against the practice shop, and is judged by what the shop, its CRM and its mailbox then hold.

mod effects;
mod variations;

use std::collections::BTreeSet;
use std::time::Duration;

use reprise_model::{AlertSettings, ItemsUpload, NewWorkflow, Paging, RunFilter, RunStatus, WorkflowState};
use reprise_practice::Practice;
use reprise_steps::sandbox;
use reprise_tests::services::Services;
use reprise_tests::{Rig, until};
use reprise_workflow::library;
use serde_json::{Value, json};

use crate::editor::{publish, save};

/// Orders #1038 to #1041 come to 148.45, 181.85, 114.50 and 416.50.
const ORDERS: u32 = 4;

struct Tried {
    rig: Rig,
    practice: Practice,
    /// Those that the practice shop lacks.
    services: Option<Services>,
}

impl Tried {
    async fn open() -> Self {
        let rig = Rig::start_with(|config| config.sandbox = worker()).await;
        let practice = Practice::start(rig.client.clone(), rig.address).await.unwrap();
        Self { rig, practice, services: None }
    }

    async fn connect_services(&mut self) {
        let services = Services::start(&self.rig).await;
        for name in ["klaviyo", "discord-webhook", "twilio"] {
            self.rig.connect(name.trim_end_matches("-webhook"), services.settings(name)).await;
        }
        self.services = Some(services);
    }

    /// Publishes a template as the only workflow that is on.
    async fn publishing(template: &str) -> Self {
        let tried = Self::open().await;
        tried.publish(template, None).await;
        tried
    }

    async fn publish(&self, template: &str, answers: Option<Value>) {
        let rig = &self.rig;
        let example = rig.client.workflow("payments", None).await.unwrap().workflow;
        let crm = example["steps"][0]["url"].as_str().unwrap().trim_end_matches("/payments");
        self.switch_the_examples_off().await;

        let begun = rig.client.new_workflow(&from_template(template, answers), None).await.unwrap();
        let file = rig.client.editing("main").await.unwrap().drafts.remove(0).file.replace("https://crm.example", crm);
        publish(rig, &save(rig, "main", Some(begun.draft), 0, file).await).await.unwrap();
    }

    /// Their alerts too.
    async fn switch_the_examples_off(&self) {
        for example in ["big-orders", "payments", "restock"] {
            self.rig.client.set_workflow_state(example, WorkflowState::Off).await.unwrap();
        }
        self.rig.client.save_alert_settings(&AlertSettings::default()).await.unwrap();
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
}

fn from_template(id: &str, answers: Option<Value>) -> NewWorkflow {
    let answers = answers.map(|answers| answers.to_string());
    NewWorkflow { name: "main".into(), template: Some(id.into()), answers, ..NewWorkflow::default() }
}

/// With the usual answers.
pub fn template_file(id: &str) -> String {
    library::template(id).unwrap().answered(None).unwrap().into_json().to_string()
}

pub fn worker() -> sandbox::Settings {
    sandbox::Settings { program: env!("CARGO_BIN_EXE_sandbox_worker").into(), ..sandbox::Settings::default() }
}

#[tokio::test]
async fn the_digest_lists_the_orders_since_the_last_one() {
    let mails = Tried::template("daily-digest").await.practice.state().mails;
    assert_eq!(mails.iter().map(|mail| mail.subject.as_str()).collect::<Vec<_>>(), ["New orders: 4"]);
    assert!(mails[0].text.lines().any(|line| line.contains("#1041") && line.contains("416.50")), "{}", mails[0].text);
}

#[tokio::test]
async fn the_shop_tells_its_schema() {
    let schema = Tried::open().await.rig.client.shop_schema(None).await.unwrap();
    let schema: Value = serde_json::from_slice(&schema).unwrap();
    assert!(schema["__schema"]["types"].as_array().unwrap().iter().any(|it| it["name"] == "FulfillmentHold"));
}

#[tokio::test]
async fn over_an_order_export_a_template_does_as_for_webhooks_or_says_what_the_file_lacks() {
    let for_orders = ["tag-big-orders", "hold-for-review", "first-order", "crm-orders", "packing-list"];
    for template in for_orders.into_iter().chain(["loyalty-points", "thank-you", "daily-digest"]) {
        let (tried, warnings) = Tried::over_an_export(template).await;
        let lacking = match template {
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
    tried.rig.client.new_workflow(&from_template("daily-digest", None), None).await.unwrap();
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

#[tokio::test]
async fn no_template_has_code_or_anything_that_the_editor_would_remark_on() {
    let (mut tried, mut remarks) = (Tried::open().await, Vec::new());
    tried.connect_services().await;
    for template in library::templates() {
        let file = template_file(&template.id);
        let code = ["shopify_graphql", "liquid_script", "\"function\"", "{%", "‹"];
        assert!(code.iter().all(|code| !file.contains(code)), "{file}");
        let file = file.replace("example.com", "shop.test").replace("crm.example", "crm.test");
        let findings = tried.rig.client.check(&template.id, file).await.unwrap().findings;
        remarks.extend(
            findings.into_iter().map(|it| format!("{} {:?} {}: {}", template.id, it.step, it.field, it.message)),
        );
    }
    // It has the same step as the practice shop's example, and a lookup that its owner has yet to test.
    remarks.retain(|remark| !remark.starts_with(r#"crm-orders Some("crm") once."#));
    assert_eq!(remarks, [""; 0]);
}

#[tokio::test]
async fn an_answer_is_taken_as_people_type_it_or_refused_by_its_question() {
    let rig = Rig::start().await;
    for (template, answers, refusal) in [
        ("tag-vip", json!({ "amount": "lots" }), "Lifetime spend of at least: “lots” is not a number."),
        ("tag-vip", json!({ "tag": " " }), "Tag to add: fill this in."),
        ("tag-vip", json!({ "colour": "red" }), "no question “colour”"),
        ("unfulfilled-report", json!({}), "Send the email to: fill this in."),
        ("unfulfilled-report", json!({ "to": "me" }), "Send the email to: "),
        ("unfulfilled-report", json!({ "span": "a while", "to": "me@shop.test" }), "Unfulfilled for: “a while” is not"),
    ] {
        let refused = rig.client.new_workflow(&from_template(template, Some(answers)), None).await.unwrap_err();
        assert!(refused.detail.contains(refusal), "{refused:?}");
    }
    let answers = json!({ "amount": " 1,250.50", "tag": "a \"‹amount›\"" });
    rig.client.new_workflow(&from_template("tag-vip", Some(answers)), None).await.unwrap();
    let file: Value = serde_json::from_str(&rig.client.editing("main").await.unwrap().drafts[0].file).unwrap();
    let step = &file["steps"][0];
    assert_eq!([&step["when"]["all"][1]["right"], &step["then"][0]["fields"]["tags"]], ["1250.50", "a \"‹amount›\""]);
}
