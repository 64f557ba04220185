//! Claims of due runs.

use super::{Postgres, number_in};
use crate::db::writer::{Batch, Done};
use crate::prelude::*;
use crate::runs::claimed::{LATE_AFTER, Rooms, Taken, read_claimed};
use crate::runs::driver::{DueRuns, admit};

pub(super) struct Claims {
    pub engine: Uuid,
}

impl Batch for Claims {
    type Request = DueRuns;
    /// The runs that were claimed or parked, as they stood before.
    type Outcome = Vec<DbRow>;

    async fn carry_out(&self, requests: &[DueRuns], tx: &mut Tx) -> Done<Vec<DbRow>> {
        let mut wanted = sql::Records::default();
        for DueRuns { claim, now, workflow, most } in requests {
            wanted.push("claim, at, workflow, most", sql::values((claim, now, workflow, most)));
        }
        // In one order, as each workflow's queue has a lock.
        let query = sql::query(
            "SELECT w.claim, c.*, txid_current() AS number
             FROM (SELECT * FROM json_to_recordset($3::JSON) w (claim UUID, at BIGINT, workflow TEXT, most BIGINT)
                   ORDER BY workflow OFFSET 0) w, claim_due($1, w.claim, w.at, $2, w.workflow, w.most) c",
        );
        let mut rows = query.bind((self.engine, LATE_AFTER, wanted)).fetch_all(tx).await?;
        let number = number_in(&rows)?;
        let is_of = |row: &DbRow, due: &DueRuns| row.try_get("claim").is_ok_and(|claim: Uuid| claim == due.claim);
        Ok((requests.iter().map(|due| Some(rows.extract_if(.., |row| is_of(row, due)).collect())).collect(), number))
    }
}

impl Postgres {
    pub(super) async fn claim_and_admit(&self, due: DueRuns, rooms: &Rooms) -> Result<Vec<Taken>> {
        let (due, before) = self.claims.hand_in(due).await?;
        let before = before.ok_or_else(|| Error::Unavailable("its database refused a claim".to_owned()))?;
        if before.is_empty() {
            return Ok(Vec::new());
        }
        // The runs are this engine's now, so whatever goes wrong must leave the claim in doubt.
        self.admit_claimed(due.claim, before, rooms).await.map_err(|error| Error::NotRecorded(error.to_string()))
    }

    async fn admit_claimed(&self, claim: Uuid, before: Vec<DbRow>, rooms: &Rooms) -> Result<Vec<Taken>> {
        let mut runs = read_claimed(&self.db.readers, self.engine, claim).await?;
        let place = |run: Uuid| before.iter().position(|row| row.try_get("run").is_ok_and(|id: Uuid| id == run));
        runs.sort_by_cached_key(|run| place(run.id));
        let places: Vec<_> = runs.iter().filter_map(|run| place(run.id)).collect();
        let taken = admit(runs, rooms);
        let giving_back = places.iter().skip(taken.len()).map(|place| self.give_back(claim, &before[*place]));
        futures::future::try_join_all(giving_back).await.map(|_| taken)
    }

    /// A run's event is seen only once it is claimed, and may be too large for the memory that is left.
    async fn give_back(&self, claim: Uuid, before: &DbRow) -> Result<bool> {
        let query = sql::query(
            "UPDATE runs SET status = $3, due_at = $4, started_at = $5, owner = NULL, claim = NULL
             WHERE id = $1 AND claim = $2",
        );
        let query = query.bind((before.try_get::<Uuid, _>("run")?, claim, before.try_get::<&str, _>("status")?));
        let query = query.bind((before.time("due_at")?, before.maybe_time("started_at")?));
        self.db.under(Lock::Run(claim)).execute(query).await
    }
}
