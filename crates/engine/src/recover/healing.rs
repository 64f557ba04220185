//! Sees an outage through: tells of it, resumes its safe failed runs once it is back, and closes it.

use futures::future::try_join_all;
use reprise_journal::{CatalogReader, Extension, Journal, OpenOutage, RecoveryStore, RunReader, TrafficStore};
use reprise_model::outage::Phase;

use crate::base::{Base, Clock, NextLook, notice};
use crate::judge::{Judge, Standing};
use crate::prelude::*;

const HEALED_AT_ONCE: u32 = 16;
/// An outage that nothing waits for is closed after this long without a failure. Its address may be out of use.
const FORGOTTEN_AFTER: TimeDelta = TimeDelta::days(1);

pub(crate) struct Healing {
    store: TrafficStore,
    recovery: RecoveryStore,
    runs: RunReader,
    catalog: CatalogReader,
    judge: Arc<Judge>,
    clock: Clock,
}

impl Healing {
    pub fn new(base: &Base, judge: Arc<Judge>) -> Self {
        let Journal { traffic: store, recovery, runs, catalog, .. } = base.journal.clone();
        Self { store, recovery, runs, catalog, judge, clock: base.clock.clone() }
    }

    pub async fn tend_outages(self: Arc<Self>) -> Result<NextLook> {
        for outage in self.store.open_outages().await? {
            let course = &outage.course;
            if course.told != course.phase && (course.holds || course.alerts) {
                self.tell(&outage).await?;
                continue;
            }
            let is_idle = async || Result::<_>::Ok(!self.store.has_work_under_way(&outage).await?);
            let is_over = match course.phase {
                Phase::Suspected => false,
                Phase::Draining => {
                    !self.heal(&outage, HEALED_AT_ONCE).await?
                        && !self.store.has_runs_to_heal(outage.id).await?
                        && is_idle().await?
                }
                Phase::Down => {
                    let has_a_trial = course.opened_at.is_some() && is_idle().await? && self.heal(&outage, 1).await?;
                    let is_forgotten = course.last_failed_at + FORGOTTEN_AFTER < self.clock.now();
                    !has_a_trial
                        && is_forgotten
                        && is_idle().await?
                        && self.runs.outage_counts(outage.id).await?.failed == 0
                }
            };
            if is_over {
                self.store.end_outage(&outage, self.clock.now()).await?;
            }
        }
        Ok(None)
    }

    /// Returns whether there was any to look at.
    async fn heal(&self, outage: &OpenOutage, most: u32) -> Result<bool> {
        let failed = self.store.runs_to_heal(outage.id, most).await?;
        let heal = async |&(run, was_healed): &(Uuid, bool)| {
            let resume = match self.judge.standing(run, VersionChoice::Latest).await {
                Err(error @ Error::Journal(_)) => return Err(error),
                Ok(standing) if !was_healed && standing.newest.id == run => self.resume_of(standing).await?,
                _ => None,
            };
            let resumed = match resume {
                Some(resume) => self.recovery.extend_chain(Extension { heals: Some(outage.id), ..resume }).await?,
                None => None,
            };
            if resumed.is_none() {
                self.store.leave_unhealed(outage.id, run).await?;
            }
            Ok(())
        };
        let healing: Vec<_> = failed.iter().map(heal).collect();
        try_join_all(healing).await.map(|healed| !healed.is_empty())
    }

    /// `None` for a chain that is left to a person.
    async fn resume_of(&self, standing: Standing) -> Result<Option<Extension>> {
        let state = self.catalog.trigger_state(&standing.newest.workflow).await?;
        let is_wanted = standing.version.workflow.holds() && state.is_some_and(|it| it.state.takes_on_work());
        let standing = if standing.unsafe_change().is_some() { standing.on_original() } else { standing };
        let (now, newest) = (self.clock.now(), &standing.newest);
        let may_go =
            is_wanted && newest.status == RunStatus::Failed && !newest.was_interrupted && !standing.is_dismissed();
        let selection = standing.healable().filter(|it| may_go && standing.safety(Some(it), now).is_ok());
        Ok(selection.map(|it| Extension { selection: Some(it), ..standing.extension(OriginKind::Resume, None, now) }))
    }

    async fn tell(&self, seen: &OpenOutage) -> Result<()> {
        let Some(outage) = self.runs.outages().await?.into_iter().find(|outage| outage.id == seen.id) else {
            return Ok(());
        };
        let (title, body) = alert(&outage);
        Ok(self.store.tell(seen.clone(), notice(&self.catalog, &self.clock, title, body).await?).await?)
    }
}

fn alert(Outage { label, since, back_at, error, heals, counts, first, .. }: &Outage) -> (String, String) {
    let held = if back_at.is_some() { "being sent" } else { "held" };
    let split = [
        (counts.failed, "failed"),
        (counts.held, held),
        (counts.done, "done"),
        (counts.set_aside, "set aside"),
        (counts.dropped, "canceled or dismissed"),
    ];
    let split: Vec<_> =
        split.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    let more =
        (counts.total as usize).checked_sub(first.len()).filter(|more| *more > 0).map(|more| format!("{more} more"));
    let names = words::list(&first.iter().cloned().chain(more).collect::<Vec<_>>());
    let met =
        format!("It has met {}: {}.\n{names}", words::count(counts.total, "event", "events"), words::list(&split));
    let (title, cause, next) = match (back_at, heals) {
        (None, heals) => (
            format!("{label} is down"),
            words::sentence(&format!(
                "Three runs in a row failed there: {}",
                error.as_deref().unwrap_or("no answer came")
            )),
            if *heals {
                "Reprise holds further runs, and sends them when it is back."
            } else {
                "The failed runs are under Needs attention."
            },
        ),
        (Some(back_at), heals) => (
            format!("{label} is back"),
            format!(
                "It was down for {}.",
                words::duration(Duration::from_secs((*back_at - *since).num_seconds().max(0) as u64))
            ),
            if *heals {
                "Reprise now sends what it held, and retries what is safe. Whatever has changed meanwhile is set aside under Needs attention."
            } else {
                "Retry the failed runs under Needs attention."
            },
        ),
    };
    (title, format!("{cause}\n\n{met}\n\n{next}"))
}
