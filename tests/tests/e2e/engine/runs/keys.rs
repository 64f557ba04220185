//! Which record a once-only key means: its shop, and a key with a null in it.

use reprise_model::{Class, RunStatus, StartRun};
use reprise_tests::{Finished, Rig, SHOP};
use serde_json::json;

use crate::engine::scene::*;

const OTHER_SHOP: &str = "other.myshopify.com";

/// Its one workflow has no trigger that would give a run a shop.
async fn with_a_manual_workflow() -> Scene {
    let scene = Scene::start().await;
    scene.publish_as("main", json!([once(scene.post("crm", [200]), json!({}))]), by_hand()).await;
    scene
}

async fn connect_both(scene: &Scene) {
    scene.connect_shop().await;
    scene.connect("other", json!({ "kind": "shopify", "shop": OTHER_SHOP, "client_secret": "other-secret" })).await;
}

async fn run_for(scene: &Scene, shop: &str) -> Finished {
    let start = StartRun { shop: Some(shop.to_owned()), ..Rig::event(order()) };
    scene.finished(scene.client.start_run("main", &start).await.unwrap().id).await
}

#[tokio::test]
async fn a_run_without_a_shop_takes_the_connected_one() {
    let scene = with_a_manual_workflow().await;
    scene.connect_shop().await;
    run_for(&scene, SHOP).await;
    let start = json!([{ "id": "on", "kind": "start_workflow", "workflow": "main", "event": { "id": ORDER } }]);
    let nightly = json!({ "trigger": { "kind": "schedule", "cron": "30 2 * * *", "time_zone": "UTC" } });
    scene.publish_as("nightly", start, nightly).await;
    let child = scene.run_of("nightly", json!({})).await.row("on").row.linked_run.unwrap();
    for run in [scene.finished(child).await, scene.run_order().await] {
        assert_eq!(run.trace(), ["crm already_done"]);
    }
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn a_record_from_before_the_shop_was_connected_is_honoured() {
    let scene = with_a_manual_workflow().await;
    scene.run_order().await;
    scene.connect_shop().await;
    assert_eq!(run_for(&scene, SHOP).await.trace(), ["crm already_done"]);
    assert_eq!(scene.applied(), ["crm"]);
}

#[tokio::test]
async fn with_several_shops_a_run_without_one_asks_which_is_meant() {
    for (meant, row, records) in [(SHOP, "crm already_done", 1), (OTHER_SHOP, "crm succeeded", 2)] {
        let scene = with_a_manual_workflow().await;
        connect_both(&scene).await;
        run_for(&scene, SHOP).await;
        let run = scene.run_order().await;
        assert_says(&run.row("crm").row.error, "Which shop is meant?");
        assert_refused(scene.supply(&run, "third.myshopify.com").await, 422, "must be one of");
        assert_eq!(scene.supply(&run, meant).await.unwrap().trace(), [row]);
        assert_eq!(scene.applied().len(), records);
    }
}

#[tokio::test]
async fn with_several_shops_a_record_without_one_is_given_to_its_owner() {
    for (owner, row, records) in [(SHOP, "crm already_done", 1), (OTHER_SHOP, "crm succeeded", 2)] {
        let scene = with_a_manual_workflow().await;
        scene.run_order().await;
        connect_both(&scene).await;
        let run = run_for(&scene, SHOP).await;
        assert_says(&run.row("crm").row.error, "Whose is that record?");
        assert_eq!(scene.supply(&run, owner).await.unwrap().trace(), [row]);
        assert_eq!(run_for(&scene, owner).await.trace(), ["crm already_done"]);
        assert_eq!(scene.applied().len(), records);
    }
}

#[tokio::test]
async fn a_key_with_a_null_in_it_is_never_skipped_for_another_orders_sake() {
    let scene = Scene::start().await;
    scene.publish(json!([once(scene.post("crm", [200]), json!({ "key": "welcome-{{ event.email }}" }))])).await;
    let run = async |id: u32| scene.run_of("main", json!({ "id": id, "email": null })).await;
    assert_eq!(run(1).await.run.status, RunStatus::Succeeded);
    assert_eq!(run(1).await.trace(), ["crm already_done"]);
    let second = run(2).await;
    assert_says(&second.row("crm").row.error, "blank or null");
    assert_eq!((second.run.failure.unwrap().class, scene.applied().len()), (Some(Class::Permanent), 1));
}

#[tokio::test]
async fn a_run_by_hand_does_not_use_up_a_scheduled_time() {
    let scene = Scene::start().await;
    let daily = json!({ "trigger": { "kind": "schedule", "cron": "30 2 * * *", "time_zone": "UTC" } });
    let step = once(scene.post("digest", [200]), json!({ "key": "{{ event.scheduled_at }}" }));
    scene.publish_as("main", json!([step]), daily).await;
    let next = scene.client.editing("main").await.unwrap().card.next_run_at.unwrap();
    scene.run_of("main", json!({ "scheduled_at": next.to_rfc3339() })).await;
    scene.skip(86_400);
    scene.until_hits("/digest", 2).await;
}
