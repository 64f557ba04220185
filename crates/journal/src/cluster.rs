//! Engines that share a journal, by way of graphile_worker. Its heartbeats and its sweep say which engines are alive.

use std::time::{Duration, Instant, SystemTime};

use graphile_worker::Schema;
use graphile_worker::sql::worker_heartbeat::active::list_active_workers;
use graphile_worker::sql::worker_heartbeat::registration::{worker_deregister, worker_heartbeat};
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::db::graphile::{JOBS_AT_ONCE, Starter, worker};
use crate::db::{JournalSettings, postgres};
use crate::prelude::*;

/// One more is for listening. With no others, jobs that hang leave none to answer, and that is noticed.
const WORKER_CONNECTIONS: u32 = JOBS_AT_ONCE as u32 + 1;
const LONGEST_STOP: Duration = Duration::from_secs(10);

/// This engine's own heartbeats. What silenced it may have silenced the others, who get as long again to come back.
#[derive(Default)]
struct Pulse {
    longest_silence: Duration,
    last: Option<Instant>,
    back_since: Option<Instant>,
    /// When the last heartbeat that went through was sent. One clock stops while a machine sleeps, and the other can
    /// be set, so both count.
    lease_began: Option<(Instant, SystemTime)>,
    /// Goes up whenever the lease had run out before it was renewed.
    term: u64,
}

impl Pulse {
    /// How long this engine may still send. The others wait half as long again before they take it for dead.
    fn lease_left(&self) -> Option<Duration> {
        let (instant, time) = self.lease_began?;
        (self.longest_silence * 2 / 3).checked_sub(instant.elapsed().max(time.elapsed().unwrap_or_default()))
    }

    fn beat(&mut self, sent_at: (Instant, SystemTime), now: Instant) {
        self.term += u64::from(self.lease_left().is_none());
        self.lease_began = Some(sent_at);
        if self.has_a_gap(now) {
            self.back_since = Some(now);
        }
        self.last = Some(now);
    }

    fn has_a_gap(&self, now: Instant) -> bool {
        self.last.is_some_and(|last| now - last > self.longest_silence / 2)
    }

    fn is_steady(&self, now: Instant) -> bool {
        !self.has_a_gap(now) && self.back_since.is_none_or(|since| now - since > self.longest_silence)
    }
}

/// The right to send, for as long as the term in which it was taken lasts.
pub(crate) struct Lease {
    pulse: Arc<Mutex<Pulse>>,
    term: u64,
}

impl Lease {
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.pulse.lock()).filter(|pulse| pulse.term == self.term)?.lease_left()
    }
}

/// This engine among the others. With a file for a journal it is alone, and none of this does anything.
#[derive(Clone)]
pub struct Cluster {
    /// Marks the runs that this engine is walking. It is new at every start.
    pub(crate) engine: Uuid,
    readers: Pool,
    settings: JournalSettings,
    pulse: Arc<Mutex<Pulse>>,
}

impl Cluster {
    pub(crate) fn new(readers: Pool, settings: JournalSettings) -> Self {
        let pulse = Pulse { longest_silence: settings.longest_silence, ..Pulse::default() };
        Self { engine: Uuid::now_v7(), readers, settings, pulse: Arc::new(pulse.into()) }
    }

    pub fn settings(&self) -> JournalSettings {
        self.settings
    }

    /// Whether other engines may be using it too.
    pub fn is_shared(&self) -> bool {
        self.readers.is_postgres()
    }

    /// Takes jobs until `stop`, or until the database fails.
    pub async fn work_on_queue(&self, starter: Starter, stop: CancellationToken) -> Result<()> {
        let Pool::Postgres(readers) = &self.readers else { return Ok(()) };
        // The worker waits for the database without a limit, so it is replaced along with its connections.
        let (pool, stop) = (postgres::pool(WORKER_CONNECTIONS, &readers.connect_options()), stop.child_token());
        let _ends_its_tasks = stop.clone().drop_guard();
        let work = async {
            let options = worker(&pool, self.settings).add_extension(starter);
            let worker = options.shutdown_signal(stop.clone().cancelled_owned()).init();
            in_time(worker).await?.run().await.map_err(Error::queue)
        };
        tokio::select! {
            ended = work => ended,
            error = postgres::until_silent(&pool) => Err(Error::queue(error)),
            () = stop.cancelled().then(|()| tokio::time::sleep(LONGEST_STOP)) => Ok(()),
        }
    }

    /// An engine beats under its own id, because its worker is replaced after any error while its runs go on.
    pub async fn heartbeat(&self) -> Result<()> {
        let Pool::Postgres(pool) = &self.readers else { return Ok(()) };
        let sent_at = (Instant::now(), SystemTime::now());
        in_time(worker_heartbeat(pool, Schema::default(), &self.engine.to_string(), None)).await?;
        self.pulse.lock().beat(sent_at, Instant::now());
        Ok(())
    }

    pub async fn sign_off(&self) -> Result<()> {
        let Pool::Postgres(pool) = &self.readers else { return Ok(()) };
        in_time(worker_deregister(pool, Schema::default(), &self.engine.to_string())).await
    }

    /// Those of these other engines that are not alive. A file is held by one engine at a time.
    pub(crate) async fn gone_of(&self, mut others: Vec<Uuid>) -> Result<Vec<Uuid>> {
        if let Pool::Postgres(pool) = &self.readers
            && !others.is_empty()
        {
            let unswept = in_time(list_active_workers(pool, Schema::default(), self.settings.longest_silence)).await?;
            let may_judge = self.pulse.lock().is_steady(Instant::now());
            others.retain(|engine| may_judge && !unswept.iter().any(|worker| worker.worker_id == engine.to_string()));
        }
        Ok(others)
    }

    /// Renews it first if it has run out.
    pub(crate) async fn lease(&self) -> Result<Option<Lease>> {
        if self.is_shared() && self.pulse.lock().lease_left().is_none() {
            self.heartbeat().await?;
        }
        Ok(self.is_shared().then(|| Lease { pulse: self.pulse.clone(), term: self.pulse.lock().term }))
    }
}

/// Asked in the commit that takes over an engine's runs: it may have come back since it was seen to be gone.
pub(crate) async fn is_alive(tx: &mut Tx, engine: Uuid, longest_silence: Duration) -> Result<bool> {
    let Tx::Postgres(connection) = tx else { return Ok(false) };
    let workers =
        list_active_workers(&mut **connection, Schema::default(), longest_silence).await.map_err(Error::queue)?;
    Ok(workers.iter().any(|worker| worker.worker_id == engine.to_string()))
}

async fn in_time<T>(work: impl Future<Output = std::result::Result<T, impl ToString>>) -> Result<T> {
    sql::in_time(true, work.map(Ok)).await?.map_err(Error::queue)
}
