//! Event retries, and the fallback steps that wait for the last of them.

use reprise_model::{OriginKind, RunStatus};
use reprise_tests::{Finished, Reply, until};
use serde_json::{Value, json};

use crate::engine::scene::*;

async fn run_with_retries(scene: &Scene, steps: Value) -> Finished {
    scene.publish_as("main", steps, json!({ "event_retries": { "interval_seconds": 3_600, "times": 2 } })).await;
    scene.run_order().await
}

async fn an_hour_after(scene: &Scene, run: &Finished) -> Finished {
    scene.skip(3_600);
    scene.finished(until("the event retry", async || scene.client.run(run.run.id).await.unwrap().next_run).await).await
}

#[tokio::test]
async fn only_the_items_that_are_safe_to_repeat_are_retried_even_after_a_restart() {
    let mut scene = Scene::start().await;
    let step = scene.post_once_off("crm", [503.into(), Reply::lost_answer(), 422.into(), 200.into()]);
    let run =
        run_with_retries(&scene, json!([with(each_line(json!([step])), json!({ "on_item_failure": "continue" }))]))
            .await;
    scene.crash().await;
    scene.start_again().await;

    let retry = an_hour_after(&scene, &run).await;
    assert_eq!(retry.trace(), ["each failed", "crm[0] succeeded", "crm[1] not_selected", "crm[2] not_selected"]);
    assert_eq!((retry.run.origin.kind, retry.run.event_retry_at), (OriginKind::EventRetry, None));
    assert_eq!(scene.applied(), ["crm b", "crm a"]);
}

#[tokio::test]
async fn a_pending_one_is_started_now_canceled_or_replaced_by_a_resume() {
    let scene = Scene::start().await;
    let first = run_with_retries(&scene, json!([scene.post_once_off("crm", [503])])).await;
    let second = scene.finished(scene.client.start_event_retry(first.run.id).await.unwrap().id).await;
    assert!(second.run.event_retry_at.is_some());
    let third = scene.resume(&second, json!({})).await.unwrap();
    assert_refused(scene.client.start_event_retry(second.run.id).await, 409, "no event retry pending");
    assert_eq!(scene.client.cancel_event_retry(third.run.id).await.unwrap().event_retry_at, None);
    assert_eq!(scene.crm.hits("/crm"), 3);
}

#[tokio::test]
async fn it_uses_the_original_version_when_the_latest_could_repeat_a_write() {
    let scene = Scene::start().await;
    let crm = scene.post_once_off("crm", [503, 200]);
    let run = run_with_retries(&scene, json!([scene.post("tag", [200]), crm])).await;
    scene.publish(json!([scene.post("label", [200]), crm])).await;
    assert_eq!(an_hour_after(&scene, &run).await.run.version, 1);
    assert_eq!(scene.applied(), ["tag", "crm"]);
}

fn with_fallback(scene: &Scene, status: u16, fallback_status: u16) -> Value {
    let fallback = json!([log("why", "{{ error.step }} {{ error.class }}"), scene.post("tell", [fallback_status])]);
    json!([failing(scene.post("crm", [status]), json!({ "retry": false, "fallback": fallback }))])
}

#[tokio::test]
async fn a_fallback_waits_for_the_last_event_retry_and_runs_once_until_a_run_again() {
    let scene = Scene::start().await;
    let first = run_with_retries(&scene, with_fallback(&scene, 503, 200)).await;
    let second = an_hour_after(&scene, &first).await;
    assert!(scene.applied().is_empty());
    let last = an_hour_after(&scene, &second).await;
    assert_eq!((last.run.status, last.run.event_retry_at), (RunStatus::Failed, None));
    assert_eq!(last.row("why").output["message"], "crm not_executed");

    scene.resume(&last, json!({})).await.unwrap();
    assert_eq!(scene.applied(), ["tell"]);
    scene.crm.script("/crm", [422]);
    scene.again(&last).await;
    assert_eq!(scene.applied(), ["tell", "tell"]);
}

#[tokio::test]
async fn after_a_failure_that_is_never_repeated_a_fallback_runs_at_once_and_gets_one_try() {
    let scene = Scene::start().await;
    let run = run_with_retries(&scene, with_fallback(&scene, 422, 503)).await;
    assert_eq!(run.trace(), ["crm failed", "why succeeded", "tell failed"]);
    assert_eq!(run.run.event_retry_at, None);
    scene.resume(&run, json!({})).await.unwrap();
    assert_eq!(scene.crm.hits("/tell"), 1);
}
