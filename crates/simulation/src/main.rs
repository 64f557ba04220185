//! The simulation's long mode, which `cargo xtask simulate` runs.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::Parser;
use parking_lot::Mutex;
use reprise_simulation::{Met, Theatre, play};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Options {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many histories of one engine on SQLite
    #[arg(long, default_value_t = 10_000)]
    sqlite: u64,
    /// How many histories of two engines on PostgreSQL
    #[arg(long, default_value_t = 40)]
    postgres: u64,
}

fn main() -> Result<()> {
    let Options { from, sqlite, postgres } = Options::parse();
    play_all("SQLite", &Theatre::sqlite()?, from..from + sqlite)?;
    play_all("PostgreSQL", &Theatre::Postgres, from..from + postgres)
}

/// Stops at the first seed that fails.
fn play_all(database: &str, theatre: &Theatre, seeds: Range<u64>) -> Result<()> {
    let (began, next, met) = (Instant::now(), AtomicU64::new(seeds.start), Mutex::new(Met::default()));
    let work = || {
        while let Some(seed) = Some(next.fetch_add(1, Relaxed)).filter(|seed| seeds.contains(seed)) {
            let played = play(theatre, seed).inspect_err(|_| next.store(seeds.end, Relaxed));
            *met.lock() += played.map_err(|fault| (seed, fault))?.1;
        }
        Ok(())
    };
    // One more than there are cores, because a history waits for its engine's threads at every start and crash.
    let at_once = thread::available_parallelism()?.get() + 1;
    let faults = thread::scope(|scope| {
        let workers: Vec<_> = (0..at_once).map(|_| scope.spawn(work)).collect();
        let ended = workers.into_iter().map(|worker| worker.join().unwrap_or_else(|_| Err((0, anyhow!("A panic")))));
        ended.filter_map(Result::err).min_by_key(|(seed, _)| *seed)
    });
    if let Some((_, fault)) = faults {
        return Err(fault);
    }
    let (histories, seconds) = (seeds.end - seeds.start, began.elapsed().as_secs());
    let Met { requests, searches, healed, set_aside, refreshed } = met.into_inner();
    println!(
        "{database}: {histories} histories with {requests} requests, {searches} lookups in a chat are clean, after {seconds} s"
    );
    println!(
        "  {healed} runs healed an outage, {set_aside} were set aside, and {refreshed} used an order as it was by then"
    );
    Ok(())
}
