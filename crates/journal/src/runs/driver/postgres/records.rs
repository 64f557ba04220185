//! Rows and tries, and the ends of runs that have simply succeeded.

use std::collections::HashSet;

use super::number_in;
use crate::db::sql::Records;
use crate::db::writer::{Batch, Done};
use crate::prelude::*;
use crate::runs::progress::{Change, Progress};
use crate::runs::release::{Ending, Release, Tally};
use crate::tables::rows;

/// So that a batch stays small.
const MOST_ROWS: usize = 32;
const MOST_BYTES: usize = 64 * 1024;

/// Nothing but rows, each of them once. If the run ends, it has succeeded with no second try.
pub(super) fn is_plain(progress: &Progress, ending: Option<&Ending>) -> bool {
    let (mut positions, mut bytes) = (HashSet::new(), 0);
    let is_a_new_row = |change: &Change| {
        let Change::Row { row, received } = change else { return false };
        bytes += row.bytes() + received.iter().flat_map(|it| &it.body).map(String::len).sum::<usize>();
        positions.insert(row.position) && positions.len() <= MOST_ROWS && bytes <= MOST_BYTES
    };
    let ends_plainly = |ending: &Ending| {
        matches!(ending.release, Release::End { status: RunStatus::Succeeded, event_retry_at: None })
            && matches!(
                ending.tally,
                Tally {
                    most_tries: ..=1,
                    retry_wanted: false,
                    fallback_owed: false,
                    failure: None,
                    set_aside: None,
                    ..
                }
            )
    };
    ending.is_none_or(ends_plainly) && progress.changes.iter().all(is_a_new_row)
}

pub(super) struct Recordings {
    pub engine: Uuid,
}

impl Batch for Recordings {
    type Request = (Progress, Option<Ending>);
    type Outcome = ();

    async fn carry_out(&self, requests: &[Self::Request], tx: &mut Tx) -> Done<()> {
        let unwritable = |error: Error| sqlx::Error::Encode(error.into());
        let (mut runs, mut steps, mut tries) = <(Records, Records, Records)>::default();
        for (Progress { run, claim, now, changes }, ending) in requests {
            let mut values = sql::values((run, claim));
            if let Some(Ending { tally, .. }) = ending {
                values = values.and((now, tally.micros_used(), tally.most_tries, &tally.summary));
            }
            runs.push("id, claim, ended_at, time_used, most_tries, summary", values);
            for change in changes {
                let Change::Row { row, received } = change else { continue };
                steps.push(rows::row_columns!(), rows::row_values(*run, row).map_err(unwritable)?);
                if let Some(values) = rows::last_try_values(*run, row, received).map_err(unwritable)? {
                    tries.push(rows::try_columns!(), values);
                }
            }
        }
        let query = sql::query(
            "SELECT run, txid_current() AS number FROM record_batch($1, $2::JSON, $3::JSON, $4::JSON) AS run",
        );
        let rows = query.bind((self.engine, runs, steps, tries)).fetch_all(tx).await?;
        let recorded = rows.iter().map(|row| row.try_get("run")).collect::<sqlx::Result<HashSet<Uuid>>>()?;
        Ok((requests.iter().map(|(it, _)| recorded.contains(&it.run).then_some(())).collect(), number_in(&rows)?))
    }
}
