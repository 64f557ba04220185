//! What a transition needs to itself on PostgreSQL. On SQLite there is one writer, and none of this matters.
//!
//! A transition that names no lock runs alone: it closes the *gate*, which all others hold open while they run. So it
//! can check and then act without a thought for them. One that names its locks runs beside those that name others.
//! All are taken before its first statement, and in one order, so that they cannot deadlock.

use uuid::Uuid;

#[derive(Clone, Copy)]
pub(crate) enum Lock<'a> {
    Run(Uuid),
    /// By its key without the shop, as a claim looks at the records of all shops.
    Operation(&'a str),
    /// The reviews of one write.
    Write(&'a str),
    /// A record's line, or a destination's line with its pace and its outage.
    Line(&'a str),
    Job(Uuid),
    /// A shop's feeds, and those of its events that need more than storing.
    Intake(&'a str),
    /// All that is written to one small table.
    Table(&'static str),
}

impl Lock<'_> {
    /// The same in every engine. Two locks that happen to share one only wait for each other.
    fn number(self) -> i64 {
        let (kind, name) = match &self {
            Self::Run(id) => (1, &id.as_bytes()[..]),
            Self::Operation(key) => (2, key.as_bytes()),
            Self::Write(id) => (3, id.as_bytes()),
            Self::Line(name) => (4, name.as_bytes()),
            Self::Job(id) => (5, &id.as_bytes()[..]),
            Self::Intake(shop) => (6, shop.as_bytes()),
            Self::Table(name) => (7, name.as_bytes()),
        };
        Uuid::new_v5(&Uuid::from_u128(kind), name).as_u64_pair().0.cast_signed()
    }
}

/// Sorted numbers of advisory locks. With none, the transition runs alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Locks(Vec<i64>);

impl Locks {
    pub fn numbers(&self) -> &[i64] {
        &self.0
    }
}

impl<'a> FromIterator<Lock<'a>> for Locks {
    fn from_iter<I: IntoIterator<Item = Lock<'a>>>(locks: I) -> Self {
        let mut numbers: Vec<_> = locks.into_iter().map(Lock::number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        Self(numbers)
    }
}

impl From<Lock<'_>> for Locks {
    fn from(lock: Lock<'_>) -> Self {
        Self(vec![lock.number()])
    }
}
