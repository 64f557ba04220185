//! The report: what became of the events of a period. It counts chains, so that a retry is no second event.

use reprise_journal::{Troubled, WorkflowCount};

use super::Reports;
use super::export::csv_file;
use crate::prelude::*;

impl Reports {
    pub async fn report(&self, filter: &ReportFilter) -> Result<Report> {
        if filter.since.zip(filter.until).is_some_and(|(since, until)| since > until) {
            return Err(Error::Invalid("The period ends before it begins.".to_owned()));
        }
        if let Some(workflow) = &filter.workflow {
            self.versions.latest(workflow).await?;
        }
        let (counts, troubled) = self.runs.outcomes(filter).await?;
        let mut events = BTreeMap::<String, u32>::new();
        for WorkflowCount { workflow, events: count } in counts {
            *events.entry(workflow).or_default() += count;
        }
        let (total, mut workflows) = (outcomes(events.values().sum(), troubled.iter()), Vec::new());
        for (id, events) in events {
            let name = self.versions.latest(&id).await?.workflow.name.clone();
            let outcomes = outcomes(events, troubled.iter().filter(|chain| chain.workflow == id));
            workflows.push(WorkflowOutcomes { id, name, outcomes });
        }
        workflows.sort_by_cached_key(|workflow| workflow.name.to_lowercase());
        Ok(Report { summary: summary(total), total, workflows })
    }

    pub async fn export_report(&self, filter: &ReportFilter) -> Result<Vec<u8>> {
        let Report { total, workflows, .. } = self.report(filter).await?;
        let header = [
            "workflow",
            "events",
            "done_at_once",
            "done_after_retry",
            "set_aside",
            "still_open",
            "median_seconds_to_recover",
            "longest_seconds_to_recover",
        ];
        let cells = |(name, it): (String, Outcomes)| {
            let [events, at_once, after_retry, aside, open] =
                [it.events, it.done_at_once, it.done_after_retry, it.set_aside, it.still_open]
                    .map(|count| count.to_string());
            let [median, longest] = [it.median_seconds_to_recover, it.longest_seconds_to_recover]
                .map(|seconds| seconds.map(|seconds| seconds.round().to_string()).unwrap_or_default());
            [name, events, at_once, after_retry, aside, open, median, longest]
        };
        let rows = workflows.into_iter().map(|it| (it.name, it.outcomes)).chain([("Total".to_owned(), total)]);
        csv_file(header, rows.map(cells))
    }
}

fn outcomes<'a>(events: u32, troubled: impl Iterator<Item = &'a Troubled>) -> Outcomes {
    let (mut outcomes, mut times) = (Outcomes { events, done_at_once: events, ..Outcomes::default() }, Vec::new());
    for chain in troubled {
        *match (chain.recovered_in, chain.needs_attention) {
            (_, true) if chain.set_aside.is_some() => &mut outcomes.set_aside,
            (_, true) => &mut outcomes.still_open,
            (Some(microseconds), false) => {
                times.push(microseconds.max(0) as f64 / 1e6);
                &mut outcomes.done_after_retry
            }
            (None, false) if chain.status == RunStatus::Succeeded => continue,
            (None, false) if chain.status.is_finished() => &mut outcomes.set_aside,
            (None, false) => &mut outcomes.still_open,
        } += 1;
        outcomes.done_at_once = outcomes.done_at_once.saturating_sub(1);
    }
    times.sort_by(f64::total_cmp);
    let (median, longest) = (times.get(times.len() / 2).copied(), times.last().copied());
    Outcomes { median_seconds_to_recover: median, longest_seconds_to_recover: longest, ..outcomes }
}

/// "51 of 60 events done, 46 after a retry. 9 set aside."
fn summary(total: Outcomes) -> String {
    if total.events == 0 {
        return "No events in this period.".to_owned();
    }
    let events = words::count(total.events, "event", "events");
    let mut summary = format!("{} of {events} done", total.done_at_once + total.done_after_retry);
    let rest = [
        (", ", total.done_after_retry, "after a retry"),
        (". ", total.set_aside, "set aside"),
        (". ", total.still_open, "still open"),
    ];
    summary.extend(
        rest.iter().filter(|(_, count, _)| *count > 0).map(|(gap, count, what)| format!("{gap}{count} {what}")),
    );
    summary + "."
}
