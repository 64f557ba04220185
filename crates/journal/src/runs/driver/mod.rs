//! The hot transitions, written for each database. The engine's suites and the simulation run on both.

mod postgres;
mod sqlite;

use async_trait::async_trait;

use self::postgres::Postgres;
use self::sqlite::Sqlite;
use super::claimed::{Claimed, Rooms, Taken};
use super::delivery::Webhook;
use super::progress::Progress;
use super::release::Ending;
use crate::prelude::*;

/// Asks for up to `most` of a workflow's runs that are due by `now`.
pub(crate) struct DueRuns {
    pub claim: Uuid,
    pub now: DateTime<Utc>,
    pub workflow: String,
    pub most: u32,
}

#[async_trait]
pub(crate) trait Driver: Send + Sync {
    /// Stores the event and makes its runs. It may claim one at once if there is room, the run's turn is free, and no
    /// run of its workflow is due. Such a claim has the event's id.
    async fn deliver(&self, webhook: Webhook, rooms: Rooms) -> Result<Vec<Taken>>;

    /// Longest due first, and up to the first that there is no room for.
    async fn claim_due(&self, due: DueRuns, rooms: Rooms) -> Result<Vec<Taken>>;

    /// With an ending, it also lets go of the run.
    async fn record(&self, progress: Progress, ending: Option<Ending>) -> Result<()>;

    /// Whether this engine is to take the workflow's due runs without being told by the queue.
    fn works_off(&self, workflow: &str) -> bool;
}

pub(crate) fn driver(db: Arc<Db>, engine: Uuid) -> Arc<dyn Driver> {
    match db.writer.server().cloned() {
        Some(server) => Arc::new(Postgres::start(db, &server, engine)),
        None => Arc::new(Sqlite { db, engine }),
    }
}

/// Returns those from the first on that there is room for.
fn admit(runs: Vec<Claimed>, rooms: &Rooms) -> Vec<Taken> {
    runs.into_iter().map_while(|run| rooms(&run.workflow, run.event_bytes).map(|room| (run, room))).collect()
}
