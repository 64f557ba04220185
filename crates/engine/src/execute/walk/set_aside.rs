//! The two reasons for which a write that could be sent is left to a person: its record has changed, or its workflow is
//! going round in a loop.

use reprise_journal::{Echo, Lateness};
use reprise_shopify::records::follows_writes;

use reprise_steps::Target;

use super::effect::Task;
use super::outcome::{SET_ASIDE, failure_of};
use super::*;
use crate::execute::{Haste, Others, Work, picture_of};

const PATIENCE: Duration = Duration::from_secs(25);
const MOST_SHOWN: usize = 3;
const MOST_ECHOES: u32 = 20;
/// How long after a write Shopify's word of it may come, or be dated. The two clocks may differ by as much.
const ECHO_TIME: TimeDelta = TimeDelta::seconds(30);

impl Walk<'_> {
    pub(super) async fn set_aside_if_unwanted(&mut self, task: &Task<'_>, row: &Row) -> Walked<Option<Failure>> {
        match self.set_aside_if_in_a_loop(task, row).await? {
            None => self.set_aside_if_changed(row, task.target.as_ref()).await,
            failure => Ok(failure),
        }
    }

    pub(super) async fn set_aside_if_changed(&mut self, row: &Row, target: Option<&Target>) -> Walked<Option<Failure>> {
        let is_due = self.checked_until.is_none_or(|until| until <= self.now());
        let Some(not_before) = self.run.late_since.filter(|_| is_due && !self.run.only_watched) else {
            return Ok(None);
        };
        self.commit().await?;
        let (walker, run, since) = (self.walker, &self.run, self.walker.clock.instant());
        let work = Work {
            version: self.version,
            chain: run.chain,
            run: Some(run.id),
            step: Some(&row.place.step),
            seen_at: run.seen_at,
            was_set_aside: false,
        };
        let destination = target.map(|target| target.name.as_str());
        let near = Lateness { workflow: &run.workflow, run: run.id, destination, now: self.now() };
        // Boxed, as it is several times the size of all else that a step holds.
        let checking = Box::pin(walker.lookout.check(
            &self.event,
            &work,
            Haste { not_before, patience: PATIENCE, others: Others::Near(near) },
        ));
        let Some(check) = walker.stopping.run_until_cancelled(checking).await else {
            return Err(Exit::Park(Release::Park { status: RunStatus::Queued, until: self.now() }));
        };
        self.leave_uncounted(since);
        let Some(check) = check? else {
            self.checked_until = Some(DateTime::<Utc>::MAX_UTC);
            return Ok(None);
        };
        self.checked_until = Some(check.sight.fresh_until);
        // A later answer does not make up for what was sent without one.
        if let Some(went_by) = check.sight.went_by {
            self.recorder.add(Change::WentBy(went_by));
        }
        let Some(ChangedSince { record, summary, differences, is_called_off, .. }) = check.changed else {
            return Ok(None);
        };
        let is_all_shown = !is_called_off && differences.len() <= MOST_SHOWN;
        let summary = if is_all_shown { format!("The {} has changed.", record.noun()) } else { summary };
        let shown = differences.into_iter().take(if is_called_off { 0 } else { MOST_SHOWN }).map(|it| it.words);
        let message = [summary].into_iter().chain(shown).collect::<Vec<_>>().join(" ");
        Ok(Some(self.halt_aside(SetAside::Changed, row, message)))
    }

    /// Counts the runs in a row that came just after the workflow's own writes to their record.
    async fn set_aside_if_in_a_loop(&mut self, task: &Task<'_>, row: &Row) -> Result<Option<Failure>> {
        self.echo = None;
        let may_echo = matches!(self.run.origin, OriginKind::Webhook | OriginKind::Workflow)
            && self.event.topic.as_deref().is_some_and(follows_writes)
            && task.step.effect.shop_use(None).is_some();
        let Some(picture) = may_echo.then(|| picture_of(&self.event)).flatten() else { return Ok(None) };
        // A script shows its source, and an inventory action may name a SKU.
        let sent = json!(task.call.sent()).to_string();
        let may_be_about_it = sent.contains(&picture.record.id)
            || sent.contains("{%")
            || picture.record.kind == RecordType::InventoryItem;
        if !may_be_about_it {
            return Ok(None);
        }
        let digest = Uuid::new_v5(&Uuid::NAMESPACE_OID, format!("{} {}", self.run.workflow, picture.record).as_bytes());
        self.commit().await?;
        let follows = |earlier: &Echo| {
            let times = [picture.received_at, picture.taken_at()];
            earlier.run == self.run.id
                || (picture.received_at >= earlier.first_at
                    && times.iter().any(|at| (earlier.first_at - ECHO_TIME..earlier.last_at + ECHO_TIME).contains(at)))
        };
        let (run, now) = (self.run.id, self.now());
        let echo = match self.walker.lines.echo(digest).await?.filter(follows) {
            Some(earlier) => Echo { run, runs: earlier.runs + u32::from(earlier.run != run), ..earlier },
            None => Echo { digest, run, runs: 1, first_at: now, last_at: now },
        };
        if echo.runs <= MOST_ECHOES {
            self.echo = Some(echo);
            return Ok(None);
        }
        let message = format!(
            "This workflow keeps starting itself: {MOST_ECHOES} runs in a row each changed the {}, which started the next.",
            picture.record.kind.noun()
        );
        self.recorder.add(Change::Alert { cause: message.clone() });
        Ok(Some(self.halt_aside(SetAside::Loop, row, message)))
    }

    /// The try that was just made has changed something.
    pub(super) fn note_echo(&mut self) {
        if let Some(echo) = self.echo.take() {
            self.recorder.add(Change::Echo(Echo { last_at: self.now(), ..echo }));
        }
    }

    fn halt_aside(&mut self, reason: SetAside, row: &Row, message: String) -> Failure {
        let failure = Failure::not_executed(message.clone());
        let of_run = RunFailure { message, class: Some(failure.class), ..failure_of(row, FailureReason::StepFailed) };
        self.halt = Some(Halt::SetAside(reason, of_run));
        failure
    }

    pub(super) fn fail_aside(&self, row: &mut Row, failure: &Failure) {
        self.fail(row, failure);
        SET_ASIDE.clone_into(&mut row.summary);
    }
}
