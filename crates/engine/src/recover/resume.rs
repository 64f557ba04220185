//! Resume: the failed steps and items, and what they blocked.

use indexmap::IndexMap;
use reprise_journal::{Extension, NewEvent, PastRow};

use super::Recover;
use crate::prelude::*;

impl Recover {
    pub async fn resume(&self, id: Uuid, resume: Resume) -> Result<Run> {
        self.resume_with(id, Supply { values: Vec::new(), resume: Some(resume) }).await
    }

    /// A person has seen its plan, so it need not be safe.
    pub async fn resume_with(&self, id: Uuid, Supply { values, resume }: Supply) -> Result<Run> {
        let resume = resume.unwrap_or_default();
        let standing = self.judge.standing(id, resume.version.unwrap_or_default()).await?;
        let (event, selection) = (resume.event.unwrap_or_default(), standing.select(resume));
        let chosen = selection.as_ref().ok().and_then(Option::as_ref);
        if let Some(refusal) = standing.refusal(chosen, self.clock.now()) {
            return Err(refusal.into());
        }
        let (selection, supplied) = (selection?, self.checked_values(&standing, values)?);
        let resume = Extension { selection, supplied, is_late: false, ..self.extension(&standing, OriginKind::Resume) };
        match event {
            EventChoice::Original => self.extended("Resumed", resume).await,
            EventChoice::Current => {
                let current = self.judge.current_event(&standing, true).await?;
                self.extended("Resumed, as it is now,", resume.with_event(NewEvent::new(current)?)).await
            }
        }
    }

    /// For a resume whose plan nobody has seen.
    pub(super) async fn resume_if_safe(&self, id: Uuid) -> Result<Run> {
        let standing = self.judge.standing(id, VersionChoice::Latest).await?;
        standing.safety(None, self.clock.now())?;
        self.extended("Resumed", self.extension(&standing, OriginKind::Resume)).await
    }

    pub async fn resume_plan(&self, id: Uuid, choice: VersionChoice) -> Result<ResumePlan> {
        let (standing, now) = (self.judge.standing(id, choice).await?, self.clock.now());
        let index = standing.version.workflow.index();
        let counted = |(step, count): (String, u32)| {
            Some(StepCount { title: index.get(step.as_str())?.step.title().to_owned(), step, count })
        };
        let done = standing.rows_of_pass().filter(|past| past.row.is_done());
        let (failures, changes) = (standing.failures(now), self.judge.changes(&standing, None).await?);
        Ok(ResumePlan {
            version: standing.version.number,
            original_version: standing.basis.version,
            carried_over: count_by_step(done).into_iter().filter_map(counted).collect(),
            failed_total: failures.len() as u32,
            failed: failures.into_iter().take(limits::PAGE_SIZE as usize).collect(),
            blocked: self.rows.unreached_steps(standing.basis.id).await?.into_iter().filter_map(counted).collect(),
            refusal: standing.refusal(None, now).map(|hindrance| hindrance.to_string()),
            repeats: if standing.is_over().is_none() { standing.repeats(now) } else { Vec::new() },
            asks: self.asks(&standing),
            changed_since: changes.changed_since,
            went_by: changes.went_by,
        })
    }
}

fn count_by_step<'a>(rows: impl Iterator<Item = &'a PastRow>) -> Vec<(String, u32)> {
    let mut counts = IndexMap::<&str, u32>::new();
    rows.for_each(|past| *counts.entry(&past.row.place.step).or_default() += 1);
    counts.into_iter().map(|(step, count)| (step.to_owned(), count)).collect()
}
