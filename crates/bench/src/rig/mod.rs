//! The two ends of every measurement, and the process between them.

pub mod destination;
pub mod driver;
pub mod engine;
pub mod order;
pub mod process;
pub mod relay;

use std::fmt::Display;

use axum::Router;
use tokio::net::TcpListener;

use crate::prelude::*;

pub fn heading(text: impl Display) {
    println!("\n{text}");
}

pub fn figure(what: impl Display, value: impl Display) {
    println!("  {:<58}{value}", what.to_string());
}

/// In milliseconds.
pub fn percentile(times: &mut [Duration], percent: usize) -> f64 {
    times.sort_unstable();
    times.get((times.len() * percent).div_ceil(100).saturating_sub(1)).map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
}

/// Returns its URL.
pub async fn serve(router: Router) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(address)
}

pub async fn wait_until(what: &str, mut holds: impl AsyncFnMut() -> Result<bool>) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(1_800);
    while !holds().await? {
        ensure!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(50)).await;
    }
    Ok(())
}
