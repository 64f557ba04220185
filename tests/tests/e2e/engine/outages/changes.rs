//! "Changed since": what counts as a change, what Reprise goes by, and "Use the order as it is now".

use reprise_model::*;
use reprise_practice::OrderChange;
use reprise_tests::{Finished, Reply, until};
use serde_json::{Value, json};

use super::depot::*;
use crate::engine::scene::*;
use crate::shopify::shop::Fault;

/// The first order's run, which the warehouse has refused. It takes the next.
async fn refused(depot: &Depot, steps: Value, settings: Value) -> Finished {
    depot.publish_as("main", steps, settings).await;
    depot.crm.script("/ship", [422, 201]);
    depot.place_and_finish(0).await
}

async fn retried(depot: &Depot, run: &Finished) -> Run {
    depot.finished_job(&depot.start_job(json!({ "kind": "retry", "runs": [run.run.id] })).await).await;
    depot.run_for(0).await
}

fn if_the_street(op: &str, steps: Value) -> Value {
    let when = json!({ "left": "{{ event.shipping_address.address1 }}", "op": op, "right": "Orchard" });
    json!({ "id": "if", "kind": "condition", "when": when, "then": steps })
}

fn by_name_alone(depot: &Depot) -> Value {
    with(depot.ship(), json!({ "json": { "order": "{{ event.name }}" } }))
}

type Steps<'a> = &'a dyn Fn(&Depot) -> Value;

#[tokio::test]
async fn only_what_the_remaining_steps_read_counts() {
    let street = log("street", "{{ event.shipping_address.address1 }}");
    let cases: [(Steps, bool); 5] = [
        (&|depot| json!([depot.ship()]), true),
        (&|depot| json!([by_name_alone(depot)]), false),
        (&|depot| json!([street, by_name_alone(depot)]), false),
        (&|depot| json!([if_the_street("not_contains", json!([by_name_alone(depot)]))]), true),
        (&|depot| json!([street, with(depot.ship(), json!({ "json": { "to": "{{ steps.street.message }}" } }))]), true),
    ];
    for (steps, counts) in cases {
        let depot = Depot::open().await;
        let run = refused(&depot, steps(&depot), json!({})).await;
        depot.change(0, OrderChange::Move);
        assert_eq!(depot.plan(&run).await.changed_since.is_some(), counts, "{}", steps(&depot));
        retried(&depot, &run).await;
        assert_eq!(depot.crm.records().is_empty(), counts, "{}", steps(&depot));
    }
}

#[tokio::test]
async fn what_only_a_fallback_reads_is_compared_before_it_is_sent() {
    let depot = Depot::open().await;
    let backup = with(depot.ship(), json!({ "id": "backup", "url": depot.crm.url("/backup"), "if_it_fails": {} }));
    let steps = json!([failing(by_name_alone(&depot), json!({ "fallback": [backup] }))]);
    depot.publish(steps).await;
    depot.warehouse_answers(422, 200);
    depot.set_state(WorkflowState::Paused).await;
    depot.place(0).await;
    depot.change(0, OrderChange::Move);
    depot.set_state(WorkflowState::On).await;
    let run = depot.until_run(0, |run| run.status.is_finished()).await;
    assert_eq!((run.set_aside, depot.crm.hits("/ship"), depot.crm.hits("/backup")), (Some(SetAside::Changed), 1, 0));
}

#[tokio::test]
async fn a_person_is_told_and_may_send_it_as_it_was() {
    let depot = Depot::open().await;
    let run = refused(&depot, json!([log("all", "{{ event | json }}"), by_name_alone(&depot)]), json!({})).await;
    depot.change(0, OrderChange::Cancel);
    let plan =
        depot.client.retry_plan(&RetryJob { runs: Some(vec![run.run.id]), ..RetryJob::default() }).await.unwrap();
    assert_eq!((plan.safe, plan.changed_since), (0, 1));
    let forecast = depot.client.forecast(run.run.id, OnVersion::default()).await.unwrap();
    assert_eq!(forecast.changed_since.unwrap().summary, "The order was canceled.");
    assert_refused(depot.resume(&run, json!({ "event": "current" })).await, 409, "was canceled");

    assert_eq!(depot.resume(&run, json!({})).await.unwrap().run.status, RunStatus::Succeeded);
    assert_eq!(depot.shipped(), names([0]));
}

#[tokio::test]
async fn a_workflow_can_have_late_work_sent_unchecked() {
    let depot = Depot::open().await;
    let run = refused(&depot, json!([depot.ship()]), json!({ "if_changed": "send" })).await;
    depot.change(0, OrderChange::Cancel);
    depot.shop.will([]);
    assert_eq!(retried(&depot, &run).await.status, RunStatus::Succeeded);
    assert_eq!(depot.shop.requests().len(), 0);
}

#[tokio::test]
async fn an_event_retry_is_late_and_a_wait_or_a_first_run_is_not() {
    let depot = Depot::open().await;
    let settings = json!({ "alert": true, "event_retries": { "interval_seconds": 600, "times": 3 } });
    depot.publish_as("main", json!([wait("nap", 3_600), depot.ship()]), settings).await;
    depot.warehouse_answers(503, 503);
    depot.place(0).await;
    depot.until_run(0, |run| run.status == RunStatus::Waiting).await;
    depot.change(0, OrderChange::Cancel);
    depot.shop.will([]);
    depot.skip(3_600);
    depot.until_run(0, |run| run.event_retry_at.is_some()).await;
    assert_eq!((depot.crm.hits("/ship"), depot.shop.requests().len()), (2, 0));

    depot.warehouse_answers(201, 200);
    depot.skip(600);
    let run = depot.until_run(0, |run| run.set_aside.is_some()).await;
    assert_eq!((run.status, run.event_retry_at, depot.crm.hits("/ship")), (RunStatus::Failed, None, 2));
    assert_says(&Some(until("the alert", async || depot.alerts().await.pop()).await.body), "The order was canceled.");
}

#[tokio::test]
async fn what_the_chains_own_action_changed_does_not_count() {
    for (by_staff, set_aside) in [(false, false), (true, true)] {
        let depot = Depot::open().await;
        let fields = json!({ "id": "{{ event.admin_graphql_api_id }}", "tags": "packed" });
        let tag = json!({ "id": "tag", "kind": "action", "action": "add_tags", "fields": fields });
        let ship = with(depot.ship(), json!({ "json": { "order": "{{ event.name }}", "tags": "{{ event.tags }}" } }));
        let run = refused(&depot, json!([tag, ship]), json!({})).await;
        if by_staff {
            let id = run.run.record.as_ref().unwrap().rsplit(':').next().unwrap();
            depot.shop.store.ask(&format!(
                r#"mutation {{ tagsAdd(id: "gid://shopify/Order/{id}", tags: ["fraud"]) {{ node {{ id }} }} }}"#
            ));
        }
        retried(&depot, &run).await;
        assert_eq!((run.row("tag").row.status, depot.shipped().is_empty()), (StepStatus::Succeeded, set_aside));
    }
}

#[tokio::test]
async fn if_shopify_cannot_be_asked_it_goes_by_the_events_that_it_heard_and_says_so() {
    let depot = Depot::open().await;
    depot.publish(json!([depot.ship()])).await;
    depot.warehouse_answers(422, 200);
    let (event, other) = (depot.place(0).await, depot.place_and_finish(1).await);
    let run = depot.finished(depot.run_for(0).await.id).await;
    let later = json!(depot.clock.now() + chrono::TimeDelta::minutes(1));
    depot
        .tell("orders/cancelled", "canceled", &with(event, json!({ "cancelled_at": later, "updated_at": later })))
        .await;
    depot.warehouse_answers(201, 200);
    depot.shop.will(vec![Fault::Status(403); 100]);

    let plan = depot.plan(&run).await;
    assert_says(&plan.went_by, "went by the events that it has heard");
    assert!(plan.changed_since.unwrap().is_called_off);
    let job = depot.start_job(json!({ "kind": "retry", "runs": [run.run.id, other.run.id] })).await;
    depot.finished_job(&job).await;
    assert_eq!(depot.shipped(), names([1]));
    assert_says(&depot.run_for(1).await.went_by, "Shopify could not be asked");
}

#[tokio::test]
async fn what_a_write_went_by_outlasts_a_later_answer_and_a_crash() {
    let (mut depot, released) = (Depot::open().await, tokio_util::sync::CancellationToken::new());
    let label = depot.post("label", [Reply::from(201).held_until(&Default::default())]);
    let run = refused(&depot, json!([with(depot.ship(), json!({ "timeout_seconds": 200 })), label]), json!({})).await;
    depot.warehouse_answers(Reply::from(201).held_until(&released), 200);
    depot.shop.will(vec![Fault::Status(403); 100]);
    let before = depot.crm.hits("/ship");
    depot.start_job(json!({ "kind": "retry", "runs": [run.run.id] })).await;
    depot.until_hits("/ship", before + 1).await;

    depot.shop.will([]);
    depot.skip(60);
    released.cancel();
    depot.until_hits("/label", 1).await;
    assert_eq!(depot.shop.requests().len(), 1);
    depot.crash().await;
    depot.start_again().await;
    assert_says(&depot.until_run(0, |run| run.status.is_finished()).await.went_by, "Shopify could not be asked");
}

#[tokio::test]
async fn what_shopify_does_not_show_is_no_change() {
    let depot = Depot::open().await;
    let run = refused(&depot, json!([depot.ship()]), json!({})).await;
    depot.shop.store.change_ways(|ways| ways.withheld = vec![PersonalField::Address]);
    assert_says(&retried(&depot, &run).await.went_by, "withholds personal data");
    assert_eq!(depot.shipped(), names([0]));

    for (created_at, is_deleted) in [("2020-01-01T00:00:00Z".to_owned(), false), (depot.clock.now().to_rfc3339(), true)]
    {
        depot.crm.script("/ship", [422, 201]);
        let id = 7_000 + u64::from(is_deleted);
        let event =
            json!({ "id": id, "name": "#1", "created_at": created_at, "shipping_address": { "address1": "Here" } });
        depot.deliver(&id.to_string(), event).await;
        let plan = depot.plan(&depot.finished(depot.runs().await.pop().unwrap().id).await).await;
        let summary = plan.changed_since.map(|it| it.summary);
        assert_eq!(
            (summary.as_deref(), plan.went_by.is_none()),
            (is_deleted.then_some("The order was deleted."), is_deleted)
        );
    }
}

#[tokio::test]
async fn the_order_as_it_is_now_keeps_finished_writes_and_redoes_the_reads() {
    let depot = Depot::open().await;
    let ship =
        with(depot.ship(), json!({ "json": { "order": "{{ event.name }}", "street": "{{ steps.street.message }}" } }));
    let steps = json!([log("street", "{{ event.shipping_address.address1 }}"), depot.post("charge", [200]), ship]);
    let run = refused(&depot, steps, json!({})).await;
    depot.change(0, OrderChange::Move);

    let resumed = depot.resume(&run, json!({ "event": "current" })).await.unwrap();
    assert_eq!(resumed.trace(), ["street succeeded", "charge carried_over", "ship succeeded"]);
    assert!(resumed.run.refreshed && depot.street_of(0).to_string().contains("Orchard Street"));
    assert_refused(depot.resume(&run, json!({ "event": "current" })).await, 409, "");
    assert_eq!((depot.crm.hits("/charge"), depot.crm.hits("/ship")), (1, 2));
}

#[tokio::test]
async fn the_order_as_it_is_now_is_refused_where_a_decision_that_must_stand_would_differ() {
    let depot = Depot::open().await;
    let steps = json!([if_the_street("not_contains", json!([depot.post("charge", [200]), depot.ship()]))]);
    let run = refused(&depot, steps, json!({})).await;
    depot.change(0, OrderChange::Move);
    assert_says(&depot.plan(&run).await.changed_since.unwrap().cannot_use_current, "would now go differently");
    assert_refused(depot.resume(&run, json!({ "event": "current" })).await, 409, "would now go differently");
}

#[tokio::test]
async fn a_write_of_unknown_outcome_is_not_sent_again_with_the_new_address() {
    let depot = Depot::open().await;
    let keyed =
        with(depot.ship(), json!({ "idempotency_header": "Idempotency-Key", "if_it_fails": { "retry": false } }));
    for (order, step) in (0..).zip([depot.ship(), keyed]) {
        depot.publish(json!([step])).await;
        depot.crm.script("/ship", [Reply::lost_answer(), 201.into()]);
        let run = depot.place_and_finish(order).await;
        depot.change(order, OrderChange::Move);
        let resumed = depot.resume(&run, json!({ "event": "current" })).await;
        assert!(!resumed.is_ok_and(|it| it.run.status == RunStatus::Succeeded), "green, at the old address");
        assert_eq!(depot.shipped(), names(0..=order));
    }
}

#[tokio::test]
async fn an_answer_about_the_order_as_it_is_now_holds_for_its_whole_chain() {
    let depot = Depot::open().await;
    let first = refused(&depot, json!([depot.ship()]), json!({})).await;
    depot.crm.script("/ship", [Reply::lost_answer(), 422.into(), 201.into()]);
    depot.change(0, OrderChange::Move);
    depot.resume(&first, json!({ "event": "current" })).await.unwrap();
    let again = depot.again(&first).await;
    depot.review(json!({ "outcome": "happened" })).await;
    let resumed = depot.resume(&again, json!({})).await.unwrap();
    assert_eq!((resumed.run.status, resumed.run.edited, depot.shipped()), (RunStatus::Succeeded, false, names([0])));
}

#[tokio::test]
async fn a_workflow_that_its_own_writes_start_is_stopped_after_twenty_runs() {
    let depot = Depot::open().await;
    let fields = json!({ "id": "{{ event.admin_graphql_api_id }}", "tags": "round-{{ event.round }}" });
    let steps = json!([{ "id": "tag", "kind": "action", "action": "add_tags", "fields": fields }]);
    let trigger = json!({ "trigger": { "kind": "shopify_webhook", "topic": "orders/updated" } });
    let published = depot.publish_as("main", steps, trigger).await;
    assert!(published.warnings.iter().any(|it| it.contains("may start it again")), "{:?}", published.warnings);

    let (event, mut outcomes) = (depot.shop.store.place_order(0), Vec::new());
    for round in 0..23 {
        // Someone else changes the order an hour later.
        depot.skip(if round == 22 { 3_600 } else { 0 });
        let update = with(event.clone(), json!({ "round": round, "updated_at": depot.clock.now() }));
        depot.tell("orders/updated", &round.to_string(), &update).await;
        outcomes.push(depot.finished(depot.run_for(0).await.id).await.run.set_aside);
    }
    assert_eq!(outcomes, [vec![None; 20], vec![Some(SetAside::Loop); 2], vec![None]].concat());
    assert_eq!(depot.shop.store.tally().changes, 21);
    assert_says(&Some(until("the alert", async || depot.alerts().await.pop()).await.body), "keeps starting itself");
}
