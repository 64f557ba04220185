//! What most modules take from other crates.

pub(crate) use std::sync::Arc;
pub(crate) use std::time::Duration;

pub(crate) use chrono::{DateTime, Utc};
pub(crate) use reprise_model::*;
pub(crate) use serde_json::{Map, Value, json};
