//! A preview: reads are real, writes are shown and not sent, and nothing is recorded.

use reprise_shopify::Sample;

use super::memory::skip;
use super::outcome::End;
use super::record::Recorder;
use super::send::Prepared;
use super::*;

impl Walker {
    pub async fn preview(&self, version: &Version, event: Event, by: Option<String>) -> Result<(Run, Vec<Row>)> {
        let (id, file) = (Uuid::now_v7(), &version.workflow);
        let run = Claimed::blank(id, &version.id, version.number);
        let mut walk = Walk::new(self, version, run, event, Recorder::for_preview())?;
        let status = walk.whole().await?.status();
        let Walk { run, event, recorder, .. } = walk;
        let rows = recorder.into_preview();
        let count = |status| rows.iter().filter(|row| row.status == status).count() as u32;
        let run = Run {
            id,
            workflow: run.workflow,
            workflow_name: file.name.clone(),
            version: run.version,
            status,
            subject: event.subject,
            summary: run.tally.summary.unwrap_or_default(),
            shop: event.shop,
            topic: event.topic,
            created_at: event.received_at,
            started_at: Some(event.received_at),
            ended_at: Some(self.clock.now()),
            due_at: None,
            origin: Origin { kind: run.origin, run: None },
            started_by: by,
            failure: run.tally.failure,
            counts: Counts {
                succeeded: count(StepStatus::Succeeded),
                failed: count(StepStatus::Failed),
                skipped: count(StepStatus::Skipped),
                carried_over: 0,
            },
            redacted: false,
            edited: false,
            refreshed: false,
            record: event.record,
            awaits: None,
            set_aside: None,
            went_by: None,
            next_run: None,
            event_retry_at: None,
            job: None,
        };
        Ok((run, rows))
    }
}

impl Walk<'_> {
    /// Shows a call in place of making it. `None` for a read that can be made for real.
    pub(super) async fn hold_back(&mut self, call: &Prepared, row: &mut Row, scope: &Scope) -> Option<End> {
        let (sent, why) = if call.nature.writes() {
            self.held_back.extend(call.place());
            match self.rehearse(call).await {
                Ok(sent) => (Some(sent), None),
                Err(failure) if failure.found_no_record && self.is_of_a_sample() => {
                    (Some(call.sent()), Some("Not sent, and not checked: the sample is not in your shop"))
                }
                Err(failure) => return Some(End::refused(failure)),
            }
        } else if scope.has_guessed() || call.place().is_some_and(|place| self.held_back.contains(&place)) {
            (None, Some("Not read: an earlier step would have changed it"))
        } else {
            return None;
        };
        row.sent = sent.map(|sent| self.mask.exhibit(&sent));
        skip(row, SkipReason::Preview);
        if let Some(why) = why {
            why.clone_into(&mut row.summary);
        }
        Some(End::Skipped)
    }

    fn is_of_a_sample(&self) -> bool {
        let sample = self.event.topic.as_deref().and_then(Sample::of);
        sample.is_some_and(|sample| {
            event_json::parse(&self.event.body).is_ok_and(|event| event["id"] == sample.event["id"])
        })
    }

    /// A placeholder can be shown. A result or a failure that comes of one would be made up, so the row says so instead.
    pub(super) fn admit_guesses(&mut self, step: &Step, row: &mut Row, scope: &mut Scope) {
        let only_shows = matches!(step.action, Action::Flow(Flow::Log { .. } | Flow::FailRun { .. }))
            || (step.writes() && row.status != StepStatus::Failed);
        if let Some(earlier) = scope.take_guess().filter(|_| !only_shows) {
            skip(row, SkipReason::Preview);
            row.summary = format!("Cannot be previewed: it goes by what “{earlier}” would give");
            (row.output, row.items, row.progress) = (None, None, None);
            (row.error, row.class, row.applied) = (None, None, None);
            self.recorder.put(row);
        }
        if row.reason == Some(SkipReason::Preview) {
            scope.hold_back(&step.id, step.title());
        }
    }
}
