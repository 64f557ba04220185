//! A run's rows, one for every step and item, and their tries.

use reprise_model::retry::WaitSource;
use reprise_model::write::Doubt;
use serde::{Deserialize, Serialize};

use super::operations::OperationKey;
use super::payload::Payload;
use crate::prelude::*;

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
pub(crate) use select_rows;

/// A larger output is read when it is needed, so that no more than one is in memory at a time.
macro_rules! small_output {
    () => {
        "CASE WHEN OCTET_LENGTH(s.output) <= 8192 THEN s.output END AS output, NULL AS sent, NULL AS items"
    };
}
pub(crate) use small_output;

macro_rules! row_columns {
    () => {
        "run, position, step, item, kind, status, reason, summary, error, class, repeatable, applied, doubt, undefined,
         destination, operation, operation_revision, evidence_only, linked_run, started_at, ended_at, continues_at,
         progress, output, sent, items, asks, keys_spent"
    };
}
pub(crate) use row_columns;

macro_rules! try_columns {
    () => {
        "run, position, number, started_at, ended_at, class, error, why, wait_seconds, set_by_other_side, received"
    };
}
pub(crate) use try_columns;

pub(crate) fn row_values(run: Uuid, row: &Row) -> Result<sql::Values> {
    let names = |names: &Vec<String>| maybe_json(&Some(names).filter(|names| !names.is_empty()));
    let operation = row.operation.as_ref();
    Ok(sql::values((run, row.position, &row.place.step, json(&row.place.item)?, &row.kind, word(row.status)))
        .and((row.reason.map(word), &row.summary, &row.error, row.class.map(word), row.repeatable))
        .and((row.applied.map(word), maybe_json(&row.doubt)?, names(&row.undefined)?, &row.destination))
        .and((operation.map(|it| &it.key), operation.map(|it| it.revision), row.evidence_only, row.linked_run))
        .and((row.started_at, row.ended_at, row.continues_at, maybe_json(&row.progress)?))
        .and((row.output.as_ref().map(Payload::text), without_names(&row.sent)?, row.items.as_ref().map(Payload::text)))
        .and((names(&row.asks)?, row.keys_spent)))
}

pub(crate) fn last_try_values(run: Uuid, row: &Row, received: &Option<Exhibit>) -> Result<Option<sql::Values>> {
    let Some(last) = row.tries.last() else { return Ok(None) };
    let values = sql::values((run, row.position, last.number, last.started_at, last.ended_at, last.class.map(word)))
        .and((&last.error, &last.why, last.wait_seconds, last.wait_source == Some(WaitSource::OtherSide)));
    Ok(Some(values.and(without_names(received)?)))
}

/// The names of its fields would be a third of a small one. serde reads a struct from a list as it does from an object.
fn without_names(exhibit: &Option<Exhibit>) -> Result<Option<String>> {
    let Some(Exhibit { headline, facts, body }) = exhibit else { return Ok(None) };
    let facts: Vec<_> = facts.iter().map(|Fact { label, value }| (label, value)).collect();
    json(&(headline, facts, body)).map(Some)
}

pub(crate) async fn record(tx: &mut Tx, run: Uuid, row: &Row, received: &Option<Exhibit>) -> Result<()> {
    let query = sql::query(concat!(
        "INSERT INTO steps (",
        row_columns!(),
        ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22,
           $23, $24, $25, $26, $27, $28)
         ON CONFLICT (run, position) DO UPDATE SET status = $6, reason = $7, summary = $8, error = $9, class = $10,
           repeatable = $11, applied = $12, doubt = $13, undefined = $14, destination = $15, operation = $16,
           operation_revision = $17, evidence_only = $18, linked_run = $19, started_at = $20, ended_at = $21,
           continues_at = $22, progress = $23, output = COALESCE($24, steps.output), sent = COALESCE($25, steps.sent),
           items = COALESCE($26, steps.items), asks = $27, keys_spent = $28",
    ));
    query.bind(row_values(run, row)?).execute(&mut *tx).await?;
    let Some(values) = last_try_values(run, row, received)? else { return Ok(()) };
    let query = sql::query(concat!(
        "INSERT INTO tries (",
        try_columns!(),
        ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
         ON CONFLICT (run, position, number) DO UPDATE SET ended_at = $5, class = $6, error = $7, why = $8,
           wait_seconds = $9, set_by_other_side = $10, received = COALESCE($11, tries.received)",
    ));
    Ok(query.bind(values).execute(tx).await.map(drop)?)
}

pub(crate) fn row(row: &DbRow) -> Result<Row> {
    Ok(read_row!(row => Row {
        position, kind, status as word, reason as maybe_word, summary, error, class as maybe_word, repeatable,
        applied as maybe_word, doubt as maybe_json, keys_spent, destination, evidence_only, linked_run,
        started_at as maybe_time, ended_at as maybe_time, continues_at as maybe_time, progress as maybe_json,
        output as maybe_json, sent as maybe_json, items as maybe_json;
        place: Place { step: row.try_get("step")?, item: row.json("item")? },
        undefined: row.maybe_json("undefined")?.unwrap_or_default(),
        asks: row.maybe_json("asks")?.unwrap_or_default(),
        operation: OperationKey::of(row)?,
        tries: Vec::new(),
    }))
}
