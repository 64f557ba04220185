//! The HTTP step: every method with every outcome, named waits, redirects and limits.

use std::time::Duration;

use futures::future::join_all;
use reprise_model::Class::{self, NotExecuted, Permanent, Unknown};
use reprise_model::retry::WaitSource;
use reprise_model::{Applied, FailureReason, StepStatus};
use reprise_tests::{Destination, Reply, ReservedPort};
use serde_json::{Value, json};

use crate::engine::scene::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    Status(u16),
    NoConnection,
    Timeout,
    HungUp,
    CutBody,
}

const OUTCOMES: [(Outcome, Option<Class>); 19] = [
    (Outcome::Status(200), None),
    (Outcome::Status(201), None),
    (Outcome::Status(204), None),
    (Outcome::NoConnection, Some(NotExecuted)),
    (Outcome::Status(425), Some(NotExecuted)),
    (Outcome::Status(429), Some(NotExecuted)),
    (Outcome::Status(503), Some(NotExecuted)),
    (Outcome::Timeout, Some(Unknown)),
    (Outcome::HungUp, Some(Unknown)),
    (Outcome::CutBody, Some(Unknown)),
    (Outcome::Status(408), Some(Unknown)),
    (Outcome::Status(500), Some(Unknown)),
    (Outcome::Status(502), Some(Unknown)),
    (Outcome::Status(504), Some(Unknown)),
    (Outcome::Status(400), Some(Permanent)),
    (Outcome::Status(401), Some(Permanent)),
    (Outcome::Status(404), Some(Permanent)),
    (Outcome::Status(409), Some(Permanent)),
    (Outcome::Status(422), Some(Permanent)),
];

/// The method, whether it has an idempotency key, and whether it is tried again after an unknown outcome.
const METHODS: [(&str, bool, bool); 8] = [
    ("GET", false, true),
    ("HEAD", false, true),
    ("PUT", false, true),
    ("DELETE", false, true),
    ("POST", false, false),
    ("PATCH", false, false),
    ("POST", true, true),
    ("PATCH", true, true),
];

#[tokio::test]
async fn every_method_and_outcome() {
    let scene = Scene::start().await;
    let cells = METHODS.iter().flat_map(|method| OUTCOMES.iter().map(move |outcome| (*method, *outcome)));
    // The answer to a HEAD has no body to cut.
    let cells: Vec<_> = cells.filter(|(method, outcome)| (method.0, outcome.0) != ("HEAD", Outcome::CutBody)).collect();
    // Only these wait for their timeout, so they go together and the others are not crowded into one.
    let (slow, quick): (Vec<_>, Vec<_>) = cells.iter().enumerate().partition(|(_, cell)| cell.1.0 == Outcome::Timeout);
    join_all(slow.into_iter().map(|(number, (method, outcome))| check_cell(&scene, number, *method, *outcome))).await;
    for (number, (method, outcome)) in quick {
        check_cell(&scene, number, *method, *outcome).await;
    }
}

async fn check_cell(
    scene: &Scene,
    number: usize,
    (method, keyed, repeats_unknown): (&str, bool, bool),
    (outcome, class): (Outcome, Option<Class>),
) {
    let (destination, not_listening) = (Destination::start().await, ReservedPort::take());
    let url = match outcome {
        Outcome::Status(status) => destination.script("/", [status]),
        Outcome::NoConnection => format!("http://{}", not_listening.address()),
        Outcome::Timeout => destination.script("/", [Reply::stall()]),
        Outcome::HungUp => destination.script("/", [Reply::lost_answer()]),
        Outcome::CutBody => destination.script("/", [Reply::cut_body()]),
    };
    let step = json!({
        "id": "it", "kind": "http_request", "method": method, "url": url,
        "timeout_seconds": if outcome == Outcome::Timeout { 4 } else { 60 },
        "idempotency_header": keyed.then_some("Idempotency-Key"),
        "if_it_fails": { "extra_tries": 1, "first_wait_seconds": 0 },
    });
    let workflow = format!("cell-{number}");
    scene.publish_as(&workflow, json!([step]), json!({})).await;
    let run = scene.client.start_run(&workflow, &reprise_tests::Rig::event(order())).await.unwrap();
    let run = scene.finished(run.id).await;

    let tries = if class == Some(NotExecuted) || (class == Some(Unknown) && repeats_unknown) { 2 } else { 1 };
    let applied = match class {
        _ if matches!(method, "GET" | "HEAD") => None,
        None => Some(Applied::Done),
        Some(Unknown) => Some(Applied::Uncertain),
        Some(_) => Some(Applied::NotDone),
    };
    let hits = if outcome == Outcome::NoConnection { 0 } else { tries };
    assert_eq!(
        (run.classes("it"), destination.hits("/"), run.row("it").row.applied),
        (vec![class; tries], hits, applied),
        "{method} (keyed: {keyed}) after {outcome:?}"
    );
    assert!(!matches!(method, "POST" | "PATCH") || destination.records().len() <= 1);
}

fn waits(step: &reprise_model::Step) -> Vec<Option<f64>> {
    step.row.tries.iter().map(|made| made.wait_seconds).collect()
}

#[tokio::test]
async fn the_default_is_four_tries_that_are_two_four_and_eight_seconds_apart() {
    let scene = Scene::start().await;
    let run = scene.run(json!([scene.post("crm", [503])]), order()).await;
    let step = run.row("crm");
    assert_eq!((run.run.summary.as_str(), scene.crm.hits("/crm")), ("Failed after 4 tries", 4));
    assert_eq!(waits(step), [Some(2.0), Some(4.0), Some(8.0), None]);
    assert!(step.row.tries[3].started_at - step.row.tries[0].started_at >= chrono::TimeDelta::seconds(14));
    assert!(step.row.tries[3].why.contains("no tries left"));
}

#[tokio::test]
async fn a_named_wait_sets_the_pace_and_an_unreadable_one_does_not() {
    let scene = Scene::start().await;
    let asking = |wait: &str| Reply::from(429).header("retry-after", wait);
    let replies = [asking("15"), asking("45.5"), asking("-3"), asking("soon"), 200.into()];
    let run = scene.run(json!([failing(scene.post("crm", replies), json!({ "extra_tries": 4 }))]), order()).await;
    let step = run.row("crm");
    assert_eq!(step.row.summary, "Succeeded on try 5");
    assert_eq!(waits(step), [Some(15.0), Some(45.5), Some(8.0), Some(16.0), None]);
    let sources: Vec<_> = step.row.tries.iter().filter_map(|made| made.wait_source).collect();
    assert_eq!(sources, [WaitSource::OtherSide, WaitSource::OtherSide, WaitSource::Settings, WaitSource::Settings]);
    assert!(step.row.tries[1].started_at - step.row.tries[0].started_at >= chrono::TimeDelta::seconds(15));
}

#[tokio::test]
async fn a_wait_named_as_a_date_past_the_time_limit_fails_the_step_at_once() {
    let scene = Scene::start().await;
    let date = (chrono::Utc::now() + Duration::from_secs(3_600)).format("%a, %d %b %Y %T GMT");
    let run = scene.run(json!([scene.post("crm", [Reply::from(503).header("retry-after", date)])]), order()).await;
    assert_eq!((run.run.failure.as_ref().unwrap().reason, scene.crm.hits("/crm")), (FailureReason::TimeLimit, 1));
    assert!(run.row("crm").row.tries[0].why.contains("time limit"));
}

#[tokio::test]
async fn a_try_that_is_open_at_the_time_limit_is_cut_off_as_unknown() {
    let scene = Scene::start().await;
    scene.publish(json!([scene.post("crm", [Reply::stall()]), scene.post("next", [200])])).await;
    let run = scene.begin(order()).await;
    scene.until_hits("/crm", 1).await;
    scene.skip(300);
    let run = scene.finished(run).await;
    assert_eq!(run.run.failure.as_ref().unwrap().reason, FailureReason::TimeLimit);
    assert_eq!((run.classes("crm"), scene.applied()), (vec![Some(Unknown)], vec!["crm".to_owned()]));
    assert_eq!(scene.reviews().await.len(), 1);
}

#[tokio::test]
async fn a_write_stays_uncertain_whatever_its_last_class() {
    let scene = Scene::start().await;
    let keyed = json!({ "idempotency_header": "Idempotency-Key" });
    let run = scene.run(json!([with(scene.post("crm", [Reply::lost_answer(), 503.into()]), keyed)]), order()).await;
    assert_eq!(run.classes("crm").last(), Some(&Some(NotExecuted)));
    assert_eq!(run.row("crm").row.applied, Some(Applied::Uncertain));

    let oversized = Reply::from(200).body("x".repeat((10 << 20) + 1));
    let run = scene.run(json!([scene.post("big", [oversized])]), order()).await;
    assert_says(&run.row("big").row.error, "10 MB");
    assert_eq!((run.classes("big"), run.row("big").row.applied), (vec![Some(Permanent)], Some(Applied::Uncertain)));
}

#[tokio::test]
async fn a_write_is_never_sent_again_for_a_redirect() {
    let scene = Scene::start().await;
    for (status, result, class) in [
        (302, 200, None),
        (303, 503, Some(Unknown)),
        (301, 200, Some(Permanent)),
        (307, 200, Some(Permanent)),
        (308, 200, Some(Permanent)),
    ] {
        let elsewhere = Destination::start().await;
        let address = elsewhere.script("/new", [result]);
        let run =
            scene.run(json!([scene.post("crm", [Reply::from(status).header("location", &address)])]), order()).await;
        assert_eq!(run.classes("crm"), [class], "{status}");
        let followed: Vec<_> = elsewhere.requests().iter().map(|request| request.method.to_string()).collect();
        if class == Some(Permanent) {
            assert_says(&run.row("crm").row.error, &address);
            assert!(followed.is_empty());
        } else {
            assert_eq!(followed, ["GET"]);
        }
    }
}

#[tokio::test]
async fn a_write_that_is_redirected_to_nowhere_may_have_been_applied() {
    let scene = Scene::start().await;
    for status in 301..=303 {
        let run = scene.run(json!([scene.post("crm", [status])]), order()).await;
        assert_eq!(run.row("crm").row.applied, Some(reprise_model::Applied::Uncertain), "{status}");
    }
}

#[tokio::test]
async fn a_login_in_the_address_follows_a_redirect_on_the_same_host() {
    let scene = Scene::start().await;
    let old = scene.crm.script("/old", [Reply::from(301).header("location", scene.crm.url("/new"))]);
    scene.run(json!([{ "id": "it", "kind": "http_request", "url": old.replace("//", "//ada:pass@") }]), order()).await;
    assert_eq!(scene.crm.requests()[1].headers["authorization"], "Basic YWRhOnBhc3M=");
}

fn get(url: String) -> Value {
    json!([{ "id": "it", "kind": "http_request", "url": url, "headers": { "Authorization": "Bearer key" } }])
}

#[tokio::test]
async fn a_read_follows_redirects_without_its_credentials_and_never_to_a_refused_address() {
    let (scene, elsewhere) = (Scene::start().await, Destination::start().await);
    let moving_to = |address: String| scene.crm.script("/old", [Reply::from(301).header("location", address)]);
    let run = scene.run(get(moving_to(elsewhere.url("/new"))), order()).await;
    assert_eq!(run.row("it").row.status, StepStatus::Succeeded);
    assert!(scene.crm.requests()[0].headers.contains_key("authorization"));
    assert!(!elsewhere.requests()[0].headers.contains_key("authorization"));

    let run = scene.run(get(moving_to(elsewhere.url("/new").replace("127.0.0.1", "127.0.0.2"))), order()).await;
    assert_eq!(run.classes("it"), [Some(Permanent)]);
    assert_says(&run.row("it").row.error, "--allow-host 127.0.0.2");
}

#[tokio::test]
async fn values_stay_values_in_the_address_the_headers_and_the_body() {
    let scene = Scene::start().await;
    let note = "a/../b?c=d&e#\"},\"admin\":true\r\nX-Extra: 1";
    let step = json!({
        "id": "it", "kind": "http_request", "method": "POST", "url": scene.crm.url("/notes/{{ event.note }}"),
        "query": { "q": "{{ event.note }}" },
        "body": r#"{"id": {{ event.id }}, "note": "{{ event.note }}"}"#,
    });
    let header = with(step.clone(), json!({ "id": "header", "headers": { "X-Note": "{{ event.note }}" } }));
    let run = scene.run(json!([step, header]), json!({ "id": ORDER, "note": note })).await;
    assert_says(&run.row("header").row.error, "line break");
    let [request] = scene.crm.requests().try_into().unwrap();
    assert_eq!(request.json(), json!({ "id": ORDER, "note": note }));
    assert_eq!(request.uri.path().matches('/').count(), 2);
    let url = reqwest::Url::parse(&scene.crm.url(&request.uri.to_string())).unwrap();
    assert_eq!(url.query_pairs().collect::<Vec<_>>(), [("q".into(), note.into())]);
}

#[tokio::test]
async fn writes_that_follow_one_another_share_connections() {
    let scene = Scene::start().await;
    let each = json!({ "id": "each", "kind": "repeat_for_each", "items": Vec::from_iter(0..40), "steps": [scene.post("crm", [200])] });
    scene.run(json!([each]), order()).await;
    assert_eq!((scene.crm.hits("/crm"), scene.crm.connections() < 40), (40, true));
}

#[tokio::test]
async fn a_connection_that_has_lain_idle_is_used_for_a_read_and_never_for_a_write() {
    for (method, connections) in [("GET", 1), ("POST", 2)] {
        let scene = Scene::start().await;
        scene.run(json!([with(scene.post("crm", [200]), json!({ "method": method, "json": null }))]), order()).await;
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        scene.run_order().await;
        assert_eq!((scene.crm.hits("/crm"), scene.crm.connections()), (2, connections), "{method}");
    }
}

#[tokio::test]
async fn the_limits_of_an_address_and_of_headers_are_named() {
    let scene = Scene::start().await;
    let long = with(scene.post("crm", [200]), json!({ "query": { "note": "{{ event.note }}" } }));
    let run = scene.run(json!([long]), json!({ "id": 1, "note": "x".repeat(100_000) })).await;
    assert_says(&run.row("crm").row.error, "the limit is 65,000");

    let crowded = (0..300).fold(Reply::from(200), |reply, number| reply.header("x-note", number));
    let run = scene.run(json!([scene.post("crm", [crowded])]), order()).await;
    assert_says(&run.row("crm").row.error, "limit of 100 headers");
    assert_eq!((run.row("crm").row.applied, scene.applied().len()), (Some(Applied::Uncertain), 1));
}
