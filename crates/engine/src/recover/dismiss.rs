//! Dismissing failures, and notes on runs.

use chrono::{DateTime, Utc};
use reprise_journal::Dismissal;
use reprise_model::{Dismiss, Dismissed, Note, words};
use uuid::Uuid;

use super::Recover;
use crate::base::About;
use crate::{Error, Result};

const MOST_DISMISSED_BY_ID: usize = 10_000;

impl Recover {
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
