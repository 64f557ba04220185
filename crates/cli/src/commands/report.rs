//! `reprise report`.

use std::time::Duration;

use chrono::{DateTime, Local, NaiveTime, TimeDelta, Utc};

use crate::prelude::*;

#[derive(clap::Args)]
pub struct Report {
    /// Only this workflow's events
    #[arg(long, short, value_name = "ID")]
    workflow: Option<String>,
    /// The first day, such as 2026-12-01
    #[arg(long, value_name = "DAY", value_parser = start_of)]
    from: Option<DateTime<Utc>>,
    /// The last day
    #[arg(long, value_name = "DAY", value_parser = end_of)]
    to: Option<DateTime<Utc>>,
    /// Write it to this file as well
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    remote: Remote,
}

impl Report {
    pub async fn execute(self) -> Result<ExitCode> {
        let (client, filter) =
            (self.remote.connect()?, ReportFilter { workflow: self.workflow, since: self.from, until: self.to });
        let report = client.report(&filter).await?;
        if let Some(file) = &self.csv {
            client.export_report(&filter, file).await?;
        }
        self.remote.output.show(&report, table)
    }
}

pub fn table(report: &reprise_model::Report) -> Text {
    let rows = report.workflows.iter().map(|WorkflowOutcomes { name, outcomes: it, .. }| {
        let [events, at_once, after_retry, aside, open] =
            [it.events, it.done_at_once, it.done_after_retry, it.set_aside, it.still_open]
                .map(|count| count.to_string());
        let [median, longest] = [it.median_seconds_to_recover, it.longest_seconds_to_recover]
            .map(|seconds| seconds.map(|it| words::duration(Duration::from_secs_f64(it.round()))).unwrap_or_default());
        [name.clone(), events, at_once, after_retry, aside, open, median, longest]
    });
    let header =
        ["WORKFLOW", "EVENTS", "AT ONCE", "AFTER A RETRY", "SET ASIDE", "OPEN", "MEDIAN TO RECOVER", "LONGEST"];
    let mut text = Text::of(&report.summary);
    text.paragraph(Text::table(header, rows, ""));
    text
}

pub fn start_of(day: &str) -> std::result::Result<DateTime<Utc>, String> {
    midnight(day, 0)
}

fn end_of(day: &str) -> std::result::Result<DateTime<Utc>, String> {
    midnight(day, 1)
}

/// By this computer's clock, so many days after the one that was typed.
fn midnight(typed: &str, days: i64) -> std::result::Result<DateTime<Utc>, String> {
    let day = spelling::day(typed).map_err(|unclear| unclear.to_string())?.filter(|(_, rest)| rest.trim().is_empty());
    let time = day.and_then(|(day, _)| day.and_time(NaiveTime::MIN).checked_add_signed(TimeDelta::days(days)));
    let time = time.ok_or("it is not a day, such as 2026-12-01")?;
    Ok(time.and_local_timezone(Local).earliest().map_or(time.and_utc(), |time| time.to_utc()))
}
