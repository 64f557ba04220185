//! Failure alerts.

use reprise_model::{Alert, Paging, RunStatus};
use reprise_tests::until;
use serde_json::{Value, json};

use crate::engine::scene::*;

async fn with_alerts(replies: &[u16]) -> Scene {
    let scene = Scene::start().await;
    let address = scene.crm.script("/slack", replies.iter().copied());
    scene.connect("slack", json!({ "kind": "secret", "value": address })).await;
    scene
        .client
        .save_alert_settings(&serde_json::from_value(json!({ "webhook_secret": "slack" })).unwrap())
        .await
        .unwrap();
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
async fn an_outage_gives_one_alert_and_then_a_digest() {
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
    scene.skip(15 * 60);
    assert_says(&message(&scene, 1).await, "12 × crm: 503");
    assert_eq!(alerts(&scene).await.len(), 2);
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
