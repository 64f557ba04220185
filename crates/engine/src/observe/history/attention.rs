//! "Needs attention": the failures that nobody has put right, by cause.

use reprise_journal::StoredCause;

use super::History;
use crate::judge::Verdict;
use crate::prelude::*;

const MOST_CAUSES: u32 = 100;
const STRETCHES: u32 = 24;
const CORRECTED: &str = "A step was taken as done, and someone has since said that it did not happen.";

impl History {
    pub async fn attention(&self) -> Result<Attention> {
        let (total, open_reviews) = self.runs.count_attention().await?;
        let mut causes = Vec::new();
        let stored = self.runs.causes(MOST_CAUSES).await?;
        let mut counts = self.count_by_cause().await?;
        for stored in stored {
            // It has been put right between the two reads.
            let Some(counts) = counts.remove(&stored.id) else { continue };
            causes.push(self.cause(stored, counts).await?);
        }
        Ok(Attention { total, open_reviews, privacy_requests: self.runs.count_privacy_requests().await?, causes })
    }

    async fn count_by_cause(&self) -> Result<HashMap<Uuid, CauseCounts>> {
        let (going, ended): (Vec<_>, Vec<_>) = self.runs.unresolved().await?.into_iter().partition(|it| it.is_going);
        let chains: Vec<_> = ended.iter().map(|chain| (chain.newest, chain.latest_version)).collect();
        let judged = ended.iter().zip(self.judge.verdicts(&chains, true).await?);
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
        let version = self.versions.get(&latest.workflow, latest.version).await?;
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
            sparkline: self.runs.spread(&stored, self.clock.now(), STRETCHES).await?,
            recovered: failed_row.and_then(|row| self.destinations.recovered_after(&row)),
            latest,
        })
    }
}
