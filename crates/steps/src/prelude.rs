//! What kinds and transports alike take from other crates.

pub use std::sync::Arc;
pub use std::time::Duration;

pub use async_trait::async_trait;
pub use reprise_model::form::{Control, FormField, choice, connection, field, icons};
pub use reprise_model::*;
pub use serde::{Deserialize, Serialize};
pub use serde_json::{Map, Value, json};
