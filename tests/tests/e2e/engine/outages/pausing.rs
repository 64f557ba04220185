//! Pausing a workflow, switching it off, catching up, and canceling its runs together.

use reprise_model::*;
use reprise_practice::OrderChange;
use reprise_tests::Reply;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::depot::*;
use crate::engine::scene::*;

#[tokio::test]
async fn a_pause_outlasts_a_crash_and_what_had_not_begun_takes_the_latest_version() {
    let mut depot = Depot::open().await;
    depot.publish(json!([wait("nap", 60), depot.ship()])).await;
    depot.place(0).await;
    depot.until_run(0, |run| run.status == RunStatus::Waiting).await;
    depot.set_state(WorkflowState::Paused).await;
    depot.place(1).await;
    depot.place(2).await;
    depot.change(2, OrderChange::Cancel);
    depot.publish(json!([depot.ship()])).await;
    depot.skip(120);
    depot.crash().await;
    depot.start_again().await;
    depot.publish_as("other", json!([log("hello", "Hello")]), by_hand()).await;
    depot.run_of("other", json!({})).await;
    let wrong = RunFilter { workflow: Some("main".to_owned()), version: Some(1), ..RunFilter::default() };
    let plan = depot.client.cancel_plan(&CancelJob { runs: None, filter: Some(wrong) }).await.unwrap();
    assert_eq!((plan.waiting, plan.queued), (1, 0), "the kept orders are not the old version's");
    let [stopped] = depot.attention().await.stopped.try_into().unwrap();
    assert_eq!(
        (stopped.state, stopped.queued, stopped.waiting, depot.crm.hits("/ship")),
        (WorkflowState::Paused, 2, 1, 0)
    );

    depot.set_state(WorkflowState::On).await;
    let mut outcomes = Vec::new();
    for order in 0..3 {
        let run = depot.until_run(order, |run| run.status.is_finished()).await;
        outcomes.push((run.version, run.set_aside));
    }
    assert_eq!(outcomes, [(1, None), (2, None), (2, Some(SetAside::Changed))]);
    assert_eq!((depot.shipped().len(), depot.attention().await.stopped.len()), (2, 0));
}

#[tokio::test]
async fn a_run_that_is_under_way_stops_before_its_next_step() {
    let (depot, released) = (Depot::open().await, CancellationToken::new());
    depot.publish(json!([depot.post("first", [Reply::from(200).held_until(&released)]), depot.ship()])).await;
    depot.place(0).await;
    depot.until_hits("/first", 1).await;
    depot.set_state(WorkflowState::Paused).await;
    released.cancel();
    depot.until_run(0, |run| run.status != RunStatus::Running).await;
    assert_eq!(depot.crm.hits("/ship"), 0);

    depot.set_state(WorkflowState::On).await;
    depot.until_run(0, |run| run.status == RunStatus::Succeeded).await;
    assert_eq!((depot.crm.hits("/first"), depot.shipped()), (1, names([0])));
}

#[tokio::test]
async fn a_paused_workflows_held_runs_stay_when_the_destination_is_back() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), holding()).await;
    depot.publish_as("other", json!([depot.ship()]), by_hand()).await;
    depot.go_down_and_hold(3..5).await;
    depot.set_state(WorkflowState::Paused).await;
    depot.warehouse_answers(201, 200);
    depot.run_of("other", depot.shop.store.place_order(5)).await;
    depot.skip(60);
    depot.outage_when(|outage| outage.next_look_at.is_none()).await;
    depot.run_of("other", depot.shop.store.place_order(6)).await;
    assert_eq!((depot.shipped(), depot.runs().await.len()), (names([5, 6]), 7));

    depot.publish_as("main", json!([depot.ship(), log("new", "Sent")]), holding()).await;
    depot.set_state(WorkflowState::On).await;
    depot.until_drained().await;
    assert_eq!((depot.shipped().len(), depot.run_for(0).await.version), (7, 2), "healing takes the mended version");
}

#[tokio::test]
async fn off_holds_what_was_queued_and_later_events_are_caught_up_on_once() {
    let depot = Depot::open().await;
    depot.publish(json!([depot.ship()])).await;
    depot.set_state(WorkflowState::Paused).await;
    depot.place(0).await;
    depot.set_state(WorkflowState::Off).await;
    for order in 1..4 {
        depot.place(order).await;
    }
    depot.change(3, OrderChange::Move);
    assert_eq!((depot.run_for(0).await.awaits, depot.runs().await.len()), (Some(Awaits::Workflow), 1));
    assert_eq!(depot.attention().await.stopped[0].queued, 1);

    depot.set_state(WorkflowState::On).await;
    depot.until_run(0, |run| run.status == RunStatus::Succeeded).await;
    assert_eq!(depot.client.missed_events("main").await.unwrap().events, 3);
    let catch_up = NewJob::CatchUp(CatchUp { workflow: "main".to_owned(), since: None, batch_size: Some(1) });
    let presses = tokio::join!(depot.client.start_job(&catch_up, None), depot.client.start_job(&catch_up, None));
    for job in [presses.0, presses.1].into_iter().flatten() {
        depot.finished_job(&job).await;
    }
    assert_eq!((depot.shipped().len(), depot.run_for(3).await.set_aside), (3, Some(SetAside::Changed)));
    assert_refused(depot.client.start_job(&catch_up, None).await, 409, "no missed events");
}

#[tokio::test]
async fn a_job_cancels_the_unfinished_runs_of_one_version() {
    let depot = Depot::open().await;
    depot.publish(json!([depot.ship()])).await;
    depot.place_and_finish(0).await;
    for orders in [1..4, 4..5] {
        depot.publish(json!([wait("nap", 600 + orders.start), depot.ship()])).await;
        for order in orders {
            depot.place(order).await;
            depot.until_run(order, |run| run.status == RunStatus::Waiting).await;
        }
    }
    let job = json!({ "filter": { "workflow": "main", "version": 2 } });
    let plan = depot.client.cancel_plan(&serde_json::from_value(job.clone()).unwrap()).await.unwrap();
    assert_eq!((plan.waiting, plan.queued, plan.running), (3, 0, 0));
    let counts = depot.finished_job(&depot.start_job(with(job, json!({ "kind": "cancel" }))).await).await;
    assert_eq!((counts.total, counts.succeeded), (3, 3));

    depot.skip(3_600);
    depot.until_run(4, |run| run.status == RunStatus::Succeeded).await;
    assert_eq!(depot.shipped(), names([0, 4]));
    assert_refused(depot.client.start_job(&NewJob::Cancel(CancelJob::default()), None).await, 422, "either");
}
