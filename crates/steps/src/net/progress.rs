//! Tells a slow upload from a silent one.

use std::pin::pin;
use std::time::Duration;

use reprise_model::limits::MEGABYTE;
use tokio::sync::watch;

/// How long a server may be silent once this many bytes are sent. The system takes up to about 4 MB at once, and gives
/// no sign while it passes them on.
pub fn patience(timeout: Duration, sent: u64) -> Duration {
    timeout * (1 + (sent / (2 * MEGABYTE as u64)).min(2) as u32)
}

/// Counts the bytes of one exchange at a time.
#[derive(Debug, Clone, Default)]
pub struct Progress(watch::Sender<u64>);

impl Progress {
    pub fn add(&self, bytes: usize) {
        self.0.send_modify(|sent| *sent += bytes as u64);
    }

    /// Waits for as long as bytes keep moving. The error is how long none did.
    pub async fn watch<T>(&self, timeout: Duration, exchange: impl Future<Output = T>) -> Result<T, Duration> {
        self.0.send_replace(0);
        let (mut exchange, mut sent) = (pin!(exchange), self.0.subscribe());
        loop {
            let patience = patience(timeout, *sent.borrow_and_update());
            tokio::select! {
                biased;
                outcome = &mut exchange => return Ok(outcome),
                moved = tokio::time::timeout(patience, sent.changed()) => if moved.is_err() {
                    return Err(patience);
                },
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_silence_times_out() {
        let (progress, seconds) = (Progress::default(), Duration::from_secs);
        let upload = async |tenths_of_a_megabyte, answered_after| {
            for _ in 0..tenths_of_a_megabyte {
                tokio::time::sleep(seconds(1)).await;
                progress.add(MEGABYTE / 10);
            }
            tokio::time::sleep(seconds(answered_after)).await;
        };
        assert_eq!(progress.watch(seconds(30), upload(600, 40)).await, Ok(()));
        assert_eq!(progress.watch(seconds(30), upload(600, 100)).await, Err(seconds(90)));
        assert_eq!(progress.watch(seconds(30), upload(5, 40)).await, Err(seconds(30)));
    }
}
