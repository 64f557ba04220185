//! Practice mode: a newcomer finds a run of each kind, switches the CRM back on, and gets an order through.

use reprise_client::Client;
use reprise_model::ShopFeed;
use reprise_testbed::desktop::TOKEN;
use reprise_tests::until;
use serde_json::json;

use crate::window::rig::driver::Window;

/// Opens the window, and waits for the opening's last run.
pub async fn after_the_opening() -> Window {
    let window = Window::open(&["--practice"]).await;
    window.sees_heading("Practice mode").await;
    window.sees("Order #1042").await;
    window.inspect("attention").await;
    window.press("Runs").await;
    window.text_of("//main//li[contains(., 'Order #1042')][contains(., 'Failed after 4 tries')]").await;
    window
}

#[tokio::test]
async fn the_practice_shop_fails_and_recovers() {
    let window = after_the_opening().await;
    window.sees("Succeeded on try 3").await;
    window.inspect("runs").await;
    window.open_row(&["Order #1042"]).await;
    window.sees("no tries left").await;
    window.inspect("run").await;

    window.choose("CRM", "Normal").await;
    window.press("Run again").await;
    window.sees("A new run does every step").await;
    window.press("Run again").await;
    window.sees_heading("Succeeded").await;

    window.press("Send an order").await;
    window.sees("Order #1043 was sent.").await;
    window.type_keys("gp").await;
    let mails = window.text_of("//section[@aria-label='Mailbox'][contains(., '#1043')]").await;
    let records = window.text_of("//section[@aria-label='CRM'][contains(., '#1043')]").await;
    for (name, held) in [("#1042", &records), ("#1043", &records), ("#1042 is", &mails), ("#1043 is", &mails)] {
        assert_eq!(held.lines().filter(|line| line.contains(name)).count(), 1, "{name} in {held}");
    }
    assert!(mails.contains("failed for Order #1040"), "{mails}");
    window.text_of("//section[@aria-label='Store']//tr[contains(., '#1043')][contains(., 'in-crm')]").await;
    window.inspect("practice").await;
}

#[tokio::test]
async fn the_opening_leaves_something_on_every_screen() {
    let window = after_the_opening().await;
    window.press("Failure").await;
    window.inspect("runs-filter").await;
    window.press("Permanent").await;
    window.open_row(&["Order #1039", "Restock"]).await;
    window.sees("This product is discontinued.").await;
    window.inspect("run-permanent").await;
    window.press("Back").await;
    window.sees("FailurePermanent").await;
    window.press("Time").await;
    window.press("From … to …").await;
    window.inspect("runs-period").await;
    window.press("Close").await;

    window.press("Needs attention").await;
    window.press("Reviews · 2").await;
    window.sees("Create CRM payment").await;
    window.inspect("reviews").await;

    window.press("Done only once").await;
    window.sees("Uncertain").await;
    window.inspect("operations").await;
    window.open_row(&["Completed", "Settled by a lookup"]).await;
    window.press("Create CRM payment").await;
    window.sees("Only once").await;
    window.inspect("run-lookup").await;

    window.press("Events received").await;
    window.sees("Duplicate").await;
    window.inspect("deliveries").await;

    window.press("Connections").await;
    window.sees("practice-shop.myshopify.com").await;
    window.inspect("connections").await;

    window.press("Search").await;
    window.type_keys("1041").await;
    window.text_of("//*[@role='option'][contains(., 'Succeeded on try 3')]").await;
    window.inspect("palette").await;
}

#[tokio::test]
async fn it_happened_gets_the_order_with_the_lost_answer_through() {
    let window = after_the_opening().await;
    window.choose("CRM", "Normal").await;
    window.press("Practice shop").await;
    let id = window.text_of("//section[@aria-label='CRM']//tr[contains(., '#1040')]/td[1]").await;

    window.press("Needs attention").await;
    window.press("Open the reviews").await;
    window.open_row(&["Order #1040", "Create CRM order"]).await;
    window.press("It happened").await;
    window.fill("The record's id at the other side", &id).await;
    window.press("Save and resume").await;
    window.sees_heading("Succeeded").await;

    window.press("Practice shop").await;
    window
        .text_of(&format!(
            "//section[@aria-label='Mailbox']//tr[contains(., '#1040 is')][contains(., 'is {id} in the CRM')]"
        ))
        .await;
    let records = window.text_of("//section[@aria-label='CRM']").await;
    assert_eq!(records.matches("Order #1040").count(), 1, "{records}");
}

#[tokio::test]
async fn the_screen_sells_ships_and_shows_the_chat_and_the_sheet() {
    let window = after_the_opening().await;
    window.press("Settings").await;
    let url = window.fact("Webhooks arrive at").await.replace("/webhooks/shopify", "");
    let engine = Client::remote(&url, TOKEN).unwrap();
    window.press("Practice shop").await;
    let sheet = window.text_of("//section[@aria-label='Sheet']//code").await;
    let (paid, risky) = (
        json!({ "kind": "shopify_webhook", "topic": "orders/paid" }),
        json!({ "kind": "shopify_change", "records": "orders", "change": "high_risk" }),
    );
    let send = json!({
        "id": "send", "kind": "http_request", "connection": "warehouse", "method": "POST", "url": "/shipments",
        "json": { "order": "{{ event.name }}", "address": "{{ event.shipping_address.city }}" },
    });
    let tell = json!({
        "id": "tell", "kind": "service", "connection": "slack", "action": "post_message",
        "fields": { "channel": "#orders", "text": "{{ order.name }} is high risk" },
    });
    let note = json!({
        "id": "note", "kind": "service", "connection": "sheets", "action": "add_row",
        "fields": { "spreadsheet": sheet, "tab": "Orders", "cells": { "Order": "{{ event.order }}", "Status": "Shipped" } },
    });
    let called = json!({ "kind": "webhook", "secret": "warehouse-calls", "id": "{{ event.parcel }}" });
    for (id, trigger, step) in [("send", paid, send), ("tell", risky, tell), ("note", called, note)] {
        let file = json!({ "format": 1, "name": id, "trigger": trigger, "steps": [step] });
        engine.publish(id, file.to_string()).await.unwrap();
    }
    let is_ready =
        |feed: &ShopFeed| feed.summary.contains("risk") && feed.warnings.is_empty() && feed.worked_at.is_some();
    until("the shop's events", async || engine.feeds().await.unwrap().items.iter().all(is_ready).then_some(())).await;

    window.press("Send a high-risk order").await;
    window
        .text_of("//section[@aria-label='Chat']//tr[contains(., '#orders')][contains(., '#9006 is high risk')]")
        .await;
    window.press("Ship #9006").await;
    window.text_of("//section[@aria-label='Warehouse']//*[@role='alert']").await;
    window.inspect("practice-no-address").await;
    window.fill("When it ships, it calls", &format!("{url}/hooks/note")).await;
    window.press("Ship #9006").await;
    window.click("//section[@aria-label='Sheet']//tr[contains(., '#9006')]/td[. = 'Shipped']").await;
    window.press("Call again about #9006").await;
    window.inspect("practice-shipped").await;
    window.press("Events received").await;
    window.text_of("//main//li[contains(., 'Another system')][contains(., 'Duplicate')]").await;
}
