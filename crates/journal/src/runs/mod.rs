//! The transitions that every run goes through, and so all that a commit's speed depends on: `delivery` queues it,
//! `claims` makes it an engine's, and `progress` records its steps and its end. Queries about runs are elsewhere.

mod claims;
mod delivery;
mod operation_claims;
mod permit;
mod progress;

pub use self::claims::{ClaimStore, Claimed};
pub use self::delivery::Arrival;
pub(crate) use self::delivery::{deliver, deliver_hook, deliver_webhook};
pub use self::operation_claims::{Claim, Wanted};
pub use self::permit::{Permit, Revoked};
pub use self::progress::{Change, Progress, Release, Tally};
use crate::cluster::Cluster;
use crate::prelude::*;

/// What a walk may write: the progress of a run that this engine has claimed.
#[derive(Clone)]
pub struct RunStore {
    pub(crate) db: Arc<Db>,
    pub(crate) cluster: Cluster,
}
