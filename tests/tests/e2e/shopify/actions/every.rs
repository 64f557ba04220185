//! What holds for every action.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use reprise_model::Applied::{Done, NotDone, Uncertain};
use reprise_model::Class::{NotExecuted, Permanent, Unknown};
use reprise_model::{ReviewOutcome, RunStatus};
use reprise_shopify::actions::{catalogue, find};
use serde_json::{Value, json};

use super::cases::{Case, cases};
use super::{action, on_order, seen};
use crate::shopify::scene::{Scene, with};
use crate::shopify::shop::{Fault, throttled};

/// These do not read first, or have nothing to tell an earlier run by.
const DONE_EACH_TIME: [&str; 12] = [
    "add_tags",
    "remove_tags",
    "set_metafield",
    "delete_metafield",
    "set_product_status",
    "adjust_inventory",
    "add_order_item",
    "refund_order",
    "send_order_invoice",
    "send_draft_order_invoice",
    "create_gift_card",
    "give_store_credit",
];

fn name_of(step: &Value) -> &str {
    step["action"].as_str().unwrap()
}

fn writes(scene: &Scene) -> usize {
    scene.shop.requests().iter().filter(|it| it["query"].as_str().unwrap().starts_with("mutation")).count()
}

#[tokio::test]
async fn it_makes_its_change_and_finds_it_made_the_second_time() {
    let (scene, mut covered) = (Scene::start().await, BTreeSet::new());
    for Case { step, selection, expected, .. } in cases(&scene) {
        let output = scene.run(step.clone()).await.assert(&[None], Some(Done)).step.output.clone();
        assert_eq!((seen(&scene, &selection), &output["changed"]), (expected, &json!(true)), "{step}");
        assert!(find(name_of(&step)).unwrap().outputs.iter().all(|name| !output[name].is_null()), "{output}");
        if !DONE_EACH_TIME.contains(&name_of(&step)) {
            scene.shop.will([]);
            assert_eq!(
                (&scene.run(step.clone()).await.step.output["changed"], writes(&scene)),
                (&json!(false), 0),
                "{step}"
            );
        }
        covered.insert(name_of(&step).to_owned());
    }
    assert_eq!(covered, catalogue().iter().map(|action| action.name.clone()).collect());
    let sent: Vec<_> = scene.shop.store.emails().into_iter().map(|email| email.about).collect();
    assert_eq!(sent, ["invoice", "invoice", "invitation"]);
}

#[tokio::test]
async fn its_preview_shows_the_change_and_sends_none() {
    let scene = Scene::start().await;
    for Case { step, mutation, .. } in cases(&scene) {
        scene.shop.will([]);
        let shown = scene.preview(step.clone()).await.sent.unwrap();
        assert!(
            writes(&scene) == 0 && shown.body.as_ref().is_some_and(|it| it.contains(mutation)),
            "{step}: {shown:?}"
        );
        scene.run(step).await.assert(&[None], Some(Done));
    }
}

#[tokio::test]
async fn it_is_tried_again_when_throttled_and_waits_for_a_person_after_a_lost_answer() {
    let scene = Scene::start().await;
    for Case { step, mutation, selection, expected } in cases(&scene) {
        scene.shop.will([throttled().at(mutation), Fault::LosesAnswer.at(mutation)]);
        scene.run(step.clone()).await.assert(&[Some(NotExecuted), Some(Unknown)], Some(Uncertain));
        scene.shop.store.skip(TimeDelta::seconds(1));

        scene.shop.will([]);
        let failed = scene.rig.runs().await.pop().unwrap();
        assert!(scene.rig.client.resume(failed.id, &Default::default(), None).await.is_err(), "{step}");
        assert_eq!(scene.answer_and_resume(ReviewOutcome::Happened).await.run.status, RunStatus::Succeeded);
        assert_eq!((seen(&scene, &selection), writes(&scene)), (expected, 0), "{step}");
    }
}

#[tokio::test]
async fn a_refusal_fails_it_with_nothing_done() {
    let scene = Scene::start().await;
    for Case { step, mutation, .. } in cases(&scene) {
        let errors = json!([{ "message": "Not today" }]);
        let refusal = json!({ "data": { mutation: { "userErrors": errors, "orderCancelUserErrors": errors } } });
        scene.shop.will([Fault::Says(refusal).at(mutation)]);
        scene.run(step.clone()).await.assert(&[Some(Permanent)], Some(NotDone)).says("Not today");
        scene.run(step).await.assert(&[None], Some(Done));
    }
}

#[tokio::test]
async fn what_would_be_given_twice_is_given_once_with_only_once() {
    let (scene, mut once_only) = (Scene::start().await, 0);
    for Case { step, selection, expected, .. } in cases(&scene) {
        if !find(name_of(&step)).unwrap().once_only {
            scene.run(step).await.assert(&[None], Some(Done));
            continue;
        }
        let once = json!({ "action": name_of(&step), "key": "{{ event.id }}" });
        scene.run(with(step.clone(), json!({ "once": once }))).await.assert(&[None], Some(Done));
        scene.shop.will([]);
        for _ in 0..2 {
            let last = scene.rig.runs().await.pop().unwrap();
            let again = scene.rig.client.run_again(last.id, Default::default(), None).await.unwrap();
            assert_eq!(scene.rig.finished(again.id).await.trace(), ["call already_done"]);
        }
        assert_eq!((seen(&scene, &selection), writes(&scene)), (expected, 0), "{step}");
        once_only += 1;
    }
    assert_eq!(once_only, 10);
}

#[test]
fn its_card_is_a_sentence_with_the_fields_as_written() {
    let card = |step: Value| reprise_shopify::actions::card(name_of(&step), &step["fields"]);
    let id = "{{ order.id }}";
    for (step, sentence) in [
        (
            action("add_tags", json!({ "id": "{{ order.customer.id }}", "tags": "vip" })),
            "Add the tag vip to {{ order.customer.id }}",
        ),
        (action("remove_tags", json!({ "id": id, "tags": ["a", "b"] })), "Remove the tags a, b from {{ order.id }}"),
        (
            action("refund_order", json!({ "id": id, "what": "amount", "amount": "10.00" })),
            "Refund 10.00 of {{ order.id }}",
        ),
        (action("refund_order", json!({ "id": id, "what": "Everything" })), "Refund all of {{ order.id }}"),
        (
            action("update_order", json!({ "id": id, "po_number": 7, "email": "" })),
            "Set the PO number of {{ order.id }} to 7",
        ),
        (action("update_variant", json!({ "sku": "A", "price": 1, "new_sku": "B" })), "Update the price and SKU of A"),
        (action("unpublish_product", json!({})), "Hide … from Online Store"),
    ] {
        assert_eq!(card(step), sentence);
    }
    for listed in catalogue() {
        let sentence = card(on_order(&listed.name, json!({})));
        assert!(
            sentence.starts_with(char::is_uppercase) && sentence != listed.label && !listed.subject.is_empty(),
            "{sentence}"
        );
    }
}
