//! What holds for every route: problem documents, pages and idempotency keys.

use reprise_model::{OnVersion, Paging, Problem, ProblemCode, RunFilter};
use reprise_tests::{Rig, TOKEN};
use reqwest::Method;
use serde_json::json;

use crate::engine::scene::*;

#[tokio::test]
async fn a_bad_request_gets_a_problem_that_names_the_cause() {
    let scene = Scene::start().await;
    scene.publish(json!([])).await;
    let cases = [
        (Method::GET, "runs?limit=501", "", 422, "500"),
        (Method::GET, "runs?cursor=stale", "", 422, "cursor"),
        (Method::GET, "runs?status=happy", "", 400, "status"),
        (Method::GET, "runs/7", "", 404, "id"),
        (Method::GET, "nothing", "", 404, "no route"),
        (Method::POST, "workflows/main/runs", "{\"event\": ", 400, "not valid JSON"),
        (Method::POST, "workflows/main/runs", "{\"event\": {}, \"evnt\": 1}", 422, "evnt"),
        (Method::POST, "workflows/main/runs", "{\"event\": [1]}", 422, "one JSON object"),
        (Method::POST, "workflows/main/runs", "{\"event\": {\"id\": 845217390664102411.0}}", 422, "not exact"),
        (Method::POST, "workflows/other/runs", "{\"event\": {}}", 404, "other"),
        (Method::PUT, "workflows/main", "{\"format\": 1}", 422, "trigger"),
        (Method::GET, "runs?staus=failed", "", 400, "staus"),
        (Method::POST, "jobs/plan", "{\"filter\": {\"workflow_id\": \"main\"}}", 422, "workflow_id"),
        (Method::POST, "jobs/plan", "{\"filter\": {\"workflow\": \"mian\"}}", 404, "mian"),
        (Method::POST, "jobs", "{\"kind\": \"retry\"}", 422, "“runs” or “filter”"),
    ];
    for (method, path, body, status, cause) in cases {
        let request = Rig::http().request(method, format!("http://{}/api/v1/{path}", scene.address));
        let answer = request.bearer_auth(TOKEN).body(body).send().await.unwrap();
        assert_eq!(answer.headers()["content-type"], "application/problem+json", "{path}");
        assert_refused(Err::<(), Problem>(answer.json().await.unwrap()), status, cause);
    }
    assert_eq!(scene.client.workflow("main", None).await.unwrap().version, 1);
}

#[tokio::test]
async fn runs_come_in_pages_newest_first() {
    let scene = Scene::start().await;
    scene.publish(json!([])).await;
    for name in ["#1", "#2", "#3", "#4"] {
        scene.begin(json!({ "name": name })).await;
    }
    let first = scene.client.runs(&RunFilter::default(), &Paging::first(3)).await.unwrap();
    let rest = scene.client.runs(&RunFilter::default(), &Paging { limit: None, cursor: first.next }).await.unwrap();
    let subjects: Vec<_> = first.items.iter().chain(&rest.items).map(|run| run.subject.as_str()).collect();
    assert_eq!((subjects, rest.next), (vec!["Order #4", "Order #3", "Order #2", "Order #1"], None));
}

#[tokio::test]
async fn a_post_repeated_with_its_key_is_done_once_even_across_a_restart() {
    let mut scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [422, 200])]), order()).await.run.id;
    let press = async |rig: &Rig| rig.client.run_again(run, OnVersion::default(), Some("press")).await.unwrap().id;
    let (first, second) = tokio::join!(press(&scene), press(&scene));
    scene.finished(first).await;
    scene.stop().await;
    scene.start_again().await;
    assert_eq!((second, press(&scene).await, scene.applied().len()), (first, first, 1));
    assert_refused(scene.client.resume(run, &Default::default(), Some("press")).await, 422, "different request");
    let reused = scene.client.resume(run, &Default::default(), Some("press")).await.unwrap_err();
    assert_eq!(json!(reused.code), "key_reused");
    assert_eq!(scene.client.run(uuid::Uuid::nil()).await.unwrap_err().code, ProblemCode::NotFound);
}
