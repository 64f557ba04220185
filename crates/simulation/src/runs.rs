//! What an engine says of its runs.

use crate::prelude::*;

/// Runs, oldest first.
pub struct Runs {
    /// Without those that were only watched.
    pub all: Vec<Run>,
    pub watched: Vec<Run>,
}

impl Runs {
    pub fn of(all: Vec<Run>) -> Self {
        let (watched, all) = all.into_iter().partition(|run| run.only_watched);
        Self { all, watched }
    }

    pub async fn read(engine: &Engine) -> Result<Self> {
        let mut all = engine.history().runs(&RunFilter::default(), &Paging::first(500)).await?.items;
        all.reverse();
        Ok(Self::of(all))
    }

    /// The last run of each chain.
    pub fn newest(&self) -> impl Iterator<Item = &Run> {
        self.all.iter().filter(|run| run.next_run.is_none())
    }

    /// Those of them that can be resumed.
    pub async fn undone(&self, engine: &Engine) -> Result<Vec<Run>> {
        let mut undone = Vec::new();
        let has_failures = engine.history().attention().await?.total > 0;
        for run in self.newest() {
            let is_reopened = has_failures && engine.history().overview(run.id).await?.can_resume;
            undone.extend((run.status != RunStatus::Succeeded || is_reopened).then(|| run.clone()));
        }
        Ok(undone)
    }

    pub fn get(&self, id: Uuid) -> Option<&Run> {
        self.all.iter().find(|run| run.id == id)
    }

    /// The run, and those before it in its chain.
    pub fn back_from(&self, id: Uuid) -> impl Iterator<Item = &Run> {
        let before = |run: &&Run| self.get(run.origin.run.filter(|_| run.origin.kind != OriginKind::Workflow)?);
        std::iter::successors(self.get(id), before)
    }

    pub fn chain(&self, id: Uuid) -> Option<Uuid> {
        self.back_from(id).last().map(|first| first.id)
    }

    /// The run that this one builds on: its chain's first, or a Run again. A resume goes back behind one that was
    /// canceled before it changed anything, so what is told apart here may be one pass to the engine.
    pub fn pass(&self, id: Uuid) -> Option<Uuid> {
        self.back_from(id).find(|run| !run.origin.kind.carries_over()).map(|first| first.id)
    }
}

/// Whether Reprise resumed it by itself, after an outage.
pub fn is_healing(run: &Run) -> bool {
    run.origin.kind == OriginKind::Resume && run.job.is_none() && run.started_by.is_none()
}

pub fn order_of(run: &Run) -> Result<u64> {
    Ok(run.subject.trim_start_matches("Order #").parse()?)
}

pub async fn rows_of(engine: &Engine, run: Uuid) -> Result<Vec<StepRow>> {
    let filter = StepFilter { payloads: Some(false), ..StepFilter::default() };
    let page = engine.history().steps(run, &filter, &Paging::first(500)).await?;
    Ok(page.items.into_iter().map(|step| step.row).collect())
}
