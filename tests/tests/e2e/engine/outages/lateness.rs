//! The roundabout ways in which work becomes late, or stops being so.

use reprise_model::*;
use reprise_practice::OrderChange;
use reprise_tests::{Reply, until};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::depot::*;
use crate::engine::scene::*;
use crate::shopify::shop::Fault;

#[tokio::test]
async fn a_run_that_has_waited_five_minutes_for_its_turn_is_late() {
    for (seconds, set_aside) in [(200, None), (310, Some(SetAside::Changed))] {
        let (depot, released) = (Depot::open().await, CancellationToken::new());
        let ship = with(depot.ship(), json!({ "timeout_seconds": 300 }));
        depot.publish_as("main", json!([ship]), json!({ "time_limit_seconds": 600 })).await;
        depot.crm.script("/ship", [Reply::from(201).held_until(&released), 201.into()]);
        let event = depot.place(0).await;
        depot.deliver("second", event).await;
        depot.until_run(0, |run| run.awaits == Some(Awaits::Turn)).await;
        depot.until_hits("/ship", 1).await;
        depot.change(0, OrderChange::Cancel);
        depot.skip(seconds);
        released.cancel();
        assert_eq!(depot.until_run(0, |run| run.status.is_finished()).await.set_aside, set_aside);
    }
}

#[tokio::test]
async fn a_wait_before_the_first_write_does_not_hide_a_change() {
    let depot = Depot::open().await;
    depot.publish(json!([wait("nap", 1), depot.ship()])).await;
    depot.set_state(WorkflowState::Paused).await;
    for order in 0..2 {
        depot.place(order).await;
    }
    depot.change(0, OrderChange::Move);
    depot.set_state(WorkflowState::On).await;
    depot.until_drained().await;
    assert_eq!(depot.shipped(), names([1]));

    let set_aside = depot.finished(depot.run_for(0).await.id).await;
    depot.resume(&set_aside, json!({ "event": "current" })).await.unwrap();
    assert!(depot.street_of(0).to_string().contains("Orchard Street"));
}

#[tokio::test]
async fn the_runs_behind_a_held_one_are_late_too() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), holding()).await;
    depot.go_down_and_hold(0..0).await;
    let event = depot.place(3).await;
    for id in ["second", "third"] {
        depot.deliver(id, &event).await;
        depot.until_run(3, |run| run.awaits == Some(Awaits::Turn)).await;
    }
    depot.change(3, OrderChange::Cancel);
    depot.come_back().await;
    assert_eq!((depot.shipped().len(), depot.attention().await.total), (3, 3));
}

/// The main workflow starts another, which ships, with an event that it puts together.
async fn with_a_shipping_child() -> Depot {
    let depot = Depot::open().await;
    depot.publish_as("child", json!([depot.ship()]), with(holding(), by_hand())).await;
    let event = json!({ "name": "{{ event.name }}", "shipping_address": { "address1": "{{ event.shipping_address.address1 }}" } });
    depot.publish(json!([{ "id": "start", "kind": "start_workflow", "workflow": "child", "event": event }])).await;
    depot
}

#[tokio::test]
async fn a_jobs_plan_knows_the_order_of_a_workflow_that_was_given_another_event() {
    let depot = with_a_shipping_child().await;
    depot.warehouse_answers(422, 200);
    for order in 0..2 {
        depot.place(order).await;
        depot.until_run(order, |run| run.workflow == "child" && run.status.is_finished()).await;
    }
    depot.change(0, OrderChange::Cancel);
    let filter = Some(RunFilter { status: Some(RunStatus::Failed), ..RunFilter::default() });
    let plan = depot.client.retry_plan(&RetryJob { filter, ..RetryJob::default() }).await.unwrap();
    assert_eq!((plan.safe, plan.changed_since), (1, 1));
}

#[tokio::test]
async fn a_held_workflow_that_was_given_another_event_still_knows_the_order() {
    let depot = with_a_shipping_child().await;

    depot.warehouse_answers(503, 503);
    for order in 0..6 {
        depot.place(order).await;
        depot
            .until_run(order, |run| run.workflow == "child" && (run.status.is_finished() || run.awaits.is_some()))
            .await;
    }
    depot.change(3, OrderChange::Cancel);
    depot.change(4, OrderChange::Move);
    depot.come_back().await;
    assert_eq!((depot.shipped().len(), depot.attention().await.total), (4, 2));
    let moved = depot.plan(&depot.finished(depot.run_for(4).await.id).await).await.changed_since.unwrap();
    assert_says(&moved.cannot_use_current, "Another workflow");
}

#[tokio::test]
async fn a_held_resume_is_stopped_only_by_a_change_that_its_person_has_not_seen() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), holding()).await;
    depot.go_down_and_hold(0..0).await;
    for order in 0..2 {
        depot.change(order, OrderChange::Move);
    }
    depot.skip(5);
    for order in 0..2 {
        depot.client.resume(depot.run_for(order).await.id, &Resume::default(), None).await.unwrap();
        depot.until_run(order, |run| run.awaits == Some(Awaits::Outage)).await;
    }
    depot.shop.store.skip(chrono::TimeDelta::seconds(10));
    depot.change(1, OrderChange::Cancel);
    depot.come_back().await;
    assert_eq!(depot.shipped(), names([0, 2]));
    assert!(!depot.street_of(0).to_string().contains("Orchard Street"));
}

#[tokio::test]
async fn a_line_that_was_taken_off_the_order_is_a_change_for_whatever_reads_the_lines() {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    let step = with(scene.post("crm", [422]), json!({ "json": { "sku": "{{ item.sku }}" } }));
    scene.publish(json!([with(each_line(json!([step])), json!({ "items": "{{ event.line_items }}" }))])).await;
    let order = |left: u32, minute: u32| {
        let lines = json!([{ "id": 7, "sku": "CUP", "quantity": 1, "current_quantity": left }]);
        json!({ "id": 1, "updated_at": format!("2026-01-01T00:0{minute}:00Z"), "line_items": lines })
    };
    scene.deliver("placed", order(1, 0)).await;
    let run = scene.finished(scene.runs().await[0].id).await;
    scene.client.set_workflow_state("main", WorkflowState::Off).await.unwrap();
    scene.deliver("edited", order(0, 1)).await;

    let changed = until("the change", async || scene.plan(&run).await.changed_since).await;
    assert_eq!(changed.summary, "The order has changed: line items.");
    assert_says(&changed.cannot_use_current, "current_quantity");
}

#[tokio::test]
async fn a_key_that_runs_out_just_before_the_send_stops_it() {
    let depot = Depot::open().await;
    let keyed = json!({ "idempotency_header": "Idempotency-Key", "if_it_fails": { "extra_tries": 0 } });
    depot.publish(json!([with(depot.ship(), keyed)])).await;
    depot.crm.script("/ship", [Reply::lost_answer(), 201.into()]);
    let failed = depot.place_and_finish(0).await;

    // The resume is cleared, and the computer sleeps for a day while it asks Shopify about the order.
    depot.set_state(WorkflowState::Paused).await;
    depot.start_job(json!({ "kind": "retry", "runs": [failed.run.id] })).await;
    depot.until_run(0, |run| run.id != failed.run.id).await;
    depot.skip(600);
    depot.shop.will([Fault::Stalls]);
    depot.set_state(WorkflowState::On).await;
    until("the question", async || depot.shop.requests().pop()).await;
    depot.clock.set_by(chrono::TimeDelta::hours(25));
    depot.skip(30);

    let resumed = depot.finished(depot.run_for(0).await.id).await;
    assert_says(&resumed.row("ship").row.error, "has run out");
    assert_eq!((depot.crm.hits("/ship"), depot.reviews().await.len()), (1, 1));
}
