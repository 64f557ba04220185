//! An engine that is killed, and one that is asked to stop.

use reprise_tests::{Reply, patiently, until};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

use crate::cli::crm::Crm;
use crate::cli::program::{ORDER_ID, Program, send};

fn classes(step: &Value) -> Value {
    step["tries"].as_array().into_iter().flatten().map(|one| one["class"].clone()).collect()
}

#[tokio::test]
async fn after_a_kill_the_open_write_is_unknown_and_not_repeated_and_a_waiting_run_goes_on() {
    let (mut program, crm) = (Program::with_engine().await, Crm::start(Reply::stall()).await);
    program.publish("write", &[crm.step("crm")]).await;
    let nap = json!({ "id": "nap", "kind": "wait", "seconds": 5 });
    program.publish("nap", &[crm.step("before"), nap, crm.step("after")]).await;
    let writing = program.start("write").await;
    until("a record", async || crm.orders("crm").pop()).await;
    let waiting = program.start("nap").await;
    program.run_when(&waiting, "/run/status", "waiting").await;

    send("KILL", program.engine()).await;
    program.engine_exit().await;
    crm.answer(201);
    program.serve().await;

    program.run_when(&waiting, "/run/status", "succeeded").await;
    let interrupted = program.run_when(&writing, "/run/status", "failed").await;
    assert_eq!(interrupted["run"]["failure"]["reason"], "interrupted");
    assert_eq!(classes(&interrupted["steps"][0]), json!(["unknown"]));
    program.ask(&format!("runs resume {writing}")).await.expect(1, &["review"]);
    assert_eq!(["crm", "before", "after"].map(|path| crm.orders(path).len()), [1, 1, 1]);
}

#[tokio::test]
async fn sigterm_lets_an_open_try_finish_and_the_run_goes_on_at_the_next_start() {
    let released = CancellationToken::new();
    let (mut program, crm) = (Program::with_engine().await, Crm::start(Reply::from(201).held_until(&released)).await);
    program.publish("flow", &[crm.step("crm"), crm.step("after")]).await;
    let run = program.start("flow").await;
    until("a record", async || crm.orders("crm").pop()).await;

    send("TERM", program.engine()).await;
    until("the port to close", async || TcpStream::connect(program.url.trim_start_matches("http://")).await.err())
        .await;
    released.cancel();
    assert!(program.engine_exit().await.success());
    assert!(crm.orders("after").is_empty(), "the run is parked after its open try");

    program.serve().await;
    let ended = program.run_when(&run, "/run/status", "succeeded").await;
    assert_eq!(classes(&ended["steps"][0]), json!([null]));
    assert_eq!(["crm", "after"].map(|path| crm.orders(path)), [[ORDER_ID], [ORDER_ID]]);
}

#[tokio::test]
async fn sigterm_parks_a_retry_wait_and_the_next_start_makes_the_try() {
    let (mut program, crm) = (Program::with_engine().await, Crm::start(503).await);
    let mut step = crm.step("crm");
    step["if_it_fails"] = json!({ "first_wait_seconds": 5 });
    program.publish("flow", &[step]).await;
    let run = program.start("flow").await;
    program.run_when(&run, "/steps/0/status", "retrying").await;

    send("TERM", program.engine()).await;
    assert!(program.engine_exit().await.success());
    crm.answer(201);
    program.serve().await;

    let ended = program.run_when(&run, "/run/status", "succeeded").await;
    assert_eq!(ended["steps"][0]["tries"][0]["class"], "not_executed");
    assert_eq!(crm.orders("crm"), [ORDER_ID]);
}

#[tokio::test]
async fn ctrl_c_ends_a_single_run_and_removes_its_folder() {
    let (program, crm) = (Program::new(), Crm::start(201).await);
    program.write_workflow("flow", &[crm.step("crm"), json!({ "id": "nap", "kind": "wait", "seconds": 3600 })]);
    let mut run = program.command("run flow.json --event event.json --allow-host 127.0.0.1").spawn().unwrap();
    until("a record", async || crm.orders("crm").pop()).await;
    assert!(program.leaves_temporary_files());

    send("INT", &run).await;
    assert_eq!(patiently("the exit", run.wait()).await.unwrap().code(), Some(1));
    assert!(!program.leaves_temporary_files());
}
