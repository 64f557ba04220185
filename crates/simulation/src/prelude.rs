//! The vocabulary of every module here.

pub(crate) use std::collections::HashMap;
pub(crate) use std::sync::Arc;
pub(crate) use std::time::Duration;

pub(crate) use anyhow::{Context, Result};
pub(crate) use parking_lot::Mutex;
pub(crate) use reprise_engine::Engine;
pub(crate) use reprise_model::*;
pub(crate) use serde_json::{Value, json};
pub(crate) use uuid::Uuid;
