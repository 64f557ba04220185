//! A run's rows, one for every step and item, and their tries.

use chrono::{DateTime, Utc};
use futures::TryStreamExt;
use reprise_model::limits::MEGABYTE;
use reprise_model::retry::WaitSource;
use reprise_model::write::Doubt;
use reprise_model::{Applied, Class, Exhibit, Page, Place, SkipReason, StepStatus, Try};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::db::columns::{Columns, Window, json, maybe_json, micros, word};
use crate::db::sql::{self, QueryBuilder};
use crate::db::{DbRow, Tx};
use crate::{Journal, OperationKey, Payload, Result};

/// A page ends early once its payloads come to this.
const PAGE_BYTES: usize = 8 * MEGABYTE;

#[derive(Debug, Clone)]
pub struct Row {
    pub position: u32,
    pub place: Place,
    pub kind: String,
    pub status: StepStatus,
    pub reason: Option<SkipReason>,
    pub summary: String,
    pub error: Option<String>,
    pub class: Option<Class>,
    /// Whether its last failure is one that an event retry may repeat.
    pub repeatable: bool,
    pub applied: Option<Applied>,
    pub doubt: Option<Doubt>,
    /// Of how many idempotency keys the other side has said that they applied nothing, and never will.
    pub keys_spent: u32,
    pub undefined: Vec<String>,
    /// The names of what a person has to supply before the step can work.
    pub asks: Vec<String>,
    pub destination: Option<String>,
    pub operation: Option<OperationKey>,
    /// A lookup or a person settled it, so that its output holds nothing but `evidence`.
    pub evidence_only: bool,
    pub linked_run: Option<Uuid>,
    pub started_at: Option<DateTime<Utc>>,
    pub ended_at: Option<DateTime<Utc>>,
    pub continues_at: Option<DateTime<Utc>>,
    pub progress: Option<LoopProgress>,
    /// This and the next two are written when set, and otherwise keep their stored value.
    pub output: Option<Payload>,
    pub sent: Option<Exhibit>,
    pub items: Option<Payload>,
    /// Recording a row writes its last try.
    pub tries: Vec<Try>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct LoopProgress {
    pub items_done: u32,
    pub items_failed: u32,
    /// A failed item has stopped the loop.
    pub stopped: bool,
}

impl Row {
    pub fn new(position: u32, place: Place, kind: &str) -> Self {
        Self {
            position,
            place,
            kind: kind.to_owned(),
            status: StepStatus::Running,
            reason: None,
            summary: String::new(),
            error: None,
            class: None,
            repeatable: false,
            applied: None,
            doubt: None,
            keys_spent: 0,
            undefined: Vec::new(),
            asks: Vec::new(),
            destination: None,
            operation: None,
            evidence_only: false,
            linked_run: None,
            started_at: None,
            ended_at: None,
            continues_at: None,
            progress: None,
            output: None,
            sent: None,
            items: None,
            tries: Vec::new(),
        }
    }

    pub fn may_have_written(&self) -> bool {
        matches!(self.applied, Some(Applied::Done | Applied::Uncertain))
    }

    /// What its payloads take of memory.
    pub fn bytes(&self) -> usize {
        let sent = self.sent.iter().flat_map(|sent| &sent.body).map(String::len);
        self.output.iter().chain(&self.items).map(|payload| payload.text().len()).chain(sent).sum()
    }

    /// Whether the step's work is done, here or in another run.
    pub fn is_done(&self) -> bool {
        matches!(self.status, StepStatus::Succeeded | StepStatus::CarriedOver)
            || self.reason == Some(SkipReason::AlreadyDone)
    }
}

/// Every column of a row but its payloads, which can be large.
macro_rules! select_rows {
    ($payloads:expr, $rest:literal) => {
        concat!(
            "SELECT s.run, s.position, s.step, s.item, s.kind, s.status, s.reason, s.summary, s.error, s.class,
               s.repeatable, s.applied, s.doubt, s.undefined, s.asks, s.destination, s.operation, s.operation_revision,
               s.evidence_only, s.linked_run, s.started_at, s.ended_at, s.continues_at, s.progress, s.keys_spent, ",
            $payloads,
            " ",
            $rest
        )
    };
}

/// A larger output is read when it is needed, so that no more than one is in memory at a time.
macro_rules! small_output {
    () => {
        "CASE WHEN OCTET_LENGTH(s.output) <= 8192 THEN s.output END AS output, NULL AS sent, NULL AS items"
    };
}

pub(crate) use {select_rows, small_output};

impl Journal {
    /// A run's rows in order, with their tries.
    pub async fn rows(&self, run: Uuid, window: Window<u32>, payloads: bool) -> Result<Page<Row>> {
        let from = window.after.map_or(0, |position| position.saturating_add(1));
        let query = sql::query(select_rows!(
            "CASE WHEN $4 THEN s.output END AS output, CASE WHEN $4 THEN s.sent END AS sent, NULL AS items",
            "FROM steps s WHERE s.run = $1 AND s.position >= $2 ORDER BY s.position LIMIT $3"
        ));
        // One snapshot, so that a row and its tries agree.
        let mut snapshot = self.db.readers.snapshot().await?;
        let (mut fitting, mut bytes) = (0, 0);
        let sizes = sql::query_scalar::<u32>(
            "SELECT CAST(COALESCE(OCTET_LENGTH(output), 0) + COALESCE(OCTET_LENGTH(sent), 0) AS BIGINT) FROM steps
             WHERE run = $1 AND position >= $2 AND $4 ORDER BY position LIMIT $3",
        );
        for size in sizes.bind(run).bind(from).bind(window.limit).bind(payloads).fetch_all(&mut snapshot).await? {
            fitting += u32::from(bytes < PAGE_BYTES);
            bytes += size as usize;
        }
        let window = if bytes < PAGE_BYTES { window } else { Window { limit: fitting, ..window } };
        let found = query.bind(run).bind(from).bind(window.fetch()).bind(payloads).fetch(&mut snapshot);
        let found = found.map_err(crate::Error::from).and_then(async |found| row(&found)).try_collect().await?;
        let mut page = window.page(found, |row| row.position);
        let until = page.items.last().map_or(0, |last| last.position);
        let query = sql::query(
            "SELECT position, number, started_at, ended_at, class, error, why, wait_seconds, set_by_other_side
             FROM tries WHERE run = $1 AND position BETWEEN $2 AND $3 ORDER BY position, number",
        );
        attach_tries(&mut page.items, query.bind(run).bind(from).bind(until).fetch_all(&mut snapshot).await?)?;
        Ok(page)
    }

    /// A run's rows for one item, or for the steps outside any loop: all, or those of some steps.
    pub async fn rows_at(&self, run: Uuid, item: &[u32], steps: Option<&[&str]>) -> Result<Vec<Row>> {
        let item = json(&item)?;
        let chosen = |select: &str, rest: &str| {
            let mut query = QueryBuilder::new(select);
            query.push(" s.run = ").push_bind(run).push(" AND s.item = ").push_bind(&item);
            if let Some(steps) = steps {
                query.push(" AND s.step IN ").push_list(steps.iter().copied());
            }
            query.push(rest).build().fetch_all(&self.db.readers)
        };
        let found = chosen(select_rows!(small_output!(), "FROM steps s WHERE"), "").await?;
        let mut rows: Vec<Row> = found.iter().map(row).collect::<Result<_>>()?;
        rows.sort_by_key(|row| row.position);
        if !rows.is_empty() {
            let tries =
                "SELECT t.position, t.number, t.started_at, t.ended_at, t.class, t.error, t.why, t.wait_seconds,
                           t.set_by_other_side
                         FROM steps s CROSS JOIN tries t WHERE t.run = s.run AND t.position = s.position AND";
            attach_tries(&mut rows, chosen(tries, " ORDER BY t.number").await?)?;
        }
        Ok(rows)
    }

    pub async fn output(&self, run: Uuid, position: u32) -> Result<Option<Payload>> {
        self.payload("SELECT output AS payload FROM steps WHERE run = $1 AND position = $2", run, position).await
    }

    /// What a loop goes through.
    pub async fn items(&self, run: Uuid, position: u32) -> Result<Option<Payload>> {
        self.payload("SELECT items AS payload FROM steps WHERE run = $1 AND position = $2", run, position).await
    }

    async fn payload(&self, sql: &'static str, run: Uuid, position: u32) -> Result<Option<Payload>> {
        let found = sql::query(sql).bind(run).bind(position).fetch_optional(&self.db.readers).await?;
        Ok(found.map(|found| found.maybe_json("payload")).transpose()?.flatten())
    }

    /// The id of the step in this row, if that is a Wait outside any loop which is not over.
    pub async fn wait_at(&self, run: Uuid, position: u32) -> Result<Option<String>> {
        let query = sql::query_scalar(
            "SELECT step FROM steps WHERE run = $1 AND position = $2 AND status = 'waiting' AND item = '[]'",
        );
        Ok(query.bind(run).bind(position).fetch_optional(&self.db.readers).await?)
    }

    pub async fn open_positions(&self, run: Uuid) -> Result<Vec<u32>> {
        let query = sql::query_scalar(
            "SELECT position FROM steps WHERE run = $1 AND status IN ('running', 'retrying', 'waiting') ORDER BY position",
        );
        Ok(query.bind(run).fetch_all(&self.db.readers).await?)
    }

    /// The steps that a run never reached, each with its number of rows.
    pub async fn unreached_steps(&self, run: Uuid) -> Result<Vec<(String, u32)>> {
        let query = sql::query_as(
            "SELECT step, COUNT(*) FROM steps WHERE run = $1 AND reason IN ('earlier_step_failed', 'canceled')
             GROUP BY step ORDER BY MIN(position)",
        );
        Ok(query.bind(run).fetch_all(&self.db.readers).await?)
    }

    /// How many rows a run has, and the position of the first step that failed.
    pub async fn size_and_first_failure(&self, run: Uuid) -> Result<(u32, Option<u32>)> {
        let query = sql::query_as(
            "SELECT (SELECT COALESCE(MAX(position) + 1, 0) FROM steps WHERE run = $1),
                    (SELECT MIN(position) FROM steps WHERE run = $1 AND status = 'failed' AND progress IS NULL)",
        );
        Ok(query.bind(run).fetch_one(&self.db.readers).await?)
    }

    /// What came back to each of a row's tries.
    pub async fn received(&self, run: Uuid, position: u32) -> Result<Vec<Option<Exhibit>>> {
        let query = sql::query("SELECT received FROM tries WHERE run = $1 AND position = $2 ORDER BY number");
        let rows = query.bind(run).bind(position).fetch_all(&self.db.readers).await?;
        rows.iter().map(|row| row.maybe_json("received")).collect()
    }
}

pub(crate) async fn record(tx: &mut Tx, run: Uuid, row: &Row, received: &Option<Exhibit>) -> Result<()> {
    sql::query(
        "INSERT INTO steps (run, position, step, item, kind, status, reason, summary, error, class, repeatable, applied,
           doubt, undefined, destination, operation, operation_revision, evidence_only, linked_run, started_at,
           ended_at, continues_at, progress, output, sent, items, asks, keys_spent)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22,
           $23, $24, $25, $26, $27, $28)
         ON CONFLICT (run, position) DO UPDATE SET status = $6, reason = $7, summary = $8, error = $9, class = $10,
           repeatable = $11, applied = $12, doubt = $13, undefined = $14, destination = $15, operation = $16,
           operation_revision = $17, evidence_only = $18, linked_run = $19, started_at = $20, ended_at = $21,
           continues_at = $22, progress = $23, output = COALESCE($24, steps.output), sent = COALESCE($25, steps.sent),
           items = COALESCE($26, steps.items), asks = $27, keys_spent = $28",
    )
    .bind(run)
    .bind(row.position)
    .bind(&row.place.step)
    .bind(json(&row.place.item)?)
    .bind(&row.kind)
    .bind(word(row.status))
    .bind(row.reason.map(word))
    .bind(&row.summary)
    .bind(&row.error)
    .bind(row.class.map(word))
    .bind(row.repeatable)
    .bind(row.applied.map(word))
    .bind(maybe_json(&row.doubt)?)
    .bind(maybe_json(&Some(&row.undefined).filter(|names| !names.is_empty()))?)
    .bind(&row.destination)
    .bind(row.operation.as_ref().map(|operation| &operation.key))
    .bind(row.operation.as_ref().map(|operation| operation.revision))
    .bind(row.evidence_only)
    .bind(row.linked_run)
    .bind(row.started_at.map(micros))
    .bind(row.ended_at.map(micros))
    .bind(row.continues_at.map(micros))
    .bind(maybe_json(&row.progress)?)
    .bind(row.output.as_ref().map(Payload::text))
    .bind(maybe_json(&row.sent)?)
    .bind(row.items.as_ref().map(Payload::text))
    .bind(maybe_json(&Some(&row.asks).filter(|names| !names.is_empty()))?)
    .bind(row.keys_spent)
    .execute(&mut *tx)
    .await?;
    let Some(last) = row.tries.last() else { return Ok(()) };
    sql::query(
        "INSERT INTO tries (run, position, number, started_at, ended_at, class, error, why, wait_seconds,
           set_by_other_side, received)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
         ON CONFLICT (run, position, number) DO UPDATE SET ended_at = $5, class = $6, error = $7, why = $8,
           wait_seconds = $9, set_by_other_side = $10, received = COALESCE($11, tries.received)",
    )
    .bind(run)
    .bind(row.position)
    .bind(last.number)
    .bind(micros(last.started_at))
    .bind(last.ended_at.map(micros))
    .bind(last.class.map(word))
    .bind(&last.error)
    .bind(&last.why)
    .bind(last.wait_seconds)
    .bind(last.wait_source == Some(WaitSource::OtherSide))
    .bind(maybe_json(received)?)
    .execute(tx)
    .await?;
    Ok(())
}

pub(crate) fn row(row: &DbRow) -> Result<Row> {
    Ok(Row {
        position: row.try_get("position")?,
        place: Place { step: row.try_get("step")?, item: row.json("item")? },
        kind: row.try_get("kind")?,
        status: row.word("status")?,
        reason: row.maybe_word("reason")?,
        summary: row.try_get("summary")?,
        error: row.try_get("error")?,
        class: row.maybe_word("class")?,
        repeatable: row.try_get("repeatable")?,
        applied: row.maybe_word("applied")?,
        doubt: row.maybe_json("doubt")?,
        keys_spent: row.try_get("keys_spent")?,
        undefined: row.maybe_json("undefined")?.unwrap_or_default(),
        asks: row.maybe_json("asks")?.unwrap_or_default(),
        destination: row.try_get("destination")?,
        operation: OperationKey::of(row)?,
        evidence_only: row.try_get("evidence_only")?,
        linked_run: row.try_get("linked_run")?,
        started_at: row.maybe_time("started_at")?,
        ended_at: row.maybe_time("ended_at")?,
        continues_at: row.maybe_time("continues_at")?,
        progress: row.maybe_json("progress")?,
        output: row.maybe_json("output")?,
        sent: row.maybe_json("sent")?,
        items: row.maybe_json("items")?,
        tries: Vec::new(),
    })
}

/// `rows` are in order of position, and each one's tries in order of number.
fn attach_tries(rows: &mut [Row], tries: Vec<DbRow>) -> Result<()> {
    for found in tries {
        let Ok(index) = rows.binary_search_by_key(&found.try_get("position")?, |row| row.position) else { continue };
        let wait_seconds: Option<f64> = found.try_get("wait_seconds")?;
        let source = if found.try_get("set_by_other_side")? { WaitSource::OtherSide } else { WaitSource::Settings };
        rows[index].tries.push(Try {
            number: found.try_get("number")?,
            started_at: found.time("started_at")?,
            ended_at: found.maybe_time("ended_at")?,
            class: found.maybe_word("class")?,
            error: found.try_get("error")?,
            why: found.try_get("why")?,
            wait_seconds,
            wait_source: wait_seconds.map(|_| source),
        });
    }
    Ok(())
}
