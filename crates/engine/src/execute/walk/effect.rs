//! A step that reaches outside the run, from filling in its templates to closing its row.

use reprise_journal::{Completion, NewReview, PastRow, Wanted};
use reprise_model::write::{Doubt, Intent, Means, Next};
use reprise_steps::Target;
use reprise_workflow::EffectStep;

use super::memory::{PastRows, deciding_row, skip};
use super::outcome::End;
use super::send::Prepared;
use super::turns::Purpose;
use super::*;

pub(super) const HELD_BACK: &str = "An earlier try may have gone through, so this was not sent again. It needs review.";

/// One step and item, ready to be tried.
pub(super) struct Task<'t> {
    pub step: &'t EffectStep,
    pub scope: &'t Scope,
    pub path: Path,
    pub call: Prepared,
    pub intent: Intent,
    pub target: Option<Target>,
}

impl Walk<'_> {
    pub(super) async fn effect(
        &mut self,
        step: &Step,
        effect: &EffectStep,
        row: &mut Row,
        history: &PastRows,
        scope: &Scope,
        path: Path,
    ) -> Walked<()> {
        let end = match self.halt {
            Some(_) => End::CutOff,
            None => {
                let end = self.carry_out(effect, row, history, scope, path).await;
                end.inspect_err(|_| self.recorder.put(row))?
            }
        };
        self.end_turn();
        self.close(step, effect, row, scope, path, end);
        Ok(())
    }

    async fn carry_out(
        &mut self,
        step: &EffectStep,
        row: &mut Row,
        history: &PastRows,
        scope: &Scope,
        path: Path,
    ) -> Walked<End> {
        let target = self.target_of(&*step.effect, scope);
        // A run that waits in a line must not keep others from its operation.
        if step.once.is_some()
            && row.tries.is_empty()
            && let Err(held_too_long) = self.take_turn(target.as_ref(), row, Purpose::Place).await?
        {
            return Ok(held_too_long);
        }
        if let Some(end) = self.take_over(step, row, history, scope).await? {
            return Ok(end);
        }
        let write_id = match &row.operation {
            Some(operation) => format!("operation {} {}", operation.revision, operation.key),
            None => {
                let step = self.earlier_id(&row.place.step).unwrap_or(&row.place.step);
                format!("step {} {step} {:?}", self.run.pass, row.place.item)
            }
        };
        let in_this_pass = history.rows.iter().filter(|past| past.pass == self.run.pass);
        row.keys_spent = in_this_pass.map(|past| past.row.keys_spent).fold(row.keys_spent, u32::max);
        let call = match self.rendered(self.prepare(&*step.effect, &write_id, row.keys_spent, scope), row, scope) {
            Ok(call) => call,
            Err(failure) => return Ok(End::refused(failure)),
        };
        row.destination = call.destination().map(|destination| self.mask.line(&destination));
        if self.sends_nothing()
            && let Some(end) = self.hold_back(&call, row, scope).await?
        {
            return Ok(end);
        }
        let intent = Intent { write_id, nature: call.nature, request: call.digest(), settle: step.settle() };
        let mut task = Task { step, scope, path, call, intent, target };
        if self.replay.is_some() {
            return self.read_now(&mut task, row).boxed().await;
        }
        let end = self.make_tries(&mut task, row).await?;
        self.report_miss(task.target, &end);
        Ok(end)
    }

    /// Gives the row whatever doubt its chain or its operation has. Returns `None` if the step is this run's to try.
    async fn take_over(
        &mut self,
        step: &EffectStep,
        row: &mut Row,
        history: &PastRows,
        scope: &Scope,
    ) -> Walked<Option<End>> {
        let wanted = match &step.once {
            Some(once) => Some(self.wanted(once, row, history, scope).await?),
            None => None,
        };
        // An operation's record knows more than the rows that met it.
        let own = wanted.as_ref().and_then(|wanted| wanted.as_ref().ok()).map(|wanted| &wanted.own);
        let is_of_own =
            |past: &&PastRow| past.row.operation.as_ref().zip(own).is_some_and(|(its, own)| its.is_like(own));
        let rows: Vec<_> = history.rows.iter().filter(|past| row.tries.is_empty() && !is_of_own(past)).collect();
        let earlier = deciding_row(&rows, self.run.pass, self.run.first_event.unwrap_or(self.run.event_id));
        let write = earlier.map(|past| past.write.clone()).unwrap_or_default();
        match (wanted, write) {
            (Some(Ok(wanted)), _) => self.claim_after(earlier, step, row, wanted).await,
            (None, Write::Done(proof)) => Ok(Some(End::Confirmed(proof))),
            (wanted, write) if row.tries.is_empty() => {
                row.doubt = write.doubt().cloned();
                Ok(wanted.and_then(Result::err).map(End::refused))
            }
            _ => Ok(None),
        }
    }

    /// `earlier` is from before the step had this key. The operation takes over what it says, unless one of the two is
    /// in doubt about something else: then a person has to settle that first.
    async fn claim_after(
        &mut self,
        earlier: Option<&PastRow>,
        step: &EffectStep,
        row: &mut Row,
        wanted: Wanted,
    ) -> Walked<Option<End>> {
        let means = Means { nature: step.effect.nature(), is_same_request: false, settle: None };
        let unsettled = earlier.filter(|past| past.write.next(means, self.now()) == Next::Review);
        let held_back = || Ok(Some(End::refused(Failure::unknown(HELD_BACK))));
        if let Some(past) = unsettled.filter(|past| past.row.operation.is_some()) {
            (row.operation, row.doubt) = (None, past.write.doubt().cloned());
            return held_back();
        }
        let inherited = match earlier.map(|past| (&past.write, &past.row)) {
            None | Some((Write::NotApplied, _)) => Write::NotApplied,
            Some((_, Row { operation: None, doubt: Some(doubt), .. })) => Write::InDoubt(doubt.clone()),
            Some((Write::InDoubt(_), _)) => Write::NotApplied,
            Some((done, _)) => done.clone(),
        };
        let end = self.claim(row, Wanted { inherited, ..wanted }).await?;
        match unsettled.and_then(|past| past.write.doubt()).zip(row.doubt.as_ref()) {
            Some((earlier, its_own)) if end.is_none() && earlier.write_id != its_own.write_id => held_back(),
            _ => Ok(end),
        }
    }

    /// The row and its operation always hold the same doubt.
    pub(super) fn set_doubt(&mut self, row: &mut Row, doubt: Option<Doubt>) {
        if let Some(operation) = row.operation.clone() {
            self.recorder.add(Change::Doubt { operation, doubt: doubt.clone() });
        }
        row.doubt = doubt;
    }

    /// The other side has shown that the write did not happen, so nobody need be asked.
    pub(super) fn lift_doubt(&mut self, row: &mut Row, doubt: Doubt) {
        self.set_doubt(row, None);
        let (write_id, outcome) = (doubt.write_id, ReviewOutcome::DidNotHappen);
        self.recorder.add(Change::CloseReview { write_id, outcome, evidence: None });
    }

    /// The row, its operation and its review change in one commit.
    fn close(&mut self, step: &Step, effect: &EffectStep, row: &mut Row, scope: &Scope, path: Path, end: End) {
        let (title, writes) = (step.title(), step.writes());
        // A script looks names up while it runs. By now they can only be listed.
        self.note_undefined(row, scope).ok();
        if self.run.only_watched {
            // It has only looked at its operation.
            (row.operation, row.doubt) = (None, None);
        }
        match end {
            End::Answered { output, after_doubt } => {
                let (output, evidence) = self.with_evidence(effect, output, scope);
                self.succeed(row, output);
                self.applied(row, writes, evidence, after_doubt.then_some(Recovery::Repeat));
            }
            End::Confirmed(proof) => {
                let Completion { output, evidence, recovery, note, .. } = Completion::confirmed(proof);
                self.succeed(row, Value::Null);
                (row.output, row.evidence_only, row.summary) = (Some(output), true, note);
                self.applied(row, true, evidence, recovery);
            }
            End::Failed { failure, repeatable } => self.failed(title, path, row, writes, &failure, repeatable),
            End::NoTimeLeft { failure, repeatable } => {
                self.failed(title, path, row, writes, &failure, repeatable);
                self.note_failure(row, FailureReason::TimeLimit);
            }
            End::SetAside(failure) => {
                self.failed(title, path, row, writes, &failure, false);
                self.fail_aside(row, &failure);
            }
            End::Skipped => {}
            End::CutOff => self.cut_off(title, path, row, writes),
        }
        self.recorder.put(row);
    }

    fn applied(&mut self, row: &mut Row, writes: bool, evidence: Option<String>, recovery: Option<Recovery>) {
        row.applied = writes.then_some(Applied::Done);
        if let Some(doubt) = row.doubt.take().filter(|_| recovery.is_some()) {
            let (write_id, outcome) = (doubt.write_id, ReviewOutcome::Happened);
            self.recorder.add(Change::CloseReview { write_id, outcome, evidence: evidence.clone() });
        }
        if let (Some(operation), Some(output)) = (row.operation.clone(), row.output.clone()) {
            let (evidence_only, note) = (row.evidence_only, row.summary.clone());
            let completion = Completion { output, evidence, evidence_only, recovery, note };
            self.recorder.add(Change::Complete { operation, completion });
        }
    }

    fn failed(&mut self, title: &str, path: Path, row: &mut Row, writes: bool, failure: &Failure, repeatable: bool) {
        self.fail(row, failure);
        row.repeatable = repeatable;
        row.applied = if row.doubt.is_some() { Some(Applied::Uncertain) } else { writes.then_some(Applied::NotDone) };
        let error = row.error.clone().unwrap_or_default();
        // A row that has not claimed its operation is linked to the run that holds it.
        let operation = row.operation.clone().filter(|_| row.linked_run.is_none());
        if let Some(doubt) = &row.doubt {
            self.recorder.add(Change::OpenReview(NewReview {
                write_id: doubt.write_id.clone(),
                position: row.position,
                title: title.to_owned(),
                sent_at: doubt.first_sent_at,
                error: error.clone(),
                operation: operation.clone(),
                in_fallback: path.in_fallback,
                is_inherited: row.tries.is_empty() && operation.is_none(),
            }));
        }
        if let Some(operation) = operation {
            self.recorder.add(Change::GiveUp { operation, note: error });
        }
    }

    pub(super) fn cut_off(&mut self, title: &str, path: Path, row: &mut Row, writes: bool) {
        let message = match self.halt.get_or_insert(Halt::Canceled) {
            Halt::Interrupted(message) => message.clone(),
            _ => "The run was canceled.".to_owned(),
        };
        if let Some(open) = row.tries.last_mut().filter(|last| last.ended_at.is_none()) {
            (open.ended_at, open.class, open.error) = (Some(self.now()), Some(Class::Unknown), Some(message.clone()));
            self.set_doubt(row, row.doubt.clone().map(|doubt| doubt.seen(self.now())));
        }
        let Some(last) = row.tries.last_mut() else {
            self.failed(title, path, row, writes, &Failure::not_executed(message), false);
            if row.doubt.is_none() && self.halt == Some(Halt::Canceled) {
                skip(row, SkipReason::Canceled);
                (row.error, row.class, row.applied) = (None, None, None);
            }
            return;
        };
        (last.wait_seconds, last.wait_source) = (None, None);
        last.why = "The run ended here, and is never started again by itself.".to_owned();
        let failure = Failure::new(last.class.unwrap_or(Class::Unknown), message);
        self.failed(title, path, row, writes, &failure, false);
    }
}
