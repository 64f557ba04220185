//! Two engines on one PostgreSQL.

mod races;
mod silent_database;

use std::time::Duration;

use futures::future::join_all;
use reprise_model::{Area, Awaits, FailureReason, JobStatus, Limits, Paging, Resume, Run, RunStatus};
use reprise_tests::{CLIENT_SECRET, Destination, Postgres, Reply, SHOP, until};
use serde_json::{Value, json};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::cli::crm::Crm;
use crate::cli::program::{Program, send};
use crate::cli::served::{Served, once_each};

async fn two_engines(postgres: &Postgres) -> (Served, Served) {
    tokio::join!(Served::start(Some(postgres)), Served::start(Some(postgres)))
}

/// It has sent order 1, and waits up to two minutes for the answer.
async fn engine_awaiting(crm: &Crm, postgres: &Postgres, later_steps: &[Value]) -> Served {
    let engine = Served::start(Some(postgres)).await;
    let mut slow = crm.step("crm");
    slow["timeout_seconds"] = json!(120);
    engine.set_up(json!([&[slow], later_steps].concat()), json!({})).await;
    engine.deliver(1).await;
    until("a record", async || crm.orders("crm").pop()).await;
    engine
}

#[tokio::test]
async fn an_order_that_is_delivered_to_both_is_done_once() {
    let (postgres, crm) = (Postgres::start(), Crm::start(201).await);
    let (one, other) = two_engines(&postgres).await;
    one.set_up(json!([{ "id": "nap", "kind": "wait", "seconds": 1 }, crm.step("crm")]), json!({})).await;

    let answers = join_all((1..=60).flat_map(|order| [other.deliver(order), one.deliver(order)])).await;
    assert_eq!(answers, [200; 120]);
    other.all_are(60, RunStatus::Succeeded).await;
    assert_eq!(once_each(crm.orders("crm")), (1..=60).collect());
}

#[tokio::test]
async fn a_limit_and_an_outage_hold_across_engines() {
    let (postgres, crm) = (Postgres::start(), Crm::start(503).await);
    let (one, other) = two_engines(&postgres).await;
    one.set_up(json!([crm.step("crm")]), json!({ "when_down": "hold" })).await;
    join_all((1..=3).map(|order| one.deliver(order))).await;
    other.all_are(3, RunStatus::Failed).await;
    let outage = until("the outage", async || other.client().attention().await.unwrap().outages.pop()).await;
    other.client().save_limits(&outage.destination, Limits { at_once: Some(2), rate: None }).await.unwrap();
    join_all((4..=12).map(|order| [&one, &other][order as usize % 2].deliver(order))).await;
    let count = |runs: &[Run], awaits| runs.iter().filter(|run| run.awaits == Some(awaits)).count();
    one.runs_when("the holds", |runs| count(runs, Awaits::Outage) == 9).await;

    let released = tokio_util::sync::CancellationToken::new();
    crm.answer_in_turn([201.into(), Reply::from(201).held_until(&released)]);
    until("the trial and two more", async || (crm.orders("crm").len() >= 3).then_some(())).await;
    one.runs_when("the line", |runs| count(runs, Awaits::Outage) + count(runs, Awaits::Destination) == 9).await;
    assert_eq!(crm.orders("crm").len(), 3);
    released.cancel();
    until("the drain", async || one.client().attention().await.unwrap().outages.is_empty().then_some(())).await;
    assert_eq!(once_each(crm.orders("crm")), (1..=12).collect());
}

#[tokio::test]
async fn a_killed_engines_run_is_interrupted_and_its_waiting_run_goes_on() {
    let (postgres, crm) = (Postgres::start(), Crm::start(Reply::stall()).await);
    let mut doomed = Served::start(Some(&postgres)).await;
    doomed.set_up(json!([crm.step("crm")]), json!({})).await;
    doomed.publish("nap", &[json!({ "id": "nap", "kind": "wait", "seconds": 5 }), crm.step("after")]).await;
    doomed.deliver(1).await;
    until("a record", async || crm.orders("crm").pop()).await;
    let waiting = doomed.start("nap").await;
    doomed.run_when(&waiting, "/run/status", "waiting").await;

    let survivor = Served::start(Some(&postgres)).await;
    assert_eq!(survivor.runs().await[1].status, RunStatus::Running, "a new engine leaves a live one's run alone");
    doomed.end("KILL").await;
    let runs = survivor.runs_when("the runs to end", |runs| runs.iter().all(|run| run.status.is_finished())).await;
    assert_eq!(runs[0].status, RunStatus::Succeeded);
    assert_eq!(runs[1].failure.as_ref().unwrap().reason, FailureReason::Interrupted);
    assert_eq!(survivor.client().reviews(&Default::default(), &Paging::default()).await.unwrap().items.len(), 1);
    assert_eq!(["crm", "after"].map(|path| crm.orders(path).len()), [1, 1]);
}

#[tokio::test]
async fn a_paused_engine_that_wakes_takes_no_further_step_and_then_serves_again() {
    let (postgres, released) = (Postgres::start(), CancellationToken::new());
    let crm = Crm::start(Reply::from(201).held_until(&released)).await;
    let sleeper = engine_awaiting(&crm, &postgres, &[crm.step("after")]).await;

    send("STOP", sleeper.engine()).await;
    released.cancel();
    let mut other = Served::start(Some(&postgres)).await;
    other.all_are(1, RunStatus::Failed).await;
    other.end("TERM").await;
    send("CONT", sleeper.engine()).await;

    until("an answer", async || (sleeper.deliver(2).await == 200).then_some(())).await;
    let runs = sleeper.runs_when("the second run", |runs| runs.len() == 2 && runs[0].status.is_finished()).await;
    assert_eq!([runs[0].status, runs[1].status], [RunStatus::Succeeded, RunStatus::Failed]);
    assert_eq!((crm.orders("crm"), crm.orders("after")), (vec![json!(1), json!(2)], vec![json!(2)]));
}

#[tokio::test]
async fn an_engine_that_loses_its_database_in_a_script_makes_no_action_after_its_run_is_closed() {
    let (postgres, shop, released) = (Postgres::start(), Destination::start().await, CancellationToken::new());
    let data = json!({ "shop": { "name": "Tests" }, "order": { "tags": [] }, "tagsAdd": { "userErrors": [] } });
    let answer = Reply::from(200).body(json!({ "data": data }));
    shop.script("/admin/api/2026-10/graphql.json", [answer.clone().held_until(&released), answer]);

    postgres.execute("CREATE ROLE doomed LOGIN SUPERUSER").await;
    let mut doomed = Served::on(None);
    doomed.environment.push(("REPRISE_DATABASE_URL", postgres.url_of("doomed")));
    doomed.serve().await;
    let connection = json!({
        "kind": "shopify", "shop": SHOP, "client_secret": CLIENT_SECRET, "access_token": "shpat-tests",
        "api_url": shop.url(""),
    });
    doomed.client().save_connection("shop", &serde_json::from_value(connection).unwrap()).await.unwrap();
    let find = json!({ "kind": "shopify_graphql", "document": r#"{ order(id: "gid://shopify/Order/1") { tags } }"# });
    let lookup = json!({ "step": find, "found": "{{ output.data.order.tags.first }}", "settle_seconds": 1 });
    let script = "{% query found %} { shop { name } } {% endquery %}\
                  {% action 'add_tags', id: 'gid://shopify/Order/1', tags: 'paid' %}";
    let step = json!({
        "id": "tag", "kind": "liquid_script", "script": script, "timeout_seconds": 120,
        "once": { "action": "tag", "key": "1", "lookup": lookup },
    });
    doomed.publish("tag", &[step]).await;
    doomed.start("tag").await;
    until("the script's query", async || shop.requests().pop()).await;

    let survivor = Served::start(Some(&postgres)).await;
    let cut_off = "ALTER ROLE doomed NOLOGIN; COMMIT;
                   SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'doomed'";
    postgres.execute(cut_off).await;
    let closed = survivor.all_are(1, RunStatus::Failed).await.remove(0);
    released.cancel();
    let client = survivor.client();
    let resumed = client.resume(closed.id, &Resume::default(), None).await.unwrap();
    assert_eq!(client.finished_run(resumed.id).await.unwrap().status, RunStatus::Succeeded);
    assert_eq!(shop.records().iter().filter(|sent| sent["query"].to_string().contains("tagsAdd")).count(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_long_outage_the_first_engine_back_leaves_the_others_run_alone() {
    let (postgres, released) = (Postgres::start(), CancellationToken::new());
    let crm = Crm::start(Reply::from(201).held_until(&released)).await;
    let late = engine_awaiting(&crm, &postgres, &[]).await;
    let first = Served::start(Some(&postgres)).await;

    send("STOP", late.engine()).await;
    postgres.crash();
    sleep(Duration::from_secs(16)).await;
    postgres.start_again();
    until("an answer", async || (first.deliver(1).await == 200).then_some(())).await;
    sleep(Duration::from_secs(5)).await;
    send("CONT", late.engine()).await;
    released.cancel();
    first.all_are(1, RunStatus::Failed).await;
    let failure = first.runs().await.remove(0).failure.unwrap();
    assert_eq!(failure.reason, FailureReason::StepFailed, "its own engine gives up the try, whose permit has lapsed");
    assert!(failure.message.contains("lost contact with its database"), "{failure:?}");
}

#[tokio::test]
async fn a_run_is_canceled_through_an_engine_that_is_not_walking_it() {
    let (postgres, crm) = (Postgres::start(), Crm::start(503).await);
    let walker = Served::start(Some(&postgres)).await;
    let mut step = crm.step("crm");
    step["if_it_fails"] = json!({ "first_wait_seconds": 30 });
    walker.publish("flow", &[step]).await;
    let run = walker.start("flow").await;
    walker.run_when(&run, "/steps/0/status", "retrying").await;

    let other = Served::start(Some(&postgres)).await;
    other.ask(&format!("runs cancel {run}")).await.expect(0, &[]);
    let ended = other.run_when(&run, "/run/status", "canceled").await;
    assert_eq!(ended["steps"][0]["tries"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn schedules_jobs_and_alerts_happen_once() {
    let (postgres, crm, slack) = (Postgres::start(), Crm::start(201).await, Destination::start().await);
    let (mut one, mut other) = two_engines(&postgres).await;
    let hook = serde_json::from_value(json!({ "kind": "secret", "value": slack.script("/hook", [200]) })).unwrap();
    one.client().save_connection("slack", &hook).await.unwrap();
    let settings = serde_json::from_value(json!({ "webhook_secret": "slack" })).unwrap();
    other.client().save_alert_settings(&settings).await.unwrap();

    one.publish("each", &[crm.step("crm")]).await;
    let events: Vec<_> = (1..=40).map(|id| json!({ "id": id })).collect();
    let job = json!({ "kind": "manual_execution", "workflow": "each", "events": events, "batch_size": 7 });
    let job = one.client().start_job(&serde_json::from_value(job).unwrap(), None).await.unwrap().id;
    let finished = async || other.client().job(job).await.ok().filter(|job| job.status == JobStatus::Finished);
    assert_eq!(until("the job to end", finished).await.counts.succeeded, 40);
    assert_eq!(once_each(crm.orders("crm")), (1..=40).collect());

    let yearly = json!({ "trigger": { "kind": "schedule", "cron": "0 0 1 1 *", "time_zone": "UTC" }, "alert": true });
    one.set_up(json!([{ "id": "fail", "kind": "fail_run", "message": "No" }]), yearly).await;
    postgres.execute("UPDATE workflows SET scheduled_at = 0 WHERE id = 'main'; NOTIFY reprise, '1'").await;
    until("the alert", async || slack.records().pop()).await;
    assert_eq!(other.client().alerts(&Paging::default()).await.unwrap().items.len(), 1);
    assert_eq!(other.runs().await.len(), 41);
    tokio::join!(one.end("TERM"), other.end("TERM"));
    assert_eq!(slack.records().len(), 1);
}

#[tokio::test]
async fn a_file_that_one_engine_saves_is_read_by_another() {
    let (postgres, files) = (Postgres::start(), tempfile::tempdir().unwrap());
    let steps = [json!({ "operation": "save", "content": "42 parcels" }), json!({ "operation": "read" })];
    let mut outputs = Vec::new();
    for mut step in steps {
        let mut engine = Served::on(Some(&postgres));
        engine.serve_with(&format!("--files {}", files.path().display())).await;
        (step["id"], step["kind"], step["name"]) = (json!("file"), json!("files"), json!("count.txt"));
        engine.publish("flow", &[step]).await;
        outputs.push(engine.run_when(&engine.start("flow").await, "/run/status", "succeeded").await);
        engine.end("TERM").await;
    }
    assert!(outputs[1]["steps"][0]["output"].to_string().contains("42 parcels"), "{outputs:#?}");
}

#[tokio::test]
async fn a_wrong_database_or_a_missing_key_is_named_and_the_password_is_not() {
    let postgres = Postgres::start();
    let serve = |url: &str| format!("serve --data data --listen 127.0.0.1:0 --database-url {url}");
    Program::new().run(&serve(&postgres.url())).await.expect(2, &["REPRISE_SECRET_KEY"]);
    let engine = Served::on(None);
    engine.run(&serve("mysql://localhost/reprise")).await.expect(2, &["postgres://USER"]);
    let missing = postgres.url().replace("/postgres?", "/missing?").replace('@', ":hunter2@");
    assert!(!engine.run(&serve(&missing)).await.expect(2, &["“missing”", "does not exist"]).err.contains("hunter2"));
}

#[tokio::test]
async fn an_engine_names_what_the_other_has_changed() {
    let (postgres, crm) = (Postgres::start(), Crm::start(201).await);
    let (one, other) = two_engines(&postgres).await;
    // Until an engine has begun to listen, it takes everything for changed.
    until("a change of the workflows alone", async || {
        let seen = other.client().changes(None).await.unwrap().revision;
        one.publish("orders", &[crm.step(&format!("crm{seen}"))]).await;
        let changed = other.client().changes(Some(seen)).await.unwrap().changed;
        (changed.contains(Area::Workflows) && !changed.contains(Area::Connections)).then_some(())
    })
    .await;
}
