//! How many runs a second, and at what cost.

use std::env;

use tokio::process::Command;

use super::*;

use crate::rig::process::Process;

const ROUNDS: usize = 3;
const ORDERS_IN_A_ROUND: u64 = 30_000;
const IDLE_FOR: Duration = Duration::from_secs(10);

pub(super) async fn run(mut load: Load) -> Result<()> {
    heading(format_args!("Speed, with orders of {} bytes", order::body(100_000).len()));
    let mut engine = Engine::relaying_to(&load.destination, None).await?;
    let mut relay = Command::new(env::current_exe()?);
    relay.args(["relay", &load.destination.address.to_string()]);
    let (relay, served) = (Process::start(relay).await?, [engine.process.address]);

    let (mut rates, mut shares) = (Vec::new(), Vec::new());
    for round in 1..=ROUNDS {
        let ceiling = load.top_rate(&[relay.address], ORDERS_IN_A_ROUND).await?;
        let before = engine.process.processor_time()?;
        let rate = load.top_rate(&served, ORDERS_IN_A_ROUND).await?;
        engine.settle().await?;
        let cost = (engine.process.processor_time()? - before).as_micros() / u128::from(ORDERS_IN_A_ROUND);
        figure(
            format_args!("Round {round}"),
            format_args!("{rate:.0}/s at {cost} µs of CPU; the relay {ceiling:.0}/s"),
        );
        rates.push(rate);
        shares.push(100.0 * rate / ceiling);
    }
    let rate = median(rates);
    figure("Runs a second", format_args!("{rate:.0}, {:.0}% of the relay", median(shares)));

    let mut times = load.deliver(&served, ORDERS_IN_A_ROUND, Some(rate / 2.0)).await?;
    let (p50, p99) = (percentile(&mut times, 50), percentile(&mut times, 99));
    figure("Acknowledgement at half that rate", format_args!("p50 {p50:.1} ms, p99 {p99:.1} ms"));
    engine.settle().await?;
    costs(&mut engine).await
}

/// What an engine has taken of memory and disk, and what it takes to start again and to idle.
pub(super) async fn costs(engine: &mut Engine) -> Result<()> {
    figure("Peak memory", format_args!("{:.0} MiB", engine.process.peak_mebibytes()?));
    let runs = engine.count(None).await?;
    engine.process.stop().await?;
    figure("Stored for each run", format_args!("{} bytes", engine.bytes_stored()? / u64::from(runs)));
    engine.start_again().await?;
    figure("Start", format_args!("{} ms", engine.process.start_took.as_millis()));
    sleep(Duration::from_secs(2)).await;
    idle(engine).await
}

pub(super) async fn idle(engine: &Engine) -> Result<()> {
    let before = engine.process.processor_time()?;
    sleep(IDLE_FOR).await;
    let busy = 100.0 * (engine.process.processor_time()? - before).div_duration_f64(IDLE_FOR);
    let (all, own) = (engine.process.mebibytes()?, engine.process.own_mebibytes()?);
    figure("Idle", format_args!("{all:.0} MiB, of which {own:.0} is data; {busy:.1}% of a core"));
    Ok(())
}
