//! What `cargo xtask bench` and `cargo xtask torture` run. Both work on the real programs, on loopback, and need Linux.
#![cfg(target_os = "linux")]

mod bench;
mod prelude;
mod rig;
mod torture;

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Measure. Without a part, all of them
    Bench {
        parts: Vec<bench::Part>,
        /// Shopify's schema as gzipped introspection JSON, for the picker
        #[arg(long)]
        admin_schema: Option<PathBuf>,
        /// How many runs the long history has
        #[arg(long, default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(200_000..))]
        runs: u64,
    },
    /// Try to make it lose or repeat something. Without a part, all of them
    Torture {
        parts: Vec<torture::Part>,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    #[command(hide = true)]
    Relay { destination: SocketAddr },
}

pub fn run() -> Result<()> {
    // The driver and the destination keep to one thread, so that they take little from what is measured.
    let light = || tokio::runtime::Builder::new_current_thread().enable_all().build();
    match Command::parse() {
        Command::Bench { parts, admin_schema, runs } => {
            light()?.block_on(bench::run(or_all(parts), admin_schema.as_deref(), runs))
        }
        Command::Torture { parts, seed } => tokio::runtime::Runtime::new()?.block_on(torture::run(or_all(parts), seed)),
        Command::Relay { destination } => tokio::runtime::Runtime::new()?.block_on(rig::relay::serve(destination)),
    }
}

fn or_all<Part: clap::ValueEnum>(parts: Vec<Part>) -> Vec<Part> {
    if parts.is_empty() { Part::value_variants().to_vec() } else { parts }
}
