//! Branches, loops, waits, linked workflows and previews. Every step gets a row, whether it ran or not.

use reprise_model::{Counts, OriginKind, RunStatus};
use reprise_tests::{Reply, Rig, until};
use serde_json::json;

use crate::engine::scene::*;

#[tokio::test]
async fn every_step_has_a_row_and_the_counts_come_from_them() {
    let scene = Scene::start().await;
    let when = json!({ "left": "{{ event.name }}", "op": "==", "right": "#1042" });
    let branch = json!({ "id": "if", "kind": "condition", "when": when,
                         "then": [scene.post("yes", [200])], "else": [scene.post("no", [200])] });
    let run = scene.run(json!([branch, scene.post("crm", [422]), log("end", "Done")]), order()).await;
    let rows = ["if succeeded", "yes succeeded", "no branch_not_taken", "crm failed", "end earlier_step_failed"];
    assert_eq!(run.trace(), rows);
    assert_eq!(run.run.counts, Counts { succeeded: 2, failed: 1, skipped: 2, carried_over: 0 });
    assert_eq!(scene.applied(), ["yes"]);
}

#[tokio::test]
async fn a_run_that_carries_on_still_ends_failed() {
    let scene = Scene::start().await;
    let steps = json!([failing(scene.post("crm", [422]), json!({ "then": "continue" })), scene.post("next", [200])]);
    let run = scene.run(steps, order()).await;
    assert_eq!((run.run.status, scene.applied()), (RunStatus::Failed, vec!["next".to_owned()]));
}

#[tokio::test]
async fn later_steps_read_outputs_and_undefined_names_are_listed() {
    let scene = Scene::start().await;
    let steps =
        json!([scene.post("crm", [200]), log("note", "{{ steps.crm.body.id }} {{ event.id }}{{ event.typo }}")]);
    let run = scene.run(steps, order()).await;
    assert_eq!(run.row("note").output["message"], format!("record-1 {ORDER}"));
    assert_eq!(run.row("note").row.undefined, ["event.typo"]);
}

#[tokio::test]
async fn each_item_has_its_own_tries_and_those_never_reached_get_rows() {
    let scene = Scene::start().await;
    let run = scene.run(json!([each_line(json!([scene.post("crm", [503, 200, 422])]))]), order()).await;
    assert_eq!(run.trace(), ["each failed", "crm[0] succeeded", "crm[1] failed", "crm[2] earlier_step_failed"]);
    assert_eq!([0, 1].map(|item| run.item("crm", &[item]).row.tries.len()), [2, 1]);

    let going_on = with(each_line(json!([scene.post("crm", [422, 200])])), json!({ "on_item_failure": "continue" }));
    let run = scene.run(json!([going_on]), order()).await;
    assert_eq!(run.trace(), ["each failed", "crm[0] failed", "crm[1] succeeded", "crm[2] succeeded"]);
}

#[tokio::test]
async fn a_loop_over_too_many_items_or_over_text_fails_before_the_first() {
    let scene = Scene::start().await;
    for (lines, cause) in [(json!(vec![0; 50_001]), "50,000"), (json!("a,b"), "not a list")] {
        let run = scene.run(json!([each_line(json!([scene.post("crm", [200])]))]), json!({ "lines": lines })).await;
        assert_says(&run.row("each").row.error, cause);
    }
    assert!(scene.applied().is_empty());
}

#[tokio::test]
async fn a_wait_in_a_loop_parks_the_run_and_uses_none_of_its_time() {
    let scene = Scene::start().await;
    scene.publish(json!([each_line(json!([scene.post("crm", [200]), wait("nap", 3_600)]))])).await;
    let run = scene.begin(order()).await;
    for item in 0..3 {
        scene.until_step(run, |row| row.step == "nap" && row.item == [item]).await;
        scene.until_status(run, RunStatus::Waiting).await;
        assert_eq!(scene.applied().len(), item as usize + 1);
        scene.skip(3_600);
    }
    assert_eq!(scene.finished(run).await.run.status, RunStatus::Succeeded);
    assert_eq!(scene.applied(), ["crm a", "crm b", "crm c"]);
}

#[tokio::test]
async fn fail_the_run_ends_it_even_in_a_loop_that_carries_on() {
    let scene = Scene::start().await;
    let stop = json!({ "id": "stop", "kind": "fail_run", "message": "No {{ item }}" });
    let each = with(each_line(json!([stop])), json!({ "on_item_failure": "continue" }));
    let run = scene.run(json!([each, scene.post("crm", [200])]), order()).await;
    assert_eq!((run.run.failure.unwrap().message.as_str(), scene.applied().len()), ("No a", 0));
}

#[tokio::test]
async fn workflows_that_start_one_another_are_linked_and_stop_at_depth_ten() {
    let scene = Scene::start().await;
    let first = scene.run(json!([{ "id": "next", "kind": "start_workflow", "workflow": "main" }]), order()).await;
    let last = until("the last run", async || scene.runs().await.pop().filter(|run| run.failure.is_some())).await;
    let runs = scene.runs().await;
    assert_eq!((runs.len(), runs[1].origin.kind, runs[1].origin.run), (11, OriginKind::Workflow, Some(first.run.id)));
    assert!(last.failure.unwrap().message.contains("10 times"));
}

#[tokio::test]
async fn a_preview_reads_once_sends_nothing_and_leaves_no_trace() {
    let scene = Scene::start().await;
    let write = with(scene.post("crm", [200]), json!({ "once": { "action": "create", "key": "{{ event.id }}" } }));
    let read = json!({ "id": "read", "kind": "http_request", "url": scene.crm.script("/read", [503]) });
    let preview = scene.preview(json!([wait("nap", 60), write, read]), order()).await;
    assert_eq!(preview.trace(), ["nap preview", "crm preview", "read failed"]);
    assert_says(&preview.row("crm").sent.as_ref().unwrap().body, &ORDER.to_string());
    assert_eq!((scene.crm.hits("/crm"), scene.crm.hits("/read")), (0, 1));
    assert!(scene.runs().await.is_empty() && scene.operations().await.is_empty());
}

#[tokio::test]
async fn a_slow_destination_holds_up_no_other_workflow() {
    let scene = Scene::start().await;
    let stalling = with(scene.post("slow", [Reply::stall()]), json!({ "timeout_seconds": 300 }));
    for workflow in ["a", "b", "c", "d"] {
        scene.publish_as(workflow, json!([stalling]), at_once()).await;
        let start = Rig::event(order());
        futures::future::try_join_all((0..70).map(|_| scene.client.start_run(workflow, &start))).await.unwrap();
    }
    scene.until_hits("/slow", 256).await;
    assert_eq!(scene.run(json!([scene.post("crm", [200])]), order()).await.run.status, RunStatus::Succeeded);
    assert_eq!(scene.crm.hits("/slow"), 256);
}

#[tokio::test]
async fn short_waits_pace_a_loop() {
    let scene = Scene::start().await;
    let nap = json!({ "id": "nap", "kind": "wait", "seconds": 0.4 });
    scene.publish(json!([each_line(json!([scene.post("crm", [200]), nap]))])).await;
    let run = scene.finished(scene.begin(order()).await).await;
    assert_eq!((run.item("nap", &[2]).row.summary.as_str(), scene.applied().len()), ("Waited 0.4 s", 3));
}

#[tokio::test]
async fn a_wait_until_a_time_that_has_passed_goes_on_but_not_from_a_blank_date() {
    let rig = Rig::start().await;
    let seconds = "{% assign now = 'now' | date: '%s' %}{{ event.due | date: '%s' | minus: now }}";
    let steps = json!([{ "id": "wait", "kind": "wait", "seconds": seconds }]);
    let passed = rig.run(steps.clone(), json!({ "due": rig.clock.now() - chrono::TimeDelta::minutes(1) })).await;
    assert_eq!(passed.row("wait").row.summary, "Waited 0 s");
    assert_eq!(rig.run(steps, json!({ "due": null })).await.trace(), ["wait failed"]);
}
