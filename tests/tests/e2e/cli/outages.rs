//! A journal that cannot be written to: its disk takes no more, or its database is gone.

use std::fs::File;

use reprise_model::{Paging, RunStatus};
use reprise_tests::{Postgres, Reply, until};
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::{Value, json};
use tokio::process::Command;
use tokio_util::sync::CancellationToken;

use crate::cli::crm::Crm;
use crate::cli::served::Served;

/// The outage begins while order 1 waits for the answer to its first step.
async fn is_ridden_out(engine: &Served, begin: impl FnOnce(), end: impl FnOnce()) {
    let released = CancellationToken::new();
    let crm = Crm::start(Reply::from(201).held_until(&released)).await;
    engine.set_up(json!([crm.step("crm"), crm.step("after")]), json!({})).await;
    assert_eq!(engine.deliver(1).await, 200);
    until("a record", async || crm.orders("crm").pop()).await;

    begin();
    released.cancel();
    for _ in 0..3 {
        assert_eq!(engine.deliver(2).await, 503);
    }
    assert_eq!(engine.get("/healthz").await.0, 503);
    let metrics = engine.get("/api/v1/metrics").await.1;
    for line in ["reprise_journal_up 0", r#"reprise_webhooks_total{outcome="not_recorded"} 3"#] {
        assert!(metrics.lines().any(|told| told == line), "no {line} in {metrics}");
    }
    assert!(crm.orders("after").is_empty(), "no step starts unrecorded");

    end();
    until("health", async || (engine.get("/healthz").await.0 == 200).then_some(())).await;
    assert_eq!(engine.deliver(2).await, 200);
    let ended = |runs: &[reprise_model::Run]| runs.len() == 2 && runs.iter().all(|run| run.status.is_finished());
    let runs = engine.runs_when("both runs to end", ended).await;
    assert_eq!(runs[0].status, RunStatus::Succeeded);
    // The first order's answer either was recorded in the end, or is a matter for a person.
    let reviews = engine.client().reviews(&Default::default(), &Paging::default()).await.unwrap().items.len();
    match runs[1].status {
        RunStatus::Succeeded => assert_eq!((reviews, crm.orders("after").len()), (0, 2)),
        status => assert_eq!((status, reviews, crm.orders("after")), (RunStatus::Failed, 1, vec![json!(2)])),
    }
    assert_eq!(crm.orders("crm"), [1, 2]);
}

#[tokio::test]
async fn a_full_disk() {
    // A limit on the size of files refuses writes as a full disk does, and takes no privilege. Its signal is ignored.
    let mut engine = Served::on(None);
    let plain = engine.serving("").into_std();
    let mut command = Command::new("sh");
    command.args(["-c", r#"trap '' XFSZ; exec "$@""#, "sh"]).arg(plain.get_program()).args(plain.get_args());
    command
        .envs(engine.environment.clone())
        .env_remove("REPRISE_DATABASE_URL")
        .current_dir(engine.path(""))
        .kill_on_drop(true);
    engine.serve_by(command).await;
    let process = Pid::from_raw(engine.engine().id().unwrap().try_into().unwrap());
    let limit = |current| prlimit(process, Resource::Fsize, Rlimit { current, maximum: None }).map(drop).unwrap();
    is_ridden_out(&engine, || limit(Some(0)), || limit(None)).await;
}

#[tokio::test]
async fn a_database_that_crashes_and_comes_back() {
    let postgres = Postgres::start();
    let engine = Served::start(Some(&postgres)).await;
    is_ridden_out(&engine, || postgres.crash(), || postgres.start_again()).await;
}

#[tokio::test]
async fn a_failed_run_is_counted_and_logged_without_its_error() {
    let mut engine = Served::on(None);
    let mut command = engine.serving("--log-format json");
    command.stderr(File::create(engine.path("log")).unwrap()).env_remove("RUST_LOG");
    engine.serve_by(command).await;
    engine.publish("flow", &[json!({ "id": "fail", "kind": "fail_run", "message": "No such customer" })]).await;
    let run = engine.failed_run("flow").await;

    let counted = r#"reprise_runs_ended_total{workflow="flow",status="failed"} 1"#;
    let metrics =
        until("the count", async || Some(engine.get("/api/v1/metrics").await.1).filter(|it| it.contains(counted)))
            .await;
    assert!(metrics.contains("\nreprise_needs_attention 1\n") && metrics.ends_with("# EOF\n"), "{metrics}");
    engine.end("TERM").await;
    let log = std::fs::read_to_string(engine.path("log")).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["run"] == run && line["status"] == "failed"), "{log}");
    assert!(!log.contains("customer"));
}

#[tokio::test]
async fn the_log_is_moved_into_the_journal_beside_the_commits_and_a_kill_loses_none() {
    let mut engine = Served::start(None).await;
    engine.publish("flow", &[json!({ "id": "log", "kind": "log", "message": "Noted" })]).await;
    // About 40 MB once compressed: less than SQLite would move by itself.
    let noise: String = (0..62_500).map(|_| uuid::Uuid::new_v4().simple().to_string()).collect();
    let start: reprise_model::StartRun =
        serde_json::from_str(&json!({ "event": { "noise": noise } }).to_string()).unwrap();
    for _ in 0..40 {
        engine.client().start_run("flow", &start).await.unwrap();
    }
    engine.all_are(40, RunStatus::Succeeded).await;
    let size = || engine.path("data/journal.db").metadata().unwrap().len();
    until("the file to grow", async || (size() > 20_000_000).then_some(())).await;
    engine.end("KILL").await;
    engine.serve().await;
    for run in engine.all_are(40, RunStatus::Succeeded).await {
        assert!(engine.client().run_event(run.id).await.unwrap() == start.event.get());
    }
}
