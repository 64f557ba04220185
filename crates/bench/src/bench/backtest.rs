//! What a backtest takes of time and memory, and of the real runs beside it.

use reprise_model::BacktestRequest;

use super::*;
use crate::rig::engine::{WORKFLOWS, post};

const STORED_ORDERS: u64 = 11_000;
const ROUNDS: usize = 5;
const ORDERS_IN_A_ROUND: u64 = 10_000;

pub(super) async fn run(mut load: Load) -> Result<()> {
    heading("A backtest of a draft that changes what every order sends");
    let mut engine = Engine::relaying_to(&load.destination, None).await?;
    load.top_rate(&[engine.process.address], STORED_ORDERS).await?;
    engine.settle().await?;
    // So that its peak is the backtest's.
    engine.process.stop().await?;
    engine.start_again().await?;
    let at_start = engine.process.peak_mebibytes()?;

    let mut file = engine.client.workflow(WORKFLOWS[0], None).await?.workflow;
    file["steps"][0]["then"][0] = post("record", &load.destination);
    file["steps"][0]["then"][0]["json"]["country"] = "{{ event.shipping_address.country_code }}".into();
    let backtest = async |events| {
        let request = BacktestRequest { file: file.to_string(), last: Some(events), ..BacktestRequest::default() };
        let began = Instant::now();
        let found = engine.client.backtest(WORKFLOWS[0], &request).await?;
        ensure!((found.total, found.different) == (events, events), "{}", found.summary);
        Ok(began.elapsed().as_secs_f64())
    };
    for events in [1_000, 10_000] {
        let (seconds, peak) = (backtest(events).await?, engine.process.peak_mebibytes()?);
        figure(
            format_args!("{events} events, from a cold start"),
            format_args!("{seconds:.2} s; the engine's peak {peak:.0} MiB, from {at_start:.0}"),
        );
    }
    let began = Instant::now();
    let deeds = engine.client.version_deeds(WORKFLOWS[0], 1).await?;
    figure(format_args!("What a version did, of {} events", deeds.events), format_args!("{:.0?}", began.elapsed()));

    let (served, mut shares) = ([engine.process.address], Vec::new());
    for round in 1..=ROUNDS {
        let alone = load.top_rate(&served, ORDERS_IN_A_ROUND).await?;
        engine.settle().await?;
        let mut times = Vec::new();
        let one_after_another = async {
            loop {
                times.push(backtest(1_000).await?);
            }
        };
        let beside = tokio::select! {
            rate = load.top_rate(&served, ORDERS_IN_A_ROUND) => rate?,
            failed = one_after_another => return failed,
        };
        engine.settle().await?;
        let longest = times.iter().copied().fold(f64::NAN, f64::max);
        figure(
            format_args!("Round {round}: runs a second, alone and beside backtests"),
            format_args!("{alone:.0} and {beside:.0}; 1,000 events took up to {longest:.1} s"),
        );
        shares.push(100.0 * beside / alone);
    }
    figure("Real runs keep", format_args!("{:.0}% of their top rate", median(shares)));
    Ok(())
}
