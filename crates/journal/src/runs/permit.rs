//! The permit to send a write. Only the commit of "try started" makes one, and a lost lease revokes it.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use reprise_model::write::Clearance;

use super::RunStore;
use super::progress::{Change, Progress};
use crate::cluster::Lease;
use crate::{Error, Result};

/// Good for one try.
#[must_use]
pub struct Permit {
    /// An engine that has the journal to itself needs none.
    lease: Option<Lease>,
}

/// The engine has not been heard from for so long that another may be about to close its runs.
pub enum Revoked {
    BeforeSending,
    WhileSending,
}

impl RunStore {
    /// Records the changes, among which must be the row of the try, with the doubt that it was cleared under.
    pub async fn start_try(&self, mut progress: Progress, clearance: Clearance) -> Result<Permit> {
        let changes = &mut progress.changes;
        let operation = changes.iter().find_map(|change| match change {
            Change::Row { row, .. } if row.doubt.as_ref() == Some(clearance.doubt()) => Some(row.operation.clone()),
            _ => None,
        });
        let operation = operation.ok_or_else(|| Error::NotRecorded("a try has no row with its doubt".to_owned()))?;
        changes.extend(operation.map(|operation| Change::Doubt { operation, doubt: Some(clearance.doubt().clone()) }));
        // Taken first: a lease that is lost and won again during the commit must not count.
        let lease = self.cluster.lease().await?;
        self.record(progress).await.map(|()| Permit { lease })
    }
}

impl Permit {
    /// Drops the sending as soon as the lease is lost. That is looked at before each step that the sending takes, so
    /// it also holds for an engine that was frozen.
    pub async fn spend<T>(self, sending: impl Future<Output = T>) -> std::result::Result<T, Revoked> {
        let Some(lease) = self.lease else { return Ok(sending.await) };
        let (mut sending, mut left) = (pin!(sending), lease.time_left().ok_or(Revoked::BeforeSending)?);
        loop {
            let guarded = poll_fn(|context| match lease.time_left() {
                Some(_) => sending.as_mut().poll(context).map(Ok),
                None => Poll::Ready(Err(Revoked::WhileSending)),
            });
            match tokio::time::timeout(left, guarded).await {
                Ok(outcome) => return outcome,
                Err(_) => left = lease.time_left().unwrap_or_default(),
            }
        }
    }
}
