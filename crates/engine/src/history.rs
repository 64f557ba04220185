//! Reading runs and their rows back.

use bytes::Bytes;
use reprise_journal::{Event, Payload, Row, Window};
use reprise_model::{
    Delivery, DeliveryFilter, Exhibit, Operation, OperationFilter, OriginKind, Page, Paging, Run, RunFilter,
    RunOverview, RunStatus, StepDetail, StepFilter, StepRow, limits, words,
};
use reprise_workflow::Workflow;
use serde::Serialize;
use uuid::Uuid;

use crate::{Engine, Error, Result};

const DEFAULT_PAGE_SIZE: u32 = 100;
const MOST_IDS: u32 = 100_000;

/// A [`reprise_model::Step`], whose output is passed on without being parsed.
#[derive(Serialize)]
pub struct ShownStep {
    #[serde(flatten)]
    pub row: StepRow,
    pub output: Option<Payload>,
    pub sent: Option<Exhibit>,
}

/// Likewise for a [`reprise_model::RunWithSteps`].
#[derive(Serialize)]
pub struct Previewed {
    pub run: Run,
    pub steps: Vec<ShownStep>,
}

pub(crate) fn window<Key: std::str::FromStr>(paging: &Paging) -> Result<Window<Key>> {
    let limit = paging.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    if !(1..=limits::PAGE_SIZE).contains(&limit) {
        return Err(Error::Invalid(format!("The limit must be from 1 to {}, not {limit}.", limits::PAGE_SIZE)));
    }
    let after = paging.cursor.as_deref().map(str::parse).transpose();
    let stale = |_| Error::Invalid("This cursor is not from this list. Start again from its first page.".to_owned());
    Ok(Window { after: after.map_err(stale)?, limit })
}

impl Engine {
    pub async fn runs(&self, filter: &RunFilter, paging: &Paging) -> Result<Page<Run>> {
        self.prepare_search(filter).await?;
        Ok(self.journal.runs(filter, window(paging)?).await?)
    }

    /// Newest first. It lets a person choose all that match but a few.
    pub async fn run_ids(&self, filter: &RunFilter) -> Result<Vec<Uuid>> {
        self.prepare_search(filter).await?;
        let ids = self.journal.run_ids(filter, MOST_IDS + 1).await?;
        if ids.len() > MOST_IDS as usize {
            return Err(Error::TooLarge("At most 100,000 runs can be chosen one by one. Narrow the list.".to_owned()));
        }
        Ok(ids)
    }

    pub async fn run(&self, id: Uuid) -> Result<Run> {
        self.journal.run(id).await?.ok_or_else(|| Error::no_such("run", id))
    }

    pub(crate) async fn event_of(&self, run: Uuid) -> Result<Event> {
        self.journal.event_of(run).await?.ok_or_else(|| Error::no_such("run", run))
    }

    /// The event's exact bytes.
    pub async fn event(&self, run: Uuid) -> Result<Bytes> {
        Ok(self.event_of(run).await?.body)
    }

    pub async fn overview(&self, id: Uuid) -> Result<RunOverview> {
        let chain = self.journal.chain(id).await?;
        let (Some(run), Some(first), Some(newest)) =
            (chain.iter().find(|run| run.id == id), chain.first(), chain.last())
        else {
            let (unknown, kept) =
                (Error::no_such("run", id), words::count(self.retention().await?.days, "day", "days"));
            return Err(Error::NotFound(format!("{unknown} Finished runs are removed after {kept}.")));
        };
        let (rows, focus) = self.journal.size_and_first_failure(id).await?;
        let failed_row = self.row_if_any(id, focus).await?;
        let parent = match first.origin.run.filter(|_| first.origin.kind == OriginKind::Workflow) {
            Some(parent) => self.journal.run(parent).await?,
            None => None,
        };
        let needs_attention = self.journal.needs_attention(id).await?;
        let is_undone = matches!(newest.status, RunStatus::Failed | RunStatus::Canceled)
            || (newest.status == RunStatus::Succeeded && needs_attention);
        let verdict = if is_undone && !run.redacted { Some(self.verdict(newest).await?) } else { None };
        let (explanation, next_move) = self.explain(run, newest, verdict, failed_row.as_ref()).await?;
        Ok(RunOverview {
            explanation,
            next_move,
            recovered: failed_row.as_ref().and_then(|row| self.destinations.recovered_after(row)),
            deliveries: self.journal.count_deliveries(id).await?,
            parent,
            children: self.journal.children(id).await?,
            rows,
            focus,
            notes: self.journal.notes(id).await?,
            needs_attention,
            latest_version: self.journal.latest_version(&run.workflow).await?.unwrap_or(run.version),
            can_cancel: !run.status.is_finished(),
            can_run_again: newest.status.is_finished() && !run.redacted,
            can_resume: is_undone && !run.redacted,
            run: run.clone(),
            chain,
        })
    }

    pub async fn steps(&self, id: Uuid, filter: &StepFilter, paging: &Paging) -> Result<Page<ShownStep>> {
        let run = self.run(id).await?;
        let version = self.version(&run.workflow, run.version).await?;
        let mut window = window(paging)?;
        window.after = window.after.or(filter.from.and_then(|from: u32| from.checked_sub(1)));
        let Page { mut items, next } = self.journal.rows(id, window, filter.payloads.unwrap_or(true)).await?;
        items.iter_mut().for_each(|row| self.hide_credentials(&mut row.sent));
        Ok(Page { items: shown(&version.workflow, items), next })
    }

    pub async fn step_detail(&self, run: Uuid, position: u32) -> Result<StepDetail> {
        let row = self.row(run, position, true).await?;
        let mut row = row.ok_or_else(|| Error::NotFound(format!("The run “{run}” has no row {position}.")))?;
        self.hide_credentials(&mut row.sent);
        Ok(StepDetail {
            sent: row.sent,
            received: self.journal.received(run, position).await?,
            output: row.output.map(|output| output.text().to_owned()),
        })
    }

    /// What was stored may be older than the knowledge that something in it is a credential.
    pub(crate) fn hide_credentials(&self, sent: &mut Option<Exhibit>) {
        if let Some(sent) = sent {
            *sent = Exhibit { body: sent.body.take(), ..self.vault.unlocked().mask.exhibit(sent) };
        }
    }

    pub(crate) async fn row(&self, run: Uuid, position: u32, payloads: bool) -> Result<Option<Row>> {
        let window = Window { after: position.checked_sub(1), limit: 1 };
        Ok(self.journal.rows(run, window, payloads).await?.items.pop())
    }

    async fn row_if_any(&self, run: Uuid, position: Option<u32>) -> Result<Option<Row>> {
        let Some(position) = position else { return Ok(None) };
        self.row(run, position, false).await
    }

    pub(crate) async fn first_failed_row(&self, run: Uuid) -> Result<Option<Row>> {
        self.row_if_any(run, self.journal.size_and_first_failure(run).await?.1).await
    }

    /// Up to `limit` rows that follow the position `after`, without their payloads.
    pub(crate) async fn rows_of(&self, run: &Run, after: Option<u32>, limit: u32) -> Result<Vec<StepRow>> {
        let version = self.version(&run.workflow, run.version).await?;
        let rows = self.journal.rows(run.id, Window { after, limit }, false).await?.items;
        Ok(shown(&version.workflow, rows).into_iter().map(|step| step.row).collect())
    }

    pub async fn deliveries(&self, filter: &DeliveryFilter, paging: &Paging) -> Result<Page<Delivery>> {
        self.prepare_list_search(filter.q.as_deref()).await?;
        Ok(self.journal.deliveries(filter, window(paging)?).await?)
    }

    pub async fn operations(&self, filter: &OperationFilter, paging: &Paging) -> Result<Page<Operation>> {
        self.prepare_list_search(filter.q.as_deref()).await?;
        Ok(self.journal.operations(filter, window(paging)?).await?)
    }
}

/// Rows as the API shows them, with the words that their workflow gives them.
pub(crate) fn shown(workflow: &Workflow, rows: Vec<Row>) -> Vec<ShownStep> {
    let index = workflow.index();
    let show = |row: Row| {
        let located = index.get(row.place.step.as_str());
        ShownStep {
            output: row.output,
            sent: row.sent,
            row: StepRow {
                position: row.position,
                title: located.map_or(row.place.step.as_str(), |located| located.step.title()).to_owned(),
                kind_label: located.map_or(row.kind.as_str(), |located| located.step.kind_label()).to_owned(),
                depth: located.map_or(0, |located| located.within.len() as u32),
                step: row.place.step,
                item: row.place.item,
                kind: row.kind,
                status: row.status,
                summary: row.summary,
                reason: row.reason,
                error: row.error,
                applied: row.applied,
                undefined: row.undefined,
                started_at: row.started_at,
                ended_at: row.ended_at,
                continues_at: row.continues_at,
                operation: row.operation.map(|operation| operation.key),
                linked_run: row.linked_run,
                tries: row.tries,
            },
        }
    };
    rows.into_iter().map(show).collect()
}
