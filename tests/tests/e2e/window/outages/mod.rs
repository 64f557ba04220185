//! Outages, orders that change meanwhile, and many runs or reviews dealt with at once.

mod destinations;
mod reviews;
mod stopping;
mod story;
