//! Webhooks from any sender.

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::join_all;
use hmac::{Hmac, KeyInit, Mac};

use super::*;
use crate::engine::customers::{ANN, connected, erased, shop_erasure, traces};

const SECRET: &str = "made-up-warehouse-secret";
const PARCEL: &str = r#"{ "parcel": "p-1", "tracking": "1Z999" }"#;

fn trigger(more: Value) -> Value {
    with(json!({ "kind": "webhook", "secret": "warehouse", "id": "{{ event.parcel }}" }), more)
}

async fn listening(more: Value) -> Scene {
    let scene = connected().await;
    scene.connect("warehouse", json!({ "kind": "secret", "value": SECRET })).await;
    scene.publish_as("main", json!([log("say", "{{ event | json }}")]), json!({ "trigger": trigger(more) })).await;
    scene
}

fn to(rig: &Rig, path: &str) -> reqwest::RequestBuilder {
    Rig::http().post(format!("http://{}/hooks/{path}", rig.address))
}

async fn status(request: reqwest::RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

async fn call(rig: &Rig, body: impl Into<reqwest::Body>) -> u16 {
    status(to(rig, "main").bearer_auth(SECRET).body(body)).await
}

/// Oldest first.
async fn deliveries(rig: &Rig) -> Vec<Delivery> {
    rig.client
        .deliveries(&DeliveryFilter::default(), &Paging::default())
        .await
        .unwrap()
        .items
        .into_iter()
        .rev()
        .collect()
}

async fn events(rig: &Rig) -> Vec<Value> {
    let said =
        async |run: Run| rig.finished(run.id).await.row("say").output["message"].as_str().unwrap().parse().unwrap();
    join_all(rig.runs().await.into_iter().map(said)).await
}

async fn address(rig: &Rig, trigger: Value, engine_url: &str) -> HookAddress {
    rig.client
        .hook_address("main", &HookQuestion { trigger: trigger.to_string(), engine_url: engine_url.into() })
        .await
        .unwrap()
}

#[tokio::test]
async fn a_call_is_on_disk_when_it_is_answered_and_its_repeats_start_nothing() {
    let mut scene = listening(json!({})).await;
    scene.client.set_workflow_state("main", WorkflowState::Paused).await.unwrap();
    assert_eq!(join_all((0..5).map(|_| call(&scene, PARCEL))).await, [200; 5]);
    scene.crash().await;
    scene.start_again().await;
    scene.client.set_workflow_state("main", WorkflowState::On).await.unwrap();
    assert_eq!(call(&scene, "parcel=p-1&tracking=other").await, 200);
    assert_eq!(events(&scene).await, [json!({ "parcel": "p-1", "tracking": "1Z999" })]);

    let listed = deliveries(&scene).await;
    assert_eq!(Vec::from_iter(listed.iter().map(|it| it.duplicate)), [false, true, true, true, true, true]);
    assert_eq!((&*listed[0].topic, &*listed[0].webhook_id, &*listed[0].subject), ("hooks/main", "p-1", "Call p-1"));

    // Its ids are its own.
    scene.publish_as("other", json!([log("say", "{}")]), json!({ "trigger": trigger(json!({})) })).await;
    status(to(&scene, "other").bearer_auth(SECRET).body(PARCEL)).await;
    assert_eq!(scene.runs().await.len(), 2);
    assert_eq!(scene.client.connection_uses("warehouse").await.unwrap().workflows.len(), 2);
}

#[tokio::test]
async fn a_repeat_starts_nothing_once_its_event_has_been_removed() {
    let scene = listening(json!({})).await;
    call(&scene, PARCEL).await;
    events(&scene).await;
    scene.skip(92 * 86_400);
    until("the event to go", async || (scene.count_rows("events").await == 0).then_some(())).await;
    assert_eq!((call(&scene, PARCEL).await, scene.runs().await.len()), (200, 0));
}

#[tokio::test]
async fn what_is_refused_is_listed_with_its_cause_and_a_stranger_learns_nothing() {
    let scene = listening(json!({ "id": "{{ event.parcel }}-{{ event.tracking }}" })).await;
    let mut answers = Vec::new();
    for request in [
        to(&scene, "main"),
        to(&scene, "main").bearer_auth("wrong"),
        to(&scene, "none").bearer_auth(SECRET),
        to(&scene, "a%00b"),
    ] {
        let answer = request.body(PARCEL).send().await.unwrap();
        answers.push((answer.status().as_u16(), answer.text().await.unwrap()));
    }
    assert!(answers.iter().all(|answer| answer.0 == 401 && *answer == answers[0]), "{answers:?}");
    let (long, large) =
        (json!({ "parcel": "p".repeat(300), "tracking": 1 }).to_string(), " ".repeat(limits::EVENT_BYTES + 1));
    for (body, status) in [
        ("{}", 422),
        (r#"{ "parcel": "p-1" }"#, 422),
        (&long, 422),
        ("{ broken", 422),
        ("<parcel/>", 422),
        (&large, 413),
    ] {
        assert_eq!(call(&scene, body.to_owned()).await, status, "{body:.40}");
    }
    let causes = [
        "no header Authorization",
        "not the workflow's secret",
        "No workflow",
        "No workflow",
        "blank",
        "blank",
        "longer than 255",
        "not valid JSON",
        "neither JSON nor a form",
        "limit",
    ];
    let listed = deliveries(&scene).await;
    assert_eq!((listed.len(), scene.runs().await.len()), (causes.len(), 0));
    listed.iter().zip(causes).for_each(|(delivery, cause)| assert_says(&delivery.refusal, cause));
}

#[tokio::test]
async fn different_calls_never_pass_for_one() {
    let scene = listening(json!({})).await;
    for id in [
        "{{ event.parcel | sha256 }}",
        "{{ event.parcel | json }}",
        "{{ event.order | append: event.parcel }}",
        "{{ headers.authorization }}",
    ] {
        scene.publish_as("main", json!([]), json!({ "trigger": trigger(json!({ "id": id })) })).await;
        assert_eq!(call(&scene, r#"{ "order": 1 }"#).await, 422, "{id}");
    }
    let by_number = trigger(json!({ "id": "{{ event.number }}" }));
    scene.publish_as("main", json!([log("say", "{{ event | json }}")]), json!({ "trigger": by_number })).await;
    let numbers = ["9400111899223197428490", "9400111899223197428491"];
    for number in numbers {
        assert_eq!(call(&scene, format!(r#"{{ "number": {number}, "more": [1, 2.5, "a"] }}"#)).await, 200);
    }
    assert_eq!(events(&scene).await, numbers.map(|number| json!({ "number": number, "more": [1, 2.5, "a"] })));
}

#[tokio::test]
async fn a_form_and_a_list_become_events_and_an_id_can_be_a_header() {
    let scene = listening(json!({ "id": "{{ headers['x-delivery'] }}" })).await;
    for (id, body) in
        [("1", "name=M%C3%BCller+%26+Co&sku=A&sku=B&tag[]=x"), ("2", r#"[{ "id": 1 }]"#), ("3", ""), ("3", PARCEL)]
    {
        assert_eq!(status(to(&scene, "main").bearer_auth(SECRET).header("X-Delivery", id).body(body)).await, 200);
    }
    assert_eq!(
        events(&scene).await,
        [
            json!({ "name": "Müller & Co", "sku": ["A", "B"], "tag": ["x"] }),
            json!({ "items": [{ "id": 1 }] }),
            json!({})
        ]
    );
}

#[tokio::test]
async fn a_signature_is_taken_as_senders_spell_it() {
    let scene = listening(json!({ "proof": "hmac", "header": "X-Hub-Signature-256", "id": null })).await;
    let mac =
        Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(PARCEL).finalize().into_bytes();
    let signed = |signature: &str, body| status(to(&scene, "main").header("x-hub-signature-256", signature).body(body));
    for signature in [hex::encode(mac), format!("sha256={}", hex::encode_upper(mac)), BASE64_STANDARD.encode(mac)] {
        assert_eq!(
            [signed(&signature, PARCEL).await, signed(&signature, "{}").await, signed(&signature[..20], PARCEL).await],
            [200, 401, 401]
        );
    }
    assert_eq!([signed("", PARCEL).await, call(&scene, PARCEL).await], [401, 401]);
    assert_eq!(scene.runs().await.len(), 3);
}

#[tokio::test]
async fn a_secret_address_is_shown_without_its_secret_and_changes_with_it() {
    let scene = listening(json!({ "proof": "address" })).await;
    let own = address(&scene, trigger(json!({ "proof": "address" })), &format!("http://{}", scene.address)).await;
    assert_says(&own.warning, "cannot be reached from outside");
    let (url, send) = (own.address.unwrap(), |url: &str| status(Rig::http().post(url).body(PARCEL)));
    assert!(!url.contains(SECRET));
    assert_eq!([send(&url).await, send(&url[..url.len() - 1]).await, call(&scene, PARCEL).await], [200, 401, 401]);
    scene.connect("warehouse", json!({ "kind": "secret", "value": "another-secret" })).await;
    assert_eq!(send(&url).await, 401);

    let public = address(&scene, json!({ "kind": "webhook", "id": "{{ half" }), "https://reprise.example.com/").await;
    assert_eq!((public.address.as_deref(), public.warning), (Some("https://reprise.example.com/hooks/main"), None));
}

#[tokio::test]
async fn a_draft_catches_an_example_that_spends_no_id() {
    let scene = connected().await;
    scene.connect("warehouse", json!({ "kind": "secret", "value": SECRET })).await;
    let file = json!({ "format": 1, "name": "main", "trigger": trigger(json!({ "id": "{{ half" })), "steps": [] });
    crate::editor::save(&scene, "main", None, 0, file.to_string()).await;
    assert_eq!([status(to(&scene, "main").body(PARCEL)).await, call(&scene, PARCEL).await], [401, 202]);
    assert_eq!(scene.client.examples("main", file["trigger"].to_string()).await.unwrap().items[0].event, PARCEL);
    assert_says(&deliveries(&scene).await[1].note, "Kept as an example");

    scene.publish_as("main", json!([log("say", "{}")]), json!({ "trigger": trigger(json!({})) })).await;
    assert_eq!((call(&scene, PARCEL).await, scene.runs().await.len()), (200, 1));
}

#[tokio::test]
async fn a_call_that_comes_while_the_workflow_is_off_can_be_caught_up_on() {
    let scene = listening(json!({})).await;
    scene.client.set_workflow_state("main", WorkflowState::Off).await.unwrap();
    assert_eq!((call(&scene, PARCEL).await, scene.runs().await.len()), (200, 0));
    scene.client.set_workflow_state("main", WorkflowState::On).await.unwrap();
    scene.finished_job(&scene.start_job(json!({ "kind": "catch_up", "workflow": "main" })).await).await;
    assert_eq!(events(&scene).await.len(), 1);

    scene.client.set_workflow_state("main", WorkflowState::Off).await.unwrap();
    call(&scene, "parcel=p-2").await;
    let missed = async || scene.client.workflow_cards().await.unwrap().items[0].missed;
    assert_eq!(missed().await, 1);
    scene.publish(json!([])).await;
    assert_eq!(missed().await, 0);
    scene.publish_as("main", json!([]), json!({ "trigger": trigger(json!({})) })).await;
    scene.client.set_workflow_state("main", WorkflowState::Archived).await.unwrap();
    assert_eq!(call(&scene, PARCEL).await, 401);
}

#[tokio::test]
async fn an_erasure_reaches_a_partners_calls() {
    let scene = listening(json!({ "id": "{{ event.email }}" })).await;
    let body = json!({ "email": ANN.email, "phone": ANN.phone, "street": ANN.address }).to_string();
    call(&scene, body.clone()).await;
    events(&scene).await;
    erased(&scene, "customers/redact", &ANN.erasure()).await;
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
    assert_eq!((call(&scene, body).await, scene.runs().await.len()), (200, 1));
}

#[tokio::test]
async fn the_calls_go_with_the_only_shop_and_stay_while_there_is_another() {
    for (has_another, left) in [(false, 0), (true, 1)] {
        let scene = listening(json!({})).await;
        if has_another {
            scene
                .connect(
                    "other",
                    json!({ "kind": "shopify", "shop": "other.myshopify.com", "client_secret": "other-secret" }),
                )
                .await;
        }
        call(&scene, json!({ "parcel": "p-1", "street": ANN.address }).to_string()).await;
        events(&scene).await;
        erased(&scene, "shop/redact", &shop_erasure()).await;
        assert_eq!(traces(&scene, &ANN).await.len(), left);
    }
}

#[tokio::test]
async fn the_editor_says_what_a_trigger_lacks() {
    let scene = listening(json!({})).await;
    for (more, finding) in [
        (json!({ "secret": "none" }), "trigger.secret: There is no secret “none”"),
        (json!({ "id": "" }), "trigger.id: Without an id"),
        (json!({ "id": "parcel" }), "trigger.id: It is the same for every call"),
        (json!({ "id": "{{ order.id }}" }), "trigger.id: An id is made of the call's own values"),
    ] {
        let file =
            json!({ "format": 1, "name": "main", "trigger": trigger(more), "steps": [log("say", "{{ event.any }}")] });
        let found = scene.client.check("main", file.to_string()).await.unwrap().findings;
        assert!(
            found.len() == 1 && format!("{}: {}", found[0].field, found[0].message).starts_with(finding),
            "{found:?}"
        );
    }
}
