//! How a run comes to be an engine's.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::BoxFuture;
use parking_lot::Mutex;

use super::progress::Tally;
use crate::cluster::{self, Cluster};
use crate::prelude::*;
use crate::tables::events::{self, CompressedEvent};
use crate::tables::runs::{self, Selection};
use crate::tables::turns;

/// A run that this engine now owns, with what it needs to go on.
#[derive(Debug, Clone)]
pub struct Claimed {
    pub id: Uuid,
    pub workflow: String,
    pub version: u32,
    pub origin: OriginKind,
    pub chain: Uuid,
    pub pass: Uuid,
    pub event_id: Uuid,
    pub depth: u32,
    pub selection: Option<Selection>,
    pub supplied: Vec<Supplied>,
    /// How often an engine has found it abandoned, and set out to close it.
    pub closings: u32,
    /// How many event retries its pass has had, this run included.
    pub event_retries: u32,
    pub cancel_requested: bool,
    /// Its workflow was watching, so it must send nothing.
    pub only_watched: bool,
    /// Set for late work, which writes only by a picture of its record that is newer than this.
    pub late_since: Option<DateTime<Utc>>,
    /// When a person began it, who was shown how its record stood.
    pub seen_at: Option<DateTime<Utc>>,
    /// Set if its event may be an earlier one, brought up to date.
    pub first_event: Option<Uuid>,
    /// When it last joined a line.
    pub awaited_since: Option<DateTime<Utc>>,
    /// How many rows it has from before it was parked.
    pub rows: u32,
    pub tally: Tally,
    /// The size of its event once that is unpacked.
    pub event_bytes: usize,
    /// A large one is not read before its run has room for it.
    pub event: Option<CompressedEvent>,
}

impl Claimed {
    /// A run of which nothing is stored, or nothing can be read.
    pub fn blank(id: Uuid, workflow: &str, version: u32) -> Self {
        Self {
            id,
            workflow: workflow.to_owned(),
            version,
            origin: OriginKind::Manual,
            chain: id,
            pass: id,
            event_id: id,
            depth: 0,
            selection: None,
            supplied: Vec::new(),
            closings: 0,
            event_retries: 0,
            cancel_requested: false,
            only_watched: false,
            late_since: None,
            seen_at: None,
            first_event: None,
            awaited_since: None,
            rows: 0,
            tally: Tally::default(),
            event_bytes: 0,
            event: None,
        }
    }
}

/// A small event comes along, which spares each run a read of its own. Of a large one comes the part that says how
/// long it is.
macro_rules! claimed_columns {
    () => {
        "*, (SELECT COALESCE(MAX(position) + 1, 0) FROM steps WHERE steps.run = runs.id) AS row_count,
         (SELECT topic FROM events WHERE id = runs.event) AS topic,
         (SELECT record FROM events WHERE id = runs.event) AS record,
         (SELECT received_at FROM events WHERE id = runs.event) AS received_at,
         (SELECT next_serial FROM events WHERE id = runs.event) AS next_serial,
         (SELECT CASE WHEN OCTET_LENGTH(body) <= 65536 THEN body ELSE SUBSTR(body, 1, 18) END
          FROM events WHERE id = runs.event) AS body"
    };
}

/// `$1` names the claim, `$2` is the engine and `$3` the time. A run that has been queued for five minutes is late,
/// unless it is a manual execution's.
macro_rules! claiming {
    ($condition:literal) => {
        concat!(
            "UPDATE runs SET status = 'running', claim = $1, owner = $2, due_at = NULL, awaits = NULL, awaited = NULL,
                 late_since = COALESCE(late_since, CASE WHEN status = 'queued' AND due_at + 300000000 <= $3
                     AND (origin <> 'manual' OR job IS NULL) THEN due_at + 300000000 END),
                 started_at = COALESCE(started_at, $3) WHERE ",
            $condition,
            " RETURNING ",
            claimed_columns!()
        )
    };
}

/// Claims runs for this engine.
#[derive(Clone)]
pub struct ClaimStore {
    pub(crate) db: Arc<Db>,
    pub(crate) cluster: Cluster,
    /// Claims whose commit reported a failure, and may have gone through all the same.
    pub(crate) failed_claims: Arc<Mutex<HashSet<Uuid>>>,
}

impl ClaimStore {
    /// Takes up to `most` of a workflow's due runs, longest due first, and no more than `admit` finds room for.
    pub async fn claim_due<Room: Send + 'static>(
        &self,
        now: DateTime<Utc>,
        (workflow, mut most): (String, usize),
        mut admit: impl FnMut(&Claimed) -> Option<Room> + Send + 'static,
    ) -> Result<Vec<(Claimed, Room)>> {
        let owner = self.cluster.engine;
        self.claim(move |tx, claim| {
            async move {
                let takes_turns =
                    sql::query_scalar("SELECT one_at_a_time FROM workflows WHERE id = $1 AND state <> 'paused'");
                let Some(takes_turns) = takes_turns.bind(&workflow).fetch_optional(&mut *tx).await? else {
                    return Ok(Vec::new());
                };
                loop {
                    if takes_turns {
                        turns::line_up(tx, &workflow, now, most as u32).await?;
                    }
                    let query = sql::query(claiming!(
                        "id IN (SELECT id FROM runs WHERE workflow = $4 AND due_at IS NOT NULL AND due_at <= $3
                                ORDER BY due_at, number LIMIT $5)"
                    ));
                    let runs = claimed_by(tx, query.bind((claim, owner, now, &workflow, most as u32))).await?;
                    let rooms: Vec<_> = runs.iter().map_while(&mut admit).collect();
                    if rooms.len() == runs.len() {
                        return Ok(runs.into_iter().zip(rooms).collect());
                    }
                    tx.script("ROLLBACK TO transition").await?;
                    most = rooms.len();
                }
            }
            .boxed()
        })
        .await
    }

    /// Takes the running runs that nobody is walking: those of an engine that is gone, and those of a claim of this
    /// engine's that was committed though it seemed to fail. They may be ended, and never continued.
    pub async fn claim_abandoned(&self) -> Result<Vec<Uuid>> {
        let owner = self.cluster.engine;
        let others = sql::query_scalar("SELECT DISTINCT owner FROM runs WHERE status = 'running' AND owner <> $1");
        let gone = self.cluster.gone_of(others.bind(owner).fetch_all(&self.db.readers).await?).await?;
        let (failed_claims, longest_silence) =
            (self.failed_claims.lock().clone(), self.cluster.settings().longest_silence);
        let mut abandoned = Vec::new();
        for id in gone.into_iter().chain(failed_claims) {
            let taken = self.claim(move |tx, claim| {
                async move {
                    if cluster::is_alive(tx, id, longest_silence).await? {
                        return Ok(Vec::new());
                    }
                    let query = sql::query_scalar::<Uuid>(
                        "UPDATE runs SET claim = $1, owner = $2, closings = closings + 1
                         WHERE status = 'running' AND (owner = $3 OR claim = $3) RETURNING id",
                    );
                    Ok(query.bind((claim, owner, id)).fetch_all(tx).await?)
                }
                .boxed()
            });
            match taken.await {
                Ok(runs) => abandoned.extend(runs),
                Err(error) if abandoned.is_empty() => return Err(error),
                Err(_) => break,
            }
            self.failed_claims.lock().remove(&id);
        }
        Ok(abandoned)
    }

    /// Reads afresh a run that this engine owns.
    pub async fn reread(&self, run: Uuid) -> Result<Option<Claimed>> {
        let owner = self.cluster.engine;
        let query = sql::query(concat!(
            "SELECT ",
            claimed_columns!(),
            " FROM runs WHERE id = $1 AND status = 'running' AND owner = $2"
        ));
        // As a transition, so that it comes after any commit that is in doubt.
        Ok(self.db.write(move |tx| claimed_by(tx, query.bind((run, owner))).boxed()).await?.pop())
    }

    /// Marks an unfinished run as one to cancel. A queued or waiting one is claimed too, to be ended now.
    pub async fn request_cancel(&self, now: DateTime<Utc>, run: Uuid) -> Result<Option<Claimed>> {
        let owner = self.cluster.engine;
        self.db
            .execute(sql::query("UPDATE runs SET cancel_requested = TRUE WHERE id = $1 AND ended_at IS NULL").bind(run))
            .await?;
        let query = sql::query(claiming!("id = $4 AND status IN ('queued', 'waiting')"));
        let parked = self.claim(move |tx, claim| claimed_by(tx, query.bind((claim, owner, now, run))).boxed());
        Ok(parked.await?.pop())
    }

    /// This engine's runs that someone has asked to cancel.
    pub async fn cancels_for(&self) -> Result<Vec<Uuid>> {
        let query =
            sql::query_scalar("SELECT id FROM runs WHERE status = 'running' AND owner = $1 AND cancel_requested");
        Ok(query.bind(self.cluster.engine).fetch_all(&self.db.readers).await?)
    }

    /// Gives the transition an id to mark its runs with.
    async fn claim<T, F>(&self, transition: F) -> Result<T>
    where
        T: Send + 'static,
        F: for<'t> FnOnce(&'t mut Tx, Uuid) -> BoxFuture<'t, Result<T>> + Send + 'static,
    {
        let id = Uuid::now_v7();
        let claimed = self.db.write(move |tx| transition(tx, id)).await;
        if let Err(Error::NotRecorded(_)) = claimed {
            self.failed_claims.lock().insert(id);
        }
        claimed
    }
}

async fn claimed_by(tx: &mut Tx, query: Statement) -> Result<Vec<Claimed>> {
    query.fetch_all(tx).await?.iter().map(claimed).collect()
}

fn claimed(row: &DbRow) -> Result<Claimed> {
    let body: Option<&[u8]> = row.try_get("body")?;
    Ok(read_row!(row => Claimed {
            id, workflow, version, origin as word, chain, pass, event_id from "event", depth, selection as maybe_json,
            closings, event_retries, cancel_requested, only_watched, late_since as maybe_time, seen_at as maybe_time, first_event,
        awaited_since as maybe_time, rows from "row_count";
            supplied: row.maybe_json("supplied")?.unwrap_or_default(),
            event_bytes: body.and_then(events::unpacked_size).unwrap_or_default(),
            event: body.filter(|body| events::is_whole(body)).map(|_| CompressedEvent::of(row)).transpose()?,
            tally: Tally {
                time_used: Duration::from_micros(row.try_get("time_used")?),
                most_tries: row.try_get("most_tries")?,
                retry_wanted: row.try_get("retry_wanted")?,
                fallback_owed: row.try_get("fallback_owed")?,
                summary: row.try_get("summary")?,
                failure: runs::failure(row)?,
    set_aside: row.maybe_word("set_aside")?,
            },
        }))
}
