//! Triggers on a change, several triggers, and debouncing.

use reprise_model::{DeliveryFilter, Paging, RunStatus, SetAside, WorkflowState};
use reprise_practice::{Risk, Sale};
use reprise_tests::{CLIENT_SECRET, Rig, until};
use serde_json::{Value, json};

use super::*;
use crate::shopify::scene::with;
use crate::shopify::shop::Fault;

fn change(records: &str, change: &str, more: Value) -> Value {
    with(json!({ "kind": "shopify_change", "records": records, "change": change }), more)
}

impl Fed {
    /// The CRM is told of each event as "title: before > after".
    async fn waiting_for(&self, trigger: Value, more_triggers: &[Value]) {
        let said = "{{ event.title }}{{ event.name }}: {{ event.before | join: ' ' }} > {{ event.after | join: ' ' }}";
        let settings = json!({ "trigger": trigger, "more_triggers": more_triggers });
        self.rig.publish_as("main", json!([self.tell("crm", json!({ "said": said }))]), settings).await;
    }

    /// Until Reprise has looked at every record that it has heard of.
    async fn until_looked(&self) {
        until("the looks", async || (self.rig.count_rows("nudges").await == 0).then_some(())).await;
    }

    /// The turns under way end first. One that ended after the skip would put the next off by a real minute.
    async fn poll(&self) {
        self.feed_when(|feed| feed.worked_at.is_some()).await;
        self.until_looked().await;
        self.pass(1).await;
    }

    /// All that the CRM has been told.
    async fn said(&self) -> Vec<String> {
        self.until_looked().await;
        self.told(0).await.iter().map(|told| told["said"].as_str().unwrap().to_owned()).collect()
    }

    async fn said_after_a_poll(&self) -> Vec<String> {
        self.poll().await;
        self.said().await
    }

    async fn hear(&self, topic: &str, event: &Value) {
        let id = uuid::Uuid::now_v7().to_string();
        let mut request = Rig::delivery(self.rig.address, CLIENT_SECRET, &id, event).build().unwrap();
        request.headers_mut().insert("X-Shopify-Topic", topic.parse().unwrap());
        assert_eq!(Rig::http().execute(request).await.unwrap().status(), 200);
    }

    fn stock(&self, sku: &str, quantity: i32) {
        self.shop.store.set_stock(sku, quantity).unwrap();
    }
}

#[tokio::test]
async fn selling_out_and_coming_back_each_count_once_from_the_first_on() {
    let fed = Fed::to_be_polled().await;
    fed.stock("CUP-MOSS", 0);
    fed.waiting_for(change("products", "sells_out", json!({})), &[change("products", "back_in_stock", json!({}))])
        .await;
    fed.sell(Sale::of(&[("POT-IRON", 6), ("KETTLE-1L", 1)]));
    assert_eq!(fed.said_after_a_poll().await, ["Cast iron teapot: 6 > 0"]);
    fed.stock("POT-IRON", -1);
    fed.stock("CUP-MOSS", 4);
    assert_eq!(fed.said_after_a_poll().await[1..], ["Stoneware cup: 0 > 4"]);
    fed.stock("CUP-MOSS", 9);
    assert_eq!(fed.said_after_a_poll().await.len(), 2);
}

#[tokio::test]
async fn each_kind_of_change_is_told_with_the_earlier_value() {
    let stock = |to| json!({ "value": "{{ productVariant.inventoryQuantity }}", "to": to });
    let payment = json!({ "value": "{{ order.displayFinancialStatus }}", "to": "Partially refunded" });
    for (trigger, expected) in [
        (change("orders", "tag_added", json!({ "to": "RUSH" })), "#1038: gift > rush"),
        (change("orders", "tag_removed", json!({})), "#1038: gift > rush"),
        (change("orders", "high_risk", json!({})), "> HIGH"),
        (change("orders", "becomes", payment), "#1038: PAID > PARTIALLY_REFUNDED"),
        (change("customers", "changes", json!({ "value": "{{ customer.note }}" })), ":  > Rang"),
        (change("variants", "falls_to", stock("10")), ": 12 > 10"),
        (change("variants", "rises_above", stock("1,000.5")), ": 52 > 1001"),
    ] {
        let fed = Fed::to_be_polled().await;
        let order = fed.sell(Sale::of(&[("KETTLE-1L", 2)]).tagged("gift").risk(Risk::Pending));
        let (id, name) = (&order["admin_graphql_api_id"], order["name"].as_str().unwrap());
        fed.waiting_for(trigger.clone(), &[]).await;
        assert_eq!(fed.said_after_a_poll().await, [""; 0], "{trigger}");
        fed.staff(&format!(r#"orderUpdate(input: {{ id: {id}, tags: ["rush"] }})"#));
        fed.staff(&format!(
            r#"customerUpdate(input: {{ id: {}, note: "Rang" }})"#,
            order["customer"]["admin_graphql_api_id"]
        ));
        fed.shop.store.assess(name, Risk::High).unwrap();
        fed.shop.store.refund(name, KETTLE).unwrap();
        fed.stock("KETTLE-1L", 10);
        fed.stock("CUP-MOSS", 1001);
        let said = fed.said_after_a_poll().await;
        assert!(matches!(&said[..], [one] if one.ends_with(&expected.replace("#1038", name))), "{trigger}: {said:?}");
    }
}

#[tokio::test]
async fn an_old_or_repeated_webhook_is_no_change_and_a_restart_forgets_nothing() {
    let mut fed = Fed::connected().await;
    let old = fed.sell(Sale::of(KETTLE));
    fed.waiting_for(change("orders", "tag_added", json!({})), &[change("orders", "tag_removed", json!({}))]).await;
    fed.tag(&old, "rush");
    fed.hear("orders/updated", &with(old.clone(), json!({ "tags": "rush" }))).await;
    assert_eq!(fed.said().await.len(), 1);
    fed.rig.stop().await;
    fed.rig.start_again().await;
    for event in [old.clone(), with(old, json!({ "tags": "rush" }))] {
        fed.hear("orders/updated", &event).await;
        assert_eq!(fed.said().await.len(), 1);
    }
    let heard = fed.rig.client.deliveries(&DeliveryFilter::default(), &Paging::default()).await.unwrap().items;
    assert!(heard.iter().any(|delivery| delivery.note.is_some()), "{heard:#?}");
}

#[tokio::test]
async fn a_new_record_can_come_with_the_change_already_made() {
    let fed = Fed::to_be_polled().await;
    fed.waiting_for(change("orders", "tag_added", json!({ "to": "rush" })), &[]).await;
    let [_, rush] = ["gift", "rush"].map(|tag| fed.sell(Sale::of(KETTLE).tagged(tag))["name"].take());
    assert_eq!(fed.said_after_a_poll().await, [format!("{}:  > rush", rush.as_str().unwrap())]);
}

#[tokio::test]
async fn a_record_that_is_made_while_the_values_are_first_read_is_new() {
    let fed = Fed::connected().await;
    fed.shop.will([Fault::Status(403)]);
    fed.waiting_for(change("orders", "tag_added", json!({})), &[]).await;
    fed.feed_when(|feed| !feed.problems.is_empty()).await;
    fed.shop.store.skip(chrono::TimeDelta::seconds(30));
    fed.hear("orders/updated", &fed.sell(Sale::of(KETTLE).tagged("rush"))).await;
    assert_eq!(fed.said().await, ["#9001:  > rush"]);
}

#[test]
fn what_a_change_is_about_cannot_be_a_value_from_the_store() {
    let trigger = change("orders", "tag_added", json!({ "to": "{{ order.note }}" }));
    assert_says(&reprise_workflow::Trigger::of(trigger).unwrap_err().to_string(), "type it out");
}

#[tokio::test]
async fn a_change_that_was_undone_while_its_run_was_kept_back_is_set_aside() {
    let fed = Fed::to_be_polled().await;
    fed.waiting_for(change("products", "sells_out", json!({})), &[]).await;
    fed.rig.client.set_workflow_state("main", WorkflowState::Paused).await.unwrap();
    fed.sell(Sale::of(&[("POT-IRON", 6), ("KETTLE-1L", 14)]));
    fed.poll().await;
    until("the runs", async || (fed.rig.runs().await.len() == 2).then_some(())).await;
    fed.stock("POT-IRON", 3);
    fed.rig.client.set_workflow_state("main", WorkflowState::On).await.unwrap();
    assert_eq!(fed.told(1).await, [json!({ "said": "Gooseneck kettle: 14 > 0" })]);
    let aside = fed.rig.runs().await.into_iter().find(|run| run.status == RunStatus::Failed).unwrap();
    assert_eq!(aside.set_aside, Some(SetAside::Changed));
    assert_says(&aside.failure.unwrap().message, "Stock: was “0” when this began, and is now “3”.");
}

#[tokio::test]
async fn what_is_remembered_of_a_customer_is_erased_with_them() {
    let fed = Fed::connected().await;
    let order = fed.sell(Sale::of(KETTLE).to("ann@example.com"));
    fed.sell(Sale::of(KETTLE).to("bo@example.com"));
    fed.waiting_for(change("customers", "changes", json!({ "value": "{{ customer.email }}" })), &[]).await;
    let remembered = async |email| fed.rig.count_rows(&format!("watched WHERE value LIKE '%{email}%'")).await;
    assert_eq!(remembered("ann@").await, 1);
    let request = serde_json::from_value(json!({ "customer": order["customer"]["id"].to_string() })).unwrap();
    fed.rig.client.erase_customer(&request).await.unwrap();
    until("the erasure", async || (remembered("ann@").await == 0).then_some(())).await;
    assert_eq!(remembered("bo@").await, 1);
}

#[tokio::test]
async fn several_triggers_start_one_workflow_and_it_reads_the_order_of_each() {
    let fed = Fed::to_be_polled().await;
    let on = |topic| json!({ "kind": "shopify_webhook", "topic": topic });
    let settings = json!({ "trigger": on("orders/create"), "more_triggers": [on("refunds/create")] });
    fed.rig
        .publish_as("main", json!([fed.tell("crm", json!({ "said": "{{ topic }} {{ order.name }}" }))]), settings)
        .await;
    fed.until_polled(2).await;
    let name = fed.sell(Sale::of(KETTLE))["name"].as_str().unwrap().to_owned();
    fed.said_after_a_poll().await;
    fed.shop.store.refund(&name, &[]).unwrap();
    assert_eq!(fed.said_after_a_poll().await, [format!("orders/create {name}"), format!("refunds/create {name}")]);
}

#[tokio::test]
async fn a_burst_of_updates_starts_one_run_for_each_record_with_its_newest_event() {
    let fed = Fed::connected().await;
    let trigger = json!({ "kind": "shopify_webhook", "topic": "products/update", "quiet_seconds": 600 });
    fed.waiting_for(trigger, &[]).await;
    let update = async |id: u32, second: u32| {
        let event = json!({ "id": id, "title": format!("{id} at {second}"), "updated_at": format!("2026-03-04T14:30:{second}Z") });
        fed.hear("products/update", &event).await;
    };
    for (id, second) in [(1, 10), (2, 11), (1, 13), (1, 12)] {
        update(id, second).await;
    }
    fed.rig.clock.skip(std::time::Duration::from_secs(500));
    update(2, 14).await;
    fed.rig.clock.skip(std::time::Duration::from_secs(200));
    until("the first", async || fed.crm.records().pop()).await;
    assert_eq!(fed.crm.records(), [json!({ "said": "1 at 13:  > " })]);
    fed.rig.clock.skip(std::time::Duration::from_secs(400));
    assert_eq!(fed.told(2).await[1..], [json!({ "said": "2 at 14:  > " })]);
}
