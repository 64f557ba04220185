//! Remembers whether each chain is safe, because Needs attention asks about all of them after every change.

use parking_lot::Mutex;
use reprise_journal::{OperationKey, PastRow};
use reprise_model::write::Write;

use super::Judge;
use super::safety::Hindrance;
use super::standing::Standing;
use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Safe,
    SafeOnOriginal,
    NeedsReview,
    NeedsAnswer,
    WouldRepeat,
    ChangedSince,
    InALoop,
    Going,
}

/// By the chain's newest run, whose rows no longer change.
#[derive(Default)]
pub(crate) struct Verdicts {
    known: Mutex<HashMap<Uuid, Remembered>>,
    /// Those whose record had changed when it was last compared.
    changed: Mutex<HashSet<Uuid>>,
}

impl Verdicts {
    pub fn note_change(&self, newest: Uuid, has_changed: bool) {
        let mut changed = self.changed.lock();
        if has_changed {
            changed.insert(newest)
        } else {
            changed.remove(&newest)
        };
    }
}

/// With all else that it depends on.
struct Remembered {
    verdict: Verdict,
    latest_version: u32,
    /// Only for a chain that has met a doubt or an operation.
    reviews: Option<(u32, u32)>,
    until: Option<DateTime<Utc>>,
    /// The operations that it has failed at. The run of another event may complete them, without any review.
    undone: Vec<OperationKey>,
}

impl Judge {
    pub async fn verdict(&self, newest: &Run) -> Result<Verdict> {
        let latest_version = self.catalog.latest_version(&newest.workflow).await?.unwrap_or(newest.version);
        Ok(self.verdicts(&[(newest.id, latest_version)], false).await?.pop().unwrap_or(Verdict::Going))
    }

    /// For the newest run of each chain, given with the latest version of its workflow. With `is_all`, every other
    /// chain is forgotten.
    pub async fn verdicts(&self, chains: &[(Uuid, u32)], is_all: bool) -> Result<Vec<Verdict>> {
        let (reviews, now) = (self.rows.state_of_reviews().await?, self.clock.now());
        let undone: Vec<_> = {
            let known = self.verdicts.known.lock();
            chains.iter().filter_map(|(newest, _)| known.get(newest)).flat_map(|it| it.undone.clone()).collect()
        };
        let completed = self.rows.completed_among(&undone).await?;
        let recall = |known: &HashMap<Uuid, Remembered>, (newest, latest_version): &(Uuid, u32)| {
            let holds = |it: &&Remembered| {
                it.latest_version == *latest_version
                    && it.reviews.is_none_or(|then| then == reviews)
                    && it.until.is_none_or(|until| now < until)
                    && !it.undone.iter().any(|operation| completed.contains(operation))
            };
            known.get(newest).filter(holds).map(|it| it.verdict)
        };
        let recalled: Vec<_> = {
            let mut known = self.verdicts.known.lock();
            if is_all && known.len() > chains.len() {
                let listed: HashSet<_> = chains.iter().map(|(newest, _)| newest).collect();
                known.retain(|newest, _| listed.contains(newest));
                self.verdicts.changed.lock().retain(|newest| listed.contains(newest));
            }
            chains.iter().map(|chain| recall(&known, chain)).collect()
        };
        let unknown: Vec<_> = chains.iter().zip(&recalled).filter(|(_, it)| it.is_none()).map(|(it, _)| it.0).collect();
        let mut fresh = HashMap::new();
        let remember = |newest, standing: Result<Standing>| {
            let judged = standing.map(|standing| judge(standing, reviews, now));
            fresh.insert(newest, judged.as_ref().map_or(Verdict::WouldRepeat, |judged| judged.verdict));
            self.verdicts
                .known
                .lock()
                .extend(judged.ok().filter(|it| it.verdict != Verdict::Going).map(|it| (newest, it)));
        };
        self.each_standing(&unknown, VersionChoice::Latest, remember).await?;
        // A chain that is missing has been continued meanwhile.
        let verdict = |((newest, _), recalled): (&(Uuid, u32), Option<Verdict>)| match recalled
            .or_else(|| fresh.get(newest).copied())
            .unwrap_or(Verdict::Going)
        {
            Verdict::Safe | Verdict::SafeOnOriginal if self.verdicts.changed.lock().contains(newest) => {
                Verdict::ChangedSince
            }
            verdict => verdict,
        };
        Ok(chains.iter().zip(recalled).map(verdict).collect())
    }
}

fn judge(standing: Standing, reviews: (u32, u32), now: DateTime<Utc>) -> Remembered {
    let goes_by_reviews = standing.has_met_a_doubt || standing.rows().any(|past| past.row.operation.is_some());
    let expiries = standing.rows().filter_map(|past| Some(past.write.doubt()?.key_expires_at()));
    let (until, latest_version) = (expiries.filter(|expiry| *expiry > now).min(), standing.version.number);
    let is_undone = |past: &&PastRow| past.row.status == StepStatus::Failed && !matches!(past.write, Write::Done(_));
    let undone = standing.rows().filter(is_undone).filter_map(|past| past.row.operation.clone()).collect();
    let verdict = |hindrance| match hindrance {
        Hindrance::NeedsReview => Verdict::NeedsReview,
        Hindrance::NeedsAnswer => Verdict::NeedsAnswer,
        Hindrance::ChangedSince => Verdict::ChangedSince,
        Hindrance::InALoop => Verdict::InALoop,
        Hindrance::Unfinished | Hindrance::Succeeded => Verdict::Going,
        _ => Verdict::WouldRepeat,
    };
    let verdict = match standing.safety(None, now) {
        Ok(()) => Verdict::Safe,
        Err(Hindrance::Changed { .. }) => {
            standing.on_original().safety(None, now).map_or_else(verdict, |()| Verdict::SafeOnOriginal)
        }
        Err(hindrance) => verdict(hindrance),
    };
    Remembered { verdict, latest_version, reviews: goes_by_reviews.then_some(reviews), until, undone }
}
