//! Going on after a Wait without reading again every row before it, which would make many Waits cost their square.

use super::memory::Frame;
use super::*;
use crate::Result;

/// The Wait that the run is parked in, after the steps around it. All else before it is closed, and in the tally.
pub(super) struct Bookmark<'a>(Vec<&'a Step>);

impl<'a> Walk<'a> {
    pub(super) async fn find_bookmark(&self) -> Result<Option<Bookmark<'a>>> {
        let Some(last) = self.run.rows.checked_sub(1) else { return Ok(None) };
        let wait = self.walker.rows.wait_at(self.run.id, last).await?;
        Ok(wait.and_then(|wait| way_to(&wait, &self.workflow.steps)).map(Bookmark))
    }

    /// The steps whose rows are needed, if not all are.
    pub(super) fn rows_needed(&self) -> Option<Vec<&'a str>> {
        let (Bookmark(way), read) = self.bookmark.as_ref().zip(self.version.outputs_read.as_ref())?;
        Some(way.iter().map(|step| step.id.as_str()).chain(read.iter().map(String::as_str)).collect())
    }

    pub(super) fn is_behind(&mut self, step: &Step) -> bool {
        let Some(Bookmark(way)) = &self.bookmark else { return false };
        let is_behind = way.iter().all(|on_the_way| on_the_way.id != step.id);
        self.bookmark.take_if(|Bookmark(way)| way.last().is_some_and(|wait| wait.id == step.id));
        is_behind
    }

    /// Outputs from a condition's branches stay in scope. Those from a loop or a fallback end with it.
    pub(super) async fn recall_outputs(&mut self, step: &Step, frame: &mut Frame, scope: &mut Scope) -> Walked<()> {
        let mut steps = vec![step];
        while let Some(step) = steps.pop() {
            if let Some(mut row) = frame.take_own(step) {
                self.expose(step, &mut row, scope).await?;
            }
            if let Action::Flow(Flow::Condition { then, otherwise, .. }) = &step.action {
                steps.extend(then.iter().chain(otherwise).rev());
            }
        }
        Ok(())
    }
}

fn way_to<'a>(id: &str, steps: &'a [Step]) -> Option<Vec<&'a Step>> {
    steps.iter().find_map(|step| {
        let within = || step.branches().into_iter().find_map(|(_, inner)| way_to(id, inner));
        let rest = if step.id == id { Vec::new() } else { within()? };
        Some([step].into_iter().chain(rest).collect())
    })
}
