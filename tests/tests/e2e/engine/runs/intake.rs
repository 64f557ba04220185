//! Shopify's deliveries.

use std::sync::Arc;

use futures::future::join_all;
use reprise_journal::{Event, Journal, NewEvent, Route, Webhook};
use reprise_model::{DeliveryFilter, DeliveryOutcome, Paging, Problem, RunStatus};
use reprise_tests::{CLIENT_SECRET, Rig, SHOP};
use serde_json::json;

use crate::engine::scene::*;

async fn with_shop() -> Scene {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    scene.publish(json!([scene.post("crm", [422])])).await;
    scene
}

#[tokio::test]
async fn copies_of_a_delivery_start_nothing_and_show_how_the_first_went() {
    let mut scene = with_shop().await;
    assert_eq!(join_all((0..10).map(|_| scene.deliver("first", order()))).await, [200; 10]);
    scene.finished(scene.runs().await[0].id).await;
    scene.crash().await;
    scene.start_again().await;
    assert_eq!([scene.deliver("first", order()).await, scene.deliver("update", order()).await], [200; 2]);

    assert_eq!(scene.runs().await.len(), 2);
    let deliveries = scene.client.deliveries(&Default::default(), &Paging::default()).await.unwrap().items;
    let copies: Vec<_> = deliveries.iter().filter(|delivery| delivery.duplicate).collect();
    assert_eq!((deliveries.len(), copies.len()), (12, 10));
    assert!(copies.iter().all(|copy| copy.runs[0].status == RunStatus::Failed));
}

#[tokio::test]
async fn a_copy_that_was_overtaken_is_listed_after_the_one_that_started_the_run() {
    let mut scene = with_shop().await;
    scene.stop().await;
    let config = scene.config();
    let journal = Journal::open(&config.data, config.database_url.as_deref(), config.journal).await.unwrap();
    let event = Event {
        shop: Some(SHOP.to_owned()),
        topic: Some("orders/create".to_owned()),
        subject: "Order #1042".to_owned(),
        record: None,
        received_at: scene.clock.now(),
        next_serial: None,
        body: order().to_string().into(),
    };
    let [overtaken, overtaking] = [(); 2].map(|()| NewEvent::new(event.clone()).unwrap());
    for event in [overtaking, overtaken] {
        let webhook = Webhook { event, id: "first".to_owned(), route: Route::ByTopic(None) };
        journal.claims.deliver(webhook, Arc::new(|_, _| None)).await.unwrap();
    }
    journal.close().await;
    scene.start_again().await;

    let newest_first = scene.client.deliveries(&Default::default(), &Paging::default()).await.unwrap().items;
    let outcomes = Vec::from_iter(newest_first.iter().map(|delivery| delivery.outcome));
    assert_eq!(outcomes, [DeliveryOutcome::Duplicate, DeliveryOutcome::Started]);
}

#[tokio::test]
async fn the_event_keeps_its_exact_bytes() {
    let scene = with_shop().await;
    let body = "{ \"id\":820982911946154508,\r\n\t\"rate\": 0.23456789012345678901, \"name\": \"\\u00231042\" }";
    scene.deliver("one", body).await;
    let run = &scene.runs().await[0];
    assert_eq!(scene.client.run_event(run.id).await.unwrap(), body);
    assert_eq!((run.subject.as_str(), run.shop.as_deref()), ("Order #1042", Some(SHOP)));
}

#[tokio::test]
async fn a_bad_delivery_is_refused_with_its_cause_and_starts_nothing() {
    let scene = with_shop().await;
    let signed = |id, body: String| Rig::delivery(scene.address, CLIENT_SECRET, id, body);
    let cases = [
        (Rig::delivery(scene.address, "another-secret", "a", order()), 401, "signature"),
        (signed("b", order().to_string()).body("{\"id\": 1}"), 401, "signature"),
        (signed("", order().to_string()), 422, "X-Shopify-Webhook-Id"),
        (signed("c", "{\"id\": ".to_owned()), 422, "line 1"),
        (signed("d", format!("{}{}", "[".repeat(200), "]".repeat(200))), 422, "128"),
        (signed("e", format!("\"{}\"", "x".repeat((10 << 20) - 1))), 413, "10 MB"),
    ];
    for (delivery, status, cause) in cases {
        assert_refused(Err::<(), Problem>(delivery.send().await.unwrap().json().await.unwrap()), status, cause);
    }
    assert!(scene.runs().await.is_empty());
    let refused = DeliveryFilter { outcome: Some(DeliveryOutcome::Refused), q: None };
    assert_eq!(scene.client.deliveries(&refused, &Paging::default()).await.unwrap().items.len(), 6);
}

#[tokio::test]
async fn deliveries_tell_why_nothing_ran_for_an_order() {
    let scene = Scene::start().await;
    scene.deliver("before-connecting", order()).await;
    scene.connect_shop().await;
    scene.deliver("before-publishing", order()).await;
    scene.publish(json!([])).await;
    scene.deliver("before-publishing", order()).await;
    scene.deliver("at-last", order()).await;
    scene.deliver("another", json!({ "name": "#7" })).await;

    let filter = DeliveryFilter { outcome: None, q: Some("#1042".to_owned()) };
    let found = scene.client.deliveries(&filter, &Paging::default()).await.unwrap().items;
    use DeliveryOutcome::*;
    assert_eq!(found.iter().map(|it| it.outcome).collect::<Vec<_>>(), [Started, Duplicate, NoWorkflow, Refused]);
    assert_says(&found[3].refusal, "not connected");
}

#[tokio::test]
async fn both_secrets_sign_during_a_rotation() {
    let scene = with_shop().await;
    let shop = json!({ "kind": "shopify", "shop": SHOP, "client_secret": "the-new-secret",
                       "previous_client_secret": CLIENT_SECRET });
    scene.connect("shop", shop).await;
    for secret in [CLIENT_SECRET, "the-new-secret"] {
        assert_eq!(Rig::delivery(scene.address, secret, secret, order()).send().await.unwrap().status(), 200);
    }
}
