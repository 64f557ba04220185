//! Drives real engines through random histories, and judges each by what reached the destination.
//!
//! `plan` makes up workflows, `gestures` and `upsets` are what Shopify and people do, `destination` misbehaves and keeps
//! the records, `stage` runs and crashes the engines, `history` plays it all, and `judge` and `lateness` say what must hold.

mod destination;
mod file;
mod gestures;
mod history;
mod judge;
mod lateness;
mod plan;
mod prelude;
mod runs;
mod shop;
mod stage;
mod upsets;

use anyhow::{Context, Result};

pub use history::Met;
pub use stage::Theatre;

/// Plays and judges one history. Returns every request that reached the destination, with its time and its fate.
pub fn play(theatre: &Theatre, seed: u64) -> Result<(Vec<String>, Met)> {
    let mut history = history::History::begin(theatre, seed)?;
    let verdict = history.play();
    let transcript = history.transcript();
    verdict.with_context(|| format!("{}\n{}\nSeed {seed} fails", history.describe(), transcript.join("\n")))?;
    Ok((transcript, history.met()?))
}
