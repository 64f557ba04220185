//! Slack, Google Sheets, Klaviyo, Discord and Twilio. Each is one module, which knows its failures, its pace, and how
//! to settle a lost answer. The `service` step hands its fields to one of their actions.

mod catalogue;
mod chat;
mod discord;
mod form;
mod klaviyo;
mod likeness;
mod link;
mod prelude;
mod service;
mod sheets;
mod slack;
mod step;
mod twilio;

pub use catalogue::{actions, options, service_of, usual_limits};
pub use discord::Discord;
pub use klaviyo::Klaviyo;
pub use sheets::Sheets;
pub use slack::Slack;
pub use twilio::Twilio;
