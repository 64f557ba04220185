//! `reprise reviews`.

use crate::input::{self, Consent};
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
        matching: Matching,
        #[command(flatten)]
        listing: Listing,
    },
    /// Write the open ones to a .csv file
    Export {
        file: PathBuf,
        #[command(flatten)]
        matching: Matching,
    },
    /// Answer one step's reviews by the destination's own list of order numbers, and resume their runs
    Settle {
        list: PathBuf,
        /// The list is whole, so that what it lacks did not happen, and is sent again
        #[arg(long)]
        whole: bool,
        #[command(flatten)]
        matching: Matching,
        #[command(flatten)]
        consent: Consent,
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

#[derive(clap::Args)]
pub struct Matching {
    /// Only those of this workflow
    #[arg(long, short, value_name = "ID")]
    workflow: Option<String>,
    /// Only those of this step
    #[arg(long, value_name = "ID")]
    step: Option<String>,
    /// An order number, an email address or words of the error
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
}

impl From<Matching> for ReviewFilter {
    fn from(Matching { workflow, step, search }: Matching) -> Self {
        Self { workflow, step, q: search, ..Self::default() }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Outcome {
    Happened,
    DidNotHappen,
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List { answered, matching, listing } => {
                let filter = ReviewFilter { answered: Some(answered), ..matching.into() };
                listing.show(output, async |paging| client.reviews(&filter, paging).await, list).await
            }
            Self::Export { file, matching } => {
                client.export_reviews(&matching.into(), &file).await?;
                output.show(&json!({ "file": file }), |_| Text::of(format_args!("Wrote {}.", file.display())))
            }
            Self::Settle { list, whole, matching, consent } => {
                let pasted = PastedList { text: input::text(&list, "list")?, filter: Some(matching.into()) };
                let found = client.match_reviews(&pasted).await.map_err(|problem| Error::with_file(&list, problem))?;
                output::note(format_args!(
                    "{} listed, {} missing and {} unclear.",
                    found.listed.len(),
                    found.missing.len(),
                    found.unclear.len()
                ));
                consent.to_answer_by_a_list()?;
                let answers = |reviews: Vec<ReviewRemark>, outcome| {
                    reviews.into_iter().map(move |it| ReviewAnswer { review: it.review, outcome, evidence: None })
                };
                let missing = answers(found.missing, ReviewOutcome::DidNotHappen).filter(|_| whole);
                let answers = answers(found.listed, ReviewOutcome::Happened).chain(missing).collect();
                let answered = client.answer_reviews(&AnswerReviews { answers, by: None, resume: Some(true) }).await?;
                output.show(&answered, |it| {
                    let mut text =
                        Text::of(format_args!("Answered {}.", words::count(it.answered, "review", "reviews")));
                    text.lines(
                        it.refused
                            .iter()
                            .map(|it| format!("  {}: {}", it.subject, it.remark.as_deref().unwrap_or_default())),
                    );
                    text.lines(it.job.iter().map(|job| format!("Job {} resumes their runs.", job.id)));
                    text
                })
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
