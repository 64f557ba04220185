//! `/changes` names the areas that a commit changed, and each command names the areas that it reads.

use reprise_api::commands::{self, Command};
use reprise_model::*;
use reprise_tests::{Finished, until};
use serde_json::{Value, from_value, json};

use crate::engine::scene::*;

/// Asks as the window does, with a value for every argument that some command takes.
async fn answers(scene: &Scene, given: &Value) -> Vec<(&'static Command, Result<Value, Problem>)> {
    let mut answers = Vec::new();
    // These go by the clock, by a shop's schema, or by a service.
    let others = ["chart", "offered_values", "mutations", "input_fields", "service_options"];
    for command in commands::all().filter(|command| !command.reads.is_empty() && !others.contains(&command.name)) {
        for id in [&given["run"], &given["jobId"], &json!("main")] {
            let answer = (command.call)(scene.client.clone(), with(given.clone(), json!({ "id": id }))).await;
            let mut answer = answer.map(|json| serde_json::from_str::<Value>(&json).unwrap());
            if let Ok(Some(causes)) = answer.as_mut().map(|it| it.get_mut("causes").and_then(Value::as_array_mut)) {
                causes.iter_mut().for_each(|cause| cause["sparkline"] = Value::Null);
            }
            answers.push((command, answer));
        }
    }
    answers
}

/// Does something, and checks that a window would ask again for every answer that is now different.
async fn after<T>(scene: &Scene, given: &Value, gesture: impl Future<Output = T>) -> Areas {
    let seen = scene.client.changes(None).await.unwrap().revision;
    let before = answers(scene, given).await;
    gesture.await;
    let now = answers(scene, given).await;
    let differing: Vec<_> = before.iter().zip(&now).filter(|(old, new)| old.1 != new.1).map(|(old, _)| old.0).collect();
    assert!(!differing.is_empty(), "no answer shows the change");
    let names: Vec<_> = differing.iter().map(|command| command.name).collect();
    // A reader can see a commit a moment before it is announced.
    until(&format!("a change in what {names:?} read"), async || {
        let changed = scene.client.changes(Some(seen)).await.unwrap().changed;
        differing.iter().all(|command| command.reads.iter().any(|area| changed.contains(*area))).then_some(changed)
    })
    .await
}

fn arguments(run: &Finished, job: Option<&Job>) -> Value {
    json!({
        "run": run.run.id, "other": run.run.id, "jobId": job.map(|job| job.id), "name": "token", "position": 0,
        "from": 0, "version": 1, "limit": 100, "filter": {}, "paging": {}, "on": {}, "job": { "filter": {} },
        "key": run.run.record, "search": { "q": "1042" }, "list": { "text": "1042" },
        "file": r#"{ "trigger": { "kind": "manual" }, "steps": [] }"#,
        "question": { "trigger": r#"{ "kind": "webhook", "secret": "token", "proof": "address" }"#, "engine_url": "https://reprise.example" },
    })
}

#[tokio::test]
async fn every_answer_that_a_gesture_changes_is_in_an_area_that_is_named() {
    let scene = Scene::start().await;
    let (client, steps) = (&scene.client, json!([scene.post_once_off("crm", [422, 422, 200])]));
    scene.connect("token", json!({ "kind": "secret", "value": "https://hooks.example/a" })).await;
    scene.publish_as("unsure", json!([scene.post("lost", [502])]), by_hand()).await;
    scene.run_of("unsure", order()).await;
    let failed = scene.run(steps.clone(), order()).await;
    let job = client.start_job(&from_value(json!({ "kind": "retry", "filter": {} })).unwrap(), None).await.unwrap();
    let job_ends = async |id| (client.job(id).await.unwrap().status == JobStatus::Finished).then_some(());
    until("the job", async || job_ends(job.id).await).await;
    let cause = client.attention().await.unwrap().causes[0].id;
    let given = with(arguments(&failed, Some(&job)), json!({ "cause": cause }));
    let asked = answers(&scene, &given).await;
    let is_answered = |name| asked.iter().any(|(command, answer)| command.name == name && answer.is_ok());
    let refused: Vec<_> =
        asked.iter().filter(|(command, _)| !is_answered(command.name)).map(|(it, answer)| (it.name, answer)).collect();
    assert!(refused.is_empty(), "{refused:#?}");

    after(&scene, &given, client.add_note(failed.run.id, &from_value(json!({ "text": "Rang them" })).unwrap())).await;
    after(&scene, &given, scene.publish(json!([steps[0], log("note", "Sent")]))).await;
    after(&scene, &given, scene.connect("crm", json!({ "kind": "secret", "value": "made-up-value" }))).await;
    after(&scene, &given, scene.connect_shop()).await;
    after(&scene, &given, client.save_alert_settings(&from_value(json!({ "webhook_secret": "token" })).unwrap())).await;
    after(&scene, &given, async {
        let retry = client.retry_failed(job.id, from_value(json!({})).unwrap(), None).await.unwrap();
        until("the job", async || job_ends(retry.id).await).await
    })
    .await;
    after(&scene, &given, async {
        scene.deliver("first", with(order(), json!({ "email": "ann@example.com" }))).await;
        scene.run_order().await
    })
    .await;
    after(&scene, &given, client.request_customer_data(&from_value(json!({ "customer": "ann@example.com" })).unwrap()))
        .await;
    after(&scene, &given, client.set_workflow_state("main", WorkflowState::Off)).await;
    after(&scene, &given, scene.deliver("missed", order())).await;
    after(&scene, &given, client.forget_missed_events("main")).await;
    after(&scene, &given, client.save_limits("crm.example", Limits { at_once: Some(1), rate: None })).await;
    after(&scene, &given, client.save_retention(Retention { days: 45 })).await;
    after(&scene, &given, client.issue_token("helpdesk", Role::Support)).await;
    after(&scene, &given, client.delete_connection("token")).await;
}

#[tokio::test]
async fn a_saved_draft_does_not_name_the_runs_nor_a_run_the_drafts() {
    let scene = Scene::start().await;
    let given = arguments(&scene.run(json!([log("note", "Seen")]), order()).await, None);
    let file = scene.client.editing("main").await.unwrap().published.unwrap().replace("Seen", "Noted");
    let draft = SaveDraft { draft: None, base_version: 1, file, author: None };
    // Work in the background, such as indexing the run, can fall between the two looks.
    until("a change of the drafts alone", async || {
        let changed = after(&scene, &given, async { scene.client.save_draft("main", &draft).await.unwrap() }).await;
        (Vec::from(changed) == [Area::Drafts]).then_some(())
    })
    .await;
    until("a change of the runs and the audit trail alone", async || {
        (Vec::from(after(&scene, &given, scene.run_order()).await) == [Area::Runs, Area::Team]).then_some(())
    })
    .await;
}

#[tokio::test]
async fn whoever_hears_that_a_connection_is_gone_no_longer_sees_it() {
    let scene = Scene::start().await;
    for _ in 0..10 {
        scene.connect("crm", json!({ "kind": "secret", "value": "made-up-value" })).await;
        let seen = scene.client.changes(None).await.unwrap().revision;
        let listed = async {
            let heard = until("the change", async || {
                let changed = scene.client.changes(Some(seen)).await.unwrap().changed;
                changed.contains(Area::Connections).then_some(changed)
            });
            (heard.await, scene.client.connections().await.unwrap().items)
        };
        let ((changed, listed), deleted) = tokio::join!(listed, scene.client.delete_connection("crm"));
        deleted.unwrap();
        // On PostgreSQL an engine names everything once, as it begins to listen for the others.
        assert!(listed.is_empty() || changed == Areas::all(), "{listed:?}");
    }
}
