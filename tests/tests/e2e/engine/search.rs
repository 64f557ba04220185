//! Finding runs, deliveries and operations.

use reprise_model::{DeliveryFilter, DeliveryOutcome, OperationFilter, Paging, Problem, Retention, RunFilter};
use reprise_tests::{CLIENT_SECRET, Reply, Rig, SHOP, until};
use serde_json::{Value, json};

use crate::engine::scene::*;

async fn search(scene: &Scene, text: &str) -> Result<String, Problem> {
    let filter = RunFilter { q: Some(text.to_owned()), ..RunFilter::default() };
    let runs = scene.client.runs(&filter, &Paging::default()).await?.items;
    Ok(runs.iter().map(|run| run.subject.trim_start_matches("Order ")).collect::<Vec<_>>().join(" "))
}

#[tokio::test]
async fn a_run_is_found_by_what_people_know_of_it() {
    let scene = Scene::start().await;
    let refusal = Reply::from(422).body(json!({ "error": "Postcode is missing" }));
    scene.publish(json!([scene.post("crm", [429.into(), 200.into(), refusal])])).await;
    let order = json!({ "id": ORDER, "name": "#1042", "admin_graphql_api_id": format!("gid://shopify/Order/{ORDER}"),
                        "customer": { "id": 7001, "email": "Zoë.K@example.com" },
                        "line_items": [{ "sku": "POT-IRON/2", "variant_id": "5512", "grams": 10420 }] });
    let first = scene.finished(scene.begin(order).await).await.run.id;
    scene.finished(scene.begin(json!({ "id": ORDER + 1, "name": "#10420", "email": "k@example.com" })).await).await;

    let (id, link, gid) =
        (first.to_string(), format!("reprise://runs/{first}"), format!("gid://shopify/Order/{ORDER}"));
    for text in ["1042", " #1042 ", "order 1042", &ORDER.to_string(), &gid, "7001", "5512", &id, &link] {
        assert_eq!(search(&scene, text).await.unwrap(), "#1042", "{text}");
    }
    for text in ["zoe.k@EXAMPLE.com", "pot-iron/2", "POT-IR", "too many requests"] {
        assert_eq!(search(&scene, text).await.unwrap(), "#1042", "{text}");
    }
    assert_eq!(search(&scene, "postcode is miss").await.unwrap(), "#10420");
    assert_eq!(search(&scene, "example.com").await.unwrap(), "#10420 #1042");
}

#[tokio::test]
async fn a_run_is_found_while_it_waits_and_later_by_its_error() {
    let scene = Scene::start().await;
    scene.publish(json!([wait("nap", 60), { "id": "stop", "kind": "fail_run", "message": "Sold out" }])).await;
    let run = scene.begin(order()).await;
    scene.until_status(run, reprise_model::RunStatus::Waiting).await;
    assert_eq!([search(&scene, "1042").await.unwrap(), search(&scene, "sold").await.unwrap()], ["#1042", ""]);
    scene.skip(60);
    scene.finished(run).await;
    assert_eq!(search(&scene, "1042 sold").await.unwrap(), "#1042");
}

#[tokio::test]
async fn whatever_is_typed_is_searched_as_text_or_gets_a_message() {
    let scene = Scene::start().await;
    scene.run(json!([]), order()).await;
    for text in ["1042 OR x", "NOT 7", "' OR 1=1 --", "words: 1042", "NEAR(1042 order)", "10*", "\"x", "a\0b", "٣", "Ⅷ"]
    {
        assert_eq!(search(&scene, text).await.unwrap(), "", "{text}");
    }
    assert_eq!(search(&scene, "\"1042\" (order) *").await.unwrap(), "#1042");
    for text in ["%", "\"\"", "* -", &"x".repeat(201)] {
        assert_refused(search(&scene, text).await, 422, "letter or digit");
    }
}

#[tokio::test]
async fn a_search_under_a_filter_finds_runs_that_were_indexed_before_and_after_they_ended() {
    let scene = Scene::start().await;
    scene.publish(json!([wait("nap", 60), scene.post("crm", [200, 422, 200])])).await;
    for number in 1..=3 {
        let run = scene.begin(json!({ "name": format!("#{number}") })).await;
        scene.until_status(run, reprise_model::RunStatus::Waiting).await;
        if number < 3 {
            search(&scene, "order").await.unwrap();
        }
        scene.skip(60);
        scene.finished(run).await;
    }
    for (status, subjects) in
        [("succeeded", &["Order #3", "Order #1"][..]), ("failed", &["Order #2"]), ("waiting", &[])]
    {
        let filter = serde_json::from_value(json!({ "q": "order", "status": status })).unwrap();
        let runs = scene.client.runs(&filter, &Paging::default()).await.unwrap().items;
        assert_eq!(runs.iter().map(|run| &run.subject).collect::<Vec<_>>(), subjects);
        let bars = scene.client.chart(&filter).await.unwrap().bars;
        assert_eq!(bars.iter().map(|bar| bar.succeeded + bar.failed).sum::<u32>() as usize, subjects.len());
    }
}

#[tokio::test]
async fn an_email_address_finds_no_other_that_holds_it() {
    let scene = Scene::start().await;
    let refusal = Reply::from(422).body(json!({ "error": "No account for <ann@example.com>." }));
    scene.publish(json!([scene.post("crm", [refusal, 200.into()])])).await;
    let addresses = ["jon@example.com", "mary.jon@example.com", "jon@example.com.au", "jon@example.community"];
    for (address, number) in addresses.into_iter().zip(1..) {
        scene.finished(scene.begin(json!({ "name": format!("#{number}"), "email": address })).await).await;
    }
    for (text, found) in [
        ("JON@example.com", "#1"),
        ("<jon@example.com>, order", "#1"),
        ("ann@example.com", "#1"),
        ("mary.jon@example.com", "#2"),
        ("jon@example.com.au", "#3"),
        ("jon@exam", "#4 #3 #1"),
        ("jon@", "#4 #3 #1"),
        ("mary", "#2"),
    ] {
        assert_eq!(search(&scene, text).await.unwrap(), found, "{text}");
    }
}

async fn deliveries(scene: &Scene, text: &str) -> Vec<(String, DeliveryOutcome)> {
    let filter = DeliveryFilter { q: Some(text.to_owned()), outcome: None };
    let found = scene.client.deliveries(&filter, &Paging::default()).await.unwrap().items;
    found.into_iter().map(|delivery| (delivery.subject, delivery.outcome)).collect()
}

fn order_of(number: u64, email: &str) -> Value {
    let lines = json!([{ "sku": format!("LAMP-{number}") }]);
    json!({ "id": ORDER + number, "name": format!("#{number}"), "email": email, "line_items": lines })
}

#[tokio::test]
async fn a_delivery_is_found_by_whatever_finds_a_run_even_if_it_started_none() {
    let mut scene = Scene::start().await;
    scene.connect_shop().await;
    scene.deliver("early", order_of(1, "jon@example.com")).await;
    scene.publish(json!([])).await;
    scene.deliver("later", order_of(2, "mary.jon@example.com")).await;
    let unheeded = [("Order #1".to_owned(), DeliveryOutcome::NoWorkflow)];
    for text in ["jon@example.com", &(ORDER + 1).to_string(), "lamp-1", "earl"] {
        assert_eq!(deliveries(&scene, text).await, unheeded, "{text}");
        assert_eq!(search(&scene, text).await.unwrap(), "", "{text}");
    }
    for text in ["mary.jon@example.com", &(ORDER + 2).to_string(), "lamp-2"] {
        assert_eq!(deliveries(&scene, text).await, [("Order #2".to_owned(), DeliveryOutcome::Started)], "{text}");
    }
    assert_eq!([deliveries(&scene, "#").await.len(), deliveries(&scene, "%").await.len()], [2, 0]);

    // As the version before this index left it.
    scene.stop().await;
    let undo = "DROP TABLE idle_events; DELETE FROM run_words; DELETE FROM _sqlx_migrations WHERE version IN (11, 20);
                ALTER TABLE runs ADD COLUMN unindexed BOOLEAN; CREATE INDEX runs_unindexed ON runs (number) WHERE unindexed";
    scene.tamper(undo).await;
    scene.start_again().await;
    assert_eq!(deliveries(&scene, "jon@example.com").await, unheeded);
    assert_eq!(search(&scene, "mary.jon@example.com").await.unwrap(), "#2");
}

#[tokio::test]
async fn old_deliveries_and_operations_are_found_behind_thousands_of_newer_ones() {
    let mut scene = Scene::start().await;
    scene.connect_shop().await;
    scene.deliver("unheeded", order_of(1, "jon@example.com")).await;
    scene.publish(json!([once(scene.post("crm", [200]), json!({ "evidence": "{{ output.body.id }}" }))])).await;
    for _ in 0..2 {
        scene.deliver("twice", order_of(2, "ann@example.com")).await;
    }
    scene.finished(scene.runs().await[0].id).await;
    scene.stop().await;
    let newer = (0..2_100).map(|number| (number, scene.sql_id(uuid::Uuid::now_v7())));
    let newer: Vec<_> = newer.map(|(number, id)| format!("({id}, 'newer{number}')")).collect();
    let with = format!("WITH newer (id, name) AS (VALUES {})", newer.join(", "));
    let filling = format!(
        "{with} INSERT INTO events (id, topic, webhook_id, subject, received_at, body)
           SELECT id, 'other', name, name, 0, (SELECT body FROM events LIMIT 1) FROM newer;
         INSERT INTO deliveries SELECT id, id, FALSE, 0 FROM events WHERE topic = 'other';
         INSERT INTO operations (key, revision, id, state, run, updated_at)
           SELECT ':' || subject, 1, id, 'completed', id, 0 FROM events WHERE topic = 'other'"
    );
    scene.tamper(&filling).await;
    scene.start_again().await;

    let quickly = async |text: &str| {
        let filter = DeliveryFilter { q: Some(text.to_owned()), outcome: None };
        scene.client.quick_deliveries(&filter, &Paging::default()).await.unwrap().items.len()
    };
    for (text, found) in [("jon@example.com", 1), ("#2", 2), ("twice", 2), ("rders/cre", 3), ("ewer2099", 1)] {
        assert_eq!(deliveries(&scene, text).await.len(), found, "{text}");
        assert_eq!(quickly(text).await, found, "{text}");
    }
    // Of an early delivery, as released.
    assert_eq!((deliveries(&scene, "wic").await.len(), quickly("wic").await), (2, 0));
    for (outcome, subject) in [(DeliveryOutcome::Duplicate, "Order #2"), (DeliveryOutcome::NoWorkflow, "Order #1")] {
        let filter = DeliveryFilter { q: None, outcome: Some(outcome) };
        let found = scene.client.deliveries(&filter, &Paging::default()).await.unwrap().items;
        assert_eq!(found.last().unwrap().subject, subject);
    }
    for text in ["ann@example.com", "Record-1", &format!("{}:cre", ORDER + 2), "ewer2099"] {
        let filter = OperationFilter { q: Some(text.to_owned()), key: None };
        assert_eq!(scene.client.operations(&filter, &Paging::default()).await.unwrap().items.len(), 1, "{text}");
        assert_eq!(scene.client.quick_operations(&filter, &Paging::default()).await.unwrap().items.len(), 1, "{text}");
    }
    let filter = OperationFilter { q: Some(format!("{}:cre", &(ORDER + 2).to_string()[3..])), key: None };
    assert_eq!(scene.client.operations(&filter, &Paging::default()).await.unwrap().items.len(), 1);
}

#[tokio::test]
async fn an_event_that_started_no_run_leaves_the_index_when_it_is_erased_or_old() {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    scene.deliver("first", order_of(1, "quentin@example.com")).await;
    scene.deliver("second", order_of(2, "ursula@example.com")).await;
    assert_eq!(deliveries(&scene, "quentin").await.len(), 1);

    let request = json!({ "shop_domain": SHOP, "customer": { "id": 7_001, "email": "quentin@example.com" },
                          "orders_to_redact": [ORDER + 1] });
    let mut erasure = Rig::delivery(scene.address, CLIENT_SECRET, "erasure", request).build().unwrap();
    erasure.headers_mut().insert("X-Shopify-Topic", "customers/redact".parse().unwrap());
    Rig::http().execute(erasure).await.unwrap().error_for_status().unwrap();
    until("the erasure", async || deliveries(&scene, "quentin").await.is_empty().then_some(())).await;

    scene.skip(100 * 86_400);
    scene.client.save_retention(Retention { days: 1 }).await.unwrap();
    until("the removal", async || deliveries(&scene, "ursula").await.is_empty().then_some(())).await;
    scene.deliver("third", order_of(3, "wanda@example.com")).await;
    assert_eq!([deliveries(&scene, "ursula").await.len(), deliveries(&scene, "wanda").await.len()], [0, 1]);
}

#[tokio::test]
async fn an_operation_is_found_by_its_orders_number() {
    let scene = Scene::start().await;
    scene.publish(json!([once(scene.post("crm", [200]), json!({}))])).await;
    for order in [order_of(5_555, "jon@example.com"), order_of(6_666, "ann@example.com")] {
        scene.finished(scene.begin(order).await).await;
    }
    for text in ["#5555", "5555", "jon@example.com", &format!("{}:cre", ORDER + 5_555)] {
        let filter = OperationFilter { q: Some(text.to_owned()), key: None };
        let found = scene.client.operations(&filter, &Paging::default()).await.unwrap().items;
        assert_eq!(found.iter().map(|it| it.subject.as_deref()).collect::<Vec<_>>(), [Some("Order #5555")], "{text}");
    }
}
