//! Cancels, orderly stops and crashes.

use reprise_model::{Applied, Class, FailureReason, RunStatus, StepStatus};
use reprise_tests::{Reply, until};
use serde_json::json;

use crate::engine::scene::*;

#[tokio::test]
async fn a_cancel_ends_a_retry_wait_and_the_run_can_be_resumed() {
    let scene = Scene::start().await;
    let patient = failing(scene.post("crm", [503, 200]), json!({ "first_wait_seconds": 30 }));
    scene.publish(json!([patient, scene.post("next", [200])])).await;
    let run = scene.begin(order()).await;
    scene.until_step(run, |row| row.status == StepStatus::Retrying).await;
    assert_eq!(scene.client.cancel_run(run).await.unwrap().status, RunStatus::Canceled);
    assert_refused(scene.client.cancel_run(run).await, 409, "ended already");

    let run = scene.finished(run).await;
    assert_eq!(run.trace(), ["crm failed", "next canceled"]);
    scene.resume(&run, json!({})).await.unwrap();
    assert_eq!(scene.applied(), ["crm", "next"]);
}

#[tokio::test]
async fn a_cancel_leaves_an_open_write_for_review() {
    let scene = Scene::start().await;
    scene.publish(json!([scene.post("crm", [Reply::stall()])])).await;
    let run = scene.begin(order()).await;
    scene.until_hits("/crm", 1).await;
    scene.client.cancel_run(run).await.unwrap();
    let run = scene.finished(run).await;
    assert_eq!((run.run.status, run.row("crm").row.applied), (RunStatus::Canceled, Some(Applied::Uncertain)));
    assert_refused(scene.resume(&run, json!({})).await, 409, "review");
}

#[tokio::test]
async fn a_crash_fails_the_running_run_for_good_even_with_event_retries() {
    let mut scene = Scene::start().await;
    let steps = json!([scene.post("crm", [Reply::stall(), 200.into()]), scene.post("next", [200])]);
    scene.publish_as("main", steps, json!({ "event_retries": { "interval_seconds": 1, "times": 5 } })).await;
    let run = scene.begin(order()).await;
    scene.until_hits("/crm", 1).await;
    scene.crash().await;
    scene.start_again().await;

    let run = scene.finished(run).await;
    assert_eq!((run.run.failure.as_ref().unwrap().reason, run.run.event_retry_at), (FailureReason::Interrupted, None));
    assert_eq!(run.trace(), ["crm failed", "next earlier_step_failed"]);
    assert_eq!(run.classes("crm"), [Some(Class::Unknown)]);
    assert_eq!((scene.reviews().await.len(), scene.applied().len()), (1, 1));
}

#[tokio::test]
async fn a_waiting_run_outlasts_a_crash_and_a_new_version_with_its_outputs() {
    let mut scene = Scene::start().await;
    scene.publish(json!([scene.post("tag", [200]), wait("nap", 300), log("note", "{{ steps.tag.body.id }}")])).await;
    let run = scene.begin(order()).await;
    scene.until_status(run, RunStatus::Waiting).await;
    scene.publish(json!([scene.post("other", [200])])).await;
    scene.crash().await;
    scene.skip(600);
    scene.start_again().await;

    let run = scene.finished(run).await;
    assert_eq!((run.run.status, run.run.version), (RunStatus::Succeeded, 1));
    assert_eq!((&run.row("note").output["message"], scene.applied().len()), (&json!("record-1"), 1));
}

#[tokio::test]
async fn an_orderly_stop_parks_a_loop_where_it_stands() {
    let mut scene = Scene::start().await;
    let patient = failing(scene.post("crm", [200, 503, 200]), json!({ "first_wait_seconds": 30 }));
    scene.publish(json!([each_line(json!([patient]))])).await;
    let run = scene.begin(order()).await;
    scene.until_step(run, |row| row.status == StepStatus::Retrying).await;
    scene.stop().await;
    scene.skip(30);
    scene.start_again().await;

    assert_eq!(scene.finished(run).await.item("crm", &[1]).row.summary, "Succeeded on try 2");
    assert_eq!(scene.applied(), ["crm a", "crm b", "crm c"]);
}

#[tokio::test]
async fn a_crash_after_any_one_commit_of_a_run_loses_nothing_and_repeats_nothing() {
    for commits in 1.. {
        let mut scene = Scene::start().await;
        let once = json!({ "once": { "action": "pay", "key": "{{ event.id }}" } });
        let steps = json!([each_line(json!([scene.post("crm", [200])])), with(scene.post("pay", [200]), once)]);
        scene.publish(steps).await;
        scene.crash_after(commits);
        scene.client.start_run("main", &reprise_tests::Rig::event(order())).await.ok();
        let crashed = async || match scene.client.runs(&Default::default(), &Default::default()).await {
            Ok(runs) => runs.items[0].status.is_finished().then_some(false),
            Err(_) => scene.is_down().then_some(true),
        };
        if !until("the run or the engine to end", crashed).await {
            return assert!(commits > 6, "only {commits} commits");
        }
        scene.start_again().await;

        let run = scene.finished(scene.runs().await[0].id).await;
        if let Some(review) = scene.reviews().await.pop() {
            let sent = serde_json::from_str(&review.sent.unwrap().body.unwrap()).unwrap();
            let outcome = if scene.crm.records().contains(&sent) { "happened" } else { "did_not_happen" };
            scene.review(json!({ "outcome": outcome })).await;
        }
        if run.run.status != RunStatus::Succeeded {
            scene.resume(&run, json!({})).await.unwrap();
        }
        assert_eq!(scene.applied(), ["crm a", "crm b", "crm c", "pay"], "after commit {commits}");
    }
}

#[tokio::test]
async fn a_run_that_was_claimed_with_its_event_goes_on_after_a_crash_unless_it_had_recorded_something() {
    let mut scene = Scene::start().await;
    scene.connect_shop().await;
    scene.publish(json!([scene.post("crm", [Reply::stall(), Reply::stall(), 200.into()])])).await;
    for (hits, id) in [(1, 7), (2, 8)] {
        scene.deliver(&id.to_string(), json!({ "id": id, "name": format!("#{id}") })).await;
        scene.until_hits("/crm", hits).await;
    }
    scene.crash().await;
    assert_eq!(scene.count_rows("runs WHERE claim = event").await, 2);
    // As if the crash had come between the second's two commits.
    let second = "WHERE run IN (SELECT id FROM runs WHERE subject = 'Order #8')";
    scene.tamper(&format!("DELETE FROM steps {second}; DELETE FROM tries {second}")).await;
    scene.start_again().await;

    let runs = scene.runs().await;
    assert_eq!(scene.finished(runs[1].id).await.run.status, RunStatus::Succeeded);
    assert_eq!(scene.finished(runs[0].id).await.run.status, RunStatus::Failed);
    assert_eq!((scene.crm.hits("/crm"), scene.reviews().await.len()), (3, 1));
}

#[tokio::test]
async fn a_journal_from_a_newer_version_is_refused_and_left_alone() {
    let scene = Scene::start().await;
    scene.stop().await;
    let later_migration = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                           SELECT 9999, 'later', TRUE, checksum, 0 FROM _sqlx_migrations WHERE version = 1";
    scene.tamper(later_migration).await;

    let file = || std::fs::read(scene.data().join("journal.db")).ok();
    let before = file();
    let refusal = reprise_engine::Engine::open(scene.config()).await.err().unwrap();
    assert!(refusal.to_string().contains("newer version"), "{refusal}");
    assert!(file() == before);
}
