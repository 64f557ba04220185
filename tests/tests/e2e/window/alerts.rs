//! A failure alert that is set up in the window reaches the desktop and a webhook.

use reprise_tests::until;
use serde_json::json;

use crate::window::shop::{Shop, order, order_ids};

#[tokio::test]
async fn a_failure_is_announced_on_the_desktop_and_to_a_webhook() {
    let shop = Shop::open(503).await;
    let Shop { window, crm, engine, .. } = &shop;
    let notifications = window.desktop.watch_notifications().await;
    let mut workflow = shop.workflow();
    workflow["alert"] = json!(true);
    engine.publish("orders", workflow.to_string()).await.unwrap();

    window.press("Connections").await;
    window.press("Add a connection").await;
    window.choose("Kind", "Secret").await;
    window.fill("Name", "chat").await;
    window.fill("Value", &crm.url("/chat")).await;
    window.press("Save").await;
    window.press("Settings").await;
    window.choose("Also to Slack, or another webhook", "chat").await;
    window.press("Save").await;
    window.sees("Saved.").await;

    shop.deliver(&order(order_ids(1)[0])).await;
    notifications.include("failed for Order #1001").await;
    let message = until("the webhook", async || crm.records().pop()).await;
    let text = message["text"].as_str().unwrap();
    assert!(text.contains("failed for Order #1001") && text.contains("503"), "{text}");

    window.sees_heading("Latest alerts").await;
    window.inspect("settings").await;
    window.press("“Send orders to the CRM” failed").await;
    window.sees_heading("Failed after 4 tries").await;
}
