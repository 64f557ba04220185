//! What runs share at a destination: its limits, its pace, its lines and its outages. All of it is in the journal, so
//! it holds across engines and restarts.

pub(crate) mod echoes;
pub(crate) mod lines;
pub(crate) mod outages;

use reprise_model::pace::Pace;

pub use self::echoes::Echo;
pub use self::lines::{Admission, TurnRequest};
pub use self::outages::{Miss, OpenOutage};
use crate::prelude::*;

/// Calls runs from their lines, and keeps limits and outages.
#[derive(Clone)]
pub struct TrafficStore {
    pub(crate) db: Arc<Db>,
}

/// A destination that has limits, or has been paced.
pub struct Watched {
    pub name: String,
    pub limits: Limits,
    pub pace: Pace,
}

impl TrafficStore {
    pub async fn watched(&self) -> Result<Vec<Watched>> {
        let read = |row: &DbRow| {
            Ok(read_row!(row => Watched {
                name;
                limits: row.maybe_json("limits")?.unwrap_or_default(),
                pace: row.maybe_json("pace")?.unwrap_or_default(),
            }))
        };
        sql::query("SELECT * FROM destinations").fetch_all(&self.db.readers).await?.iter().map(read).collect()
    }

    /// The pace starts afresh, as it was found or set under other limits.
    pub async fn save_limits(&self, name: &str, limits: Limits) -> Result<()> {
        let query = sql::query(
            "INSERT INTO destinations (name, limits) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET limits = $2, pace = NULL",
        );
        let limits = maybe_json(&Some(limits).filter(|limits| *limits != Limits::default()))?;
        self.db.execute(query.bind((name, limits))).await.map(drop)
    }
}
