//! Reprise against a whole store: it connects, subscribes, polls, and runs every template and ready-made action on
//! records that it makes and removes. The environment names a development store, or else it is the practice shop.

mod stage;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, resume_unwind};
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use futures::FutureExt;
use reprise_model::{ConnectionSettings, EventSource, RunStatus, Secret, ShopifyConnection, WorkflowState};
use reprise_practice::{Plan, Store};
use reprise_tests::{SHOP, admin_api};

use serde_json::{Value, json};
use uuid::Uuid;

use stage::{Stage, eventually};

/// It is subscribed to for a moment, and only for `products/delete`.
const PUBLIC_URL: &str = "https://reprise.example.com";
/// These move money, write to people, change the store's own settings, or leave what cannot be cleared up.
const LEFT_OUT: [&str; 20] = [
    "refund_order",
    "capture_payment",
    "charge_payment_schedule",
    "fulfill_order",
    "add_tracking",
    "add_order_item",
    "send_order_invoice",
    "send_draft_order_invoice",
    "complete_draft_order",
    "invite_customer",
    "create_discount_code",
    "create_gift_card",
    "give_store_credit",
    "publish_product",
    "unpublish_product",
    "delete_product",
    "set_delivery_profile",
    "add_to_collection",
    "remove_from_collection",
    "reorder_collection",
];

fn named_by_the_environment() -> Option<ShopifyConnection> {
    let variable = |name: &str| std::env::var(format!("REPRISE_LIVE_{name}")).ok();
    Some(ShopifyConnection {
        shop: variable("SHOP")?.trim().to_lowercase(),
        client_id: Some(variable("CLIENT_ID").expect("REPRISE_LIVE_CLIENT_ID is needed too")),
        client_secret: Some(Secret::new(variable("CLIENT_SECRET").expect("REPRISE_LIVE_CLIENT_SECRET is needed too"))),
        api_url: variable("API_URL"),
        public_url: variable("PUBLIC_URL").or(Some(PUBLIC_URL.to_owned())),
        ..ShopifyConnection::default()
    })
}

async fn of_the_practice_shop(store: &Store) -> ShopifyConnection {
    ShopifyConnection {
        shop: SHOP.to_owned(),
        client_id: Some(Store::CLIENT_ID.to_owned()),
        client_secret: Some(Secret::new(Store::CLIENT_SECRET)),
        api_url: Some(admin_api(store).await),
        public_url: Some(PUBLIC_URL.to_owned()),
        ..ShopifyConnection::default()
    }
}

#[tokio::test]
async fn a_development_store_is_put_through_everything() {
    if let Some(store) = named_by_the_environment() {
        return exercise(store).await.unwrap();
    }
    let store = Store::new(Plan::default());
    store.change_ways(|ways| ways.has_ids_as_text = true);
    let contents =
        "{ orders(first: 9) { nodes { id } } customers(first: 9) { nodes { id } } products(first: 9) { nodes { id } }
                      webhookSubscriptions(first: 9) { nodes { id } } }";
    let before = store.ask(contents)["data"].take();
    exercise(of_the_practice_shop(&store).await).await.unwrap();
    assert_eq!(store.ask(contents)["data"], before);
}

#[tokio::test]
async fn any_other_store_is_refused_untouched() {
    let store = Store::new(Plan::default());
    store.change_ways(|ways| ways.is_for_development = false);
    let refusal = exercise(of_the_practice_shop(&store).await).await.unwrap_err();
    assert!(refusal.contains("not a development store") && store.tally().changes == 0, "{refusal}");
}

async fn exercise(store: ShopifyConnection) -> Result<(), String> {
    let stage = Stage::new(store).await;
    let shop = stage.ask("Shop", json!({})).await?;
    if shop["shop"]["plan"]["partnerDevelopment"] != true {
        return Err(format!("{} is not a development store, so nothing was changed in it.", stage.store.shop));
    }
    let outcome = AssertUnwindSafe(everything(&stage, &shop["locations"]["nodes"][0]["id"])).catch_unwind().await;
    let left = stage.clear_up().await;
    left.iter().for_each(|record| eprintln!("Delete this by hand: {record}"));
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
    if left.is_empty() { Ok(()) } else { Err(left.join("\n")) }
}

async fn everything(stage: &Stage, location: &Value) {
    let client = &stage.rig.client;
    subscribes_and_unsubscribes(stage).await;

    stage.rig.publish(json!([{ "id": "seen", "kind": "log", "message": "{{ event | json }}" }])).await;
    stage.connect(Some(EventSource::Polling)).await;
    let since = Utc::now();
    eventually("a first poll", async || {
        client.feeds().await.unwrap().items[0].worked_at.filter(|at| *at > since - TimeDelta::seconds(1))
    })
    .await;

    let mark = Uuid::new_v4().simple().to_string();
    let (sku, email) = (format!("REPRISE-{mark}"), format!("reprise-{mark}@example.com"));
    let product = stage.make("Product", json!({ "title": "Reprise test", "sku": sku, "location": location })).await;
    let customer = stage.make("Customer", json!({ "email": email })).await;
    let order = json!({ "email": email, "customer": customer["id"], "variant": product["variants"]["nodes"][0]["id"] });
    let (first, second) = (stage.make("Order", order.clone()).await, stage.make("Order", order).await);
    let test = client.test_connection("shop", &ConnectionSettings::Shopify(stage.store.clone())).await.unwrap();
    assert!(test.ok && test.warnings.is_empty(), "{}", test.message);

    let records = |order: &Value| json!({ "order": order["id"], "customer": customer["id"], "product": product["id"] });
    let events = [polled(stage, &first).await, polled(stage, &second).await];
    stage.connect(None).await;
    assert_eq!((&events[0]["email"], &events[0]["line_items"][0]["sku"]), (&json!(email), &json!(sku)));
    templates(stage, &events[0], &records(&first)).await;
    every_action(stage, &events[1], &records(&second), location).await;
}

async fn subscribes_and_unsubscribes(stage: &Stage) {
    let address = format!("{}/webhooks/shopify", stage.store.public_url.as_deref().unwrap());
    let is_listed = async || {
        let shop = stage.ask("Shop", json!({})).await.unwrap();
        let problems = stage.rig.client.feeds().await.unwrap().items.remove(0).problems;
        assert_eq!(problems, []);
        shop["webhookSubscriptions"]["nodes"]
            .as_array()
            .unwrap()
            .contains(&json!({ "topic": "PRODUCTS_DELETE", "uri": address }))
    };
    let trigger = json!({ "trigger": { "kind": "shopify_webhook", "topic": "products/delete" } });
    stage.rig.publish_as("deleted", json!([]), trigger).await;
    stage.connect(Some(EventSource::Webhooks)).await;
    eventually("the subscription", async || is_listed().await.then_some(())).await;
    stage.rig.client.set_workflow_state("deleted", WorkflowState::Archived).await.unwrap();
    eventually("the subscription gone", async || (!is_listed().await).then_some(())).await;
}

/// The event that polling makes of this order.
async fn polled(stage: &Stage, order: &Value) -> Value {
    let subject = format!("Order {}", order["name"].as_str().unwrap());
    let run = eventually("the order to polling", async || {
        stage.rig.client.check_feed(&stage.store.shop).await.unwrap();
        stage.rig.runs().await.into_iter().find(|run| run.workflow == "main" && run.subject == subject)
    });
    let seen = stage.rig.finished(run.await.id).await;
    serde_json::from_str(seen.row("seen").output["message"].as_str().unwrap()).unwrap()
}

async fn shows(stage: &Stage, records: &Value, place: &str, wanted: &Value) {
    let holds =
        async || stage.ask("State", records.clone()).await.unwrap().pointer(place).unwrap_or(&Value::Null) == wanted;
    eventually(&format!("{wanted} at {place}"), async || holds().await.then_some(())).await;
}

async fn templates(stage: &Stage, order: &Value, records: &Value) {
    let name = order["name"].as_str().unwrap();
    let is_mailed = |subject: &str, text: &str| {
        stage.practice.state().mails.iter().any(|mail| mail.subject.starts_with(subject) && mail.text.contains(text))
    };
    let hour = TimeDelta::hours(1);
    let digest = json!({ "previous_at": Utc::now() - hour, "scheduled_at": Utc::now() + hour });
    let for_orders = ["tag-big-orders", "hold-for-review", "first-order", "crm-orders", "thank-you", "loyalty-points"];
    for id in for_orders.into_iter().chain(["packing-list", "daily-digest"]) {
        let file = crate::editor::templates::template_file(id).replace("https://crm.example", &stage.crm);
        let steps = serde_json::from_str::<Value>(&file).unwrap()["steps"].take();
        let run = async |event: &Value| drop(stage.run(id, &steps, event).await.unwrap());
        // These go by a search, and so may have to be run until that has caught up.
        let mails = async |event: &Value, subject: &str, text: &str| {
            eventually(id, async || {
                run(event).await;
                is_mailed(subject, text).then_some(())
            })
            .await;
        };
        let changes = async |place: &str, wanted: Value| {
            run(order).await;
            shows(stage, records, place, &wanted).await;
        };
        match id {
            "tag-big-orders" => changes("/order/tags", json!(["big-order"])).await,
            "hold-for-review" => changes("/order/displayFulfillmentStatus", json!("ON_HOLD")).await,
            "first-order" => changes("/customer/tags", json!(["first-order"])).await,
            "loyalty-points" => changes("/customer/metafield/value", json!("500")).await,

            "packing-list" => mails(order, &format!("Please pack order {name}"), "attached").await,
            "daily-digest" => mails(&digest, "New orders", name).await,
            "crm-orders" => {
                run(order).await;
                assert_eq!(stage.practice.state().crm_records[0].title, format!("Order {name}"));
            }
            "thank-you" => {
                let run = stage.begin(id, &steps, order).await;
                let waits = async || stage.rig.client.run(run).await.unwrap().status == RunStatus::Waiting;
                eventually("the wait", async || waits().await.then_some(())).await;
                stage.rig.clock.skip(Duration::from_secs(3 * 86_400));
                stage.rig.finished(run).await;
                assert!(is_mailed(&format!("Thank you for order {name}"), "Hello"));
            }
            other => panic!("The template {other} has no test here."),
        }
    }
}

async fn every_action(stage: &Stage, order: &Value, records: &Value, location: &Value) {
    let (id, sku) = (&records["order"], &order["line_items"][0]["sku"]);
    let (stock, fulfillment) = ("/product/variants/nodes/0/inventoryQuantity", "/order/displayFulfillmentStatus");
    let points = json!({ "id": id, "key": "points", "value": "7", "type": "number_integer" });
    let address = json!({
        "id": id, "last_name": "Test", "address1": "1 Kettle Lane", "city": "Portland", "province_code": "OR", "zip": "97205",
        "country_code": "US",
    });
    let table = [
        ("add_tags", json!({ "id": id, "tags": "one, two" }), "/order/tags", json!(["one", "two"])),
        ("remove_tags", json!({ "id": id, "tags": "one" }), "/order/tags", json!(["two"])),
        ("set_order_note", json!({ "id": "{{ event.id }}", "note": "Checked" }), "/order/note", json!("Checked")),
        (
            "set_customer_note",
            json!({ "id": "{{ event.customer.id }}", "note": "Kind" }),
            "/customer/note",
            json!("Kind"),
        ),
        ("set_metafield", points, "/order/metafield/value", json!("7")),
        ("delete_metafield", json!({ "id": id, "key": "points" }), "/order/metafield", Value::Null),
        ("update_order", json!({ "id": id, "po_number": "PO-1" }), "/order/poNumber", json!("PO-1")),
        (
            "set_order_attribute",
            json!({ "id": id, "key": "Gift", "value": "Yes" }),
            "/order/customAttributes/0/value",
            json!("Yes"),
        ),
        ("set_shipping_address", address, "/order/shippingAddress/city", json!("Portland")),
        (
            "update_customer",
            json!({ "id": records["customer"], "last_name": "Test" }),
            "/customer/lastName",
            json!("Test"),
        ),
        (
            "set_email_marketing",
            json!({ "id": records["customer"], "subscribed": true }),
            "/customer/defaultEmailAddress/marketingState",
            json!("SUBSCRIBED"),
        ),
        (
            "update_product",
            json!({ "id": records["product"], "vendor": "Reprise" }),
            "/product/vendor",
            json!("Reprise"),
        ),
        (
            "update_variant",
            json!({ "sku": sku, "price": "450,50" }),
            "/product/variants/nodes/0/price",
            json!("450.50"),
        ),
        ("hold_fulfillment", json!({ "id": id }), fulfillment, json!("ON_HOLD")),
        ("release_fulfillment", json!({ "id": id }), fulfillment, json!("UNFULFILLED")),
        ("mark_order_paid", json!({ "id": id }), "/order/displayFinancialStatus", json!("PAID")),
        ("close_order", json!({ "id": id }), "/order/closed", json!(true)),
        ("reopen_order", json!({ "id": id }), "/order/closed", json!(false)),
        ("cancel_order", json!({ "id": id, "restock": false }), "/order/cancelReason", json!("OTHER")),
        ("set_inventory", json!({ "item": sku, "location": location, "quantity": 20 }), stock, json!(20)),
        ("adjust_inventory", json!({ "item": sku, "location": location, "change": -3 }), stock, json!(17)),
        (
            "set_product_status",
            json!({ "id": records["product"], "status": "DRAFT" }),
            "/product/status",
            json!("DRAFT"),
        ),
    ];
    for (action, fields, place, wanted) in &table {
        let steps = json!([{ "id": "act", "kind": "action", "action": action, "fields": fields }]);
        assert_eq!(stage.run(action, &steps, order).await.unwrap()["changed"], true, "{action}");
        shows(stage, records, place, wanted).await;
    }
    let catalogue = reprise_shopify::actions::catalogue().iter().map(|action| action.name.as_str());
    assert_eq!(BTreeSet::from_iter(table.iter().map(|row| row.0).chain(LEFT_OUT)), catalogue.collect());
}
