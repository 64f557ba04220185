//! graphile_worker's queue. A job says that a workflow has a run due, at least once; the claim makes that at most once.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use futures::future::BoxFuture;
use graphile_worker::sql::add_job::single::add_job;
use graphile_worker::{IntoTaskHandlerResult, JobSpec, Schema, TaskHandler, Worker, WorkerContext, WorkerOptions};
use serde::{Deserialize, Serialize};
use sqlx::PgPool;

use super::database::JournalSettings;
use super::sql::Connection as Tx;
use crate::{Error, Result};

/// A job only claims runs, so it is soon done. Every one of these asks the database whenever a job is added.
pub(crate) const JOBS_AT_ONCE: usize = 2;

#[derive(Serialize, Deserialize)]
struct RunDue {
    workflow: String,
}

/// Starts a workflow's due runs.
#[derive(Clone)]
pub struct Starter(pub Arc<dyn Fn(String) -> BoxFuture<'static, std::result::Result<(), String>> + Send + Sync>);

impl fmt::Debug for Starter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Starter")
    }
}

impl TaskHandler for RunDue {
    const IDENTIFIER: &'static str = "run_due";

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        match context.get_ext::<Starter>().cloned() {
            Some(Starter(start)) => start(self.workflow).await,
            None => Err("This worker cannot start runs.".to_owned()),
        }
    }
}

pub(crate) fn worker(pool: &PgPool, settings: JournalSettings) -> WorkerOptions {
    Worker::options()
        .pg_pool(pool.clone())
        .define_job::<RunDue>()
        .concurrency(JOBS_AT_ONCE)
        .listen_os_shutdown_signals(false)
        .heartbeat_interval(settings.heartbeat())
        .sweep_interval(settings.heartbeat())
        .sweep_threshold(settings.longest_silence)
        .recovery_delay(Duration::ZERO)
}

/// Creates the queue's tables, or brings them up to date.
pub(crate) async fn install(pool: &PgPool) -> Result<()> {
    // Of two engines that create the schema at once, one fails, and then finds it there.
    let install = || worker(pool, JournalSettings::default()).init();
    if install().await.is_err() {
        install().await.map_err(Error::queue)?;
    }
    Ok(())
}

/// Adds the job in the transaction that makes a run due.
pub(crate) async fn announce(tx: &mut Tx, workflow: &str, due_in: Duration) -> Result<()> {
    let Tx::Postgres(connection) = tx else { return Ok(()) };
    let spec = JobSpec { run_at: (!due_in.is_zero()).then(|| Utc::now() + due_in), ..JobSpec::default() };
    let job = serde_json::to_value(RunDue { workflow: workflow.to_owned() }).map_err(Error::queue)?;
    add_job(&mut **connection, Schema::default(), RunDue::IDENTIFIER, job, spec, false)
        .await
        .map(drop)
        .map_err(Error::queue)
}
