//! Closing rows, and what a closed row means for the run.

use reprise_template::Gap;

use super::*;
use crate::base::SWEPT;

/// An output is stored and served inside other JSON, and the whole must stay under the limit of 128.
const DEEPEST_OUTPUT: usize = 120;

pub(super) const SET_ASIDE: &str = "Set aside";

/// How a step came to its end.
pub(super) enum End {
    Answered {
        output: Value,
        after_doubt: bool,
    },
    /// No answer came, and a lookup or a person says that it happened.
    Confirmed(Proof),
    Failed {
        failure: Failure,
        repeatable: bool,
    },
    /// Like a failure, but for want of time for the next try.
    NoTimeLeft {
        failure: Failure,
        repeatable: bool,
    },
    /// It is left to a person, and nothing more is sent in this run.
    SetAside(Failure),
    /// Its row is closed: another run did it, or this is a preview.
    Skipped,
    /// The run was canceled or interrupted.
    CutOff,
}

impl End {
    pub fn refused(failure: Failure) -> Self {
        Self::Failed { failure, repeatable: false }
    }
}

impl Walk<'_> {
    pub(super) fn succeed(&self, row: &mut Row, output: Value) {
        row.status = StepStatus::Succeeded;
        row.summary = retry::summary(true, row.tries.len());
        row.output = Some(Payload::of(&self.storable(output)));
        (row.error, row.class, row.repeatable) = (None, None, false);
        (row.ended_at, row.continues_at) = (Some(self.now()), None);
    }

    pub(super) fn fail(&self, row: &mut Row, failure: &Failure) {
        row.status = StepStatus::Failed;
        row.summary = retry::summary(false, row.tries.len());
        (row.error, row.class) = (Some(self.mask.line(&failure.message)), Some(failure.class));
        (row.ended_at, row.continues_at) = (Some(self.now()), None);
    }

    pub(super) fn storable(&self, mut value: Value) -> Value {
        flatten_below(&mut value, DEEPEST_OUTPUT);
        self.mask.value(value)
    }

    /// Lists the names that the step's templates missed. Fails if one is the lost part of an answer, or of an event.
    pub(super) fn note_undefined(&self, row: &mut Row, scope: &Scope) -> Result<(), Failure> {
        let checked = scope.check_for_lost_answers();
        row.asks.extend(scope.lost_parts().iter().map(|name| self.mask.line(name)));
        let gaps = scope.take_gaps();
        let is_of_the_event =
            |gap: &&Gap| !gap.is_in_nothing && ["event.", "item."].iter().any(|start| gap.path.starts_with(start));
        let unswept = gaps.iter().find(is_of_the_event).filter(|_| scope.value_at(&["event", SWEPT]) == true).map(|gap| {
            format!(
                "Shopify never sent this event, so Reprise read it from the shop, which does not give “{}”. Nothing was done with \
                 a blank in its place. Edit the event, or choose that value from the store's own.",
                gap.path
            )
        });
        let checked = checked.and(unswept.map_or(Ok(()), Err));
        for gap in gaps {
            let name = self.mask.line(&gap.path);
            if !row.undefined.contains(&name) {
                row.undefined.push(name);
            }
        }
        checked.map_err(Failure::permanent)
    }

    /// Whether an event retry will take up this failure.
    pub(super) fn will_be_retried(&self, row: &Row) -> bool {
        row.repeatable && self.has_event_retries_left()
    }

    fn has_event_retries_left(&self) -> bool {
        let by_itself = !matches!(self.halt, Some(Halt::Canceled | Halt::Interrupted(_) | Halt::SetAside(..)))
            && !self.sends_nothing();
        by_itself && self.workflow.event_retries.is_some_and(|retries| self.run.event_retries < retries.times)
    }

    /// Adds a closed row to the run's tally. Doing so again for the same row changes nothing.
    pub(super) fn take_note(&mut self, step: &Step, row: &Row, path: Path) -> Passage {
        self.run.tally.most_tries = self.run.tally.most_tries.max(row.tries.len() as u32);
        if row.status == StepStatus::Failed {
            let reason =
                if self.halt == Some(Halt::OutOfTime) { FailureReason::TimeLimit } else { FailureReason::StepFailed };
            self.note_failure(row, reason);
            let retried = !path.in_fallback && self.will_be_retried(row);
            self.run.tally.retry_wanted |= retried;
            if !retried {
                self.alert(format!("{}: {}", step.title(), row.error.as_deref().unwrap_or_default()));
            }
        } else if row.reason == Some(SkipReason::NotSelected) {
            self.run.tally.failure.get_or_insert_with(|| failure_of(row, FailureReason::StepFailed));
            // It may have been waiting for an event retry, which this resume has replaced.
            if !self.is_event_retry() && !path.in_fallback {
                self.alert(format!("{}: {}", step.title(), row.error.as_deref().unwrap_or_default()));
            }
        } else {
            return Passage::Clear;
        }
        match &step.action {
            Action::Effect(step) if step.if_it_fails.then == Then::Continue => Passage::Failed,
            Action::Flow(Flow::FailRun { .. }) => {
                self.halt.get_or_insert(Halt::FailedOnPurpose);
                Passage::Blocked
            }
            _ => Passage::Blocked,
        }
    }

    /// The run is known by its first failure, which a cancel is not. Work that it merely left out has no summary, and gives way.
    pub(super) fn note_failure(&mut self, row: &Row, reason: FailureReason) {
        let tally = &mut self.run.tally;
        if tally.summary.is_none() && self.halt != Some(Halt::Canceled) {
            tally.summary = Some(row.summary.clone());
            tally.failure = Some(failure_of(row, reason));
        }
    }

    /// Only a run's first cause is kept.
    pub(super) fn alert(&mut self, cause: String) {
        if self.workflow.alert && self.halt != Some(Halt::Canceled) {
            self.recorder.add(Change::Alert { cause });
        }
    }

    pub(super) fn out_of_time(&mut self) -> String {
        self.halt.get_or_insert(Halt::OutOfTime);
        format!("The run reached its time limit of {}.", words::duration(self.workflow.time_limit()))
    }

    pub(super) fn ending(&mut self) -> Release {
        if let Some(Halt::Interrupted(message)) = self.halt.clone() {
            self.alert(message.clone());
            let tally = &mut self.run.tally;
            let (step, class) = tally.failure.take().map_or((None, None), |failure| (failure.step, failure.class));
            tally.failure = Some(RunFailure { reason: FailureReason::Interrupted, step, message, class });
            tally.summary = Some("Interrupted".to_owned());
        }
        if let Some(Halt::SetAside(reason, failure)) = self.halt.clone() {
            let tally = &mut self.run.tally;
            (tally.set_aside, tally.failure, tally.summary) = (Some(reason), Some(failure), Some(SET_ASIDE.to_owned()));
        }
        let retries =
            self.workflow.event_retries.filter(|_| self.run.tally.retry_wanted && self.has_event_retries_left());
        let event_retry_at = retries.map(|retries| self.now() + retries.interval());
        let tally = &mut self.run.tally;
        let status = if self.halt == Some(Halt::Canceled) {
            tally.summary = None;
            RunStatus::Canceled
        } else if tally.failure.is_some() {
            tally.summary.get_or_insert_with(|| "Failed: some work was left out".to_owned());
            RunStatus::Failed
        } else {
            tally.summary = Some(retry::summary(true, tally.most_tries as usize));
            RunStatus::Succeeded
        };
        Release::End { status, event_retry_at }
    }
}

pub(super) fn failure_of(row: &Row, reason: FailureReason) -> RunFailure {
    let message = row.error.clone().unwrap_or_default();
    RunFailure { reason, step: Some(row.place.step.clone()), message, class: row.class }
}

/// Whatever is nested deeper stays whole, as JSON text.
fn flatten_below(value: &mut Value, depth: usize) {
    match value {
        Value::Array(_) | Value::Object(_) if depth == 0 => *value = value.to_string().into(),
        Value::Array(items) => items.iter_mut().for_each(|item| flatten_below(item, depth - 1)),
        Value::Object(fields) => fields.values_mut().for_each(|field| flatten_below(field, depth - 1)),
        _ => {}
    }
}
