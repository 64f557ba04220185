//! All that is about Shopify and needs no journal. As in a step, nothing here is tried twice.

pub mod actions;
mod client;
pub mod connection;
pub mod feeds;
mod kinds;
mod prelude;
pub mod records;
mod samples;
pub mod scopes;
pub mod topics;
mod values;

pub use samples::Sample;
