//! Needs attention.

use reprise_model::{Attention, CauseCounts, Dismiss, NewNote, NextMove, RetryPlan, RunStatus};
use reprise_tests::Reply;
use serde_json::json;

use crate::engine::scene::*;

async fn attention(scene: &Scene) -> Attention {
    scene.client.attention().await.unwrap()
}

fn refusing(message: &str) -> Reply {
    Reply::from(422).body(json!({ "error": message }))
}

#[tokio::test]
async fn failures_are_grouped_by_cause_and_leave_once_their_work_is_done() {
    let scene = Scene::start().await;
    let replies = [
        refusing("No customer 17 (a@example.com)"),
        refusing("No customer 845217 (b@example.com)"),
        503.into(),
        503.into(),
        503.into(),
        Reply::lost_answer(),
        200.into(),
    ];
    scene.publish(json!([scene.post_once_off("crm", replies)])).await;
    for _ in 0..6 {
        scene.run_order().await;
    }
    let before = attention(&scene).await;
    let split: Vec<_> = before.causes.iter().map(|cause| (cause.counts.safe, cause.counts.needs_review)).collect();
    assert_eq!((before.total, before.open_reviews, split), (6, 1, vec![(0, 1), (3, 0), (2, 0)]));
    assert_eq!((before.causes[1].sparkline.iter().sum::<u32>(), &before.causes[1].recovered), (3, &None));

    scene.run_order().await;
    let outage = attention(&scene).await.causes.remove(1);
    assert!(outage.recovered.is_some());
    let job = scene.start_job(json!({ "kind": "retry", "filter": { "cause": outage.id } })).await;
    assert_eq!((scene.finished_job(&job).await.succeeded, job.counts.total), (3, 3));
    scene.review(json!({ "outcome": "happened" })).await;
    let after = attention(&scene).await;
    assert_eq!((after.total, after.causes.len(), after.causes[0].counts.safe), (3, 2, 1));
}

#[tokio::test]
async fn a_chain_counts_once_and_stays_while_its_resume_is_going_or_canceled() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [422, 422, 200]), wait("nap", 3_600)]), order()).await;
    scene.resume(&run, json!({})).await.unwrap();
    let resumed = scene.client.resume(run.run.id, &Default::default(), None).await.unwrap().id;
    scene.until_status(resumed, RunStatus::Waiting).await;
    assert_eq!(
        attention(&scene).await.causes[0].counts,
        CauseCounts { total: 1, in_progress: 1, ..Default::default() }
    );
    scene.client.cancel_run(resumed).await.unwrap();
    assert_eq!(attention(&scene).await.causes[0].counts, CauseCounts { total: 1, safe: 1, ..Default::default() });
}

#[tokio::test]
async fn runs_that_wait_on_one_operations_review_all_need_it() {
    let scene = Scene::start().await;
    let once = json!({ "once": { "action": "create", "key": "{{ event.id }}" } });
    scene.run(json!([with(scene.post("crm", [Reply::lost_answer()]), once)]), order()).await;
    scene.run_order().await;
    let found = attention(&scene).await;
    assert_eq!((found.open_reviews, found.causes.iter().map(|cause| cause.counts.needs_review).sum::<u32>()), (1, 2));
}

#[tokio::test]
async fn a_dismissal_leaves_its_note_and_spares_what_failed_since() {
    let scene = Scene::start().await;
    let seen = scene.run(json!([scene.post("crm", [422])]), order()).await;
    let cause = attention(&scene).await.causes.remove(0);
    let unseen = scene.run_order().await;
    scene.client.add_note(seen.run.id, &NewNote { text: "Asked the CRM".to_owned() }).await.unwrap();
    let dismiss =
        Dismiss { cause: Some(cause.id), runs: None, until: Some(cause.last_at), note: Some("A test order".into()) };
    assert_eq!(scene.client.dismiss(&dismiss).await.unwrap().runs, 1);

    let overview = scene.client.run_overview(seen.run.id).await.unwrap();
    let notes: Vec<_> = overview.notes.iter().map(|note| (note.text.as_str(), note.dismissal)).collect();
    assert_eq!((notes, overview.needs_attention), (vec![("Asked the CRM", false), ("A test order", true)], false));
    assert_eq!(attention(&scene).await.causes[0].latest.id, unseen.run.id);
    scene.resume(&seen, json!({})).await.unwrap();
    assert_eq!(attention(&scene).await.total, 2, "a new failure brings it back");
}

#[tokio::test]
async fn a_fallback_is_owed_when_its_event_retry_is_canceled_or_interrupted() {
    let mut scene = Scene::start().await;
    let section = json!({ "retry": false, "fallback": [scene.post("tell", [200])] });
    let step = failing(scene.post("crm", [503.into(), 503.into(), Reply::stall()]), section);
    scene
        .publish_as("main", json!([step]), json!({ "event_retries": { "interval_seconds": 3_600, "times": 1 } }))
        .await;
    let owed =
        async |scene: &Scene| attention(scene).await.causes.iter().map(|it| it.counts.fallback_owed).sum::<u32>();
    let (canceled, interrupted) = (scene.run_order().await.run.id, scene.run_order().await.run.id);
    assert_eq!((owed(&scene).await, attention(&scene).await.causes[0].counts.event_retry_pending), (0, 2));

    scene.client.cancel_event_retry(canceled).await.unwrap();
    assert_eq!(owed(&scene).await, 1);
    scene.client.start_event_retry(interrupted).await.unwrap();
    scene.until_hits("/crm", 3).await;
    scene.crash().await;
    scene.start_again().await;
    assert_eq!((owed(&scene).await, scene.crm.hits("/tell")), (2, 0));
}

#[tokio::test]
async fn a_failure_shows_while_its_run_waits_and_after_that_is_canceled() {
    let scene = Scene::start().await;
    scene.publish(json!([failing(scene.post("crm", [422]), json!({ "then": "continue" })), wait("nap", 86_400)])).await;
    let run = scene.begin(order()).await;
    scene.until_status(run, RunStatus::Waiting).await;
    assert_eq!(attention(&scene).await.causes[0].counts.in_progress, 1);
    scene.client.cancel_run(run).await.unwrap();
    let cause = attention(&scene).await.causes.remove(0);
    assert_eq!((cause.counts.safe, cause.step_title.as_deref()), (1, Some("crm")));
}

#[tokio::test]
async fn no_event_retry_or_job_takes_up_what_was_dismissed() {
    let scene = Scene::start().await;
    let retries = json!({ "event_retries": { "interval_seconds": 3_600, "times": 1 } });
    scene.publish_as("main", json!([scene.post_once_off("refund", [503, 200])]), retries).await;
    let run = scene.run_order().await.run.id;
    scene.client.dismiss(&Dismiss { runs: Some(vec![run]), ..Dismiss::default() }).await.unwrap();
    let job = scene.start_job(json!({ "kind": "retry", "filter": { "status": "failed" } })).await;
    assert_eq!(
        (scene.finished_job(&job).await.skipped, scene.client.run(run).await.unwrap().event_retry_at),
        (1, None)
    );
}

#[tokio::test]
async fn a_fallback_is_owed_after_the_time_limit_or_a_resume_that_leaves_its_step_out() {
    let scene = Scene::start().await;
    let section = json!({ "retry": false, "then": "continue", "fallback": [scene.post("tell", [200])] });
    let steps =
        json!([failing(scene.post("a", [503.into(), Reply::stall()]), section), scene.post_once_off("b", [503, 200])]);
    scene.publish_as("main", steps, json!({ "event_retries": { "interval_seconds": 3_600, "times": 1 } })).await;
    scene.resume(&scene.run_order().await, json!({ "steps": ["b"] })).await.unwrap();
    let cut_off = scene.begin(order()).await;
    scene.until_hits("/a", 2).await;
    scene.skip(300);
    scene.finished(cut_off).await;
    let owed: Vec<_> = attention(&scene).await.causes.iter().map(|cause| cause.counts.fallback_owed).collect();
    assert_eq!((owed, scene.crm.hits("/tell")), (vec![1, 1], 0));
}

/// The only cause's counts, and the plan of a job for it.
async fn counted_twice(scene: &Scene) -> (CauseCounts, RetryPlan) {
    let [cause] = attention(scene).await.causes.try_into().unwrap();
    let job = serde_json::from_value(json!({ "filter": { "cause": cause.id } })).unwrap();
    (cause.counts, scene.client.retry_plan(&job).await.unwrap())
}

#[tokio::test]
async fn writes_that_may_be_sent_again_are_safe_on_every_screen() {
    let scene = Scene::start().await;
    scene.publish(json!([with(scene.post_once_off("crm", [502]), json!({ "method": "PUT" }))])).await;
    for _ in 0..5 {
        let run = scene.run_order().await.run.id;
        assert_eq!(scene.client.run_overview(run).await.unwrap().next_move, Some(NextMove::Resume));
    }
    let (counts, plan) = counted_twice(&scene).await;
    assert_eq!((counts.safe, counts.needs_review), (5, 0));
    assert_eq!((plan.safe, plan.needs_review, plan.permanent), (5, 0, 0));
}

#[tokio::test]
async fn a_plan_says_what_needs_its_cause_put_right_and_what_needs_its_original_version() {
    let scene = Scene::start().await;
    scene.publish(json!([scene.post("stock", [200]), scene.post("crm", [422])])).await;
    for _ in 0..3 {
        scene.run_order().await;
    }
    let (counts, plan) = counted_twice(&scene).await;
    assert_eq!((counts.safe, plan.safe, plan.permanent), (3, 3, 3));

    scene.publish(json!([scene.post("renamed", [200]), scene.post("crm", [200])])).await;
    let (counts, plan) = counted_twice(&scene).await;
    assert_eq!((counts.safe, counts.safe_on_original, plan.safe, plan.safe_on_original), (0, 3, 0, 3));
    let job =
        scene.start_job(json!({ "kind": "retry", "filter": { "status": "failed" }, "version": "original" })).await;
    assert_eq!((scene.finished_job(&job).await.succeeded, scene.crm.hits("/stock")), (3, 3));
}
