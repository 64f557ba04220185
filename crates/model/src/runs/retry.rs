//! The retry decision: one pure function, from which the engine acts and the window explains.

use crate::prelude::*;
use crate::{Class, Nature, words};

pub const MOST_EXTRA_TRIES: u32 = 5;
pub const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// The three settings under "If it fails". Any numbers are accepted, and then clamped.
#[wire(strict, Copy)]
pub struct RetrySettings {
    pub retry: bool,
    pub extra_tries: f64,
    pub first_wait_seconds: f64,
}

impl Default for RetrySettings {
    fn default() -> Self {
        Self { retry: true, extra_tries: 3.0, first_wait_seconds: 2.0 }
    }
}

impl RetrySettings {
    fn extra_tries(self) -> u32 {
        (self.extra_tries as u32).min(MOST_EXTRA_TRIES)
    }

    fn first_wait_seconds(self) -> f64 {
        if self.first_wait_seconds > 0.0 { self.first_wait_seconds.min(LONGEST_WAIT.as_secs_f64()) } else { 0.0 }
    }

    /// The settings within their bounds, and a sentence for each one that had to change.
    pub fn clamped(self) -> (Self, Vec<String>) {
        let clamped =
            Self { extra_tries: self.extra_tries().into(), first_wait_seconds: self.first_wait_seconds(), ..self };
        let mut changes = Vec::new();
        if clamped.extra_tries != self.extra_tries {
            changes.push(format!(
                "Extra tries must be a whole number from 0 to {MOST_EXTRA_TRIES}, so {} became {}.",
                self.extra_tries, clamped.extra_tries
            ));
        }
        if clamped.first_wait_seconds != self.first_wait_seconds {
            changes.push(format!(
                "The first wait must be from 0 to {} seconds, so {} became {}.",
                LONGEST_WAIT.as_secs(),
                self.first_wait_seconds,
                clamped.first_wait_seconds
            ));
        }
        (clamped, changes)
    }

    /// The wait before each extra try.
    pub fn waits(self) -> impl Iterator<Item = Duration> {
        let extra_tries = if self.retry { self.extra_tries() } else { 0 };
        let first = Duration::from_secs_f64(self.first_wait_seconds());
        (0..extra_tries).map(move |doublings| (first * (1 << doublings)).min(LONGEST_WAIT))
    }

    /// "Tries at 0, 2, 6 and 14 s".
    pub fn schedule(self) -> String {
        let mut elapsed = Duration::ZERO;
        let mut starts = vec![words::seconds(elapsed)];
        for wait in self.waits() {
            elapsed += wait;
            starts.push(words::seconds(elapsed));
        }
        if starts.len() == 1 { "One try only".to_owned() } else { format!("Tries at {} s", words::list(&starts)) }
    }
}

/// How many tries a step is allowed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Allowance {
    Settings(RetrySettings),
    Preview,
    Fallback,
}

/// Everything that decides whether another try follows a failed one.
#[derive(Debug, Clone, Copy)]
pub struct Situation {
    pub class: Class,
    pub nature: Nature,
    pub named_wait: Option<Duration>,
    pub allowance: Allowance,
    pub tries_made: u32,
    pub time_left: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decision {
    Wait(Duration, WaitSource),
    Stop(StopReason),
}

/// Who set the length of a wait.
#[wire]
pub enum WaitSource {
    Settings,
    OtherSide,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StopReason {
    Permanent,
    CouldApplyTwice,
    Preview,
    Fallback,
    RetriesOff,
    NoTriesLeft,
    OutOfTime { wait: Duration },
}

impl Situation {
    pub fn decide(self) -> Decision {
        if self.class == Class::Permanent {
            return Decision::Stop(StopReason::Permanent);
        }
        if !self.nature.may_repeat_after(self.class) {
            return Decision::Stop(StopReason::CouldApplyTwice);
        }
        let settings = match self.allowance {
            Allowance::Preview => return Decision::Stop(StopReason::Preview),
            Allowance::Fallback => return Decision::Stop(StopReason::Fallback),
            Allowance::Settings(settings) if !settings.retry => return Decision::Stop(StopReason::RetriesOff),
            Allowance::Settings(settings) => settings,
        };
        let Some(own_wait) = settings.waits().nth(self.tries_made.saturating_sub(1) as usize) else {
            return Decision::Stop(StopReason::NoTriesLeft);
        };
        let (wait, source) = match self.named_wait {
            Some(named) if named > own_wait => (named, WaitSource::OtherSide),
            _ => (own_wait, WaitSource::Settings),
        };
        if wait < self.time_left {
            Decision::Wait(wait, source)
        } else {
            Decision::Stop(StopReason::OutOfTime { wait })
        }
    }

    /// Why another try does or does not follow, for a merchant.
    pub fn why(self) -> String {
        let safe = match (self.class, self.nature) {
            (Class::NotExecuted, _) => "Nothing ran, so another try is safe",
            (_, Nature::Read) => "This step only reads, so another try is safe",
            (_, Nature::Keyed) => "The other side removes duplicates by this step's key, so another try is safe",
            _ => "Doing this twice changes nothing more than doing it once, so another try is safe",
        };
        match self.decide() {
            Decision::Wait(wait, WaitSource::Settings) => {
                format!("{safe}. It follows after {}.", words::duration(wait))
            }
            Decision::Wait(wait, WaitSource::OtherSide) => {
                format!("{safe}. It follows after {}, as the other side asked.", words::duration(wait))
            }
            Decision::Stop(StopReason::Permanent) => {
                "Another try would get the same answer, so none was made.".to_owned()
            }
            Decision::Stop(StopReason::CouldApplyTwice) if self.nature == Nature::Counter => {
                "Counting up is never tried again, so that nothing is counted twice.".to_owned()
            }
            Decision::Stop(StopReason::CouldApplyTwice) => {
                "This may have gone through. Another try could apply it twice, so none was made.".to_owned()
            }
            Decision::Stop(StopReason::Preview) => "A preview makes one try only.".to_owned(),
            Decision::Stop(StopReason::Fallback) => "A fallback step gets one try only.".to_owned(),
            Decision::Stop(StopReason::RetriesOff) => format!("{safe}, but this step is set to “Do not retry”."),
            Decision::Stop(StopReason::NoTriesLeft) => format!("{safe}, but this step has no tries left."),
            Decision::Stop(StopReason::OutOfTime { wait }) => format!(
                "{safe}, but after a wait of {} it would start past the run's time limit.",
                words::duration(wait)
            ),
        }
    }
}

/// "Succeeded", "Succeeded on try 3", "Failed" or "Failed after 4 tries".
pub fn summary(succeeded: bool, tries: usize) -> String {
    match (succeeded, tries) {
        (true, 0 | 1) => "Succeeded".to_owned(),
        (true, tries) => format!("Succeeded on try {tries}"),
        (false, 0 | 1) => "Failed".to_owned(),
        (false, tries) => format!("Failed after {tries} tries"),
    }
}
