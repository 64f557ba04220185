//! Shopify's privacy requests. `scan` reads what they may concern, and `erase` and `outside_runs` take it out.

mod erase;
mod outside_runs;
mod scan;

pub use self::erase::Tie;
pub use self::outside_runs::{Mentions, StoredValue};
pub use self::scan::{Child, PackedEvent, Reach, RowText};
use crate::prelude::*;
use crate::queries::RunReader;
use crate::tables::alerts::{self, Notice};
use crate::tables::chains::unsettled;

const RUNS_LISTED: u32 = 10;

macro_rules! select_requests {
    ($($rest:tt)*) => {
        concat!(
            "SELECT p.*, e.subject FROM privacy_requests p LEFT JOIN events e ON e.id = p.id AND NOT e.erased ",
            $($rest)*
        )
    };
}

/// Keeps track of the requests, and erases what they concern.
#[derive(Clone)]
pub struct PrivacyStore {
    pub(crate) db: Arc<Db>,
    pub(crate) runs: RunReader,
}

impl PrivacyStore {
    pub async fn privacy_requests(&self, filter: &PrivacyFilter, window: Window<Uuid>) -> Result<Page<PrivacyRequest>> {
        let query = sql::query(select_requests!(
            "WHERE p.id < $1 AND (p.needs_attention OR p.problem IS NOT NULL OR NOT $2) ORDER BY p.id DESC LIMIT $3"
        ));
        let query = query.bind((window.below(), filter.needs_attention == Some(true), window.fetch()));
        Ok(window.page(self.requests_by(query).await?, |request| request.id))
    }

    pub async fn privacy_request(&self, id: Uuid) -> Result<Option<PrivacyRequest>> {
        Ok(self.requests_by(sql::query(select_requests!("WHERE p.id = $1")).bind(id)).await?.pop())
    }

    /// The erasures that can go on, oldest first. One that was received by `overdue` waits no longer.
    pub async fn due_erasures(&self, overdue: DateTime<Utc>) -> Result<Vec<PrivacyRequest>> {
        let query = sql::query(select_requests!(
            "WHERE p.state = 'erasing' OR (p.state = 'waiting' AND (p.received_at <= $1 OR NOT EXISTS (
               SELECT 1 FROM redactions d WHERE d.request = p.id AND d.stage = 'awaited' AND ",
            unsettled!("d.chain"),
            "))) ORDER BY p.id"
        ));
        self.requests_by(query.bind(overdue)).await
    }

    pub async fn unannounced_privacy_requests(&self) -> Result<Vec<PrivacyRequest>> {
        self.requests_by(sql::query(select_requests!("WHERE p.needs_attention AND NOT p.alerted ORDER BY p.id"))).await
    }

    /// Raises the request's alert, unless another engine has.
    #[transition]
    pub async fn announce_privacy_request(&self, tx: &mut Tx, id: Uuid, notice: Notice) -> Result<()> {
        let first = sql::query("UPDATE privacy_requests SET alerted = TRUE WHERE id = $1 AND NOT alerted");
        match first.bind(id).execute(&mut *tx).await? {
            0 => Ok(()),
            _ => alerts::give_notice(tx, notice).await.map(drop),
        }
    }

    /// Takes it off Needs attention, which ends a data request. Returns whether it was there.
    pub async fn close_privacy_request(&self, id: Uuid, now: DateTime<Utc>) -> Result<bool> {
        let query = sql::query(
            "UPDATE privacy_requests SET needs_attention = FALSE,
               ended_at = CASE state WHEN 'open' THEN $2 ELSE ended_at END,
               state = CASE state WHEN 'open' THEN 'done' ELSE state END
             WHERE id = $1 AND needs_attention",
        );
        self.db.execute(query.bind((id, now))).await
    }

    pub async fn note_erasure_problem(&self, id: Uuid, problem: &str) -> Result<()> {
        let query = sql::query("UPDATE privacy_requests SET problem = $2 WHERE id = $1 AND state <> 'done'");
        self.db.execute(query.bind((id, problem))).await.map(drop)
    }

    pub async fn count_erased_files(&self, id: Uuid, files: u32) -> Result<()> {
        let query = sql::query("UPDATE privacy_requests SET files_erased = files_erased + $2 WHERE id = $1");
        self.db.execute(query.bind((id, files))).await.map(drop)
    }

    /// The request waits if it has chains left. If not, its own event goes, and with it all that says whom it was for.
    #[transition]
    pub async fn end_sweep(&self, tx: &mut Tx, id: Uuid) -> Result<()> {
        let query = sql::query_scalar(
            "UPDATE privacy_requests SET problem = NULL, needs_attention = needs_attention OR (left_undone > 0 AND NOT alerted),
               state = CASE WHEN EXISTS (SELECT 1 FROM redactions WHERE request = $1 AND stage IN ('awaited', 'stopped'))
                       THEN 'waiting' ELSE 'erasing' END
             WHERE id = $1 AND state <> 'done' RETURNING state = 'erasing'",
        );
        match query.bind(id).fetch_optional(&mut *tx).await? {
            Some(true) => erase::event(tx, id).await,
            _ => Ok(()),
        }
    }

    pub async fn finish_erasure(&self, id: Uuid, now: DateTime<Utc>) -> Result<()> {
        let query = sql::query(
            "UPDATE privacy_requests SET state = 'done', ended_at = $2, problem = NULL WHERE id = $1 AND state <> 'done'",
        );
        self.db.execute(query.bind((id, now))).await.map(drop)
    }

    async fn requests_by(&self, query: sql::Query) -> Result<Vec<PrivacyRequest>> {
        let mut requests = query.fetch_all(&self.db.readers).await?.iter().map(request).collect::<Result<Vec<_>>>()?;
        for request in requests.iter_mut().filter(|it| it.left_undone > 0 || it.state == PrivacyState::Waiting) {
            let query = sql::query_scalar(concat!(
                "SELECT d.chain FROM redactions d WHERE d.request = $1 AND (d.left_undone OR (d.stage = 'awaited' AND ",
                unsettled!("d.chain"),
                ")) ORDER BY d.chain LIMIT $2"
            ));
            for chain in query.bind((request.id, RUNS_LISTED)).fetch_all(&self.db.readers).await? {
                request.runs.extend(self.runs.chain(chain).await?.pop());
            }
        }
        Ok(requests)
    }
}

fn request(row: &DbRow) -> Result<PrivacyRequest> {
    let problem: Option<String> = row.try_get("problem")?;
    Ok(read_row!(row => PrivacyRequest {
        id, kind as word, shop, subject, state as word, received_at as time, ended_at as maybe_time, runs_erased,
        files_erased, left_undone;
        runs: Vec::new(),
        needs_attention: problem.is_some() || row.try_get("needs_attention")?,
        problem,
    }))
}
