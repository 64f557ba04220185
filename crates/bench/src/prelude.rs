//! What every benchmark and torture is written with.

pub(crate) use std::net::SocketAddr;
pub(crate) use std::time::Duration;

pub(crate) use anyhow::{Context, Result, ensure};
pub(crate) use bytes::Bytes;
pub(crate) use futures::future::try_join_all;
pub(crate) use reprise_model::{RunFilter, RunStatus};
pub(crate) use serde_json::{Value, json};
pub(crate) use tokio::time::{Instant, sleep};
