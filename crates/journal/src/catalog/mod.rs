//! What people set up.

pub(crate) mod connections;
pub(crate) mod drafts;
pub(crate) mod team;
pub(crate) mod triggers;
pub(crate) mod workflows;
