//! What the types are declared with.

pub(crate) use std::time::Duration;

pub(crate) use chrono::{DateTime, Utc};
pub(crate) use reprise_macros::wire;
pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use serde_json::Value;
pub(crate) use utoipa::ToSchema;
pub(crate) use uuid::Uuid;
