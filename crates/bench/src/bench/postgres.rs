//! PostgreSQL beside SQLite: near, a millisecond away, with two engines, and with one of them frozen.

use reprise_testbed::{Cable, Postgres};

use super::*;
use crate::rig::engine::post;

const ROUNDS: usize = 3;
const ORDERS_IN_A_ROUND: u64 = 15_000;
const DELAY: Duration = Duration::from_millis(1);
/// After five seconds the database ends a frozen engine's transaction, and the rest would be no test.
const FROZEN_FOR: Duration = Duration::from_secs(4);

pub(super) async fn run(mut load: Load) -> Result<()> {
    heading("On PostgreSQL, which shares the machine");
    let postgres = Postgres::durable();
    postgres.execute("CREATE ROLE frozen LOGIN SUPERUSER").await;
    let cable = Cable::to(&postgres, DELAY);
    let places =
        [vec![None], vec![Some(postgres.url())], vec![Some(cable.url_of("reprise"))], vec![Some(postgres.url()); 2]];
    let mut rounds = Vec::new();
    for round in 1..=ROUNDS {
        let mut rates = Vec::new();
        for urls in &places {
            rates.push(rate_of(&mut load, urls).await?);
        }
        figure(format_args!("Round {round}: SQLite, PostgreSQL, 1 ms away, two engines"), format_args!("{rates:.0?}"));
        rounds.push(rates);
    }
    for (label, place, beside) in
        [("One engine, of SQLite", 1, 0), ("1 ms away, of that", 2, 1), ("Two engines, of one", 3, 1)]
    {
        let share = median(rounds.iter().map(|rates| 100.0 * rates[place] / rates[beside]).collect());
        let rate = median(rounds.iter().map(|rates| rates[place]).collect());
        figure(label, format_args!("{rate:.0} runs a second, {share:.0}%"));
    }
    beside_a_frozen_engine(&mut load, &postgres).await?;
    for (label, url) in [("SQLite", None), ("PostgreSQL", Some(postgres.url()))] {
        let (engine, mut step) = (Engine::start(url).await?, post("record", &load.destination));
        step["once"] = json!({ "action": "record", "key": "{{ event.id }}" });
        engine.handle_orders(json!([step])).await?;
        let rate = load.top_rate(&[engine.process.address], ORDERS_IN_A_ROUND / 3).await?;
        figure(format_args!("With a once-only step, on {label}"), format_args!("{rate:.0} runs a second"));
    }
    Ok(())
}

async fn rate_of(load: &mut Load, urls: &[Option<String>]) -> Result<f64> {
    let mut engines = Vec::new();
    for url in urls {
        engines.push(Engine::relaying_to(&load.destination, url.clone()).await?);
    }
    let addresses: Vec<_> = engines.iter().map(|engine| engine.process.address).collect();
    let rate = load.top_rate(&addresses, ORDERS_IN_A_ROUND).await?;
    for engine in &mut engines {
        engine.settle().await?;
        engine.process.stop().await?;
    }
    Ok(rate)
}

async fn beside_a_frozen_engine(load: &mut Load, postgres: &Postgres) -> Result<()> {
    let (other, mut shares) = (Engine::relaying_to(&load.destination, Some(postgres.url())).await?, Vec::new());
    let frozen = Engine::start(Some(postgres.url_of("frozen"))).await?;
    for _ in 0..ROUNDS {
        let usual = rate_for_a_while(load, &other).await?;
        other.settle().await?;
        tokio::select! {
            () = keep_busy(load, &frozen) => {}
            stopped = freeze_in_a_transaction(&frozen, postgres) => stopped?,
        }
        shares.push(100.0 * rate_for_a_while(load, &other).await? / usual);
        frozen.process.signal("CONT").await?;
        other.settle().await?;
    }
    let rounds = format!("{shares:.0?}");
    figure(
        "Beside one frozen in a transaction, of its rate alone",
        format_args!("{:.0}%, from {rounds}", median(shares)),
    );
    Ok(())
}

async fn keep_busy(load: &mut Load, engine: &Engine) {
    while load.deliver(&[engine.process.address], 1_000, None).await.is_ok() {}
    std::future::pending().await
}

async fn rate_for_a_while(load: &mut Load, engine: &Engine) -> Result<f64> {
    let before = load.destination.records();
    tokio::time::timeout(FROZEN_FOR, keep_busy(load, engine)).await.ok();
    Ok((load.destination.records() - before) as f64 / FROZEN_FOR.as_secs_f64())
}

async fn freeze_in_a_transaction(engine: &Engine, postgres: &Postgres) -> Result<()> {
    let has_locks = "SELECT FROM pg_stat_activity a JOIN pg_locks l USING (pid)
                     WHERE a.usename = 'frozen' AND a.state = 'idle in transaction' AND l.locktype = 'advisory'";
    loop {
        sleep(Duration::from_millis(37)).await;
        engine.process.signal("STOP").await?;
        sleep(Duration::from_millis(30)).await;
        if postgres.finds(has_locks).await {
            return Ok(());
        }
        engine.process.signal("CONT").await?;
    }
}
