//! How a try failed, and whether making it again could apply something twice.

use crate::prelude::*;

/// Every failed try has exactly one class.
#[wire]
pub enum Class {
    /// Provably nothing ran.
    NotExecuted,
    /// It may have run.
    Unknown,
    /// The same answer would come again.
    Permanent,
}

impl Class {
    pub fn label(self) -> &'static str {
        match self {
            Self::NotExecuted => "Not executed",
            Self::Unknown => "Unknown",
            Self::Permanent => "Permanent",
        }
    }
}

/// What doing a step a second time would do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    /// Changes nothing.
    Read,
    /// A write whose second time leaves things as the first did, such as a PUT.
    Idempotent,
    /// A write that carries a key by which the destination removes the duplicate.
    Keyed,
    /// A write that would be applied twice.
    Write,
    /// A write that is never tried again automatically, whatever the class: counting up.
    Counter,
}

impl Nature {
    pub fn writes(self) -> bool {
        self != Self::Read
    }

    /// The rule behind the whole product: may a try that failed like this be made again?
    pub fn may_repeat_after(self, class: Class) -> bool {
        match class {
            Class::NotExecuted => self != Self::Counter,
            Class::Unknown => matches!(self, Self::Read | Self::Idempotent | Self::Keyed),
            Class::Permanent => false,
        }
    }
}

/// How much of a write was applied, as far as is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    No,
    Maybe,
    /// Some of it for certain, and not all.
    Partly,
    /// All of it, though its result is missing.
    Yes,
}

/// What a failure that may pass says of the destination as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// It may be down.
    Trouble,
    /// It answered 429.
    TooFast,
    /// It is up, and the failure is about this request alone.
    Nothing,
}

/// One try that did not work.
#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    pub class: Class,
    pub message: String,
    /// A second fact beside the class: a permanent failure can come after half of the work.
    pub applied: Extent,
    /// The other side may have taken away what was sent, so a second one would add to it and not replace it.
    pub was_taken_away: bool,
    /// The other side says that nothing was applied under the idempotency key, and that nothing will be.
    pub spent_its_key: bool,
    /// The record that the step is about does not exist.
    pub found_no_record: bool,
    /// A wait that the other side asked for.
    pub named_wait: Option<Duration>,
    pub sign: Sign,
}

impl Failure {
    pub fn new(class: Class, message: impl Into<String>) -> Self {
        let applied = if class == Class::Unknown { Extent::Maybe } else { Extent::No };
        Self {
            class,
            message: message.into(),
            applied,
            was_taken_away: false,
            spent_its_key: false,
            found_no_record: false,
            named_wait: None,
            sign: if class == Class::Permanent { Sign::Nothing } else { Sign::Trouble },
        }
    }

    pub fn not_executed(message: impl Into<String>) -> Self {
        Self::new(Class::NotExecuted, message)
    }

    pub fn unknown(message: impl Into<String>) -> Self {
        Self::new(Class::Unknown, message)
    }

    pub fn permanent(message: impl Into<String>) -> Self {
        Self::new(Class::Permanent, message)
    }

    /// The same failure when so much went through before it, after which "not executed" is no longer true.
    pub fn after_applying(self, extent: Extent) -> Self {
        let class = if self.class == Class::NotExecuted && extent != Extent::No { Class::Unknown } else { self.class };
        let spent_its_key = self.spent_its_key && extent == Extent::No;
        Self { class, applied: self.applied.max(extent), spent_its_key, ..self }
    }

    pub fn may_have_applied(&self) -> bool {
        self.applied != Extent::No
    }

    /// The same failure when it came before anything was written.
    pub fn before_applying(self) -> Self {
        Self { applied: Extent::No, ..self }
    }

    /// The same failure from a destination that is otherwise well.
    pub fn of_this_request(self) -> Self {
        Self { sign: Sign::Nothing, ..self }
    }

    pub fn with_named_wait(self, named_wait: Option<Duration>) -> Self {
        Self { named_wait, ..self }
    }
}
