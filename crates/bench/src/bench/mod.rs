//! The measurements. They print figures and judge none, as those depend on the machine.

mod backtest;
mod copies;
mod history;
mod outage;
mod partners;
mod postgres;
mod recovery;
mod size;
mod speed;
mod store;
mod window;

use crate::prelude::*;
use crate::rig::destination::{Conduct, Destination};
use crate::rig::engine::Engine;
use crate::rig::{driver, figure, heading, order, percentile, wait_until};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Part {
    /// Runs a second beside the bare relay, acknowledgements, memory and disk
    Speed,
    /// Long queues and long loops
    Size,
    /// Judging 20,000 failed runs, and many Waits in a row
    Recovery,
    /// 100,000 held runs, the pace of a drain, and its calls to Shopify
    Outage,
    /// Calls for the store's data, a Find of 10,000 orders, and the picker
    Store,
    /// 1,000 rows to a sheet that takes 60 a minute, and partners' webhooks beside Shopify's
    Partners,
    /// A backtest of 1,000 events, alone and beside real runs
    Backtest,
    /// Lists, search and the chart with 100,000 runs and with --runs. Needs 3.5 GB of disk for each million
    History,
    /// The window over 100,000 runs, and under load
    Window,
    /// PostgreSQL beside SQLite: near, 1 ms away, with two engines, and with one frozen
    Postgres,
}

pub async fn run(parts: Vec<Part>, admin_schema: Option<&std::path::Path>, runs: u64) -> Result<()> {
    for part in parts {
        let load = Load { destination: Destination::start().await?, sender: order::signed, sent: 0 };
        match part {
            Part::Speed => speed::run(load).await?,
            Part::Size => size::run(load).await?,
            Part::Recovery => recovery::run(load).await?,
            Part::Outage => outage::run(load).await?,
            Part::Store => store::run(load, admin_schema).await?,
            Part::Partners => partners::run(load).await?,
            Part::Backtest => backtest::run(load).await?,
            Part::History => history::run(load, runs).await?,
            Part::Window => window::run(load).await?,
            Part::Postgres => postgres::run(load).await?,
        }
    }
    Ok(())
}

/// Orders that are each new, and the destination that their records go to.
struct Load {
    destination: Destination,
    sender: driver::Sender,
    sent: u64,
}

impl Load {
    /// Returns how long each acknowledgement took.
    async fn deliver(&mut self, to: &[SocketAddr], orders: u64, per_second: Option<f64>) -> Result<Vec<Duration>> {
        let share = orders / to.len() as u64;
        let deliveries = to.iter().map(|address| {
            self.sent += share;
            driver::deliver(self.sender, *address, self.sent - share..self.sent, per_second)
        });
        Ok(try_join_all(deliveries).await?.concat())
    }

    /// Records a second at the destination, from the first delivery to the last record.
    async fn top_rate(&mut self, to: &[SocketAddr], orders: u64) -> Result<f64> {
        let (expected, began) = (self.destination.records() + orders, Instant::now());
        self.deliver(to, orders, None).await?;
        wait_until("every record has arrived", async || Ok(self.destination.records() >= expected)).await?;
        let ledger = self.destination.ledger.lock();
        ensure!(ledger.records == expected, "{} records too many", ledger.records - expected);
        Ok(orders as f64 / (ledger.last_record_at - began).as_secs_f64())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
