//! What people really type into the editor is understood, or stops the publishing with a word on its field.

use serde_json::json;

use super::{card, drafted, labelled};
use crate::window::rig::shop::Shop;

#[tokio::test]
async fn a_comma_in_a_number_is_asked_about_and_tags_are_compared_whole() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, crm, .. } = &shop;
    let mut workflow = shop.workflow();
    let when = json!({ "all": [{ "left": "{{ event.tags }}", "op": "contains", "right": "vip" }] });
    workflow["steps"] = json!([
        { "id": "vip", "title": "A regular?", "kind": "condition", "when": when },
        { "id": "wait", "title": "Pause", "kind": "wait", "seconds": 3600 },
        { "id": "credit", "title": "Give credit", "kind": "http_request", "method": "PUT", "url": crm.url("/credit"), "json": { "amount": 5 } },
        { "id": "if", "title": "Was it taken?", "kind": "condition", "when": { "left": "{{ steps.credit.status }}", "op": "==", "right": "200" } },
        { "id": "confirm", "title": "Confirm it", "kind": "http_request", "method": "PUT", "url": crm.url("/credit"), "json": { "id": "{{ steps.credit.body.id }}" } },
    ]);
    engine.publish("orders", workflow.to_string()).await.unwrap();
    window.edit_workflow("Send orders to the CRM").await;

    window.click(&card("A regular?")).await;
    window.sees("also finds vip in ex-vip").await;
    window.inspect("editor-tags").await;
    window.press("Use “has any of”").await;
    drafted(engine, "orders", |file| file["steps"][0]["when"]["all"][0]["op"] == "has_any").await;

    window.click(&card("Pause")).await;
    window.replace("//aside//input[@inputmode = 'decimal']", "1 500").await;
    window.sees("“1 500 hours”").await;
    window.replace("//aside//input[@inputmode = 'decimal']", ",5").await;
    drafted(engine, "orders", |file| file["steps"][1]["seconds"] == 1800).await;

    window.click(&card("Give credit")).await;
    window.replace(&labelled("Data 1"), "1,500").await;
    window.sees("nothing between its thousands").await;
    window.inspect("editor-comma").await;
    window.press("Publish").await;
    window
        .text_of("//*[@role='dialog'][contains(., 'nothing between its thousands')]//button[@type='submit'][@disabled]")
        .await;
    window.press("Close").await;
    window.replace(&labelled("Data 1"), "1500").await;
    window.publish(3).await;
    assert_eq!(engine.workflow("orders", None).await.unwrap().workflow["steps"][2]["json"]["amount"], 1500);

    window.press("Preview").await;
    window.sees("Some steps go by a result that only a real run has.").await;
    window.sees("‹body.id from “Give credit”›").await;
    window.click("//summary[contains(., 'Was it taken?')]").await;
    window.inspect("editor-placeholder").await;
}
