//! Run function, and the sandbox under it.

use std::process::{Command, Stdio};
use std::time::Duration;

use reprise_model::Applied::Done;
use reprise_model::Class::{NotExecuted, Permanent};
use reprise_steps::sandbox::Settings;
use serde_json::{Value, json};

use crate::shopify::actions::on_order;
use crate::shopify::scene::{Scene, WORKER, sandbox, with};

fn function(body: &str) -> Value {
    json!({ "kind": "function", "code": format!("export default async function (input) {{\n{body}\n}}") })
}

#[tokio::test]
async fn long_ids_stay_exact() {
    let scene = Scene::start().await;
    let step = function("return { id: input.id, next: BigInt(input.id) + 1n, number: input.order_number }");
    let tried = scene.run(with(step, json!({ "input": "{{ event }}" }))).await;
    let id = scene.event["id"].as_u64().unwrap();
    assert_eq!(tried.step.output, json!({ "id": id.to_string(), "next": (id + 1).to_string(), "number": 1038 }));
}

#[tokio::test]
async fn the_history_has_the_console_and_the_line_of_an_error() {
    let scene = Scene::start().await;
    let tried = scene.run(function("console.log('total', { cents: 5 });\nthrow new RangeError('too few');")).await;
    tried.assert(&[Some(Permanent)], None).says("RangeError: too few (line 3)");
    assert!(tried.received.body.unwrap().starts_with("total {\"cents\":5}\nRangeError: too few\n"));
    scene.run(function("\n\nreturn (;")).await.assert(&[Some(Permanent)], None).says("SyntaxError").says("(line 4)");
}

#[tokio::test]
async fn code_past_a_limit_is_stopped_and_the_next_one_runs() {
    let scene = Scene::with_sandbox(Settings { workers: 1, ..sandbox() }).await;
    for (body, words) in [
        ("for (;;) {}", "limit of 5 s"),
        ("return new Uint8Array(130 << 20).length", "limit of 128 MB"),
        ("const all = []; for (;;) all.push(new Uint8Array(8 << 20))", "limit of 128 MB"),
        ("return 'x'.repeat(10 << 20)", "limit of 10 MB"),
        ("let deep = []; for (let i = 0; i < 200; i++) deep = [deep]; return deep", "limit of 128 levels"),
        ("const down = () => down() + 1; down()", "call stack"),
        ("await new Promise(() => {})", "never happens"),
    ] {
        let tried = scene.run(function(&format!("console.log('started'); {body}"))).await;
        tried.assert(&[Some(Permanent)], None).says(words);
        assert!(tried.received.body.unwrap().starts_with("started"), "{body}");
        assert_eq!(scene.run(function("return new Uint8Array(100 << 20).length")).await.step.output, 100 << 20);
    }
}

#[tokio::test]
async fn code_sees_nothing_outside_or_of_an_earlier_run() {
    let scene = Scene::with_sandbox(Settings { workers: 1, ..sandbox() }).await;
    scene.run(function("globalThis.left = 1")).await.assert(&[None], None);
    let names = "['left', 'fetch', 'require', 'process', 'std', 'os', 'XMLHttpRequest', 'WebSocket', 'console']";
    let seen = scene.run(function(&format!("return {names}.filter((name) => name in globalThis)"))).await;
    assert_eq!(seen.step.output, json!(["console"]));
    scene.run(function("await import('qjs:os')")).await.says("could not load module");
}

#[tokio::test]
async fn a_busy_sandbox_is_tried_again() {
    let scene = Scene::with_sandbox(Settings { workers: 1, patience: Duration::from_millis(20), ..sandbox() }).await;
    let patient = json!({ "if_it_fails": { "extra_tries": 5, "first_wait_seconds": 0.5 } });
    let slow = with(function("for (const end = Date.now() + 2000; Date.now() < end; ); return 1"), patient);
    let tried = scene.burst(slow, 2).await;
    let late = tried.iter().max_by_key(|it| it.step.row.tries.len()).unwrap();
    let first = &late.step.row.tries[0];
    assert!(first.class == Some(NotExecuted) && first.error.as_ref().unwrap().contains("busy"), "{first:?}");
    assert!(tried.iter().all(|it| it.step.output == 1));
}

#[tokio::test]
async fn a_function_cannot_start_without_a_worker_and_an_action_needs_none() {
    for (settings, words) in [
        (Settings { workers: 0, patience: Duration::ZERO, ..sandbox() }, "busy"),
        (Settings { program: "/bin/sh".into(), ..sandbox() }, "unreachable: its worker stopped before taking the job"),
        (
            Settings { program: format!("{WORKER}-missing").into(), ..sandbox() },
            "unreachable: its worker could not start",
        ),
    ] {
        let scene = Scene::with_sandbox(settings).await;
        scene.run(function("return 1")).await.assert(&[Some(NotExecuted); 4], None).says(words);
        scene.run(on_order("add_tags", json!({ "tags": "vip" }))).await.assert(&[None], Some(Done));
    }
}

#[test]
fn a_worker_in_an_endless_loop_ends_with_its_engine() {
    use std::io::{BufRead, BufReader, Write};

    let mut worker =
        Command::new(WORKER).arg("--sandbox-worker").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let job = json!({ "code": "console.log('looping'); for (;;) {}", "input": "null" });
    writeln!(worker.stdin.as_mut().unwrap(), "{job}").unwrap();
    let mut reports = BufReader::new(worker.stdout.take().unwrap()).lines();
    assert!(reports.any(|line| line.unwrap().contains("looping")));
    // Waiting closes its input first, as the death of the engine would.
    assert!(worker.wait().unwrap().success());
}
