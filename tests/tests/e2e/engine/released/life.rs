//! The work whose journal a release keeps.

use chrono::TimeDelta;
use reprise_model::*;
use reprise_practice::Store;
use reprise_testbed::AuthServer;
use reprise_tests::services::Services;
use reprise_tests::{CLIENT_SECRET, Reply, Rig, SHOP, until};
use serde_json::{Value, json};

use crate::engine::customers::{ANN, erased};
use crate::engine::scene::*;

const POLLED: &str = "polled.myshopify.com";
const POLLED_SECRET: &str = "polled-secret";

/// Leaves every kind of record behind. Returns an admin's token.
pub async fn live(scene: &Scene) -> String {
    let (client, manual) = (&scene.client, || json!({ "trigger": { "kind": "manual" } }));
    let run = async |id: &str, steps: Value, settings: Value| {
        scene.publish_as(id, steps, with(manual(), settings)).await;
        client.start_run(id, &Rig::event(order())).await.unwrap().id
    };
    let deliver = async |id: &str, order: Value| {
        scene.deliver(id, order).await;
        scene.finished(scene.runs().await.last().unwrap().id).await
    };
    scene.connect_shop().await;
    scene.publish(json!([log("hello", "Hello")])).await;
    deliver("removed", json!({ "id": 1 })).await;
    client.save_retention(Retention { days: 1 }).await.unwrap();
    scene.skip(86_401);
    until("it to go", async || {
        client.deliveries(&Default::default(), &Paging::default()).await.unwrap().items.is_empty().then_some(())
    })
    .await;
    client.save_retention(Retention { days: 36_500 }).await.unwrap();
    // An engine would move the times of a journal that is ahead of its clock.
    scene.clock.set_by(-TimeDelta::seconds(86_401));
    deliver("erased", ANN.order()).await;
    erased(scene, "customers/redact", &ANN.erasure()).await;

    let find = json!({ "kind": "http_request", "url": scene.crm.url("/find?order={{ event.id }}") });
    let lookup = json!({ "step": find, "found": "{{ output.body.first.id }}" });
    let once = json!({ "once": { "action": "create", "key": "{{ event.id }}", "evidence": "{{ output.body.id }}", "lookup": lookup } });
    let file = scene
        .publish(json!([with(scene.post("crm", [503, 201]), once), each_line(json!([log("line", "{{ item }}")]))]))
        .await;
    deliver("done", order()).await;
    scene.deliver("done", order()).await;
    Rig::delivery(scene.address, "another-secret", "refused", order()).send().await.unwrap();
    assert!(
        client
            .test_lookup(&TestLookup { file: file.workflow.to_string(), step: "crm".to_owned() })
            .await
            .unwrap()
            .passed
    );

    let lost = scene.finished(run("lost", json!([scene.post("lost", [Reply::lost_answer()])]), json!({})).await).await;
    scene.review(json!({ "outcome": "happened", "evidence": "record-2" })).await;
    scene.resume(&lost, json!({})).await.unwrap();
    scene.finished(client.run_again(lost.run.id, OnVersion::default(), Some("pressed-once")).await.unwrap().id).await;
    client.add_note(lost.run.id, &NewNote { text: "Asked the CRM's support.".to_owned() }).await.unwrap();
    let retried = json!({ "event_retries": { "interval_seconds": 86_000, "times": 1 } });
    scene.finished(run("retried", json!([scene.post_once_off("down", [503])]), retried).await).await;

    scene.connect("chat", json!({ "kind": "secret", "value": scene.crm.script("/chat", [503]) })).await;
    client.save_alert_settings(&serde_json::from_value(json!({ "webhook_secret": "chat" })).unwrap()).await.unwrap();
    let alarming = json!([{ "id": "stop", "kind": "fail_run", "message": "Sold out" }]);
    scene.finished(run("alarming", alarming, json!({ "alert": true })).await).await;
    scene.until_hits("/chat", 1).await;
    let job = scene.start_job(json!({ "kind": "manual_execution", "workflow": "main", "events": [order()] })).await;
    scene.finished_job(&job).await;

    let keep = json!({ "id": "keep", "kind": "key_value", "operation": "set", "key": "k", "value": "kept" });
    let recall = json!({ "id": "recall", "kind": "key_value", "operation": "get", "key": "k" });
    scene
        .until_status(
            run("waiting", json!([keep, wait("nap", 300 * 86_400), recall]), json!({})).await,
            RunStatus::Waiting,
        )
        .await;
    client.new_workflow(&serde_json::from_value(json!({ "name": "A draft" })).unwrap(), None).await.unwrap();
    let store = Store::new(Default::default());
    let api_url = reprise_tests::admin_api(&store).await;
    let polled = json!({ "shop": POLLED, "api_url": api_url, "access_token": Store::ACCESS_TOKEN });
    scene
        .connect(
            "polled",
            with(polled, json!({ "kind": "shopify", "events": "polling", "client_secret": POLLED_SECRET })),
        )
        .await;
    until("a poll", async || client.feeds().await.unwrap().items.into_iter().find(|feed| feed.worked_at.is_some()))
        .await;
    deal_with_partners(scene).await;
    hear_of_changes(scene, &store).await;
    hold_runs_in_an_outage(scene).await;
    client.issue_token("Operations", Role::Admin).await.unwrap().secret
}

/// Before the engine has indexed and counted its last run.
pub async fn stop_early(scene: &mut Scene) {
    scene.publish_as("last", json!([]), by_hand()).await;
    loop {
        scene.run_of("last", order()).await;
        scene.stop().await;
        if scene.count_rows("unindexed, untallied").await > 0 {
            return;
        }
        scene.start_again().await;
    }
}

async fn deal_with_partners(scene: &Scene) {
    let (client, server, services) = (&scene.client, AuthServer::start().await, Services::start(scene).await);
    scene.connect("crm", server.person()).await;
    let sign_in = client.begin_sign_in("crm", &BeginSignIn { engine_url: format!("http://{}", scene.address) }).await;
    server.sign_in(&sign_in.unwrap().url).await;
    scene.connect("twilio", services.settings("twilio")).await;
    client.save_limits("twilio", Limits { at_once: Some(2), rate: None }).await.unwrap();
    let order =
        json!({ "id": "order", "kind": "http_request", "connection": "crm", "method": "POST", "url": "/orders" });
    let text = Services::steps().into_iter().find(|step| step["connection"] == "twilio");
    scene.publish_as("partners", json!([order, text]), by_hand()).await;
    let run = scene.run_of("partners", json!({ "name": "#1043", "note": "A gift" })).await;
    assert_eq!(run.run.status, RunStatus::Succeeded, "{run:#?}");
}

fn on_topic(topic: &str) -> Value {
    json!({ "trigger": { "kind": "shopify_webhook", "topic": topic } })
}

async fn tell(scene: &Scene, shop: &str, topic: &str, event: &Value) {
    let secret = if shop == POLLED { POLLED_SECRET } else { CLIENT_SECRET };
    let mut request = Rig::delivery(scene.address, secret, &uuid::Uuid::now_v7().to_string(), event).build().unwrap();
    request.headers_mut().insert("X-Shopify-Topic", topic.parse().unwrap());
    request.headers_mut().insert("X-Shopify-Shop-Domain", shop.parse().unwrap());
    assert_eq!(Rig::http().execute(request).await.unwrap().status(), 200);
}

async fn until_filled(scene: &Scene, table: &str) {
    until(table, async || (scene.count_rows(table).await > 0).then_some(())).await;
}

async fn hear_of_changes(scene: &Scene, store: &Store) {
    for (id, state) in [("off", WorkflowState::Off), ("watching", WorkflowState::Watching)] {
        scene.publish_as(id, json!([scene.post(id, [200])]), on_topic(&format!("{id}/create"))).await;
        scene.client.set_workflow_state(id, state).await.unwrap();
        tell(scene, SHOP, &format!("{id}/create"), &json!({ "id": 2 })).await;
    }

    let fields = json!({ "id": "{{ event.admin_graphql_api_id }}", "tags": "seen" });
    let tag = json!({ "id": "tag", "kind": "action", "action": "add_tags", "fields": fields });
    scene.publish_as("tagging", json!([tag]), on_topic("orders/updated")).await;
    tell(scene, POLLED, "orders/updated", &store.place_order(0)).await;
    until_filled(scene, "echoes").await;

    let trigger =
        json!({ "kind": "shopify_change", "records": "products", "change": "sells_out", "quiet_seconds": 600 });
    scene.publish_as("sold-out", json!([log("told", "Sold out")]), json!({ "trigger": trigger })).await;
    until_filled(scene, "watched").await;
    tell(scene, POLLED, "products/update", &json!({ "id": 3, "admin_graphql_api_id": "gid://shopify/Product/3" }))
        .await;
}

/// Nothing listens on port 1, so the destination is down wherever this journal is opened.
async fn hold_runs_in_an_outage(scene: &Scene) {
    let ship = json!({ "id": "ship", "kind": "http_request", "method": "POST", "url": "http://127.0.0.1:1/ship" });
    let ship = failing(ship, json!({ "extra_tries": 1, "first_wait_seconds": 0.01 }));
    scene.publish_as("shipping", json!([ship]), with(on_topic("orders/paid"), json!({ "when_down": "hold" }))).await;
    for id in 4..8 {
        tell(scene, SHOP, "orders/paid", &json!({ "id": id })).await;
        let is_at_rest = |run: &Run| run.status.is_finished() || run.awaits == Some(Awaits::Outage);
        until("its run", async || scene.runs().await.pop().filter(is_at_rest)).await;
    }
    until_filled(scene, "runs WHERE awaits = 'outage'").await;
}
