//! Every operation of the API. To add one, write a function under [`operation`] in any of these modules.

mod alerts;
mod connections;
mod destinations;
mod drafts;
mod editor;
mod feeds;
mod forms;
mod jobs;
mod privacy;
mod records;
mod recovery;
mod reviews;
mod runs;
mod server;
mod support;
mod team;
mod versions;
mod workflows;

#[cfg(feature = "server")]
use reprise_engine::{Engine, Result};
use reprise_macros::operation;
use reprise_model::*;
use uuid::Uuid;

#[cfg(feature = "server")]
use crate::server::extract::{Given, Upload, WorkflowFile};
#[cfg(feature = "server")]
use crate::server::{Download, JsonText};
