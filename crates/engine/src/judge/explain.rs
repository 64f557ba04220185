//! The sentences at the top of a failed run: what broke, whether anything was applied, and what to press.

use reprise_journal::Row;
use reprise_model::write::{Next, Write};
use reprise_workflow::{Action, Flow, Step};

use super::Judge;
use super::safety::{Hindrance, next_for};
use super::verdicts::Verdict;
use crate::execute::deciding_row;
use crate::prelude::*;

const REOPENED: &str = "A step was taken as done by an answer that has been corrected since. Resume sends it.";
const REVIEW_FIRST: &str = "A step may have gone through. Check on the other side, then answer the review.";

const CHANGED: [&str; 2] = [
    "If it is not wanted any more, dismiss it. Otherwise Resume lets you choose what to send.",
    "Its record has changed since. Resume shows how, and lets you choose what to send.",
];
const IN_A_LOOP: &str = "Put the step under a condition that is false once it has done its work, then dismiss this.";

impl Judge {
    /// `failed` is the run's first failed row, and `newest` the last run of its chain. There is a verdict while that
    /// has work left.
    pub async fn explain(
        &self,
        run: &Run,
        newest: &Run,
        verdict: Option<Verdict>,
        failed: Option<&Row>,
    ) -> Result<(Option<String>, Option<NextMove>)> {
        if run.redacted {
            return Ok((Some(Hindrance::Erased.to_string()), None));
        }
        let mut next_move = verdict.and_then(move_for);
        let is_reopened = verdict.is_some() && newest.status == RunStatus::Succeeded;
        if !matches!(run.status, RunStatus::Failed | RunStatus::Canceled) {
            return Ok(((is_reopened && run.id == newest.id).then(|| REOPENED.to_owned()), next_move));
        }
        let version = self.versions.get(&run.workflow, run.version).await?;
        let step = failed.and_then(|row| Some((version.workflow.index().get(row.place.step.as_str())?.step, row)));
        let mut sentences = vec![what_broke(run, step)];
        if run.counts.failed > 1 && step.is_some_and(|(_, row)| row.place.item.is_empty()) {
            sentences.push("More failed further down.".to_owned());
        }
        sentences.push(match (newest.id == run.id, newest.status, step) {
            _ if run.only_watched => "The workflow was only watching, so there is nothing to resume.".to_owned(),
            _ if is_reopened => REOPENED.to_owned(),
            (false, RunStatus::Succeeded, _) => "A later run has finished the work.".to_owned(),
            (false, ..) => "A later run has taken over.".to_owned(),
            _ if verdict == Some(Verdict::ChangedSince) => CHANGED[usize::from(run.set_aside.is_none())].to_owned(),
            _ if verdict == Some(Verdict::InALoop) => IN_A_LOOP.to_owned(),
            (true, _, Some((step, _))) if fails_the_run(step) && next_move != Some(NextMove::Review) => {
                let advice;
                (advice, next_move) = self.after_failing_on_purpose(run, step, next_move).await?;
                advice
            }
            (true, _, Some((step, row))) => self.what_now(run, step, row, verdict).await?,
            (true, _, None) if next_move == Some(NextMove::Review) => REVIEW_FIRST.to_owned(),
            (true, _, None) => "Resume shows what is left to do.".to_owned(),
        });
        Ok((Some(sentences.join(" ").trim_end().to_owned()), next_move))
    }

    /// A resume keeps the results of conditions, so it ends at the same step for as long as the workflow has that.
    async fn after_failing_on_purpose(
        &self,
        run: &Run,
        step: &Step,
        otherwise: Option<NextMove>,
    ) -> Result<(String, Option<NextMove>)> {
        let standing = self.standing(run.id, VersionChoice::Latest).await?;
        if !standing.version.workflow.index().get(step.id.as_str()).is_some_and(|it| fails_the_run(it.step)) {
            return Ok((
                "The latest version no longer stops here. Resume shows what is left to do.".to_owned(),
                otherwise,
            ));
        }
        let repeats = standing.forecast(standing.newest.event).repeats;
        if repeats.is_empty() {
            let advice = "The workflow stops here on purpose. Put the cause right, then run it again: nothing would \
                          happen twice.";
            return Ok((advice.to_owned(), Some(NextMove::RunAgain)));
        }
        let done = words::list(&repeats.iter().map(|effect| format!("“{}”", effect.title)).collect::<Vec<_>>());
        let advice = format!(
            "The workflow stops here on purpose, and so would a resume. Run again would repeat {done}. Finish the work \
             by hand and dismiss this, or change the workflow and resume."
        );
        Ok((advice, standing.newest.needs_attention.then_some(NextMove::Dismiss)))
    }

    /// `run` is the newest of its chain.
    async fn what_now(&self, run: &Run, step: &Step, row: &Row, verdict: Option<Verdict>) -> Result<String> {
        // Its error says that Resume asks.
        if !row.asks.is_empty() {
            return Ok(String::new());
        }
        let is_safe = matches!(verdict, Some(Verdict::Safe | Verdict::SafeOnOriginal));
        if step.effect().is_none() {
            return Ok(match verdict {
                Some(Verdict::NeedsReview) => REVIEW_FIRST,
                _ if is_safe => "Put the cause right, then resume.",
                _ => "Resume shows what is left to do.",
            }
            .to_owned());
        }
        let link = self.chain_of(run.id).await?.into_iter().find(|link| link.id == run.id);
        let link = link.ok_or_else(|| Error::no_such("run", run.id))?;
        let rows = self.rows.past_rows_at(link.chain, None, &row.place.item).await?;
        let rows: Vec<_> = rows.iter().filter(|past| past.row.place == row.place).collect();
        let deciding = deciding_row(&rows, link.pass, link.first_event);
        let next = deciding.map(|past| (&past.write, next_for(past, step, row.started_at.is_some(), self.clock.now())));
        let applied = match next {
            Some((_, Next::Done)) => return Ok("It did go through. Resume goes on after it.".to_owned()),
            Some((_, Next::LookUp | Next::Wait(_))) => {
                return Ok("It may have gone through. Resume looks that up before it sends anything.".to_owned());
            }
            Some((write, Next::Review)) => {
                let happened = match write.doubt().map(|doubt| doubt.applied) {
                    Some(Extent::Partly) => "Part of it went through",
                    Some(Extent::Yes) => "The other side answered that it went through",
                    _ => "It may have gone through",
                };
                return Ok(format!(
                    "{happened}, so Reprise will not send it again by itself. Check on the other side, then answer the review."
                ));
            }
            Some((Write::InDoubt(_), Next::Send)) => "It may have gone through, but a second time changes nothing",
            _ if row.doubt.is_some() && is_safe => return Ok("It did not go through. Resume sends it.".to_owned()),
            _ if step.writes() => "This step changed nothing",
            _ => "This step only reads",
        };
        Ok(match (run.event_retry_at, row.class) {
            (Some(_), _) => format!("{applied}, and an event retry will try it again."),
            _ if !is_safe => format!("{applied}, but resuming could do something a second time. Resume says what."),
            (None, Some(Class::Permanent)) => format!("{applied}. Put the cause right, then resume."),
            (None, _) => format!("{applied}, so it is safe to resume."),
        })
    }
}

fn move_for(verdict: Verdict) -> Option<NextMove> {
    match verdict {
        Verdict::Safe | Verdict::SafeOnOriginal | Verdict::NeedsAnswer | Verdict::ChangedSince => {
            Some(NextMove::Resume)
        }
        Verdict::InALoop => Some(NextMove::Dismiss),
        Verdict::NeedsReview => Some(NextMove::Review),
        Verdict::WouldRepeat | Verdict::Going => None,
    }
}

fn fails_the_run(step: &Step) -> bool {
    matches!(step.action, Action::Flow(Flow::FailRun { .. }))
}

fn what_broke(run: &Run, step: Option<(&Step, &Row)>) -> String {
    let Some(failure) = run.failure.as_ref().filter(|_| run.status != RunStatus::Canceled) else {
        return "This run was canceled.".to_owned();
    };
    match step {
        _ if run.set_aside.is_some() => format!("Reprise set this run aside. {}", failure.message),
        Some((step, row)) if failure.reason != FailureReason::Interrupted => {
            let item = row.place.item.last().map(|index| format!(" for item {}", index + 1)).unwrap_or_default();
            let tries = match row.tries.as_slice() {
                [] | [_] => String::new(),
                all @ [first, ..] if all.iter().all(|it| it.error == first.error) => {
                    format!(" on all {} tries", all.len())
                }
                all => format!(" after {} tries. The last one ended with", all.len()),
            };
            let error = row.error.as_deref().unwrap_or_default();
            words::sentence(&format!("“{}” failed{item}{tries}: {error}", step.title()))
        }
        None if failure.reason == FailureReason::StepFailed => {
            words::sentence(&format!("This run left out work that failed earlier: {}", failure.message))
        }
        _ => words::sentence(&failure.message),
    }
}
