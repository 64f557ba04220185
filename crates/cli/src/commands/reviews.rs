//! `reprise reviews`.

use crate::prelude::*;
use crate::view::{self, label, time};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the writes that may or may not have happened, with what was sent
    List {
        /// List the answered ones
        #[arg(long)]
        answered: bool,
        #[command(flatten)]
        listing: Listing,
    },
    /// Record what you found at the destination
    Answer {
        review: Uuid,
        outcome: Outcome,
        /// The destination's id for the record, if it happened
        #[arg(long, value_name = "ID")]
        evidence: Option<String>,
        /// Who answers
        #[arg(long, value_name = "NAME", env = "USER")]
        by: Option<String>,
        /// Resume the run as well, if that is safe
        #[arg(long)]
        resume: bool,
        /// Correct the answer that this review has already
        #[arg(long)]
        correct: bool,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Outcome {
    Happened,
    DidNotHappen,
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List { answered, listing } => {
                let filter = ReviewFilter { answered: Some(answered), run: None };
                listing.show(output, async |paging| client.reviews(&filter, paging).await, list).await
            }
            Self::Answer { review, outcome, evidence, by, resume, correct } => {
                let outcome = match outcome {
                    Outcome::Happened => ReviewOutcome::Happened,
                    Outcome::DidNotHappen => ReviewOutcome::DidNotHappen,
                };
                let answer = AnswerReview { outcome, evidence, by, resume: Some(resume) };
                let reviewed = match correct {
                    true => client.correct_review(review, &answer).await?,
                    false => client.answer_review(review, &answer).await?,
                };
                output.show(&reviewed, answered)?;
                Ok(exit_code(reviewed.not_resumed.is_none()))
            }
        }
    }
}

fn list(reviews: &[Review]) -> Text {
    let mut text = Text::of(reprise_model::words::count(reviews.len(), "review", "reviews"));
    for review in reviews {
        let mut entry = Text::of(format_args!("{} · {} · {}", review.workflow_name, review.subject, review.title));
        entry.line(format_args!("  Review {}, of run {}", review.id, review.run));
        entry.line(format_args!("  {}  {}", time(review.sent_at), review.error));
        entry.lines(review.sent.iter().flat_map(|sent| view::exhibit(sent, "  ")));
        entry.lines(review.answer.iter().map(|answer| {
            let details = [Some(label(answer.outcome)), answer.evidence.clone(), answer.by.clone()];
            format!("  Answer: {}", details.into_iter().flatten().collect::<Vec<_>>().join(" · "))
        }));
        text.paragraph(entry);
    }
    text
}

fn answered(reviewed: &Reviewed) -> Text {
    Text::of(match (&reviewed.resumed, &reviewed.not_resumed) {
        (Some(run), _) => format!("Recorded, and resumed as run {}.", run.id),
        (None, Some(cause)) => format!("Recorded, but not resumed. {cause}"),
        (None, None) => format!("Recorded. To go on: reprise runs resume {}", reviewed.review.run),
    })
}
