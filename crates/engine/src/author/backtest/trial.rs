//! One event, replayed on the version that handled it and on the draft.

use reprise_journal::Row;
use reprise_model::limits::MEGABYTE;
use reprise_workflow::{Hook, Workflow};

use super::events::Candidate;
use super::findings::{Note, Outcome};
use super::*;
use crate::execute::{Kinship, Replayed, Script};

const MOST_RECORDED_BYTES: usize = 16 * MEGABYTE;

pub(super) struct Trials<'a> {
    backtests: &'a Backtests,
    pub draft: Version,
    latest: Option<u32>,
    /// By the number of the earlier version.
    kinships: HashMap<Option<u32>, Arc<Kinship>>,
}

pub(super) struct Trial<'a> {
    pub draft: &'a Workflow,
    /// The version that handled the event or, if it had no run, the one that would.
    pub earlier: Option<Arc<Version>>,
    pub kinship: Arc<Kinship>,
    /// The journal's rows.
    pub real: Vec<Row>,
    pub before: Replayed,
    /// `None` if the event would not start the draft.
    pub after: Option<Replayed>,
}

impl<'a> Trials<'a> {
    pub fn new(backtests: &'a Backtests, draft: Version, latest: Option<u32>) -> Self {
        Self { backtests, draft, latest, kinships: HashMap::new() }
    }

    /// Whether the draft is to be the workflow's first version.
    pub fn is_first(&self) -> bool {
        self.latest.is_none()
    }

    pub async fn outcome_of(&mut self, candidate: &Candidate) -> Result<Outcome> {
        let latest = self.latest;
        let trial = match self.of(candidate).await {
            Err(Error::TooLarge(_)) => {
                let too_large = Note::of_the_run(BacktestFindingKind::TooLarge, "the run is too large to try");
                return Ok(Outcome { gaps: vec![too_large], is_unclear: true, ..Outcome::default() });
            }
            trial => trial?,
        };
        let mut outcome = trial.outcome();
        outcome.gaps.extend(match (candidate.run, &trial.earlier) {
            (None, Some(earlier)) => {
                let what = format!("there was no run, so the draft was compared with version {}", earlier.number);
                Some(Note::of_the_run(BacktestFindingKind::NeverRan, &what))
            }
            (Some(run), _) if Some(run.version) != latest => Some(Note::of_the_run(
                BacktestFindingKind::RanOnOlder,
                "the run was on an older version, whose changes count too",
            )),
            _ => None,
        });
        let triggers = |workflow: &Workflow| json!(Vec::from_iter(workflow.triggers()));
        if trial.after.is_some() && trial.earlier.is_some_and(|it| triggers(&it.workflow) != triggers(trial.draft)) {
            let what = "the trigger was another, and only the steps were tried";
            outcome.gaps.push(Note::of_the_run(BacktestFindingKind::OtherTrigger, what));
        }
        Ok(outcome)
    }

    pub async fn of(&mut self, candidate: &Candidate) -> Result<Trial<'_>> {
        let (Backtests { rows, walker, versions, .. }, id) = (self.backtests, self.draft.id.clone());
        let Candidate { event, run, stored_as, .. } = candidate;
        let earlier = match run.map(|run| run.version).or(self.latest) {
            Some(number) => Some(versions.get(&id, number).await?),
            None => None,
        };
        let earlier = earlier.filter(|earlier| run.is_some() || is_started_by(earlier, candidate));
        let kinship = self
            .kinships
            .entry(earlier.as_ref().map(|earlier| earlier.number))
            .or_insert_with(|| earlier.as_ref().map(|it| Kinship::between(it, &self.draft)).unwrap_or_default().into());
        let too_large = || Error::TooLarge("This run is too large to try.".to_owned());
        let real = match run {
            Some(run) => rows.recorded_rows(run.id, MOST_RECORDED_BYTES).await?.ok_or_else(too_large)?,
            None => Vec::new(),
        };
        let script = Script {
            run: run.map(|run| run.id).or(*stored_as).unwrap_or_else(Uuid::now_v7),
            began_at: run.and_then(|run| run.started_at).unwrap_or(event.received_at),
            rows: &real,
            kinship,
            is_of_the_draft: false,
        };
        let before = match &earlier {
            Some(earlier) => walker.replay(earlier, event.clone(), script).await?,
            None => Replayed::default(),
        };
        let script = Script { rows: &before.rows, is_of_the_draft: true, ..script };
        let after = match is_started_by(&self.draft, candidate) {
            true => Some(walker.replay(&self.draft, event.clone(), script).await?),
            false => None,
        };
        Ok(Trial { draft: &self.draft.workflow, earlier, kinship: kinship.clone(), real, before, after })
    }
}

/// What a person or another workflow started needs no trigger.
fn is_started_by(version: &Version, Candidate { event, run, .. }: &Candidate) -> bool {
    let workflow = &version.workflow;
    let calls = workflow.hook().map(|_| Hook::topic(&version.id));
    match run.map_or(OriginKind::Webhook, |run| run.origin) {
        OriginKind::Schedule => workflow.schedule().is_some(),
        OriginKind::Webhook => {
            workflow.triggers().filter_map(|it| it.topic()).chain(calls).any(|topic| Some(topic) == event.topic)
        }
        _ => true,
    }
}
