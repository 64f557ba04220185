//! What a person says about an uncertain write holds, can be corrected, and fills in for the answer that was lost.

use reprise_model::*;
use reprise_tests::Reply;
use serde_json::{Value, json};

use crate::engine::scene::*;

fn happened() -> Value {
    json!({ "outcome": "happened", "evidence": "rec-1" })
}

async fn correct(scene: &Scene, review: &Review, answer: Value) -> Result<Reviewed, Problem> {
    scene.client.correct_review(review.id, &serde_json::from_value(answer).unwrap()).await
}

#[tokio::test]
async fn it_happened_holds_through_an_edit_and_a_crash_at_any_commit() {
    for commits in 1..=5 {
        let mut scene = Scene::start().await;
        let step = scene.post("crm", [Reply::lost_answer(), 200.into()]);
        let run = scene.run(json!([step]), order()).await;
        scene.review(happened()).await;
        scene.publish(json!([once(step, json!({})), scene.post("hold", [Reply::stall()])])).await;
        scene.crash_after(commits);
        scene.client.resume(run.run.id, &Resume::default(), None).await.ok();
        reprise_tests::until("the crash", async || (scene.is_down() || scene.crm.hits("/hold") > 0).then_some(()))
            .await;
        scene.crash().await;
        scene.crm.script("/hold", [200]);
        scene.start_again().await;
        scene.finished(scene.runs().await.last().unwrap().id).await;
        scene.resume(&run, json!({})).await.ok();
        assert_eq!(scene.crm.hits("/crm"), 1, "after {commits} commits");
    }
}

#[tokio::test]
async fn it_happened_holds_after_a_run_again_that_failed() {
    let scene = Scene::start().await;
    let run =
        scene.run(json!([scene.post_once_off("crm", [Reply::lost_answer(), 503.into(), 200.into()])]), order()).await;
    let again = scene.again(&run).await;
    scene.review(happened()).await;
    assert_eq!(scene.resume(&again, json!({})).await.unwrap().run.status, RunStatus::Succeeded);
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn it_happened_holds_after_a_resume_that_went_by_it_and_a_run_again_that_failed() {
    let scene = Scene::start().await;
    let run =
        scene.run(json!([scene.post_once_off("crm", [Reply::lost_answer(), 503.into(), 200.into()])]), order()).await;
    scene.review(happened()).await;
    scene.resume(&run, json!({})).await.unwrap();
    let again = scene.again(&run).await;
    assert_eq!(scene.resume(&again, json!({})).await.unwrap().run.status, RunStatus::Succeeded);
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn a_run_again_of_finished_work_is_not_safe_while_its_review_is_open() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [Reply::from(200), Reply::lost_request()])]), order()).await;
    let again = scene.again(&run).await;
    assert_eq!(scene.plan(&again).await.repeats.len(), 1, "“It did not happen” may come before the press");
}

#[tokio::test]
async fn a_mistaken_answer_is_corrected_on_the_record_and_the_write_is_then_sent() {
    for is_once_only in [false, true] {
        let scene = Scene::start().await;
        let step = scene.post("crm", [Reply::lost_request(), 200.into()]);
        let step = if is_once_only { once(step, json!({})) } else { step };
        let run = scene.run(json!([step, scene.post("next", [200])]), order()).await;
        let mistaken = scene.review(happened()).await.review;
        assert_eq!(scene.resume(&run, json!({})).await.unwrap().run.status, RunStatus::Succeeded);

        assert_refused(correct(&scene, &mistaken, happened()).await, 409, "already");
        correct(&scene, &mistaken, json!({ "outcome": "did_not_happen" })).await.unwrap();
        assert_refused(correct(&scene, &mistaken, json!({ "outcome": "did_not_happen" })).await, 409, "latest");
        assert_eq!(scene.client.attention().await.unwrap().causes[0].counts.safe, 1);
        assert_eq!(scene.resume(&run, json!({})).await.unwrap().trace(), ["crm succeeded", "next carried_over"]);
        assert_eq!(
            (scene.applied(), scene.client.attention().await.unwrap().total),
            (vec!["next".into(), "crm".into()], 0)
        );

        let answered = ReviewFilter { answered: Some(true), ..ReviewFilter::default() };
        assert_eq!(scene.client.reviews(&answered, &Paging::default()).await.unwrap().items.len(), 2);
    }
}

#[tokio::test]
async fn another_event_that_skipped_a_step_by_a_mistaken_answer_is_listed_again() {
    for is_still_going in [false, true] {
        let scene = Scene::start().await;
        let step = once(scene.post("crm", [Reply::lost_request(), 200.into()]), json!({}));
        let wait = json!({ "id": "wait", "kind": "wait", "seconds": 3600 });
        let first = scene.run(json!([step, scene.post("next", [422, 200]), wait]), order()).await;
        let mistaken = scene.review(happened()).await.review;
        let other = scene.run_order().await;
        let resumed = scene.client.resume(other.run.id, &Resume::default(), None).await.unwrap().id;
        scene.until_status(resumed, RunStatus::Waiting).await;
        let go_on = async || {
            scene.skip(3600);
            assert_eq!(scene.finished(resumed).await.run.status, RunStatus::Succeeded);
        };
        if !is_still_going {
            go_on().await;
        }
        correct(&scene, &mistaken, json!({ "outcome": "did_not_happen" })).await.unwrap();
        if is_still_going {
            go_on().await;
        }
        let dismiss = Dismiss { runs: Some(vec![first.run.id]), ..Dismiss::default() };
        scene.client.dismiss(&dismiss).await.unwrap();

        let [cause] = scene.client.attention().await.unwrap().causes.try_into().unwrap();
        assert_eq!((cause.latest.id, cause.counts.safe), (resumed, 1));
        assert_says(&Some(cause.message), "did not happen");
        assert_eq!(scene.resume(&other, json!({})).await.unwrap().run.status, RunStatus::Succeeded);
        assert_eq!(scene.applied(), ["next", "crm"]);
        assert_eq!(scene.client.attention().await.unwrap().total, 0);
    }
}

#[tokio::test]
async fn it_did_not_happen_can_be_taken_back_before_the_resume() {
    let scene = Scene::start().await;
    let run = scene.run(json!([once(scene.post("crm", [Reply::lost_answer(), 200.into()]), json!({}))]), order()).await;
    let mistaken = scene.review(json!({ "outcome": "did_not_happen" })).await.review;
    correct(&scene, &mistaken, happened()).await.unwrap();
    assert_eq!(scene.resume(&run, json!({})).await.unwrap().row("crm").output["evidence"], "rec-1");
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn a_fallback_that_did_not_happen_is_sent_by_the_resume() {
    let scene = Scene::start().await;
    let section = json!({ "fallback": [scene.post("second", [Reply::lost_request(), 200.into()])] });
    let run = scene.run(json!([failing(scene.post("first", [422]), section)]), order()).await;
    assert!(scene.review(json!({ "outcome": "did_not_happen" })).await.review.in_fallback);
    for _ in 0..2 {
        scene.resume(&run, json!({})).await.unwrap();
        assert_eq!(scene.applied(), ["second"]);
    }
}

#[tokio::test]
async fn the_given_id_fills_the_path_of_the_evidence_and_a_person_supplies_the_rest() {
    let scene = Scene::start().await;
    let reading =
        |id, path| with(scene.post(id, [200]), json!({ "json": { "to": format!("{{{{ steps.crm.{path} }}}}") } }));
    let crm = once(scene.post("crm", [Reply::lost_answer()]), json!({}));
    let steps = json!([crm, reading("by_id", "body.id"), reading("by_number", "body.number")]);
    let run = scene.run(steps, order()).await;
    scene.review(happened()).await;
    let resumed = scene.resume(&run, json!({})).await.unwrap();
    assert_eq!(resumed.trace(), ["crm already_done", "by_id succeeded", "by_number failed"]);
    assert_eq!(scene.client.attention().await.unwrap().causes[0].counts.needs_answer, 1);

    assert_eq!(scene.plan(&run).await.asks[0].question, "What is “number” of the record that “crm” made?");
    assert_refused(scene.supply(&run, " ").await, 422, "blank");
    assert_eq!(scene.supply(&run, "SO-17").await.unwrap().run.status, RunStatus::Succeeded);
    assert_eq!(scene.applied(), ["crm", "rec-1", "SO-17"]);
}
