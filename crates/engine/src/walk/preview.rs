//! A preview: reads are real, writes are shown and not sent, and nothing is recorded.

use reprise_journal::{Claimed, Pause};
use reprise_model::{Counts, Origin, Run, StartRun, StepStatus};
use uuid::Uuid;

use super::Walk;
use super::record::Recorder;
use crate::catalog::Version;
use crate::history::shown;
use crate::{Engine, Previewed, Result};

impl Engine {
    pub async fn preview(&self, workflow: &str, start: StartRun) -> Result<Previewed> {
        self.preview_of(&*self.latest(workflow).await?, start).await
    }

    pub(crate) async fn preview_of(&self, version: &Version, start: StartRun) -> Result<Previewed> {
        let (id, file) = (Uuid::now_v7(), &version.workflow);
        let event = self.given_event(&version.id, file, start).await?;
        let run = Claimed::blank(id, &version.id, version.number);
        let mut walk = Walk::new(self, version, run, event, Recorder::for_preview())?;
        let (Pause::End { status, .. } | Pause::Park { status, .. }) = walk.whole().await?;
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
            started_by: self.actor(),
            failure: run.tally.failure,
            counts: Counts {
                succeeded: count(StepStatus::Succeeded),
                failed: count(StepStatus::Failed),
                skipped: count(StepStatus::Skipped),
                carried_over: 0,
            },
            redacted: false,
            edited: false,
            next_run: None,
            event_retry_at: None,
            job: None,
        };
        Ok(Previewed { run, steps: shown(file, rows) })
    }
}
