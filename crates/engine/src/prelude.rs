//! The vocabulary of every layer. A part's own dependencies, such as a store or another part, are imported by name.

pub(crate) use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
pub(crate) use std::sync::Arc;
pub(crate) use std::time::Duration;

pub(crate) use chrono::{DateTime, TimeDelta, Utc};
pub(crate) use reprise_model::*;
pub(crate) use serde_json::{Map, Value, json};
pub(crate) use tokio_util::sync::CancellationToken;
pub(crate) use uuid::Uuid;

pub(crate) use crate::{Error, Result};
