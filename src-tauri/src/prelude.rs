//! The vocabulary of every module here.

pub(crate) use std::path::{Path, PathBuf};

pub(crate) use anyhow::{Context, anyhow};
pub(crate) use reprise_client::Client;
pub(crate) use reprise_macros::desktop_command;
pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use specta::Type;
pub(crate) use tauri::{AppHandle, Manager, State, Wry};
pub(crate) use uuid::Uuid;
