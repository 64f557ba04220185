//! A destination that goes down, and comes back.

use reprise_model::*;
use reprise_practice::OrderChange;
use reprise_tests::{Reply, until};
use serde_json::json;

use super::depot::*;
use crate::engine::scene::*;

async fn holding_depot() -> Depot {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), holding()).await;
    depot
}

fn sorted(mut orders: Vec<String>) -> Vec<String> {
    orders.sort();
    orders
}

#[tokio::test]
async fn an_outage_heals_by_itself_and_sets_aside_what_has_changed() {
    let depot = holding_depot().await;
    let outage = depot.go_down_and_hold(3..8).await;
    assert_eq!((outage.counts.failed, outage.counts.held, depot.crm.hits("/ship")), (3, 5, 6));
    assert_says(&depot.alert_titled("is down").await, "Order #1038, Order #1039");
    for (order, change) in
        [(0, OrderChange::Cancel), (1, OrderChange::Move), (3, OrderChange::Cancel), (6, OrderChange::Move)]
    {
        depot.change(order, change);
    }

    depot.come_back().await;
    assert_eq!(sorted(depot.shipped()), names([2, 4, 5, 7]));
    assert_says(&depot.alert_titled("is back").await, "It has met 8 events");
    let [cause] = depot.attention().await.causes.try_into().unwrap();
    assert_eq!((cause.counts.total, cause.counts.changed_since, cause.counts.safe), (4, 4, 0));
    let changed = depot.client.changed_runs(cause.id).await.unwrap().items;
    let summaries: Vec<_> = changed.iter().map(|it| it.changed_since.summary.as_str()).collect();
    let (canceled, moved) = ("The order was canceled.", "The order has changed: shipping address.");
    assert_eq!(summaries, [canceled, moved, canceled, moved]);
    assert_says(&changed[1].changed_since.differences[0].new, "Orchard Street");
    let report = depot.client.report(&ReportFilter::default()).await.unwrap();
    assert_eq!(report.summary, "4 of 8 events done, 4 after a retry. 4 set aside.");

    let runs: Vec<_> = changed.iter().map(|it| it.run).collect();
    depot.finished_job(&depot.start_job(json!({ "kind": "retry", "runs": runs })).await).await;
    assert_eq!(depot.shipped().len(), 4, "no job sends a changed order as it was");
    for _ in 0..2 {
        depot.finished_job(&depot.start_job(json!({ "kind": "retry", "runs": runs, "event": "current" })).await).await;
        assert_eq!(sorted(depot.shipped()), names([1, 2, 4, 5, 6, 7]));
    }
    assert!([1, 6].iter().all(|order| depot.street_of(*order).to_string().contains("Orchard Street")));
    assert_eq!(depot.attention().await.total, 2);
}

#[tokio::test]
async fn a_workflow_that_has_begun_to_watch_is_not_healed() {
    let depot = holding_depot().await;
    depot.go_down_and_hold(0..0).await;
    depot.set_state(WorkflowState::Watching).await;
    depot.warehouse_answers(201, 200);
    depot.skip(60);
    until("healing to pass them over", async || {
        (depot.count_rows("outage_chains WHERE to_heal").await == 0).then_some(())
    })
    .await;
    assert_eq!((depot.shipped(), depot.attention().await.total), (names([]), 3));
}

#[tokio::test]
async fn a_file_that_does_not_ask_for_holding_fails_after_its_tries_and_is_left_to_a_person() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), json!({ "alert": true })).await;
    let outage = depot.go_down_and_hold(0..0).await;
    assert_eq!(depot.place_and_finish(3).await.classes("ship"), [Some(Class::NotExecuted); 2]);
    assert!(!outage.heals && outage.next_look_at.is_none());
    assert_says(&depot.alert_titled("is down").await, "under Needs attention");

    depot.warehouse_answers(201, 200);
    depot.skip(3_600);
    depot.place_and_finish(4).await;
    assert_says(&depot.alert_titled("is back").await, "4 failed");
    depot.until_drained().await;
    assert_eq!((depot.shipped(), depot.crm.looks(), depot.attention().await.total), (names([4]), 0, 4));
}

#[tokio::test]
async fn a_failure_that_will_not_pass_or_an_answer_in_between_is_no_outage() {
    let depot = holding_depot().await;
    for (order, status) in (0..).zip([422, 422, 422, 503, 503, 201, 503, 503]) {
        depot.warehouse_answers(status, 503);
        depot.place_and_finish(order).await;
    }
    assert!(depot.attention().await.outages.is_empty());
}

#[tokio::test]
async fn held_runs_outlast_a_crash_and_go_oldest_first() {
    let mut depot = holding_depot().await;
    depot.client.save_limits(&depot.warehouse(), Limits { at_once: Some(1), rate: None }).await.unwrap();
    depot.go_down_and_hold(3..8).await;
    depot.crash().await;
    depot.start_again().await;
    depot.hold(8..9).await;
    depot.client.cancel_run(depot.run_for(5).await.id).await.unwrap();
    assert_eq!(depot.crm.hits("/ship"), 6);

    depot.come_back().await;
    let (held, failed): (Vec<_>, Vec<_>) = depot.shipped().into_iter().partition(|order| *order >= name(3));
    assert_eq!((held, sorted(failed)), (names([3, 4, 6, 7, 8]), names(0..3)));
    assert_eq!(depot.finished(depot.run_for(8).await.id).await.classes("ship"), [None], "a hold is no try");
}

#[tokio::test]
async fn a_trial_that_fails_costs_one_run_and_the_next_waits_longer() {
    let depot = holding_depot().await;
    depot.go_down_and_hold(3..7).await;
    depot.warehouse_answers(503, 200);
    depot.skip(60);
    for (failed, minutes) in [(4, 15), (5, 30)] {
        let outage = depot.outage_when(|it| it.counts.failed == failed && it.next_look_at.is_some()).await;
        let wait = outage.next_look_at.unwrap() - depot.clock.now();
        assert_eq!((depot.crm.hits("/ship"), (wait.num_seconds() + 60) / 300 * 5), (2 * failed as usize, minutes));
        depot.warehouse_answers(if minutes == 15 { 503 } else { 201 }, 503);
        depot.skip(minutes as u64 * 60);
    }
    depot.until_drained().await;
    assert_eq!(sorted(depot.shipped()), names(0..7));
}

#[tokio::test]
async fn another_workflows_read_is_worth_one_trial_and_does_not_end_the_outage() {
    let depot = holding_depot().await;
    let read = json!({ "id": "read", "kind": "http_request", "url": depot.crm.url("/status") });
    depot.publish_as("reader", json!([read]), by_hand()).await;
    depot.go_down_and_hold(3..7).await;
    for _ in 0..3 {
        depot.run_of("reader", json!({})).await;
        depot.outage_when(|it| it.counts.failed == 4 && it.next_look_at.is_some()).await;
    }
    assert_eq!((depot.crm.hits("/ship"), depot.outage_when(|_| true).await.counts.held), (8, 3));
    depot.alert_titled("is down").await;
    assert_eq!(depot.alerts().await.len(), 1);
}

#[tokio::test]
async fn a_relapse_is_looked_at_like_a_new_outage() {
    let depot = holding_depot().await;
    depot.go_down_and_hold(3..4).await;
    depot.crm.script("/ship", [201, 503]);
    depot.crm.answer_looks(200);
    depot.skip(60);
    depot.until_hits("/ship", 13).await;
    depot.outage_when(|it| it.counts.failed == 3 && it.back_at.is_none()).await;

    depot.warehouse_answers(201, 200);
    depot.place(4).await;
    depot.until_drained().await;
    assert_eq!((depot.shipped(), depot.attention().await.total), (names(3..5), 3), "a chain is healed once");
}

#[tokio::test]
async fn with_nothing_held_a_safe_failed_run_is_the_trial() {
    let depot = holding_depot().await;
    depot.go_down_and_hold(0..0).await;
    depot.come_back().await;
    assert_eq!((sorted(depot.shipped()), depot.attention().await.count), (names(0..3), 0));
    assert_eq!(depot.alerts().await.len(), 2);
}

#[tokio::test]
async fn a_run_is_held_for_72_hours_at_most() {
    let depot = holding_depot().await;
    depot.go_down_and_hold(3..6).await;
    depot.skip(72 * 3_600);
    // A trial is due as well, and any one of the three may become it.
    let mut untried = 0;
    for order in 3..6 {
        let run = depot.until_run(order, |run| run.status == RunStatus::Failed).await;
        if depot.finished(run.id).await.classes("ship").is_empty() {
            assert_says(&run.failure.map(|failure| failure.message), "has been down for 72 hours");
            untried += 1;
        }
    }
    assert!(untried >= 2, "{untried}");
    let tells = |alert: &Alert| alert.body.contains("72 hours");
    until("the alert", async || depot.alerts().await.into_iter().find(tells)).await;
}

#[tokio::test]
async fn healing_leaves_what_is_uncertain_dismissed_or_not_to_be_retried() {
    let depot = holding_depot().await;
    let once_off = failing(depot.ship(), json!({ "retry": false }));
    depot.publish_as("careful", json!([once_off]), with(holding(), by_hand())).await;
    depot.warehouse_answers(Reply::from(502).applying(true), 503);
    depot.place_and_finish(0).await;
    depot.warehouse_answers(503, 503);
    depot.run_of("careful", depot.shop.store.place_order(1)).await;
    let dismissed = depot.place_and_finish(2).await.run.id;
    depot.client.dismiss(&Dismiss { runs: Some(vec![dismissed]), ..Dismiss::default() }).await.unwrap();
    depot.hold(3..4).await;

    depot.come_back().await;
    assert_eq!((depot.shipped(), depot.reviews().await.len(), depot.attention().await.total), (names([0, 3]), 1, 2));
}

#[tokio::test]
async fn a_trial_keeps_its_place_while_it_waits_for_the_destinations_pace() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), holding()).await;
    let outage = depot.go_down_and_hold(3..6).await;
    let rate = Some(Rate { requests: 1, per: RatePeriod::Minute });
    depot.client.save_limits(&depot.warehouse(), Limits { at_once: None, rate }).await.unwrap();
    depot.publish_as("other", json!([depot.post_once_off("other", [503])]), by_hand()).await;
    depot.run_of("other", json!({ "id": 1 })).await;

    depot.warehouse_answers(201, 200);
    depot.client.try_outage_now(outage.id).await.unwrap();
    depot.until_run(3, |run| run.awaits == Some(Awaits::Destination)).await;
    depot.hold(6..7).await;
    assert_eq!(depot.run_for(4).await.awaits, Some(Awaits::Outage), "there is one trial at a time");
    depot.skip(63);
    depot.until_run(3, |run| run.status == RunStatus::Succeeded).await;
    assert_eq!(depot.shipped(), names([3]));
}

async fn with_a_backup() -> (Depot, reprise_tests::Destination) {
    let depot = Depot::open().await;
    let backup = reprise_tests::Destination::start().await;
    let fallback = json!([once(with(depot.post("backup", [201]), json!({ "url": backup.url("/backup") })), json!({}))]);
    let ship = failing(depot.ship(), json!({ "extra_tries": 1, "first_wait_seconds": 0.01, "fallback": fallback }));
    depot.publish_as("main", json!([ship]), holding()).await;
    (depot, backup)
}

#[tokio::test]
async fn a_fallback_that_does_work_is_not_needed_once_healing_has_sent_the_order() {
    let (depot, backup) = with_a_backup().await;
    depot.go_down_and_hold(3..4).await;
    depot.come_back().await;

    // Nothing said that it was down when the first two failed.
    assert_eq!((backup.hits("/backup"), sorted(depot.shipped())), (2, names(2..4)));
}

/// The third order's healing has failed, and the outage has ended since. Its fallback is due in a minute.
async fn with_a_fallback_that_has_waited() -> (Depot, reprise_tests::Destination) {
    let (depot, backup) = with_a_backup().await;
    let outage = depot.go_down_and_hold(0..0).await;
    depot.client.try_outage_now(outage.id).await.unwrap();
    depot.until_run(2, |run| run.origin.kind == OriginKind::Resume && run.status == RunStatus::Waiting).await;
    depot.hold(3..4).await;
    depot.warehouse_answers(201, 200);
    depot.client.try_outage_now(outage.id).await.unwrap();
    depot.until_run(3, |run| run.status == RunStatus::Succeeded).await;
    (depot, backup)
}

#[tokio::test]
async fn a_fallback_runs_after_the_outage_if_healing_has_failed() {
    let (depot, backup) = with_a_fallback_that_has_waited().await;
    depot.skip(60);
    depot.until_drained().await;
    assert_eq!((backup.hits("/backup"), depot.shipped()), (3, names([3])));
}

#[tokio::test]
async fn a_fallback_that_has_waited_is_still_late_after_a_further_wait_for_its_turn() {
    let (depot, backup) = with_a_fallback_that_has_waited().await;
    let rate = Some(Rate { requests: 1, per: RatePeriod::Minute });
    depot.client.save_limits(&backup.url(""), Limits { at_once: None, rate }).await.unwrap();
    let other = with(depot.post("other", [201]), json!({ "url": backup.url("/other") }));
    depot.publish_as("other", json!([other]), by_hand()).await;
    depot.run_of("other", json!({ "id": 1 })).await;
    depot.change(2, OrderChange::Cancel);

    depot.skip(60);
    depot.until_run(2, |run| run.awaits == Some(Awaits::Destination) || run.status.is_finished()).await;
    depot.skip(5);
    let run = depot.until_run(2, |run| run.status.is_finished()).await;
    assert_eq!((run.set_aside, backup.hits("/backup")), (Some(SetAside::Changed), 2));
}
