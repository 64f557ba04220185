//! The steps that steer a run: Condition, Wait, Start another workflow, Log and Fail the run. And those that work on a list.

use reprise_journal::{NewEvent, NewRun};
use reprise_template::{JsonTemplate, Template};
use reprise_workflow::{Rule, wait_length};

use super::memory::skip;
use super::*;
use crate::base::Source;

const SHORTEST_PARKING: Duration = Duration::from_millis(500);
const LONGEST_SHOWN_VALUE: usize = 80;
const LONGEST_SUMMARY: usize = 300;

impl Walk<'_> {
    pub(super) async fn flow(&mut self, flow: &Flow, row: &mut Row, scope: &Scope) -> Walked<()> {
        // A run is no longer late after a Wait, so it is compared before one.
        let begins_a_wait = matches!(flow, Flow::Wait { .. }) && row.started_at.is_none();
        if (begins_a_wait || matches!(flow, Flow::StartWorkflow { .. }))
            && self.halt.is_none()
            && let Some(failure) = self.set_aside_if_changed(row, None).await.inspect_err(|_| self.recorder.put(row))?
        {
            self.fail_aside(row, &failure);
            self.recorder.put(row);
            return Ok(());
        }
        row.started_at.get_or_insert(self.now());
        let done = match flow {
            Flow::Condition { when, .. } => self.condition(when, row, scope),
            Flow::Wait { seconds } => match self.wait(seconds, row, scope) {
                Ok(()) if self.waits_on_the_spot(row).await => self.wait(seconds, row, scope),
                begun => begun,
            },
            Flow::StartWorkflow { workflow, event } => match self.walker.catalog.latest_version(workflow).await? {
                Some(number) => {
                    let target = self.walker.versions.get(workflow, number).await?;
                    self.start_workflow(&target, event.as_ref(), row, scope)
                }
                None => Err(Failure::permanent(format!("There is no workflow “{workflow}”."))),
            },
            Flow::Log { message } => self.message(message, row, scope).map(|message| {
                self.succeed(row, json!({ "message": message }));
                row.summary = words::shorten(&message, LONGEST_SUMMARY);
            }),
            Flow::FailRun { message } => self.message(message, row, scope).and_then(|message| {
                row.output = Some(Payload::of(&self.storable(json!({ "message": message }))));
                Err(Failure::permanent(message))
            }),
            Flow::List(list) => self.worked_out(list.apply(scope), row, scope),
            Flow::Table(table) => self.worked_out(table.apply(scope), row, scope),
            Flow::RepeatForEach { .. } => Ok(()),
        };
        if matches!(flow, Flow::Wait { .. }) && row.status == StepStatus::Succeeded {
            self.reading = super::store::Reading::Due;
        }
        if let Err(failure) = done {
            self.fail(row, &failure);
        }
        self.recorder.put(row);
        match row.continues_at {
            Some(until) => Err(Exit::Park(Release::Park { status: RunStatus::Waiting, until })),
            None => Ok(()),
        }
    }

    /// Passes on what was rendered, once the names that it missed are on the row.
    pub(super) fn rendered<T>(&self, result: Result<T, Failure>, row: &mut Row, scope: &Scope) -> Result<T, Failure> {
        self.note_undefined(row, scope).and(result)
    }

    fn worked_out(
        &self,
        result: Result<(Value, String), Failure>,
        row: &mut Row,
        scope: &Scope,
    ) -> Result<(), Failure> {
        let (output, summary) = self.rendered(result, row, scope)?;
        self.succeed(row, output);
        row.summary = summary;
        Ok(())
    }

    fn message(&self, message: &Template, row: &mut Row, scope: &Scope) -> Result<String, Failure> {
        let message = self.rendered(message.render(scope).in_field("message"), row, scope)?;
        Ok(self.mask.text(&message).into_owned())
    }

    fn condition(&self, when: &Rule, row: &mut Row, scope: &Scope) -> Result<(), Failure> {
        let show = |text: &str| words::shorten(&self.mask.text(text), LONGEST_SHOWN_VALUE);
        let verdict = self.rendered(when.evaluate(scope, &show).in_field("when"), row, scope)?;
        self.succeed(row, json!({ "result": verdict.holds }));
        let answer = if verdict.holds { "Yes" } else { "No" };
        row.summary = words::shorten(&format!("{answer}: {}", verdict.because), LONGEST_SUMMARY);
        Ok(())
    }

    /// Leaves `continues_at` set while there is still time to wait.
    fn wait(&mut self, seconds: &JsonTemplate, row: &mut Row, scope: &Scope) -> Result<(), Failure> {
        let mut began = row.started_at.unwrap_or(self.now());
        let end = match row.continues_at {
            // It began by a clock that has been set back since, so it begins anew.
            Some(end) if began > self.now() => {
                let length = end - std::mem::replace(&mut began, self.now());
                row.started_at = Some(began);
                began + length
            }
            Some(end) => end,
            None => {
                let seconds = self.rendered(seconds.render(scope).in_field("seconds"), row, scope)?;
                began + wait_length(&seconds).in_field("seconds")?
            }
        };
        let in_words = if self.replay.is_some() { words::exact_duration } else { words::duration };
        let length = in_words((end - began).to_std().unwrap_or_default());
        if let Some(replay) = &mut self.replay {
            replay.wait_until(end);
        }
        if self.recorder.is_preview() && self.replay.is_none() {
            skip(row, SkipReason::Preview);
            row.summary = format!("Would wait {length}");
        } else if end <= self.now() {
            self.succeed(row, json!({}));
            row.summary = format!("Waited {length}");
        } else if let Some(reason) = self.halt_reason() {
            skip(row, reason);
        } else {
            (row.status, row.continues_at) = (StepStatus::Waiting, Some(end));
            row.summary = format!("Waiting {length}");
        }
        Ok(())
    }

    /// A parked run reads its event and its items afresh, which would take a long loop longer than such a Wait does.
    async fn waits_on_the_spot(&mut self, row: &Row) -> bool {
        let clock = &self.walker.clock;
        let left = row.continues_at.filter(|_| !row.place.item.is_empty()).map(|end| clock.until(end));
        let Some(left) = left.filter(|left| *left < SHORTEST_PARKING) else { return false };
        let started = clock.instant();
        clock.sleep(left).await;
        self.leave_uncounted(started);
        true
    }

    /// The new run is queued in the same commit as this row, so it is started exactly once.
    fn start_workflow(
        &mut self,
        target: &Version,
        event: Option<&JsonTemplate>,
        row: &mut Row,
        scope: &Scope,
    ) -> Result<(), Failure> {
        let name = &target.workflow.name;
        if self.run.depth >= limits::WORKFLOW_CHAIN {
            return Err(Failure::permanent(format!(
                "Workflows may start one another at most {} times in a row.",
                limits::WORKFLOW_CHAIN
            )));
        }
        let event = match event {
            None => self.event.clone(),
            Some(event) => {
                let value = self.storable(self.rendered(event.render(scope).in_field("event"), row, scope)?);
                let topic = self.event.topic.clone().filter(|_| scope.event_is(&value));
                Source::derived(&self.event, topic, &value, value.to_string().into()).in_field("event")?
            }
        };
        if self.sends_nothing() {
            self.withhold(row, &Exhibit::new(format!("Start “{name}”")).body(String::from_utf8_lossy(&event.body)));
            return Ok(());
        }
        let run = NewRun::new(target.id.clone(), OriginKind::Workflow, self.now());
        let run = NewRun { parent: Some(self.run.id), depth: self.run.depth + 1, ..run };
        let event = NewEvent::new(event).in_field("event")?;
        self.succeed(row, json!({ "run": run.id }));
        (row.applied, row.linked_run) = (Some(Applied::Done), Some(run.id));
        row.summary = format!("Started “{name}”");
        self.recorder.add(Change::Start { event, run });
        Ok(())
    }
}
