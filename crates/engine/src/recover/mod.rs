//! Getting failed runs done: one by one here, many at once in `jobs`. `alerts` tells people of them.

mod alerts;
mod asks;
mod event_retry;
mod healing;
mod jobs;
mod queue;
mod rerun;
mod resume;
mod reviews;

use reprise_journal::{Dismissal, RecoveryStore, RowReader};

pub use self::alerts::Alerts;
pub(crate) use self::healing::Healing;
pub use self::jobs::Jobs;
pub use self::queue::ReviewQueue;
use crate::base::{About, Actor, Base, Clock, Vault, Versions};
use crate::execute::Dispatcher;
use crate::judge::Judge;
use crate::observe::History;
use crate::prelude::*;

const MOST_DISMISSED_BY_ID: usize = 10_000;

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

    pub async fn dismiss(&self, dismiss: Dismiss) -> Result<Dismissed> {
        let dismissal = match (dismiss.cause, dismiss.runs) {
            (Some(cause), None) => Dismissal::Cause(cause),
            (None, Some(runs)) if runs.len() <= MOST_DISMISSED_BY_ID => Dismissal::Runs(runs),
            _ => return Err(Error::Invalid("Name either a “cause” or up to 10,000 “runs” to dismiss.".to_owned())),
        };
        let note = self.actor.note(&self.vault, &dismiss.note.unwrap_or_default(), true)?;
        let runs = self.store.dismiss(dismissal, dismiss.until.unwrap_or(DateTime::<Utc>::MAX_UTC), note).await?;
        if runs > 0 {
            let events = words::count(runs, "failed event", "failed events");
            self.actor.audit(format!("Dismissed {events}"), About::Nothing).await;
        }
        Ok(Dismissed { runs })
    }

    pub async fn add_note(&self, run: Uuid, text: &str) -> Result<Note> {
        let note = self.actor.note(&self.vault, text, false)?;
        if note.text.is_empty() {
            return Err(Error::Invalid("The note is empty.".to_owned()));
        }
        self.store.add_note(self.judge.chain_of(run).await?[0].chain, note.clone()).await?;
        Ok(note)
    }
}
