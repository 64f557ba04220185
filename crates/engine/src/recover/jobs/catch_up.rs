//! Starting a workflow for the events that came while it was off.

use reprise_journal::{JobTask, NewItem};

use super::{Jobs, MOST_ITEMS};
use crate::prelude::*;

impl Jobs {
    /// Of more than a job can take, it takes the oldest.
    pub(super) async fn start_catch_up(&self, CatchUp { workflow, since, batch_size }: CatchUp) -> Result<Job> {
        let name = &self.versions.latest(&workflow).await?.workflow.name;
        let events = self.catalog.missed_events(&workflow, since.unwrap_or_default(), MOST_ITEMS).await?;
        if events.is_empty() {
            return Err(Error::Conflict(format!("“{name}” has no missed events to catch up on.")));
        }
        let title = format!("Run “{name}” for {}", words::count(events.len(), "missed event", "missed events"));
        let id = self.draft_job(JobTask::CatchUp { workflow }, batch_size, None).await?;
        let items = events.into_iter().map(|(event, subject)| NewItem::StoredEvent { event, subject });
        self.fill_and_open(id, items.collect(), title).await
    }
}
