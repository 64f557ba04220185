//! What a running run records. Every transition here is refused unless the run is still its engine's.

use std::time::Duration;

use reprise_model::write::Doubt;

use super::RunStore;
use super::operation_claims::{self, Claim, Wanted};
use crate::db::graphile;
use crate::prelude::*;
use crate::tables::events::NewEvent;
use crate::tables::operations::{self, Completion, OperationKey};
use crate::tables::reviews::{self, NewReview};
use crate::tables::rows::{self, Row};
use crate::tables::runs::{self, NewRun};
use crate::tables::turns;
use crate::tables::{alerts, tallies};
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
}

/// What a run has come to since its last commit.
pub struct Progress {
    pub run: Uuid,
    pub now: DateTime<Utc>,
    pub changes: Vec<Change>,
}

/// What a run remembers about itself while it is parked.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub time_used: Duration,
    pub most_tries: u32,
    /// One of its failures qualifies for an event retry.
    pub retry_wanted: bool,
    /// A failed step's fallback steps have not run.
    pub fallback_owed: bool,
    pub summary: Option<String>,
    /// Its first failure.
    pub failure: Option<RunFailure>,
    pub set_aside: Option<SetAside>,
}

/// How an engine lets go of a run.
#[derive(Debug, Clone)]
pub enum Release {
    /// As `queued` or `waiting`, until it is due.
    Park {
        status: RunStatus,
        until: DateTime<Utc>,
    },
    /// Until it is called. A held run is also due at `until`, to give up.
    Line {
        awaits: Awaits,
        line: String,
        until: Option<DateTime<Utc>>,
    },
    End {
        status: RunStatus,
        event_retry_at: Option<DateTime<Utc>>,
    },
}

impl Release {
    pub fn status(&self) -> RunStatus {
        match *self {
            Self::Park { status, .. } | Self::End { status, .. } => status,
            Self::Line { awaits: Awaits::Outage, .. } => RunStatus::Waiting,
            Self::Line { .. } => RunStatus::Queued,
        }
    }
}

impl RunStore {
    pub async fn record(&self, progress: Progress) -> Result<()> {
        let owner = self.cluster.engine;
        self.db.write(move |tx| apply(tx, owner, progress).boxed()).await
    }

    /// Records the changes, and claims an operation for the run if it is free.
    pub async fn claim_operation(&self, progress: Progress, chain: Uuid, wanted: Wanted) -> Result<Claim> {
        let owner = self.cluster.engine;
        self.db.write(move |tx| apply_and_claim(tx, owner, progress, chain, wanted).boxed()).await
    }

    /// Records the changes, and gives the run its turns for one request if they are free.
    pub async fn ask_turn(&self, progress: Progress, request: TurnRequest) -> Result<Admission> {
        let (owner, Progress { run, now, .. }) = (self.cluster.engine, &progress);
        let (run, now) = (*run, *now);
        let asking = async move |tx: &mut Tx| {
            apply(tx, owner, progress).await?;
            lines::ask(tx, run, now, request).await
        };
        self.db.write(move |tx| asking(tx).boxed()).await
    }

    /// Records the changes, and parks or ends the run.
    pub async fn park_or_end(&self, progress: Progress, tally: Tally, release: Release) -> Result<()> {
        let owner = self.cluster.engine;
        self.db.write(move |tx| apply_and_release(tx, owner, progress, tally, release).boxed()).await
    }
}

async fn apply_and_claim(tx: &mut Tx, owner: Uuid, progress: Progress, chain: Uuid, wanted: Wanted) -> Result<Claim> {
    let Progress { run, now, .. } = progress;
    apply(tx, owner, progress).await?;
    operation_claims::claim(tx, (run, chain), now, wanted).await
}

async fn apply_and_release(tx: &mut Tx, owner: Uuid, progress: Progress, tally: Tally, release: Release) -> Result<()> {
    let Progress { run, now, .. } = progress;
    apply(tx, owner, progress).await?;
    let (released, status) = (let_go(tx, run, now, &tally, &release).await?, release.status());
    let is_in_a_wait = matches!(release, Release::Park { status: RunStatus::Waiting, .. });

    match release {
        Release::Park { until, .. } => {
            graphile::announce(tx, &released.workflow, (until - now).to_std().unwrap_or_default()).await?;
        }
        Release::Line { awaits, line, until } => join_line(tx, &released, now, (awaits, &line), until).await?,
        Release::End { .. } => {}
    }
    turns::give_up(tx, run, !status.is_finished() && !is_in_a_wait).await?;
    update_attention(tx, &released, now, status, &tally).await?;
    if let Some(job) = released.job.filter(|_| status.is_finished()) {
        finish_item(tx, job, run, status, tally.failure.map(|failure| failure.message)).await?;
    }
    Ok(())
}

async fn apply(tx: &mut Tx, owner: Uuid, Progress { run, now, changes }: Progress) -> Result<()> {
    let guard = sql::query_scalar("SELECT only_watched FROM runs WHERE id = $1 AND status = 'running' AND owner = $2");
    let only_watched: bool = guard.bind((run, owner)).fetch_optional(&mut *tx).await?.ok_or(Error::NotOwner)?;
    if only_watched && !changes.iter().all(Change::suits_a_watched_run) {
        return Err(Error::NotRecorded("a run that is only watched was about to act".to_owned()));
    }
    for change in changes {
        match change {
            Change::Row { row, received } => rows::record(tx, run, &row, &received).await?,
            Change::Start { event, run } => runs::start(tx, &event, &run).await?,
            Change::Doubt { operation, doubt } => operations::set_doubt(tx, run, &operation, &doubt).await?,
            Change::Complete { operation, completion } => {
                operations::complete(tx, run, now, &operation, completion).await?
            }
            Change::GiveUp { operation, note } => operations::release(tx, run, now, &operation, &note).await?,
            Change::OpenReview(review) => reviews::open(tx, run, review).await?,
            Change::CloseReview { write_id, outcome, evidence } => {
                reviews::close(tx, now, &write_id, outcome, evidence.as_deref(), None).await?;
            }
            Change::Alert { cause } => alerts::note_failure(tx, run, &cause).await?,
            Change::Late => {
                let query = sql::query("UPDATE runs SET late_since = COALESCE(late_since, $2) WHERE id = $1");
                query.bind((run, now)).execute(&mut *tx).await?;
            }
            Change::WentBy(words) => {
                sql::query("UPDATE runs SET went_by = $2 WHERE id = $1").bind((run, words)).execute(&mut *tx).await?;
            }
            Change::EndTurn => lines::end_turn(tx, run).await?,
            Change::SlowDown { destination, slot, wait } => lines::slow_down(tx, &destination, slot, wait, now).await?,
            Change::Miss(miss) => outages::note_miss(tx, run, now, miss).await?,
            Change::Answer { destination, at } => outages::note_answer(tx, run, &destination, at, now).await?,
            Change::Echo(echo) => echoes::save(tx, echo).await?,
        }
    }
    Ok(())
}

struct Released {
    id: Uuid,
    chain: Uuid,
    workflow: String,
    job: Option<Uuid>,
    only_watched: bool,
}

async fn let_go(tx: &mut Tx, run: Uuid, now: DateTime<Utc>, tally: &Tally, release: &Release) -> Result<Released> {
    let (status, due_at, ended_at, event_retry_at) = match *release {
        Release::Park { status, until } => (status, Some(until), None, None),
        Release::Line { .. } => (release.status(), Some(now), None, None),
        Release::End { status, event_retry_at } => (status, None, Some(now), event_retry_at),
    };
    let failure = tally.failure.as_ref();
    let query = sql::query(
        "UPDATE runs SET status = $2, owner = NULL, claim = NULL, ended_at = $4, event_retry_at = $5,
           due_at = CASE WHEN cancel_requested AND $3 IS NOT NULL THEN created_at ELSE $3 END,
           time_used = $6, most_tries = $7, retry_wanted = $8, summary = $9,
           failure_reason = $10, failure_step = $11, failure_message = $12, failure_class = $13,
           supplied = CASE WHEN $4 IS NULL THEN supplied END, fallback_owed = $14,
           set_aside = $15, late_since = CASE WHEN $2 = 'queued' THEN late_since END,
           unindexed = unindexed OR $10 IS NOT NULL OR $7 > 1,
           (succeeded, failed, skipped, carried_over) = (
             SELECT SUM(CASE status WHEN 'succeeded' THEN 1 ELSE 0 END), SUM(CASE status WHEN 'failed' THEN 1 ELSE 0 END),
                    SUM(CASE status WHEN 'skipped' THEN 1 ELSE 0 END), SUM(CASE status WHEN 'carried_over' THEN 1 ELSE 0 END)
             FROM steps WHERE run = CASE WHEN $4 IS NOT NULL THEN $1 END)
         WHERE id = $1 RETURNING chain, workflow, job, only_watched, facets, created_at",
    )
    .bind((run, word(status), due_at, ended_at, event_retry_at))
    .bind((i64::try_from(tally.time_used.as_micros()).unwrap_or(i64::MAX), tally.most_tries))
    .bind((tally.retry_wanted, &tally.summary, failure.map(|failure| word(failure.reason))))
    .bind((failure.and_then(|failure| failure.step.as_ref()), failure.map(|failure| &failure.message)))
    .bind((failure.and_then(|failure| failure.class).map(word), tally.fallback_owed))
    .bind(tally.set_aside.map(word));
    let row = query.fetch_one(&mut *tx).await?;
    if ended_at.is_some() {
        tallies::count_ended(tx, row.try_get("facets")?, row.try_get("created_at")?).await?;
    }
    Ok(read_row!(row => Released { chain, workflow, job, only_watched; id: run }))
}

/// A run that is to be canceled stays due. So does one of a paused workflow, which could not use a turn.
async fn join_line(
    tx: &mut Tx,
    released: &Released,
    now: DateTime<Utc>,
    (awaits, line): (Awaits, &str),
    until: Option<DateTime<Utc>>,
) -> Result<()> {
    let query = sql::query(
        "UPDATE runs SET awaits = $2, awaited = $3, awaited_since = $4, due_at = $5,
             late_since = CASE WHEN $2 = 'outage' THEN $4 ELSE late_since END
         WHERE id = $1 AND NOT cancel_requested
         AND NOT EXISTS (SELECT 1 FROM workflows WHERE id = runs.workflow AND state = 'paused')",
    );
    query.bind((released.id, word(awaits), line, now, until)).execute(&mut *tx).await?;
    if awaits == Awaits::Outage { outages::note_held(tx, line, released.chain, now).await } else { Ok(()) }
}

/// A failure shows even if its run goes on waiting, or is canceled.
async fn update_attention(
    tx: &mut Tx,
    released: &Released,
    now: DateTime<Utc>,
    status: RunStatus,
    tally: &Tally,
) -> Result<()> {
    let query = match (status, &tally.failure) {
        _ if released.only_watched => return Ok(()),
        // Unless it was listed on its way, because an answer that it went by was corrected.
        (RunStatus::Succeeded, _) if released.chain != released.id => sql::query(
            "DELETE FROM attention WHERE chain = $1 AND NOT EXISTS (SELECT 1 FROM steps WHERE run = $2 AND overturned)",
        )
        .bind((released.chain, released.id)),
        (_, Some(failure)) => sql::query(
            "INSERT INTO attention (chain, run, cause, failed_at, fallback_owed) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (chain) DO UPDATE SET run = $2, cause = $3, failed_at = $4,
               fallback_owed = $5 OR ($6 AND attention.fallback_owed)",
        )
        .bind((
            released.chain,
            released.id,
            failure.cause(&released.workflow, tally.set_aside),
            now,
            tally.fallback_owed,
        ))
        .bind(failure.reason != FailureReason::StepFailed || tally.set_aside.is_some() || status != RunStatus::Failed),
        _ => return Ok(()),
    };
    query.execute(tx).await?;
    Ok(())
}

async fn finish_item(tx: &mut Tx, job: Uuid, run: Uuid, status: RunStatus, note: Option<String>) -> Result<()> {
    let succeeded = status == RunStatus::Succeeded;
    let state = if succeeded { JobItemState::Succeeded } else { JobItemState::Failed };
    let item = sql::query("UPDATE job_items SET state = $3, note = $4 WHERE run = $2 AND state = 'running'");
    let counts = "UPDATE jobs SET succeeded = succeeded + $5, failed = failed + 1 - $5 WHERE id = $1";
    item.bind((job, run, word(state), note, u32::from(succeeded))).execute_then(counts, tx).await?;
    Ok(())
}
