//! Privacy requests and retention in the window.

use reprise_tests::Rig;
use serde_json::{Value, json};

use crate::engine::customers::ANN;
use crate::window::rig::shop::{DOMAIN, Shop, WEBHOOK_SECRET, order, order_ids};

async fn request(shop: &Shop, topic: &str, orders: &str, order: u64) {
    let customer = json!({ "id": 612_903_847_551_u64, "email": "ann@example.com" });
    let body: Value = json!({ "shop_id": 954_889, "shop_domain": DOMAIN, "customer": customer, orders: [order] });
    let headers = [("x-shopify-topic", topic), ("x-shopify-shop-domain", DOMAIN)];
    let headers = headers.into_iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
    let request = Rig::delivery(shop.address, WEBHOOK_SECRET, topic, body).headers(headers.collect());
    request.send().await.unwrap().error_for_status().unwrap();
}

#[tokio::test]
async fn requests_are_noticed_an_erased_run_says_why_and_history_is_shortened() {
    let shop = Shop::open(422).await;
    let (window, id) = (&shop.window, order_ids(1)[0]);
    shop.deliver(&order(id)).await;
    window.sees("1 failed").await;
    request(&shop, "customers/data_request", "orders_requested", id).await;
    window.press("Needs attention").await;
    window.sees("Data request of ann@example.com").await;
    window.sees("Save their data").await;
    window.inspect("privacy-data-request").await;
    window.press("Mark as answered").await;
    window.sees_heading("Has the customer had their answer?").await;
    window.press("Mark as answered").await;

    request(&shop, "customers/redact", "orders_to_redact", id).await;
    window.sees("1 run had not succeeded").await;
    window.inspect("privacy-left-undone").await;
    window.press("Send orders to the CRM").await;
    window.sees("cannot be resumed or run again").await;
    let screen = window.text_of("//main").await;
    assert!(!["#1001", "Resume\n", "Run again\n"].iter().any(|words| screen.contains(words)), "{screen}");
    window.inspect("run-erased").await;
    window.click("//*[@role='tab'][. = 'Event']").await;
    window.sees("This event was erased").await;
    window.press("Needs attention").await;
    window.press("Dismiss").await;
    window.sees_heading("Nothing needs attention").await;

    window.press("Settings").await;
    window.sees("removed after 90 days").await;
    window.fill("Days to keep", "30").await;
    window.press("Change").await;
    window.inspect("retention-shorter").await;
    window.press("Remove older runs").await;
    window.sees("removed after 30 days").await;
    assert_eq!(shop.engine.retention().await.unwrap().days, 30);
    window.click("//h2[. = 'Latest privacy requests']").await;
    window.inspect("settings-privacy").await;
}

#[tokio::test]
async fn a_customer_is_found_by_their_address_and_erased() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    shop.deliver(&ANN.order().to_string()).await;
    window.sees("Succeeded").await;
    window.press("Settings").await;
    window.fill("Their email address or customer id", "Ann").await;
    window.press("Find them").await;
    window.sees("neither an email address nor").await;
    window.fill("Their email address or customer id", ANN.email).await;
    window.press("Find them").await;
    window.sees("Reprise knows of 1 order").await;
    window.press("Erase…").await;
    window.inspect("customer-erase").await;
    window.press("Close").await;
    window.inspect("customer-found").await;
    assert_eq!(engine.privacy_requests(&Default::default(), &Default::default()).await.unwrap().items, []);
    window.press("Erase…").await;
    window.press("Erase").await;
    window.sees("Erased the data of 1 run").await;
}
