//! A preview: reads are real, writes are shown and not sent, and nothing is recorded.

use reprise_journal::{Claimed, Pause, Tally};
use reprise_model::{Counts, Origin, OriginKind, Run, RunWithSteps, StartRun, StepStatus};
use reprise_workflow::Workflow;
use uuid::Uuid;

use super::Walk;
use super::record::Recorder;
use crate::history::shown;
use crate::{Engine, Result};

impl Engine {
    pub async fn preview(&self, workflow: &str, start: StartRun) -> Result<RunWithSteps> {
        let version = self.latest(workflow).await?;
        self.preview_of(workflow, version.number, &version.workflow, start).await
    }

    pub(crate) async fn preview_of(
        &self,
        workflow: &str,
        version: u32,
        file: &Workflow,
        start: StartRun,
    ) -> Result<RunWithSteps> {
        let event = self.given_event(workflow, file, start).await?;
        let id = Uuid::now_v7();
        let run = Claimed {
            id,
            workflow: workflow.to_owned(),
            version,
            origin: OriginKind::Manual,
            chain: id,
            pass: id,
            depth: 0,
            selection: None,
            event_retries: 0,
            cancel_requested: false,
            rows: 0,
            tally: Tally::default(),
            event: None,
        };
        let mut walk = Walk::new(self, file, run, event, Recorder::for_preview());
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
            next_run: None,
            event_retry_at: None,
            job: None,
        };
        Ok(RunWithSteps { run, steps: shown(file, rows) })
    }
}
