//! A destination's limits, and what a 429 does.

use reprise_model::*;
use reprise_tests::{Reply, until};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::depot::*;
use crate::engine::scene::*;

#[tokio::test]
async fn the_most_at_once_holds_across_workflows_and_waiting_is_no_try() {
    let (depot, released) = (Depot::open().await, CancellationToken::new());
    depot.publish(json!([depot.ship()])).await;
    depot.publish_as("other", json!([depot.ship()]), json!({})).await;
    depot.warehouse_answers(Reply::from(201).held_until(&released), 200);
    depot.client.save_limits(&depot.warehouse(), Limits { at_once: Some(2), rate: None }).await.unwrap();
    for order in 0..4 {
        depot.place(order).await;
    }
    let in_line = async || depot.runs().await.iter().filter(|run| run.awaits == Some(Awaits::Destination)).count();
    until("the line", async || (in_line().await == 6 && depot.crm.hits("/ship") == 2).then_some(())).await;

    released.cancel();
    for run in depot.runs().await {
        let tries = depot.finished(run.id).await.row("ship").row.tries.clone();
        assert_eq!((tries.len(), tries[0].class, tries[0].wait_seconds.unwrap_or_default()), (1, None, 0.0));
    }
    assert_eq!(depot.shipped().len(), 8);
}

#[tokio::test]
async fn a_rate_outlasts_a_crash_and_its_wait_does_not_use_up_the_time_limit() {
    let mut depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), json!({ "time_limit_seconds": 30 })).await;
    let rate = Some(Rate { requests: 1, per: RatePeriod::Minute });
    depot.client.save_limits(&depot.warehouse(), Limits { at_once: None, rate }).await.unwrap();
    depot.place_and_finish(0).await;
    for order in 1..3 {
        depot.place(order).await;
        depot.until_run(order, |run| run.awaits == Some(Awaits::Destination)).await;
    }
    depot.crash().await;
    depot.start_again().await;

    for order in 1..3 {
        assert_eq!(depot.shipped(), names(0..order));
        depot.skip(63);
        depot.until_run(order, |run| run.status == RunStatus::Succeeded).await;
    }
}

#[tokio::test]
async fn a_429_slows_every_step_unless_its_wait_does_not_fit() {
    for (wait, binds_others) in [(100, true), (86_400, false)] {
        let depot = Depot::open().await;
        depot.publish(json!([depot.ship()])).await;
        depot.crm.script("/ship", [Reply::from(429).header("retry-after", wait), 201.into()]);
        depot.place(0).await;
        let paced = async || depot.client.destinations().await.unwrap().items.pop()?.found_pace;
        until("a pace", paced).await;

        depot.place(1).await;
        if binds_others {
            depot.until_run(1, |run| run.awaits == Some(Awaits::Destination)).await;
            assert_eq!(depot.crm.hits("/ship"), 1);
            depot.skip(wait);
        }
        depot.until_run(1, |run| run.status == RunStatus::Succeeded).await;
        assert!(depot.attention().await.outages.is_empty());
    }
}

#[tokio::test]
async fn a_destination_is_named_as_people_would_and_wrong_limits_are_refused() {
    let depot = Depot::open().await;
    let limits = Limits { at_once: Some(5), rate: None };
    for typed in ["Warehouse.example", "https://warehouse.example/shipments", " warehouse.example:443"] {
        assert_eq!(depot.client.save_limits(typed, limits).await.unwrap().name, "warehouse.example:443");
    }
    assert_eq!(depot.client.save_limits("shop", limits).await.unwrap().name, reprise_tests::SHOP);
    assert_refused(depot.client.save_limits("warehouse", limits).await, 404, "connection or host");
    assert_refused(depot.client.save_limits("shop", Limits { at_once: Some(0), rate: None }).await, 422, "from 1 to");
    assert_eq!(depot.client.destinations().await.unwrap().items.len(), 2);
}
