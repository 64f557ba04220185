//! Versions, their differences, and exports.

use reprise_model::{FilePair, Piece, RunStatus, StepStatus};
use reprise_tests::Rig;
use serde_json::{Value, json};

use crate::editor::{file, publish, save};

#[tokio::test]
async fn opening_and_saving_every_kind_and_field_changes_nothing() {
    let rig = Rig::start().await;
    rig.connect_shop().await;
    let folder = tempfile::tempdir().unwrap();
    let server = json!({ "host": "127.0.0.1", "port": 1, "security": "none" });
    for (name, mut settings) in [
        ("crm", json!({ "kind": "secret", "value": "the-crm-token" })),
        ("bucket", json!({ "kind": "folder", "path": folder.path() })),
        ("mail", json!({ "kind": "smtp", "from": "shop@shop.test" })),
        ("ftp", json!({ "kind": "ftp", "username": "shop", "password": "the-ftp-password" })),
    ] {
        if matches!(name, "mail" | "ftp") {
            settings.as_object_mut().unwrap().extend(server.as_object().unwrap().clone());
        }
        rig.connect(name, settings).await;
    }
    rig.publish_as("orders", json!([]), json!({})).await;
    rig.client.publish("all", include_str!("every-kind.json")).await.unwrap();

    let opened = rig.client.editing("all").await.unwrap().published.unwrap();
    let saved = publish(&rig, &save(&rig, "all", None, 1, opened.clone()).await).await.unwrap();
    assert_eq!(saved.file, opened);
    assert_eq!(opened.matches("820982911946154509").count(), 3);

    let versions = rig.client.workflow_versions("all").await.unwrap().items;
    let authors: Vec<_> = versions.iter().map(|entry| (entry.version, entry.author.as_deref())).collect();
    assert_eq!(authors, [(2, Some("The owner")), (1, Some("admin"))]);
}

#[tokio::test]
async fn versions_compare_in_words() {
    let rig = Rig::start().await;
    let log = |id: &str| json!({ "id": id, "kind": "log", "message": "Hello" });
    let crm = |tries: Value, code: &str| json!({ "id": "sum", "title": "Add up", "kind": "function", "code": code, "if_it_fails": { "extra_tries": tries } });
    let big = |amount: u32| json!({ "id": "big", "kind": "condition", "when": { "left": "{{ event.total }}", "op": ">", "right": amount } });
    let before = file(json!([log("a"), log("b"), crm(Value::Null, "one\ntwo"), big(100), log("gone")]));
    let after = file(json!([log("b"), crm(5.into(), "one\n2"), log("new"), big(200), log("a")]));
    let after = after.replace("orders/create", "orders/paid");

    let differences = rig.client.compare(&FilePair { before, after }).await.unwrap().items;
    let lines: Vec<_> = differences.iter().map(|it| format!("{} · {}", it.subject, it.words)).collect();
    let expected = [
        "Workflow · Trigger: When an order is created → When an order is paid",
        "Add up · Code, from line 2: two → 2",
        "Add up · Extra tries: 3 → 5",
        "new · Added",
        "big · Rules: {{ event.total }} > 100 → {{ event.total }} > 200",
        "a · Moved",
        "gone · Removed",
    ];
    assert_eq!(lines, expected);
}

#[tokio::test]
async fn an_export_holds_no_secret_and_can_be_imported() {
    let rig = Rig::start().await;
    rig.connect("crm", json!({ "kind": "secret", "value": "the-saved-token" })).await;
    rig.publish(json!([{
        "id": "get", "kind": "http_request", "url": "https://crm.test/the-saved-token",
        "headers": { "Authorization": "Bearer the-typed-token", "X-Token": "{{ secrets.crm }}", "Accept": "text/csv" }
    }]))
    .await;
    let exported = rig.client.export_workflow("main").await.unwrap();
    let text = String::from_utf8_lossy(&exported);
    assert!(!text.contains("the-saved-token") && !text.contains("the-typed-token"), "{text}");
    assert!(text.contains("{{ secrets.crm }}") && text.contains("text/csv"), "{text}");
    rig.client.publish("copy", exported.clone()).await.unwrap();

    let draft = rig.client.editing("main").await.unwrap().published.unwrap().replace("text/csv", "text/plain");
    assert_eq!(rig.client.export_file(draft).await.unwrap(), text.replace("text/csv", "text/plain"));
}

#[tokio::test]
async fn runs_show_in_the_list_on_the_steps_and_as_a_path() {
    let rig = Rig::start().await;
    rig.publish(json!([{
        "id": "each", "kind": "repeat_for_each", "items": "{{ event.items }}", "on_item_failure": "continue",
        "steps": [{ "id": "count", "kind": "key_value", "operation": "get", "key": "{{ item }}" }]
    }]))
    .await;
    let failed = rig.finished(rig.begin(json!({ "items": ["a", "", "b"] })).await).await.run.id;
    rig.finished(rig.begin(json!({ "items": ["a"] })).await).await;

    let card = rig.client.workflow_cards().await.unwrap().items.remove(0);
    assert_eq!(card.recent, [RunStatus::Failed, RunStatus::Succeeded]);
    assert_eq!(card.last_failure.unwrap().id, failed);
    let health = rig.client.step_health("main").await.unwrap().items;
    assert_eq!(health.iter().find(|it| it.step == "count").map(|it| (it.failed, it.ran)), Some((1, 2)));
    let mark = rig.client.run_path(failed).await.unwrap().path.pop().unwrap();
    assert_eq!((mark.status, mark.summary.as_str()), (StepStatus::Failed, "Failed for 1 of 3 items"));
    let outputs = rig.client.run_outputs(failed).await.unwrap().items;
    assert!(outputs.iter().any(|output| output.label == "each" && output.value == r#"{"count":3}"#), "{outputs:?}");
}

async fn message_changes(rig: &Rig, before: &str, after: &str) -> Vec<String> {
    let [before, after] = [before, after].map(|text| file(json!([{ "id": "say", "kind": "log", "message": text }])));
    let mark = |piece: Piece| match piece {
        Piece::Same(text) => text,
        Piece::Removed(text) => format!("[-{text}-]"),
        Piece::Added(text) => format!("[+{text}+]"),
    };
    let differences = rig.client.compare(&FilePair { before, after }).await.unwrap().items;
    let marked = differences.into_iter().map(|difference| difference.marked.unwrap());
    marked.map(|text| format!("{}: {}", text.label, text.pieces.into_iter().map(mark).collect::<String>())).collect()
}

#[tokio::test]
async fn every_change_in_a_text_is_shown_word_by_word() {
    let rig = Rig::start().await;
    let before = "Dear customer,\n\nyour order ships in 3 days.\n\nKind regards\nThe shop";
    let after = "Dear Zoë,\n\nyour order ships in 5 days.\n\nBest wishes\nThe shop";
    let expected = [
        "Message, from line 1: Dear [-customer-][+Zoë+],",
        "Message, from line 3: your order ships in [-3-][+5+] days.",
        "Message, from line 5: [-Kind regards-][+Best wishes+]",
    ];
    assert_eq!(message_changes(&rig, before, after).await, expected);

    let long = |first: &str, last: &str| format!("{first} {}{last}\nBye", "größer ".repeat(60));
    let [change] = message_changes(&rig, &long("Pay", "10"), &long("Refund", "100")).await.try_into().unwrap();
    assert!(change.contains("[-Pay-][+Refund+] größer") && change.ends_with("größer [-10-][+100+]"), "{change}");
    assert!(change.contains('…') && change.chars().count() < 200, "{change}");
    assert_eq!(message_changes(&rig, "Hello", "Hello ").await, ["Message: Hello[+ +]"]);
}

#[tokio::test]
async fn an_old_version_is_read_field_by_field() {
    let rig = Rig::start().await;
    let nap = json!({ "id": "nap", "title": "Give it time", "kind": "wait", "seconds": 5_400 });
    let big = json!({ "id": "big", "kind": "condition", "when": { "left": "{{ event.total }}", "op": ">", "right": 100 },
                      "then": [nap] });
    rig.publish(json!([big])).await;
    rig.publish(json!([])).await;
    let [_, _, nap] = rig.client.version_in_words("main", 1).await.unwrap().items.try_into().unwrap();
    let facts: Vec<_> = nap.facts.iter().map(|fact| format!("{}: {}", fact.label, fact.value)).collect();
    assert_eq!((nap.title.as_str(), nap.within.as_deref()), ("Give it time", Some("If yes, under “big”")));
    assert_eq!(facts, ["Kind: Wait", "Wait for: 1 hour and 30 minutes"]);
    assert_eq!(rig.client.version_in_words("main", 3).await.unwrap_err().status, 404);
}
