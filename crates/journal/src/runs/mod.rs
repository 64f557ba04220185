//! The transitions that every run goes through, and so all that a commit's speed depends on: `delivery` makes it,
//! `claims` makes it an engine's, `progress` records its steps and `release` its end. `driver` makes them in the way
//! that suits each database. Queries about runs are elsewhere.

mod audience;
mod claimed;
mod claims;
mod delivery;
mod driver;
mod operation_claims;
mod permit;
mod progress;
mod release;

pub use self::claimed::{Claimed, Room, Rooms, Taken};
pub use self::claims::{ClaimStore, Owned};
pub(crate) use self::delivery::deliver;
pub use self::delivery::{Arrival, Route, Webhook};
use self::driver::Driver;
pub(crate) use self::driver::driver;
pub use self::operation_claims::{Claim, Wanted};
pub use self::permit::{Permit, Revoked};
pub use self::progress::{Change, Progress};
pub use self::release::{Release, Tally};
use crate::cluster::Cluster;
use crate::prelude::*;

/// What a walk may write: the progress of a run that this engine has claimed.
#[derive(Clone)]
pub struct RunStore {
    pub(crate) db: Arc<Db>,
    pub(crate) driver: Arc<dyn Driver>,
    pub(crate) cluster: Cluster,
}
