//! The practice shop: a store, a CRM and a mailbox on loopback, with switches that make them misbehave, and
//! example workflows that a real engine runs against them.

#![recursion_limit = "256"]

mod admin;
mod catalog;
mod crm;
mod mailbox;
mod mood;
mod opening;
mod order;
mod practice;
mod prelude;
mod store;
mod webhook;

pub use admin::{Plan, Tally, Ways};
pub use crm::CrmRecord;
pub use mailbox::Mail;
pub use mood::Mood;
pub use practice::{Practice, PracticeState, Service};
pub use store::{Store, StoreOrder};
pub use webhook::sign;
