//! One history: rounds of simultaneous gestures, some ending in a crash, and then the recovery.

use anyhow::bail;
use futures::FutureExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use tokio::task::JoinHandle;

use crate::destination::{Destination, ORIGIN};
use crate::file::{self, CHILD, MAIN, NIGHTLY, PARTNER, SLACK};
use crate::gestures::{Cast, Gesture};
use crate::judge::Judge;
use crate::plan::{Author, Plan, Role};
use crate::prelude::*;
use crate::runs::{Runs, is_healing, rows_of};
use crate::stage::{Stage, Theatre};

const ROUNDS: u32 = 8;
const GESTURES_AT_ONCE: usize = 3;
/// Each pass of the recovery gets a chain past at least one more step.
const MOST_RECOVERY_PASSES: u32 = 12;
const MOST_LOOKS: u32 = 1_000;
const LOOKS_BETWEEN_SKIPS: u32 = 12;
const HOUR: Duration = Duration::from_secs(3_600);

/// How much of what is being tested has happened.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Met {
    pub requests: usize,
    /// Lookups in the chat.
    pub searches: usize,
    /// The others count runs.
    pub healed: usize,
    pub set_aside: usize,
    pub refreshed: usize,
}

impl std::ops::AddAssign for Met {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.searches += other.searches;
        self.healed += other.healed;
        self.set_aside += other.set_aside;
        self.refreshed += other.refreshed;
    }
}

pub struct History {
    pub(crate) stage: Stage,
    pub(crate) cast: Cast,
    main: Plan,
    child: Plan,
    roles: HashMap<String, Role>,
    /// How many are connected.
    pub(crate) shops: usize,
    /// Of the main workflow.
    pub(crate) state: WorkflowState,
    under_way: Vec<JoinHandle<Result<()>>>,
    pub(crate) random: StdRng,
}

impl History {
    pub fn begin(theatre: &Theatre, seed: u64) -> Result<Self> {
        let (mut random, mut roles) = (StdRng::seed_from_u64(seed), HashMap::new());
        let mut author = Author { random: &mut random, roles: &mut roles, steps_made: 0, has_child: false };
        let child = author.plan(1);
        let main = Author { has_child: true, ..author }.plan(3);
        let destination = Destination::new(StdRng::from_rng(&mut random), matches!(theatre, Theatre::Sqlite(_)));
        let cast = Cast { destination: Arc::new(Mutex::new(destination)), told: Arc::default() };
        let stage = Stage::set(theatre, cast.destination.clone(), random.random())?;
        Ok(Self { stage, cast, main, child, roles, shops: 0, state: WorkflowState::On, under_way: Vec::new(), random })
    }

    pub fn play(&mut self) -> Result<()> {
        self.open()?;
        for _ in 0..ROUNDS {
            self.round()?;
        }
        self.settle()?;
        self.make_now(0, Gesture::CorrectAnswers)?;
        self.judge(async |judge| judge.at_rest().await)?;
        self.recover()?;
        self.judge(async |judge| judge.after_recovery().await)
    }

    fn open(&mut self) -> Result<()> {
        let slack = json!({ "kind": "slack", "token": "the-bot-token", "api_url": ORIGIN });
        self.stage.ask(0, async |engine| {
            for (name, settings) in [(SLACK, slack), (PARTNER, json!({ "kind": "secret", "value": PARTNER }))] {
                engine.connections().save_connection(name, serde_json::from_value(settings)?).await?;
            }
            engine.workflows().publish(CHILD, self.child.file(CHILD).as_bytes()).await?;
            Ok(engine.workflows().publish(NIGHTLY, file::nightly().as_bytes()).await.map(drop)?)
        })?;
        self.make_now(0, Gesture::Publish(self.main.clone()))?;
        for _ in 0..*[0, 1, 1, 1, 2].choose(&mut self.random).unwrap_or(&1) {
            self.connect_a_shop()?;
        }
        Ok(())
    }

    fn connect_a_shop(&mut self) -> Result<()> {
        // Among several, a run that is of no shop could never read the store.
        if self.shops < if self.main.reads_the_store { 1 } else { 2 } {
            self.make_now(0, Gesture::Connect { shop: self.shops })?;
            self.shops += 1;
        }
        Ok(())
    }

    fn round(&mut self) -> Result<()> {
        match self.random.random_range(0..16) {
            0 => self.connect_a_shop()?,
            1 => self.stage.skip(HOUR),
            2 => self.stage.skip(25 * HOUR),
            3..=5 => {
                self.main.edit(&mut self.random);
                self.make_now(0, Gesture::Publish(self.main.clone()))?;
            }
            _ => {}
        }
        self.upset()?;
        let runs = self.runs(0)?;
        let node = self.random.random_range(0..self.stage.engines());
        let ending = self.random.random_range(0..8);
        if ending == 7 && self.stage.engines() > 1 {
            return self.cut_off_while_sending(node);
        }
        for _ in 0..GESTURES_AT_ONCE {
            let (gesture, on) = (self.gesture(&runs), self.random.random_range(0..self.stage.engines()));
            self.under_way.push(self.stage.begin(on, |engine| self.cast.clone().make(gesture, engine))?);
        }
        match ending {
            0..=2 => {
                self.stage.pass_commits(node, self.random.random_range(1..12))?;
                self.stage.crash(node);
            }
            3 => {
                self.stage.pass_commits(node, self.random.random_range(1..8))?;
                self.stage.stop(node)?;
            }
            // The next round comes upon runs that are still going.
            4 => return self.stage.pass(Duration::from_millis(3)),
            _ => return self.stage.pass(Duration::from_secs(8)),
        }
        self.stage.start(node)
    }

    fn gesture(&mut self, runs: &Runs) -> Gesture {
        let order = *[101, 102, if self.shops == 2 { 201 } else { 101 }].choose(&mut self.random).unwrap_or(&101);
        let run = runs.all.iter().chain(&runs.watched).choose(&mut self.random).map(|run| run.id);
        let version = if self.random.random_bool(0.25) { VersionChoice::Original } else { VersionChoice::Latest };
        match (self.random.random_range(0..29), run) {
            (0..=3, Some(run)) => Gesture::Resume(run, version),
            (4..=6, Some(run)) => Gesture::RunAgain(run),
            (7, Some(run)) => Gesture::StartEventRetry(run),
            (8, Some(run)) => Gesture::Cancel(runs.all.last().map_or(run, |newest| newest.id)),
            (9..=11, Some(_)) => Gesture::RetryJob(RetryMode::Resume, EventChoice::Original),
            (12, Some(_)) => Gesture::RetryJob(RetryMode::Again, EventChoice::Original),
            (24, Some(run)) => Gesture::ResumeAsItIsNow(run),
            (25, Some(_)) => Gesture::RetryJob(RetryMode::Resume, EventChoice::Current),
            (26, Some(_)) => {
                if self.random.random() {
                    Gesture::CancelJob
                } else {
                    Gesture::TryNow
                }
            }
            (27, Some(_)) => Gesture::CatchUp,
            (28, Some(_)) => {
                let mut draft = self.main.clone();
                draft.edit(&mut self.random);
                Gesture::Backtest(draft)
            }
            (13..=17, Some(_)) => {
                Gesture::AnswerReviews { resume: self.random.random(), is_careless: self.random.random_bool(0.1) }
            }
            (18, Some(run)) if self.random.random() => Gesture::EditAndRun(run),
            (choice, _) if (18..20).contains(&choice) || self.shops == 0 => {
                let workflow = if self.random.random() { MAIN } else { CHILD };
                Gesture::RunByHand { workflow, order, names_shop: self.random.random_bool(0.3) }
            }
            (20, _) => Gesture::Call { order, copy: self.random.random_range(0..2) },
            _ => Gesture::Deliver { order, copy: self.random.random_range(0..2) },
        }
    }

    /// An engine loses its database while a write of its is slow to connect. The other closes the run, a person sees
    /// that nothing arrived, and it is resumed. Only then does the connection come about.
    fn cut_off_while_sending(&mut self, node: usize) -> Result<()> {
        let other = 1 - node;
        self.settle()?;
        self.stage.stop(other)?;
        let (held, released) = self.cast.destination.lock().hold_up_next_write(node);
        let order = 103 + self.random.random_range(0..90);
        self.make_now(node, Gesture::RunByHand { workflow: MAIN, order, names_shop: self.shops > 0 })?;
        for _ in 0..10 {
            if !held.is_cancelled() {
                self.stage.pass(Duration::from_secs(5))?;
            }
        }
        self.stage.cut_off(node)?;
        self.stage.start(other)?;
        // The clock stands still meanwhile, or the run's time limit would end the try.
        while self.runs(other)?.all.iter().any(|run| run.status == RunStatus::Running) {
            self.stage.pass(Duration::ZERO)?;
        }
        self.make_now(other, Gesture::AnswerReviews { resume: true, is_careless: false })?;
        released.cancel();
        (0..5).try_for_each(|_| self.stage.pass(Duration::ZERO))?;
        self.stage.crash(node);
        self.stage.start(node)
    }

    /// The destination is sound again, and someone puts every chain right.
    fn recover(&mut self) -> Result<()> {
        self.cast.destination.lock().is_sound = true;
        if self.shops == 0 {
            self.connect_a_shop()?;
        }
        for _ in 0..MOST_RECOVERY_PASSES {
            self.make_now(0, Gesture::AnswerReviews { resume: false, is_careless: false })?;
            let undone = self.stage.ask(0, async |engine| Runs::read(engine).await?.undone(engine).await)?;
            if undone.is_empty() {
                break;
            }
            for run in undone {
                self.make_now(0, self.remedy(&run)?)?;
            }
            self.settle()?;
        }
        Ok(())
    }

    /// A canceled Run again cannot always be resumed. Anything else must be.
    fn remedy(&self, run: &Run) -> Result<Gesture> {
        let plan = self
            .stage
            .ask(0, async |engine| Ok(engine.recover().resume_plan(run.id, VersionChoice::Original).await?))?;
        Ok(if run.status == RunStatus::Canceled && run.origin.kind != OriginKind::Webhook && plan.refusal.is_some() {
            Gesture::RunAgain(run.id)
        } else {
            Gesture::Resume(run.id, VersionChoice::Original)
        })
    }

    pub(crate) fn make_now(&self, node: usize, gesture: Gesture) -> Result<()> {
        self.stage.ask(node, async |engine| self.cast.clone().make(gesture, engine.clone()).await)
    }

    /// Lets time pass until nothing goes on by itself any more.
    fn settle(&mut self) -> Result<()> {
        self.end_upsets()?;
        for look in 1..=MOST_LOOKS {
            self.stage.pass(Duration::from_secs(if self.stage.engines() > 1 { 10 } else { 45 }))?;
            for ended in self.under_way.extract_if(.., |gesture| gesture.is_finished()) {
                ended.now_or_never().and_then(Result::ok).transpose()?;
            }
            let jobs = self.stage.ask(0, async |engine| Ok(engine.jobs().jobs(&Paging::default()).await?.items))?;
            let is_over = |run: &Run| run.status.is_finished() && run.event_retry_at.is_none();
            let is_idle = self.under_way.is_empty() && jobs.iter().all(|job| job.status != JobStatus::Running);
            let outages = self.stage.ask(0, async |engine| Ok(engine.history().attention().await?.outages))?;
            let is_healed = outages.iter().all(|outage| outage.back_at.is_none() && outage.next_look_at.is_none());
            let Runs { all, watched } = self.runs(0)?;
            if is_idle && is_healed && all.iter().chain(&watched).all(is_over) {
                return Ok(());
            }
            // After a failed trial, the next is hours away.
            if look % LOOKS_BETWEEN_SKIPS == 0 && !outages.is_empty() {
                self.stage.skip(8 * HOUR);
            }
        }
        bail!("the engine never comes to rest")
    }

    pub(crate) fn runs(&self, node: usize) -> Result<Runs> {
        let runs = self.stage.ask(node, async |engine| Runs::read(engine).await)?;
        let mut destination = self.cast.destination.lock();
        let is_paused = destination.is_main_paused;
        let is_held = |run: &&Run| run.awaits == Some(Awaits::Outage) || (is_paused && run.started_at.is_none());
        destination.held.extend(runs.all.iter().filter(is_held).map(|run| run.id));
        Ok(runs)
    }

    /// In real time, healing may begin a run while the judge looks, who then looks again.
    fn judge(&mut self, verdict: impl AsyncFn(&Judge<'_>) -> Result<()>) -> Result<()> {
        loop {
            let before = self.runs(0)?.all;
            let found = self
                .stage
                .ask(0, async |engine| verdict(&Judge::new(engine, &self.cast, &self.roles, &self.child).await?).await);
            if self.runs(0)?.all == before && before.iter().all(|run| run.status.is_finished()) {
                return found;
            }
            self.settle()?;
        }
    }

    pub fn met(&self) -> Result<Met> {
        let (runs, destination) = (self.runs(0)?.all, self.cast.destination.lock());
        let count = |is_one: fn(&Run) -> bool| runs.iter().filter(|run| is_one(run)).count();
        Ok(Met {
            requests: destination.transcript.len(),
            searches: destination.transcript.iter().filter(|line| line.contains("history")).count(),
            healed: count(is_healing),
            set_aside: count(|run| run.set_aside.is_some()),
            refreshed: count(|run| run.refreshed),
        })
    }

    pub fn transcript(&self) -> Vec<String> {
        self.cast.destination.lock().transcript.clone()
    }

    /// For whoever looks into a failure.
    pub fn describe(&self) -> String {
        let mut lines = vec![self.main.file(MAIN), self.child.file(CHILD)];
        for run in self.runs(0).map(|runs| runs.all).unwrap_or_default() {
            let Run { id, workflow, version, subject, origin, summary, created_at, edited, job, started_by, .. } = run;
            let subject = if edited { format!("{subject}, edited") } else { subject };
            lines.push(format!(
                "{created_at} {id} {workflow} v{version} {subject} {origin:?} by {started_by:?} in {job:?}: {summary}"
            ));
            let rows = self.stage.ask(0, async |engine| Ok(rows_of(engine, id).await?));
            for StepRow { step, item, summary, applied, error, reason, operation, undefined, .. } in
                rows.unwrap_or_default()
            {
                if reason != Some(SkipReason::BranchNotTaken) {
                    lines.push(format!(
                        "    {step}{item:?} {summary} {applied:?} {operation:?} {undefined:?} {}",
                        error.unwrap_or_default()
                    ));
                }
            }
        }
        lines.join("\n")
    }
}
