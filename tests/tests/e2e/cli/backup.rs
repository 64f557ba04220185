//! Backups of a busy engine, restores, and the move to PostgreSQL.

use std::cell::Cell;

use reprise_model::{Paging, RunFilter, RunStatus};
use reprise_tests::{Destination, Postgres, Reply, until};
use serde_json::{Value, json};

use crate::cli::crm::Crm;
use crate::cli::served::{Served, once_each};

#[tokio::test]
async fn an_upgrade_tells_how_far_it_has_got() {
    let mut engine = Served::on(None);
    let released = zstd::decode_all(&std::fs::read("released/1/journal.db.zst").unwrap()[..]).unwrap();
    std::fs::create_dir(engine.path("data")).unwrap();
    std::fs::write(engine.path("data/journal.db"), released).unwrap();
    let mut told = Vec::new();
    for _ in 0..2 {
        let mut serving = engine.serving("");
        serving.stderr(std::fs::File::create(engine.path("log")).unwrap());
        engine.serve_by(serving).await;
        engine.end("TERM").await;
        told.push(std::fs::read_to_string(engine.path("log")).unwrap());
    }
    assert!(told[0].contains("step 1 of") && told[0].contains("step 12 of"), "{told:?}");
    assert!(!told[1].contains("step 1 of"), "{told:?}");
}

async fn a_backup_under_load_is_whole_and_waits(from: Option<&Postgres>, to: Option<&Postgres>) {
    let (mut busy, crm) = (Served::start(from).await, Crm::start(201).await);
    busy.set_up(json!([crm.step("crm"), { "id": "nap", "kind": "wait", "seconds": 3600 }]), json!({})).await;
    std::fs::create_dir_all(busy.path("data/files/lists")).unwrap();
    busy.write("data/files/lists/today.csv", "order\n1\n");
    let (accepted, is_done) = (Cell::new(0), Cell::new(false));
    let orders = async {
        while !is_done.get() && accepted.get() < 400 {
            assert_eq!(busy.deliver(accepted.get() + 1).await, 200);
            accepted.set(accepted.get() + 1);
        }
    };
    let backup = async {
        let before = until("some orders", async || Some(accepted.get()).filter(|count| *count >= 20)).await;
        busy.run("backup saved --data data").await.expect(0, &["Backed up", "key"]);
        is_done.set(true);
        before
    };
    let before = tokio::join!(orders, backup).1;
    busy.all_are(accepted.get() as usize, RunStatus::Waiting).await;
    busy.end("TERM").await;

    let mut restored = Served::on(to);
    let restore = format!("restore {} --data data", busy.path("saved").display());
    restored.run(&restore).await.expect(0, &["confirm"]);
    restored.run(&restore).await.expect(2, &["already"]);
    assert!(restored.path("data/files/lists/today.csv").exists());
    for _ in 0..2 {
        restored.serve().await;
        assert_eq!(restored.deliver(9000).await, 200);
        restored.ask("confirm-restore").await.expect(2, &["may have been done since", "--cancel"]);
        assert_eq!(restored.runs().await[0].status, RunStatus::Queued);
        restored.end("TERM").await;
    }
    assert_eq!(once_each(crm.orders("crm")), (1..=accepted.get()).collect());

    restored.serve().await;
    restored.ask("confirm-restore --cancel").await.expect(0, &["Confirmed"]);
    restored.ask("confirm-restore --start").await.expect(1, &["not waiting"]);
    let settled = |runs: &[reprise_model::Run]| {
        runs[0].status == RunStatus::Waiting && runs[1..].iter().all(|run| run.status.is_finished())
    };
    let runs = restored.runs_when("the old runs to end", settled).await;
    let subjects: Vec<_> = runs[1..].iter().rev().map(|run| run.subject.clone()).collect();
    assert!(subjects.len() as u64 >= before);
    assert_eq!(subjects, (1..=subjects.len()).map(|order| format!("Order #{order}")).collect::<Vec<_>>());
    assert_eq!(once_each(crm.orders("crm")), (1..=accepted.get()).chain([9000]).collect());
}

#[tokio::test]
async fn a_file_is_backed_up_under_load_and_restored_to_a_file() {
    a_backup_under_load_is_whole_and_waits(None, None).await;
}

#[tokio::test]
async fn a_database_is_backed_up_under_load_and_restored_to_another() {
    a_backup_under_load_is_whole_and_waits(Some(&Postgres::start()), Some(&Postgres::start())).await;
}

#[tokio::test]
async fn a_restored_waiting_run_goes_on_once_a_person_says_so() {
    let (mut engine, crm) = (Served::start(None).await, Crm::start(201).await);
    engine.set_up(json!([{ "id": "nap", "kind": "wait", "seconds": 8 }, crm.step("crm")]), json!({})).await;
    engine.deliver(1).await;
    let due = engine.all_are(1, RunStatus::Waiting).await[0].due_at.unwrap();
    engine.end("KILL").await;
    engine.run("backup saved --data data").await.expect(0, &[]);
    std::fs::remove_dir_all(engine.path("data")).unwrap();
    let mut protected = engine.path("saved/journal.db").metadata().unwrap().permissions();
    protected.set_readonly(true);
    std::fs::set_permissions(engine.path("saved/journal.db"), protected).unwrap();
    engine.run("restore saved --data data").await.expect(0, &[]);
    assert!(!engine.path("data/journal.db").metadata().unwrap().permissions().readonly());

    until("the run to be due", async || (chrono::Utc::now() > due).then_some(())).await;
    engine.serve().await;
    engine.ask("confirm-restore").await.expect(2, &["1 run,"]);
    assert!(crm.orders("crm").is_empty());
    engine.ask("confirm-restore --start").await.expect(0, &[]);
    engine.all_are(1, RunStatus::Succeeded).await;
    assert_eq!(crm.orders("crm"), [1]);
}

#[tokio::test]
async fn a_run_that_was_under_way_in_the_backup_is_left_alone_by_jobs() {
    let (mut engine, crm, slow) = (Served::start(None).await, Crm::start(201).await, Destination::start().await);
    let url = slow.script("/look", [Reply::stall(), 200.into()]);
    let look = json!({ "id": "look", "kind": "http_request", "method": "GET", "url": url });
    engine.set_up(json!([look, crm.step("crm")]), json!({})).await;
    engine.deliver(1).await;
    until("the request", async || (slow.hits("/look") == 1).then_some(())).await;
    engine.run("backup saved --data data").await.expect(0, &[]);
    engine.end("KILL").await;
    std::fs::remove_dir_all(engine.path("data")).unwrap();
    engine.run("restore saved --data data").await.expect(0, &[]);

    engine.serve().await;
    engine.ask("confirm-restore").await.expect(2, &["1 run,"]);
    engine.ask("confirm-restore --cancel").await.expect(0, &[]);
    engine.ask("jobs retry --all").await.expect(0, &["dismissed"]);
    assert!(crm.orders("crm").is_empty());
}

#[tokio::test]
async fn what_is_no_backup_is_refused_and_nothing_is_overwritten() {
    let mut engine = Served::start(None).await;
    engine.run("backup saved --data elsewhere").await.expect(2, &["no such file"]);
    engine.run("backup saved --data data").await.expect(0, &[]);
    engine.run("backup saved --data data").await.expect(2, &["exists already"]);
    engine.run("restore saved --data data").await.expect(2, &["Another Reprise engine"]);
    engine.end("TERM").await;
    engine.run("restore data --data fresh").await.expect(2, &["not made by"]);
    let whole = std::fs::read(engine.path("saved/journal.db")).unwrap();
    std::fs::write(engine.path("saved/journal.db"), &whole[..whole.len() / 2]).unwrap();
    engine.run("restore saved --data fresh").await.expect(2, &["saved/journal.db"]);
    assert!(!engine.path("fresh/journal.db").exists());
}

/// All that the API tells of the runs and what goes with them.
async fn everything(engine: &Served) -> Vec<Value> {
    let lists = ["runs", "operations", "reviews", "deliveries", "workflows", "connections", "audit", "tokens", "jobs"];
    let mut paths = Vec::from(lists.map(str::to_owned));
    for run in engine.runs().await {
        paths.extend(["steps", "event"].map(|part| format!("runs/{}/{part}", run.id)));
    }
    let mut answers = Vec::new();
    for path in paths {
        let (status, answer) = engine.get(&format!("/api/v1/{path}")).await;
        assert_eq!(status, 200, "{path}");
        answers.push(serde_json::from_str(&answer).unwrap());
    }
    answers
}

#[tokio::test]
async fn a_journal_moves_to_postgres_whole_and_cannot_start_where_it_was() {
    let (postgres, mut old, crm) = (Postgres::start(), Served::start(None).await, Crm::start(201).await);
    let mut once = crm.step("crm");
    once["once"] = json!({ "action": "record", "key": "{{ event.id }}" });
    old.set_up(json!([once, { "id": "nap", "kind": "wait", "seconds": 3600 }]), json!({})).await;
    old.deliver(1).await;
    old.all_are(1, RunStatus::Waiting).await;
    crm.answer(Reply::lost_answer());
    old.deliver(2).await;
    old.runs_when("a failure", |runs| runs[0].status == RunStatus::Failed).await;
    let before = everything(&old).await;

    let move_it = format!("move-to-postgres --data data --database-url {}", postgres.url());
    old.run(&move_it).await.expect(2, &["Another Reprise engine"]);
    old.end("TERM").await;
    old.run(&move_it).await.expect(0, &["Moved"]);
    old.run(&move_it).await.expect(2, &["already"]);
    old.run("serve --data data --listen 127.0.0.1:0").await.expect(2, &["was moved", "--database-url"]);

    let new = Served::start(Some(&postgres)).await;
    assert_eq!(everything(&new).await, before);
    crm.answer(201);
    for order in 1..=3 {
        assert_eq!(new.deliver(order).await, 200);
    }
    new.runs_when("the new order", |runs| runs.len() == 3 && runs[0].status == RunStatus::Waiting).await;
    assert_eq!(crm.orders("crm"), [1, 2, 3]);
    let search = RunFilter { q: Some("#2".to_owned()), ..Default::default() };
    assert_eq!(new.client().runs(&search, &Paging::default()).await.unwrap().items.len(), 1);

    let second = Postgres::start();
    old.run(&format!("move-to-postgres --data data --database-url {}", second.url())).await.expect(0, &["Moved"]);
    assert!(Served::start(Some(&second)).await.client().identity().await.unwrap().restored.is_some());
}
