//! What the editor asks of the engine: here the list of workflows, their versions, and their state.

mod check;
mod drafts;
mod examples;
mod lookup;
mod path;

use reprise_model::{
    Choices, Difference, Draft, Editing, FilePair, Role, Section, StepHealth, VersionEntry, WorkflowCard, WorkflowState,
};
use reprise_shopify::topics;
use reprise_workflow::{InvalidWorkflow, Sketch, library, time_zones};

use crate::team::About;
use crate::{Engine, Error, Result};

const RUNS_ON_A_CARD: u32 = 20;
const RUNS_FOR_HEALTH: u32 = 100;

impl From<InvalidWorkflow> for Error {
    fn from(invalid: InvalidWorkflow) -> Self {
        Self::Invalid(invalid.to_string())
    }
}

impl Engine {
    /// By name.
    pub async fn workflow_cards(&self) -> Result<Vec<WorkflowCard>> {
        let mut cards = Vec::new();
        for id in self.journal.workflow_ids().await? {
            cards.extend(self.card(&id, &self.journal.drafts(&id).await?).await?);
        }
        cards.sort_by_cached_key(|card| (card.name.to_lowercase(), card.id.clone()));
        Ok(cards)
    }

    pub async fn editing(&self, id: &str) -> Result<Editing> {
        let mut drafts = self.journal.drafts(id).await?;
        for draft in drafts.iter_mut().filter(|_| self.is_below(Role::Editor)) {
            draft.file = self.shown_file(&draft.file)?.to_string();
        }
        let card = self.card(id, &drafts).await?.ok_or_else(|| Error::no_such("workflow", id))?;
        let published = match card.version {
            0 => None,
            number => Some(self.workflow(id, Some(number)).await?.workflow.to_string()),
        };
        Ok(Editing { card, published, drafts })
    }

    async fn card(&self, id: &str, drafts: &[Draft]) -> Result<Option<WorkflowCard>> {
        let standing = self.journal.standing(id).await?;
        let (name, trigger) = match (&standing, drafts.first()) {
            (Some(standing), _) => {
                let version = self.version(id, standing.version).await?;
                (version.workflow.name.clone(), version.workflow.trigger.describe())
            }
            (None, Some(draft)) => Sketch::read(&draft.file).map(|it| (it.name().to_owned(), it.describe_trigger()))?,
            (None, None) => return Ok(None),
        };
        let state = standing.as_ref().map_or(WorkflowState::Off, |standing| standing.state);
        Ok(Some(WorkflowCard {
            id: id.to_owned(),
            name: if name.trim().is_empty() { id.to_owned() } else { name },
            trigger,
            version: standing.as_ref().map_or(0, |standing| standing.version),
            state,
            has_draft: !drafts.is_empty(),
            next_run_at: standing.and_then(|standing| standing.scheduled_at).filter(|_| state == WorkflowState::On),
            recent: self.journal.recent_statuses(id, RUNS_ON_A_CARD).await?,
            last_failure: self.journal.last_failure(id).await?,
        }))
    }

    /// Runs that have begun go on, whatever the state.
    pub async fn set_workflow_state(&self, id: &str, state: WorkflowState) -> Result<WorkflowCard> {
        loop {
            let latest = self.latest(id).await?;
            let next = latest.workflow.trigger.schedule().and_then(|schedule| schedule.after(self.clock.now()));
            if self.journal.set_state(id.to_owned(), latest.number, state, next).await? {
                let what = match state {
                    WorkflowState::On => "Switched on",
                    WorkflowState::Off => "Switched off",
                    WorkflowState::Archived => "Archived",
                };
                self.audit(format!("{what} “{}”", latest.workflow.name), About::Workflow(id)).await;
                return Ok(self.editing(id).await?.card);
            }
        }
    }

    pub async fn workflow_versions(&self, id: &str) -> Result<Vec<VersionEntry>> {
        Ok(self.journal.versions(id).await?)
    }

    pub async fn step_health(&self, id: &str) -> Result<Vec<StepHealth>> {
        Ok(self.journal.step_health(id, RUNS_FOR_HEALTH).await?)
    }

    /// The latest version or, before the first, the draft. Saved secrets and typed credentials are left out.
    pub async fn export_workflow(&self, id: &str) -> Result<String> {
        let Editing { published, drafts, .. } = self.editing(id).await?;
        let file = published.or_else(|| drafts.into_iter().next().map(|draft| draft.file)).unwrap_or_default();
        self.export_file(&file)
    }

    /// The same for any file, such as a draft.
    pub fn export_file(&self, file: &str) -> Result<String> {
        let mut sketch = Sketch::read(file)?;
        sketch.replace_credentials("{{ secrets.left_out_of_the_export }}");
        let file = self.vault.unlocked().mask.value(sketch.into_json());
        Ok(format!("{file:#}\n"))
    }

    pub async fn version_in_words(&self, id: &str, version: u32) -> Result<Vec<Section>> {
        Ok(Sketch::read(self.workflow(id, Some(version)).await?.workflow.to_string())?.sections())
    }

    pub fn compare(&self, files: &FilePair) -> Result<Vec<Difference>> {
        Ok(Sketch::read(&files.before)?.differences_to(&Sketch::read(&files.after)?))
    }

    pub fn choices(&self) -> Choices {
        let time_zones = time_zones().map(str::to_owned).collect();
        Choices { topics: topics::listed(), time_zones, templates: library::templates() }
    }
}
