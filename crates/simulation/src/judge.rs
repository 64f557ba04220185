//! What must hold in every history. The destination's records decide, and the engine is asked only which run is whose
//! and what it shows to a person.

use anyhow::{bail, ensure};
use reprise_engine::Reading;

use crate::destination::{Note, Record};
use crate::file::{CHILD, MAIN, WATCHED_ORDER};
use crate::gestures::Cast;
use crate::plan::{Kind, Plan, Role, Step as Planned};
use crate::prelude::*;
use crate::runs::{Runs, is_healing, order_of, rows_of};
use crate::shop::LINES;

pub struct Judge<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) cast: &'a Cast,
    pub(crate) roles: &'a HashMap<String, Role>,
    child: &'a Plan,
    pub(crate) runs: Runs,
    records: Vec<Record>,
    /// The child runs that were started, which count like writes.
    children: Vec<Note>,
}

/// Why two writes must not both happen.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Clash {
    Twice,
    BothSides,
    /// The fallback followed a write that was applied, although it was to wait until that was known.
    FallbackAfterWrite,
    WriteAfterFallback,
}

impl<'a> Judge<'a> {
    pub async fn new(
        engine: &'a Engine,
        cast: &'a Cast,
        roles: &'a HashMap<String, Role>,
        child: &'a Plan,
    ) -> Result<Self> {
        let (runs, mut children) = (Runs::read(engine).await?, Vec::new());
        for run in runs.all.iter().filter(|run| run.origin.kind == OriginKind::Workflow) {
            let event: Value = serde_json::from_slice(&engine.history().event(run.id).await?)?;
            children.extend(event["note"].as_str().and_then(Note::read));
        }
        let records = cast.destination.lock().records.clone();
        Ok(Self { engine, cast, roles, child, runs, records, children })
    }

    pub async fn at_rest(&self) -> Result<()> {
        self.nothing_happened_twice()?;
        self.nothing_unwanted_was_sent().await?;
        self.watching_did_nothing().await?;
        self.healing_took_each_chain_once()?;
        self.every_webhook_is_listed().await?;
        self.every_failure_is_listed().await?;
        self.every_screen_counts_alike().await?;
        // After a wrong answer, runs have succeeded by it, and the one that it was about is still to be resumed.
        if self.cast.told.lock().has_erred { Ok(()) } else { self.whatever_succeeded_is_done().await }
    }

    pub async fn after_recovery(&self) -> Result<()> {
        self.nothing_happened_twice()?;
        self.nothing_unwanted_was_sent().await?;
        if let Some(run) = self.runs.newest().find(|run| run.status != RunStatus::Succeeded) {
            let plan = self.engine.recover().resume_plan(run.id, VersionChoice::Original).await?;
            bail!("{} cannot be put right: {plan:#?}", run.id);
        }
        let left = self.engine.history().attention().await?;
        ensure!((left.total, left.open_reviews) == (0, 0), "all is done, and still needs attention: {left:#?}");
        self.whatever_succeeded_is_done().await
    }

    fn nothing_happened_twice(&self) -> Result<()> {
        let writes = self.records.iter().map(|record| (&record.note, record.is_put));
        let mut notes: Vec<_> = writes.chain(self.children.iter().map(|note| (note, false))).collect();
        // The runs of a chain follow one another, and their ids rise.
        notes.sort_by_key(|(note, _)| note.run);
        for (index, (later, is_put)) in notes.iter().enumerate() {
            for (earlier, _) in &notes[..index] {
                let clash = self.clash(earlier, later).filter(|clash| !(*is_put && *clash == Clash::Twice));
                if let Some(clash) = clash.filter(|clash| !self.is_allowed(*clash, earlier, later)) {
                    bail!("{clash:?}: {earlier:?} and {later:?}");
                }
            }
        }
        Ok(())
    }

    /// That it used up no once-only record shows in the real runs, which must then have done their writes.
    async fn watching_did_nothing(&self) -> Result<()> {
        let is_watched = |run: Uuid| self.runs.watched.iter().any(|watched| watched.id == run);
        for note in self.records.iter().map(|record| &record.note).chain(&self.children) {
            ensure!(note.order != WATCHED_ORDER && !note.run.is_some_and(is_watched), "watching has sent {note:?}");
        }
        for run in &self.runs.watched {
            let needs_attention = self.engine.history().overview(run.id).await?.needs_attention;
            ensure!(run.next_run.is_none() && !needs_attention, "{} was only watched, and has had a sequel", run.id);
        }
        Ok(())
    }

    fn clash(&self, earlier: &Note, later: &Note) -> Option<Clash> {
        let (first, second) = (&self.roles[&earlier.effect], &self.roles[&later.effect]);
        let is_opposite = first.sides.iter().zip(&second.sides).any(|(one, other)| {
            one.fork == other.fork && one.is_then != other.is_then && earlier.at[..one.loops] == later.at[..one.loops]
        });
        match (&first.fallback_of, &second.fallback_of) {
            _ if earlier.order != later.order => None,
            _ if earlier.is_like(later) => Some(Clash::Twice),
            _ if is_opposite => Some(Clash::BothSides),
            _ if earlier.at != later.at => None,
            (Some((main, _)), _) if *main == later.effect => Some(Clash::WriteAfterFallback),
            (_, Some((main, true))) if *main == earlier.effect => Some(Clash::FallbackAfterWrite),
            _ => None,
        }
    }

    /// Another event may do again whatever is not once-only. So may a person, who was told.
    fn is_allowed(&self, clash: Clash, earlier: &Note, later: &Note) -> bool {
        if clash == Clash::Twice && self.roles[&later.effect].is_once_only {
            return false;
        }
        let Some((first, second)) = earlier.run.zip(later.run) else { return true };
        if self.runs.chain(first) != self.runs.chain(second) {
            return true;
        }
        let is_one_pass = self.runs.pass(first) == self.runs.pass(second);
        let is_resume = self.runs.get(second).is_some_and(|run| run.origin.kind.carries_over());
        // The answer is about a step. Under another id it is a new one, of which the resume's plan warns.
        let is_renamed = self.cast.told.lock().versions.values().any(|plan| plan.has_renamed(&later.effect));
        // And it is about one event, of which "Edit and run" makes another.
        let is_edited = |run: Uuid| self.runs.get(run).is_some_and(|run| run.edited);
        let binds = |answered: Uuid| {
            self.runs.chain(answered) == self.runs.chain(second)
                && (!(is_edited(answered) || is_edited(second)) || self.runs.pass(answered) == self.runs.pass(second))
        };
        let is_about_it =
            |(note, mark): &(Note, Uuid)| note.is_like(later) && *mark < second && note.run.is_some_and(binds);
        let was_answered = !is_renamed && self.cast.told.lock().happened.iter().any(is_about_it);
        match clash {
            _ if self.was_called_safe(second) => false,
            Clash::Twice if is_resume && was_answered => false,
            Clash::WriteAfterFallback => true,
            _ => !is_one_pass,
        }
    }

    /// An event retry goes on with whatever the run before it was started as.
    fn was_called_safe(&self, run: Uuid) -> bool {
        let mut started = self.runs.back_from(run).filter(|run| run.origin.kind != OriginKind::EventRetry);
        started.next().is_some_and(|run| match run.origin.kind {
            OriginKind::Resume if run.job.is_some() || is_healing(run) => true,
            OriginKind::Resume | OriginKind::RunAgain => self.cast.told.lock().called_safe.contains(&run.id),
            _ => true,
        })
    }

    async fn every_webhook_is_listed(&self) -> Result<()> {
        let deliveries = self
            .engine
            .history()
            .deliveries(&DeliveryFilter::default(), &Paging::first(500), Reading::Quick)
            .await?
            .items;
        let always_listened = self.cast.told.lock().versions.values().all(|plan| plan.by_webhook);
        for id in &self.cast.told.lock().acknowledged {
            let is_first = |it: &&Delivery| it.webhook_id == *id && !it.duplicate && it.refusal.is_none();
            let firsts: Vec<_> = deliveries.iter().filter(is_first).collect();
            let started = firsts
                .iter()
                .flat_map(|it| &it.runs)
                .filter(|run| matches!(run.origin.kind, OriginKind::Webhook | OriginKind::Manual));
            let started = started.count();
            ensure!(firsts.len() == 1 && (started == 1 || (started == 0 && !always_listened)), "{id}: {firsts:#?}");
        }
        Ok(())
    }

    async fn every_failure_is_listed(&self) -> Result<()> {
        for run in self.runs.newest().filter(|run| run.status == RunStatus::Failed) {
            ensure!(self.engine.history().overview(run.id).await?.needs_attention, "{} has failed unseen", run.id);
        }
        let all = Paging::first(500);
        let reviews = self.engine.history().reviews(&ReviewFilter::default(), &all).await?.items;
        for operation in
            self.engine.history().operations(&OperationFilter::default(), &all, Reading::Quick).await?.items
        {
            let in_review = reviews.iter().filter(|review| review.operation.as_ref() == Some(&operation.key)).count();
            ensure!(operation.state != OperationState::InProgress, "{operation:#?}");
            ensure!(in_review == usize::from(operation.state == OperationState::Uncertain), "{operation:#?}");
        }
        Ok(())
    }

    async fn every_screen_counts_alike(&self) -> Result<()> {
        for Cause { id, .. } in self.engine.history().attention().await?.causes {
            let filter = Some(RunFilter { cause: Some(id), ..RunFilter::default() });
            let plan = self.engine.jobs().retry_plan(&RetryJob { filter, ..RetryJob::default() }).await?;
            // Needs attention knows of a change once someone has asked Shopify.
            let cause = self.engine.history().attention().await?.causes.into_iter().find(|cause| cause.id == id);
            let counts = cause.context("a cause has gone")?.counts;
            // The plan has a chain that needs its original version among the others, changed or not.
            let changed = plan.changed_since..=plan.changed_since + plan.other;
            let is_alike =
                (plan.total, plan.safe) == (counts.total, counts.safe) && changed.contains(&counts.changed_since);
            ensure!(is_alike, "{counts:#?} and {plan:#?}");
        }
        Ok(())
    }

    async fn whatever_succeeded_is_done(&self) -> Result<()> {
        for run in self.runs.newest().filter(|run| run.status == RunStatus::Succeeded) {
            let Some(plan) = self.plan_of(run)? else { continue };
            let order = order_of(run)?;
            self.check_steps(&plan.steps, &Walk { run, order, rows: &rows_of(self.engine, run.id).await? }, "", &[])?;
        }
        Ok(())
    }

    pub(crate) fn plan_of(&self, run: &Run) -> Result<Option<Plan>> {
        Ok(match run.workflow.as_str() {
            MAIN => Some(self.cast.told.lock().versions.get(&run.version).context("an unknown version")?.clone()),
            CHILD => Some(self.child.clone()),
            _ => None,
        })
    }

    fn check_steps(&self, steps: &[Planned], walk: &Walk<'_>, at: &str, item: &[u32]) -> Result<()> {
        for Planned { id, kind } in steps {
            let note =
                |effect: &String| Note { order: walk.order, effect: effect.clone(), at: at.to_owned(), run: None };
            let is_of_chain = |it: &Note| it.run.is_none_or(|run| self.runs.chain(run) == self.runs.chain(walk.run.id));
            let row = walk.rows.iter().find(|row| row.step == *id && row.item == item);
            let row = row.with_context(|| format!("{} has no row for {id} {item:?}", walk.run.id))?;
            match kind {
                Kind::Write(write) => {
                    let mut whole = self.records.iter().filter(|record| !record.is_half).map(|record| &record.note);
                    let is_shared = row.operation.is_some();
                    let is_done = whole.any(|it| it.is_like(&note(&write.effect)) && (is_shared || is_of_chain(it)));
                    ensure!(is_done, "{} succeeded without {id} {at}", walk.run.id);
                }
                Kind::Child { effect } => {
                    let is_done = self.children.iter().any(|it| it.is_like(&note(effect)) && is_of_chain(it));
                    ensure!(is_done, "{} succeeded without {id} {at}", walk.run.id);
                }
                Kind::Fork { then, otherwise, .. } => {
                    let is_passed_by = |step: &Planned| {
                        walk.rows.iter().any(|row| {
                            row.step == step.id && row.item == item && row.reason == Some(SkipReason::BranchNotTaken)
                        })
                    };
                    self.check_steps(if then.iter().all(is_passed_by) { otherwise } else { then }, walk, at, item)?;
                }
                Kind::Loop { steps, .. } => {
                    let within = LINES.iter().find(|(line, _)| *line == at).map(|(_, within)| within.to_vec());
                    for (index, at) in (0..).zip(within.unwrap_or(LINES.map(|(line, _)| line).to_vec())) {
                        self.check_steps(steps, walk, at, &[item, &[index]].concat())?;
                    }
                }
                Kind::Wait => {}
            }
        }
        Ok(())
    }
}

struct Walk<'a> {
    run: &'a Run,
    order: u64,
    rows: &'a [StepRow],
}
