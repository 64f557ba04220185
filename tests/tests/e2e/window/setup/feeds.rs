//! A store whose events are polled, and a run over a Shopify search.

use reprise_practice::{Plan, Store};
use reprise_tests::{admin_api, until};
use serde_json::json;

use crate::window::rig::shop::{DOMAIN, Shop};

#[tokio::test]
async fn a_polled_store_says_how_it_stands_and_a_search_catches_up() {
    let (shop, store) = (Shop::open(201).await, Store::new(Plan::default()));
    let Shop { window, engine, crm, .. } = &shop;
    let earlier: Vec<_> = (0..3).map(|earlier| store.place_order(earlier)["id"].as_u64().unwrap()).collect();
    store.skip(chrono::TimeDelta::hours(1));
    let settings = json!({
        "kind": "shopify", "shop": DOMAIN, "api_url": admin_api(&store).await, "client_secret": "signs-nothing",
        "access_token": "withdrawn-token", "events": "polling",
    });
    engine.save_connection("store", &serde_json::from_value(settings).unwrap()).await.unwrap();
    window.press("Needs attention").await;
    window.sees("The orders cannot be read").await;
    window.inspect("attention-feed").await;
    window.press("Open Connections").await;
    window.inspect("connections-feed-failing").await;
    window.press("Edit or test").await;
    window.fill("Access token", Store::ACCESS_TOKEN).await;
    window.choose("How events arrive", "Webhooks, to a public address").await;
    window.inspect("connection-webhooks").await;
    window.choose("How events arrive", "Reprise asks every minute").await;
    window.press("Save").await;
    window.sees("It last worked").await;
    window.inspect("connections-feed").await;

    let new = store.place_order(3)["id"].as_u64().unwrap();
    window.press("Check now").await;
    until("the order", async || crm.records().pop()).await;
    assert_eq!(shop.orders_in_crm(), [new]);

    window.press("Events received").await;
    window.search("customer1041@example.com").await;
    window.text_of("//main//li[contains(., 'Order #1041')]").await;
    window.search("1038").await;
    window.sees("It was placed before Reprise began to ask for orders/create").await;
    window.inspect("deliveries-missing").await;
    window.search("9999").await;
    window.sees_heading("No such event has arrived").await;
    window.inspect("deliveries-none").await;

    window.press("Workflows").await;
    window.open_row(&["Send orders to the CRM"]).await;
    window.press("More").await;
    window.press("Run over a search").await;
    window.fill("Search", "-name:1041").await;
    window.sees("Shopify finds 3 orders").await;
    window.inspect("search-run").await;
    window.press("Start 3 runs").await;
    window.sees_heading("Finished: 3 succeeded").await;
    assert_eq!(shop.orders_in_crm(), [earlier, vec![new]].concat());
}
