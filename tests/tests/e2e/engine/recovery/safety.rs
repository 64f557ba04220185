//! "Safe" has one meaning, in Needs attention, in a job's plan, and in what the job then does.

use reprise_model::*;
use reprise_tests::{Finished, Reply, until};
use serde_json::{Value, json};

use crate::engine::scene::*;

/// Checks that the screens agree, and that a job takes as many as they call safe. Returns that number.
async fn retry_the_safe(scene: &Scene) -> u32 {
    let listed: u32 = scene.client.attention().await.unwrap().causes.iter().map(|cause| cause.counts.safe).sum();
    let job = json!({ "filter": { "status": "failed" } });
    let plan = scene.client.retry_plan(&serde_json::from_value(job.clone()).unwrap()).await.unwrap();
    let done = scene.finished_job(&scene.start_job(with(job, json!({ "kind": "retry" }))).await).await;
    assert_eq!((plan.safe, done.succeeded + done.failed), (listed, listed));
    listed
}

async fn counts(scene: &Scene) -> CauseCounts {
    scene.client.attention().await.unwrap().causes[0].counts
}

async fn edit_and_run(scene: &Scene, run: &Finished, event: Value) -> Finished {
    let edited = EditedEvent { event: serde_json::value::to_raw_value(&event).unwrap() };
    scene.finished(scene.client.run_edited(run.run.id, &edited, None).await.unwrap().id).await
}

#[tokio::test]
async fn an_uncertain_write_that_is_harmless_to_repeat_is_safe_everywhere() {
    let scene = Scene::start().await;
    let put = with(scene.post_once_off("crm", [502, 502, 200]), json!({ "method": "PUT" }));
    scene.run(json!([put]), order()).await;
    scene.run_order().await;
    assert_eq!(counts(&scene).await, CauseCounts { total: 2, safe: 2, ..Default::default() });
    assert_eq!((retry_the_safe(&scene).await, scene.reviews().await.len()), (2, 0));
}

#[tokio::test]
async fn a_key_makes_it_safe_for_a_day() {
    let scene = Scene::start().await;
    let keyed = json!({ "idempotency_header": "Idempotency-Key" });
    scene.run(json!([with(scene.post_once_off("crm", [Reply::lost_answer()]), keyed)]), order()).await;
    assert_eq!(counts(&scene).await.safe, 1);
    scene.skip(86_400);
    assert_eq!((retry_the_safe(&scene).await, counts(&scene).await.needs_review), (0, 1));
}

#[tokio::test]
async fn a_key_does_not_cover_what_was_done_before_a_run_again() {
    let scene = Scene::start().await;
    let keyed = json!({ "idempotency_header": "Idempotency-Key" });
    let step = with(scene.post_once_off("crm", [200.into(), Reply::lost_request(), 200.into()]), keyed);
    let run = scene.run(json!([step]), order()).await;
    scene.again(&run).await;
    assert_eq!((retry_the_safe(&scene).await, counts(&scene).await.would_repeat), (0, 1));
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn what_the_latest_version_could_repeat_is_safe_only_on_the_original() {
    let scene = Scene::start().await;
    scene.run(json!([scene.post("refund", [200]), scene.post("crm", [422])]), order()).await;
    assert_eq!(counts(&scene).await.safe, 1);
    scene.publish(json!([scene.post("renamed", [200]), scene.post("crm", [200])])).await;
    assert_eq!((retry_the_safe(&scene).await, counts(&scene).await.safe_on_original), (0, 1));
}

#[tokio::test]
async fn an_answer_from_before_a_run_again_does_not_cover_a_step_that_is_renamed_or_moved() {
    let scene = Scene::start().await;
    let refund = scene.post_once_off("refund", [Reply::lost_answer(), 422.into(), 200.into()]);
    let again = scene.again(&scene.run(json!([refund]), order()).await).await;
    scene.review(json!({ "outcome": "happened" })).await;
    assert_eq!(counts(&scene).await.safe, 1);

    let in_a_loop = json!({ "id": "each", "kind": "repeat_for_each", "items": [1], "steps": [refund] });
    for changed in [with(refund, json!({ "id": "renamed" })), in_a_loop] {
        scene.publish(json!([changed])).await;
        assert_eq!(scene.plan(&again).await.repeats.len(), 1, "{changed}");
        assert_eq!(retry_the_safe(&scene).await, 0);
    }
    assert_eq!(scene.applied(), ["refund"]);
}

#[tokio::test]
async fn a_step_that_was_moved_before_the_run_again_that_did_it_is_not_repeated() {
    let scene = Scene::start().await;
    let refund = scene.post("refund", [200]);
    let run = scene.run(json!([refund]), order()).await;
    let always = json!({ "left": "a", "op": "==", "right": "a" });
    let moved = json!({ "id": "always", "kind": "condition", "when": always, "then": [refund] });
    scene.publish(json!([moved, scene.post("crm", [422, 200])])).await;
    scene.again(&run).await;
    assert_eq!(retry_the_safe(&scene).await, 1);
    assert_eq!(scene.applied(), ["refund", "refund", "crm"]);
}

#[tokio::test]
async fn a_resume_that_may_take_the_other_side_from_an_earlier_pass_is_not_safe() {
    let scene = Scene::start().await;
    let replies = [Reply::from(200).body("no"), 503.into(), Reply::from(200).body("yes")];
    let read = json!({ "id": "stock", "kind": "http_request", "url": scene.crm.script("/stock", replies) });
    let steps = json!([
        failing(read, json!({ "retry": false, "then": "continue" })),
        { "id": "in_stock", "kind": "condition", "when": { "left": "{{ steps.stock.body }}", "op": "==", "right": "yes" },
          "then": [scene.post("ship", [200])],
          "else": [scene.post_once_off("refund", [Reply::lost_answer(), 429.into()])] },
    ]);
    let again = scene.again(&scene.run(steps, order()).await).await;
    scene.review(json!({ "outcome": "happened" })).await;
    assert_eq!((retry_the_safe(&scene).await, counts(&scene).await.would_repeat), (0, 1));
    assert!(scene.plan(&again).await.repeats[0].ends_with("the other side's steps may happen as well."));
    assert_eq!(scene.applied(), ["refund"]);
}

#[tokio::test]
async fn a_failed_run_again_of_finished_work_is_not_safe() {
    let scene = Scene::start().await;
    let done = scene.run(json!([scene.post_once_off("refund", [200, 503, 200])]), order()).await;
    let again = scene.again(&done).await;
    assert_eq!((retry_the_safe(&scene).await, counts(&scene).await.would_repeat), (0, 1));
    assert_eq!(scene.plan(&again).await.repeats, ["“refund” has already happened, and would happen again."]);
    assert_eq!(scene.applied(), ["refund"]);
}

#[tokio::test]
async fn an_edited_run_is_linked_to_its_original_and_clears_it() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [422, 200])]), json!({ "id": 1 })).await;
    let edited = edit_and_run(&scene, &run, json!({ "id": 2 })).await;
    assert_eq!((edited.run.status, edited.run.edited), (RunStatus::Succeeded, true));
    assert_eq!(scene.client.run_overview(run.run.id).await.unwrap().chain.len(), 2);
    assert_eq!(scene.client.run_event(run.run.id).await.unwrap(), r#"{"id":1}"#);
    assert_eq!((scene.client.attention().await.unwrap().total, retry_the_safe(&scene).await), (0, 0));
    assert_eq!(scene.crm.records().iter().map(|record| &record["order"]).collect::<Vec<_>>(), [2]);
}

#[tokio::test]
async fn the_resume_of_an_edited_run_keeps_to_the_edited_event() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [422, 422, 200])]), json!({ "id": 1 })).await;
    edit_and_run(&scene, &run, json!({ "id": 2 })).await;
    assert_eq!((retry_the_safe(&scene).await, &scene.crm.records()[0]["order"]), (1, &json!(2)));
}

#[tokio::test]
async fn a_run_whose_fallback_did_the_work_is_not_safe() {
    for (does_work, safe) in [(true, 0), (false, 1)] {
        let scene = Scene::start().await;
        let fallback = if does_work { scene.post("second", [200]) } else { log("tell", "It failed") };
        scene.run(json!([failing(scene.post("first", [422, 200]), json!({ "fallback": [fallback] }))]), order()).await;
        assert_eq!((retry_the_safe(&scene).await, scene.applied().len()), (safe, 1));
    }
}

#[tokio::test]
async fn a_run_stops_being_safe_when_another_events_run_does_its_once_only_fallback() {
    let scene = Scene::start().await;
    let fallback = once(scene.post("second", [422, 200]), json!({}));
    scene.run(json!([failing(scene.post("first", [422]), json!({ "fallback": [fallback] }))]), order()).await;
    assert_eq!(counts(&scene).await.safe, 1);
    scene.run_order().await;
    assert_eq!((retry_the_safe(&scene).await, counts(&scene).await.would_repeat), (0, 2));
}

#[tokio::test]
async fn a_fallback_can_wait_until_the_write_is_known_not_to_have_happened() {
    for (reply, outcome, paid) in
        [(Reply::lost_answer(), "happened", "first"), (Reply::lost_request(), "did_not_happen", "second")]
    {
        let scene = Scene::start().await;
        let section = json!({ "fallback": [scene.post("second", [200])], "fallback_after": "review" });
        let run = scene.run(json!([failing(scene.post("first", [reply, 422.into()]), section)]), order()).await;
        assert_eq!(scene.crm.hits("/second"), 0);
        scene.review(json!({ "outcome": outcome })).await;
        scene.resume(&run, json!({})).await.unwrap();
        assert_eq!(scene.applied(), [paid]);
    }
}

#[tokio::test]
async fn a_condition_stands_once_anything_beneath_it_may_have_written() {
    for (half_is_a_write, applied) in [(true, "half"), (false, "whole")] {
        let scene = Scene::start().await;
        let url = scene.crm.script("/tier", [503.into(), Reply::from(200).body(json!({ "vip": "yes" }))]);
        let read = json!({ "id": "tier", "kind": "http_request", "url": url });
        let fork = json!({
            "id": "fork", "kind": "condition", "when": { "left": "{{ steps.tier.body.vip }}", "op": "==", "right": "yes" },
            "then": [scene.post("whole", [200])],
            "else": [if half_is_a_write { scene.post("half", [200]) } else { log("half", "Nothing") }],
        });
        let steps = json!([failing(read, json!({ "retry": false, "then": "continue" })), fork]);
        scene.publish_as("main", steps, json!({ "event_retries": { "interval_seconds": 60, "times": 1 } })).await;
        scene.run_order().await;
        scene.skip(60);
        let retry = until("the event retry", async || scene.runs().await.get(1).cloned()).await;
        assert_eq!(scene.finished(retry.id).await.run.status, RunStatus::Succeeded);
        assert_eq!(scene.applied(), [applied]);
    }
}
