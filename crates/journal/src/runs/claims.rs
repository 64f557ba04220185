//! How a run comes to be an engine's.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::claimed::{Claimed, LATE_AFTER, Rooms, Taken, claiming, read_claimed};
use super::delivery::Webhook;
use super::driver::{Driver, DueRuns};
use crate::cluster::{self, Cluster};
use crate::db::graphile;
use crate::prelude::*;

/// A statement that was given up can still reach the database, for as long as a network goes on trying.
const IN_DOUBT_FOR: Duration = Duration::from_secs(3_600);

/// A run that this engine owns, by the claim under which it does.
#[derive(Debug, Clone, Copy)]
pub struct Owned {
    pub run: Uuid,
    pub claim: Uuid,
}

/// Claims runs for this engine. A claim that is begun must be awaited to its end, or nobody walks its runs.
#[derive(Clone)]
pub struct ClaimStore {
    pub(crate) db: Arc<Db>,
    pub(crate) driver: Arc<dyn Driver>,
    pub(crate) cluster: Cluster,
    /// Claims whose commit reported a failure, and may have gone through all the same, with when it did.
    pub(crate) failed_claims: Arc<Mutex<HashMap<Uuid, Instant>>>,
}

impl ClaimStore {
    /// Records a delivery and makes a run of every workflow that waits for it, unless it is a duplicate: of an earlier
    /// webhook or, by its mark, of a polled event. Returns the runs that it has claimed at once. The others are queued.
    pub async fn deliver(&self, webhook: Webhook, rooms: Rooms) -> Result<Vec<Taken>> {
        self.claiming(webhook.event.id, self.driver.deliver(webhook, rooms)).await
    }

    /// Takes up to `most` of a workflow's due runs, longest due first, and no more than there is room for.
    pub async fn claim_due(
        &self,
        now: DateTime<Utc>,
        (workflow, most): (String, usize),
        rooms: Rooms,
    ) -> Result<Vec<Taken>> {
        let due = DueRuns { claim: Uuid::now_v7(), now, workflow, most: most as u32 };
        self.claiming(due.claim, self.driver.claim_due(due, rooms)).await
    }

    /// Whether this engine is to take the workflow's due runs without being told by the queue.
    pub fn works_off(&self, workflow: &str) -> bool {
        self.driver.works_off(workflow)
    }

    /// Takes the running runs that nobody is walking: those of an engine that is gone, and those of a claim of this
    /// engine's that was committed though it seemed to fail. They may be ended, and never continued.
    pub async fn claim_abandoned(&self) -> Result<Vec<Owned>> {
        let (engine, longest_silence) = (self.cluster.engine, self.cluster.settings().longest_silence);
        let running = sql::query_as("SELECT DISTINCT owner, claim FROM runs WHERE status = 'running'");
        let running: Vec<(Option<Uuid>, Option<Uuid>)> = running.fetch_all(&self.db.readers).await?;
        let others: HashSet<_> = running.iter().filter_map(|it| it.0).filter(|owner| *owner != engine).collect();
        let mut suspects = self.cluster.gone_of(others.into_iter().collect()).await?;
        suspects.sort_unstable();
        self.failed_claims.lock().retain(|claim, failed_at| {
            let went_through = running.contains(&(Some(engine), Some(*claim)));
            suspects.extend(went_through.then_some(*claim));
            went_through || failed_at.elapsed() < IN_DOUBT_FOR
        });
        let mut abandoned = Vec::new();
        for suspect in suspects {
            let claim = Uuid::now_v7();
            let taking = self.db.write(move |tx| take_over(tx, suspect, (claim, engine), longest_silence).boxed());
            match self.claiming(claim, taking).await {
                Ok(runs) => abandoned.extend(runs.into_iter().map(|run| Owned { run, claim })),
                Err(error) if abandoned.is_empty() => return Err(error),
                Err(_) => break,
            }
        }
        Ok(abandoned)
    }

    /// Reads afresh a run that this engine is to close. No commit of its walk that is still in doubt can follow this.
    pub async fn reread(&self, Owned { run, claim }: Owned) -> Result<Option<Claimed>> {
        let fence = sql::query("UPDATE runs SET claim = id WHERE id = $1 AND owner = $2 AND claim IN ($3, id)");
        if !self.db.execute(fence.bind((run, self.cluster.engine, claim))).await? {
            return Ok(None);
        }
        Ok(read_claimed(&self.db.readers, self.cluster.engine, run).await?.pop())
    }

    /// Marks an unfinished run as one to cancel. A queued or waiting one is claimed too, to be ended now.
    pub async fn request_cancel(&self, now: DateTime<Utc>, run: Uuid) -> Result<Option<Claimed>> {
        let mark = sql::query("UPDATE runs SET cancel_requested = TRUE WHERE id = $1 AND ended_at IS NULL");
        self.db.execute(mark.bind(run)).await?;
        let (claim, query) = (Uuid::now_v7(), sql::query(claiming!("id = $5 AND status IN ('queued', 'waiting')")));
        let engine = self.cluster.engine;
        let taking = async move |tx: &mut Tx| {
            query.bind((claim, engine, now, LATE_AFTER, run)).execute(&mut *tx).await?;
            read_claimed(tx, engine, claim).await
        };
        Ok(self.claiming(claim, self.db.write(move |tx| taking(tx).boxed())).await?.pop())
    }

    /// This engine's runs that someone has asked to cancel.
    pub async fn cancels_for(&self) -> Result<Vec<Uuid>> {
        let query =
            sql::query_scalar("SELECT id FROM runs WHERE status = 'running' AND owner = $1 AND cancel_requested");
        Ok(query.bind(self.cluster.engine).fetch_all(&self.db.readers).await?)
    }

    async fn claiming<T>(&self, claim: Uuid, transition: impl Future<Output = Result<T>>) -> Result<T> {
        let claimed = transition.await;
        if let Err(Error::NotRecorded(_)) = claimed {
            self.failed_claims.lock().insert(claim, Instant::now());
        }
        claimed
    }
}

/// The suspect is an engine or a claim. A run that was claimed along with its event is bound by that only once it has
/// recorded something. Until then it has sent nothing, and goes back to the queue.
async fn take_over(tx: &mut Tx, suspect: Uuid, taker: (Uuid, Uuid), longest_silence: Duration) -> Result<Vec<Uuid>> {
    if cluster::is_alive(tx, suspect, longest_silence).await? {
        return Ok(Vec::new());
    }
    let unbegun = sql::query_as::<(Uuid, String)>(
        "UPDATE runs SET status = 'queued', owner = NULL, claim = NULL, started_at = NULL, due_at = created_at
         WHERE status = 'running' AND (owner = $1 OR claim = $1) AND claim = event
           AND NOT EXISTS (SELECT 1 FROM steps WHERE run = runs.id) RETURNING id, workflow",
    );
    for (run, workflow) in unbegun.bind(suspect).fetch_all(&mut *tx).await? {
        sql::query("DELETE FROM turns WHERE run = $1 AND kind <> 'turn'").bind(run).execute(&mut *tx).await?;
        graphile::announce(tx, &workflow, Duration::ZERO).await?;
    }
    let begun = sql::query_scalar(
        "UPDATE runs SET claim = $1, owner = $2, closings = closings + 1
         WHERE status = 'running' AND (owner = $3 OR claim = $3) RETURNING id",
    );
    Ok(begun.bind(taker).bind(suspect).fetch_all(tx).await?)
}
