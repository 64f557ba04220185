//! The stand-ins for Slack and Google Sheets. Each is as strict as its maker's documents.

mod chat;
mod grid;
mod sheets;

pub use chat::{Chat, ChatMessage};
pub use sheets::Sheets;
