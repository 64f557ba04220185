//! Drives a real engine and journal through random histories of duplicate deliveries, faults, crashes, edits, and
//! simultaneous resumes, reruns and jobs.
//!
//! A seed fixes the faults, the gestures and the commit at which each crash comes. How runs interleave is left to the
//! machine. `REPRISE_SEEDS=100..600` is the long mode; `REPRISE_SEEDS=7..8` plays one seed again.

mod gestures;
mod history;
mod judge;
mod shop;

use std::ops::Range;

use history::History;

const QUICK_SEEDS: Range<u64> = 0..12;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("REPRISE_SEEDS") else { return QUICK_SEEDS };
    let (first, end) = range.split_once("..").expect("a range such as 100..600");
    first.parse().unwrap()..end.parse().unwrap()
}

#[tokio::test]
async fn nothing_happens_twice_and_every_accepted_order_is_done_or_visibly_failed() {
    for seed in seeds() {
        println!("seed {seed}");
        let mut history = History::begin(seed).await;
        history.play().await;
        judge::nothing_happened_twice(&history).await;
        judge::every_order_is_done_or_visibly_failed(&history).await;

        history.recover().await;
        judge::nothing_happened_twice(&history).await;
        judge::every_order_is_done(&history).await;
        println!("  {}", history.describe().await);
    }
}
