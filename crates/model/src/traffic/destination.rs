//! Destinations and their outages, as the API shows them.

use crate::prelude::*;

/// A saved connection, or else a host and port.
#[wire]
pub struct Destination {
    /// `mail`, `example.myshopify.com` or `warehouse.example:443`.
    pub name: String,
    /// The name without a usual port.
    pub label: String,
    pub limits: Limits,
    /// What holds while `at_once` is not set.
    pub usual_at_once: Option<u32>,
    /// What holds while `rate` is not set.
    #[serde(default)]
    pub usual_rate: Option<Rate>,
    /// Requests a second, while Reprise is finding a pace that it takes.
    pub found_pace: Option<f64>,
    /// Those whose latest version sends to it.
    pub workflows: Vec<UsingWorkflow>,
    pub is_down: bool,
}

#[wire]
pub struct UsingWorkflow {
    pub id: String,
    pub name: String,
}

impl Destination {
    pub fn label_of(name: &str) -> &str {
        name.strip_suffix(":443").or(name.strip_suffix(":80")).unwrap_or(name)
    }
}

#[wire(strict, Copy, Default)]
pub struct Limits {
    /// The most requests that may be open at one time.
    pub at_once: Option<u32>,
    pub rate: Option<Rate>,
}

impl Limits {
    pub fn or(self, usual: Self) -> Self {
        Self { at_once: self.at_once.or(usual.at_once), rate: self.rate.or(usual.rate) }
    }
}

#[wire(strict, Copy)]
pub struct Rate {
    pub requests: u32,
    pub per: RatePeriod,
}

#[wire]
#[strum(ascii_case_insensitive)]
pub enum RatePeriod {
    Second,
    Minute,
}

impl Rate {
    pub const fn a_minute(requests: u32) -> Self {
        Self { requests, per: RatePeriod::Minute }
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.requests) / if self.per == RatePeriod::Minute { 60.0 } else { 1.0 }
    }
}

/// What a queued or waiting run waits for, other than a time.
#[wire]
pub enum Awaits {
    /// An earlier run of its workflow, about the same record.
    Turn,
    /// An action of any workflow that is changing the same record.
    Record,
    /// Its turn at a destination.
    Destination,
    /// A destination that is down.
    Outage,
    /// Its workflow, which is off.
    Workflow,
}

impl Awaits {
    /// `awaited` names the destination.
    pub fn summary(self, awaited: &str) -> String {
        match self {
            Self::Turn | Self::Record => "Waiting for another run's turn to end".to_owned(),
            Self::Destination => format!("Waiting for its turn at {}", Destination::label_of(awaited)),
            Self::Outage => format!("Held: waiting for {}", Destination::label_of(awaited)),
            Self::Workflow => "Held: its workflow is off".to_owned(),
        }
    }
}

/// A destination that is down, or is back and catching up.
#[wire]
pub struct Outage {
    /// Finds its runs as a filter's `outage`.
    pub id: Uuid,
    pub destination: String,
    pub label: String,
    /// When the first of the failures in a row came.
    pub since: DateTime<Utc>,
    /// Null while it is down.
    pub back_at: Option<DateTime<Utc>>,
    /// The latest failure.
    pub error: Option<String>,
    /// Whether a workflow holds its runs for it. Otherwise Reprise does not look, and heals nothing.
    pub heals: bool,
    /// Null while a run may go through as a trial, and once it is back.
    pub next_look_at: Option<DateTime<Utc>>,
    pub counts: OutageCounts,
    /// The subjects of the first few: "Order #1042".
    pub first: Vec<String>,
}

/// The events that an outage met, by how each stands now. Linked runs count once.
#[wire(Copy, Default)]
pub struct OutageCounts {
    /// The sum of the others.
    pub total: u32,
    /// Held, or on their way.
    pub held: u32,
    pub failed: u32,
    /// Done, or gone on to a Wait.
    pub done: u32,
    pub set_aside: u32,
    /// Canceled or dismissed.
    pub dropped: u32,
}
