//! The runs that started a chain. An event that one of them put together is still about that one's record.

use reprise_journal::Parent;
use reprise_shopify::records::{Picture, Reads};
use reprise_steps::OwnChange;
use reprise_workflow::{Action, Flow};

use super::{Lookout, Work, picture_of};
use crate::prelude::*;

impl Lookout {
    /// The nearest one's picture, with what it read of that to make the next event.
    pub(super) async fn inherited(&self, work: &Work<'_>) -> Result<Option<(Picture, Reads)>> {
        let mut started = work.version.id.clone();
        for Parent { run, workflow, version, .. } in self.parents(work.chain).await? {
            if let Some(picture) = self.rows.event_of(run).await?.as_ref().and_then(picture_of) {
                let parent = &self.versions.get(&workflow, version).await?.workflow;
                let starts_it = |action: &Action| matches!(action, Action::Flow(Flow::StartWorkflow { workflow, .. }) if *workflow == started);
                let steps = parent.index().into_iter().filter(|(_, it)| starts_it(&it.step.action)).map(|(id, _)| id);
                return Ok(Some((picture, parent.event_use(steps).reads)));
            }
            started = workflow;
        }
        Ok(None)
    }

    /// What the chain's ready-made actions have changed, and those of the runs that started it.
    pub async fn own_changes(&self, work: &Work<'_>) -> Result<Vec<OwnChange>> {
        let mut own = self.changes_by(&work.version.id, work.chain).await?;
        for Parent { workflow, chain, .. } in self.parents(work.chain).await? {
            own.extend(self.changes_by(&workflow, chain).await?);
        }
        Ok(own)
    }

    /// Nearest first.
    async fn parents(&self, mut chain: Uuid) -> Result<Vec<Parent>> {
        let mut parents = Vec::new();
        while let Some(parent) = self.records.parent_of(chain).await? {
            chain = parent.chain;
            parents.push(parent);
        }
        Ok(parents)
    }
}
