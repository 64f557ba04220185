//! The window on a team's engine, and the tokens that let people in.

use std::fs;
use std::net::TcpListener;
use std::ops::Range;

use reprise_client::Client;
use reprise_model::{JobStatus, Role};
use reprise_tests::{Destination, Reply};
use serde_json::{Value, json};

use crate::window::rig::driver::Window;
use crate::window::rig::served::Served;
use crate::window::rig::shop::Shop;
use crate::window::small::LONG_NAME;

/// Orders of each of these kinds go to a service of their own. Other orders need none.
const SERVICES: [(&str, &str); 3] =
    [("crm", "Create CRM order"), ("stock", "Reserve stock"), ("label", "Print a label")];

fn workflow(destination: &Destination) -> String {
    let step = |(id, title): (&str, &str)| {
        let send = json!({ "id": id, "title": title, "kind": "http_request", "method": "POST",
                           "url": destination.url(&format!("/{id}")), "json": { "order": "{{ event.id }}" },
                           "if_it_fails": { "retry": false } });
        json!({ "id": format!("for-{id}"), "title": format!("Is it for the {id} service?"), "kind": "condition",
                "when": { "left": "{{ event.kind }}", "op": "==", "right": id }, "then": [send] })
    };
    json!({ "format": 1, "name": "Handle orders", "trigger": { "kind": "manual" }, "steps": SERVICES.map(step) })
        .to_string()
}

async fn run_orders(engine: &Client, numbers: Range<u64>, kind: &str) {
    let order = |number| json!({ "id": number, "name": format!("#{number}"), "kind": kind });
    let events: Vec<Value> = numbers.map(order).collect();
    let job = json!({ "kind": "manual_execution", "workflow": "orders", "events": events, "batch_size": 1_000 });
    let job = engine.start_job(&serde_json::from_value(job).unwrap(), None).await.unwrap();
    let mut seen = None;
    while engine.job(job.id).await.unwrap().status != JobStatus::Finished {
        seen = Some(engine.changes(seen).await.unwrap().revision);
    }
}

async fn fill_in_connection(window: &Window, served: &Served, token: &str) {
    window.press("This computer").await;
    window.press("Connect to a team's engine").await;
    window.fill("Address", &served.url).await;
    window.fill("Name", "Lantern Goods").await;
    window.fill("Token", token).await;
}

async fn trust_and_connect(window: &Window, served: &Served) {
    window.fill("Its certificate, if your team made its own", served.certificate().to_str().unwrap()).await;
    window.press("Connect").await;
}

#[tokio::test]
async fn support_finds_an_order_among_thousands_clears_an_outage_and_cannot_publish() {
    let (served, services) = (Served::start().await, Destination::start().await);
    served.admin.publish("orders", workflow(&services)).await.unwrap();
    services.script("/crm", [503]);
    services.script("/stock", [429]);
    services.script("/label", [Reply::from(401).body(json!({ "error": "The API key has expired" }))]);
    run_orders(&served.admin, 1_001..5_971, "plain").await;
    for (numbers, (kind, _)) in [5_971..5_986, 5_986..5_996, 5_996..6_001].into_iter().zip(SERVICES) {
        run_orders(&served.admin, numbers, kind).await;
    }
    let token = served.admin.issue_token("Help desk", Role::Support).await.unwrap().secret;
    let shop = Shop::empty().await;
    let window = &shop.window;
    fill_in_connection(window, &served, &token).await;
    trust_and_connect(window, &served).await;
    window.sees_heading("30 failed events, 3 causes").await;

    window.press("Runs").await;
    window.text_of("//figcaption/strong[translate(., ',', '') = '5000 runs']").await;
    window.search("#1042").await;
    window.text_of("//figcaption/strong[. = '1 run']").await;
    window.open_row(&["Order #1042"]).await;
    window.sees_heading("Succeeded").await;

    for (path, _) in SERVICES {
        services.script(&format!("/{path}"), [201]);
    }
    run_orders(&served.admin, 6_001..6_002, "crm").await;
    window.press("Needs attention").await;
    window.sees("has answered normally since").await;
    window.inspect("attention-outage").await;
    for events in [15, 10, 5] {
        window.press(&format!("Retry {events} safe")).await;
        window.sees_heading(&format!("Finished: {events} succeeded")).await;
        window.sees("by Help desk").await;
        window.press("Needs attention").await;
    }
    window.sees_heading("Nothing needs attention").await;
    window.inspect("attention-clear").await;
    let mut orders: Vec<_> = services.records().iter().map(|record| record["order"].as_u64().unwrap()).collect();
    orders.sort_unstable();
    assert_eq!(orders, (5_971..6_002).collect::<Vec<_>>());

    window.press("Workflows").await;
    window.open_row(&["Handle orders"]).await;
    window.sees("only an editor can change it").await;
    window.inspect("workflow-read-only").await;
    let screen = window.text_of("//body").await;
    assert!(!screen.contains("Publish") && !screen.contains("Team"), "{screen}");
    let new_workflow = "const [done] = arguments;
        __TAURI_INTERNALS__.invoke('new_workflow', { workflow: { name: 'Mine' }, key: 'a' }).then(done, done)";
    assert_eq!(window.browser.execute_async(new_workflow, Vec::new()).await.unwrap()["status"], 403);
    assert_eq!(served.admin.workflow_cards().await.unwrap().items.len(), 1);
}

#[tokio::test]
async fn trouble_with_a_teams_engine_is_named_and_the_window_recovers_by_itself() {
    let (mut served, services) = (Served::start().await, Destination::start().await);
    served.admin.publish("orders", workflow(&services)).await.unwrap();
    let token = served.admin.issue_token(LONG_NAME, Role::Viewer).await.unwrap().secret;
    let shop = Shop::open(201).await;
    let window = &shop.window;
    fill_in_connection(window, &served, "mistyped").await;
    window.press("Connect").await;
    window.sees("is not trusted").await;
    trust_and_connect(window, &served).await;
    window.sees("does not know this token").await;
    window.inspect("engine-connect").await;
    window.fill("Token", &token).await;
    window.press("Connect").await;
    window.sees(&format!("Viewer · {LONG_NAME}")).await;
    window.is_readable_when_small("engine-long-name").await;

    served.kill().await;
    window.sees("did not answer").await;
    window.inspect("engine-unreachable").await;
    served.start_again().await;
    services.script("/crm", [503]);
    run_orders(&served.admin, 1_042..1_043, "crm").await;
    window.open_row(&["Order #1042"]).await;
    window.sees("503").await;
    let screen = window.text_of("//body").await;
    assert!(["did not answer", "Run again", "Edit retry"].iter().all(|words| !screen.contains(words)), "{screen}");

    served.admin.revoke_token(LONG_NAME).await.unwrap();
    window.sees_heading("“Lantern Goods” cannot be shown").await;
    let screen = window.text_of("//body").await;
    assert!(screen.contains("This token has been revoked") && !screen.contains("#1042"), "{screen}");
    window.inspect("engine-locked").await;
    window.press("Choose an engine").await;
    window.sees("Chosen").await;
    window.inspect("engines").await;
    window.press("Show this computer").await;
    window.sees_heading("Nothing has run yet").await;
    window.press("Workflows").await;
    window.sees("Send orders to the CRM").await;

    let saved = || fs::read_to_string(shop.folder.path().join("data/engines.json")).unwrap();
    window.press("This computer").await;
    window.press("Forget Lantern Goods").await;
    window.sees_heading("Forget “Lantern Goods”?").await;
    window.inspect("engine-forget").await;
    assert!(saved().contains("Lantern Goods"));
    window.press("Forget it").await;
    window.sees_heading("Engines").await;
    assert!(!saved().contains("Lantern Goods"));
}

#[tokio::test]
async fn an_engine_that_takes_the_connection_and_never_answers_is_given_up() {
    let (silent, data) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let engine = json!({ "name": "Lantern Goods", "address": format!("http://{}", silent.local_addr().unwrap()),
                         "certificate": null, "allow_http": false, "token": { "here": "a-token" } });
    let engines = json!({ "chosen": "Lantern Goods", "saved": [engine] });
    fs::write(data.path().join("engines.json"), engines.to_string()).unwrap();
    let window = Window::open(&["--data", data.path().to_str().unwrap(), "--listen", "127.0.0.1:0"]).await;
    window.sees("took the connection, but did not answer").await;
    window.inspect("engine-silent").await;
    window.press("Choose an engine").await;
    window.press("Show this computer").await;
    window.sees_heading("Welcome to Reprise").await;
}

#[tokio::test]
async fn an_admin_makes_and_revokes_a_token_and_reads_the_audit_trail() {
    let shop = Shop::open(201).await;
    let window = &shop.window;
    window.press("Team").await;
    window.press("New token").await;
    window.fill("Name", "Help desk").await;
    window.choose("Role", "Editor").await;
    window.inspect("token-new").await;
    window.press("Make the token").await;
    let secret = window.text_of("//*[@role='dialog']//code").await;
    window.inspect("token-made").await;
    let holder = Client::remote(&format!("http://{}", shop.address), secret).unwrap();
    holder.switch_alert("orders", true).await.unwrap();
    window.press("Done").await;
    window.inspect("tokens").await;

    window.press("Revoke Help desk").await;
    window.press("Revoke").await;
    window.sees("Revoked").await;
    assert_eq!(holder.identity().await.unwrap_err().status, 401);
    window.press("Audit trail").await;
    window.text_of("//main//li[contains(., 'Help desk')][contains(., 'Published version 2')]").await;
    window.inspect("audit").await;
}

#[tokio::test]
async fn a_viewer_sees_an_outage_and_its_reviews_and_is_offered_no_way_to_act() {
    let (served, services) = (Served::start().await, Destination::start().await);
    let mut file: Value = serde_json::from_str(&workflow(&services)).unwrap();
    file["when_down"] = json!("hold");
    served.admin.publish("orders", file.to_string()).await.unwrap();
    services.script("/crm", [502]);
    services.answer_looks(502);
    run_orders(&served.admin, 1_001..1_004, "crm").await;

    for (role, may_act) in [(Role::Support, true), (Role::Viewer, false)] {
        let token = served.admin.issue_token(&format!("{role:?}"), role).await.unwrap().secret;
        let shop = Shop::empty().await;
        let window = &shop.window;
        fill_in_connection(window, &served, &token).await;
        trust_and_connect(window, &served).await;
        window.text_of("//section[starts-with(@aria-label, 'Outage')]").await;
        window.sees("3 × Create CRM order").await;
        let screen = window.text_of("//main").await;
        assert_eq!(["Try now", "Paste a list"].map(|button| screen.contains(button)), [may_act; 2], "{screen}");
    }
}

#[tokio::test]
async fn an_editor_gets_the_teams_address_for_a_webhook_and_is_sent_to_an_admin_for_its_secret() {
    let served = Served::start().await;
    let token = served.admin.issue_token("Robin", Role::Editor).await.unwrap().secret;
    let Shop { window, .. } = &Shop::empty().await;
    fill_in_connection(window, &served, &token).await;
    trust_and_connect(window, &served).await;
    window.text_of("//button[contains(., 'Lantern Goods')][not(//*[@role='dialog'])]").await;
    window.start_workflow("Returns").await;
    window.press("Webhook").await;
    window.sees(&format!("{}/hooks/returns", served.url)).await;
    window.sees("An admin can add one.").await;
    let panel = window.text_of("//aside[@aria-label = 'Trigger and settings']").await;
    assert!(!panel.contains("Make a secret") && !panel.contains("Waiting for a first call"), "{panel}");
    window.inspect("editor-hook-as-editor").await;
}
