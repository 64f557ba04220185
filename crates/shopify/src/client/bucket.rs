//! Pacing. Shopify gives a shop a bucket of points that refills steadily, and throttles a call that costs
//! more than is left. Calls queue here, in order, until the bucket should hold enough for them.

use std::collections::HashMap;
use std::fmt;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use super::Document;
use crate::prelude::*;

const LONGEST_QUEUE: Duration = Duration::from_secs(30);
/// How long calls wait for the first of their kind to come back and tell its cost.
const LONGEST_SCOUTING: Duration = Duration::from_secs(2);
const GUESSED_COST: f64 = 10.0;
/// Shopify refuses a dearer call outright, so waiting would not help it.
const HIGHEST_COST: f64 = 1000.0;
/// The share of the bucket that is left alone, because answers arrive late and out of order.
const MARGIN: f64 = 0.05;
const MOST_DOCUMENTS: usize = 2_000;
const LONGEST_REFILL_SECONDS: f64 = 86_400.0;

/// The figures that come with an answer.
#[derive(Debug, Clone, Copy)]
pub struct Cost {
    pub requested: f64,
    pub available: f64,
    pub maximum: f64,
    /// Points per second, above zero.
    pub restore_rate: f64,
}

impl Cost {
    /// How long until the bucket holds what the call asked for.
    pub fn refill_time(self) -> Option<Duration> {
        self.time_until(self.requested)
    }

    fn time_until(self, points: f64) -> Option<Duration> {
        let seconds = (points - self.available) / self.restore_rate;
        (seconds > 0.0).then(|| Duration::from_secs_f64(seconds.min(LONGEST_REFILL_SECONDS)))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { requested, available, maximum, restore_rate } = self;
        write!(formatter, "{requested}; {available} of {maximum} points left, refilling at {restore_rate} a second")
    }
}

#[derive(Default)]
pub struct Bucket {
    queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
    answered: Notify,
}

#[derive(Default)]
struct State {
    /// The latest figures, and when they held.
    reading: Option<(Cost, Instant)>,
    /// Points of the calls that are on their way.
    reserved: f64,
    prices: HashMap<u64, Price>,
    admitted: u64,
    newest_answered: u64,
}

#[derive(Clone, Copy)]
enum Price {
    AskedAt(Instant),
    Known(f64),
}

/// A call's share of the bucket, held until its answer is in.
pub struct Ticket {
    bucket: Arc<Bucket>,
    document: u64,
    number: u64,
    points: f64,
    cost: Option<Cost>,
}

impl Bucket {
    pub async fn admit(self: &Arc<Self>, document: &Document) -> Result<Ticket, Failure> {
        let document = document.fingerprint();
        let turn = async {
            let _first_in_line = self.queue.lock().await;
            loop {
                let answered = self.answered.notified();
                let reserved = self.state.lock().reserve(document);
                match reserved {
                    Ok((number, points)) => {
                        break Ticket { bucket: self.clone(), document, number, points, cost: None };
                    }
                    Err(wait) => _ = timeout(wait, answered).await,
                }
            }
        };
        timeout(LONGEST_QUEUE, turn).await.map_err(|_| {
            Failure::not_executed(format!(
                "Shopify's rate limit left no room for this call within {}, so it was not sent",
                words::duration(LONGEST_QUEUE)
            ))
        })
    }
}

impl State {
    /// The call's number and points, or how long to wait before asking again.
    fn reserve(&mut self, document: u64) -> Result<(u64, f64), Duration> {
        let points = match self.prices.get(&document) {
            Some(Price::Known(points)) => *points,
            Some(Price::AskedAt(time)) if time.elapsed() < LONGEST_SCOUTING => {
                return Err(LONGEST_SCOUTING.saturating_sub(time.elapsed()));
            }
            _ => GUESSED_COST,
        };
        if let Some(level) = self.level() {
            let needed = (points + level.maximum * MARGIN).min(level.maximum);
            level.time_until(needed + self.reserved).map_or(Ok(()), Err)?;
        }
        if self.prices.len() >= MOST_DOCUMENTS {
            self.prices.clear();
        }
        self.prices.entry(document).or_insert(Price::AskedAt(Instant::now()));
        self.reserved += points;
        self.admitted += 1;
        Ok((self.admitted, points))
    }

    /// The latest figures, with what has flowed in since.
    fn level(&self) -> Option<Cost> {
        let (cost, time) = self.reading?;
        let available = cost.available + cost.restore_rate * time.elapsed().as_secs_f64();
        Some(Cost { available: available.min(cost.maximum), ..cost })
    }
}

impl Ticket {
    pub fn settle(mut self, cost: Option<Cost>) {
        self.cost = cost;
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut state = self.bucket.state.lock();
        state.reserved = (state.reserved - self.points).max(0.0);
        let level = match (self.cost, state.level()) {
            // An overtaken answer may not know of what was spent after it.
            (Some(cost), Some(level)) if self.number < state.newest_answered => {
                Some(Cost { available: cost.available.min(level.available), ..cost })
            }
            (Some(cost), _) => Some(cost),
            (None, level) => level.map(|level| Cost { available: (level.available - self.points).max(0.0), ..level }),
        };
        state.reading = level.map(|level| (level, Instant::now()));
        state.newest_answered = state.newest_answered.max(self.number);
        let told = self.cost.map(|cost| cost.requested.ceil()).filter(|points| (0.0..=HIGHEST_COST).contains(points));
        state.prices.insert(self.document, Price::Known(told.unwrap_or(self.points)));
        self.bucket.answered.notify_waiters();
    }
}
