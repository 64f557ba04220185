//! Logging in to a shop, choosing one, and keeping within its rate limit.

use std::time::Duration;

use reprise_model::Applied::{Done, NotDone};
use reprise_model::Class::{NotExecuted, Permanent};
use reprise_practice::{Plan, Store};
use reprise_tests::until;
use serde_json::{Value, json};

use crate::shopify::scene::{Scene, sandbox, with};
use crate::shopify::shop::Fault;

fn tag() -> Value {
    let document = r#"mutation ($id: ID!) { tagsAdd(id: $id, tags: ["vip"]) { userErrors { message } } }"#;
    json!({ "kind": "shopify_graphql", "document": document, "variables": { "id": "{{ event.admin_graphql_api_id }}" } })
}

async fn with_client_id(plan: Plan) -> Scene {
    let scene = Scene::new(plan, sandbox()).await;
    scene.connect("shop", json!({ "access_token": "", "client_id": Store::CLIENT_ID })).await;
    scene
}

#[tokio::test]
async fn a_burst_is_paced_so_that_it_is_rarely_throttled() {
    // The bucket holds ten of the sixty calls.
    let scene = Scene::new(Plan { bucket_points: 100.0, points_per_second: 150.0, ..Plan::default() }, sandbox()).await;
    let tried = scene.burst(tag(), 60).await;
    assert!(tried.iter().all(|it| it.step.row.applied == Some(Done)));
    let tally = scene.shop.store.tally();
    assert!(tally.changes == 60 && tally.throttled <= 3, "{tally:?}");
}

#[tokio::test]
async fn a_burst_shares_one_token() {
    let scene = with_client_id(Plan::default()).await;
    scene.burst(tag(), 10).await.iter().for_each(|tried| _ = tried.assert(&[None], Some(Done)));
    assert_eq!(scene.shop.store.tally().tokens_granted, 1);
}

#[tokio::test]
async fn a_token_is_renewed_before_it_is_refused() {
    let token_life = Duration::from_secs(3);
    let scene = with_client_id(Plan { token_life, ..Plan::default() }).await;
    scene.run(tag()).await.assert(&[None], Some(Done));
    tokio::time::sleep(token_life).await;
    scene.run(tag()).await.assert(&[None], Some(Done));
    assert_eq!(scene.shop.store.tally().tokens_granted, 2);
}

#[tokio::test]
async fn a_withdrawn_token_is_replaced_on_the_next_try() {
    let scene = with_client_id(Plan::default()).await;
    scene.run(tag()).await.assert(&[None], Some(Done));
    scene.shop.store.withdraw_tokens();
    scene.run(tag()).await.assert(&[Some(NotExecuted), None], Some(Done));

    scene.shop.will([Fault::Status(401), Fault::None, Fault::Status(401)]);
    scene.run(tag()).await.assert(&[Some(NotExecuted), Some(Permanent)], Some(NotDone));
    assert_eq!(scene.shop.changes(), 2);
}

#[tokio::test]
async fn trouble_getting_a_token_leaves_the_mutation_not_executed() {
    let scene = with_client_id(Plan::default()).await;
    scene.shop.will([Fault::LosesAnswer, Fault::Status(500)]);
    scene.run(tag()).await.assert(&[Some(NotExecuted), Some(NotExecuted), None], Some(Done));

    scene.connect("shop", json!({ "access_token": "", "client_id": Store::CLIENT_ID, "client_secret": "wrong" })).await;
    scene.run(tag()).await.assert(&[Some(Permanent)], Some(NotDone)).says("Check the client id and secret");
    assert_eq!(scene.shop.changes(), 1);
}

#[tokio::test]
async fn a_granted_token_that_is_echoed_is_masked() {
    let scene = with_client_id(Plan::default()).await;
    let token = "granted-for-a-day";
    let echo = json!({ "errors": [{ "message": format!("{token} is no good") }] });
    scene.shop.will([Fault::Says(json!({ "access_token": token })), Fault::Says(echo)]);
    let tried = scene.run(tag()).await;
    tried.says("••secret•• is no good");
    assert!(!format!("{:?} {:?}", tried.step, tried.received).contains(token));
}

#[tokio::test]
async fn testing_a_connection_names_the_shop_or_the_trouble() {
    let scene = Scene::start().await;
    for (changes, ok, words) in [
        (json!({}), true, "Connected to Practice Tea Shop."),
        (json!({ "access_token": "", "client_id": Store::CLIENT_ID }), true, "Connected"),
        (json!({ "access_token": "wrong-token" }), false, "401 Unauthorized"),
        (json!({ "access_token": "" }), false, "can only receive webhooks"),
    ] {
        let settings = serde_json::from_value(scene.settings(changes)).unwrap();
        let test = scene.rig.client.test_connection("shop", &settings).await.unwrap();
        assert!(test.ok == ok && test.message.contains(words), "{test:?}");
    }
}

#[tokio::test]
async fn with_several_shops_a_step_must_say_which() {
    let scene = Scene::start().await;
    scene.connect("other", json!({ "shop": "other.myshopify.com" })).await;
    scene.run(tag()).await.says("several shops are connected");
    scene.run(with(tag(), json!({ "connection": "shop" }))).await.assert(&[None], Some(Done));
    assert_eq!(scene.shop.changes(), 1);
}

#[tokio::test]
async fn a_refused_login_and_a_version_that_is_gone_say_what_to_do() {
    let scene = Scene::start().await;
    let test = async |changes| {
        let settings = serde_json::from_value(scene.settings(changes)).unwrap();
        scene.rig.client.test_connection("shop", &settings).await.unwrap()
    };
    let old = test(json!({ "api_version": "2024-10" })).await;
    assert!(old.ok && old.warnings[0].contains("no longer has API version 2024-10, and answers as 2026-01"), "{old:?}");
    scene.rig.publish(json!([])).await;
    scene.connect("shop", json!({ "api_version": "2024-10", "events": "polling" })).await;
    until("the warning", async || {
        (scene.rig.client.feeds().await.unwrap().items[0].warnings == old.warnings).then_some(())
    })
    .await;

    for (code, words) in [("shop_not_permitted", "different organisations"), ("app_not_installed", "Install app")] {
        scene.shop.store.change_ways(|ways| ways.refuses_logins_with = Some(code));
        let refused = test(json!({ "access_token": "", "client_id": Store::CLIENT_ID })).await;
        assert!(
            !refused.ok && refused.message.contains(words) && !refused.message.contains("Check the"),
            "{refused:?}"
        );
    }
}

#[tokio::test]
async fn a_second_connection_to_one_shop_breaks_no_step_however_its_address_was_pasted() {
    let scene = Scene::start().await;
    scene
        .connect("again", json!({ "shop": "https://admin.shopify.com/store/Tests/orders?x=1", "access_token": "" }))
        .await;
    scene.run(tag()).await.assert(&[None], Some(Done));
}
