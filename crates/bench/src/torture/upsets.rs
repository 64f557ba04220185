//! What befalls the engines and their database during a trial.

use std::ops::Range;

use rand::RngExt;
use reprise_testbed::Cable;
use tokio::task::block_in_place;

use super::trial::Trial;
use super::*;

/// In one long trial the outages would leave ever more runs held, and few kills would meet a write.
const TRIALS: usize = 10;
const KILLS: u32 = 100;
const KILLS_BETWEEN_DATABASE_CRASHES: u32 = 40;
const KILLS_BETWEEN_LIMITS: u32 = 25;
const KILLS_BETWEEN_TRIES: u32 = 10;
/// During these of them, the destination is down.
const OUTAGE: Range<u32> = 60..70;
const FAILOVERS: u32 = 5;
/// Shorter than a lease, than the silence that is taken for death, and than the patience with a statement, and longer.
const SPLIT_SECONDS: [u64; 6] = [1, 7, 12, 22, 20, 40];

pub async fn kills(on_postgres: bool, first_seed: u64) -> Result<()> {
    for seed in (first_seed..).take(TRIALS) {
        heading(format_args!("{KILLS} kills on {}, seed {seed}", if on_postgres { "PostgreSQL" } else { "SQLite" }));
        kill_again_and_again(on_postgres.then(Postgres::durable), seed).await?;
    }
    Ok(())
}

async fn kill_again_and_again(postgres: Option<Postgres>, seed: u64) -> Result<()> {
    let urls = postgres.as_ref().map_or(vec![None], |postgres| vec![Some(postgres.url()); 2]);
    let mut trial = Trial::begin(urls, seed).await?;
    for kill in 1..=KILLS {
        trial.pass(0..300).await;
        if let Some(postgres) = postgres.as_ref().filter(|_| kill % KILLS_BETWEEN_DATABASE_CRASHES == 0) {
            block_in_place(|| {
                postgres.crash();
                postgres.start_again();
            });
            sleep(Duration::from_secs(2)).await;
        }
        trial.set_down(OUTAGE.contains(&kill));
        if kill % KILLS_BETWEEN_TRIES == 0 {
            trial.try_the_destination_now().await;
        }
        if kill % KILLS_BETWEEN_LIMITS == 0 {
            trial.set_limited(kill / KILLS_BETWEEN_LIMITS % 2 == 1).await;
        }
        trial.kill_an_engine().await?;
    }
    trial.end().await
}

/// The standby is cut off a moment before each crash, so it would lack commits if they did not wait for it.
pub async fn failovers(seed: u64) -> Result<()> {
    heading(format_args!("{FAILOVERS} failovers to a synchronous standby, seed {seed}"));
    let mut primary = Postgres::durable();
    let to_primary = Cable::to(&primary, Duration::ZERO);
    let mut trial = Trial::begin(vec![Some(to_primary.url_of("reprise")); 2], seed).await?;
    for failover in 0..FAILOVERS {
        let replication = Cable::to(&primary, Duration::ZERO);
        let standby = primary.synchronous_standby(replication.folder()).await;
        trial.set_limited(failover % 2 == 1).await;
        let before = trial.records();
        trial.pass(5_000..10_000).await;
        figure(format_args!("Records made on server {}", failover + 1), trial.records() - before);
        trial.try_the_destination_now().await;
        replication.set_cut(true);
        trial.pass(0..1_500).await;
        block_in_place(|| {
            primary.crash();
            standby.promote();
        });
        to_primary.lead_to(&standby);
        primary = standby;
    }
    trial.pass(5_000..6_000).await;
    trial.end().await
}

/// The engine that is cut off can still be reached by Shopify, and can still reach the destination.
pub async fn splits(seed: u64) -> Result<()> {
    heading(format_args!("Splits of {SPLIT_SECONDS:?} s between an engine and the database, seed {seed}"));
    let postgres = Postgres::durable();
    let cables = [(); 2].map(|()| Cable::to(&postgres, Duration::ZERO));
    let mut trial = Trial::begin(cables.iter().map(|cable| Some(cable.url_of("reprise"))).collect(), seed).await?;
    for (number, seconds) in SPLIT_SECONDS.into_iter().enumerate() {
        trial.set_limited(number % 2 == 0).await;
        trial.try_the_destination_now().await;
        trial.pass(4_000..8_000).await;
        let (cable, before) = (&cables[trial.random.random_range(0..cables.len())], trial.records());
        cable.set_cut(true);
        sleep(Duration::from_secs(seconds)).await;
        figure(format_args!("Records made during {seconds} s"), trial.records() - before);
        ensure!(seconds < 20 || trial.records() > before, "the other engine stood still too");
        cable.set_cut(false);
    }
    trial.pass(5_000..6_000).await;
    trial.end().await
}
