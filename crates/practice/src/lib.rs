//! The practice shop: a store, a CRM, a warehouse, a chat, a sheet and a mailbox on loopback, with switches that make them misbehave, and
//! example workflows that a real engine runs against them.

#![recursion_limit = "512"]

mod admin;
mod catalog;
mod crm;
mod mailbox;
mod mood;
mod opening;
mod order;
mod outage;
mod practice;
mod prelude;
mod sale;
mod services;
mod shipping;
mod staff;
mod store;
mod warehouse;
mod webhook;

pub use admin::{Email, Plan, Tally, Ways};
pub use crm::CrmRecord;
pub use mailbox::Mail;
pub use mood::Mood;
pub use order::OrderChange;
pub use practice::{Practice, PracticeState, Service};
pub use sale::{Currency, Payment, Risk, Sale, Terms};
pub use services::{Chat, ChatMessage, Sheets};
pub use store::{Store, StoreOrder};
pub use warehouse::Shipment;
pub use webhook::sign;
