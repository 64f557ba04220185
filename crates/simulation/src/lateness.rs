//! What must hold of holds, pauses and orders that change. Every write that was sent counts, applied or not.

use anyhow::ensure;

use crate::destination::Sent;
use crate::file::MAIN;
use crate::judge::Judge;
use crate::prelude::*;
use crate::runs::{is_healing, rows_of};

impl Judge<'_> {
    pub(crate) async fn nothing_unwanted_was_sent(&self) -> Result<()> {
        let all = self.cast.destination.lock().sent.clone();
        for sent in &all {
            let Some(run) = sent.note.run.and_then(|run| self.runs.get(run)) else { continue };
            let tries = all.iter().filter(|other| other.note == sent.note).count();
            ensure!(tries <= self.roles[&sent.note.effect].tries, "{tries} tries of {sent:?}");
            if run.workflow == MAIN {
                ensure!(!sent.is_during_a_pause, "it is paused: {sent:?}");
                self.check_if_late(sent, run).await?;
            }
        }
        Ok(())
    }

    async fn check_if_late(&self, sent: &Sent, run: &Run) -> Result<()> {
        let is_late = match run.origin.kind {
            OriginKind::Webhook => sent.was_held,
            OriginKind::Manual => sent.was_held || run.job.is_some(),
            OriginKind::EventRetry => true,
            _ => run.job.is_some() || is_healing(run),
        };

        if !is_late || run.record.is_none() || run.went_by.is_some() {
            return Ok(());
        }
        let rows = rows_of(self.engine, run.id).await?;
        if rows.iter().any(|row| row.kind == "wait" && row.status == StepStatus::Succeeded) {
            return Ok(());
        }
        let event: Value = serde_json::from_slice(&self.engine.history().event(run.id).await?)?;
        let shop = &self.cast.destination.lock().shop;
        let [old, new] = [shop.event_after(sent.note.order, sent.old_changes), shop.event(sent.note.order)];
        ensure!(old["cancelled_at"].is_null() || !event["cancelled_at"].is_null(), "it is canceled: {sent:?}");
        let is_fresh = |edition: &String| (old["tags"].as_str()..=new["tags"].as_str()).contains(&Some(edition));
        ensure!(sent.edition.as_ref().is_none_or(is_fresh), "it is now {}: {sent:?}", old["tags"]);
        Ok(())
    }

    pub(crate) fn healing_took_each_chain_once(&self) -> Result<()> {
        for run in self.runs.all.iter().filter(|run| is_healing(run)) {
            ensure!(self.runs.back_from(run.id).filter(|it| is_healing(it)).count() == 1, "{} heals again", run.id);
            let is_wanted = self.plan_of(run)?.is_some_and(|plan| plan.holds);
            ensure!(is_wanted, "{} heals a workflow that does not hold", run.id);
        }
        Ok(())
    }
}
