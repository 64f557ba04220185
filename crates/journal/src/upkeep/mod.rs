//! Keeping the journal sound.

pub(crate) mod backup;
pub(crate) mod clock_changes;
pub(crate) mod compaction;
pub(crate) mod copy;
pub(crate) mod health;
pub(crate) mod hold;
pub(crate) mod retention;
