//! Reading runs and their rows back.

mod attention;

use bytes::Bytes;
use reprise_journal::{CatalogReader, Event, Journal, Payload, Reading, Row, RowReader, RunReader, Window};
use reprise_workflow::Workflow;
use serde::Serialize;

use crate::base::{Base, Clock, PublicAddress, SearchIndex, Vault, Versions, window};
use crate::execute::Traffic;
use crate::judge::Judge;
use crate::prelude::*;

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

/// Runs, their steps, and the lists beside them.
pub struct History {
    runs: RunReader,
    rows: RowReader,
    catalog: CatalogReader,
    judge: Arc<Judge>,
    traffic: Arc<Traffic>,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    search: Arc<SearchIndex>,
    address: PublicAddress,
    clock: Clock,
}

impl History {
    pub(crate) fn new(base: &Base, judge: Arc<Judge>, traffic: Arc<Traffic>) -> Self {
        let Base { journal, versions, vault, search, address, clock, .. } = base.clone();
        let Journal { runs, rows, catalog, .. } = journal;
        Self { runs, rows, catalog, judge, traffic, versions, vault, search, address, clock }
    }

    pub async fn runs(&self, filter: &RunFilter, paging: &Paging) -> Result<Page<Run>> {
        self.search.prepare_search(filter).await?;
        Ok(self.runs.runs(filter, window(paging)?).await?)
    }

    /// Newest first. It lets a person choose all that match but a few.
    pub async fn run_ids(&self, filter: &RunFilter) -> Result<Vec<Uuid>> {
        self.search.prepare_search(filter).await?;
        let ids = self.runs.run_ids(filter, MOST_IDS + 1).await?;
        if ids.len() > MOST_IDS as usize {
            return Err(Error::TooLarge("At most 100,000 runs can be chosen one by one. Narrow the list.".to_owned()));
        }
        Ok(ids)
    }

    pub async fn run(&self, id: Uuid) -> Result<Run> {
        self.runs.run(id).await?.ok_or_else(|| Error::no_such("run", id))
    }

    pub(crate) async fn event_of(&self, run: Uuid) -> Result<Event> {
        self.rows.event_of(run).await?.ok_or_else(|| Error::no_such("run", run))
    }

    /// The event's exact bytes.
    pub async fn event(&self, run: Uuid) -> Result<Bytes> {
        Ok(self.event_of(run).await?.body)
    }

    pub async fn overview(&self, id: Uuid) -> Result<RunOverview> {
        let chain = self.runs.chain(id).await?;
        let (Some(run), Some(first), Some(newest)) =
            (chain.iter().find(|run| run.id == id), chain.first(), chain.last())
        else {
            let (unknown, kept) =
                (Error::no_such("run", id), words::count(self.catalog.retention().await?.days, "day", "days"));
            return Err(Error::NotFound(format!("{unknown} Finished runs are removed after {kept}.")));
        };
        let (rows, focus) = self.rows.size_and_first_failure(id).await?;
        let failed_row = self.row_if_any(id, focus).await?;
        let parent = match first.origin.run.filter(|_| first.origin.kind == OriginKind::Workflow) {
            Some(parent) => self.runs.run(parent).await?,
            None => None,
        };
        let needs_attention = self.runs.needs_attention(id).await?;
        let is_undone = matches!(newest.status, RunStatus::Failed | RunStatus::Canceled)
            || (newest.status == RunStatus::Succeeded && needs_attention);
        let can_go_on = !run.redacted && !run.only_watched;
        let verdict = if is_undone && can_go_on { Some(self.judge.verdict(newest).await?) } else { None };
        let (explanation, next_move) = self.judge.explain(run, newest, verdict, failed_row.as_ref()).await?;
        Ok(RunOverview {
            link: self.address.link_to_run(id),
            explanation,
            next_move,
            recovered: failed_row.as_ref().and_then(|row| self.traffic.recovered_after(row)),
            deliveries: self.runs.count_deliveries(id).await?,
            parent,
            children: self.runs.children(id).await?,
            rows,
            focus,
            notes: self.runs.notes(id).await?,
            needs_attention,
            latest_version: self.catalog.latest_version(&run.workflow).await?.unwrap_or(run.version),
            can_cancel: !run.status.is_finished(),
            can_run_again: newest.status.is_finished() && can_go_on,
            can_resume: is_undone && can_go_on,
            run: run.clone(),
            chain,
        })
    }

    pub async fn steps(&self, id: Uuid, filter: &StepFilter, paging: &Paging) -> Result<Page<ShownStep>> {
        let run = self.run(id).await?;
        let version = self.versions.get(&run.workflow, run.version).await?;
        let mut window = window(paging)?;
        window.after = window.after.or(filter.from.and_then(|from: u32| from.checked_sub(1)));
        let Page { mut items, next } = self.rows.rows(id, window, filter.payloads.unwrap_or(true)).await?;
        items.iter_mut().for_each(|row| self.vault.hide_credentials(&mut row.sent));
        Ok(Page { items: shown(&version.workflow, items), next })
    }

    pub async fn step_detail(&self, run: Uuid, position: u32) -> Result<StepDetail> {
        let row = self.rows.row(run, position, true).await?;
        let mut row = row.ok_or_else(|| Error::NotFound(format!("The run “{run}” has no row {position}.")))?;
        self.vault.hide_credentials(&mut row.sent);
        Ok(StepDetail {
            sent: row.sent,
            received: self.rows.received(run, position).await?,
            output: row.output.map(|output| output.text().to_owned()),
        })
    }

    async fn row_if_any(&self, run: Uuid, position: Option<u32>) -> Result<Option<Row>> {
        let Some(position) = position else { return Ok(None) };
        Ok(self.rows.row(run, position, false).await?)
    }

    async fn first_failed_row(&self, run: Uuid) -> Result<Option<Row>> {
        self.row_if_any(run, self.rows.size_and_first_failure(run).await?.1).await
    }

    /// Up to `limit` rows that follow the position `after`, without their payloads.
    pub(crate) async fn rows_of(&self, run: &Run, after: Option<u32>, limit: u32) -> Result<Vec<StepRow>> {
        let version = self.versions.get(&run.workflow, run.version).await?;
        let rows = self.rows.rows(run.id, Window { after, limit }, false).await?.items;
        Ok(shown(&version.workflow, rows).into_iter().map(|step| step.row).collect())
    }

    pub async fn deliveries(
        &self,
        filter: &DeliveryFilter,
        paging: &Paging,
        reading: Reading,
    ) -> Result<Page<Delivery>> {
        self.search.prepare_list_search(filter.q.as_deref()).await?;
        Ok(self.runs.deliveries(filter, window(paging)?, reading).await?)
    }

    pub async fn operations(
        &self,
        filter: &OperationFilter,
        paging: &Paging,
        reading: Reading,
    ) -> Result<Page<Operation>> {
        self.search.prepare_list_search(filter.q.as_deref()).await?;
        Ok(self.runs.operations(filter, window(paging)?, reading).await?)
    }

    pub async fn reviews(&self, filter: &ReviewFilter, paging: &Paging) -> Result<Page<Review>> {
        self.search.prepare_list_search(filter.q.as_deref()).await?;
        let mut page = self.runs.reviews(filter, window(paging)?).await?;
        page.items.iter_mut().for_each(|review| self.vault.hide_credentials(&mut review.sent));
        Ok(page)
    }

    /// Oldest first.
    pub(crate) async fn all_reviews(&self, filter: &ReviewFilter) -> Result<Vec<Review>> {
        let (mut all, mut paging) = (Vec::new(), Paging::first(limits::PAGE_SIZE));
        loop {
            let Page { items, next } = self.reviews(filter, &paging).await?;
            all.extend(items);
            if all.len() > limits::REVIEWS_AT_ONCE {
                return Err(Error::TooLarge("More than 10,000 reviews match. Narrow them by a search.".to_owned()));
            }
            match next {
                Some(cursor) => paging.cursor = Some(cursor),
                None => return Ok(all.into_iter().rev().collect()),
            }
        }
    }

    pub(crate) async fn review(&self, id: Uuid) -> Result<Review> {
        let mut review = self.runs.review(id).await?.ok_or_else(|| Error::no_such("review", id))?;
        self.vault.hide_credentials(&mut review.sent);
        Ok(review)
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
