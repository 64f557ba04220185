//! One run at a time for a record.

use reprise_model::*;
use reprise_tests::{Reply, until};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::depot::*;
use crate::engine::scene::*;

/// Three events about the first order, and then one about the second.
async fn deliver_four(scene: &Scene) -> Vec<Run> {
    scene.connect_shop().await;
    for (item, id) in [("a", 1), ("b", 1), ("c", 1), ("d", 2)] {
        scene.deliver(item, json!({ "id": id, "name": format!("#{id}"), "lines": [item] })).await;
    }
    scene.runs().await
}

#[tokio::test]
async fn a_records_runs_go_in_order_of_arrival_and_keep_no_other_record_waiting() {
    let (mut scene, released) = (Scene::start().await, CancellationToken::new());
    let step = scene.post("crm", [Reply::from(200).held_until(&released), 200.into()]);
    scene.publish(json!([each_line(json!([step]))])).await;
    scene.connect_shop().await;
    scene.deliver("first", json!({ "id": 1, "lines": ["first"] })).await;
    scene.until_hits("/crm", 1).await;
    let runs = deliver_four(&scene).await;
    scene.finished(runs[4].id).await;
    let waiting = scene.client.run(runs[3].id).await.unwrap();
    assert_eq!((waiting.status, waiting.awaits), (RunStatus::Queued, Some(Awaits::Turn)));
    assert_eq!(waiting.record.unwrap(), "tests.myshopify.com:order:1");
    scene.client.cancel_run(runs[2].id).await.unwrap();

    scene.crash().await;
    scene.start_again().await;
    scene.finished(runs[3].id).await;
    assert_eq!(scene.applied(), ["crm first", "crm d", "crm a", "crm c"]);
}

#[tokio::test]
async fn a_workflow_can_do_without_turns() {
    let scene = Scene::start().await;
    scene.publish_as("main", json!([scene.post("crm", [Reply::stall()])]), at_once()).await;
    deliver_four(&scene).await;
    scene.until_hits("/crm", 4).await;
}

#[tokio::test]
async fn a_wait_gives_up_the_turn() {
    let scene = Scene::start().await;
    scene.publish(json!([scene.post("before", [200]), wait("nap", 3_600), scene.post("after", [200])])).await;
    let runs = deliver_four(&scene).await;
    for run in &runs {
        scene.until_status(run.id, RunStatus::Waiting).await;
    }
    scene.skip(3_600);
    scene.until_hits("/after", 4).await;
}

#[tokio::test]
async fn actions_of_several_workflows_that_add_to_one_note_lose_no_line() {
    let depot = Depot::open().await;
    for line in ["a", "b", "c", "d"] {
        let fields = json!({ "id": "{{ event.admin_graphql_api_id }}", "note": line });
        let step = json!({ "id": "note", "kind": "action", "action": "set_order_note", "fields": fields });
        depot.publish_as(line, json!([step]), json!({})).await;
    }
    let event = depot.place(0).await;
    depot.until_drained().await;
    let order = depot.shop.store.ask(&format!("{{ order(id: {}) {{ note }} }}", event["admin_graphql_api_id"]));
    assert_eq!(order["data"]["order"]["note"].as_str().unwrap().lines().count(), 4, "{order}");
}

#[tokio::test]
async fn a_held_run_keeps_its_records_turn() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.post("before", [200]), depot.ship()]), holding()).await;
    depot.go_down_and_hold(0..0).await;
    let event = depot.place(3).await;
    depot.until_run(3, |run| run.awaits == Some(Awaits::Outage)).await;
    depot.deliver("another", event).await;
    depot.until_run(3, |run| run.awaits == Some(Awaits::Turn)).await;
    depot.come_back().await;
    assert_eq!(depot.shipped().iter().filter(|order| **order == name(3)).count(), 2);
}

#[tokio::test]
async fn a_schedule_does_not_overlap_itself_and_queues_one_run_for_all_missed_times() {
    let (scene, released) = (Scene::start().await, CancellationToken::new());
    let step = with(
        scene.post("crm", [Reply::from(200).held_until(&released)]),
        json!({ "json": {}, "timeout_seconds": 300 }),
    );
    let trigger = json!({ "kind": "schedule", "cron": "* * * * *", "time_zone": "UTC" });
    scene.publish_as("main", json!([step]), json!({ "trigger": trigger })).await;
    scene.skip(60);
    scene.until_hits("/crm", 1).await;
    for _ in 0..3 {
        let next = async || scene.client.workflow_cards().await.unwrap().items.pop()?.next_run_at;
        let before = next().await;
        scene.skip(60);
        until("the schedule to move on", async || (next().await > before).then_some(())).await;
    }
    let statuses: Vec<_> = scene.runs().await.iter().map(|run| run.status).collect();
    assert_eq!((statuses, scene.crm.hits("/crm")), (vec![RunStatus::Running, RunStatus::Queued], 1));
    released.cancel();
    scene.until_hits("/crm", 2).await;
}
