//! Getting failed runs done: one by one here, many at once in `jobs`. `alerts` tells people of them.

mod alerts;
mod asks;
mod dismiss;
mod event_retry;
mod jobs;
mod rerun;
mod resume;
mod reviews;

use std::sync::Arc;

use reprise_journal::{RecoveryStore, RowReader};
use reprise_model::Run;
use uuid::Uuid;

pub use self::alerts::Alerts;
pub use self::jobs::Jobs;
use crate::base::{Actor, Base, Clock, Vault, Versions};
use crate::execute::Dispatcher;
use crate::judge::Judge;
use crate::observe::History;
use crate::{Error, Result};

/// Resumes, reruns, reviews, dismisses and cancels.
pub struct Recover {
    store: RecoveryStore,
    rows: RowReader,
    judge: Arc<Judge>,
    history: Arc<History>,
    dispatcher: Arc<Dispatcher>,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    clock: Clock,
    actor: Actor,
}

impl Recover {
    pub(crate) fn new(
        base: &Base,
        judge: Arc<Judge>,
        history: Arc<History>,
        dispatcher: Arc<Dispatcher>,
        actor: Actor,
    ) -> Self {
        let Base { journal, versions, vault, clock, .. } = base.clone();
        Self { store: journal.recovery, rows: journal.rows, judge, history, dispatcher, versions, vault, clock, actor }
    }

    /// Returns the run as it ended. One whose last step was just finishing may still have succeeded.
    pub async fn cancel_run(&self, id: Uuid) -> Result<Run> {
        let run = self.history.run(id).await?;
        if run.status.is_finished() {
            return Err(Error::Conflict(format!("This run has ended already: {}.", run.status.label())));
        }
        self.dispatcher.cancel(id).await?;
        Ok(self.actor.audited("Canceled the run of", self.history.run(id).await?).await)
    }
}
