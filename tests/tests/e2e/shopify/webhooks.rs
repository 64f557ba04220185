//! Webhooks as real stores send them: under other keys and names, with ids as text, and for an app's own writes.

use reprise_model::{DeliveryFilter, Paging};
use reprise_tests::{CLIENT_SECRET, Rig, until};
use serde_json::{Value, json};

use crate::engine::customers::send;
use crate::shopify::fed::{Fed, created};

const PERMANENT_NAME: &str = "practice-shop.myshopify.com";

async fn deliver(fed: &Fed, key: &str, shop: &str, id: u32) -> u16 {
    let request = Rig::delivery(fed.rig.address, key, &id.to_string(), json!({ "id": id, "name": format!("#{id}") }));
    let shop = [("x-shopify-shop-domain".parse().unwrap(), shop.parse().unwrap())];
    request.headers(shop.into_iter().collect()).send().await.unwrap().status().as_u16()
}

async fn problems(fed: &Fed) -> Vec<String> {
    fed.feed_when(|_| true).await.problems.into_iter().map(|problem| problem.message).collect()
}

/// The shop sends its own webhooks to the engine.
async fn subscribed(fed: &Fed) {
    fed.shop.store.change_ways(|ways| CLIENT_SECRET.clone_into(&mut ways.signing_key));
    fed.connect(json!({ "events": "webhooks", "public_url": format!("http://{}", fed.rig.address) })).await;
}

#[tokio::test]
async fn refusals_that_go_on_are_shown_until_the_stores_own_key_is_given() {
    let fed = Fed::with_workflows_on(&["orders/create"]).await;
    fed.connect(json!({ "client_secret": format!(" {CLIENT_SECRET} \n") })).await;
    assert_eq!(deliver(&fed, CLIENT_SECRET, reprise_tests::SHOP, 1038).await, 200);
    for shown in [0, 0, 1] {
        assert_eq!(deliver(&fed, "the-stores-key", reprise_tests::SHOP, 1039).await, 401);
        assert_eq!(problems(&fed).await.len(), shown);
    }
    assert!(problems(&fed).await[0].contains("under Settings, Notifications"));

    fed.connect(json!({ "webhook_key": "the-stores-key " })).await;
    assert_eq!(deliver(&fed, "the-stores-key", reprise_tests::SHOP, 1039).await, 200);
    assert_eq!((problems(&fed).await, fed.handled().await), (Vec::new(), created(0..2)));
}

#[tokio::test]
async fn a_store_that_is_connected_by_its_friendly_name_is_known_by_its_permanent_one() {
    let fed = Fed::with_workflows_on(&["orders/create"]).await;
    fed.connect(json!({})).await;
    for _ in 0..3 {
        assert_eq!(deliver(&fed, CLIENT_SECRET, PERMANENT_NAME, 1038).await, 401);
    }
    assert!(problems(&fed).await[0].contains(&format!("comes from {PERMANENT_NAME}")));

    let test = async |changes| {
        fed.rig.client.test_connection("shop", &serde_json::from_value(fed.settings(changes)).unwrap()).await.unwrap()
    };
    assert!(test(json!({})).await.ok);
    assert_eq!(deliver(&fed, CLIENT_SECRET, PERMANENT_NAME, 1038).await, 200);
    assert_eq!((problems(&fed).await, fed.handled().await), (Vec::new(), created(0..1)));
    assert_eq!(fed.rig.runs().await[0].shop.as_deref(), Some(reprise_tests::SHOP));
    assert_eq!(deliver(&fed, CLIENT_SECRET, "another.myshopify.com", 1039).await, 401);
    assert!(test(json!({ "shop": PERMANENT_NAME })).await.message.contains("connected already"));
}

#[tokio::test]
async fn an_order_that_was_polled_is_the_same_with_its_id_as_text() {
    let fed = Fed::polling(&["orders/create"]).await;
    fed.shop.store.change_ways(|ways| ways.has_ids_as_text = true);
    let order = fed.shop.store.place_order(0);
    fed.pass(1).await;
    assert!(order["id"].is_string());
    assert_eq!(fed.rig.deliver("sent", order).await, 200);
    assert_eq!(fed.handled().await, created(0..1));
}

#[tokio::test]
async fn a_workflows_own_write_comes_back_to_it_and_a_sale_changes_its_products() {
    let fed = Fed::with_workflows_on(&["products/update"]).await;
    let fields = json!({ "id": "{{ event.admin_graphql_api_id }}", "tags": "seen" });
    let document =
        "mutation ($id: ID!, $tags: [String!]!) { tagsAdd(id: $id, tags: $tags) { userErrors { message } } }";
    let steps = json!([{ "id": "tag", "kind": "shopify_graphql", "document": document, "variables": fields }]);
    fed.rig
        .publish_as("tag", steps, json!({ "trigger": { "kind": "shopify_webhook", "topic": "orders/updated" } }))
        .await;
    subscribed(&fed).await;
    fed.shop.store.place_order(2);
    let tagging = async || fed.rig.runs().await.iter().filter(|run| run.workflow == "tag").count();
    until("the echo", async || (tagging().await == 2 && !fed.crm.records().is_empty()).then_some(())).await;
    assert_eq!(fed.handled().await, ["products/update Stoneware cup"]);
}

#[tokio::test]
async fn a_topic_with_a_dot_starts_its_workflow_however_it_was_typed() {
    let fed = Fed::with_workflows_on(&["customer/tags_added"]).await;
    subscribed(&fed).await;
    let body = json!({ "customerId": "gid://shopify/Customer/7", "tags": ["vip"] });
    assert_eq!(send(&fed.rig, "customer.tags_added", "sent", &body).await, 200);
    let deliveries = fed.rig.client.deliveries(&DeliveryFilter::default(), &Paging::default()).await.unwrap().items;
    assert_eq!((deliveries[0].subject.as_str(), deliveries[0].runs.len()), ("Customer 7", 1));
    let listed: Value = fed.shop.store.ask("{ webhookSubscriptions(first: 5) { nodes { topic } } }");
    assert_eq!(listed["data"]["webhookSubscriptions"]["nodes"], json!([{ "topic": "CUSTOMER_TAGS_ADDED" }]));
}
