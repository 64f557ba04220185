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

/// Removes old history, gives the space back, and lifts a hold.
#[derive(Clone)]
pub struct UpkeepStore {
    pub(crate) db: Arc<Db>,
}
