//! That memory does not grow with the queue, nor time faster than a loop.

use super::*;
use crate::rig::engine::post;

const RUNS: u32 = 100_000;

pub(super) async fn run(mut load: Load) -> Result<()> {
    heading("Size");
    loops(&load).await?;

    let engine = Engine::start(None).await?;
    engine.handle_orders(json!([{ "id": "wait", "kind": "wait", "seconds": 3_600 }])).await?;
    load.deliver(&[engine.process.address], RUNS.into(), None).await?;
    wait_until("all are waiting", async || Ok(engine.count(Some(RunStatus::Waiting)).await? == RUNS)).await?;
    figure("Peak memory with 100,000 waiting runs", format_args!("{:.0} MiB", engine.process.peak_mebibytes()?));

    load.destination.behave(|_| Conduct::Drop { applied: false, after: Duration::from_secs(3_600) });
    let engine = Engine::relaying_to(&load.destination, None).await?;
    load.deliver(&[engine.process.address], u64::from(RUNS) + 1_000, None).await?;
    ensure!(engine.count(Some(RunStatus::Queued)).await? >= RUNS, "the queue did not fill");
    figure("Peak memory with 100,000 queued runs", format_args!("{:.0} MiB", engine.process.peak_mebibytes()?));
    Ok(())
}

async fn loops(load: &Load) -> Result<()> {
    let engine = Engine::start(None).await?;
    let each = [post("item", &load.destination)];
    let steps = json!([{ "id": "each", "kind": "repeat_for_each", "items": "{{ event.items }}", "steps": each }]);
    let mut seconds = Vec::new();
    for items in [5_000, 50_000] {
        let (event, began) = (json!({ "order_number": items, "items": Vec::from_iter(0..items) }), Instant::now());
        let run = engine.run(steps.clone(), event).await?;
        ensure!(load.destination.ledger.lock().applied["/item"][&items.into()] == items, "the loop: {}", run.summary);
        seconds.push(began.elapsed().as_secs_f64());
    }
    let (short, long) = (seconds[0], seconds[1]);
    figure(
        "A loop of 5,000 and of 50,000 POSTs",
        format_args!("{short:.1} s and {long:.1} s: {:.1} times", long / short),
    );
    Ok(())
}
