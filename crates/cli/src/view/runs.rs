//! The list of runs, a run's page, and the forecast for Run again.

use chrono::Local;
use reprise_model::words::{duration, shorten};

use super::{LONGEST_VALUE, exhibit, time};
use crate::prelude::*;

pub fn list(runs: &[Run]) -> Text {
    let rows = runs.iter().map(|run| {
        [
            format!("{} {}", run_mark(run.status), shorten(&run.summary, 40)),
            run.workflow.clone(),
            shorten(&run.subject, 30),
            time(run.created_at),
            run.id.to_string(),
        ]
    });
    Text::table(["STATUS", "WORKFLOW", "SUBJECT", "STARTED", "ID"], rows, "No runs.")
}

/// Where a run that has not ended stands, in one line.
pub fn progress(run: &Run, latest: Option<&StepRow>) -> String {
    let step = latest.map(|row| format!(" · {} · {}", row.title, row.summary)).unwrap_or_default();
    let until = latest.and_then(|row| row.continues_at).map(|at| format!(" · goes on at {}", time(at)));
    format!("{} {}{step}{}", run_mark(run.status), run.status.label(), until.unwrap_or_default())
}

pub fn page(RunWithSteps { run, steps }: &RunWithSteps, overview: Option<&RunOverview>) -> Text {
    let (mark, status) = (run_mark(run.status), run.status.label());
    let mut text =
        Text::of(format_args!("{mark} {status} · {} · {} · v{}", run.workflow_name, run.subject, run.version));
    let took = run.started_at.zip(run.ended_at).and_then(|(start, end)| (end - start).to_std().ok());
    let facts = [
        Some(run.id.to_string()),
        Some(time(run.created_at)),
        took.map(duration),
        Some(run.origin.kind.label().to_owned()),
        run.started_by.as_ref().map(|name| format!("by {name}")),
        overview.filter(|it| it.deliveries > 1).map(|it| format!("delivered {} times", it.deliveries)),
    ];
    text.line(format_args!("  {}", facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")));
    text.lines(run.origin.run.map(|earlier| format!("  Follows run {earlier}")));
    text.lines(run.next_run.map(|later| format!("  Continued by run {later}")));
    text.lines(run.event_retry_at.map(|due| format!("  An event retry starts at {}", time(due))));
    let notes = overview.into_iter().flat_map(|overview| &overview.notes);
    text.lines(notes.map(|note| {
        format!(
            "  {} by {}, {}: {}",
            if note.dismissal { "Dismissed" } else { "Note" },
            note.by,
            time(note.at),
            note.text
        )
    }));

    let explanation = overview.and_then(|overview| overview.explanation.as_ref());
    if let Some(explanation) = explanation.or(run.failure.as_ref().map(|failure| &failure.message)) {
        text.paragraph(Text::of(explanation));
    }
    let mut rows = Text::default();
    steps.iter().for_each(|step| add_step(&mut rows, step));
    text.paragraph(rows);
    text
}

fn add_step(text: &mut Text, Step { row, output, sent }: &Step) {
    let indent = "  ".repeat(row.depth as usize);
    let numbers: Vec<_> = row.item.iter().map(|index| (index + 1).to_string()).collect();
    let item = if numbers.is_empty() { String::new() } else { format!(" (item {})", numbers.join(".")) };
    text.line(format_args!("{indent}{} {}{item} · {}", step_mark(row.status), row.title, row.summary));

    let indent = format!("{indent}    ");
    if row.tries.iter().any(|one| one.class.is_some()) {
        row.tries.iter().for_each(|one| add_try(text, one, &indent));
    } else {
        text.lines(row.error.iter().map(|error| format!("{indent}{error}")));
    }
    if let Some(message) = output["message"].as_str().filter(|message| row.kind == "log" && *message != row.summary) {
        text.line(format_args!("{indent}{}", shorten(message, LONGEST_VALUE)));
    }
    if row.reason == Some(SkipReason::Preview) {
        text.lines(sent.iter().flat_map(|sent| exhibit(sent, &indent)));
    }
    if !row.undefined.is_empty() {
        text.line(format_args!("{indent}Left blank, as they had no value: {}", row.undefined.join(", ")));
    }
    text.lines(
        row.continues_at.filter(|_| row.status.is_open()).map(|due| format!("{indent}Goes on at {}", time(due))),
    );
}

fn add_try(text: &mut Text, one: &Try, indent: &str) {
    let outcome = match (one.class, one.ended_at) {
        (Some(class), _) => format!("{}: {}", class.label(), one.error.as_deref().unwrap_or_default()),
        (None, Some(_)) => "Succeeded".to_owned(),
        (None, None) => "No answer yet".to_owned(),
    };
    let started = one.started_at.with_timezone(&Local).format("%H:%M:%S");
    text.line(format_args!("{indent}Try {}  {started}  {outcome}", one.number));
    if one.class.is_some() {
        text.line(format_args!("{indent}       {}", one.why));
    }
}

pub fn forecast(forecast: &Forecast) -> Text {
    let mut text = Text::of(&forecast.summary);
    text.lines(forecast.repeats.iter().map(|effect| format!("  ! {}: {}", effect.title, effect.sentence)));
    text.lines(forecast.protected.iter().map(|effect| format!("  ✓ {}: {}", effect.title, effect.sentence)));
    text
}

fn run_mark(status: RunStatus) -> char {
    match status {
        RunStatus::Succeeded => '✓',
        RunStatus::Failed => '✕',
        RunStatus::Canceled => '–',
        RunStatus::Queued | RunStatus::Running | RunStatus::Waiting => '…',
    }
}

fn step_mark(status: StepStatus) -> char {
    match status {
        StepStatus::Succeeded | StepStatus::CarriedOver => '✓',
        StepStatus::Failed => '✕',
        StepStatus::Skipped => '–',
        StepStatus::Running | StepStatus::Retrying | StepStatus::Waiting => '…',
    }
}
