//! The list of workflows, and one workflow in words.

use super::time;
use crate::prelude::*;

pub fn list(workflows: &[WorkflowSummary]) -> Text {
    let rows = workflows
        .iter()
        .map(|it| [it.id.clone(), it.name.clone(), it.trigger.clone(), it.version.to_string(), time(it.published_at)]);
    let when_empty = "No workflows. Add one with “reprise workflows publish”.";
    Text::table(["ID", "NAME", "TRIGGER", "VERSION", "PUBLISHED"], rows, when_empty)
}

pub fn outline(outline: &Outline) -> Text {
    let mut text = Text::of(format_args!("{} · v{}", outline.workflow.name, outline.workflow.version));
    text.line(format_args!("  {}", outline.workflow.trigger));
    text.line(format_args!("  Time limit: {} s", outline.time_limit_seconds));
    text.line(format_args!("  Event retries: {}", outline.event_retries.as_deref().unwrap_or("off")));
    text.line(format_args!("  Failure alert: {}", if outline.alert { "on" } else { "off" }));
    let mut steps = Text::default();
    add_steps(&mut steps, &outline.steps, "");
    text.paragraph(steps);
    text
}

fn add_steps(text: &mut Text, steps: &[StepOutline], indent: &str) {
    for step in steps {
        text.line(format_args!("{indent}{} ({}) · {}", step.title, step.id, step.description));
        text.lines(step.once.iter().map(|action| format!("{indent}  Only once: {action}")));
        if let Some(advice) = &step.if_it_fails {
            let then = match advice.policy.then {
                Then::Stop => "stop the run",
                Then::Continue => "carry on",
            };
            text.line(format_args!("{indent}  If it fails: {}, then {then}", advice.schedule));
        }
        for branch in step.branches.iter().filter(|branch| !branch.steps.is_empty()) {
            text.line(format_args!("{indent}  {}:", branch.label));
            add_steps(text, &branch.steps, &format!("{indent}    "));
        }
    }
}

pub fn warnings(warnings: &[String]) -> Text {
    Text::of_lines(warnings.iter().map(|warning| format!("! {warning}")))
}
