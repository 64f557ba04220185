//! `reprise attention`.

use crate::prelude::*;
use crate::view::time;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the causes. “reprise jobs retry --cause ID” retries one's safe runs
    List,
    /// Take a cause's runs off the list, without retrying them
    Dismiss {
        cause: Uuid,
        /// Why, for whoever opens one of them later
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List => output.show(&client.attention().await?, list),
            Self::Dismiss { cause, note } => {
                let dismissed = client.dismiss(&Dismiss { cause: Some(cause), note, ..Dismiss::default() }).await?;
                output.show(&dismissed, |it| {
                    Text::of(format_args!("Dismissed {}.", words::count(it.runs, "run", "runs")))
                })
            }
        }
    }
}

pub fn list(attention: &Attention) -> Text {
    let (events, reviews) = (attention.total, attention.open_reviews);
    let mut text = match attention.count {
        0 => Text::of("Nothing needs attention."),
        _ => Text::of(format_args!(
            "{}, and {}.",
            words::count(events, "failed event", "failed events"),
            words::count(reviews, "open review", "open reviews")
        )),
    };
    let requests = words::count(attention.privacy_requests, "privacy request waits", "privacy requests wait");
    text.lines((attention.privacy_requests > 0).then(|| format!("{requests} for an admin: reprise privacy list")));
    attention.outages.iter().for_each(|it| text.paragraph(outage(it)));
    text.lines(attention.stopped.iter().map(|it| {
        format!("“{}” is {}, with {} queued and {} waiting.", it.name, <&str>::from(it.state), it.queued, it.waiting)
    }));
    attention.causes.iter().for_each(|cause| text.paragraph(block(cause)));
    text
}

fn outage(Outage { label, since, back_at, error, next_look_at, counts, .. }: &Outage) -> Text {
    let mut text = Text::of(match back_at {
        None => format!("! {label} is down, since {}", time(*since)),
        Some(back_at) => format!("! {label} is back, since {}", time(*back_at)),
    });
    text.lines(error.iter().map(|error| format!("  {error}")));
    text.line(format_args!(
        "  {} held · {} failed · {} of {} done",
        counts.held, counts.failed, counts.done, counts.total
    ));
    text.lines(next_look_at.map(|at| format!("  Reprise looks again at {}.", time(at))));
    text
}

fn block(Cause { id, latest, step_title, message, first_at, last_at, counts, recovered, .. }: &Cause) -> Text {
    let step = step_title.as_ref().map(|title| format!(" · {title}")).unwrap_or_default();
    let mut text = Text::of(format_args!("✕ {}{step} · {id}", latest.workflow_name));
    text.line(format_args!("  {message}"));
    let split = [
        (counts.safe, "safe to retry"),
        (counts.safe_on_original, "safe with --original"),
        (counts.changed_since, "changed since"),
        (counts.in_a_loop, "in a loop"),
        (counts.needs_review, "to review"),
        (counts.needs_answer, "asking for a value"),
        (counts.would_repeat, "that would repeat something"),
        (counts.in_progress, "still going"),
        (counts.fallback_owed, "with a fallback owed"),
    ];
    let split: Vec<_> =
        split.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    text.line(format_args!("  {} · {} to {}", split.join(" · "), time(*first_at), time(*last_at)));
    text.lines(
        recovered.iter().map(|it| format!("  {} has answered normally since {}.", it.destination, time(it.since))),
    );
    text
}
