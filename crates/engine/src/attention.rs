//! "Needs attention", and notes on runs.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use reprise_journal::{Dismissal, StoredCause};
use reprise_model::{Attention, Cause, CauseCounts, Dismiss, Dismissed, Note, words};
use uuid::Uuid;

use crate::rerun::Verdict;
use crate::team::About;
use crate::{Engine, Error, Result};

const MOST_CAUSES: u32 = 100;
const STRETCHES: u32 = 24;
const LONGEST_NOTE: usize = 2_000;
const CORRECTED: &str = "A step was taken as done, and someone has since said that it did not happen.";
const MOST_DISMISSED_BY_ID: usize = 10_000;

impl Engine {
    pub async fn attention(&self) -> Result<Attention> {
        let (total, open_reviews) = self.journal.count_attention().await?;
        let mut causes = Vec::new();
        let stored = self.journal.causes(MOST_CAUSES).await?;
        let mut counts = self.count_by_cause().await?;
        for stored in stored {
            // It has been put right between the two reads.
            let Some(counts) = counts.remove(&stored.id) else { continue };
            causes.push(self.cause(stored, counts).await?);
        }
        Ok(Attention { total, open_reviews, privacy_requests: self.journal.count_privacy_requests().await?, causes })
    }

    async fn count_by_cause(&self) -> Result<HashMap<Uuid, CauseCounts>> {
        let (going, ended): (Vec<_>, Vec<_>) = self.journal.unresolved().await?.into_iter().partition(|it| it.is_going);
        let chains: Vec<_> = ended.iter().map(|chain| (chain.newest, chain.latest_version)).collect();
        let judged = ended.iter().zip(self.verdicts(&chains, true).await?);
        let mut causes: HashMap<Uuid, CauseCounts> = HashMap::new();
        for (chain, verdict) in judged.chain(going.iter().map(|chain| (chain, Verdict::Going))) {
            let counts = causes.entry(chain.cause).or_default();
            counts.total += 1;
            *match verdict {
                Verdict::Safe => &mut counts.safe,
                Verdict::SafeOnOriginal => &mut counts.safe_on_original,
                Verdict::NeedsReview => &mut counts.needs_review,
                Verdict::NeedsAnswer => &mut counts.needs_answer,
                Verdict::WouldRepeat => &mut counts.would_repeat,
                Verdict::Going => &mut counts.in_progress,
            } += 1;
        }
        Ok(causes)
    }

    async fn cause(&self, stored: StoredCause, counts: CauseCounts) -> Result<Cause> {
        let latest = self.run(stored.latest_run).await?;
        let version = self.version(&latest.workflow, latest.version).await?;
        let step = latest.failure.as_ref().and_then(|failure| failure.step.as_deref());
        let failed_row = self.first_failed_row(latest.id).await?;
        Ok(Cause {
            id: stored.id,
            step_title: step.and_then(|step| Some(version.workflow.index().get(step)?.step.title().to_owned())),
            message: latest.failure.as_ref().map_or(CORRECTED, |failure| &failure.message).to_owned(),
            first_at: stored.first_at,
            last_at: stored.last_at,
            counts: CauseCounts {
                event_retry_pending: stored.event_retry_pending,
                fallback_owed: stored.fallback_owed,
                ..counts
            },
            sparkline: self.journal.spread(&stored, self.clock.now(), STRETCHES).await?,
            recovered: failed_row.and_then(|row| self.destinations.recovered_after(&row)),
            latest,
        })
    }

    pub async fn dismiss(&self, dismiss: Dismiss) -> Result<Dismissed> {
        let dismissal = match (dismiss.cause, dismiss.runs) {
            (Some(cause), None) => Dismissal::Cause(cause),
            (None, Some(runs)) if runs.len() <= MOST_DISMISSED_BY_ID => Dismissal::Runs(runs),
            _ => return Err(Error::Invalid("Name either a “cause” or up to 10,000 “runs” to dismiss.".to_owned())),
        };
        let note = self.note(&dismiss.note.unwrap_or_default(), true)?;
        let runs = self.journal.dismiss(dismissal, dismiss.until.unwrap_or(DateTime::<Utc>::MAX_UTC), note).await?;
        if runs > 0 {
            let events = words::count(runs, "failed event", "failed events");
            self.audit(format!("Dismissed {events}"), About::Nothing).await;
        }
        Ok(Dismissed { runs })
    }

    pub async fn add_note(&self, run: Uuid, text: &str) -> Result<Note> {
        let note = self.note(text, false)?;
        if note.text.is_empty() {
            return Err(Error::Invalid("The note is empty.".to_owned()));
        }
        self.journal.add_note(self.chain_of(run).await?[0].chain, note.clone()).await?;
        Ok(note)
    }

    pub(crate) fn note(&self, text: &str, dismissal: bool) -> Result<Note> {
        if text.chars().count() > LONGEST_NOTE {
            return Err(Error::Invalid("A note can be at most 2,000 characters long.".to_owned()));
        }
        let text = self.vault.unlocked().mask.text(text.trim()).into_owned();
        Ok(Note { by: self.caller_name(), at: self.clock.now(), text, dismissal })
    }
}
