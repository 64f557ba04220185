//! Reading the history.

pub(crate) mod chart;
pub(crate) mod filter;
pub(crate) mod runs;
pub(crate) mod search;
pub(crate) mod track_record;
