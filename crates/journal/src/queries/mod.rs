//! Reading the history. These handles have no way to the writer.

mod attention;
mod backtests;
mod chart;
mod deeds;
mod deliveries;
mod filter;
mod operations;
mod outages;
mod past;
mod records;
mod report;
mod reviews;
mod rows;
mod runs;
mod track_record;

pub use self::attention::{StoredCause, Unresolved};
pub use self::backtests::{FirstRun, PastEvent, Period};
pub use self::chart::MOST_CHARTED_MATCHES;
pub use self::deeds::{DeedKey, StoredDeed, VersionCounts};
pub use self::past::{Link, PastRow};
pub use self::records::{Heard, Lateness, Parent, StoryChain, StoryEvent};
pub use self::report::{Troubled, WorkflowCount};
pub use self::runs::RunKey;
pub use self::track_record::{Precedent, RowGroup};
use crate::db::sql::Pool;

const MOST_READ_THROUGH: u32 = 2_000;

/// How far a list is read for any part of its entries' text, which no index can find.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// The latest 2,000.
    Quick,
    /// Until the page is full, and so to the end if it never is.
    Thorough,
}

/// Lists, searches and counts runs, and what people see beside them.
#[derive(Clone)]
pub struct RunReader {
    pub(crate) readers: Pool,
}

/// Reads the events and chains about one order, customer or product.
#[derive(Clone)]
pub struct RecordReader {
    pub(crate) readers: Pool,
}

/// Reads what one run or one chain has recorded, step by step.
#[derive(Clone)]
pub struct RowReader {
    pub(crate) readers: Pool,
}
