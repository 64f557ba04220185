//! The records that several jobs share, and their statements, which run in the caller's transaction.

pub(crate) mod alerts;
pub(crate) mod attention;
pub(crate) mod chains;
pub(crate) mod events;
pub(crate) mod jobs;
pub(crate) mod marks;
pub(crate) mod nudges;
pub(crate) mod operations;
pub(crate) mod packing;
pub(crate) mod payload;
pub(crate) mod reviews;
pub(crate) mod rows;
pub(crate) mod runs;
pub(crate) mod tallies;
pub(crate) mod turns;
pub(crate) mod unindexed;
