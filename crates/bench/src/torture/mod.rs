//! Trials that fail when something is lost, repeated or let through.

mod fuzz;
mod limits;
mod load;
mod trial;
mod upsets;

use reprise_testbed::Postgres;

use crate::prelude::*;
use crate::rig::driver::deliver_one;
use crate::rig::engine::Engine;
use crate::rig::{figure, heading, order};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Part {
    /// Kill an engine on SQLite
    Sqlite,
    /// Kill two engines on PostgreSQL, and the database
    Postgres,
    /// Crash PostgreSQL, and promote its synchronous standby
    Failover,
    /// Cut the network between one of two engines and PostgreSQL
    Split,
    /// Try the limits just under and just over
    Limits,
    /// Overload an engine on each database, under caps on memory and open files, and take its log away
    Load,
    /// Feed the parsers damaged input
    Fuzz,
}

pub async fn run(parts: Vec<Part>, seed: u64) -> Result<()> {
    for part in parts {
        match part {
            Part::Sqlite => upsets::kills(false, seed).await?,
            Part::Postgres => upsets::kills(true, seed).await?,
            Part::Failover => upsets::failovers(seed).await?,
            Part::Split => upsets::splits(seed).await?,
            Part::Limits => limits::run().await?,
            Part::Load => load::run().await?,
            Part::Fuzz => fuzz::run(seed)?,
        }
    }
    Ok(())
}
