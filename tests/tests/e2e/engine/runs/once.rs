//! Once-only operations and their lookups.

use reprise_model::{Class, OperationState, Recovery, RunStatus};
use reprise_tests::{Reply, SHOP};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::engine::scene::*;

#[tokio::test]
async fn no_other_delivery_rerun_or_edit_does_it_again() {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    scene.publish(json!([once(scene.post("crm", [200]), json!({}))])).await;
    scene.deliver("first", order()).await;
    let first = scene.finished(scene.runs().await[0].id).await;

    let renamed = once(scene.post("renamed", [200]), json!({}));
    scene.publish(json!([renamed, log("note", "{{ steps.renamed.body.id }}")])).await;
    scene.deliver("second", order()).await;
    for run in [scene.finished(scene.runs().await[1].id).await, scene.again(&first).await, scene.run_order().await] {
        assert_eq!(run.trace(), ["renamed already_done", "note succeeded"]);
        assert_eq!(run.row("renamed").row.linked_run, Some(first.run.id));
        assert_eq!(run.row("note").output["message"], "record-1");
    }
    let [operation] = scene.operations().await.try_into().unwrap();
    assert_eq!((operation.key, operation.evidence), (format!("{SHOP}:{ORDER}:create"), Some("record-1".to_owned())));
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn a_second_run_waits_for_the_first_and_takes_over_only_if_that_provably_failed() {
    for (status, second_row) in [(200, "crm already_done"), (422, "crm succeeded")] {
        let (scene, released) = (Scene::start().await, CancellationToken::new());
        let step = scene.post("crm", [Reply::from(status).held_until(&released), 200.into()]);
        scene.publish_as("main", json!([once(step, json!({}))]), at_once()).await;
        let first = scene.begin(order()).await;
        scene.until_hits("/crm", 1).await;
        let second = scene.begin(order()).await;
        scene.until_step(second, |row| row.linked_run == Some(first)).await;
        assert_eq!(scene.crm.hits("/crm"), 1);
        released.cancel();
        assert_eq!(scene.finished(second).await.trace(), [second_row]);
        assert_eq!(scene.applied(), ["crm"]);
    }
}

#[tokio::test]
async fn a_key_that_is_blank_or_has_a_typo_merges_no_orders() {
    let scene = Scene::start().await;
    for (key, cause) in [("order-{{ event.idd }}", "event.idd"), ("{{ '' }}", "blank")] {
        let run = scene.run(json!([once(scene.post("crm", [200]), json!({ "key": key }))]), order()).await;
        assert_says(&run.row("crm").row.error, cause);
        assert_eq!(run.run.failure.unwrap().class, Some(Class::Permanent));
    }
    assert!(scene.applied().is_empty() && scene.operations().await.is_empty());
}

#[tokio::test]
async fn a_lookup_settles_a_lost_answer_and_the_rest_of_the_answer_is_not_made_up() {
    let scene = Scene::start().await;
    let reading = with(scene.post("next", [200]), json!({ "json": { "number": "{{ steps.crm.body.number }}" } }));
    let step = once(scene.post("crm", [Reply::lost_answer()]), lookup(&scene, [200]));
    let run = scene.run(json!([step, log("note", "{{ steps.crm.evidence }}"), reading]), order()).await;
    assert_eq!(run.trace(), ["crm succeeded", "note succeeded", "next failed"]);
    assert_eq!(run.row("note").output["message"], "record-1");
    assert_says(&run.row("next").row.error, "was lost");
    assert_eq!(scene.operations().await[0].recovery, Some(Recovery::Lookup));
    assert_eq!((scene.applied().len(), scene.reviews().await.len()), (1, 0));
}

#[tokio::test]
async fn not_found_counts_only_once_a_slow_request_has_had_its_time() {
    let scene = Scene::start().await;
    let step = once(scene.post("crm", [Reply::lost_request(), 200.into()]), lookup(&scene, [200]));
    let run = scene.run(json!([step]), order()).await;
    let tries = &run.row("crm").row.tries;
    assert_eq!(run.classes("crm"), [Some(Class::Unknown), None]);
    assert!(tries[1].started_at - tries[0].ended_at.unwrap() >= chrono::TimeDelta::seconds(30));
    assert_eq!((scene.crm.hits("/find"), scene.applied().len()), (2, 1));
}

#[tokio::test]
async fn a_lookup_that_fails_decides_nothing_and_every_run_shares_one_review() {
    let scene = Scene::start().await;
    let run = scene.run(json!([once(scene.post("crm", [Reply::lost_answer()]), lookup(&scene, [404]))]), order()).await;
    for later in [scene.again(&run).await, scene.run_order().await] {
        assert_says(&later.row("crm").row.error, "decides nothing");
    }
    assert_eq!((scene.operations().await[0].state, scene.crm.hits("/crm")), (OperationState::Uncertain, 1));

    scene.review(json!({ "outcome": "happened", "evidence": "rec-9" })).await;
    let resumed = scene.resume(&run, json!({})).await.unwrap();
    assert_eq!(
        (resumed.run.status, &resumed.row("crm").output),
        (RunStatus::Succeeded, &json!({ "evidence": "rec-9" }))
    );
    assert_eq!(scene.operations().await[0].recovery, Some(Recovery::Review));
}

#[tokio::test]
async fn a_crash_leaves_the_operation_uncertain_until_a_lookup_finds_it() {
    let mut scene = Scene::start().await;
    scene.publish(json!([once(scene.post("crm", [Reply::stall()]), lookup(&scene, [200]))])).await;
    let run = scene.begin(order()).await;
    scene.until_hits("/crm", 1).await;
    scene.crash().await;
    scene.start_again().await;
    assert_eq!(scene.operations().await[0].state, OperationState::Uncertain);

    let resumed = scene.resume(&scene.finished(run).await, json!({})).await.unwrap();
    assert_eq!((resumed.run.status, scene.crm.hits("/crm"), scene.reviews().await.len()), (RunStatus::Succeeded, 1, 0));
}

#[tokio::test]
async fn a_new_revision_applies_to_new_events_and_not_to_reruns_of_old_ones() {
    let scene = Scene::start().await;
    let old = scene.run(json!([once(scene.post("crm", [200]), json!({}))]), order()).await;
    scene.publish(json!([once(scene.post("crm", [200]), json!({ "revision": 2 }))])).await;
    assert_eq!(scene.again(&old).await.trace(), ["crm already_done"]);
    assert_eq!(scene.run_order().await.trace(), ["crm succeeded"]);
    assert_eq!(scene.run_order().await.trace(), ["crm already_done"]);
}

#[tokio::test]
async fn a_lookup_that_cannot_have_seen_the_record_decides_nothing() {
    let page = Reply::from(200).body("<html>Back soon</html>");
    for (reply, asks_for) in [(page, "id"), (Reply::from(200).body("[{"), "id"), (200.into(), "idd")] {
        let scene = Scene::start().await;
        let mut lookup = lookup(&scene, [200]);
        lookup["lookup"]["step"]["url"] =
            format!("{}?order={{{{ event.{asks_for} }}}}", scene.crm.script("/find", [reply])).into();
        let run =
            scene.run(json!([once(scene.post("crm", [Reply::lost_answer(), 200.into()]), lookup)]), order()).await;
        assert!(run.row("crm").row.tries[0].why.contains("decides nothing"), "{run:#?}");
        assert_eq!((scene.applied().len(), scene.reviews().await.len()), (1, 1));
    }
}

#[tokio::test]
async fn a_lookup_that_finds_false_has_found_nothing() {
    let scene = Scene::start().await;
    let lookup = lookup(&scene, [200]);
    scene.crm.script("/find", [Reply::from(200).body(json!([{ "id": false }]))]);
    scene.run(json!([once(scene.post("crm", [Reply::lost_request(), 200.into()]), lookup)]), order()).await;
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn a_crash_while_waiting_for_another_run_forgets_no_doubt() {
    let mut scene = Scene::start().await;
    let step = scene.post("crm", [Reply::lost_answer(), 200.into()]);
    scene.publish_as("main", json!([once(step.clone(), lookup(&scene, [404]))]), at_once()).await;
    let first = scene.run_order().await;
    scene.crm.script("/find", [Reply::stall()]);
    let second = scene.begin(order()).await;
    scene.until_hits("/find", 2).await;
    let resumed = scene.client.resume(first.run.id, &Default::default(), None).await.unwrap().id;
    scene.until_step(resumed, |row| row.linked_run == Some(second)).await;
    scene.crash().await;
    scene.start_again().await;

    scene.publish(json!([step])).await;
    assert_refused(scene.resume(&first, json!({})).await, 409, "review");
}

#[tokio::test]
async fn a_workflow_that_webhooks_lead_to_has_the_same_records_when_it_is_run_by_hand() {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    let by_hand = json!({ "trigger": { "kind": "manual" } });
    scene.publish_as("main", json!([once(scene.post("crm", [200]), json!({}))]), by_hand).await;
    scene.publish_as("first", json!([{ "id": "on", "kind": "start_workflow", "workflow": "main" }]), json!({})).await;
    scene.deliver("one", order()).await;
    scene.until_hits("/crm", 1).await;
    assert_eq!(scene.run_order().await.trace(), ["crm already_done"]);
}

#[tokio::test]
async fn only_an_answer_with_the_place_for_the_record_says_that_it_is_not_there() {
    for (status, body) in [(202, ""), (202, "[]"), (200, ""), (204, ""), (200, r#"{"error":"Too many requests"}"#)] {
        let scene = Scene::start().await;
        let mut lookup = lookup(&scene, [Reply::from(status).body(body)]);
        if body.contains("error") {
            lookup["lookup"]["found"] = json!("{{ output.body.orders.first.id }}");
        }
        scene.run(json!([once(scene.post("crm", [Reply::lost_answer(), 200.into()]), lookup)]), order()).await;
        assert_eq!((scene.applied().len(), scene.reviews().await.len()), (1, 1), "{status} {body}");
    }
}

#[tokio::test]
async fn an_answer_to_another_question_does_not_say_that_the_record_is_not_there() {
    for (body, sent) in [(json!({ "shop": { "name": "Tests" } }), 1), (json!({ "order": { "tags": [] } }), 2)] {
        let scene = Scene::start().await;
        let mut lookup = lookup(&scene, [Reply::from(200).body(json!({ "data": body }))]);
        lookup["lookup"]["found"] = json!("{{ output.body.data.order.tags.first }}");
        scene.run(json!([once(scene.post("crm", [Reply::lost_request(), 200.into()]), lookup)]), order()).await;
        assert_eq!((scene.crm.hits("/crm"), scene.reviews().await.len()), (sent, 2 - sent), "{body}");
    }
}

#[tokio::test]
async fn a_lookup_that_lags_does_not_overrule_a_status_that_says_it_went_through() {
    for is_redirected in [true, false] {
        let scene = Scene::start().await;
        let see_other = Reply::from(303).applying(true).header("location", scene.crm.script("/result", [500]));
        let step = scene.post("crm", [if is_redirected { see_other } else { Reply::cut_body() }, 200.into()]);
        let run = scene.run(json!([once(step, lookup(&scene, [Reply::from(200).body("[]")]))]), order()).await;
        assert_eq!(scene.resume(&run, json!({})).await.unwrap().run.status, RunStatus::Failed);
        assert_eq!((scene.applied().len(), scene.reviews().await.len()), (1, 1));
    }
}
