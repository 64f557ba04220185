//! How events get in.

pub(crate) mod deliveries;
pub(crate) mod events;
pub(crate) mod feeds;
pub(crate) mod idempotency;
pub(crate) mod marks;
pub(crate) mod shops;
