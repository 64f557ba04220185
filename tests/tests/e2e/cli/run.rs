//! `reprise run`, and what holds for all output.

use std::process::Stdio;

use serde_json::json;

use crate::cli::crm::Crm;
use crate::cli::program::{ORDER_ID, Program};

const RUN: &str = "run flow.json --event event.json --allow-host 127.0.0.1";

#[tokio::test]
async fn the_exit_code_says_how_the_run_ended_and_nothing_is_kept() {
    let (program, crm) = (Program::new(), Crm::start(503).await);
    program.write_workflow("flow", &[crm.step("crm")]);
    program.run(RUN).await.expect(1, &["Failed after 4 tries", "Try 4", "Not executed", "no tries left"]);

    crm.answer(201);
    let ended = program.run(&format!("{RUN} --json")).await.json(0);
    assert_eq!((&ended["run"]["status"], &ended["steps"][0]["summary"]), (&json!("succeeded"), &json!("Succeeded")));
    assert_eq!(crm.orders("crm"), [ORDER_ID]);
    assert!(!program.leaves_temporary_files());
}

#[tokio::test]
async fn a_preview_shows_the_write_and_sends_nothing() {
    let (program, crm) = (Program::new(), Crm::start(201).await);
    program.write_workflow("flow", &[crm.step("crm")]);
    program.run(&format!("{RUN} --preview")).await.expect(0, &["Not sent", "POST", &ORDER_ID.to_string()]);
    assert!(crm.orders("crm").is_empty());
}

#[tokio::test]
async fn loopback_is_refused_until_it_is_allowed() {
    let (program, crm) = (Program::new(), Crm::start(201).await);
    program.write_workflow("flow", &[crm.step("crm")]);
    program.run("run flow.json --event event.json").await.expect(1, &["--allow-host"]);
    assert!(crm.orders("crm").is_empty());
}

#[tokio::test]
async fn control_characters_never_reach_the_terminal() {
    let program = Program::with_engine().await;
    let hostile = "A\u{1b}[2J\u{9b}31m\u{7}\r\u{7f}\u{202e}B";
    program.write("event.json", json!({ "id": 1, "name": hostile }));
    program.publish("flow", &[json!({ "id": "stop", "kind": "fail_run", "message": "{{ event.name }}" })]).await;
    let run = program.failed_run("flow").await;

    for line in ["runs list", "runs list --json", &format!("runs show {run}"), &format!("runs show {run} --json")] {
        let out = program.ask(line).await.expect(0, &["[2J"]).out;
        assert!(
            !out.contains(|letter: char| (letter.is_control() && letter != '\n') || letter == '\u{202e}'),
            "{out:?}"
        );
    }
    let shown = program.ask(&format!("runs show {run} --json")).await.json(0);
    assert!(shown["run"]["failure"]["message"].as_str().unwrap().contains(hostile), "JSON keeps the value");
}

#[tokio::test]
async fn a_closed_pipe_changes_nothing() {
    let program = Program::new();
    program.write_workflow("flow", &[json!({ "id": "note", "kind": "log", "message": "Hello" })]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let child = program.command(RUN).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let output = child.wait_with_output().await.unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
}
