//! What a chain has done so far: its runs, and its rows with the present state of each one's write.

use std::collections::{HashMap, HashSet};

use reprise_model::write::{Proof, Write};

use super::RowReader;
use crate::prelude::*;
use crate::tables::operations::OperationKey;
use crate::tables::reviews::answer;
use crate::tables::rows::{Row, row, select_rows, small_output};

const KEYS_AT_ONCE: usize = 500;

/// A run, as far as judging its chain takes.
#[derive(Debug, Clone)]
pub struct Link {
    pub id: Uuid,
    pub chain: Uuid,
    pub pass: Uuid,
    pub event: Uuid,
    /// The same for all runs of one event, also those that use its record as it is now.
    pub first_event: Uuid,
    pub workflow: String,
    pub version: u32,
    pub subject: String,
    pub status: RunStatus,
    /// It was canceled, interrupted or out of time, and has steps that it never reached.
    pub was_cut_short: bool,
    /// An estimate, while it is going.
    pub rows: u32,
    pub is_redacted: bool,
    pub was_interrupted: bool,
    pub set_aside: Option<SetAside>,
    pub record: Option<String>,
    pub has_a_parent: bool,
    pub only_watched: bool,
    /// These two are said of its chain.
    pub needs_attention: bool,
    pub has_dismissal: bool,
}

/// A row that says more than that its step was not reached. It has no tries, and at most a small output.
#[derive(Debug, Clone)]
pub struct PastRow {
    pub run: Uuid,
    pub chain: Uuid,
    pub pass: Uuid,
    pub event: Uuid,
    pub first_event: Uuid,
    pub version: u32,
    pub row: Row,
    /// With all that reviews and its operation have learnt since.
    pub write: Write,
}

macro_rules! select_past {
    ($payloads:expr) => {
        select_rows!(
            concat!(
                $payloads,
                ", r.chain, r.pass, r.event, COALESCE(r.first_event, r.event) AS first_event, r.version,
                 o.state AS operation_state, o.doubt AS operation_doubt,
                 o.evidence, o.recovery"
            ),
            "FROM runs r CROSS JOIN steps s
             LEFT JOIN operations o ON o.key = s.operation AND o.revision = s.operation_revision AND s.status = 'failed'
             WHERE s.run = r.id AND (s.status <> 'skipped' OR s.reason = 'already_done') AND NOT s.overturned AND "
        )
    };
}

impl RowReader {
    /// The chains that these runs are in, each oldest first.
    pub async fn links(&self, runs: &[Uuid]) -> Result<Vec<Vec<Link>>> {
        let mut query = QueryBuilder::new(
            "SELECT r.id, r.chain, r.pass, r.event, r.workflow, r.version, r.subject, r.status, r.set_aside, r.only_watched,
                 COALESCE(r.first_event, r.event) AS first_event,
                 COALESCE(r.failure_reason = 'interrupted', FALSE) AS was_interrupted, r.origin = 'workflow' AS has_a_parent,
                 (SELECT record FROM events WHERE id = r.event) AS record,
               COALESCE(r.succeeded + r.failed, 100) AS row_count,
               CASE WHEN r.status = 'canceled' OR r.failure_reason <> 'step_failed' THEN EXISTS
                 (SELECT 1 FROM steps WHERE run = r.id AND reason IN ('earlier_step_failed', 'canceled'))
               ELSE FALSE END AS was_cut_short,
               EXISTS (SELECT 1 FROM redactions WHERE chain = r.chain AND stage <> 'awaited') AS redacted,
               EXISTS (SELECT 1 FROM attention WHERE chain = r.chain) AS needs_attention,
               EXISTS (SELECT 1 FROM notes WHERE chain = r.chain AND dismissal) AS has_dismissal
             FROM runs r WHERE r.chain IN (SELECT chain FROM runs WHERE id IN ",
        );
        query.push_list(runs.iter().copied()).push(") ORDER BY r.chain, r.link");
        let links = query.build().fetch_all(&self.readers).await?.iter().map(link).collect::<Result<Vec<_>>>()?;
        Ok(links.chunk_by(|one, next| one.chain == next.chain).map(<[Link]>::to_vec).collect())
    }

    /// Every such row of these chains but those that were carried over, oldest first and without outputs.
    pub async fn past_rows(&self, chains: &[Uuid]) -> Result<Vec<PastRow>> {
        let mut query = QueryBuilder::new(select_past!("NULL AS output, NULL AS sent, NULL AS items"));
        query.push("s.status <> 'carried_over' AND r.chain IN ").push_list(chains.iter().copied());
        self.with_answers(query.push(" ORDER BY r.chain, r.link, s.position").build()).await
    }

    /// The rows for one item in the other runs of this run's chain, oldest first.
    pub async fn past_rows_at(&self, chain: Uuid, except: Option<Uuid>, item: &[u32]) -> Result<Vec<PastRow>> {
        let mut query = QueryBuilder::new(select_past!(small_output!()));
        query.push("r.chain = ").push_bind(chain).push(" AND r.id <> ").push_bind(except.unwrap_or_default());
        self.with_answers(query.push(" AND s.item = ").push_bind(json(&item)?).push(" ORDER BY r.link").build()).await
    }

    /// Whether one of these steps may have written in this pass, for this item or for one within it.
    pub async fn may_have_written(&self, chain: Uuid, pass: Uuid, steps: &[&str], item: &[u32]) -> Result<bool> {
        let within = format!("{}%", like(json(&item)?.trim_end_matches(']')));
        let mut query = QueryBuilder::new("SELECT s.item FROM runs r CROSS JOIN steps s WHERE s.run = r.id");
        query.push(" AND r.chain = ").push_bind(chain).push(" AND r.pass = ").push_bind(pass);
        query.push(" AND (s.applied IN ('done', 'uncertain') OR s.reason = 'already_done')");
        query.push(" AND s.step IN ").push_list(steps.iter().copied()).push(" AND s.item LIKE ").push_bind(within);
        let found = query.build().fetch_all(&self.readers).await?;
        let items = found.iter().map(|row| row.json("item")).collect::<Result<Vec<Vec<u32>>>>()?;
        Ok(items.iter().any(|written| written.starts_with(item)))
    }

    async fn with_answers(&self, query: sql::Query) -> Result<Vec<PastRow>> {
        let mut rows = query.fetch_all(&self.readers).await?.iter().map(past_row).collect::<Result<Vec<_>>>()?;
        let write_id = |past: &PastRow| past.write.doubt().map(|doubt| doubt.write_id.clone());
        let in_doubt: Vec<_> = rows.iter().filter_map(write_id).collect();
        let answers: HashMap<_, _> = self.latest_answers(&in_doubt).await?;
        for past in &mut rows {
            let answer = write_id(past).and_then(|id| answers.get(&id));
            past.write = std::mem::take(&mut past.write).after_review(answer);
        }
        Ok(rows)
    }

    /// It differs after every review that is opened or answered.
    pub async fn state_of_reviews(&self) -> Result<(u32, u32)> {
        Ok(sql::query_as("SELECT COUNT(*), COUNT(outcome) FROM reviews").fetch_one(&self.readers).await?)
    }

    /// Has each of these operations that is completed, and may have other revisions of them.
    pub async fn completed_among(&self, operations: &[OperationKey]) -> Result<HashSet<OperationKey>> {
        let mut completed = HashSet::new();
        for operations in operations.chunks(KEYS_AT_ONCE) {
            let mut query = QueryBuilder::new("SELECT key, revision FROM operations WHERE key IN ");
            query.push_list(operations.iter().map(|it| it.key.as_str())).push(" AND state = 'completed'");
            for row in query.build().fetch_all(&self.readers).await? {
                completed.insert(read_row!(row => OperationKey { key, revision }));
            }
        }
        Ok(completed)
    }

    /// How the latest doubt about each of these writes was settled, if it was.
    async fn latest_answers(&self, write_ids: &[String]) -> Result<HashMap<String, Answer>> {
        let mut answers = HashMap::new();
        for write_ids in write_ids.chunks(KEYS_AT_ONCE) {
            let mut query = QueryBuilder::new("SELECT * FROM reviews WHERE write_id IN ");
            for row in query.push_list(write_ids).push(" ORDER BY round").build().fetch_all(&self.readers).await? {
                let write_id = row.try_get("write_id")?;
                match answer(&row)? {
                    Some(answer) => answers.insert(write_id, answer),
                    None => answers.remove(&write_id),
                };
            }
        }
        Ok(answers)
    }
}

fn past_row(found: &DbRow) -> Result<PastRow> {
    let row = row(found)?;
    let has_written = row.applied == Some(Applied::Done) || row.reason == Some(SkipReason::AlreadyDone);
    let write = match found.maybe_word("operation_state")? {
        _ if row.is_done() && row.evidence_only => Write::Done(Proof::Found(None)),
        _ if row.is_done() && (has_written || row.operation.is_some()) => Write::Done(Proof::Answer),
        Some(OperationState::Completed) => match (found.maybe_word("recovery")?, found.try_get("evidence")?) {
            (Some(Recovery::Review), evidence) => Write::Done(Proof::Review(evidence)),
            (_, evidence) => Write::Done(Proof::Found(evidence)),
        },
        Some(OperationState::NotDone) => Write::NotApplied,
        Some(OperationState::Uncertain) => found.json("operation_doubt").map(Write::InDoubt)?,
        Some(OperationState::InProgress) | None => row.doubt.clone().map_or(Write::NotApplied, Write::InDoubt),
    };
    Ok(read_row!(found => PastRow { run, chain, pass, event, first_event, version; row, write }))
}

fn link(row: &DbRow) -> Result<Link> {
    Ok(read_row!(row => Link {
            id, chain, pass, event, first_event, workflow, version, subject, status as word, was_cut_short, rows from "row_count",
            is_redacted from "redacted", needs_attention, has_dismissal, was_interrupted, set_aside as maybe_word, record,
            has_a_parent, only_watched
    }))
}
