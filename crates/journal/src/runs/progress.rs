//! What a running run records. Every transition here is refused unless the run is still its engine's.

use std::time::Duration;

use reprise_model::write::Doubt;

use super::RunStore;
use super::operation_claims::{self, Claim, Wanted};
use super::release::{self, Ending, Release, Running, Tally};
use crate::db::Locks;
use crate::prelude::*;
use crate::tables::alerts;
use crate::tables::events::NewEvent;
use crate::tables::operations::{self, Completion, OperationKey};
use crate::tables::reviews::{self, NewReview};
use crate::tables::rows::{self, Row};
use crate::tables::runs::{self, NewRun};
use crate::traffic::{Admission, Echo, Miss, TurnRequest, echoes, lines, outages};
use reprise_model::pace::Slot;

/// One of the things that are committed together.
#[derive(Debug)]
pub enum Change {
    Row {
        row: Box<Row>,
        received: Option<Exhibit>,
    },
    Start {
        event: NewEvent,
        run: NewRun,
    },
    /// Sets or lifts the doubt on an operation that the run holds.
    Doubt {
        operation: OperationKey,
        doubt: Option<Doubt>,
    },
    Complete {
        operation: OperationKey,
        completion: Completion,
    },
    /// Gives an operation up: as uncertain if it has a doubt, and otherwise as not done.
    GiveUp {
        operation: OperationKey,
        note: String,
    },
    OpenReview(NewReview),
    /// Closes a write's open review, now that a try or a lookup has settled it.
    CloseReview {
        write_id: String,
        outcome: ReviewOutcome,
        evidence: Option<String>,
    },
    /// The run has failed for good, and its workflow wants an alert.
    Alert {
        cause: String,
    },
    /// Gives up the turns that the run had for one request.
    EndTurn,
    /// Its record is to be compared before it writes, even if it has to wait in a line first.
    Late,
    /// What it goes by where Shopify could not say. A crash must not lose that.
    WentBy(String),

    /// A destination answered 429 to the request in this slot.
    SlowDown {
        destination: String,
        slot: Option<Slot>,
        wait: Duration,
    },
    Miss(Miss),
    /// A destination that may have been down has answered.
    Answer {
        destination: String,
        at: DateTime<Utc>,
    },
    Echo(Echo),
}

impl Change {
    /// Whether a run that is only watched may make it. Without a doubt there is no permit, and so no write.
    pub fn suits_a_watched_run(&self) -> bool {
        match self {
            Self::Row { row, .. } => row.doubt.is_none() && row.operation.is_none(),
            other => matches!(other, Self::EndTurn | Self::SlowDown { .. }),
        }
    }

    /// What it reads and then writes, beside its own run.
    fn locks(&self) -> [Option<Lock<'_>>; 2] {
        match self {
            Self::Doubt { operation, .. } | Self::Complete { operation, .. } | Self::GiveUp { operation, .. } => {
                [Some(operation.lock()), None]
            }
            Self::OpenReview(it) => [Some(Lock::Write(&it.write_id)), it.operation.as_ref().map(OperationKey::lock)],
            Self::CloseReview { write_id, .. } => [Some(Lock::Write(write_id)), None],
            Self::SlowDown { destination, .. }
            | Self::Miss(Miss { destination, .. })
            | Self::Answer { destination, .. } => [Some(Lock::Line(destination)), None],
            Self::Row { .. }
            | Self::Start { .. }
            | Self::Alert { .. }
            | Self::EndTurn
            | Self::Late
            | Self::WentBy(_)
            | Self::Echo(_) => [None; 2],
        }
    }
}

/// What a run has come to since its last commit.
pub struct Progress {
    pub run: Uuid,
    pub claim: Uuid,
    pub now: DateTime<Utc>,
    pub changes: Vec<Change>,
}

impl Progress {
    /// With nothing of the run's own among them, runs that need the same locks share a commit.
    pub(crate) fn locks<'a>(&'a self, more: impl IntoIterator<Item = Lock<'a>>) -> Locks {
        let mut locks = self.changes.iter().flat_map(Change::locks).flatten().chain(more).peekable();
        if locks.peek().is_some() { locks.collect() } else { Lock::Run(self.run).into() }
    }
}

impl RunStore {
    pub async fn record(&self, progress: Progress) -> Result<()> {
        self.driver.record(progress, None).await
    }

    /// Records the changes, and claims an operation for the run if it is free.
    pub async fn claim_operation(&self, progress: Progress, chain: Uuid, wanted: Wanted) -> Result<Claim> {
        let (owner, locks) = (self.cluster.engine, progress.locks(wanted.locks()));
        self.db.under(locks).write(move |tx| apply_and_claim(tx, owner, progress, chain, wanted).boxed()).await
    }

    /// Records the changes, and gives the run its turns for one request if they are free.
    pub async fn ask_turn(&self, progress: Progress, request: TurnRequest) -> Result<Admission> {
        let (owner, run, now) = (self.cluster.engine, progress.run, progress.now);
        let locks = progress.locks(request.record.iter().chain([&request.destination]).map(|line| Lock::Line(line)));
        let asking = async move |tx: &mut Tx| {
            apply(tx, owner, &progress).await?;
            lines::ask(tx, run, now, request).await
        };
        self.db.under(locks).write(move |tx| asking(tx).boxed()).await
    }

    /// Records the changes, and parks or ends the run.
    pub async fn park_or_end(&self, progress: Progress, tally: Tally, release: Release) -> Result<()> {
        self.driver.record(progress, Some(Ending { tally, release })).await
    }
}

async fn apply_and_claim(tx: &mut Tx, owner: Uuid, progress: Progress, chain: Uuid, wanted: Wanted) -> Result<Claim> {
    let Progress { run, now, .. } = progress;
    apply(tx, owner, &progress).await?;
    operation_claims::claim(tx, (run, chain), now, wanted).await
}

pub(super) async fn record(tx: &mut Tx, owner: Uuid, progress: &Progress, ending: Option<&Ending>) -> Result<()> {
    let run = apply(tx, owner, progress).await?;
    let Some(ending) = ending else { return Ok(()) };
    release::release(tx, &run, progress.now, ending).await
}

async fn apply(tx: &mut Tx, owner: Uuid, progress: &Progress) -> Result<Running> {
    let (run, claim, now, changes) = (progress.run, progress.claim, progress.now, &progress.changes);
    // The run needs no lock of its row: it is taken from its engine only by a transition that runs alone.
    let guard = sql::query(
        "SELECT chain, workflow, job, only_watched FROM runs WHERE id = $1 AND status = 'running' AND owner = $2 AND claim = $3",
    );
    let row = guard.bind((run, owner, claim)).fetch_optional(&mut *tx).await?.ok_or(Error::NotOwner)?;
    let running = read_row!(row => Running { chain, workflow, job, only_watched; id: run });
    if running.only_watched && !changes.iter().all(Change::suits_a_watched_run) {
        return Err(Error::NotRecorded("a run that is only watched was about to act".to_owned()));
    }
    for change in changes {
        match change {
            Change::Row { row, received } => rows::record(tx, run, row, received).await?,
            Change::Start { event, run } => runs::start(tx, event, run).await?,
            Change::Doubt { operation, doubt } => operations::set_doubt(tx, run, operation, doubt).await?,
            Change::Complete { operation, completion } => {
                operations::complete(tx, run, now, operation, completion).await?
            }
            Change::GiveUp { operation, note } => operations::release(tx, run, now, operation, note).await?,
            Change::OpenReview(review) => reviews::open(tx, run, review).await?,
            Change::CloseReview { write_id, outcome, evidence } => {
                reviews::close(tx, now, write_id, *outcome, evidence.as_deref(), None).await?;
            }
            Change::Alert { cause } => alerts::note_failure(tx, run, cause).await?,
            Change::Late => {
                let query = sql::query("UPDATE runs SET late_since = COALESCE(late_since, $2) WHERE id = $1");
                query.bind((run, now)).execute(&mut *tx).await?;
            }
            Change::WentBy(words) => {
                sql::query("UPDATE runs SET went_by = $2 WHERE id = $1").bind((run, words)).execute(&mut *tx).await?;
            }
            Change::EndTurn => lines::end_turn(tx, run).await?,
            Change::SlowDown { destination, slot, wait } => {
                lines::slow_down(tx, destination, *slot, *wait, now).await?
            }
            Change::Miss(miss) => outages::note_miss(tx, run, now, miss.clone()).await?,
            Change::Answer { destination, at } => outages::note_answer(tx, run, destination, *at, now).await?,
            Change::Echo(echo) => echoes::save(tx, *echo).await?,
        }
    }
    Ok(running)
}
