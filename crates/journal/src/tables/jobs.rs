//! What a job is to do.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// What a job does with each item.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
pub enum JobTask {
    Retry(RetryTask),
    Start {
        workflow: String,
    },
    /// Like `Start`, for events that the workflow has missed.
    CatchUp {
        workflow: String,
    },
    Cancel,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RetryTask {
    pub mode: RetryMode,
    pub version: VersionChoice,
    pub steps: Option<Vec<String>>,
    #[serde(default)]
    pub event: EventChoice,
}

/// Pauses the jobs that are starting runs of this workflow.
pub(crate) async fn pause_starts_of(tx: &mut Tx, workflow: &str) -> Result<()> {
    let start = json(&JobTask::Start { workflow: workflow.to_owned() })?;
    let catch_up = json(&JobTask::CatchUp { workflow: workflow.to_owned() })?;
    let query = sql::query("UPDATE jobs SET status = 'paused' WHERE status = 'running' AND task IN ($1, $2)");
    Ok(query.bind((start, catch_up)).execute(tx).await.map(drop)?)
}
