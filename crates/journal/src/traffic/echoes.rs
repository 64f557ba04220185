//! Counts the runs in a row that a workflow's own writes to a record have started.

use super::TrafficStore;
use crate::prelude::*;

#[derive(Debug, Clone, Copy)]
pub struct Echo {
    /// Of the workflow and the record.
    pub digest: Uuid,
    /// The last of the runs.
    pub run: Uuid,
    pub runs: u32,
    /// When the first of their writes began, and the last one ended.
    pub first_at: DateTime<Utc>,
    pub last_at: DateTime<Utc>,
}

impl TrafficStore {
    pub async fn echo(&self, digest: Uuid) -> Result<Option<Echo>> {
        let read = |row: DbRow| Ok(read_row!(row => Echo { digest, run, runs, first_at as time, last_at as time }));
        let query = sql::query("SELECT * FROM echoes WHERE digest = $1").bind(digest);
        query.fetch_optional(&self.db.readers).await?.map(read).transpose()
    }
}

pub(crate) async fn save(tx: &mut Tx, echo: Echo) -> Result<()> {
    let query = sql::query(
        "INSERT INTO echoes (digest, run, runs, first_at, last_at) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (digest) DO UPDATE SET run = $2, runs = $3, first_at = $4, last_at = $5",
    );
    Ok(query.bind((echo.digest, echo.run, echo.runs, echo.first_at, echo.last_at)).execute(tx).await.map(drop)?)
}
