//! The sentences at the top of a failed run, and the button that goes with them.

use reprise_model::{Dismiss, NextMove, RunOverview};
use reprise_tests::{Finished, Reply};
use serde_json::{Value, json};

use crate::engine::scene::*;

async fn overview(scene: &Scene, run: &Finished) -> RunOverview {
    scene.client.run_overview(run.run.id).await.unwrap()
}

fn sold_out() -> Value {
    json!({ "id": "stop", "kind": "fail_run", "message": "Sold out" })
}

#[tokio::test]
async fn a_run_that_is_failed_on_purpose_is_run_again_only_if_that_repeats_nothing() {
    let scene = Scene::start().await;
    let early = overview(&scene, &scene.run(json!([sold_out()]), order()).await).await;
    assert_says(&early.explanation, "run it again: nothing would happen twice");
    assert_eq!(early.next_move, Some(NextMove::RunAgain));

    let run = scene.run(json!([scene.post("refund", [200]), sold_out()]), order()).await;
    let late = overview(&scene, &run).await;
    assert_says(&late.explanation, "Run again would repeat “refund”. Finish the work by hand");
    assert_eq!(late.next_move, Some(NextMove::Dismiss));

    scene.publish(json!([scene.post("refund", [200])])).await;
    assert_eq!(overview(&scene, &run).await.next_move, Some(NextMove::Resume));
    let resumed = scene.resume(&run, json!({})).await.unwrap();
    assert_eq!((overview(&scene, &resumed).await.next_move, scene.applied()), (None, vec!["refund".to_owned()]));
}

#[tokio::test]
async fn a_step_that_steers_and_fails_after_a_write_is_resumed() {
    let scene = Scene::start().await;
    let nap = json!({ "id": "nap", "kind": "wait", "seconds": "{{ event.name }}" });
    let found = overview(&scene, &scene.run(json!([scene.post("refund", [200]), nap]), order()).await).await;
    assert_says(&found.explanation, "Put the cause right, then resume.");
    assert_eq!(found.next_move, Some(NextMove::Resume));
}

#[tokio::test]
async fn a_run_that_only_needs_review_leads_to_that_and_then_to_resume() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [Reply::lost_answer()])]), order()).await;
    assert_eq!(overview(&scene, &run).await.next_move, Some(NextMove::Review));
    scene.review(json!({ "outcome": "happened" })).await;
    assert_eq!(overview(&scene, &run).await.next_move, Some(NextMove::Resume));
}

#[tokio::test]
async fn tries_are_said_to_have_failed_alike_only_if_they_did() {
    let scene = Scene::start().await;
    let mixed = scene.run(json!([scene.post("crm", [429, 503, 422])]), order()).await;
    assert_says(
        &overview(&scene, &mixed).await.explanation,
        "“crm” failed after 3 tries. The last one ended with: 422",
    );
    let alike = scene.run(json!([scene.post("crm", [503])]), order()).await;
    assert_says(&overview(&scene, &alike).await.explanation, "“crm” failed on all 4 tries: 503");
}

#[tokio::test]
async fn the_review_of_a_dismissed_event_has_the_dismissals_note() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [Reply::lost_answer()])]), order()).await;
    assert_eq!(scene.reviews().await[0].dismissal, None);
    let dismiss = Dismiss { runs: Some(vec![run.run.id]), note: Some("Entered by hand".into()), ..Dismiss::default() };
    scene.client.dismiss(&dismiss).await.unwrap();
    assert_eq!(scene.reviews().await.remove(0).dismissal.unwrap().text, "Entered by hand");
}
