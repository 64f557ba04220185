//! Secrets reach their destination, and nowhere else.

use std::sync::Arc;

use parking_lot::Mutex;
use reprise_model::Paging;
use reprise_tests::{Reply, Rig, until};
use serde_json::json;

use crate::engine::scene::*;

const SECRET: &str = "made-up/key+7f3a9c";
const TELLING_PART: &str = "7f3a9c";

#[tokio::test]
async fn an_echoed_secret_is_in_no_answer_alert_or_file() {
    let scene = Scene::start().await;
    scene.connect("crm", json!({ "kind": "secret", "value": SECRET })).await;
    let echo = Reply::from(404).header("x-seen", SECRET).body(json!({ "error": format!("unknown key {SECRET}") }));
    let sending =
        json!({ "headers": { "Authorization": "Bearer {{ secrets.crm }}" }, "query": { "key": "{{ secrets.crm }}" } });
    let steps = json!([log("note", "{{ secrets.crm }}"), with(scene.post("crm", [echo]), sending)]);
    scene.publish_as("main", steps, json!({ "alert": true })).await;
    let run = scene.run_order().await;
    assert_eq!(scene.crm.requests()[0].headers["authorization"], format!("Bearer {SECRET}"));

    let alert = until("an alert", async || scene.client.alerts(&Paging::default()).await.unwrap().items.pop()).await;
    let detail = scene.client.step_detail(run.run.id, 1).await.unwrap();
    let shown = format!("{run:?} {detail:?} {alert:?} {:?}", scene.client.connections().await.unwrap());
    assert!(shown.contains("unknown key") && !shown.contains(TELLING_PART), "{shown}");
    assert_in_no_file(scene.data(), TELLING_PART);
}

#[tokio::test]
async fn with_another_key_a_connection_says_so_and_the_right_key_opens_it_again() {
    let key = Arc::new(Mutex::new("a"));
    let current = key.clone();
    let mut rig = Rig::start_with(move |config| config.secret_key = Some(current.lock().repeat(32))).await;
    rig.connect("crm", json!({ "kind": "secret", "value": SECRET })).await;
    for (letter, opens) in [("b", false), ("a", true)] {
        rig.stop().await;
        *key.lock() = letter;
        rig.start_again().await;
        assert_eq!(rig.client.connections().await.unwrap().items[0].problem.is_none(), opens);
    }
}

#[tokio::test]
async fn a_value_in_which_a_secret_was_hidden_is_not_sent_on() {
    let scene = Scene::start().await;
    scene.connect("word", json!({ "kind": "secret", "value": "sunshine" })).await;
    let run =
        scene.run(json!([each_line(json!([scene.post("crm", [200])]))]), json!({ "lines": ["sunshine-tee"] })).await;
    assert_says(&run.item("crm", &[0]).row.error, "change that secret");
    assert!(scene.applied().is_empty());
}

#[tokio::test]
async fn a_secret_is_hidden_within_longer_base64() {
    let scene = Scene::start().await;
    scene.connect("crm", json!({ "kind": "secret", "value": SECRET })).await;
    for user in ["a:", "ab:", "abc:"] {
        let login = format!("{{{{ secrets.crm | prepend: '{user}' | append: '!' | base64_encode }}}}");
        let shown = scene.run(json!([log("note", &login)]), order()).await.row("note").output["message"].to_string();
        assert!(shown.contains("••secret••") && shown.len() < 36, "{shown}");
    }
}

#[tokio::test]
async fn a_typed_credential_is_sent_and_is_in_no_run_or_export_and_hidden_from_viewers() {
    let scene = Scene::start().await;
    let url = scene.crm.url("/crm?token=in-the-address-7f3a9c");
    let step = with(scene.post("crm", [422]), json!({ "url": url, "headers": { "X-Api-Key": "in-a-header-7f3a9c" } }));
    let run = scene.run(json!([step]), order()).await;
    let sent = &scene.crm.requests()[0];
    assert!(sent.headers["x-api-key"] == "in-a-header-7f3a9c" && sent.uri.to_string().ends_with(TELLING_PART));

    let viewer = scene.client.issue_token("viewer", reprise_model::Role::Viewer).await.unwrap().secret;
    let of_the_run =
        ["steps", "steps/0", "path", "overview", "summary"].map(|part| format!("runs/{}/{part}", run.run.id));
    let of_the_workflow =
        ["", "/drafts", "/outline", "/versions", "/export"].map(|part| format!("workflows/main{part}"));
    let for_an_admin = [&of_the_run[0], &of_the_run[1], &of_the_workflow[4]].map(|path| (path, reprise_tests::TOKEN));
    for (path, token) in
        of_the_run.iter().chain(&of_the_workflow).map(|path| (path, viewer.as_str())).chain(for_an_admin)
    {
        let answer = Rig::http().get(format!("http://{}/api/v1/{path}", scene.address)).bearer_auth(token).send();
        let shown = answer.await.unwrap().error_for_status().unwrap().text().await.unwrap();
        assert!(!shown.contains(TELLING_PART), "{path}: {shown}");
    }
}

#[tokio::test]
async fn a_secret_is_not_put_in_a_stored_value() {
    let scene = Scene::start().await;
    scene.connect("crm", json!({ "kind": "secret", "value": SECRET })).await;
    let keep =
        json!({ "id": "keep", "kind": "key_value", "operation": "set", "key": "k", "value": "{{ secrets.crm }}" });
    assert_says(&scene.run(json!([keep]), order()).await.row("keep").row.error, "unencrypted");
    assert_in_no_file(scene.data(), TELLING_PART);
}
