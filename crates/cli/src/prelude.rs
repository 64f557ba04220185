//! What a command, or a view of its answer, is written with.

pub(crate) use std::path::{Path, PathBuf};
pub(crate) use std::process::ExitCode;

pub(crate) use reprise_client::Client;
pub(crate) use reprise_model::*;
pub(crate) use serde_json::json;
pub(crate) use uuid::Uuid;

pub(crate) use crate::error::{Error, Result, exit_code};
pub(crate) use crate::output::{self, Output, Text};
pub(crate) use crate::remote::{Listing, Remote};
