//! Numbers that JavaScript would round keep every digit as they are viewed, copied, edited and run again.

use fantoccini::key::Key;
use serde_json::json;

use crate::window::rig::shop::Shop;

const EVENT: &str = r#"{"id":820982911946154508,"rate":0.2345678901234568}"#;
const EDITED: &str = r#"{"id":820982911946154508,"rate":0.2345678901234568,"note":"edited"}"#;

#[tokio::test]
async fn the_window_changes_no_digit_of_a_payload() {
    let shop = Shop::open(201).await;
    let Shop { window, crm, engine, .. } = &shop;
    let mut workflow = shop.workflow();
    workflow["steps"][1]["json"] = json!("{{ event }}");
    engine.publish("orders", workflow.to_string()).await.unwrap();
    let paste = format!("{}v", Key::Control);

    shop.deliver(EVENT).await;
    window.open_row(&["Succeeded"]).await;
    window.press("Run again").await;
    window.press("Run again anyway").await;
    window.sees("Runs of this event").await;
    window.sees_heading("Succeeded").await;

    window.click("//*[@role='tab'][. = 'Event']").await;
    window.sees("rate: 0.2345678901234568").await;
    window.click("//code[. = 'id: 820982911946154508']").await;
    window.press("Copy id").await;
    window.press("Edit and run").await;
    assert_eq!(window.value_of("Event").await, EVENT);
    window.fill("Event", &paste).await;
    assert_eq!(window.value_of("Event").await, "820982911946154508");
    window.press("Close").await;

    window.press("Copy all").await;
    window.press("Edit and run").await;
    window.fill("Event", "{ oops").await;
    window.press("Start a new run").await;
    window.sees("line 1 column 3").await;
    window.fill("Event", &paste).await;
    window.type_keys(&format!("{},\"note\":\"edited\"}}", Key::Backspace)).await;
    window.inspect("edit-event").await;
    window.press("Start a new run").await;
    window.sees("Edited and run").await;
    window.sees_heading("Succeeded").await;

    let bodies: Vec<_> = crm.requests().into_iter().map(|request| request.body).collect();
    assert_eq!(bodies, [EVENT, EVENT, EDITED]);
}
