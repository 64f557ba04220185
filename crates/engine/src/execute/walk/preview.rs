//! A walk that sends nothing: reads are real, and writes are only shown. A preview records nothing of it, and a run that
//! is only watched records its rows.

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
            only_watched: false,
            next_run: None,
            event_retry_at: None,
            job: None,
        };
        Ok((run, rows))
    }
}

impl Walk<'_> {
    /// Shows a call in place of making it. `None` for a read that can be made for real.
    pub(super) async fn hold_back(&mut self, call: &Prepared, row: &mut Row, scope: &Scope) -> Result<Option<End>> {
        if call.nature.writes() {
            return self.show_write(call, row).await.map(Some);
        }
        if let Some(answered) = self.recorded_answer(call, row)? {
            return Ok(Some(answered));
        }
        if !scope.has_guessed() && call.place().is_none_or(|place| !self.held_back.contains(&place)) {
            return Ok(None);
        }
        skip(row, SkipReason::Preview);
        "Not read: an earlier step would have changed it".clone_into(&mut row.summary);
        Ok(Some(End::Skipped))
    }

    async fn show_write(&mut self, call: &Prepared, row: &mut Row) -> Result<End> {
        self.held_back.extend(call.place());
        // A rehearsal reads the record as it is now. After a real run, or beside Flow, the write has been made already.
        let is_rehearsed = match &self.replay {
            Some(replay) => !call.shows_its_input() && !replay.is_alike(row, call),
            None => !call.shows_its_input() || !self.run.only_watched,
        };
        let shown = if is_rehearsed { self.rehearse(call).await } else { Ok(call.sent()) };
        if let Some(replay) = &mut self.replay {
            replay.note_write(row, call.in_short().map(|words| self.mask.line(&words)));
            if is_rehearsed {
                replay.note_read(row, shown.as_ref().err(), &self.mask);
            }
        }
        match shown {
            Ok(sent) if !call.shows_its_input() && sent.body.is_none() => {
                self.withhold(row, &sent);
                (row.applied, row.summary) = (None, "Nothing to send".to_owned());
                return Ok(End::Skipped);
            }
            Ok(sent) => self.withhold(row, &sent),
            Err(failure) if failure.found_no_record && self.is_of_a_sample() => {
                self.withhold(row, &call.sent());
                "Not sent, and not checked: the sample is not in your shop".clone_into(&mut row.summary);
            }
            Err(failure) => return Ok(End::refused(failure)),
        }
        let Some(answer) = self.replay.as_ref().and_then(|replay| replay.answer_at(&row.place)) else {
            return Ok(End::Skipped);
        };
        row.reason = None;
        Ok(End::Answered { output: answer.parse()?, after_doubt: false })
    }

    pub(super) fn withhold(&self, row: &mut Row, sent: &Exhibit) {
        row.sent = Some(self.mask.exhibit(sent));
        skip(row, SkipReason::Preview);
        if self.run.only_watched {
            "Not sent: the workflow was only watching".clone_into(&mut row.summary);
        }
        if self.run.only_watched || self.replay.is_some() {
            // This tells it from a step that could not be previewed.
            row.applied = Some(Applied::NotDone);
            (row.started_at, row.ended_at) = (Some(self.now()), Some(self.now()));
        }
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
            let lead = if self.run.only_watched { "Not known" } else { "Cannot be previewed" };
            row.summary = format!("{lead}: it goes by what “{earlier}” would give");
            (row.output, row.items, row.progress) = (None, None, None);
            (row.error, row.class, row.applied) = (None, None, None);
            self.recorder.put(row);
        }
    }
}
