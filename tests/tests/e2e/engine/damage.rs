//! A data folder that was copied, has lost records, or holds one that cannot be read.

use std::fs;

use reprise_model::*;
use reprise_tests::{Reply, Rig};
use serde_json::json;

use crate::engine::scene::*;

async fn on_sqlite() -> Scene {
    let scene = Scene::on(Rig::on_sqlite().await).await;
    scene.publish(json!([once(scene.post("crm", [200]), json!({}))])).await;
    scene
}

async fn hold(rig: &Rig) -> Option<HoldReason> {
    rig.client.identity().await.unwrap().restored.map(|held| held.reason)
}

/// Until a once-only write is under way, and its engine has died.
async fn crash_while_sending() -> Scene {
    let scene = Scene::start().await;
    scene.publish(json!([once(scene.post("crm", [Reply::stall()]), json!({}))])).await;
    scene.begin(order()).await;
    scene.until_hits("/crm", 1).await;
    scene.crash().await;
    scene
}

async fn assert_needs_review(scene: &Scene) {
    let run = scene.finished(scene.runs().await[0].id).await;
    assert_eq!(run.row("crm").row.applied, Some(Applied::Uncertain));
    assert_eq!((scene.operations().await[0].state, scene.reviews().await.len()), (OperationState::Uncertain, 1));
    scene.review(json!({ "outcome": "happened" })).await;
    assert_eq!(scene.run_order().await.trace(), ["crm already_done"]);
}

#[tokio::test]
async fn a_copy_of_the_folder_waits_to_be_confirmed_and_the_original_does_not() {
    let (mut original, mut copy) = (on_sqlite().await, on_sqlite().await);
    original.stop().await;
    copy.stop().await;
    for (scene, is_source) in [(&copy, false), (&original, true)] {
        for file in fs::read_dir(scene.data()).unwrap().map(|it| it.unwrap().path()).filter(|path| path.is_file()) {
            let target = copy.data().join(file.file_name().unwrap());
            if is_source { fs::copy(file, target).map(drop) } else { fs::remove_file(file) }.unwrap();
        }
    }
    original.start_again().await;
    copy.start_again().await;
    assert_eq!((hold(&original).await, hold(&copy).await), (None, Some(HoldReason::Copy)));

    copy.client.confirm_restore(&ConfirmRestore { unfinished: Unfinished::Start }).await.unwrap();
    copy.stop().await;
    copy.start_again().await;
    assert_eq!((hold(&copy).await, copy.run_order().await.run.status), (None, RunStatus::Succeeded));
}

#[tokio::test]
async fn a_journal_that_is_behind_what_its_engine_knew_waits_to_be_confirmed() {
    let mut scene = on_sqlite().await;
    scene.stop().await;
    let journal = scene.data().join("journal.db");
    let earlier = fs::read(&journal).unwrap();
    scene.start_again().await;
    scene.run_order().await;
    scene.stop().await;
    fs::write(&journal, earlier).unwrap();
    for _ in 0..2 {
        scene.start_again().await;
        assert_eq!(hold(&scene).await, Some(HoldReason::Behind));
        scene.stop().await;
    }
}

#[tokio::test]
async fn a_run_whose_event_cannot_be_read_leaves_its_write_to_a_review() {
    let mut scene = crash_while_sending().await;
    scene.tamper("UPDATE events SET body = SUBSTR(body, 1, 12)").await;
    scene.start_again().await;
    assert_needs_review(&scene).await;
}

#[tokio::test]
async fn a_run_that_keeps_bringing_its_engine_down_is_closed_without_being_walked() {
    let mut scene = crash_while_sending().await;
    scene.tamper("UPDATE runs SET closings = 5").await;
    scene.start_again().await;
    assert_needs_review(&scene).await;
}

/// Format 1 ended such a run, and left its row and its operation open.
#[tokio::test]
async fn a_write_that_format_1_left_open_gets_its_review() {
    let mut scene = crash_while_sending().await;
    let ended =
        "UPDATE runs SET status = 'failed', ended_at = started_at, owner = NULL, failure_reason = 'interrupted',
                   failure_message = 'The event cannot be read.'";
    scene.tamper(ended).await;
    as_format_1_stored_it(&scene).await;
    scene.start_again().await;
    assert_needs_review(&scene).await;
}

#[tokio::test]
async fn a_write_that_format_1_knew_to_be_applied_is_not_overruled_by_a_lookup() {
    for (reply, sent_again) in [(Reply::from(303), false), (Reply::from(502), true)] {
        let mut scene = Scene::start().await;
        scene.connect_shop().await;
        let step = scene.post("crm", [reply.header("location", scene.crm.script("/result", [500])), 200.into()]);
        let run = scene.run(json!([once(step, lookup(&scene, [404]))]), order()).await;
        scene.stop().await;
        as_format_1_stored_it(&scene).await;
        scene.crm.script("/find", [200]);
        scene.skip(60);
        scene.start_again().await;
        scene.resume(&run, json!({})).await.ok();
        assert_eq!((scene.crm.hits("/crm") == 2, scene.reviews().await.is_empty()), (sent_again, sent_again));
        assert_eq!(scene.operations().await.len(), 1);
    }
}

/// Undoes the migration of doubts, so that it runs on each database with these rows.
async fn as_format_1_stored_it(rig: &Rig) {
    let without_extent = r#"doubt = REPLACE(REPLACE(doubt, ',"applied":"maybe"', ''), ',"applied":"yes"', '')"#;
    rig.tamper(&format!(
        "UPDATE steps SET {without_extent}; UPDATE operations SET {without_extent};
         DELETE FROM operation_shops; DELETE FROM _sqlx_migrations WHERE version = 10"
    ))
    .await;
}
