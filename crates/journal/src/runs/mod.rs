//! What a run goes through.

pub(crate) mod chains;
pub(crate) mod claims;
pub(crate) mod cluster;
pub(crate) mod key_values;
pub(crate) mod operation_claims;
pub(crate) mod operations;
pub(crate) mod past;
pub(crate) mod payload;
pub(crate) mod permit;
pub(crate) mod progress;
pub(crate) mod queue;
pub(crate) mod rows;
