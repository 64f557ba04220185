//! "Test connection" names the access scopes that the workflows need and the shop has not granted.

use reprise_model::{ConnectionTest, Need, SUGGESTED_SCOPES, WorkflowState};
use reprise_practice::Store;
use reprise_shopify::{scopes, topics};
use serde_json::{Value, json};

use crate::shopify::scene::{Scene, with};
use crate::shopify::shop::Fault;

const EVENT_ID: &str = "{{ event.admin_graphql_api_id }}";

async fn publish(scene: &Scene, name: &str, topic: &str, steps: Value) {
    let file = json!({ "name": name, "trigger": { "kind": "shopify_webhook", "topic": topic } });
    scene.rig.publish_as(name, steps, file).await;
}

async fn test(scene: &Scene, granted: &[&str]) -> ConnectionTest {
    scene.shop.store.grant_scopes(granted);
    let settings = scene.settings(json!({ "access_token": "", "client_id": Store::CLIENT_ID }));
    scene.rig.client.test_connection("shop", &serde_json::from_value(settings).unwrap()).await.unwrap()
}

/// "write_orders: tag, trigger".
fn lacking(test: &ConnectionTest) -> Vec<String> {
    let lacking = test.scopes.iter().flat_map(|report| &report.lacking).map(|lack| {
        let parts: Vec<_> = lack.needed_by.iter().map(|part| part.step.as_deref().unwrap_or("trigger")).collect();
        format!("{}: {}", lack.scope, parts.join(", "))
    });
    lacking.collect()
}

fn tag(step: &str, id: &str) -> Value {
    json!({ "id": step, "kind": "action", "action": "add_tags", "fields": { "id": id, "tags": "vip" } })
}

fn graphql(step: &str, document: &str) -> Value {
    json!({ "id": step, "kind": "shopify_graphql", "document": document })
}

#[tokio::test]
async fn a_lacking_scope_is_named_wherever_its_step_stands_until_it_is_granted() {
    let scene = Scene::start().await;
    let lookup = json!({ "step": { "kind": "shopify_graphql", "document": "{ giftCards(first: 1) { nodes { id } } }" },
                         "found": "{{ output.data.giftCards.nodes.first.id }}" });
    let gift = with(
        graphql("gift", "mutation { mine: giftCardCreate(input: {}) { userErrors { message } } }"),
        json!({ "once": { "action": "gift", "key": "{{ event.id }}", "lookup": lookup } }),
    );
    let fallback = json!({ "fallback": [tag("customer", "gid://shopify/Customer/{{ event.customer.id }}")] });
    let script = r#"{% action "set_product_status", id: 1, status: "DRAFT" %}"#;
    let steps = json!([
        with(tag("order", EVENT_ID), json!({ "if_it_fails": fallback })),
        { "id": "each", "kind": "repeat_for_each", "items": "{{ event.line_items }}", "steps": [gift] },
        { "id": "script", "kind": "liquid_script", "script": script },
    ]);
    publish(&scene, "rewards", "orders/create", steps).await;

    let bare = test(&scene, &[]).await;
    let expected = [
        "read_orders: trigger",
        "write_orders: order",
        "write_customers: customer",
        "write_gift_cards: gift",
        "read_gift_cards: gift",
        "write_products: script",
    ];
    assert_eq!(lacking(&bare), expected);

    let short = test(&scene, &["write_orders", "read_customers", "write_gift_cards", "write_products"]).await;
    assert!(!short.ok && short.message.contains("lacks write_customers (for “rewards”)."), "{short:?}");
    let enough = test(&scene, &["write_orders", "write_customers", "write_gift_cards", "write_products"]).await;
    assert!(enough.ok && lacking(&enough).is_empty(), "{enough:?}");
    assert_eq!(scene.shop.changes(), 0);
}

#[tokio::test]
async fn an_action_needs_what_its_graphql_writes_and_what_else_it_reads() {
    let scene = Scene::start().await;
    let stock = json!({ "item": "KETTLE-1L", "quantity": 1 });
    let steps = json!([
        { "id": "hold", "kind": "action", "action": "hold_fulfillment", "fields": { "id": 1 } },
        { "id": "close", "kind": "action", "action": "close_order", "fields": { "id": 1 } },
        { "id": "stock", "kind": "action", "action": "set_inventory", "fields": stock },
    ]);
    publish(&scene, "shipping", "shop/update", steps).await;
    let expected = [
        "read_orders: hold",
        "write_merchant_managed_fulfillment_orders: hold",
        "write_third_party_fulfillment_orders: hold",
        "write_orders: close",
        "write_inventory: stock",
    ];
    assert_eq!(lacking(&test(&scene, &[]).await), expected);
}

#[tokio::test]
async fn what_cannot_be_told_is_said_and_fails_nothing() {
    let scene = Scene::start().await;
    let steps = json!([
        tag("tag", "{{ event.owner }}"),
        graphql("rare", "{ markets(first: 1) { nodes { id } } }"),
        graphql("deep", "{ orders(first: 1) { nodes { customer { id } } } }"),
    ]);
    publish(&scene, "odd", "themes/publish", steps).await;
    let tested = test(&scene, &["read_orders"]).await;
    assert!(tested.ok && tested.message.contains("Not everything that “odd” may need"), "{tested:?}");
    let unchecked = tested.scopes.unwrap().unchecked;
    assert_eq!(unchecked.len(), 4);
    for (unchecked, words) in unchecked.iter().zip(["themes/publish", "only in a run", "markets", "outermost"]) {
        assert!(unchecked.why.contains(words), "{unchecked:?}");
    }

    // Two tokens are fetched, with the question for the shop's name between them.
    let scene = Scene::start().await;
    scene.shop.will([Fault::None, Fault::None, Fault::None, Fault::Status(500)]);
    let unanswered = test(&scene, &[]).await;
    assert!(unanswered.scopes.is_none() && unanswered.message.contains("could not be checked"), "{unanswered:?}");
}

#[tokio::test]
async fn another_shops_steps_and_archived_workflows_need_nothing() {
    let scene = Scene::start().await;
    let elsewhere = with(tag("tag", EVENT_ID), json!({ "connection": "other" }));
    publish(&scene, "mirror", "products/update", json!([elsewhere])).await;
    publish(&scene, "old", "customers/create", json!([tag("tag", EVENT_ID)])).await;
    scene.rig.client.set_workflow_state("old", WorkflowState::Archived).await.unwrap();
    assert_eq!(lacking(&test(&scene, &[]).await), ["read_products: trigger"]);
}

#[tokio::test]
async fn the_suggested_scopes_cover_every_listed_trigger_common_action_and_template() {
    let scene = Scene::start().await;
    let granted = SUGGESTED_SCOPES.map(str::to_owned);
    for topic in topics::listed() {
        let need = scopes::of_topic(&topic.value);
        assert!(matches!(need, Need::AnyOf([_, ..])) && need.lacking(&granted).is_none(), "{topic:?}");
    }

    let step = |action: &reprise_model::ReadyAction| {
        let fields: Value = action.fields.iter().map(|field| (field.name.clone(), EVENT_ID)).collect();
        json!({ "id": action.name, "kind": "action", "action": action.name, "fields": fields })
    };
    publish(&scene, "all", "orders/create", reprise_shopify::actions::catalogue().iter().map(step).collect()).await;
    let tested = test(&scene, &SUGGESTED_SCOPES).await;
    let rarer = [
        "write_order_edits: add_order_item",
        "read_payment_terms: charge_payment_schedule",
        "write_payment_mandate: charge_payment_schedule",
        "write_discounts: create_discount_code",
        "write_gift_cards: create_gift_card",
        "write_store_credit_account_transactions: give_store_credit",
        "write_shipping: set_delivery_profile",
    ];
    assert_eq!(lacking(&tested), rarer);
    assert_eq!(tested.scopes.unwrap().unchecked, []);
    scene.rig.client.set_workflow_state("all", WorkflowState::Archived).await.unwrap();

    for template in reprise_workflow::library::templates() {
        scene.rig.client.publish(&template.id, crate::editor::templates::template_file(&template.id)).await.unwrap();
    }
    let rarer = [
        "write_order_edits: Add the gift",
        "write_store_credit_account_transactions: Give store credit",
        "write_discounts: Make their code",
    ];
    assert_eq!(lacking(&test(&scene, &SUGGESTED_SCOPES).await), rarer);
}

#[tokio::test]
async fn polling_for_orders_needs_their_customers_and_products() {
    let scene = Scene::start().await;
    publish(&scene, "orders", "orders/create", json!([{ "id": "note", "kind": "log", "message": "New" }])).await;
    assert!(test(&scene, &["read_orders"]).await.ok);
    let polled = serde_json::from_value(scene.settings(json!({ "events": "polling" }))).unwrap();
    let test = scene.rig.client.test_connection("shop", &polled).await.unwrap();
    assert_eq!(lacking(&test), ["read_customers: trigger", "read_products: trigger"]);
}
