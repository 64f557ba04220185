//! Run again, Resume, review, and the chain that they form.

use futures::future::join_all;
use reprise_model::{OnVersion, Origin, OriginKind, Paging, Resume, ReviewFilter, RunStatus, VersionChoice};
use reprise_tests::Reply;
use serde_json::json;

use crate::engine::scene::*;

#[tokio::test]
async fn run_again_forecasts_what_it_repeats_and_then_repeats_just_that() {
    let scene = Scene::start().await;
    let refund = with(scene.post("refund", [200]), json!({ "once": { "action": "refund", "key": "{{ event.id }}" } }));
    let run = scene.run(json!([refund, scene.post("mail", [200]), scene.post("crm", [422, 200])]), order()).await;
    let forecast = scene.client.forecast(run.run.id, OnVersion::default()).await.unwrap();
    let steps =
        [forecast.repeats, forecast.protected].map(|list| list.into_iter().map(|it| it.step).collect::<Vec<_>>());
    assert_eq!(steps, [["mail"], ["refund"]]);

    let again = scene.again(&run).await;
    assert_eq!(again.run.origin, Origin { kind: OriginKind::RunAgain, run: Some(run.run.id) });
    assert_eq!(scene.applied(), ["refund", "mail", "mail", "crm"]);
    let old = scene.finished(run.run.id).await;
    assert_eq!((old.steps, old.run.status, old.run.next_run), (run.steps, RunStatus::Failed, Some(again.run.id)));
}

#[tokio::test]
async fn a_rerun_uses_the_version_that_was_chosen() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("old", [404])]), order()).await;
    scene.publish(json!([scene.post("new", [200])])).await;
    for (choice, version, hits) in [(VersionChoice::Latest, 2, [1, 1]), (VersionChoice::Original, 1, [2, 1])] {
        let again = scene.client.run_again(run.run.id, OnVersion { version: Some(choice) }, None).await.unwrap();
        assert_eq!(scene.finished(again.id).await.run.version, version);
        assert_eq!(["/old", "/new"].map(|path| scene.crm.hits(path)), hits);
    }
}

#[tokio::test]
async fn resume_carries_over_what_is_done_through_every_earlier_resume() {
    let scene = Scene::start().await;
    let each = each_line(json!([scene.post("crm", [200, 422, 200, 422, 200])]));
    let first =
        scene.run(json!([scene.post("tag", [200]), each, log("end", "{{ steps.tag.body.id }}")]), order()).await;
    let plan = scene.client.resume_plan(first.run.id, OnVersion::default()).await.unwrap();
    assert_eq!((plan.carried_over.len(), &plan.failed[0].place.item, plan.refusal), (2, &vec![1], None));

    let second = scene.resume(&first, json!({})).await.unwrap();
    let third = scene.resume(&first, json!({})).await.unwrap();
    assert_eq!(third.run.origin.run, Some(second.run.id));
    let carried = ["tag carried_over", "each succeeded", "crm[0] carried_over", "crm[1] carried_over"];
    assert_eq!(third.trace(), [&carried[..], &["crm[2] succeeded", "end succeeded"]].concat());
    assert_eq!(third.row("end").output["message"], "record-1");
    assert_eq!(scene.applied(), ["tag", "crm a", "crm b", "crm c"]);
    assert_refused(scene.resume(&first, json!({})).await, 409, "done already");
}

#[tokio::test]
async fn work_that_was_not_chosen_keeps_the_run_failed_and_can_be_resumed() {
    let scene = Scene::start().await;
    let each =
        with(each_line(json!([scene.post("crm", [422, 422, 422, 200])])), json!({ "on_item_failure": "continue" }));
    let run = scene.run(json!([each]), order()).await;
    assert_refused(scene.resume(&run, json!({ "steps": ["typo"] })).await, 422, "None of the chosen");

    let part = scene.resume(&run, json!({ "items": [{ "step": "crm", "item": [1] }] })).await.unwrap();
    assert_eq!(part.trace(), ["each failed", "crm[0] not_selected", "crm[1] succeeded", "crm[2] not_selected"]);
    assert_eq!(part.run.status, RunStatus::Failed);
    assert_eq!(scene.resume(&run, json!({ "steps": ["crm"] })).await.unwrap().run.status, RunStatus::Succeeded);
    assert_eq!(scene.applied(), ["crm b", "crm a", "crm c"]);
}

#[tokio::test]
async fn of_ten_people_pressing_at_once_one_extends_the_chain() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [422.into(), Reply::stall()])]), order()).await.run.id;
    let press = async |person: u32| match person % 2 {
        0 => scene.client.resume(run, &Resume::default(), None).await,
        _ => scene.client.run_again(run, OnVersion::default(), None).await,
    };
    let refusals: Vec<_> = join_all((0..10).map(press)).await.into_iter().filter_map(Result::err).collect();
    assert_eq!(refusals.iter().map(|problem| problem.status).collect::<Vec<_>>(), [409; 9]);
    assert_eq!(scene.runs().await.len(), 2);
}

#[tokio::test]
async fn a_version_that_disturbs_finished_work_is_refused_and_the_original_is_offered() {
    let scene = Scene::start().await;
    let (tag, crm) = (scene.post("tag", [200]), scene.post("crm", [200, 422, 200]));
    let each = each_line(json!([crm]));
    let run = scene.run(json!([tag, each]), order()).await;
    let edits = [
        (json!([with(tag.clone(), json!({ "id": "label" })), each]), "renames"),
        (json!([each_line(json!([tag, crm]))]), "moves"),
        (json!([tag, with(each, json!({ "items": "{{ event.lines | reverse }}" }))]), "changes the items"),
    ];
    for (steps, cause) in edits {
        scene.publish(steps).await;
        assert_refused(scene.resume(&run, json!({})).await, 409, cause);
    }
    scene.resume(&run, json!({ "version": "original" })).await.unwrap();
    assert_eq!(scene.applied(), ["tag", "crm a", "crm b", "crm c"]);
}

#[tokio::test]
async fn a_resume_keeps_the_branch_that_was_taken_and_does_not_wait_again() {
    let scene = Scene::start().await;
    let branch = |right| {
        json!({ "id": "if", "kind": "condition", "when": { "left": "a", "op": "==", "right": right },
                "then": [wait("nap", 60), scene.post("yes", [422])], "else": [scene.post("no", [200])] })
    };
    scene.publish(json!([branch("a")])).await;
    let run = scene.begin(order()).await;
    scene.until_status(run, RunStatus::Waiting).await;
    scene.skip(60);
    let run = scene.finished(run).await;
    scene.publish(json!([branch("b")])).await;
    scene.crm.script("/yes", [200]);
    let resumed = scene.resume(&run, json!({})).await.unwrap();
    assert_eq!(resumed.trace(), ["if carried_over", "nap carried_over", "yes succeeded", "no branch_not_taken"]);
}

#[tokio::test]
async fn an_unknown_write_waits_for_a_person_whose_answer_decides() {
    for (reply, outcome, hits) in [(Reply::lost_answer(), "happened", 1), (Reply::lost_request(), "did_not_happen", 2)]
    {
        let scene = Scene::start().await;
        let run = scene.run(json!([scene.post("crm", [reply, 200.into()]), scene.post("next", [200])]), order()).await;
        assert_refused(scene.resume(&run, json!({})).await, 409, "review");
        let review = scene.reviews().await.remove(0);
        assert_says(&review.sent.unwrap().body, &ORDER.to_string());

        let answer = json!({ "outcome": outcome, "by": "support", "resume": true });
        let resumed = scene.review(answer.clone()).await.resumed.unwrap();
        assert_eq!(scene.finished(resumed.id).await.run.status, RunStatus::Succeeded);
        assert_eq!((scene.applied().join(" "), scene.crm.hits("/crm")), ("crm next".to_owned(), hits));
        let second_answer = scene.client.answer_review(review.id, &serde_json::from_value(answer).unwrap()).await;
        assert_refused(second_answer, 409, "answered already");
        let answered = ReviewFilter { answered: Some(true), ..ReviewFilter::default() };
        let answered = scene.client.reviews(&answered, &Paging::default()).await.unwrap().items.remove(0);
        assert_says(&answered.answer.unwrap().by, "support");
    }
}

#[tokio::test]
async fn a_key_makes_a_resume_safe_only_for_the_same_request_and_for_a_day() {
    let scene = Scene::start().await;
    let keyed = |replies| with(scene.post_once_off("crm", replies), json!({ "idempotency_header": "Idempotency-Key" }));
    let lost = || [Reply::lost_answer(), 200.into()];

    let run = scene.run(json!([keyed(lost())]), order()).await;
    assert_eq!(scene.resume(&run, json!({})).await.unwrap().run.status, RunStatus::Succeeded);
    assert_eq!((scene.crm.hits("/crm"), scene.applied().len(), scene.reviews().await.len()), (2, 1, 0));
    scene.again(&run).await;
    assert_eq!(scene.applied().len(), 2, "Run again has a fresh key");

    let run = scene.run(json!([keyed(lost())]), order()).await;
    scene.publish(json!([with(keyed(lost()), json!({ "json": { "changed": true } }))])).await;
    assert_says(&scene.resume(&run, json!({})).await.unwrap().row("crm").row.error, "needs review");

    let run = scene.run(json!([keyed(lost())]), order()).await;
    scene.skip(24 * 3_600);
    assert_refused(scene.resume(&run, json!({})).await, 409, "review");
    assert_eq!(scene.crm.hits("/crm"), 5);
}

#[tokio::test]
async fn a_resume_goes_back_behind_a_run_again_that_was_canceled_before_it_changed_anything() {
    let scene = Scene::start().await;
    let writes = [scene.post("tag", [200]), scene.post("refund", [200]), scene.post("crm", [422, 422, 200])];
    let run = scene.run(json!(writes), order()).await;
    let cancel_a_run_again_after = async |writes_done: usize| {
        let mut steps = writes.to_vec();
        steps.insert(writes_done, wait("nap", 3_600));
        scene.publish(json!(steps)).await;
        let again = scene.client.run_again(run.run.id, OnVersion::default(), None).await.unwrap().id;
        scene.until_status(again, RunStatus::Waiting).await;
        scene.client.cancel_run(again).await.unwrap();
    };
    cancel_a_run_again_after(0).await;
    let resumed = scene.resume(&run, json!({ "version": "original" })).await.unwrap();
    assert_eq!(resumed.trace(), ["tag carried_over", "refund carried_over", "crm failed"]);

    cancel_a_run_again_after(1).await;
    assert_refused(scene.resume(&run, json!({})).await, 409, "canceled halfway");
    assert_eq!(scene.applied(), ["tag", "refund", "tag"]);
}

#[tokio::test]
async fn a_loop_or_condition_that_went_by_a_failed_step_looks_again_once_that_has_succeeded() {
    let scene = Scene::start().await;
    let url = scene.crm.script("/list", [404.into(), 404.into(), Reply::from(200).body(json!(["a", "b"]))]);
    let list = failing(json!({ "id": "list", "kind": "http_request", "url": url }), json!({ "then": "continue" }));
    let each = with(each_line(json!([scene.post("crm", [200])])), json!({ "items": "{{ steps.list.body }}" }));
    let any = json!({ "id": "any", "kind": "condition", "when": { "left": "{{ steps.list.body }}", "op": "is_not_blank" },
                      "then": [scene.post("tell", [200])] });
    let run = scene.run(json!([list, each, any]), order()).await;
    for _ in 0..2 {
        assert!(scene.applied().is_empty());
        scene.resume(&run, json!({})).await.unwrap();
    }
    assert_eq!(scene.applied(), ["crm a", "crm b", "tell"]);
}

#[tokio::test]
async fn the_forecast_does_not_count_on_a_key_that_has_changed() {
    let scene = Scene::start().await;
    let steps = |key| json!([with(scene.post("refund", [200]), json!({ "once": { "action": "refund", "key": key } }))]);
    let run = scene.run(steps("{{ event.id }}"), order()).await.run.id;
    for (key, repeats) in [("{{ event.name }}", 1), ("{{ event.id }}", 0)] {
        scene.publish(steps(key)).await;
        assert_eq!(scene.client.forecast(run, OnVersion::default()).await.unwrap().repeats.len(), repeats, "{key}");
    }
}
