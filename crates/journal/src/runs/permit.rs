//! The permit to send a write. Only the commit of "try started" makes one, and a lost lease revokes it.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use reprise_model::write::Clearance;
use uuid::Uuid;

use crate::runs::cluster::Pulse;
use crate::{Change, Error, Journal, Result};

/// Good for one try.
#[must_use]
pub struct Permit {
    /// With the term of the lease that it was made under. An engine that has the journal to itself needs none.
    lease: Option<(Arc<Mutex<Pulse>>, u64)>,
}

/// The engine has not been heard from for so long that another may be about to close its runs.
pub enum Revoked {
    BeforeSending,
    WhileSending,
}

impl Journal {
    /// Records the changes, among which must be the row of the try, with the doubt that it was cleared under.
    pub async fn start_try(
        &self,
        owner: Uuid,
        run: Uuid,
        now: DateTime<Utc>,
        mut changes: Vec<Change>,
        clearance: Clearance,
    ) -> Result<Permit> {
        let operation = changes.iter().find_map(|change| match change {
            Change::Row { row, .. } if row.doubt.as_ref() == Some(clearance.doubt()) => Some(row.operation.clone()),
            _ => None,
        });
        let operation = operation.ok_or_else(|| Error::NotRecorded("a try has no row with its doubt".to_owned()))?;
        changes.extend(operation.map(|operation| Change::Doubt { operation, doubt: Some(clearance.doubt().clone()) }));
        if self.is_shared() && self.pulse.lock().lease_left().is_none() {
            self.heartbeat(owner).await?;
        }
        // Taken first: a lease that is lost and won again during the commit must not count.
        let lease = self.is_shared().then(|| (self.pulse.clone(), self.pulse.lock().term));
        self.record(owner, run, now, changes).await.map(|()| Permit { lease })
    }
}

impl Permit {
    /// Drops the sending as soon as the lease is lost. That is looked at before each step that the sending takes, so
    /// it also holds for an engine that was frozen.
    pub async fn spend<T>(self, sending: impl Future<Output = T>) -> std::result::Result<T, Revoked> {
        let Some((pulse, term)) = self.lease else { return Ok(sending.await) };
        let time_left = || -> Option<Duration> { Some(pulse.lock()).filter(|pulse| pulse.term == term)?.lease_left() };
        let (mut sending, mut left) = (pin!(sending), time_left().ok_or(Revoked::BeforeSending)?);
        loop {
            let guarded = poll_fn(|context| match time_left() {
                Some(_) => sending.as_mut().poll(context).map(Ok),
                None => Poll::Ready(Err(Revoked::WhileSending)),
            });
            match tokio::time::timeout(left, guarded).await {
                Ok(outcome) => return outcome,
                Err(_) => left = time_left().unwrap_or_default(),
            }
        }
    }
}
