//! The places that steps send to: how fast, and what happens while one is down.

mod destination;
pub mod outage;
pub mod pace;

pub use destination::*;
