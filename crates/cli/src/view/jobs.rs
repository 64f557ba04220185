//! Jobs, and what one would do before it starts.

use reprise_model::words::{count, shorten};

use super::{label, time};
use crate::prelude::*;

pub fn list(jobs: &[Job]) -> Text {
    let rows = jobs
        .iter()
        .map(|job| [label(job.status), job.title.clone(), progress(job), time(job.created_at), job.id.to_string()]);
    Text::table(["STATUS", "JOB", "PROGRESS", "STARTED", "ID"], rows, "No jobs.")
}

pub fn progress(job: &Job) -> String {
    let JobCounts { succeeded, failed, skipped, .. } = job.counts;
    if job.kind == JobKind::Cancel {
        return format!("{succeeded} canceled, {skipped} skipped");
    }
    let put_right = if job.put_right > 0 { format!(" ({} put right since)", job.put_right) } else { String::new() };
    format!("{succeeded} succeeded, {failed} failed{put_right}, {skipped} skipped")
}

pub fn heading(job: &Job) -> Text {
    let mut text = Text::of(format_args!("{} · {}", label(job.status), job.title));
    text.line(format_args!("  {} · {} · batch {} of {}", job.id, time(job.created_at), job.batch, job.batches));
    text.line(format_args!("  Of {}: {}", job.counts.total, progress(job)));
    text
}

/// `items` are the first of those that failed or were skipped.
pub fn page(job: &Job, items: &[JobItem]) -> Text {
    let mut text = heading(job);
    if items.is_empty() {
        return text;
    }
    let rows = items.iter().map(|item| {
        [
            item.number.to_string(),
            label(item.state),
            shorten(&item.subject, 30),
            item.run.map(|run| run.to_string()).unwrap_or_default(),
            item.put_right_by.map(|run| format!("Put right by {run}")).or(item.note.clone()).unwrap_or_default(),
        ]
    });
    let mut table = Text::table(["ITEM", "STATE", "SUBJECT", "RUN", "WHY"], rows, "");
    let not_shown = (job.counts.failed + job.counts.skipped).saturating_sub(items.len() as u32);
    table.lines((not_shown > 0).then(|| format!("…and {not_shown} more.")));
    text.paragraph(table);
    text
}

pub fn plan(plan: &RetryPlan) -> Text {
    let mut text = Text::of(format_args!("{}: {} safe to retry", count(plan.total, "run", "runs"), plan.safe));
    let parts = [
        (plan.would_repeat, "would repeat something"),
        (plan.changed_since, "changed since, and not sent"),
        (plan.already_done, "already done"),
        (plan.needs_review, "in need of review"),
        (plan.other, "still going, or not possible with this version or these steps"),
    ];
    text.lines(parts.iter().filter(|(runs, _)| *runs > 0).map(|(runs, what)| format!("  {runs} {what}")));
    text.lines(
        (plan.permanent > 0).then(|| format!("  {} will fail again until the cause is put right", plan.permanent)),
    );
    text.lines(plan.went_by.iter().map(|went_by| format!("  {went_by}")));
    let steps = plan.failed_steps.iter();
    text.lines(steps.map(|it| format!("  {} ({}) failed in {}", it.title, it.step, count(it.count, "run", "runs"))));
    text
}

pub fn look(look: &ItemsLook) -> Text {
    let mut text = Text::of(&look.reading);
    text.paragraph(super::workflows::warnings(&look.warnings));
    for (fields, number) in look.first.iter().zip(1..) {
        let mut item = Text::of(format_args!("Item {number} of {}", look.total));
        item.lines(fields.iter().map(|field| format!("  {}: {}", field.label, shorten(&field.value, 100))));
        text.paragraph(item);
    }
    text
}
