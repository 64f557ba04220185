//! Event retries: later resumes of the failures that are safe to repeat.

use futures::future::join_all;

use super::Recover;
use crate::base::NextLook;
use crate::prelude::*;

const MOST_AT_ONCE: u32 = 64;

impl Recover {
    pub(crate) async fn start_due_event_retries(self: Arc<Self>) -> Result<NextLook> {
        let now = self.clock.now();
        let (due, later): (Vec<_>, Vec<_>) =
            self.store.pending_event_retries(MOST_AT_ONCE).await?.into_iter().partition(|(_, at)| *at <= now);
        for started in join_all(due.into_iter().map(|(run, _)| self.retry_event(run))).await {
            started?;
        }
        Ok(later.first().map(|(_, at)| *at))
    }

    /// On the latest version or, if that one could repeat a write, on the run's own.
    async fn retry_event(&self, run: Uuid) -> Result<Option<Uuid>> {
        let mut standing = self.judge.standing(run, VersionChoice::Latest).await?;
        if standing.newest.id != run {
            return Ok(None);
        }
        if standing.unsafe_change().is_some() {
            standing = standing.on_original();
        }
        Ok(self.store.extend_chain(self.extension(&standing, OriginKind::EventRetry)).await?)
    }

    pub async fn start_event_retry(&self, run: Uuid) -> Result<Run> {
        let started = self.history.run(self.retry_event(run).await?.ok_or_else(none_pending)?).await?;
        Ok(self.actor.audited("Started the event retry of", started).await)
    }

    pub async fn cancel_event_retry(&self, id: Uuid) -> Result<Run> {
        let was_pending = self.store.cancel_event_retry(id).await?;
        let run = self.history.run(id).await?;
        if let Some(failure) = run.failure.as_ref().filter(|_| was_pending)
            && self.versions.get(&run.workflow, run.version).await?.workflow.alert
        {
            self.store.note_failure(id, format!("Its event retry was canceled: {}", failure.message)).await?;
        }
        if was_pending { Ok(self.actor.audited("Canceled the event retry of", run).await) } else { Err(none_pending()) }
    }
}

fn none_pending() -> Error {
    Error::Conflict("This run has no event retry pending: it has started already, or was canceled.".to_owned())
}
