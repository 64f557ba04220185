//! The way through a workflow that a run took, or that a preview of a draft takes.

use std::cmp::Reverse;

use indexmap::IndexMap;
use reprise_journal::RowGroup;
use reprise_workflow::Surroundings;
use serde_json::value::RawValue;

use super::Editor;
use super::examples::LONGEST_EXAMPLE;
use crate::base::{Version, examine};
use crate::observe::{Previewed, ShownStep, shown};
use crate::prelude::*;

const MOST_PREVIEW_ROWS: usize = 300;

impl Editor {
    pub async fn run_path(&self, id: Uuid) -> Result<RunPath> {
        let run = self.history.run(id).await?;
        let file = self.workflows.workflow(&run.workflow, Some(run.version)).await?.workflow.to_string();
        let checkup = examine(file.clone(), Surroundings::default(), self.clock.now()).await?.checkup;
        let path = marks(self.runs.row_groups(id).await?);
        Ok(RunPath { file, trigger: checkup.trigger, steps: checkup.steps, path })
    }

    pub async fn preview_file(&self, id: &str, preview: PreviewFile) -> Result<FilePreview> {
        let checked = reprise_workflow::read(preview.file.as_bytes())?;
        let event = RawValue::from_string(preview.event)
            .map_err(|error| Error::Invalid(format!("The event is not valid JSON: {error}.")))?;
        let next_version = self.catalog.latest_version(id).await?.unwrap_or_default() + 1;
        let version = Version::new(id, next_version, checked, self.clock.now())?;
        let Previewed { run, mut steps } = self.preview_of(&version, StartRun { event, shop: preview.shop }).await?;
        steps.retain(|step| was_reached(step.row.reason));
        let path = marks(steps.iter().map(|ShownStep { row, .. }| RowGroup {
            step: row.step.clone(),
            status: row.status,
            reason: row.reason,
            rows: 1,
            summary: row.summary.clone(),
        }));
        let mut outputs = IndexMap::new();
        for (step, output) in steps.iter().filter_map(|step| Some((&step.row.step, step.output.as_ref()?))) {
            outputs.entry(step.clone()).or_insert_with(|| output.text().to_owned());
        }
        outputs.retain(|_, output| output.len() <= LONGEST_EXAMPLE);
        let rows_left_out = steps.len().saturating_sub(MOST_PREVIEW_ROWS) as u32;
        steps.truncate(MOST_PREVIEW_ROWS);
        Ok(FilePreview {
            run,
            path,
            rows: steps.into_iter().map(|ShownStep { row, sent, .. }| PreviewRow { row, sent }).collect(),
            rows_left_out,
            outputs: outputs.into_iter().map(|(label, value)| Fact { label, value }).collect(),
        })
    }

    pub async fn preview(&self, workflow: &str, start: StartRun) -> Result<Previewed> {
        self.preview_of(&*self.versions.latest(workflow).await?, start).await
    }

    async fn preview_of(&self, version: &Version, start: StartRun) -> Result<Previewed> {
        let event = self.by_hand.given_event(&version.id, &version.workflow, start).await?;
        let (run, rows) = self.walker.preview(version, event, self.actor.person()).await?;
        Ok(Previewed { run, steps: shown(&version.workflow, rows) })
    }
}

fn was_reached(reason: Option<SkipReason>) -> bool {
    matches!(reason, None | Some(SkipReason::Preview | SkipReason::AlreadyDone))
}

/// A step in a loop is marked by the worst that happened to any of its items.
fn marks(groups: impl IntoIterator<Item = RowGroup>) -> Vec<StepMark> {
    let mut steps: IndexMap<String, Vec<RowGroup>> = IndexMap::new();
    for group in groups.into_iter().filter(|group| was_reached(group.reason)) {
        steps.entry(group.step.clone()).or_default().push(group);
    }
    let mark = |(step, groups): (String, Vec<RowGroup>)| {
        let weight =
            |status: StepStatus| (status == StepStatus::Failed, status.is_open(), status == StepStatus::Succeeded);
        let worst = groups.iter().min_by_key(|group| Reverse(weight(group.status)))?;
        let alike: u32 = groups.iter().filter(|group| group.status == worst.status).map(|group| group.rows).sum();
        let summary = match (groups.iter().map(|group| group.rows).sum::<u32>(), worst.status) {
            (1, _) => worst.summary.clone(),
            (items, StepStatus::Failed) => format!("Failed for {alike} of {items} items"),
            (items, _) => format!("Reached for {items} items"),
        };
        Some(StepMark { step, status: worst.status, summary })
    };
    steps.into_iter().filter_map(mark).collect()
}
