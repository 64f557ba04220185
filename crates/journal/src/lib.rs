//! The durable record. All SQL is in this crate. Methods that write are named for transitions: each is
//! atomic, guarded by the state that it starts from, and returns only once it is on disk.
//!
//! `db` speaks to either database, and `tables` has the statements that several jobs share. Each other folder is one
//! job with its own handles, which [`Journal`] hands out.

mod catalog;
mod cluster;
mod db;
mod error;
mod folder;
mod idempotency;
mod intake;
mod journal;
mod key_values;
mod prelude;
mod privacy;
mod queries;
mod recovery;
mod runs;
mod search;
mod tables;
mod traffic;
mod upkeep;

pub use catalog::{
    CatalogReader, ConnectionStore, LedgerStore, NewSession, NewVersion, Renewal, StoredConnection, StoredSession,
    StoredVersion, Switched, TeamStore, TriggerState, WorkflowStore,
};
pub use cluster::Cluster;
pub use db::columns::Window;
pub use db::graphile::Starter;
pub use db::{JournalSettings, upgrade_progress};
pub use error::{Error, Result};
pub use folder::{copy_file, create_folder};
pub use idempotency::{IdempotencyStore, Remembered};
pub use intake::{Feed, FeedState, FeedTask, IntakeStore, Look, Nudge, Poll, Since, Subscribing, Trouble, Watching};
pub use journal::{Journal, create_journal};
pub use key_values::KeyValueStore;
pub use privacy::{Child, Mentions, PackedEvent, PrivacyStore, Reach, RowText, StoredValue, Tie};
pub use queries::{
    DeedKey, FirstRun, Heard, Lateness, Link, MOST_CHARTED_MATCHES, Parent, PastEvent, PastRow, Period, Precedent,
    Reading, RecordReader, RowGroup, RowReader, RunKey, RunReader, StoredCause, StoredDeed, StoryChain, StoryEvent,
    Troubled, Unresolved, VersionCounts, WorkflowCount,
};
pub use recovery::{
    AlertStore, Answered, DueItem, Extension, ItemSlot, JobStore, NewAlert, NewItem, NewJobRecord, Outgoing,
    RecoveryStore, Unreported,
};
pub use runs::{
    Arrival, Change, Claim, ClaimStore, Claimed, Owned, Permit, Progress, Release, Revoked, Room, Rooms, Route,
    RunStore, Taken, Tally, Wanted, Webhook,
};
pub use search::{IndexEntry, SearchStore, Unindexed};
pub use tables::alerts::{Channel, Notice};
pub use tables::attention::Dismissal;
pub use tables::events::{Event, NewEvent, SMALL_EVENT, StoredEvent};
pub use tables::jobs::{JobTask, RetryTask};
pub use tables::marks::Mark;
pub use tables::operations::{Completion, OperationKey};
pub use tables::packing::{pack, unpack};
pub use tables::payload::Payload;
pub use tables::reviews::NewReview;
pub use tables::rows::{LoopProgress, Row};
pub use tables::runs::{NewRun, Selection};
pub use traffic::{Admission, Echo, Miss, OpenOutage, TrafficStore, TurnRequest, Watched};
pub use upkeep::{CallOff, Load, Monitor, UpkeepStore, back_up, move_to_postgres, restore};
