//! Paid orders go to the warehouse, which calls back with their tracking numbers.

use fantoccini::key::Key;
use reprise_practice::Sale;
use reprise_tests::until;
use serde_json::json;

use super::subscribed;
use crate::window::editor::{chip, drafted, with_practice_shop};
use crate::window::rig::shop::Shop;

const HOOK_ADDRESS: &str = "//aside//*[button/@aria-label = 'Copy the address']/code";

#[tokio::test]
async fn paid_orders_go_to_the_warehouse_and_are_fulfilled_with_its_tracking_numbers() {
    let (Shop { window, .. }, practice) = &with_practice_shop().await;
    let store = practice.store();
    window.start_workflow("Send paid orders").await;
    window.click("//option[@value = 'orders/paid']").await;
    window.add_step("Add a step", "HTTP request").await;
    window.choose("Log in with", "warehouse").await;
    window.write("Address", "/shipments").await;
    for (row, name, words, value) in
        [(1, "order", "name", "Order › Name"), (2, "address", "shipping city", "Order › Shipping address › City")]
    {
        window.press("Add a field").await;
        window.type_keys(name).await;
        window.insert(&format!("Data {row}"), words, value).await;
    }
    window.inspect("editor-warehouse").await;
    window.publish(1).await;
    subscribed(practice, "ORDERS_PAID").await;
    for _ in 0..2 {
        store.sell(Sale::of(&[("CUP-MOSS", 1)])).unwrap();
    }
    window.sees_successes("Send paid orders", 2).await;
    let mut sent: Vec<_> = practice.state().shipments.into_iter().map(|shipment| shipment.order).collect();
    sent.sort();
    assert_eq!(sent, ["#9001", "#9002"]);

    window.start_workflow("Fulfil parcels").await;
    window.press("Webhook").await;
    window.choose("Secret", "warehouse-calls").await;
    window.checked().await;
    window.sees("Waiting for a first call…").await;
    window.inspect("editor-hook-waiting").await;
    let address = window.text_of(HOOK_ADDRESS).await;
    practice.ship("#9001", &address).await.unwrap();
    window.sees("A call came").await;
    window.insert("What tells one call from another", "parcel", "Event › Parcel").await;
    window.inspect("editor-hook").await;

    window.add_step("Add a step", "Fulfill an order").await;
    window.insert("Order", "order id", "Event › Order id").await;
    window.insert("Tracking number", "tracking", "Event › Tracking number").await;
    window.insert("Carrier", "carrier", "Event › Carrier").await;
    window.text_of(&chip("Carrier", "Event › Carrier, for example")).await;
    window.inspect("editor-fulfil").await;
    window.publish(1).await;

    practice.ship("#9002", &address).await.unwrap();
    window.sees_successes("Fulfil parcels", 1).await;
    window.open_row(&["Fulfil parcels"]).await;
    window.sees("Incoming call").await;
    window.inspect("run-of-a-call").await;
    practice.ship("#9002", &address).await.unwrap();
    window.press("Events received").await;
    window.text_of("//main//li[contains(., 'Another system')][contains(., 'Duplicate')]").await;
    window.inspect("deliveries-of-calls").await;

    // The call that was caught as an example started nothing.
    let number = practice.state().shipments.into_iter().find(|it| it.order == "#9002").unwrap().tracking_number;
    let orders = store.ask("{ orders(first: 9) { nodes { fulfillments { trackingInfo { number } } } } }");
    let fulfilled = json!([{ "fulfillments": [] }, { "fulfillments": [{ "trackingInfo": [{ "number": number }] }] }]);
    assert_eq!(orders["data"]["orders"]["nodes"], fulfilled);
}

#[tokio::test]
async fn a_secret_is_made_on_the_spot_and_proves_a_call() {
    let Shop { window, engine, .. } = &Shop::empty().await;
    window.start_workflow("Returns").await;
    window.press("Webhook").await;
    window.checked().await;
    window.inspect("editor-hook-blank").await;
    window.press("Make a secret").await;
    window.press("Make it").await;
    let secret = window.text_of("//*[@role='dialog']//code").await;
    window.inspect("editor-hook-secret").await;
    window.type_keys(&Key::Escape).await;
    drafted(engine, "returns", |file| file["trigger"]["secret"] == "returns-calls").await;

    let address = window.text_of(HOOK_ADDRESS).await;
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let call = async |secret: &str| {
        let request = client.post(&address).bearer_auth(secret).header("Content-Type", "application/json");
        request.body(r#"{"reason":"<b>too small</b>"}"#).send().await.unwrap().status()
    };
    assert_eq!(call("mistyped").await, 401);
    window.sees("Waiting for a first call…").await;
    assert!(call(&secret).await.is_success());
    window.press("What it sent").await;
    window.sees("<b>too small</b>").await;
    window.inspect("editor-hook-caught").await;

    window.click("//option[@value = 'address']").await;
    until("the secret address", async || (window.text_of(HOOK_ADDRESS).await != address).then_some(())).await;
    window.inspect("editor-hook-address").await;
    window.click("//option[@value = 'hmac']").await;
    window.checked().await;
    window.inspect("editor-hook-hmac").await;
}
