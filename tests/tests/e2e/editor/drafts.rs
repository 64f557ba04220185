//! Drafts are never lost, and never land on another workflow.

use reprise_model::{NewWorkflow, PreviewFile, StepStatus, WorkflowState};
use reprise_tests::{Destination, Rig};
use serde_json::json;

use crate::editor::{file, log, publish, save};

async fn draft_files(rig: &Rig, id: &str) -> Vec<String> {
    rig.client.editing(id).await.unwrap().drafts.into_iter().map(|draft| draft.file).collect()
}

#[tokio::test]
async fn an_unfinished_draft_survives_a_crash_and_changes_no_run() {
    let mut rig = Rig::start().await;
    rig.publish(log("published")).await;
    let unfinished = file(log("{{ event.id"));
    assert_eq!(save(&rig, "main", None, 1, unfinished.clone()).await.conflict, None);
    rig.crash().await;
    rig.start_again().await;

    assert_eq!(draft_files(&rig, "main").await, [unfinished]);
    assert!(rig.client.workflow_cards().await.unwrap().items[0].has_draft);
    assert_eq!(rig.finished(rig.begin(json!({})).await).await.row("note").row.summary, "published");
}

#[tokio::test]
async fn a_save_cannot_reach_another_workflows_draft() {
    let rig = Rig::start().await;
    for id in ["a", "b"] {
        rig.publish_as(id, log(id), json!({})).await;
    }
    let of_a = save(&rig, "a", None, 1, file(log("a, edited"))).await;
    let of_b = save(&rig, "b", Some(of_a.draft), 1, file(log("b, edited"))).await;
    publish(&rig, &of_b).await.unwrap();

    assert_eq!(draft_files(&rig, "a").await, [file(log("a, edited"))]);
    assert_eq!(rig.client.workflow("a", None).await.unwrap().version, 1);
    assert_eq!(rig.client.workflow("b", None).await.unwrap().workflow["steps"][0]["message"], "b, edited");
}

#[tokio::test]
async fn saves_from_two_windows_report_the_conflict_and_lose_neither() {
    let rig = Rig::start().await;
    rig.publish(log("published")).await;
    let opened = save(&rig, "main", None, 1, file(log("begun"))).await;
    let first = save(&rig, "main", Some(opened.draft), 1, file(log("first"))).await;
    let second = save(&rig, "main", Some(opened.draft), 1, file(log("second"))).await;
    assert_eq!(first.conflict, None);
    assert!(second.conflict.as_ref().unwrap().contains("Both drafts are kept"));
    assert_eq!(draft_files(&rig, "main").await, [file(log("second")), file(log("first"))]);
    assert_eq!(rig.client.discard_draft("main", opened.draft).await.unwrap_err().status, 409);
    assert_eq!(publish(&rig, &opened).await.unwrap_err().status, 409);

    assert_eq!(publish(&rig, &first).await.unwrap().version, 2);
    let refusal = publish(&rig, &second).await.unwrap_err();
    assert_eq!(refusal.status, 409);
    assert!(refusal.detail.contains("Version 2 was published"), "{refusal}");
    assert_eq!(draft_files(&rig, "main").await, [file(log("second"))]);

    let on_top = save(&rig, "main", Some(second.draft), 2, file(log("second"))).await;
    assert_eq!(publish(&rig, &on_top).await.unwrap().version, 3);
    assert_eq!(rig.client.workflow("main", Some(2)).await.unwrap().workflow["steps"][0]["message"], "first");
    assert!(draft_files(&rig, "main").await.is_empty());
}

#[tokio::test]
async fn errors_block_publishing_and_advice_does_not() {
    let rig = Rig::start().await;
    let wrong = save(&rig, "main", None, 0, file(log("{{ steps.gone.value }}"))).await;
    let refusal = publish(&rig, &wrong).await.unwrap_err();
    assert!(refusal.status == 422 && refusal.detail.contains("There is no step “gone”"), "{refusal}");

    let advised = file(json!([{ "id": "post", "kind": "http_request", "method": "POST", "url": "https://crm.test" }]));
    assert!(!rig.client.check("main", advised.clone()).await.unwrap().findings.is_empty());
    assert_eq!(publish(&rig, &save(&rig, "main", Some(wrong.draft), 0, advised).await).await.unwrap().version, 1);
}

#[tokio::test]
async fn a_new_workflow_gets_an_id_of_its_own_and_runs_only_while_it_is_on() {
    let rig = Rig::start().await;
    rig.connect_shop().await;
    let new = NewWorkflow { name: " Tag big orders! ".to_owned(), ..NewWorkflow::default() };
    let first = rig.client.new_workflow(&new, None).await.unwrap();
    let second = rig.client.new_workflow(&new, None).await.unwrap();
    assert_eq!([&first.workflow, &second.workflow], ["tag-big-orders", "tag-big-orders-2"]);

    rig.deliver("while a draft", json!({ "name": "#1" })).await;
    publish(&rig, &first).await.unwrap();
    for (state, name) in [(WorkflowState::Off, "#2"), (WorkflowState::Archived, "#3"), (WorkflowState::On, "#4")] {
        rig.client.set_workflow_state(&first.workflow, state).await.unwrap();
        rig.deliver(name, json!({ "name": name })).await;
    }
    assert_eq!(rig.runs().await.into_iter().map(|run| run.subject).collect::<Vec<_>>(), ["Order #4"]);

    let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" }).to_string();
    let examples = rig.client.examples(&second.workflow, trigger).await.unwrap().items;
    let subjects: Vec<_> = examples.iter().map(|example| example.subject.as_str()).collect();
    assert_eq!(subjects, ["Order #4", "Order #3", "Order #2", "Order #1", "A sample order"]);
}

#[tokio::test]
async fn a_draft_is_previewed_without_sending_or_recording() {
    let (rig, crm) = (Rig::start().await, Destination::start().await);
    let steps = json!([{
        "id": "big", "kind": "condition", "when": { "left": "{{ event.total }}", "op": ">", "right": 100 },
        "then": [{ "id": "post", "kind": "http_request", "method": "POST", "url": crm.url("/"), "json": { "id": "{{ event.id }}" } }],
        "else": log("small")
    }]);
    let event = r#"{"id":820982911946154509,"total":"404.95"}"#.to_owned();
    let preview = rig.client.preview_file("new", &PreviewFile { file: file(steps), event, shop: None }).await.unwrap();

    let path: Vec<_> = preview.path.iter().map(|mark| (mark.step.as_str(), mark.status)).collect();
    assert_eq!(path, [("big", StepStatus::Succeeded), ("post", StepStatus::Skipped)]);
    assert_eq!(preview.rows[1].sent.as_ref().unwrap().body.as_deref(), Some(r#"{"id":820982911946154509}"#));
    assert!(crm.requests().is_empty() && rig.runs().await.is_empty());
}
