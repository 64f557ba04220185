//! Failure alerts.

use reprise_model::{Alert, AlertSettings, Paging, RunStatus, WorkflowState};
use reprise_tests::until;
use serde_json::{Value, json};

use crate::engine::scene::*;

fn to_webhook(secret: &str) -> AlertSettings {
    AlertSettings { email: None, webhook_secret: Some(secret.to_owned()) }
}

async fn with_alerts(replies: &[u16]) -> Scene {
    let scene = Scene::start().await;
    let address = scene.crm.script("/slack", replies.iter().copied());
    scene.connect("slack", json!({ "kind": "secret", "value": address })).await;
    scene.client.save_alert_settings(&to_webhook("slack")).await.unwrap();
    scene
}

async fn alerts(scene: &Scene) -> Vec<Alert> {
    scene.client.alerts(&Paging::default()).await.unwrap().items
}

async fn message(scene: &Scene, number: usize) -> Option<String> {
    let text = |record: &Value| record["text"].as_str().map(str::to_owned);
    Some(until("an alert", async || scene.crm.records().iter().filter_map(text).nth(number)).await)
}

#[tokio::test]
async fn many_failures_give_one_alert_one_of_the_outage_and_then_a_digest() {
    let scene = with_alerts(&[200]).await;
    scene.run(json!([scene.post("quiet", [422])]), order()).await;
    scene.publish_as("main", json!([scene.post_once_off("crm", [503])]), json!({ "alert": true })).await;
    let first = scene.run_order().await;
    for part in ["Order #1042", "503", &format!("reprise://runs/{}", first.run.id)] {
        assert_says(&message(&scene, 0).await, part);
    }
    for _ in 0..12 {
        scene.run_order().await;
    }
    assert_says(&message(&scene, 1).await, "is down");
    scene.skip(15 * 60);
    assert_says(&message(&scene, 2).await, "12 × crm: 503");
    assert_eq!(alerts(&scene).await.len(), 3);
}

#[tokio::test]
async fn an_alert_that_was_not_delivered_outlasts_a_crash() {
    let mut scene = with_alerts(&[503, 200]).await;
    scene.publish_as("main", json!([scene.post("crm", [422])]), json!({ "alert": true })).await;
    scene.run_order().await;
    let undelivered = until("the failed delivery", async || alerts(&scene).await.pop()?.undelivered).await;
    assert!(undelivered.contains("503"));
    scene.crash().await;
    scene.skip(30);
    scene.start_again().await;
    assert_says(&message(&scene, 0).await, "422");
}

#[tokio::test]
async fn an_alert_waits_for_the_last_event_retry_and_not_for_a_later_wait() {
    let scene = with_alerts(&[200]).await;
    let settings = json!({ "alert": true, "event_retries": { "interval_seconds": 3_600, "times": 1 } });
    let going_on = failing(scene.post("crm", [503, 422]), json!({ "retry": false, "then": "continue" }));
    scene.publish_as("main", json!([going_on]), settings.clone()).await;
    let run = scene.run_order().await;
    scene.publish_as("main", json!([going_on, wait("nap", 86_400)]), settings).await;
    let retry = scene.client.start_event_retry(run.run.id).await.unwrap();

    assert_says(&message(&scene, 0).await, &format!("422 Unprocessable Entity\n\nreprise://runs/{}", retry.id));
    scene.until_status(retry.id, RunStatus::Waiting).await;
}

#[tokio::test]
async fn canceling_the_event_retry_that_an_alert_waited_for_raises_it() {
    let scene = with_alerts(&[200]).await;
    let settings = json!({ "alert": true, "event_retries": { "interval_seconds": 3_600, "times": 1 } });
    scene.publish_as("main", json!([scene.post_once_off("crm", [503])]), settings).await;
    scene.client.cancel_event_retry(scene.run_order().await.run.id).await.unwrap();
    assert_says(&message(&scene, 0).await, "canceled: 503");
}

async fn undelivered(scene: &Scene, cause: &str) {
    until(cause, async || alerts(scene).await.pop()?.undelivered.filter(|why| why.contains(cause))).await;
}

#[tokio::test]
async fn a_refused_alert_is_tried_again() {
    let scene = with_alerts(&[403, 200]).await;
    scene.publish_as("main", json!([scene.post("crm", [422])]), json!({ "alert": true })).await;
    scene.run_order().await;
    undelivered(&scene, "403").await;
    scene.skip(30);
    assert_says(&message(&scene, 0).await, "422");
}

#[tokio::test]
async fn an_alert_that_was_given_up_is_sent_once_its_connection_or_the_settings_are_mended() {
    for name in ["slack", "another"] {
        let scene = with_alerts(&[200]).await;
        scene.client.delete_connection("slack").await.unwrap();
        scene.publish_as("main", json!([scene.post("crm", [422])]), json!({ "alert": true })).await;
        scene.run_order().await;
        undelivered(&scene, "no secret named “slack”").await;
        scene.tamper("UPDATE alert_outbox SET tries = 12, due_at = NULL").await;

        scene.connect(name, json!({ "kind": "secret", "value": scene.crm.url("/slack") })).await;
        if name == "another" {
            scene.client.save_alert_settings(&to_webhook(name)).await.unwrap();
        }
        assert_says(&message(&scene, 0).await, "422");
        until("the mark to go", async || alerts(&scene).await[0].undelivered.is_none().then_some(())).await;
        assert_eq!(scene.crm.hits("/slack"), 1);
    }
}

#[tokio::test]
async fn a_test_alert_tells_what_came_of_it_and_is_not_kept() {
    let scene = with_alerts(&[404, 200]).await;
    let test = async || scene.client.test_alert(&to_webhook("slack")).await.unwrap().outcomes.remove(0);
    let (refused, sent) = (test().await, test().await);
    assert_eq!((refused.ok, &*refused.message), (false, "The test alert to the webhook failed: 404 Not Found."));
    assert_eq!((sent.ok, &*sent.message), (true, "A test alert was sent to the webhook."));
    assert_says(&message(&scene, 0).await, "Test alert from Reprise");
    assert_eq!((alerts(&scene).await.len(), scene.crm.hits("/slack")), (0, 2));
    assert_refused(scene.client.test_alert(&AlertSettings::default()).await, 422, "Choose an email address");
}

#[tokio::test]
async fn what_uses_a_connection_is_named() {
    let scene = with_alerts(&[200]).await;
    scene.connect_shop().await;
    scene.connect("key", json!({ "kind": "secret", "value": "made-up-key" })).await;
    scene.connect("drive", json!({ "kind": "folder", "path": scene.data().parent() })).await;
    let list = json!({ "id": "list", "kind": "storage", "connection": "drive", "operation": "list" });
    let keyed = with(scene.post("crm", [200]), json!({ "headers": { "X-Key": "{{ secrets.key }}" } }));
    let query = json!({ "id": "ask", "kind": "shopify_graphql", "document": "{ shop { name } }" });
    let falling_back = failing(scene.post("crm", [200]), json!({ "fallback": [list] }));
    scene.publish_as("archived", json!([list]), json!({})).await;
    scene.client.set_workflow_state("archived", WorkflowState::Archived).await.unwrap();
    scene.publish_as("keyed", json!([keyed]), json!({})).await;
    scene.publish_as("nested", json!([each_line(json!([falling_back]))]), by_hand()).await;
    scene.publish_as("query", json!([query]), by_hand()).await;
    for (name, workflows, alerts) in
        [("slack", "", true), ("key", "keyed", false), ("drive", "nested", false), ("shop", "keyed query", false)]
    {
        let uses = scene.client.connection_uses(name).await.unwrap();
        let ids: Vec<_> = uses.workflows.into_iter().map(|workflow| workflow.id).collect();
        assert_eq!((&*ids.join(" "), uses.alerts), (workflows, alerts), "{name}");
    }
    assert_refused(scene.client.connection_uses("missing").await, 404, "missing");
}
