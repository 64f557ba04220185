//! The course of an outage, free of I/O.
//!
//! ```text
//!            third run in a row fails            its trial works   
//! Suspected ──────────────────────────► Down ──────────────────────► Draining
//!                                        ▲                               │
//!                                        └───────────────────────────────┘
//!                                            third run in a row fails
//! ```
//!
//! While it is down, a look or the passing of time opens the door for one run at a time, as a trial.

use chrono::TimeDelta;

use crate::prelude::*;

const FAILURES_IN_A_ROW: u32 = 3;
const FIRST_LOOK: TimeDelta = TimeDelta::seconds(2);
const LONGEST_BETWEEN_LOOKS: TimeDelta = TimeDelta::minutes(1);
const FIRST_BETWEEN_TRIALS: TimeDelta = TimeDelta::minutes(15);
const LONGEST_BETWEEN_TRIALS: TimeDelta = TimeDelta::hours(16);
pub const LONGEST_HOLD: TimeDelta = TimeDelta::hours(72);

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Suspected,
    Down,
    Draining,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub phase: Phase,
    /// When it came into this phase.
    pub changed_at: DateTime<Utc>,
    pub last_failed_at: DateTime<Utc>,
    /// Whether one of its runs' workflows holds, and whether one wants alerts.
    pub holds: bool,
    pub alerts: bool,
    /// The last phase that an alert has told of.
    pub told: Phase,
    /// Since when a trial may go through.
    pub opened_at: Option<DateTime<Utc>>,
    failures: u32,
    last_run: Uuid,
    looks: u32,
    /// `None` once a look has said that it is back, and a trial has proved that wrong.
    look_at: Option<DateTime<Utc>>,
    was_opened_by_a_look: bool,
    failed_trials: u32,
    trial_at: DateTime<Utc>,
}

impl Course {
    /// A run has failed there for a passing reason.
    pub fn fail(&mut self, run: Uuid, was_the_trial: bool, now: DateTime<Utc>) {
        self.failures += u32::from(std::mem::replace(&mut self.last_run, run) != run);
        self.last_failed_at = now;
        match self.phase {
            Phase::Down if was_the_trial && self.opened_at.is_some() => self.shut_the_door(now),
            Phase::Suspected | Phase::Draining if self.failures >= FAILURES_IN_A_ROW => {
                (self.phase, self.changed_at) = (Phase::Down, now);
                (self.opened_at, self.looks, self.failed_trials) = (None, 0, 0);
                (self.look_at, self.trial_at) = (Some(now + FIRST_LOOK), now + FIRST_BETWEEN_TRIALS);
            }

            _ => {}
        }
    }

    /// A run got an answer from it at that time. Returns whether that brings it back.
    pub fn answer(&mut self, answered_at: DateTime<Utc>, now: DateTime<Utc>) -> bool {
        let is_back = self.phase == Phase::Down && answered_at >= self.changed_at.min(now);
        if is_back {
            (self.phase, self.changed_at) = (Phase::Draining, now);
        }
        if self.phase != Phase::Down {
            (self.failures, self.last_run) = Default::default();
        }
        is_back
    }

    pub fn has_failures(&self) -> bool {
        self.failures > 0
    }

    /// When Reprise next looks or, without looking, lets a trial through.
    pub fn next_look(&self) -> Option<DateTime<Utc>> {
        (self.holds && self.is_shut()).then(|| self.look_at.map_or(self.trial_at, |look_at| look_at.min(self.trial_at)))
    }

    pub fn is_trial_due(&self, now: DateTime<Utc>) -> bool {
        self.trial_at <= now
    }

    /// Puts the next look off, before this one is made.
    pub fn begin_look(&mut self, now: DateTime<Utc>) {
        self.looks += 1;
        self.look_at = Some(now + doubled(FIRST_LOOK, self.looks, LONGEST_BETWEEN_LOOKS));
    }

    /// A look, or some other request, has had an answer. That counts until a trial has proved it wrong.
    pub fn seems_up(&mut self, now: DateTime<Utc>) {
        if self.is_shut() && self.look_at.is_some() {
            (self.opened_at, self.was_opened_by_a_look) = (Some(now), true);
        }
    }

    pub fn open_the_door(&mut self, now: DateTime<Utc>) {
        if self.is_shut() {
            (self.opened_at, self.was_opened_by_a_look) = (Some(now), false);
        }
    }

    pub fn is_shut(&self) -> bool {
        self.phase == Phase::Down && self.opened_at.is_none()
    }

    /// Brings forward what was planned by a clock that has been set back since.
    pub fn catch_up_with(&mut self, now: DateTime<Utc>) {
        self.look_at = self.look_at.map(|at| at.min(now + LONGEST_BETWEEN_LOOKS));
        self.trial_at = self.trial_at.min(now + self.between_trials());
        self.opened_at = self.opened_at.map(|at| at.min(now));
        self.changed_at = self.changed_at.min(now);
    }

    fn shut_the_door(&mut self, now: DateTime<Utc>) {
        self.failed_trials += 1;
        (self.opened_at, self.trial_at) = (None, now + self.between_trials());
        // A look that has never been wrong is still worth making.
        self.look_at = self.look_at.filter(|_| !self.was_opened_by_a_look).map(|_| now + LONGEST_BETWEEN_LOOKS);
    }

    fn between_trials(&self) -> TimeDelta {
        doubled(FIRST_BETWEEN_TRIALS, self.failed_trials.saturating_sub(1), LONGEST_BETWEEN_TRIALS)
    }
}

fn doubled(first: TimeDelta, times: u32, longest: TimeDelta) -> TimeDelta {
    (first * (1 << times.min(16))).min(longest)
}
