//! Keeping the journal sound: its health, its size, its backups, and its times when the clock is set back.

mod backup;
mod clock_changes;
mod compaction;
mod copy;
mod hold;
mod monitor;
mod records;
mod retention;

pub(crate) use self::backup::refuse_if_moved;
pub use self::backup::{back_up, move_to_postgres, restore};
pub use self::hold::CallOff;
pub(crate) use self::hold::inspect;
pub use self::monitor::{Load, Monitor};
use crate::prelude::*;
use crate::tables::tallies;

/// Removes old history, gives the space back, and lifts a hold.
#[derive(Clone)]
pub struct UpkeepStore {
    pub(crate) db: Arc<Db>,
}

impl UpkeepStore {
    /// Adds the runs that have ended lately to the chart's counts.
    pub async fn add_up_tallies(&self) -> Result<()> {
        if sql::query("SELECT 1 FROM untallied LIMIT 1").fetch_optional(&self.db.readers).await?.is_none() {
            return Ok(());
        }
        self.db.under(Lock::Table("tallies")).write(|tx| tallies::add_up(tx).boxed()).await
    }
}
