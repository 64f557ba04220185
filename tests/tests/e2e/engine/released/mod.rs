//! What each release stored still opens whole, and its API is still there. The releases are in `tests/released`.

mod client;
mod compatible;
mod life;
mod record;

use std::fs;
use std::path::{Path, PathBuf};

use reprise_model::{RunStatus, SkipReason};
use reprise_tests::{Rig, SHOP, until};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::compatible::{api_breaks, lost};
use crate::engine::scene::*;

const RELEASED: &str = "released";

fn releases() -> Vec<PathBuf> {
    let releases: Vec<_> = fs::read_dir(RELEASED).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!releases.is_empty());
    releases
}

fn unpack(file: &Path) -> Vec<u8> {
    zstd::decode_all(&fs::read(file).unwrap()[..]).unwrap()
}

fn unpack_json(file: &Path) -> Value {
    serde_json::from_slice(&unpack(file)).unwrap()
}

async fn restore(release: &Path) -> Scene {
    let backup = TempDir::new().unwrap();
    fs::write(backup.path().join("journal.db"), unpack(&release.join("journal.db.zst"))).unwrap();
    Scene::on(Rig::restored_from(backup.path()).await).await
}

async fn get(rig: &Rig, token: &str, path: &str) -> Value {
    let request = Rig::http().get(format!("http://{}/api/v1/{path}", rig.address)).bearer_auth(token);
    request.send().await.unwrap().error_for_status().unwrap().json().await.unwrap()
}

#[tokio::test]
async fn every_released_journal_answers_as_it_did_and_goes_on_with_its_work() {
    for release in releases() {
        let (scene, known) = (restore(&release).await, unpack_json(&release.join("answers.json.zst")));
        for (path, answer) in known["answers"].as_object().unwrap() {
            assert_eq!(lost(answer, &get(&scene, known["token"].as_str().unwrap(), path).await, path), [""; 0]);
        }

        // Its client refuses a connection with a setting that it does not know.
        let connections = get(&scene, known["token"].as_str().unwrap(), "connections").await;
        assert_eq!(connections["items"], known["answers"]["connections"]["items"]);

        // The servers that it knew are gone.
        scene.client.delete_connection("polled").await.unwrap();
        scene.connect("chat", json!({ "kind": "secret", "value": scene.crm.url("/chat") })).await;
        let before = scene.runs().await;
        scene
            .client
            .cancel_event_retry(before.iter().find(|run| run.event_retry_at.is_some()).unwrap().id)
            .await
            .unwrap();
        scene.client.confirm_restore(&serde_json::from_value(json!({ "unfinished": "start" })).unwrap()).await.unwrap();

        let record = format!("{SHOP}:order:{ORDER}");
        let story = until("its orders' pages", async || scene.client.record_story(&record).await.ok()).await;
        assert!(
            story.lines.iter().any(|line| line.run.as_ref().is_some_and(|run| run.record.as_ref() == Some(&record)))
        );
        for duplicate in ["removed", "done"] {
            assert_eq!(scene.deliver(duplicate, order()).await, 200);
        }
        assert_eq!(scene.runs().await.len(), before.len());
        scene.deliver("the-same-order", order()).await;
        let again = until("its run", async || {
            scene.runs().await.into_iter().find(|run| before.iter().all(|old| old.id != run.id))
        });
        assert_eq!(scene.finished(again.await.id).await.row("crm").row.reason, Some(SkipReason::AlreadyDone));

        let open = scene.review(json!({ "outcome": "happened" })).await.review;
        let resumed = scene.resume(&scene.finished(open.run).await, json!({})).await.unwrap();
        assert_eq!((resumed.run.status, resumed.row("lost").row.tries.len()), (RunStatus::Succeeded, 0));

        scene.skip(400 * 86_400);
        let woken = scene.finished(before.iter().find(|run| run.status == RunStatus::Waiting).unwrap().id).await;
        assert_eq!(woken.row("recall").output["value"], "kept");
        scene.until_hits("/chat", 1).await;
    }
}

#[test]
fn every_released_workflow_file_means_what_it_did() {
    for release in releases() {
        for (name, known) in unpack_json(&release.join("workflows.json.zst")).as_object().unwrap() {
            let read = reprise_workflow::read(known["file"].as_str().unwrap().as_bytes()).unwrap().workflow;
            assert_eq!(lost(&known["meaning"], &json!(read), name), [""; 0]);
        }
    }
}

#[test]
fn every_released_api_is_still_served() {
    for release in releases() {
        assert_eq!(
            api_breaks(&unpack_json(&release.join("openapi.json.zst")), &json!(reprise_api::openapi())),
            [""; 0]
        );
    }
}

#[test]
fn a_change_that_would_break_a_client_is_told_from_one_that_would_not() {
    let released = json!(reprise_api::openapi());
    let breaks = |pointer: &str, change: &dyn Fn(&mut Value)| {
        let mut changed = released.clone();
        change(changed.pointer_mut(pointer).unwrap());
        !api_breaks(&released, &changed).is_empty()
    };
    let (remove, shorten) =
        (|value: &mut Value| *value = Value::Null, |list: &mut Value| drop(list.as_array_mut().unwrap().pop()));
    let add = |entry: Value| move |list: &mut Value| list.as_array_mut().unwrap().push(entry.clone());
    let parameters = "/paths/~1api~1v1~1runs/get/parameters";
    assert!(breaks("/paths/~1api~1v1~1runs/get", &remove));
    assert!(breaks(parameters, &shorten));
    assert!(breaks(parameters, &add(json!({ "name": "new", "in": "query", "required": true }))));
    assert!(breaks("/components/schemas/Run/properties/subject", &remove));
    assert!(breaks("/components/schemas/Run/required", &shorten));
    assert!(breaks("/components/schemas/RunStatus/enum", &shorten));
    assert!(breaks("/components/schemas/StartRun/required", &add(json!("shop"))));
    assert!(!breaks(parameters, &add(json!({ "name": "new", "in": "query", "required": false }))));
    assert!(!breaks("/components/schemas/Run/required", &add(json!("new"))));
    assert!(!breaks("/paths/~1api~1v1~1runs/get/summary", &remove));
}
