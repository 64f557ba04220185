//! What befalls the engines and their database during a trial.

use std::ops::Range;

use rand::RngExt;
use reprise_testbed::Cable;
use tokio::task::block_in_place;

use super::trial::Trial;
use super::*;

const KILLS: u32 = 1_000;
const KILLS_BETWEEN_DATABASE_CRASHES: u32 = 50;
const KILLS_BETWEEN_OUTAGES: u32 = 50;
/// During these of them, the destination is down.
const OUTAGE: Range<u32> = 10..20;
const FAILOVERS: u32 = 5;
/// Shorter than a lease, than the silence that is taken for death, and than the patience with a statement, and longer.
const SPLIT_SECONDS: [u64; 6] = [1, 7, 12, 22, 3, 40];

pub async fn kills(postgres: Option<Postgres>, seed: u64) -> Result<()> {
    heading(format_args!("{KILLS} kills on {}, seed {seed}", if postgres.is_some() { "PostgreSQL" } else { "SQLite" }));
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
        trial.set_down(OUTAGE.contains(&(kill % KILLS_BETWEEN_OUTAGES))).await;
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
    for _ in 0..FAILOVERS {
        let replication = Cable::to(&primary, Duration::ZERO);
        let standby = primary.synchronous_standby(replication.folder()).await;
        trial.pass(5_000..10_000).await;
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
    for seconds in SPLIT_SECONDS {
        trial.pass(4_000..8_000).await;
        let (cable, before) = (&cables[trial.random.random_range(0..cables.len())], trial.records());
        cable.set_cut(true);
        sleep(Duration::from_secs(seconds)).await;
        figure(format_args!("Records made during {seconds} s"), trial.records() - before);
        cable.set_cut(false);
    }
    trial.pass(5_000..6_000).await;
    trial.end().await
}
