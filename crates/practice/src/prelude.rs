//! The vocabulary of every stand-in.

pub(crate) use std::sync::Arc;

pub(crate) use chrono::{DateTime, TimeDelta, Utc};
pub(crate) use parking_lot::Mutex;
pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use serde_json::{Value, json};
pub(crate) use specta::Type;
pub(crate) use uuid::Uuid;
