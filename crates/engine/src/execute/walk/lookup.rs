//! Asking the other side whether a write in doubt is there.

use reprise_model::write::{Doubt, Next, Sighting};
use reprise_workflow::Lookup;

use super::effect::Task;
use super::turns::Purpose;
use super::*;

/// So often a lookup that is answered 429 is put off, beyond the time that its write has to settle.
const MOST_DELAYS: u32 = 5;

type Asked<T> = Result<T, Failure>;

pub(super) enum Finding {
    /// With the record's id.
    Found(Option<String>),
    NotFound,
    /// With why, unless there is nothing to say but that the step has no lookup.
    Undecided(String),
    CutOff,
}

impl Walk<'_> {
    /// Asks until the write's state is settled, or only a person can settle it.
    pub(super) async fn look_up(&mut self, task: &Task<'_>, row: &mut Row) -> Walked<Finding> {
        let (Some(settle), Some(doubt)) = (task.step.settle(), row.doubt.clone()) else {
            return Ok(Finding::Undecided(String::new()));
        };
        if doubt.next_without_sending(true) != Next::LookUp {
            return Ok(Finding::Undecided("Part of it went through, which no lookup can settle.".to_owned()));
        }
        let (mut write, lookup) = (Write::InDoubt(doubt.clone()), task.step.lookup());
        let mut delays = 0;
        loop {
            if self.time_left().is_zero() {
                return Ok(Finding::Undecided("No time was left for its lookup.".to_owned()));
            }
            let target = self.target_of(&**lookup.map_or(&task.step.effect, |lookup| &lookup.step), task.scope);
            if self.take_turn(target.as_ref(), row, Purpose::Lookup).await?.is_err() {
                return Ok(Finding::CutOff);
            }
            row.summary = "Looking up whether it went through".to_owned();
            (row.status, row.continues_at) = (StepStatus::Running, None);
            self.recorder.put(row);
            self.commit().await?;
            let asked_at = self.now();
            let answer = match lookup {
                Some(lookup) => self.ask(lookup, task).await,
                None => self.ask_by_key(&doubt, task).await,
            };
            self.after_request(target.as_ref(), answer.as_ref().err(), Purpose::Lookup).await?;
            let sighting = match &answer {
                Ok(found) => found.clone().map_or(Sighting::NotThere, Sighting::Found),
                Err(failure) => Sighting::Nothing { may_pass: failure.class != Class::Permanent },
            };
            let mut next;
            (write, next) = write.after_lookup(sighting, asked_at, settle);
            let throttled = answer.as_ref().err().filter(|failure| failure.sign == Sign::TooFast);
            if let Some(refusal) = throttled.filter(|_| next == Next::Review && delays < MOST_DELAYS) {
                delays += 1;
                next = Next::Wait(self.now() + refusal.named_wait.unwrap_or(Duration::from_secs(delays.into())));
            }
            let why = match (&write, next, answer) {
                (Write::Done(Proof::Found(evidence)), ..) => return Ok(Finding::Found(evidence.clone())),
                (Write::NotApplied, ..) => break,
                (_, Next::Wait(until), _) if self.walker.clock.until(until) < self.time_left() => {
                    (row.status, row.continues_at) = (StepStatus::Retrying, Some(until));
                    self.recorder.put(row);
                    self.commit().await?;
                    if self.rest_until(until).await? {
                        continue;
                    }
                    return Ok(Finding::CutOff);
                }
                (_, Next::Wait(_), _) => {
                    "Its lookup has found nothing yet, and the run's time ends before that would count.".to_owned()
                }
                (.., Err(failure)) => {
                    format!(
                        "Its lookup failed, which decides nothing: {}",
                        words::sentence(&self.mask.line(&failure.message))
                    )
                }
                _ => "Its lookup found no record, but the other side had answered that it went through.".to_owned(),
            };
            return Ok(Finding::Undecided(why));
        }
        self.lift_doubt(row, doubt);
        Ok(Finding::NotFound)
    }

    async fn ask(&mut self, lookup: &Lookup, task: &Task<'_>) -> Asked<Option<String>> {
        let call = checked_question(self.prepare(&*lookup.step, &task.intent.write_id, 0, task.scope), task.scope)?;
        let found = found_in(self.perform(&call, None, &mut None).await?, lookup, task.scope.clone())?;
        Ok(found.map(|found| self.mask.line(&found)))
    }

    /// The doubt may be an earlier run's, with a key of its own, and from before the step was edited.
    async fn ask_by_key(&mut self, doubt: &Doubt, task: &Task<'_>) -> Asked<Option<String>> {
        let call = self.prepare(&*task.step.effect, &doubt.write_id, 0, task.scope)?;
        task.scope.take_gaps();
        if call.digest() != doubt.request {
            return Err(Failure::permanent(
                "the step or its connection has changed since, and would look for something else",
            ));
        }
        // After the clock was set back, nothing says how far back to look.
        let age = (self.now() - doubt.first_sent_at).to_std();
        self.ask_the_call(&call, age.map_err(|_| Failure::permanent("the clock has been set back since it was sent"))?)
            .await
    }
}

/// A question with a blank in it would find nothing, whether or not the record is there.
pub(crate) fn checked_question<Call>(call: Asked<Call>, scope: &Scope) -> Asked<Call> {
    match scope.take_undefined().first() {
        Some(name) => Err(Failure::permanent(format!("it asks for “{name}”, which has no value"))),
        None => call,
    }
}

/// The id of the record that a lookup's answer shows. `None` only if the answer has the place where the record would
/// be, and that is empty: a list without items, or a null.
pub(crate) fn found_in(output: Value, lookup: &Lookup, mut scope: Scope) -> Asked<Option<String>> {
    let (status, text) = (output["status"].as_u64(), output["body"].as_str().map(|body| body.trim().is_empty()));
    scope.set("output", output);
    let found = lookup.found.render(&scope).in_field("found");
    let missing = scope.take_gaps().into_iter().find(|gap| !gap.is_in_nothing);
    let found =
        Some(found?.trim().to_owned()).filter(|found| !matches!(found.as_str(), "" | "false" | "null" | "{}" | "[]"));
    let source: String = lookup.found.source().split_whitespace().collect();
    let reads_into_body = source.contains("body") && source != "{{output.body}}";
    let cause = match (missing, text) {
        (Some(_), Some(false)) => "its answer is not JSON".to_owned(),
        _ if found.is_some() => return Ok(found),
        _ if status == Some(202) => "it was answered “202 Accepted”, which is no result yet".to_owned(),
        (_, Some(true)) if reads_into_body => "its answer is empty".to_owned(),
        (Some(gap), _) => format!("its answer has no place for “{}”", gap.path),
        (None, _) => return Ok(None),
    };
    Err(Failure::unknown(cause).of_this_request())
}
