//! Removing old history.

use reprise_model::*;
use reprise_tests::{Reply, until};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::engine::customers::*;
use crate::engine::scene::*;

const DAY: u64 = 86_400;

async fn until_runs_are(scene: &Scene, kept: &[Uuid]) {
    let ids = async || scene.runs().await.iter().map(|run| run.id).collect::<Vec<_>>();
    until("old runs to go", async || (ids().await == kept).then_some(())).await;
}

async fn dismiss(scene: &Scene, run: Uuid) {
    scene.client.dismiss(&Dismiss { runs: Some(vec![run]), ..Dismiss::default() }).await.unwrap();
}

fn once(step: Value) -> Value {
    with(step, json!({ "once": { "action": "create", "key": "{{ event.id }}" } }))
}

#[tokio::test]
async fn whatever_has_work_left_stays_and_can_still_be_finished() {
    let scene = connected().await;
    assert_eq!(scene.client.retention().await.unwrap().days, 90);
    assert_refused(scene.client.save_retention(Retention { days: 0 }).await, 422, "1 to 36,500");
    scene.client.save_retention(Retention { days: 1 }).await.unwrap();

    let done = scene.run(json!([log("hello", "Hello")]), order()).await;
    let dismissed = scene.run(json!([scene.post("refused", [422])]), order()).await;
    dismiss(&scene, dismissed.run.id).await;
    let failed = scene.run(json!([scene.post("mended", [422, 200])]), order()).await;
    let in_review = scene.run(json!([scene.post("lost", [Reply::lost_answer()])]), order()).await;
    dismiss(&scene, in_review.run.id).await;
    let redone = scene.run(json!([log("hello", "Hello")]), order()).await;
    let steps = json!([wait("pause", 3 * DAY as u32), scene.post("late", [200])]);
    scene.publish_as("child", steps, json!({ "trigger": { "kind": "manual" } })).await;
    let parent = scene.run(json!([{ "id": "start", "kind": "start_workflow", "workflow": "child" }]), order()).await;
    let waiting = parent.row("start").row.linked_run.unwrap();
    scene.until_status(waiting, RunStatus::Waiting).await;
    scene.publish(json!([log("hello", "Hello")])).await;
    send(&scene, "customers/data_request", "asks", &ANN.data_request()).await;
    scene.skip(DAY * 3 / 4);
    let again = scene.again(&redone).await;

    scene.skip(DAY / 2);
    let kept = [failed.run.id, in_review.run.id, redone.run.id, parent.run.id, waiting, again.run.id];
    until_runs_are(&scene, &kept).await;
    assert_refused(scene.client.run_overview(done.run.id).await, 404, "removed after 1 day");
    scene.skip(2 * DAY);
    scene.finished(waiting).await;
    assert_eq!(scene.resume(&failed, json!({ "version": "original" })).await.unwrap().run.status, RunStatus::Succeeded);
    scene.review(json!({ "outcome": "happened" })).await;
    assert_eq!(scene.applied(), ["lost", "late", "mended"]);
    scene.skip(2 * DAY);
    until_runs_are(&scene, &[]).await;
    assert_says(&latest_request(&scene, PrivacyState::Open).await.subject, ANN.email);
}

#[tokio::test]
async fn a_pending_event_retry_and_a_paused_job_outlast_it() {
    let scene = connected().await;
    scene.client.save_retention(Retention { days: 1 }).await.unwrap();
    let released = tokio_util::sync::CancellationToken::new();
    scene.publish(json!([scene.post("item", [Reply::from(200).held_until(&released)])])).await;
    let job = json!({ "kind": "manual_execution", "workflow": "main", "events": [order(), order()], "batch_size": 1 });
    let job = scene.start_job(job).await;
    scene.until_hits("/item", 1).await;
    scene.client.pause_job(job.id).await.unwrap();
    released.cancel();
    let first_item = scene.finished(scene.runs().await[0].id).await;
    let settings =
        json!({ "trigger": { "kind": "manual" }, "event_retries": { "times": 1, "interval_seconds": DAY - 1 } });
    scene.publish_as("retried", json!([scene.post_once_off("crm", [503, 200])]), settings).await;
    let retried = scene.client.start_run("retried", &reprise_tests::Rig::event(order())).await.unwrap();
    scene.finished(retried.id).await;

    scene.skip(2 * DAY);
    scene.until_hits("/crm", 2).await;
    scene.finished(scene.runs().await.last().unwrap().id).await;
    scene.skip(2 * DAY);
    until_runs_are(&scene, &[first_item.run.id]).await;
    scene.client.continue_job(job.id).await.unwrap();
    assert_eq!(scene.finished_job(&job).await.succeeded, 2);
    scene.skip(2 * DAY);
    until("the job to go", async || scene.client.job(job.id).await.err()).await;
    assert_eq!(scene.applied(), ["item", "crm", "item"]);
}

#[tokio::test]
async fn nothing_happens_twice_once_its_run_is_gone() {
    let scene = connected().await;
    let crm = once(scene.post("crm", [200.into(), Reply::lost_answer(), 200.into()]));
    scene.publish(json!([crm, scene.post("mail", [200])])).await;
    scene.deliver("first", ANN.order()).await;
    scene.finished(scene.runs().await[0].id).await;
    let lost = scene.finished(scene.begin(BOB.order()).await).await;
    let also_in_doubt = scene.finished(scene.begin(BOB.order()).await).await;
    scene.review(json!({ "outcome": "happened" })).await;
    dismiss(&scene, lost.run.id).await;
    scene.skip(91 * DAY);
    until_runs_are(&scene, &[also_in_doubt.run.id]).await;
    let deliveries =
        async || scene.client.deliveries(&DeliveryFilter::default(), &Paging::default()).await.unwrap().items;
    until("the event to go", async || deliveries().await.is_empty().then_some(())).await;

    assert_eq!(scene.deliver("first", ANN.order()).await, 200);
    assert_eq!((deliveries().await[0].outcome, scene.runs().await.len()), (DeliveryOutcome::Duplicate, 1));
    assert_eq!(scene.resume(&also_in_doubt, json!({})).await.unwrap().run.status, RunStatus::Succeeded);
    let later = scene.finished(scene.begin(ANN.order()).await).await;
    assert_eq!(later.trace(), ["crm already_done", "mail succeeded"]);
    assert_eq!(scene.applied(), ["crm", "mail", "crm", "mail", "mail"]);

    // These all refer to runs that are gone.
    scene.client.run_overview(later.run.id).await.unwrap();
    scene
        .client
        .reviews(&ReviewFilter { answered: Some(true), ..ReviewFilter::default() }, &Paging::default())
        .await
        .unwrap();
    scene.client.audit_trail(&Paging::default()).await.unwrap();
    assert_eq!(scene.operations().await.len(), 2);
}

#[tokio::test]
async fn an_erasure_reaches_the_operations_that_outlived_their_runs() {
    let scene = connected().await;
    scene.run(json!([once(scene.post("crm", [Reply::from(200).body(ANN.customer())]))]), ANN.order()).await;
    scene.skip(91 * DAY);
    until_runs_are(&scene, &[]).await;
    erased(&scene, "customers/redact", &ANN.erasure()).await;
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
    assert_eq!(scene.finished(scene.begin(ANN.order()).await).await.trace(), ["crm already_done"]);
}

#[tokio::test]
async fn the_file_shrinks_while_orders_keep_coming() {
    shrinks_with(300).await;
}

#[tokio::test]
#[ignore = "stores 500 MB"]
async fn the_file_shrinks_with_five_thousand_runs() {
    shrinks_with(5_000).await;
}

/// Each run holds 100 kB.
async fn shrinks_with(runs: usize) {
    let scene = connected().await;
    scene.publish(json!([wait("pause", 20 * DAY as u32), scene.post("late", [200])])).await;
    let waiting = scene.begin(order()).await;
    scene.until_status(waiting, RunStatus::Waiting).await;
    scene.publish(json!([log("long", "{% for part in (1..10) %}{{ event.text }}{% endfor %}")])).await;
    for _ in 0..runs / 100 {
        let events = vec![json!({ "text": "x".repeat(10_000) }); 100];
        let job = scene.start_job(json!({ "kind": "manual_execution", "workflow": "main", "events": events })).await;
        scene.finished_job(&job).await;
    }
    let size = || scene.data().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>();
    let full = size();
    scene.publish(json!([scene.post("crm", [200])])).await;
    scene.skip(10 * DAY);

    scene.client.save_retention(Retention { days: 7 }).await.unwrap();
    let mut orders = 0;
    let is_shrunk = async || {
        orders += 1;
        assert_eq!(scene.deliver(&format!("order {orders}"), order()).await, 200);
        scene.until_hits("/crm", orders).await;
        (scene.client.jobs(&Paging::default()).await.unwrap().items.is_empty() && size() <= full / 4).then_some(())
    };
    until("the file to shrink", is_shrunk).await;
    println!("{full} bytes became {} while {orders} orders came", size());
    assert_eq!((scene.runs().await.len(), scene.applied().len()), (orders + 1, orders));
    scene.skip(10 * DAY);
    assert_eq!(scene.finished(waiting).await.run.status, RunStatus::Succeeded);
}
