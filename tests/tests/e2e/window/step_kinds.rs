//! Every kind of step works inside the desktop app, and says on the run's page what it did.

use std::fs;
use std::path::PathBuf;

use libunftp::ServerBuilder;
use reprise_practice::Practice;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use unftp_sbe_fs::Filesystem;

use crate::window::rig::shop::{Shop, order, order_ids};

#[tokio::test]
async fn a_function_needs_no_second_program() {
    let shop = Shop::open(201).await;
    let Shop { window, crm, engine, .. } = &shop;
    let mut workflow = shop.workflow();
    workflow["steps"][0] = json!({
        "id": "points", "title": "Work out the points", "kind": "function", "input": "{{ event }}",
        "code": "export default (order) => ({ order: order.id, points: Math.floor(order.total_price / 10) })",
    });
    workflow["steps"][1]["json"] = json!("{{ steps.points }}");
    engine.publish("orders", workflow.to_string()).await.unwrap();
    let id = order_ids(1)[0];

    shop.deliver(&order(id)).await;
    window.open_row(&["Succeeded"]).await;
    window.press("Work out the points").await;
    window.sees("points: 14").await;
    assert_eq!(crm.records(), [json!({ "order": id.to_string(), "points": 14 })]);
}

#[tokio::test]
async fn each_of_the_seventeen_kinds_shows_what_it_did() {
    let shop = Shop::empty().await;
    let Shop { window, crm, engine, .. } = &shop;
    let practice = Practice::start(engine.clone(), shop.address).await.unwrap();
    let outside = shop.folder.path().join("outside");
    fs::create_dir(&outside).unwrap();
    let port = ftp_server(outside.clone()).await;
    let supplier = json!({ "kind": "ftp", "host": "127.0.0.1", "port": port, "security": "none", "username": "shop" });
    for (name, settings) in [("archive", json!({ "kind": "folder", "path": outside })), ("supplier", supplier)] {
        engine.save_connection(name, &serde_json::from_value(settings).unwrap()).await.unwrap();
    }
    let mut workflow = shop.workflow();
    workflow["trigger"] = json!({ "kind": "manual" });
    engine.publish("orders", workflow.to_string()).await.unwrap();
    let steps = steps(&crm.url("/points"));
    let mut workflow = shop.workflow();
    workflow["name"] = json!("Do one of everything");
    workflow["steps"] = steps.iter().map(|(step, _)| step.clone()).collect();
    engine.publish("everything", workflow.to_string()).await.unwrap();

    practice.send_order().await.unwrap();
    window.open_row(&["Do one of everything", "Failed"]).await;
    window.sees("That was all of them").await;
    window.inspect("kinds").await;
    for (step, words) in steps.iter().rev().skip(1) {
        let row = format!("//button[.//strong = {}]", step["title"]);
        window.enter(&row).await;
        window.text_of(&format!("{row}/following-sibling::div[contains(., \"{words}\")]")).await;
        window.inspect(&format!("kind-{}", step["kind"].as_str().unwrap())).await;
        window.enter(&row).await;
    }

    for file in ["receipt.txt", "packing-slip.txt"] {
        assert_eq!(fs::read_to_string(outside.join(file)).unwrap(), "Order #1038");
    }
    assert!(practice.state().mails.iter().any(|mail| mail.subject == "Thank you for #1038"));
}

/// A step of each kind, with words that its opened row must show.
fn steps(url: &str) -> [(Value, &'static str); 17] {
    let order = "{{ event.admin_graphql_api_id }}";
    let step = |kind: &str, title: &str, mut fields: Value, words| {
        (fields["id"], fields["kind"], fields["title"]) = (kind.into(), kind.into(), title.into());
        (fields, words)
    };
    let note = |id| json!([{ "id": id, "kind": "log", "message": "Seen." }]);
    let when = json!({ "all": [{ "left": "{{ event.total_price }}", "op": ">", "right": "100" }] });
    let query = "query ($id: ID!) { order(id: $id) { name displayFinancialStatus } }";
    let script = "{% action 'add_tags', id: event.admin_graphql_api_id, tags: 'scripted' %}Tagged {{ event.name }}";
    let code = "export default (order) => { console.log('Counting', order.name); return order.line_items.length }";
    [
        step("log", "Note the order", json!({ "message": "Order {{ event.name }} is in." }), "Order #1038 is in."),
        step("condition", "Total above 100?", json!({ "when": when, "then": note("big") }), "148.45 > 100"),
        step(
            "repeat_for_each",
            "For each line",
            json!({ "items": "{{ event.line_items }}", "steps": note("line") }),
            "3 items",
        ),
        step("wait", "Wait a moment", json!({ "seconds": 1 }), "1 s"),
        step(
            "http_request",
            "Award the points",
            json!({ "method": "POST", "url": url, "json": { "points": 14 } }),
            "points: 14",
        ),
        step(
            "shopify_graphql",
            "Read the order",
            json!({ "document": query, "variables": { "id": order } }),
            "AUTHORIZED",
        ),
        step(
            "action",
            "Tag the order",
            json!({ "action": "add_tags", "fields": { "id": order, "tags": "vip" } }),
            "vip",
        ),
        step("liquid_script", "Tag it by script", json!({ "script": script }), "Tagged #1038"),
        step("function", "Count the lines", json!({ "code": code, "input": "{{ event }}" }), "Counting #1038"),
        step("key_value", "Count the orders", json!({ "operation": "count_up", "key": "orders-seen" }), "orders-seen"),
        step(
            "files",
            "Write the receipt",
            json!({ "operation": "save", "name": "receipt.txt", "content": "Order {{ event.name }}" }),
            "receipt.txt",
        ),
        step("download_file", "Fetch the price list", json!({ "url": url, "name": "prices.json" }), "prices.json"),
        step(
            "storage",
            "Archive the receipt",
            json!({ "connection": "archive", "operation": "put", "path": "receipt.txt", "file": "receipt.txt" }),
            "receipt.txt",
        ),
        step(
            "file_transfer",
            "Send the packing slip",
            json!({ "connection": "supplier", "operation": "upload", "path": "packing-slip.txt", "file": "receipt.txt" }),
            "packing-slip.txt",
        ),
        step(
            "send_email",
            "Thank the customer",
            json!({
                "connection": "mail", "to": "{{ event.email }}", "subject": "Thank you for {{ event.name }}",
                "text": "Your tea is on its way.", "attachments": ["receipt.txt"],
            }),
            "Your tea is on its way.",
        ),
        step("start_workflow", "Hand it to the CRM", json!({ "workflow": "orders" }), "Open the run that it started"),
        step("fail_run", "Stop here", json!({ "message": "That was all of them." }), "That was all of them."),
    ]
}

/// Serves a folder to anyone, and returns the port.
async fn ftp_server(folder: PathBuf) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let folder = folder.clone();
            let server = ServerBuilder::new(Box::new(move || Filesystem::new(&folder).unwrap()));
            tokio::spawn(server.build().unwrap().service(socket));
        }
    });
    port
}
