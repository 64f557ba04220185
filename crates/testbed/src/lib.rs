//! Real things for the tests and the benchmarks to run against, each ended when it is dropped.
#![allow(clippy::unwrap_used, reason = "this is test code")]

mod auth_server;
#[cfg(target_os = "linux")]
mod cable;
#[cfg(target_os = "linux")]
pub mod chromium;
#[cfg(target_os = "linux")]
pub mod desktop;
mod port;
mod postgres;

use std::env;
use std::path::PathBuf;
use std::time::Duration;

pub use auth_server::AuthServer;
#[cfg(target_os = "linux")]
pub use cable::Cable;
pub use port::ReservedPort;
pub use postgres::Postgres;

/// Long enough for a loaded machine. It only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// Asks until there is an answer.
pub async fn until<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let answer = async {
        loop {
            match ask().await {
                Some(answer) => return answer,
                None => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    };
    patiently(what, answer).await
}

pub async fn patiently<T>(what: &str, work: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, work).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

/// A program of the build that this one is from.
pub fn program_path(name: &str) -> String {
    let own = env::current_exe().unwrap();
    let path = own.ancestors().skip(1).take(2).map(|folder| folder.join(name)).find(|path| path.is_file());
    path.unwrap_or_else(|| panic!("{name} is missing. Run `cargo build --workspace` first.")).display().to_string()
}

/// A file of the Debian packages that `cargo xtask test` unpacks and does not install.
pub fn unpacked(file: &str) -> PathBuf {
    let path = env::home_dir().unwrap().join(".cache/reprise-test-servers").join(file);
    assert!(path.exists(), "{} is missing. Run `cargo xtask test` first.", path.display());
    path
}
