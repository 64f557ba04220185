//! Shopify's protected customer data, withheld whole or a field at a time.

use reprise_model::PersonalField::{Address, Email};
use reprise_model::{ConnectionTest, ItemsSearch, RecordKind};
use serde_json::{Value, json};

use crate::shopify::fed::{Fed, created};
use crate::shopify::scene::Scene;

const SETTING: &str = "“Protected customer data”";

async fn test(fed: &Fed) -> ConnectionTest {
    fed.rig.client.test_connection("shop", &serde_json::from_value(fed.settings(json!({}))).unwrap()).await.unwrap()
}

#[tokio::test]
async fn the_test_reads_an_order_and_a_customer_and_names_the_setting() {
    let fed = Fed::with_workflows_on(&[]).await;
    fed.shop.store.change_ways(|ways| ways.allows_customer_data = false);
    let closed = test(&fed).await;
    assert!(!closed.ok && closed.problems[0].contains(SETTING) && closed.message.contains(SETTING), "{closed:?}");
    fed.shop.store.grant_scopes(&["write_products"]);
    assert!(test(&fed).await.ok);

    fed.shop.store.grant_scopes(&["read_orders", "read_customers"]);
    fed.shop.store.change_ways(|ways| (ways.allows_customer_data, ways.withheld) = (true, vec![Email]));
    assert!(test(&fed).await.warnings[0].contains("no order or customer yet"));
    fed.shop.store.place_order(0);
    let partly = test(&fed).await;
    assert!(partly.ok && partly.warnings[0].contains("withholds each customer's email"), "{partly:?}");
    fed.shop.store.change_ways(|ways| ways.withheld.clear());
    assert_eq!(test(&fed).await.warnings, [""; 0]);
}

#[tokio::test]
async fn polling_and_searches_go_on_with_nulls_even_if_the_whole_answer_is_lost() {
    for loses_answers in [false, true] {
        let fed = Fed::polling(&["orders/create"]).await;
        fed.shop.store.change_ways(|ways| (ways.withheld, ways.loses_answers) = (vec![Email, Address], loses_answers));
        fed.shop.store.place_order(0);
        fed.pass(1).await;
        assert_eq!(fed.handled().await, created(0..1));
        let event = &fed.crm.records()[0]["event"];
        assert_eq!(
            [&event["email"], &event["customer"]["email"], &event["shipping_address"]["zip"]],
            [&Value::Null; 3]
        );
        assert_eq!(event["line_items"][0]["name"], "Gooseneck kettle");

        fed.pass(60).await;
        let feed = fed.feed_when(|_| true).await;
        assert!(feed.problems.is_empty() && feed.warnings[0].contains("email and address"), "{feed:?}");
        let (workflow, records) = ("orders-create".to_owned(), RecordKind::Orders);
        let search = ItemsSearch { workflow, records, query: String::new(), shop: None, batch_size: None };
        let look = fed.rig.client.look_at_search(&search).await.unwrap();
        assert_eq!((look.total, look.warnings), (1, feed.warnings));

        fed.shop.store.change_ways(|ways| ways.withheld.clear());
        fed.shop.store.place_order(1);
        fed.pass(1).await;
        assert_eq!(fed.feed_when(|_| true).await.warnings, [""; 0]);
    }
}

#[tokio::test]
async fn a_feed_and_a_step_that_are_denied_name_the_setting() {
    let fed = Fed::with_workflows_on(&["orders/create"]).await;
    fed.shop.store.change_ways(|ways| ways.allows_customer_data = false);
    let subscribing = json!({ "events": "webhooks", "public_url": "https://reprise.example.com" });
    for (events, words) in [(subscribing, "subscriptions"), (json!({ "events": "polling" }), "orders cannot be read")] {
        fed.rig.connect("shop", fed.settings(events)).await;
        fed.feed_when(|feed| feed.problems.iter().any(|it| it.message.contains(words) && it.message.contains(SETTING)))
            .await;
    }

    let scene = Scene::start().await;
    scene.shop.store.change_ways(|ways| ways.withheld = vec![Email]);
    scene
        .run(json!({ "kind": "shopify_graphql", "document": "{ orders(first: 1) { nodes { email } } }" }))
        .await
        .says(SETTING);
}
