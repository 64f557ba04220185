//! Engines that share a journal, by way of graphile_worker. Its jobs say that a workflow has a run due, at least once;
//! the claim makes that at most once. Its heartbeats and its sweep say which engines are alive.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::Utc;
use futures::future::BoxFuture;
use graphile_worker::sql::add_job::single::add_job;
use graphile_worker::sql::worker_heartbeat::active::list_active_workers;
use graphile_worker::sql::worker_heartbeat::registration::{worker_deregister, worker_heartbeat};
use graphile_worker::{IntoTaskHandlerResult, JobSpec, Schema, TaskHandler, Worker, WorkerContext, WorkerOptions};
use serde::{Deserialize, Serialize};
use sqlx::PgPool;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::sql::Pool;
use crate::{Error, Journal, Result, Tx};

pub const HEARTBEAT: Duration = Duration::from_secs(2);
/// An engine that has been silent for this long is taken for dead.
const LONGEST_SILENCE: Duration = Duration::from_secs(15);
/// A job only claims runs, so it is soon done. Every one of these asks the database whenever a job is added.
const JOBS_AT_ONCE: usize = 2;

/// This engine's own heartbeats. What silenced it may have silenced the others, who get as long again to come back.
#[derive(Default)]
pub(crate) struct Pulse {
    last: Option<Instant>,
    back_since: Option<Instant>,
}

impl Pulse {
    fn beat(&mut self, now: Instant) {
        if self.has_a_gap(now) {
            self.back_since = Some(now);
        }
        self.last = Some(now);
    }

    fn has_a_gap(&self, now: Instant) -> bool {
        self.last.is_some_and(|last| now - last > LONGEST_SILENCE / 2)
    }

    fn is_steady(&self, now: Instant) -> bool {
        !self.has_a_gap(now) && self.back_since.is_none_or(|since| now - since > LONGEST_SILENCE)
    }
}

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

impl Journal {
    /// Whether other engines may be using it too.
    pub fn is_shared(&self) -> bool {
        self.readers.is_postgres()
    }

    /// Takes jobs until `stop`, or until the database fails.
    pub async fn work_on_queue(&self, starter: Starter, stop: CancellationToken) -> Result<()> {
        let Pool::Postgres(pool) = &self.readers else { return Ok(()) };
        let worker = worker(pool).add_extension(starter).shutdown_signal(stop.cancelled_owned()).init().await;
        worker.map_err(Error::queue)?.run().await.map_err(Error::queue)
    }

    /// An engine beats under its own id, because its worker is replaced after any error while its runs go on.
    pub async fn heartbeat(&self, engine: Uuid) -> Result<()> {
        let Pool::Postgres(pool) = &self.readers else { return Ok(()) };
        worker_heartbeat(pool, Schema::default(), &engine.to_string(), None).await.map_err(Error::queue)?;
        self.pulse.lock().beat(Instant::now());
        Ok(())
    }

    pub async fn sign_off(&self, engine: Uuid) -> Result<()> {
        let Pool::Postgres(pool) = &self.readers else { return Ok(()) };
        worker_deregister(pool, Schema::default(), &engine.to_string()).await.map_err(Error::queue)
    }

    /// Those of these other engines that are not alive. A file is held by one engine at a time.
    pub(crate) async fn gone_of(&self, mut others: Vec<Uuid>) -> Result<Vec<Uuid>> {
        if let Pool::Postgres(pool) = &self.readers
            && !others.is_empty()
        {
            let unswept = list_active_workers(pool, Schema::default(), LONGEST_SILENCE).await.map_err(Error::queue)?;
            let may_judge = self.pulse.lock().is_steady(Instant::now());
            others.retain(|engine| may_judge && !unswept.iter().any(|worker| worker.worker_id == engine.to_string()));
        }
        Ok(others)
    }
}

fn worker(pool: &PgPool) -> WorkerOptions {
    Worker::options()
        .pg_pool(pool.clone())
        .define_job::<RunDue>()
        .concurrency(JOBS_AT_ONCE)
        .listen_os_shutdown_signals(false)
        .heartbeat_interval(HEARTBEAT)
        .sweep_interval(HEARTBEAT)
        .sweep_threshold(LONGEST_SILENCE)
        .recovery_delay(Duration::ZERO)
}

/// Creates the queue's tables, or brings them up to date.
pub(crate) async fn install(pool: &PgPool) -> Result<()> {
    // Of two engines that create the schema at once, one fails, and then finds it there.
    if worker(pool).init().await.is_err() {
        worker(pool).init().await.map_err(Error::queue)?;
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
