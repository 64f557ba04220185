//! That judging an outage is quick, and that going on after a Wait costs the same however far a run has come.

use reprise_model::RetryJob;

use super::*;

const FAILED: u32 = 20_000;

pub(super) async fn run(mut load: Load) -> Result<()> {
    heading("Recovery");
    load.destination.behave(|_| Conduct::Refuse(422));
    let engine = Engine::relaying_to(&load.destination, None).await?;
    load.deliver(&[engine.process.address], FAILED.into(), None).await?;
    engine.settle().await?;

    let filter = Some(RunFilter { status: Some(RunStatus::Failed), ..RunFilter::default() });
    let (began, plan) = (Instant::now(), engine.client.retry_plan(&RetryJob { filter, ..RetryJob::default() }).await?);
    ensure!(plan.safe == FAILED, "{plan:?}");
    figure("Planning a retry of 20,000 runs", format_args!("{:.2} s", began.elapsed().as_secs_f64()));
    for look in ["first", "second"] {
        let (began, attention) = (Instant::now(), engine.client.attention().await?);
        ensure!(attention.total == FAILED, "{} need attention", attention.total);
        figure(format!("Needs attention, at the {look} look"), format_args!("{:.2} s", began.elapsed().as_secs_f64()));
    }

    for count in [50, 500] {
        let steps = (0..count).map(|number| json!({ "id": format!("wait{number}"), "kind": "wait", "seconds": 0.01 }));
        let before = engine.process.processor_time()?;
        let run = engine.run(steps.collect(), json!({})).await?;
        ensure!(run.status == RunStatus::Succeeded, "{}", run.summary);
        let used = engine.process.processor_time()? - before;
        figure(format!("Processor time for {count} Waits in a row"), format_args!("{:.2} s", used.as_secs_f64()));
    }
    Ok(())
}
