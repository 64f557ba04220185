//! "Needs attention": the failures that nobody has put right, by cause.

use reprise_journal::StoredCause;

use super::History;
use crate::judge::{MOST_COMPARED, Standing, Verdict};
use crate::prelude::*;

const MOST_CAUSES: u32 = 100;
const STRETCHES: u32 = 24;
const CORRECTED: &str = "A step was taken as done, and someone has since said that it did not happen.";

const CHANGED: &str = "Set aside and not sent, because of a change in Shopify since the event.";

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
        let (privacy_requests, stopped) =
            (self.runs.count_privacy_requests().await?, self.runs.stopped_workflows().await?);
        let mut outages = self.runs.outages().await?;
        outages.retain(|outage| outage.counts.held + outage.counts.failed > 0);
        let holding = outages.iter().filter(|outage| outage.counts.held > 0 && outage.back_at.is_none()).count();
        let count = total + self.runs.count_lone_reviews().await? + privacy_requests + (holding + stopped.len()) as u32;
        Ok(Attention { total, open_reviews, privacy_requests, causes, outages, stopped, count })
    }

    pub async fn changed_runs(&self, cause: Uuid) -> Result<ChangedRuns> {
        let listed = self.runs.unresolved().await?.into_iter().filter(|it| it.cause == cause && !it.is_going);
        let mut runs: Vec<_> = listed.map(|it| it.newest).collect();
        runs.sort();
        let (total, mut standings) = (runs.len(), Vec::new());
        runs.truncate(MOST_COMPARED);
        self.judge.each_standing(&runs, VersionChoice::Latest, |_, standing| standings.extend(standing)).await?;
        let findings = self.judge.changes_of_many(&standings, RetryMode::Resume, DateTime::UNIX_EPOCH).await?;
        let mut changed = ChangedRuns { unchecked: (total - findings.len()) as u32, ..ChangedRuns::default() };
        for (Standing { newest, .. }, finding) in standings.into_iter().zip(findings) {
            changed.went_by = changed.went_by.or(finding.went_by);
            let (run, subject, record) = (newest.id, newest.subject, newest.record.unwrap_or_default());
            changed.items.extend(finding.changed_since.map(|changed_since| ChangedRun {
                run,
                subject,
                record,
                changed_since,
            }));
        }
        Ok(changed)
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
                Verdict::ChangedSince => &mut counts.changed_since,
                Verdict::InALoop => &mut counts.in_a_loop,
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
            message: match (latest.set_aside, &latest.failure) {
                (Some(SetAside::Changed), _) => CHANGED,
                (_, failure) => failure.as_ref().map_or(CORRECTED, |failure| &failure.message),
            }
            .to_owned(),
            outage: self.runs.outage_of(latest.id).await?,
            first_at: stored.first_at,
            last_at: stored.last_at,
            counts: CauseCounts {
                event_retry_pending: stored.event_retry_pending,
                fallback_owed: stored.fallback_owed,
                ..counts
            },
            sparkline: self.runs.spread(&stored, self.clock.now(), STRETCHES).await?,
            recovered: failed_row.and_then(|row| self.traffic.recovered_after(&row)),
            latest,
        })
    }
}
