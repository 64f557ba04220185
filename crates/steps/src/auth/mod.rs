//! Logins. Each is fetched when a try needs it, and is no part of what a row keeps.

mod kinds;
pub mod oauth;
mod tokens;
mod web;

pub use tokens::{Granted, Token, Tokens};
pub use web::{WebLogin, base_address, basic};
