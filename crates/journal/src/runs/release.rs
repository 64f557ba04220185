//! How an engine lets go of a run: to wait, to stand in a line, or for good.

use std::time::Duration;

use crate::db::graphile;
use crate::prelude::*;
use crate::tables::{tallies, turns, unindexed};
use crate::traffic::outages;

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

impl Tally {
    pub(crate) fn micros_used(&self) -> i64 {
        i64::try_from(self.time_used.as_micros()).unwrap_or(i64::MAX)
    }
}

/// Where a walk has stopped.
pub(crate) struct Ending {
    pub tally: Tally,
    pub release: Release,
}

impl Ending {
    /// A run that ends has a commit to itself, as it may lock its job's row.
    pub fn lock(&self, run: Uuid) -> Lock<'_> {
        if let Release::Line { line, .. } = &self.release { Lock::Line(line) } else { Lock::Run(run) }
    }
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

pub(super) struct Running {
    pub id: Uuid,
    pub chain: Uuid,
    pub workflow: String,
    pub job: Option<Uuid>,
    pub only_watched: bool,
}

pub(super) async fn release(
    tx: &mut Tx,
    run: &Running,
    now: DateTime<Utc>,
    Ending { tally, release }: &Ending,
) -> Result<()> {
    let_go(tx, run.id, now, tally, release).await?;
    let (status, is_in_a_wait) =
        (release.status(), matches!(release, Release::Park { status: RunStatus::Waiting, .. }));
    if tally.failure.is_some() || tally.most_tries > 1 {
        unindexed::add_run(tx, run.id).await?;
    }
    match *release {
        Release::Park { until, .. } => {
            graphile::announce(tx, &run.workflow, (until - now).to_std().unwrap_or_default()).await?
        }
        Release::Line { awaits, ref line, until } => join_line(tx, run, now, (awaits, line), until).await?,
        Release::End { .. } => tallies::count_ended(tx, run.id).await?,
    }
    turns::give_up(tx, run.id, !status.is_finished() && !is_in_a_wait).await?;
    update_attention(tx, run, now, status, tally).await?;
    if let Some(job) = run.job.filter(|_| status.is_finished()) {
        finish_item(tx, job, run.id, status, tally.failure.as_ref().map(|failure| failure.message.as_str())).await?;
    }
    Ok(())
}

async fn let_go(tx: &mut Tx, run: Uuid, now: DateTime<Utc>, tally: &Tally, release: &Release) -> Result<()> {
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
           (succeeded, failed, skipped, carried_over) = (
             SELECT SUM(CASE status WHEN 'succeeded' THEN 1 ELSE 0 END), SUM(CASE status WHEN 'failed' THEN 1 ELSE 0 END),
                    SUM(CASE status WHEN 'skipped' THEN 1 ELSE 0 END), SUM(CASE status WHEN 'carried_over' THEN 1 ELSE 0 END)
             FROM steps WHERE run = CASE WHEN $4 IS NOT NULL THEN $1 END)
         WHERE id = $1",
    )
    .bind((run, word(status), due_at, ended_at, event_retry_at))
    .bind((tally.micros_used(), tally.most_tries))
    .bind((tally.retry_wanted, &tally.summary, failure.map(|failure| word(failure.reason))))
    .bind((failure.and_then(|failure| failure.step.as_ref()), failure.map(|failure| &failure.message)))
    .bind((failure.and_then(|failure| failure.class).map(word), tally.fallback_owed))
    .bind(tally.set_aside.map(word));
    Ok(query.execute(tx).await.map(drop)?)
}

/// A run that is to be canceled stays due. So does one of a paused workflow, which could not use a turn.
async fn join_line(
    tx: &mut Tx,
    run: &Running,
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
    query.bind((run.id, word(awaits), line, now, until)).execute(&mut *tx).await?;
    if awaits == Awaits::Outage { outages::note_held(tx, line, run.chain, now).await } else { Ok(()) }
}

/// A failure shows even if its run goes on waiting, or is canceled.
async fn update_attention(
    tx: &mut Tx,
    run: &Running,
    now: DateTime<Utc>,
    status: RunStatus,
    tally: &Tally,
) -> Result<()> {
    let query = match (status, &tally.failure) {
        _ if run.only_watched => return Ok(()),
        // Unless it was listed on its way, because an answer that it went by was corrected.
        (RunStatus::Succeeded, _) if run.chain != run.id => sql::query(
            "DELETE FROM attention WHERE chain = $1 AND NOT EXISTS (SELECT 1 FROM steps WHERE run = $2 AND overturned)",
        )
        .bind((run.chain, run.id)),
        (_, Some(failure)) => sql::query(
            "INSERT INTO attention (chain, run, cause, failed_at, fallback_owed) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (chain) DO UPDATE SET run = $2, cause = $3, failed_at = $4,
               fallback_owed = $5 OR ($6 AND attention.fallback_owed)",
        )
        .bind((run.chain, run.id, failure.cause(&run.workflow, tally.set_aside), now, tally.fallback_owed))
        .bind(failure.reason != FailureReason::StepFailed || tally.set_aside.is_some() || status != RunStatus::Failed),
        _ => return Ok(()),
    };
    query.execute(tx).await?;
    Ok(())
}

async fn finish_item(tx: &mut Tx, job: Uuid, run: Uuid, status: RunStatus, note: Option<&str>) -> Result<()> {
    let succeeded = status == RunStatus::Succeeded;
    let state = if succeeded { JobItemState::Succeeded } else { JobItemState::Failed };
    let item = sql::query("UPDATE job_items SET state = $3, note = $4 WHERE run = $2 AND state = 'running'");
    let counts = "UPDATE jobs SET succeeded = succeeded + $5, failed = failed + 1 - $5 WHERE id = $1";
    item.bind((job, run, word(state), note, u32::from(succeeded))).execute_then(counts, tx).await?;
    Ok(())
}
