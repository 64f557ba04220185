//! An HTTP request is filled in from a curl command, sends a form, and is judged by what its answer says.

use reprise_tests::{Reply, until};
use serde_json::json;

use crate::window::editor::{card, chip, drafted, text_box};
use crate::window::rig::shop::{Shop, order, order_ids};

#[tokio::test]
async fn a_pasted_command_is_sent_and_an_error_inside_a_200_fails_it() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, crm, .. } = &shop;
    let url = crm.script("/notes", [false, true].map(|ok| Reply::from(200).body(json!({ "ok": ok }))));
    window.start_workflow("Notes").await;
    window.add_step("Add a step", "HTTP request").await;
    window.press("Paste a curl command").await;
    window.fill("Command", "wget it").await;
    window.press("Fill in the request").await;
    window.text_of("//*[@role='dialog']//*[@role='alert']").await;
    window.inspect("editor-curl-refused").await;
    let command = format!(
        r#"curl -k {url} -H 'X-Shop: lantern' -H 'Content-Type: application/json' -d '{{"list": 904417356201118001}}'"#
    );
    window.fill("Command", &command).await;
    window.press("Fill in the request").await;
    drafted(engine, "notes", |file| file["steps"][0]["url"] == url).await;
    window.inspect("editor-curl").await;

    window.press("Undo").await;
    drafted(engine, "notes", |file| file["steps"][0]["url"].is_null() && file["steps"][0]["headers"].is_null()).await;
    window.press("Redo").await;
    window.press("More options").await;
    window.press("Add a rule").await;
    window.click(&text_box("Value to check")).await;
    window.pick_value("ok", "Answer › Body › Ok").await;
    window.write("Compare with", "true").await;
    window.tick_box("Any other answer means that nothing was done").await;
    window.text_of(&chip("Value to check", "Answer › Body › Ok")).await;
    window.inspect("editor-succeeded-when").await;
    window.publish(1).await;

    let ids = order_ids(2);
    shop.deliver(&order(ids[0])).await;
    window.press("Runs").await;
    window.open_row(&["Notes", "#1001", "Failed"]).await;
    window.inspect("run-failed-inside-a-200").await;
    shop.deliver(&order(ids[1])).await;
    window.sees_successes("Notes", 1).await;
    let sent = crm.requests().into_iter().filter(|request| request.uri.path() == "/notes");
    let sent: Vec<_> =
        sent.map(|request| json!([request.headers["x-shop"].to_str().unwrap(), request.json()])).collect();
    assert_eq!(sent, vec![json!(["lantern", { "list": ids[0] }]); 2]);

    window.edit_workflow("Notes").await;
    window.click(&card("HTTP request")).await;
    window.press("Change the rule").await;
    window.press("Remove the rule").await;
    let file = drafted(engine, "notes", |file| file["steps"][0]["succeeded_when"].is_null()).await;
    assert_eq!(file["steps"][0].get("otherwise_nothing_done"), None);
}

#[tokio::test]
async fn a_request_sends_one_thing_at_a_time_such_as_a_form() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, crm, .. } = &shop;
    window.edit_workflow("Send orders to the CRM").await;
    window.click(&card("Create CRM order")).await;
    window.press("A file").await;
    window.write("File", "orders.csv").await;
    let file = drafted(engine, "orders", |file| file["steps"][1]["body_file"] == "orders.csv").await;
    assert_eq!(file["steps"][1].get("json"), None);
    window.inspect("editor-send-file").await;

    window.press("A form").await;
    window.press("Add a field").await;
    window.type_keys("order").await;
    window.insert("Fields 1", "name", "Event › Name").await;
    window.inspect("editor-send-form").await;
    window.publish(2).await;
    shop.deliver(&order(order_ids(1)[0])).await;
    let sent = until("the request", async || crm.requests().pop()).await;
    assert_eq!(sent.body, "order=%231001");
}
