//! One trial, laid out side by side.

use reprise_journal::Row;

use super::compare::{Met, Pair, was_reached};
use super::events::Candidate;
use super::trial::Trial;
use crate::base::Vault;
use crate::prelude::*;

const MOST_SHOWN: usize = 200;

impl Trial<'_> {
    pub fn sides(&self, Candidate { event, run, .. }: &Candidate, vault: &Vault) -> Sides {
        let before = match (run, &self.earlier) {
            (Some(run), _) => format!("What happened, on version {}", run.version),
            (None, Some(earlier)) => format!("What version {} would do", earlier.number),
            (None, None) => "What happened".to_owned(),
        };
        let lay_out = |pair: &Pair<'_>| {
            let reached = |met: Option<Met<'_>>| met.filter(|it| was_reached(it.row)).map(|it| replayed(it.row));
            let mut before = match (pair.real, reached(pair.before)) {
                (Some(real), replayed) => {
                    Some(Side { sent: real.sent.clone().or(replayed.and_then(|it| it.sent)), ..side(real) })
                }
                (None, Some(replayed)) if run.is_some() => Some(Side {
                    status: StepStatus::Skipped,
                    summary: format!("The run did not get here. {}", replayed.summary),
                    ..replayed
                }),
                (None, replayed) => replayed,
            };
            before.iter_mut().for_each(|side| vault.hide_credentials(&mut side.sent));
            let (after, Met { step, row, .. }) = (reached(pair.after), pair.either()?);
            let (title, item) = (step.title().to_owned(), row.place.item.clone());
            (before.is_some() || after.is_some()).then_some(StepSides {
                title,
                item,
                differs: pair.differs,
                before,
                after,
            })
        };
        let mut steps: Vec<_> = self.pairs().iter().filter_map(lay_out).collect();
        if steps.len() > MOST_SHOWN {
            steps.retain(|step| step.differs);
            steps.truncate(MOST_SHOWN);
        }
        Sides { subject: event.subject.clone(), run: run.map(|run| run.id), before, steps }
    }
}

fn side(row: &Row) -> Side {
    Side { status: row.status, summary: row.summary.clone(), error: row.error.clone(), sent: row.sent.clone() }
}

/// A replay's rows are worded like a run's, and nothing in them has happened.
fn replayed(row: &Row) -> Side {
    let (status, summary) = match (row.status, row.applied) {
        (StepStatus::Failed, _) => (row.status, "Would fail".to_owned()),
        (_, Some(_)) => (StepStatus::Succeeded, "Would be sent".to_owned()),
        (StepStatus::Succeeded, _) if row.sent.is_some() && row.tries.is_empty() => {
            (row.status, "Goes by the same answer".to_owned())
        }
        (StepStatus::Succeeded, _) if row.sent.is_some() => (row.status, "Done just now".to_owned()),
        _ => (row.status, row.summary.replacen("Waited", "Would wait", usize::from(row.kind == "wait"))),
    };
    Side { status, summary, ..side(row) }
}
