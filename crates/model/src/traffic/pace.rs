//! How fast requests go to one destination: evenly within its stated limit, and slower once it has answered 429.
//!
//! With nothing to go by, the pace starts low and rises with every request. A refusal then shows what the destination
//! takes. The pace settles just below that, and creeps up again, because the limit may have been a passing one.

use chrono::TimeDelta;

use crate::Limits;
use crate::prelude::*;

/// Requests do not arrive quite as evenly as they are sent.
const SHARE_OF_A_LIMIT: f64 = 0.96;
const FIRST_RATE: f64 = 2.0;
const RISE_PER_REQUEST: f64 = 1.0;
const SLOWEST: f64 = 1.0 / 60.0;
/// A destination that takes this many a second needs no pace.
const FASTEST: f64 = 2_000.0;
/// After so many seconds and so many requests, the pace is back where it was refused.
const CREEP: f64 = 40.0;
/// Most limits count by the second, so a shorter pause would be refused for what went before it.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const FORGOTTEN_AFTER: TimeDelta = TimeDelta::minutes(10);
/// A run needs a moment from being called to being ready, so it is called this long before its slot.
const NOTICE: TimeDelta = TimeDelta::milliseconds(100);
/// Engines do not quite agree on the time.
const LEEWAY: TimeDelta = TimeDelta::seconds(5);

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    next_at: DateTime<Utc>,
    noted_at: DateTime<Utc>,
    found: Option<Found>,
}

/// What has been learnt since the last refusal.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Found {
    since: DateTime<Utc>,
    sent: u32,
    rate: f64,
    /// No limit is known yet.
    is_rising: bool,
}

/// The moment at which one request may go.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub at: DateTime<Utc>,
    /// How things stood before it.
    found: Option<Found>,
}

impl Found {
    fn rate_at(self, now: DateTime<Utc>) -> f64 {
        if self.is_rising {
            return self.rate * (1.0 + f64::from(self.sent) * RISE_PER_REQUEST / FIRST_RATE);
        }
        let progress = (now - self.since).as_seconds_f64().clamp(0.0, self.sent.into()) / CREEP;
        self.rate * (SHARE_OF_A_LIMIT + (1.0 - SHARE_OF_A_LIMIT) * progress.powi(3))
    }
}

impl Pace {
    /// Requests a second, while refusals or an outage have slowed it.
    pub fn found_rate(&self, now: DateTime<Utc>) -> Option<f64> {
        self.found_at(now).map(|found| found.rate_at(now))
    }

    /// When the next request may be called, and how many may be by `now`.
    pub fn room(&self, limits: Limits, now: DateTime<Utc>) -> (DateTime<Utc>, u32) {
        let call_at = self.next_slot(now) - NOTICE;
        let fitting = self.rate(limits, now).map_or(f64::MAX, |rate| (now - call_at).as_seconds_f64() * rate + 1.0);
        (call_at, if call_at <= now { fitting as u32 } else { 0 })
    }

    pub fn take_slot(&mut self, limits: Limits, now: DateTime<Utc>) -> Slot {
        let slot = Slot { at: self.next_slot(now), found: self.found_at(now) };
        let gap = self.rate(limits, now).map_or(Duration::ZERO, |rate| Duration::from_secs_f64(1.0 / rate));
        let found = slot.found.map(|found| Found { sent: found.sent.saturating_add(1), ..found });
        *self = Self { next_at: slot.at + gap, noted_at: now, found };
        slot
    }

    /// For a destination that is back with a crowd waiting, unless its limit is known.
    pub fn begin_gently(&mut self, limits: Limits, now: DateTime<Utc>) {
        if limits.rate.is_none() && self.found_at(now).is_none_or(|found| found.is_rising) {
            let found = Some(Found { since: now, sent: 0, rate: FIRST_RATE, is_rising: true });
            *self = Self { next_at: self.next_slot(now) + SHORTEST_PAUSE.div_f64(FIRST_RATE), noted_at: now, found };
        }
    }

    /// The request in this slot was answered 429. One that went without a pace had no slot.
    pub fn refused(&mut self, slot: Option<Slot>, named_wait: Duration, now: DateTime<Utc>) {
        let anew = |rate: f64, is_rising| Some(Found { since: now, sent: 0, rate: rate.max(SLOWEST), is_rising });
        let (found, pause) = match (self.found_at(now), slot.and_then(|slot| slot.found)) {
            (None, _) => (anew(FIRST_RATE, true), named_wait),
            // It was on its way when another was refused, and tells nothing new.
            (Some(found), then) if then.is_none_or(|then| then.since != found.since) => (Some(found), named_wait),
            (_, Some(then)) if then.sent > 0 => {
                (anew(then.rate_at(now).min(then.sent.into()), false), named_wait.max(SHORTEST_PAUSE))
            }
            // It takes nothing at present, which does not show what it takes otherwise.
            (Some(found), _) => {
                let rate = (found.rate.min(FIRST_RATE) / 2.0).max(SLOWEST);
                (anew(rate, true), named_wait.max(SHORTEST_PAUSE.div_f64(rate)))
            }
        };
        *self = Self { next_at: self.next_slot(now).max(now + pause), noted_at: now, found };
    }

    fn rate(&self, limits: Limits, now: DateTime<Utc>) -> Option<f64> {
        let stated = limits.rate.map(|rate| rate.per_second() * SHARE_OF_A_LIMIT);
        stated.into_iter().chain(self.found_rate(now)).reduce(f64::min)
    }

    fn found_at(&self, now: DateTime<Utc>) -> Option<Found> {
        self.found.filter(|found| now < self.next_at + FORGOTTEN_AFTER && found.rate_at(now) < FASTEST)
    }

    /// A slot that was set by a clock that has been set back since does not count.
    fn next_slot(&self, now: DateTime<Utc>) -> DateTime<Utc> {
        if now + LEEWAY < self.noted_at { now } else { self.next_at.max(now) }
    }
}
