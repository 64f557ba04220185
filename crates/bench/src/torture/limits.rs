//! Each limit is tried on a fresh engine, at its value and one beyond, within a cap on time and memory.

use anyhow::bail;
use axum::Router;
use axum::body::Body;
use axum::extract::Path;
use axum::routing::get;
use futures::stream;
use reprise_model::Paging;
use reprise_model::limits::{self, MEGABYTE};
use tokio::time::timeout;

use super::*;
use crate::rig::serve;

const MOST_TIME: Duration = Duration::from_secs(60);
/// Of data, since how much of the program's own file is in memory is the system's choice.
const MOST_MEBIBYTES: f64 = 128.0;

pub async fn run() -> Result<()> {
    heading("Limits: seconds just under, seconds just over, and the peak of the engine's data");
    let source = serve_bytes().await?;
    let exactly = |limit: usize| [limit, limit + 1];

    trial("An event's bytes", exactly(limits::EVENT_BYTES), "10 MB", async |engine, bytes| {
        deliver(engine, format!(r#"{{"a":"{}"}}"#, "x".repeat(bytes - 8))).await
    })
    .await?;
    trial("An event's depth", [127, 128], "128", async |engine, depth| {
        deliver(engine, format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth))).await
    })
    .await?;
    let on_steps = async |name, sizes, named, steps: &dyn Fn(usize) -> Value| {
        trial(name, sizes, named, async |engine, size| succeed(engine, steps(size), json!({})).await).await
    };
    on_steps(
        "A response's bytes",
        exactly(limits::RESPONSE_BYTES),
        "10 MB",
        &|bytes| json!([{ "id": "get", "kind": "http_request", "method": "GET", "url": format!("{source}/{bytes}") }]),
    )
    .await?;
    on_steps("A file's bytes", exactly(limits::FILE_BYTES as usize), "1 GB", &|bytes| {
        let url = format!("{source}/{bytes}");
        json!([{ "id": "get", "kind": "download_file", "url": url, "name": "a", "max_bytes": limits::FILE_BYTES }])
    })
    .await?;
    on_steps("Steps in a workflow", exactly(limits::STEPS_PER_WORKFLOW), "1000", &|steps| {
        (0..steps).map(log).collect()
    })
    .await?;
    on_steps("Steps inside steps", exactly(limits::NESTING), "20", &|depth| {
        let around = |steps, level| json!([{ "id": format!("loop{level}"), "kind": "repeat_for_each", "items": [1], "steps": steps }]);
        (0..depth).fold(json!([log(0)]), around)
    })
    .await?;
    on_steps("A key's bytes", exactly(limits::KEY_BYTES), "500", &|bytes| {
        json!([{ "id": "set", "kind": "key_value", "operation": "set", "key": "k".repeat(bytes), "value": 1 }])
    })
    .await?;
    on_steps("A wait's days", [365, 366], "365 days", &|days| {
        let never = json!({ "left": 1, "op": "==", "right": 2 });
        json!([{ "id": "if", "kind": "condition", "when": never, "then": [{ "id": "wait", "kind": "wait", "seconds": days * 86_400 }] }])
    })
    .await?;
    on_steps("Liquid's bytes", exactly(MEGABYTE), "1 MB", &|bytes| {
        liquid(&format!("{{{{ 1 }}}}{}", "x".repeat(bytes - 7)))
    })
    .await?;
    on_steps("Tags within tags", exactly(30), "30", &|depth| {
        liquid(&format!("{}x{}", "{% if true %}".repeat(depth), "{% endif %}".repeat(depth)))
    })
    .await?;
    on_steps("Turns of Liquid's loops", exactly(1_000_000), "1,000,000", &|turns| {
        liquid(&format!("{{% for a in (1..1) %}}{{% for b in (2..{turns}) %}}{{% endfor %}}{{% endfor %}}x"))
    })
    .await?;
    on_steps("Items in Liquid's list", exactly(1_000_000), "1,000,000", &|items| {
        liquid(&format!("{{{{ (1..{items}) | reverse | size }}}}"))
    })
    .await?;
    on_steps("Megabytes of Liquid's output", exactly(10), "10 MB", &|size| {
        liquid(&format!("{{% for a in (1..{}) %}}{}{{% endfor %}}", size * 1024, "x".repeat(1024)))
    })
    .await?;
    on_steps("A function's bytes of code", exactly(MEGABYTE), "1 MB", &|bytes| {
        let bare = function("")[0]["code"].as_str().map_or(0, str::len);
        function(&" ".repeat(bytes - bare))
    })
    .await?;
    on_steps("Bytes of a function's result", exactly(10 * MEGABYTE), "10 MB", &|bytes| {
        function(&format!("return 'x'.repeat({});", bytes - 2))
    })
    .await?;
    on_steps("A function's milliseconds", [4_500, 5_500], "5 s", &|time| {
        function(&format!("const end = Date.now() + {time}; while (Date.now() < end);"))
    })
    .await?;
    on_steps("A function's megabytes", [120, 129], "128 MB", &|size| {
        function(&format!("new Uint8Array({}).fill(1);", size * MEGABYTE))
    })
    .await?;
    trial("A stored value's bytes", exactly(limits::VALUE_BYTES), "1 MB", async |engine, bytes| {
        let set =
            json!([{ "id": "set", "kind": "key_value", "operation": "set", "key": "k", "value": "{{ event.text }}" }]);
        succeed(engine, set, json!({ "text": "x".repeat(bytes - 2) })).await
    })
    .await?;
    trial("Items in a loop", exactly(limits::ITEMS_PER_LOOP), "50,000", async |engine, items| {
        let steps =
            json!([{ "id": "each", "kind": "repeat_for_each", "items": "{{ event.items }}", "steps": [log(0)] }]);
        succeed(engine, steps, json!({ "items": Vec::from_iter(0..items) })).await
    })
    .await?;
    trial("Workflows started in a row", exactly(limits::WORKFLOW_CHAIN as usize), "10", chain).await?;
    trial("Items in a job's file", exactly(reprise_items::MOST_ITEMS as usize), "1,000,000", look_at_file).await?;
    trial("Entries in a page", exactly(limits::PAGE_SIZE as usize), "500", async |engine, size| {
        Ok(engine.client.runs(&RunFilter::default(), &Paging::first(size as u32)).await.map(drop)?)
    })
    .await
}

/// What is over must be refused with a message that has `named` in it.
async fn trial(
    name: &str,
    [under, over]: [usize; 2],
    named: &str,
    attempt: impl AsyncFn(&Engine, usize) -> Result<()>,
) -> Result<()> {
    let engine = Engine::start(None).await?;
    let timed = async |size| {
        let began = Instant::now();
        let outcome = timeout(MOST_TIME, attempt(&engine, size))
            .await
            .with_context(|| format!("{name}: {size} took too long"))?;
        anyhow::Ok((outcome, began.elapsed().as_secs_f64()))
    };
    let ((accepted, first), (refused, second)) = (timed(under).await?, timed(over).await?);
    accepted.with_context(|| format!("{name}: {under} was refused"))?;
    let Err(refusal) = refused else { bail!("{name}: {over} was let through") };
    ensure!(refusal.to_string().contains(named), "{name}: the refusal does not name the limit: {refusal}");
    let peak = engine.process.peak_own_mebibytes()?;
    figure(format_args!("{name}: {under}, {over}"), format_args!("{first:>5.2} {second:>5.2} {peak:>4.0} MiB"));
    ensure!(peak < MOST_MEBIBYTES, "{name} took too much memory");
    Ok(())
}

async fn deliver(engine: &Engine, body: String) -> Result<()> {
    engine.handle_orders(json!([log(0)])).await?;
    deliver_one(engine.process.address, body.len() as u64, body).await?;
    engine.settle().await?;
    ensure!(engine.count(Some(RunStatus::Failed)).await? == 0, "its run failed");
    Ok(())
}

async fn succeed(engine: &Engine, steps: Value, event: Value) -> Result<()> {
    engine.run(steps, event).await?.failure.map_or(Ok(()), |failure| bail!(failure.message))
}

async fn chain(engine: &Engine, length: usize) -> Result<()> {
    let mut steps = json!([log(0)]);
    for link in (0..length).map(|link| format!("link-{link}")) {
        let file = json!({ "format": 1, "name": link, "trigger": { "kind": "manual" }, "steps": steps });
        engine.client.publish(&link, file.to_string()).await?;
        steps = json!([{ "id": "start", "kind": "start_workflow", "workflow": link }]);
    }
    succeed(engine, steps, json!({})).await?;
    engine.settle().await?;
    let failed = RunFilter { status: Some(RunStatus::Failed), ..RunFilter::default() };
    let failure = engine.client.runs(&failed, &Paging::first(1)).await?.items.pop().and_then(|run| run.failure);
    failure.map_or(Ok(()), |failure| bail!(failure.message))
}

async fn look_at_file(engine: &Engine, items: usize) -> Result<()> {
    succeed(engine, json!([log(0)]), json!({})).await?;
    let file = engine.folder().join("items.jsonl");
    std::fs::write(&file, (0..items).map(|id| format!("{{\"id\":{id}}}\n")).collect::<String>())?;
    let upload = serde_json::from_value(json!({ "workflow": "by-hand", "name": "items.jsonl" }))?;
    Ok(engine.client.look_at_items(&file, &upload).await.map(drop)?)
}

fn liquid(source: &str) -> Value {
    json!([{ "id": "log", "kind": "log", "message": source }])
}

fn log(number: usize) -> Value {
    json!({ "id": format!("log{number}"), "kind": "log", "message": "Noted" })
}

fn function(statements: &str) -> Value {
    json!([{ "id": "work", "kind": "function", "code": format!("export default function () {{ {statements} return 1; }}") }])
}

/// Answers /N with N bytes, and does not say beforehand how many they are.
async fn serve_bytes() -> Result<String> {
    let bytes = async |Path(size): Path<usize>| {
        let block = Bytes::from(vec![b'x'; MEGABYTE]);
        let blocks = (0..size).step_by(MEGABYTE).map(move |from| anyhow::Ok(block.slice(..MEGABYTE.min(size - from))));
        Body::from_stream(stream::iter(blocks))
    };
    serve(Router::new().route("/{size}", get(bytes))).await
}
