//! Jobs and their items. An item changes state in the same commit as the run that it stands for.

use crate::prelude::*;
use crate::tables::events::NewEvent;
use crate::tables::jobs::JobTask;
use crate::tables::runs::{self, NewRun};

pub struct NewJobRecord {
    pub id: Uuid,
    pub task: JobTask,
    pub batch_size: u32,
    pub retries_job: Option<Uuid>,
    pub by: Option<String>,
    pub at: DateTime<Utc>,
}

pub enum NewItem {
    Event(NewEvent),
    StoredEvent { event: Uuid, subject: String },
    Run { run: Uuid, subject: String },
}

/// The address of a job's item.
#[derive(Debug, Clone, Copy)]
pub struct ItemSlot {
    pub job: Uuid,
    pub number: u32,
}

/// An item whose turn has come.
pub struct DueItem {
    pub slot: ItemSlot,
    /// Its event or its run, by the job's task.
    pub target: Uuid,
}

/// Selects the run that has finished the work of the failed item `i`.
macro_rules! putting_right {
    () => {
        "SELECT n.id FROM runs r CROSS JOIN runs n WHERE i.state = 'failed' AND r.id = i.run AND n.chain = r.chain
           AND n.next_run IS NULL AND n.status = 'succeeded' AND NOT EXISTS (SELECT 1 FROM attention WHERE chain = r.chain)"
    };
}

macro_rules! select_jobs {
    ($rest:literal) => {
        concat!(
            "SELECT j.*, (SELECT COUNT(*) FROM job_items i WHERE i.job = j.id AND i.state = 'failed' AND EXISTS (",
            putting_right!(),
            ")) AS put_right FROM jobs j ",
            $rest
        )
    };
}

/// Makes jobs, and starts their items.
#[derive(Clone)]
pub struct JobStore {
    pub(crate) db: Arc<Db>,
}

impl JobStore {
    /// Begins a job that stays out of sight, and starts nothing, until it is opened.
    pub async fn draft_job(&self, job: NewJobRecord) -> Result<()> {
        let kind = match job.task {
            JobTask::Retry(_) => JobKind::Retry,
            JobTask::Start { .. } | JobTask::CatchUp { .. } => JobKind::ManualExecution,
            JobTask::Cancel => JobKind::Cancel,
        };
        let query = sql::query(
            "INSERT INTO jobs (id, kind, title, task, batch_size, retries_job, created_at, started_by)
             VALUES ($1, $2, '', $3, $4, $5, $6, $7)",
        );
        let query = query.bind((job.id, word(kind), json(&job.task)?, job.batch_size));
        self.db.execute(query.bind((job.retries_job, job.at, job.by))).await.map(drop)
    }

    #[transition(Lock::Job(job))]
    pub async fn add_job_items(&self, tx: &mut Tx, job: Uuid, items: Vec<NewItem>) -> Result<()> {
        let query = sql::query_scalar("UPDATE jobs SET total = total + $2 WHERE id = $1 RETURNING total - $2 + 1");
        let first: u32 = query.bind((job, items.len() as i64)).fetch_one(&mut *tx).await?;
        for (number, item) in (first..).zip(&items) {
            let (subject, event, run) = match item {
                NewItem::Event(event) => {
                    event.insert(tx, None).await.map(|_| (event.heading().subject.as_str(), Some(event.id), None))?
                }
                NewItem::StoredEvent { event, subject } => (subject.as_str(), Some(*event), None),
                NewItem::Run { run, subject } => (subject.as_str(), None, Some(run)),
            };
            let query = sql::query(
                "INSERT INTO job_items (job, number, subject, state, event, run) VALUES ($1, $2, $3, 'pending', $4, $5)",
            );
            query.bind((job, number, subject, event, run)).execute(&mut *tx).await?;
        }
        Ok(())
    }

    #[transition]
    pub async fn open_job(&self, tx: &mut Tx, job: Uuid, title: String) -> Result<()> {
        let query = sql::query("UPDATE jobs SET status = 'running', title = $2 WHERE id = $1 RETURNING task");
        let Some(opened) = query.bind((job, title)).fetch_optional(&mut *tx).await? else { return Ok(()) };
        let (JobTask::Start { workflow } | JobTask::CatchUp { workflow }) = opened.json("task")? else { return Ok(()) };
        // Its workflow may have begun to watch while the job was being filled.
        let query = sql::query(
            "UPDATE jobs SET status = 'paused'
             WHERE id = $1 AND EXISTS (SELECT 1 FROM workflows WHERE id = $2 AND state = 'watching')",
        );
        Ok(query.bind((job, workflow)).execute(tx).await.map(drop)?)
    }

    /// Removes the jobs from before that time that were never opened, with their items and events.
    #[transition]
    pub async fn discard_draft_jobs(&self, tx: &mut Tx, before: DateTime<Utc>) -> Result<()> {
        let drafts =
            sql::query_scalar::<Uuid>("DELETE FROM jobs WHERE status IS NULL AND created_at < $1 RETURNING id");
        for job in drafts.bind(before).fetch_all(&mut *tx).await? {
            let events = sql::query(
                "DELETE FROM events WHERE webhook_id IS NULL AND id IN (SELECT event FROM job_items WHERE job = $1)",
            );
            events.bind(job).execute_then("DELETE FROM job_items WHERE job = $1", tx).await?;
        }
        Ok(())
    }

    pub async fn job(&self, id: Uuid) -> Result<Option<Job>> {
        let query = sql::query(select_jobs!("WHERE id = $1 AND status IS NOT NULL")).bind(id);
        query.fetch_optional(&self.db.readers).await?.as_ref().map(job).transpose()
    }

    pub async fn jobs(&self, window: Window<Uuid>) -> Result<Page<Job>> {
        let query = sql::query(select_jobs!("WHERE id < $1 AND status IS NOT NULL ORDER BY id DESC LIMIT $2"));
        let rows = query.bind((window.below(), window.fetch())).fetch_all(&self.db.readers).await?;
        Ok(window.page(rows.iter().map(job).collect::<Result<_>>()?, |job| job.id))
    }

    pub async fn job_items(&self, job: Uuid, filter: &JobItemFilter, window: Window<u32>) -> Result<Page<JobItem>> {
        let read = |row: &DbRow| {
            Ok(read_row!(row => JobItem { number, batch, subject, state as word, run, note, put_right_by }))
        };
        let query = sql::query(concat!(
            "SELECT i.*, (i.number - 1) / j.batch_size + 1 AS batch, (",
            putting_right!(),
            ") AS put_right_by FROM job_items i JOIN jobs j ON j.id = i.job
             WHERE i.job = $1 AND i.number > $2 AND ($3 IS NULL OR i.state = $3) ORDER BY i.number LIMIT $4",
        ));
        let query = query.bind((job, window.after.unwrap_or(0), filter.state.map(word), window.fetch()));
        let items = query.fetch_all(&self.db.readers).await?.iter().map(read).collect::<Result<_>>()?;
        Ok(window.page(items, |item| item.number))
    }

    /// The running jobs whose batch is through. A run that is in a Wait does not hold up the next batch. What has
    /// been put right is not counted.
    pub async fn jobs_between_batches(&self) -> Result<Vec<(Job, JobTask)>> {
        let query = sql::query(
            "SELECT *, CAST(0 AS BIGINT) AS put_right FROM jobs j WHERE status = 'running' AND NOT EXISTS (
               SELECT 1 FROM job_items i CROSS JOIN runs r
               WHERE i.job = j.id AND i.state = 'running' AND r.id = i.run AND r.status <> 'waiting')",
        );
        query.fetch_all(&self.db.readers).await?.iter().map(|row| Ok((job(row)?, row.json("task")?))).collect()
    }

    /// The pending items of a job's next batch.
    pub async fn next_batch(&self, job: &Job) -> Result<Vec<DueItem>> {
        let query = sql::query_as(
            "SELECT number, COALESCE(event, run) FROM job_items WHERE job = $1 AND state = 'pending'
               AND number <= ((SELECT MIN(number) FROM job_items WHERE job = $1 AND state = 'pending') + $2 - 1) / $2 * $2
             ORDER BY number",
        );
        let items: Vec<(u32, Uuid)> = query.bind((job.id, job.batch_size)).fetch_all(&self.db.readers).await?;
        Ok(items
            .into_iter()
            .map(|(number, target)| DueItem { slot: ItemSlot { job: job.id, number }, target })
            .collect())
    }

    #[transition(Lock::Job(slot.job))]
    pub async fn start_item(&self, tx: &mut Tx, slot: ItemSlot, event: Uuid, run: NewRun) -> Result<()> {
        if slot.is_wanted(tx).await? {
            runs::insert(tx, &run, event, Some(slot.job)).await?;
            slot.mark_running(tx, run.id).await?;
        }
        Ok(())
    }

    /// Of two jobs for one missed event, the first starts it.
    #[transition(Lock::Job(slot.job))]
    pub async fn start_missed_item(&self, tx: &mut Tx, slot: ItemSlot, event: Uuid, run: NewRun) -> Result<()> {
        if !slot.is_wanted(tx).await? {
            return Ok(());
        }
        let missed = sql::query("DELETE FROM missed WHERE workflow = $1 AND event = $2");
        if missed.bind((&run.workflow, event)).execute(&mut *tx).await? == 0 {
            return slot.close(tx, Some("It is no longer among the missed events.".to_owned())).await;
        }
        runs::insert(tx, &NewRun { is_late: true, ..run.clone() }, event, Some(slot.job)).await?;
        slot.mark_running(tx, run.id).await
    }

    /// Closes an item that has no run of its own: as skipped, with why, or else as succeeded.
    #[transition(Lock::Job(slot.job))]
    pub async fn close_item(&self, tx: &mut Tx, slot: ItemSlot, skipped_for: Option<String>) -> Result<()> {
        if slot.is_wanted(tx).await? { slot.close(tx, skipped_for).await } else { Ok(()) }
    }

    /// Moves a job between running and paused, or on to finished. Returns whether it was in `from`.
    pub async fn move_job(&self, job: Uuid, from: JobStatus, to: JobStatus, now: DateTime<Utc>) -> Result<bool> {
        let ended_at = (to == JobStatus::Finished).then_some(now);
        let query = sql::query("UPDATE jobs SET status = $3, ended_at = $4 WHERE id = $1 AND status = $2");
        self.db.execute(query.bind((job, word(from), word(to), ended_at))).await
    }

    /// Skips the items that have not started. Returns whether the job was still going.
    pub async fn cancel_job(&self, job: Uuid, now: DateTime<Utc>) -> Result<bool> {
        let query = sql::query(
            "UPDATE jobs SET status = 'canceled', ended_at = $2,
               skipped = skipped + (SELECT COUNT(*) FROM job_items WHERE job = $1 AND state = 'pending')
             WHERE id = $1 AND status IN ('running', 'paused')",
        );
        let items = "UPDATE job_items SET state = 'skipped', note = 'The job was canceled.' WHERE job = $1 AND state = 'pending'";
        self.db.execute_then(query.bind((job, now)), items).await
    }
}

impl ItemSlot {
    /// Whether the item is still pending, in a job that is running, and no engine has just begun the batch before.
    pub(crate) async fn is_wanted(self, tx: &mut Tx) -> Result<bool> {
        let query = sql::query(
            "SELECT 1 FROM job_items i JOIN jobs j ON j.id = i.job
             WHERE i.job = $1 AND i.number = $2 AND i.state = 'pending' AND j.status = 'running' AND NOT EXISTS (
               SELECT 1 FROM job_items earlier CROSS JOIN runs r
               WHERE earlier.job = $1 AND earlier.state = 'running' AND r.id = earlier.run AND r.status <> 'waiting'
                 AND earlier.number <= ($2 - 1) / j.batch_size * j.batch_size AND j.batch <= ($2 - 1) / j.batch_size)",
        );
        Ok(query.bind((self.job, self.number)).fetch_optional(tx).await?.is_some())
    }

    async fn close(self, tx: &mut Tx, skipped_for: Option<String>) -> Result<()> {
        let state = if skipped_for.is_some() { JobItemState::Skipped } else { JobItemState::Succeeded };
        let item = sql::query("UPDATE job_items SET state = $3, note = $4 WHERE job = $1 AND number = $2");
        let count =
            "UPDATE jobs SET skipped = skipped + $5, succeeded = succeeded + 1 - $5, batch = ($2 - 1) / batch_size + 1
                     WHERE id = $1";
        let item = item.bind((self.job, self.number, word(state), &skipped_for, u32::from(skipped_for.is_some())));
        Ok(item.execute_then(count, tx).await.map(drop)?)
    }

    pub(crate) async fn mark_running(self, tx: &mut Tx, run: Uuid) -> Result<()> {
        let item = sql::query("UPDATE job_items SET state = 'running', run = $3 WHERE job = $1 AND number = $2");
        let batch = "UPDATE jobs SET batch = ($2 - 1) / batch_size + 1 WHERE id = $1";
        item.bind((self.job, self.number, run)).execute_then(batch, tx).await?;
        Ok(())
    }
}

fn job(row: &DbRow) -> Result<Job> {
    let (total, batch_size): (u32, u32) = (row.try_get("total")?, row.try_get("batch_size")?);
    Ok(read_row!(row => Job {
        id, kind as word, title, status as word, put_right, batch, retries_job, started_by, created_at as time,
        ended_at as maybe_time;
        counts: JobCounts {
            total,
            succeeded: row.try_get("succeeded")?,
            failed: row.try_get("failed")?,
            skipped: row.try_get("skipped")?,
        },
        batch_size,
        batches: total.div_ceil(batch_size.max(1)),
    }))
}
