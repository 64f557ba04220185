//! A preview has no answer to a write that it holds back, and makes no failure up from that.

use reprise_model::RunStatus;
use reprise_tests::{Destination, Rig};
use serde_json::json;

#[tokio::test]
async fn what_a_held_back_write_would_give_is_a_placeholder_and_decides_nothing() {
    let (rig, crm) = (Rig::start().await, Destination::start().await);
    let url = crm.script("/orders", [404]);
    let steps = json!([
        { "id": "post", "title": "Create", "kind": "http_request", "method": "POST", "url": url },
        { "id": "put", "kind": "http_request", "method": "PUT", "url": url, "json": { "id": "{{ steps.post.body.id }}" } },
        { "id": "follow", "kind": "http_request", "method": "PUT", "url": "{{ steps.post.headers.location }}" },
        { "id": "get", "kind": "http_request", "url": url, "query": { "id": "{{ steps.post.body.id }}" } },
        { "id": "each", "kind": "repeat_for_each", "items": "{{ steps.get.body.lines }}", "steps": [] },
        { "id": "if", "kind": "condition", "when": { "left": "{{ steps.post.status }}", "op": "==", "right": 201 },
          "else": [{ "id": "no", "kind": "fail_run", "message": "It was not created" }] },
        { "id": "count", "kind": "key_value", "operation": "count_up", "key": "orders" },
        { "id": "read", "kind": "key_value", "operation": "get", "key": "orders" },
        { "id": "save", "kind": "files", "operation": "save", "name": "list.txt", "content": "{{ steps.read.value }}" },
        { "id": "open", "kind": "files", "operation": "read", "name": "list.txt" },
        { "id": "other", "kind": "key_value", "operation": "get", "key": "returns", "value": 3 },
    ]);
    let preview = rig.preview(steps, json!({})).await;
    assert_eq!(preview.run.status, RunStatus::Succeeded, "{preview:#?}");
    let sent = |step: &str| preview.row(step).sent.clone().unwrap().body.unwrap();
    assert!(sent("put").contains("‹body.id from “Create”›") && sent("save").contains("‹value from “read”›"));
    for step in ["follow", "get", "each", "if"] {
        assert!(preview.row(step).row.summary.starts_with("Cannot be previewed"), "{:?}", preview.row(step));
    }
    assert_eq!((&preview.row("other").output["value"], crm.hits("/orders")), (&json!(3), 0));
}
