//! A step's dealings with its destination as a whole: the hold, its turn, and what its answers say of the place.

use reprise_journal::{Admission, Miss, TurnRequest};
use reprise_model::outage::{LONGEST_HOLD, Phase};
use reprise_model::pace::Slot;
use reprise_steps::{Inputs, Kind, Target};

use super::outcome::End;
use super::*;

/// How often a fallback that waits for an outage to end looks whether it has.
const BETWEEN_LOOKS: TimeDelta = TimeDelta::minutes(1);

#[derive(Default)]
pub(super) struct Dealings {
    has_a_turn: bool,
    slot: Option<Slot>,
    /// What the last try of the present step said.
    last_sign: Option<Sign>,
    /// When each destination last answered, unless a step has failed there since. A run counts by how it left the place,
    /// so that a read which works does not hide a write which does not.
    answered: HashMap<String, DateTime<Utc>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The step has more to do before it sends.
    Place,
    Try,
    Lookup,
}

impl Walk<'_> {
    /// Where it takes its turn.
    pub(super) fn target_of(&self, kind: &dyn Kind, scope: &Scope) -> Option<Target> {
        let takes_none = self.recorder.is_preview() || (self.run.only_watched && kind.nature().writes());
        if takes_none { None } else { self.destination_of(kind, scope) }
    }

    pub(super) fn destination_of(&self, kind: &dyn Kind, scope: &Scope) -> Option<Target> {
        let target = kind.target(&Inputs {
            scope,
            connections: &self.vault.connections,
            shop: self.event.shop.as_deref(),
            key: "",
        });
        // They are noted when the step is filled in.
        scope.take_gaps();
        target.map(|target| Target { name: self.mask.line(&target.name), ..target })
    }

    /// Returns once the step may send, or parks the run in a line. A step that has been held too long ends instead.
    pub(super) async fn take_turn(
        &mut self,
        target: Option<&Target>,
        row: &mut Row,
        purpose: Purpose,
    ) -> Walked<Result<(), End>> {
        let (walker, since, was_parked) = (self.walker, self.walker.clock.instant(), row.status == StepStatus::Waiting);
        let request = target.map(|target| TurnRequest {
            destination: target.name.clone(),
            usual: self.vault.usual_limits(&target.name),
            record: target.record.clone(),
            may_be_held: self.holds() && row.tries.is_empty() && row.operation.is_none(),
            takes_a_slot: purpose != Purpose::Place,
        });
        let has_to_ask = |it: &TurnRequest| {
            was_parked
                || it.usual != Limits::default()
                || it.record.is_some()
                || walker.traffic.is_regulated(&it.destination)
        };
        if let Some(request) = request.filter(has_to_ask) {
            let admission = walker.store.ask_turn(self.take_progress(self.now()), request).await?;
            match admission {
                Admission::Go(slot) => (self.dealings.has_a_turn, self.dealings.slot) = (true, slot),
                Admission::Wait(awaits, line) => return self.join(awaits, line, row).map(Err),
            }
            if let Some(slot) = self.dealings.slot {
                walker.clock.sleep(walker.clock.until(slot.at)).await;
            }
            self.leave_uncounted(since);
        }
        Ok(if self.cancel.is_cancelled() { Err(End::CutOff) } else { Ok(()) })
    }

    /// A run that is only watched takes no part in an outage.
    fn holds(&self) -> bool {
        self.workflow.holds() && !self.run.only_watched
    }

    fn join(&mut self, awaits: Awaits, line: String, row: &mut Row) -> Walked<End> {
        let (is_held, label) = (awaits == Awaits::Outage, Destination::label_of(&line));
        let held_since = self.run.awaited_since.filter(|_| row.status == StepStatus::Waiting).unwrap_or(self.now());
        if is_held && held_since + LONGEST_HOLD <= self.now() {
            let failure =
                Failure::not_executed(format!("{label} has been down for 72 hours, so this is held no longer."));
            self.recorder.add(Change::Alert { cause: failure.message.clone() });
            return Ok(End::Failed { failure, repeatable: true });
        }
        (row.status, row.continues_at) = (StepStatus::Waiting, None);
        row.summary = if is_held { format!("Held: {label} is down") } else { awaits.summary(&line) };
        Err(Exit::Park(Release::Line { awaits, line, until: is_held.then_some(held_since + LONGEST_HOLD) }))
    }

    pub(super) fn end_turn(&mut self) {
        if std::mem::take(&mut self.dealings.has_a_turn) {
            self.recorder.add(Change::EndTurn);
        }
    }

    /// A 429 slows every step at once. A wait that does not fit this run's time binds only its own.
    pub(super) async fn after_request(
        &mut self,
        target: Option<&Target>,
        failure: Option<&Failure>,
        purpose: Purpose,
    ) -> Result<()> {
        self.end_turn();
        let (slot, sign) = (self.dealings.slot.take(), failure.map_or(Sign::Nothing, |failure| failure.sign));
        let Some(target) = target else { return Ok(()) };
        if purpose == Purpose::Try {
            self.dealings.last_sign = Some(sign);
        }
        if sign != Sign::Trouble {
            self.dealings.answered.insert(target.name.clone(), self.now());
        }
        if sign == Sign::TooFast {
            let wait = failure.and_then(|it| it.named_wait).filter(|wait| *wait < self.time_left()).unwrap_or_default();
            self.recorder.add(Change::SlowDown { destination: target.name.clone(), slot, wait });
            self.commit().await?;
            self.walker.traffic.refresh().await?;
        }
        Ok(())
    }

    pub(super) fn report_miss(&mut self, target: Option<Target>, end: &End) {
        let was_in_trouble = self.dealings.last_sign.take() == Some(Sign::Trouble);
        let has_failed = matches!(end, End::Failed { .. } | End::NoTimeLeft { .. });
        if let Some(Target { name, address, .. }) = target.filter(|_| was_in_trouble && has_failed) {
            self.dealings.answered.remove(&name);
            let (holds, alerts) = (self.workflow.holds(), self.workflow.alert);
            let address = address.filter(|address| self.vault.mask.text(address) == *address);
            self.recorder.add(Change::Miss(Miss { destination: name, address, holds, alerts }));
        }
    }

    pub(super) fn report_answers(&mut self) {
        for (destination, at) in std::mem::take(&mut self.dealings.answered) {
            if self.walker.traffic.is_troubled(&destination) {
                self.recorder.add(Change::Answer { destination, at });
            }
        }
    }

    /// Under `hold`, a fallback that does work waits for its step's outage to end. If healing will take the step up, it
    /// may never be needed, and is left owed. Otherwise the run waits here.
    pub(super) async fn leaves_it_to_healing(
        &mut self,
        step: &Step,
        failed: &Row,
        frame: &Frame,
        scope: &Scope,
    ) -> Walked<bool> {
        let fallback = || step.with_inner_steps().into_iter().skip(1);
        let may_wait = self.holds() && self.halt.is_none() && failed.class != Some(Class::Permanent);
        let is_to_come = fallback().any(Step::does_work) && !fallback().any(|step| frame.has_met(step));
        let Some(step) = step.effect().filter(|_| may_wait && is_to_come && !failed.tries.is_empty()) else {
            return Ok(false);
        };
        let Some(target) = self.target_of(&*step.effect, scope) else { return Ok(false) };
        self.commit().await?;
        let outage = self.walker.lines.outage_at(&target.name).await?;
        if outage.is_none_or(|it| it.course.phase != Phase::Down || it.since + LONGEST_HOLD <= self.now()) {
            let has_waited = failed.position < self.run.rows;
            if has_waited && self.run.late_since.is_none() {
                self.run.late_since = Some(self.now());
                self.recorder.add(Change::Late);
            }
            return Ok(false);
        }
        if failed.repeatable && step.if_it_fails.retry && !self.walker.lines.was_healed(self.run.chain).await? {
            return Ok(true);
        }
        Err(Exit::Park(Release::Park { status: RunStatus::Waiting, until: self.now() + BETWEEN_LOOKS }))
    }
}
