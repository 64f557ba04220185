//! What work in the background has in common.

use crate::prelude::*;

pub(crate) const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);

/// When a duty next has something to do, if it knows.
pub(crate) type NextLook = Option<DateTime<Utc>>;

/// For work that would hold up the runs that share its thread.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let failed = |error| Error::Unusable(format!("Reprise met a fault of its own: {error}."));
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}
