//! Runs as CSV or JSON Lines, a page at a time, and other tables as CSV.

use chrono::SecondsFormat;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use reprise_journal::RunReader;

use super::Reports;
use crate::base::window;
use crate::prelude::*;

const COLUMNS: [&str; 16] = [
    "id",
    "workflow",
    "version",
    "subject",
    "shop",
    "topic",
    "status",
    "summary",
    "origin",
    "started_by",
    "created_at",
    "ended_at",
    "failed_step",
    "class",
    "error",
    "next_run",
];

/// Tells a spreadsheet that the file is UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A spreadsheet takes 32,767 characters.
pub(super) const LONGEST_CELL: usize = 30_000;

impl Reports {
    /// Chosen runs come in the order given, and others newest first.
    pub async fn export(&self, export: Export) -> Result<BoxStream<'static, Result<Vec<u8>>>> {
        let pages = match (export.runs, export.filter) {
            (Some(_), Some(_)) => {
                return Err(Error::Invalid("An export takes “runs” or “filter”, not both.".to_owned()));
            }
            (Some(ids), None) => {
                let runs = stream::iter(ids).then(|id| self.history.run(id)).try_collect().await?;
                stream::iter([Ok(runs)]).boxed()
            }
            (None, filter) => self.pages(filter.unwrap_or_default()).await?,
        };
        Ok(match export.format {
            ExportFormat::Jsonl => pages.map(|runs| json_lines(&runs?)).boxed(),
            ExportFormat::Csv => {
                stream::iter([csv_file(COLUMNS, [])]).chain(pages.map(|runs| csv_rows(runs?.iter().map(cells)))).boxed()
            }
        })
    }

    /// Oldest first.
    pub async fn export_reviews(&self, filter: &ReviewFilter) -> Result<Vec<u8>> {
        let header =
            ["id", "subject", "record_id", "workflow", "step", "sent_at", "error", "sent", "run", "answer", "evidence"];
        let cells = |review: Review| {
            let record = review.record.and_then(|record| record.parse::<RecordKey>().ok());
            let sent =
                review.sent.map(|sent| [sent.headline].into_iter().chain(sent.body).collect::<Vec<_>>().join("\n"));
            let (outcome, evidence) = review.answer.map(|answer| (answer.outcome, answer.evidence)).unzip();
            [
                review.id.to_string(),
                review.subject,
                record.map(|record| record.id).unwrap_or_default(),
                review.workflow_name,
                review.title,
                time(review.sent_at),
                review.error,
                words::shorten(&sent.unwrap_or_default(), LONGEST_CELL),
                review.run.to_string(),
                outcome.map_or("", <&str>::from).to_owned(),
                evidence.flatten().unwrap_or_default(),
            ]
        };
        csv_file(header, self.history.all_reviews(filter).await?.into_iter().map(cells))
    }

    async fn pages(&self, filter: RunFilter) -> Result<BoxStream<'static, Result<Vec<Run>>>> {
        self.search.prepare_search(&filter).await?;
        let next_page = async |(runs, filter, paging): (RunReader, RunFilter, Option<Paging>)| {
            let Some(paging) = paging else { return Ok(None) };
            let Page { items, next } = runs.runs(&filter, window(&paging)?).await?;
            Ok(Some((items, (runs, filter, next.map(|cursor| Paging { cursor: Some(cursor), ..paging })))))
        };
        Ok(stream::try_unfold((self.runs.clone(), filter, Some(Paging::first(limits::PAGE_SIZE))), next_page).boxed())
    }
}

fn json_lines(runs: &[Run]) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for run in runs {
        serde_json::to_writer(&mut lines, run).map_err(unwritable)?;
        lines.push(b'\n');
    }
    Ok(lines)
}

/// A whole file, with its header.
pub(super) fn csv_file<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> Result<Vec<u8>> {
    Ok([format!("{BYTE_ORDER_MARK}{}\r\n", header.join(",")).into_bytes(), csv_rows(rows)?].concat())
}

pub(super) fn csv_rows<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> Result<Vec<u8>> {
    // Quotes keep a cell whole even for a spreadsheet that splits at semicolons.
    let mut table = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    for row in rows {
        table.write_record(row.map(inert)).map_err(unwritable)?;
    }
    table.into_inner().map_err(unwritable)
}

pub(super) fn time(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

fn cells(run: &Run) -> [String; COLUMNS.len()] {
    let failure = run.failure.as_ref();
    [
        run.id.to_string(),
        run.workflow_name.clone(),
        run.version.to_string(),
        run.subject.clone(),
        run.shop.clone().unwrap_or_default(),
        run.topic.clone().unwrap_or_default(),
        <&str>::from(run.status).to_owned(),
        run.summary.clone(),
        <&str>::from(run.origin.kind).to_owned(),
        run.started_by.clone().unwrap_or_default(),
        time(run.created_at),
        run.ended_at.map(time).unwrap_or_default(),
        failure.and_then(|failure| failure.step.clone()).unwrap_or_default(),
        failure.and_then(|failure| failure.class).map_or("", <&str>::from).to_owned(),
        failure.map(|failure| failure.message.clone()).unwrap_or_default(),
        run.next_run.map(|run| run.to_string()).unwrap_or_default(),
    ]
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula, or rounding a long id.
fn inert(cell: String) -> String {
    let is_long_number = cell.len() > 11 && cell.bytes().all(|byte| byte.is_ascii_digit());
    if spelling::could_be_a_formula(&cell) || is_long_number { format!("'{cell}") } else { cell }
}

fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::Unusable(format!("The export could not be written: {error}."))
}
