//! Walks a workflow for one run.
//!
//! Starting, going on after a Wait, resuming, closing a run that was cut off, watching and previewing are all this
//! one walk. At each step it first asks what the rows already say, and does the step only if they say nothing.

mod bookmark;
mod closing;
mod effect;
mod flow;
mod kinship;
mod lookup;
mod loops;
mod memory;
mod once;
mod outcome;
mod preview;
mod record;
mod replay;
mod scope;
mod send;
mod set_aside;
mod store;
mod tries;
mod turns;

use futures::FutureExt;
use futures::future::BoxFuture;
use reprise_journal::{
    CatalogReader, Change, Claimed, Echo, Event, Journal, Monitor, Payload, Progress, Release, Row, RowReader,
    RunStore, TrafficStore,
};
use reprise_model::write::{Proof, Write};
use reprise_steps::{InField, Mask, World};
use reprise_template::Scope;
use reprise_workflow::{Action, Flow, IfItFails, Step, Workflow};
use tokio::time::Instant;

use self::bookmark::Bookmark;
use self::memory::{Fate, Frame, Memory};
use self::record::Recorder;
use self::turns::Dealings;
use super::{Lookout, Traffic};
use crate::base::{Base, Clock, Metrics, Unlocked, Vault, Version, Versions, event_json};
use crate::prelude::*;

pub(super) use self::closing::close_open_rows;
pub(crate) use self::kinship::{Kinship, Likeness};
pub(crate) use self::lookup::{checked_question, found_in};
pub(crate) use self::memory::deciding_row;
pub(crate) use self::once::{ASKS_FOR_OWNER, ASKS_FOR_SHOP};
pub(crate) use self::replay::{Replayed, Script};
pub(crate) use self::scope::Givens;

/// Why nothing more is done in a run. The walk still goes to its end, to give every step its row.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Halt {
    Canceled,
    Interrupted(String),
    OutOfTime,
    FailedOnPurpose,
    /// With the failure that says why.
    SetAside(SetAside, RunFailure),
}

/// Why a walk leaves before its end.
enum Exit {
    /// For a time, or in a line.
    Park(Release),
    Broken(Error),
}

impl<E: Into<Error>> From<E> for Exit {
    fn from(error: E) -> Self {
        Self::Broken(error.into())
    }
}

type Walked<T> = Result<T, Exit>;

/// What holds for the steps of one branch.
#[derive(Debug, Clone, Copy, Default)]
struct Path {
    /// Why they do not run.
    barred: Option<SkipReason>,
    in_fallback: bool,
}

impl Path {
    fn barred_unless(self, open: bool, reason: SkipReason) -> Self {
        Self { barred: if open { self.barred } else { Some(reason) }, ..self }
    }
}

/// How one step, or a list of them, went. Later variants are worse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Passage {
    Clear,
    /// Something failed, and what follows carries on.
    Failed,
    /// Something failed, and what follows does not run.
    Blocked,
}

struct Walk<'a> {
    walker: &'a Walker,
    version: &'a Version,
    workflow: &'a Workflow,
    run: Claimed,
    event: Event,
    vault: Arc<Unlocked>,
    mask: Arc<Mask>,
    bookmark: Option<Bookmark<'a>>,
    recorder: Recorder,
    cancel: CancellationToken,
    halt: Option<Halt>,
    began: Instant,
    /// The places that a preview would have written to.
    held_back: HashSet<String>,
    replay: Option<Box<replay::Replay<'a>>>,
    dealings: Dealings,
    reading: store::Reading,
    /// Until when its record counts as unchanged.
    checked_until: Option<DateTime<Utc>>,
    /// What the try under way adds to a loop of the workflow's own writes, if it changes anything.
    echo: Option<Echo>,
}

/// All that a walk can reach. Of the journal, it can write only the progress of a run.
pub(crate) struct Walker {
    store: RunStore,
    lines: TrafficStore,
    rows: RowReader,
    catalog: CatalogReader,
    monitor: Monitor,
    world: Arc<World>,
    vault: Arc<Vault>,
    versions: Arc<Versions>,
    metrics: Arc<Metrics>,
    traffic: Arc<Traffic>,
    lookout: Arc<Lookout>,
    clock: Clock,
    stopping: CancellationToken,
}

impl Walker {
    pub fn new(base: &Base, traffic: Arc<Traffic>, lookout: Arc<Lookout>) -> Self {
        let Base { journal, world, vault, versions, metrics, clock, stopping, .. } = base.clone();
        let Journal { progress: store, traffic: lines, rows, catalog, monitor, .. } = journal;
        Self {
            store,
            lines,
            rows,
            catalog,
            monitor,
            world,
            vault,
            versions,
            metrics,
            traffic,
            lookout,
            clock,
            stopping,
        }
    }
}

/// Walks a claimed run until it ends or parks. With a `halt`, it only closes what is open.
pub(crate) async fn run(
    walker: &Walker,
    mut run: Claimed,
    cancel: CancellationToken,
    halt: Option<Halt>,
) -> Result<WalkEnd> {
    let version = walker.versions.get(&run.workflow, run.version).await?;
    let event = match run.event.take() {
        Some(event) => event.unpack()?,
        None => walker.rows.event_of(run.id).await?.ok_or_else(|| Error::no_such("event of the run", run.id))?,
    };
    let recorder = Recorder::for_journal(&run);
    let mut walk = Walk { cancel, halt, ..Walk::new(walker, &version, run, event, recorder)? };
    let release = walk.whole().await?;
    Ok(WalkEnd { run: walk.run, changes: walk.recorder.take(), release })
}

/// Where a walk stopped. The run stays running until this is committed.
#[must_use]
pub(crate) struct WalkEnd {
    run: Claimed,
    changes: Vec<Change>,
    release: Release,
}

impl WalkEnd {
    pub async fn commit(self, walker: &Walker) -> Result<()> {
        let Self { run, changes, release } = self;
        let progress = Progress { run: run.id, claim: run.claim, now: walker.clock.now(), changes };
        let (status, has_news) =
            (release.status(), progress.changes.iter().any(|change| matches!(change, Change::Miss(_))));
        walker.store.park_or_end(progress, run.tally, release).await?;
        if status.is_finished() && !run.only_watched {
            walker.metrics.run_ended(run.id, &run.workflow, status);
        }
        if has_news {
            // The run is over, whatever comes of this. A standing duty reads the same a moment later.
            walker.traffic.refresh().await.ok();
        }
        Ok(())
    }
}

impl<'a> Walk<'a> {
    fn new(walker: &'a Walker, version: &'a Version, run: Claimed, event: Event, recorder: Recorder) -> Result<Self> {
        let vault = walker.vault.unlocked();
        Ok(Self {
            walker,
            version,
            workflow: &version.workflow,
            reading: if run.rows > 0 { store::Reading::InTheJournal } else { store::Reading::Due },
            run,
            event,
            mask: vault.mask_with(&version.typed_credentials)?,
            vault,
            bookmark: None,
            recorder,
            cancel: CancellationToken::new(),
            halt: None,
            began: walker.clock.instant(),
            held_back: HashSet::new(),
            replay: None,
            dealings: Dealings::default(),
            checked_until: None,
            echo: None,
        })
    }

    async fn whole(&mut self) -> Result<Release> {
        let Claimed { id, workflow, version, .. } = &self.run;
        let givens = Givens { run: *id, workflow, version: *version, event: &self.event, vault: &self.vault };
        let mut scope = givens.scope(self.now())?;
        self.bookmark = self.find_bookmark().await?;
        let mut frame = self.frame(Vec::new()).await?;
        let release = match self.steps(&self.workflow.steps, &mut frame, &mut scope, Path::default()).await {
            Ok(_) => self.ending(),
            Err(Exit::Park(release)) => release,
            Err(Exit::Broken(error)) => return Err(error),
        };
        self.report_answers();
        self.run.tally.time_used += self.walker.clock.instant() - self.began;
        Ok(release)
    }

    fn steps<'w>(
        &'w mut self,
        steps: &'a [Step],
        frame: &'w mut Frame,
        scope: &'w mut Scope,
        mut path: Path,
    ) -> BoxFuture<'w, Walked<Passage>> {
        // A step's future is several kilobytes to copy.
        if steps.is_empty() {
            return futures::future::ok(Passage::Clear).boxed();
        }
        async move {
            let mut passage = Passage::Clear;
            for step in steps {
                if self.is_behind(step) {
                    self.recall_outputs(step, frame, scope).await?;
                    continue;
                }
                passage = passage.max(self.step(step, frame, scope, path).await?);
                if passage == Passage::Blocked {
                    path.barred.get_or_insert(self.halt_reason().unwrap_or(SkipReason::EarlierStepFailed));
                }
            }
            Ok(passage)
        }
        .boxed()
    }

    async fn step(&mut self, step: &'a Step, frame: &mut Frame, scope: &mut Scope, path: Path) -> Walked<Passage> {
        self.between_steps().await?;
        scope.set_now(self.now());
        let path = Path { barred: path.barred.or(self.halt_reason()), ..path };
        let memory = self.recall(step, frame, scope).await?;
        let supplied = match step.data.read {
            Some(_) => self.supply(step, &memory, frame, scope, path).boxed().await?,
            None => Passage::Clear,
        };
        let barred =
            (supplied == Passage::Blocked).then(|| self.halt_reason().unwrap_or(SkipReason::EarlierStepFailed));
        let (Memory { own, history }, path) = (memory, Path { barred: path.barred.or(barred), ..path });
        let mut row = match own {
            Some(row) => row,
            None => self.new_row(step, frame.item(), &history, path).await?,
        };
        if row.status.is_open() {
            // What a fallback reads is compared only once it is needed.
            self.checked_until.take_if(|_| path.in_fallback);
            match &step.action {
                Action::Effect(effect) => self.effect(step, effect, &mut row, &history, scope, path).boxed().await?,
                Action::Flow(Flow::RepeatForEach { items, .. }) => self.begin_loop(items, &mut row, scope),
                Action::Flow(flow) => self.flow(flow, &mut row, scope).await?,
            }
            if self.sends_nothing() {
                self.admit_guesses(step, &mut row, scope);
            }
        }
        if let Action::Flow(Flow::RepeatForEach { steps, on_item_failure, .. }) = &step.action
            && row.progress.is_some()
        {
            let was_done = history.latest().is_some_and(|past| past.row.is_done());
            return self.repeat(steps, *on_item_failure, was_done, &mut row, scope, path).boxed().await;
        }
        self.expose(step, &mut row, scope).await?;
        let passage = self.take_note(step, &row, path).max(supplied);
        Ok(passage.max(self.branches(step, &row, frame, scope, path).await?))
    }

    /// Walks the steps inside one whose own row is closed.
    async fn branches(
        &mut self,
        step: &'a Step,
        row: &Row,
        frame: &mut Frame,
        scope: &mut Scope,
        path: Path,
    ) -> Walked<Passage> {
        let never_decided = match (row.status, row.reason) {
            (StepStatus::Failed, _) | (_, Some(SkipReason::NotSelected)) => Some(SkipReason::EarlierStepFailed),
            (_, Some(SkipReason::Preview)) => Some(SkipReason::BranchNotTaken),
            _ => path.barred,
        };
        match &step.action {
            Action::Effect(effect) => {
                self.fallback(step, &effect.if_it_fails, row, frame, scope, path).await?;
                Ok(Passage::Clear)
            }
            Action::Flow(Flow::Condition { then, otherwise, .. }) => {
                let result = row.output.as_ref().map(Payload::parse).transpose()?.and_then(|it| it["result"].as_bool());
                let path_for = |side| match result {
                    Some(result) => path.barred_unless(result == side, SkipReason::BranchNotTaken),
                    None => Path { barred: never_decided.or(row.reason), ..path },
                };
                let passage = self.steps(then, frame, scope, path_for(true)).await?;
                Ok(passage.max(self.steps(otherwise, frame, scope, path_for(false)).await?))
            }
            // A loop that never began has no items, so its steps get one row each.
            Action::Flow(Flow::RepeatForEach { steps, .. }) => {
                self.steps(steps, frame, scope, Path { barred: never_decided.or(row.reason), ..path }).await
            }
            Action::Flow(_) => Ok(Passage::Clear),
        }
    }

    async fn fallback(
        &mut self,
        step: &Step,
        IfItFails { fallback: steps, fallback_after, .. }: &'a IfItFails,
        row: &Row,
        frame: &mut Frame,
        scope: &Scope,
        path: Path,
    ) -> Walked<()> {
        if steps.is_empty() {
            return Ok(());
        }
        let failed_for_good = row.status == StepStatus::Failed && (path.in_fallback || !self.will_be_retried(row));
        // With a question about its record, or another run at work on it, it may have happened as well.
        let may_have_happened = row.doubt.is_some() || !row.asks.is_empty() || row.linked_run.is_some();
        let waits = may_have_happened && *fallback_after == Some(FallbackAfter::Review);
        let would_run = failed_for_good && !waits && path.barred.is_none();
        let waits = waits || (would_run && self.leaves_it_to_healing(step, row, frame, scope).await?);
        let barred = path.barred.or((!failed_for_good || waits).then_some(SkipReason::BranchNotTaken));
        let is_undone = row.status == StepStatus::Failed || row.reason == Some(SkipReason::NotSelected);
        let is_put_off = barred.is_some() || self.halt.is_some();
        self.run.tally.fallback_owed |= is_undone && is_put_off && !steps.iter().any(|step| frame.has_met(step));
        let mut scope = scope.clone();
        scope.set("error", json!({ "class": row.class, "message": row.error, "step": step.id }));
        self.steps(steps, frame, &mut scope, Path { barred, in_fallback: true }).await.map(drop)
    }

    async fn between_steps(&mut self) -> Result<()> {
        if self.cancel.is_cancelled() {
            self.halt.get_or_insert(Halt::Canceled);
        }
        tokio::task::coop::consume_budget().await;
        if self.recorder.is_full()? { self.commit().await } else { Ok(()) }
    }

    async fn commit(&mut self) -> Result<()> {
        let progress = self.take_progress(self.now());
        if progress.changes.is_empty() { Ok(()) } else { Ok(self.walker.store.record(progress).await?) }
    }

    fn take_progress(&mut self, now: DateTime<Utc>) -> Progress {
        Progress { run: self.run.id, claim: self.run.claim, now, changes: self.recorder.take() }
    }

    /// In an orderly stop, or once its workflow is paused, a run is queued where it stands and goes on from there later.
    fn park_if_stopping(&self, until: DateTime<Utc>) -> Walked<()> {
        let must_stop = self.walker.stopping.is_cancelled() || self.walker.traffic.is_paused(&self.run.workflow);
        let parks = must_stop && self.halt.is_none() && !self.recorder.is_preview();
        if parks { Err(Exit::Park(Release::Park { status: RunStatus::Queued, until })) } else { Ok(()) }
    }

    fn halt_reason(&self) -> Option<SkipReason> {
        self.halt.as_ref().map(|halt| match halt {
            Halt::Canceled => SkipReason::Canceled,
            _ => SkipReason::EarlierStepFailed,
        })
    }

    /// In a preview, a replay, or a run that is only watched.
    fn sends_nothing(&self) -> bool {
        self.recorder.is_preview() || self.run.only_watched
    }

    fn is_event_retry(&self) -> bool {
        self.run.origin == OriginKind::EventRetry
    }

    fn now(&self) -> DateTime<Utc> {
        self.replay.as_ref().map_or_else(|| self.walker.clock.now(), |replay| replay.now)
    }

    /// Waiting for a turn, or for word of a record, does not count against the time limit.
    fn leave_uncounted(&mut self, since: Instant) {
        self.began += self.walker.clock.instant() - since;
    }

    fn deadline(&self) -> Instant {
        self.began + self.workflow.time_limit().saturating_sub(self.run.tally.time_used)
    }

    fn time_left(&self) -> Duration {
        self.deadline().saturating_duration_since(self.walker.clock.instant())
    }
}
