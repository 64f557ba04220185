//! Charging a payment that is due. The practice shop would charge twice for two keys.

use reprise_model::{AnswerReview, Applied, ReviewOutcome};
use reprise_practice::Terms;
use reprise_tests::CLIENT_SECRET;

use super::export::CHARGE_WHEN_DUE;
use super::*;
use crate::shopify::shop::Fault;

const CHARGE: &str = "orderCreateMandatePayment";

impl Moved {
    /// An order, and the webhook that says that its payment is due.
    fn due(&self, saved_cards: usize) -> (Value, Value) {
        let order = self.sold(Sale::of(KETTLE).tagged("trade").on_terms(Terms { kind: "NET", saved_cards }));
        let due = self.shop.store.fall_due(order["name"].as_str().unwrap()).unwrap();
        (order, due)
    }

    /// Their statuses, once those that were under way have been made.
    fn charges_of(&self, order: &Value) -> Vec<Value> {
        self.shop.store.skip(chrono::TimeDelta::seconds(1));
        let transactions = self.of_order(order, "transactions { status }")["transactions"].take();
        transactions.as_array().unwrap().iter().map(|it| it["status"].clone()).collect()
    }

    /// What the shop now answers to the action's read.
    fn answer_about(&self, due: &Value) -> Value {
        let read = reprise_shopify::actions::graphql().find(|it| it.contains("ReadPaymentSchedule")).unwrap();
        let query = read.replace("($id: ID!)", "").replace("$id", &due["admin_graphql_api_id"].to_string());
        json!({ "data": self.shop.store.ask(&query)["data"] })
    }

    /// A workflow that only charges, with no condition and no "Only once" before that.
    async fn charge_unguarded(&mut self, id: &str) {
        let step = json!({ "id": "charge", "kind": "action", "action": "charge_payment_schedule", "fields": { "id": "{{ event.id }}" } });
        self.rig.publish_as(id, json!([step]), json!({ "one_at_a_time": false })).await;
        self.workflow = id.to_owned();
    }
}

#[tokio::test]
async fn a_webhook_that_comes_twice_and_run_again_charge_once() {
    let mut moved = Moved::start().await;
    moved.adopt(CHARGE_WHEN_DUE).await;
    let (order, due) = moved.due(1);
    for id in ["one", "one", "other"] {
        let mut request = Rig::delivery(moved.rig.address, CLIENT_SECRET, id, &due).build().unwrap();
        request.headers_mut().insert("X-Shopify-Topic", "payment_schedules/due".parse().unwrap());
        assert_eq!(Rig::http().execute(request).await.unwrap().status(), 200);
    }
    moved.settle().await;
    let again = moved.rig.client.run_again(moved.rig.runs().await[0].id, Default::default(), None).await.unwrap();
    moved.rig.finished(again.id).await;
    assert_eq!(Vec::from_iter(moved.rig.runs().await.iter().map(|run| run.status)), [RunStatus::Succeeded; 3]);
    assert_eq!(moved.charges_of(&order), ["SUCCESS"]);

    let untagged = moved.sold(Sale::of(KETTLE).on_terms(Terms { kind: "NET", saved_cards: 1 }));
    moved.told_of(&moved.shop.store.fall_due(untagged["name"].as_str().unwrap()).unwrap()).await;
    assert_eq!(moved.charges_of(&untagged).len(), 0);
}

#[tokio::test]
async fn a_lost_answer_that_is_wrongly_reviewed_and_another_workflow_charge_once() {
    let mut moved = Moved::start().await;
    moved.charge_unguarded("first").await;
    let (order, due) = moved.due(1);
    // As the shop answers while the first charge is still on its way.
    let [for_the_resume, for_the_other] = [(); 2].map(|()| Fault::Says(moved.answer_about(&due)));

    moved.shop.will([Fault::LosesAnswer.at(CHARGE)]);
    let lost = moved.run(&due).await;
    assert_eq!((lost.classes("charge").len(), lost.row("charge").row.applied), (1, Some(Applied::Uncertain)));
    let client = &moved.rig.client;
    let review = client.reviews(&Default::default(), &Default::default()).await.unwrap().items.remove(0);
    let answer = AnswerReview { outcome: ReviewOutcome::DidNotHappen, evidence: None, by: None, resume: None };
    client.answer_review(review.id, &answer).await.unwrap();
    moved.shop.will([for_the_resume]);
    let resumed = client.resume(review.run, &Default::default(), None).await.unwrap();
    assert_eq!(moved.rig.finished(resumed.id).await.run.status, RunStatus::Succeeded);

    moved.charge_unguarded("second").await;
    moved.shop.will([for_the_other]);
    moved.told_of(&due).await;
    assert!(moved.shop.requests().iter().any(|it| it["query"].as_str().unwrap().contains(CHARGE)));
    assert_eq!(moved.charges_of(&order), ["SUCCESS"]);
}

#[tokio::test]
async fn a_declined_card_fails_the_run_and_can_be_tried_again() {
    let mut moved = Moved::start().await;
    moved.adopt(CHARGE_WHEN_DUE).await;
    let (order, due) = moved.due(1);
    moved.shop.store.change_ways(|ways| ways.payments_end_as = "FAILURE");
    let declined = moved.run(&due).await;
    assert_eq!(declined.row("charge_vaulted_payment").row.applied, Some(Applied::NotDone));
    assert_says(&declined.run.failure.unwrap().message, "The card was declined");

    moved.shop.store.change_ways(|ways| ways.payments_end_as = "SUCCESS");
    let resumed = moved.rig.client.resume(declined.run.id, &Default::default(), None).await.unwrap();
    assert_eq!(moved.rig.finished(resumed.id).await.run.status, RunStatus::Succeeded);
    assert_eq!(moved.charges_of(&order), ["FAILURE", "SUCCESS"]);
}

#[tokio::test]
async fn what_is_paid_or_must_not_be_charged_is_left_alone() {
    let mut moved = Moved::start().await;
    moved.charge_unguarded("main").await;
    let failure = async |due: &Value| moved.run(due).await.run.failure.expect("a failure").message;
    assert_says(&failure(&moved.due(0).1).await, "No payment method is saved");
    assert_says(&failure(&moved.due(2).1).await, "Several payment methods");

    let (paid, due) = moved.due(1);
    moved.staff(&format!("orderMarkAsPaid(input: {{ id: {} }})", paid["admin_graphql_api_id"]));
    assert_eq!(moved.run(&due).await.row("charge").output["changed"], false);

    let (order, due) = moved.due(1);
    for (place, value, why) in [
        ("/due", json!(false), "is not due yet"),
        ("/totalBalance/amount", json!("0.0"), "authorised already"),
        ("/paymentTerms/order/cancelledAt", json!("2026-03-02T09:30:00Z"), "has been canceled"),
        ("/paymentTerms/order", Value::Null, "belongs to a draft order"),
    ] {
        let mut answer = moved.answer_about(&due);
        *answer["data"]["node"].pointer_mut(place).unwrap() = value;
        moved.shop.will([Fault::Says(answer)]);
        assert_says(&failure(&due).await, why);
    }
    assert_eq!(moved.charges_of(&order).len(), 0);

    let (slow, due) = moved.due(1);
    moved.shop.store.change_ways(|ways| ways.payments_end_as = "PENDING");
    moved.told_of(&due).await;
    assert_says(&failure(&due).await, "still on its way");
    assert_eq!(moved.charges_of(&slow), ["PENDING"]);

    moved.shop.store.change_ways(|ways| ways.payments_end_as = "UNKNOWN");
    assert_eq!(moved.run(&moved.due(1).1).await.row("charge").row.applied, Some(Applied::Uncertain));
}

#[test]
fn a_second_charge_after_a_wait_is_not_taken_as_done_by_the_first() {
    let (task, id) = ("admin::capture_vaulted_payment_method", json!({ "payment_schedule_id": "paymentSchedule.id" }));
    let first = Export::on("admin::payment_schedule_due", json!({})).then("first", task, id.clone());
    let steps = &converted(first.wait("days", 72).then("second", task, id)).file["steps"];
    assert_eq!([0, 2].map(|at| &steps[at]["once"]["action"]), ["charge-payment-schedule", "charge-payment-schedule-2"]);
}
