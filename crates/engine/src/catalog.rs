//! Publishing workflows, and reading their versions back.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use reprise_journal::NewVersion;
use reprise_model::{Outline, Published, ReadyAction, Role, SeenDraft, WorkflowSummary};
use reprise_steps::MASK;
use reprise_workflow::{Checked, EventRetries, Sketch, Workflow};
use serde_json::Value;

use crate::error::check_name;
use crate::team::About;
use crate::{Engine, Error, Result};

const MOST_CACHED: usize = 512;
const SHORTEST_MASKED_CREDENTIAL: usize = 12;

pub(crate) struct Version {
    pub id: String,
    pub number: u32,
    pub workflow: Workflow,
    /// The steps whose output a template may read, if that can be told. No other output is kept in memory.
    pub outputs_read: Option<HashSet<String>>,
    /// Those of its typed credentials that are too long to be mistaken for ordinary data.
    pub typed_credentials: Vec<String>,
    warnings: Vec<String>,
    published_at: DateTime<Utc>,
}

/// Who publishes a version, and from which draft.
#[derive(Default)]
pub(crate) struct Publisher {
    pub author: Option<String>,
    pub draft: Option<SeenDraft>,
}

/// Versions that have been parsed. A published version never changes, so none goes stale.
pub(crate) type Versions = Mutex<HashMap<(String, u32), Arc<Version>>>;

impl Version {
    pub fn new(id: &str, number: u32, Checked { workflow, warnings }: Checked, at: DateTime<Utc>) -> Result<Self> {
        let typed = Sketch::read(file_of(&workflow)?.to_string())?.replace_credentials("");
        // "Bearer" is no part of the secret.
        let words = typed.iter().flat_map(|typed| typed.split_whitespace());
        let typed_credentials =
            words.filter(|word| word.len() >= SHORTEST_MASKED_CREDENTIAL).map(str::to_owned).collect();
        let outputs_read = workflow.outputs_read();
        Ok(Self { id: id.to_owned(), number, workflow, outputs_read, typed_credentials, warnings, published_at: at })
    }

    fn summary(&self) -> WorkflowSummary {
        WorkflowSummary {
            id: self.id.clone(),
            name: self.workflow.name.clone(),
            version: self.number,
            trigger: self.workflow.trigger.describe(),
            published_at: self.published_at,
        }
    }
}

impl Engine {
    pub(crate) async fn version(&self, id: &str, number: u32) -> Result<Arc<Version>> {
        let key = (id.to_owned(), number);
        if let Some(version) = self.versions.lock().get(&key) {
            return Ok(version.clone());
        }
        let stored = self.journal.version(id, number).await?;
        let stored = stored.ok_or_else(|| Error::NotFound(format!("There is no version {number} of “{id}”.")))?;
        let checked = reprise_workflow::read(stored.file.as_bytes())
            .map_err(|error| Error::Unusable(format!("Version {number} of “{id}” cannot be read. {error}")))?;
        let version = Arc::new(Version::new(id, number, checked, stored.published_at)?);
        let mut versions = self.versions.lock();
        if versions.len() >= MOST_CACHED {
            versions.clear();
        }
        versions.insert(key, version.clone());
        Ok(version)
    }

    pub(crate) async fn latest(&self, id: &str) -> Result<Arc<Version>> {
        let number = self.journal.latest_version(id).await?.ok_or_else(|| Error::no_such("workflow", id))?;
        self.version(id, number).await
    }

    pub async fn workflows(&self) -> Result<Vec<WorkflowSummary>> {
        let mut summaries = Vec::new();
        for (id, number) in self.journal.latest_versions().await? {
            summaries.push(self.version(&id, number).await?.summary());
        }
        Ok(summaries)
    }

    pub fn actions(&self) -> Vec<ReadyAction> {
        reprise_shopify::actions::catalogue().to_vec()
    }

    /// The given version, or the latest.
    pub async fn workflow(&self, id: &str, number: Option<u32>) -> Result<Published> {
        let version = match number {
            Some(number) => self.version(id, number).await?,
            None => self.latest(id).await?,
        };
        let (workflow, warnings) =
            (self.shown_file(&file_of(&version.workflow)?.to_string())?, version.warnings.clone());
        Ok(Published { id: id.to_owned(), version: version.number, workflow, warnings })
    }

    /// A workflow file as the caller may see it. Only editors see a credential that is typed into it.
    pub(crate) fn shown_file(&self, file: &str) -> Result<Value> {
        let mut sketch = Sketch::read(file)?;
        if self.is_below(Role::Editor) {
            sketch.replace_credentials(MASK);
        }
        Ok(sketch.into_json())
    }

    pub async fn outline(&self, id: &str) -> Result<Outline> {
        let version = self.latest(id).await?;
        let file = self.shown_file(&file_of(&version.workflow)?.to_string())?.to_string();
        let workflow = reprise_workflow::read(file.as_bytes())?.workflow;
        Ok(Outline {
            workflow: version.summary(),
            time_limit_seconds: workflow.time_limit_seconds,
            event_retries: workflow.event_retries.map(EventRetries::describe),
            alert: workflow.alert,
            steps: workflow.outline(),
        })
    }

    /// Makes a new version, and warns of all that the editor would. Publishing never starts a run.
    pub async fn publish(&self, id: &str, file: &[u8]) -> Result<Published> {
        check_name("a workflow's id", id)?;
        let mut checked = reprise_workflow::read(file)?;
        let workflow = file_of(&checked.workflow)?;
        checked.warn_of(self.check(id, &workflow.to_string()).await?.findings);
        let version = self.store(id, &checked.workflow, None).await?;
        Ok(Published { id: id.to_owned(), version, workflow, warnings: checked.warnings })
    }

    pub async fn switch_alert(&self, id: &str, alert: bool) -> Result<Outline> {
        let latest = self.latest(id).await?;
        if latest.workflow.alert != alert {
            self.store(id, &Workflow { alert, ..latest.workflow.clone() }, Some(latest.number)).await?;
        }
        self.outline(id).await
    }

    async fn store(&self, id: &str, workflow: &Workflow, base_version: Option<u32>) -> Result<u32> {
        self.store_as(Publisher::default(), id, workflow, base_version).await
    }

    pub(crate) async fn store_as(
        &self,
        Publisher { author, draft }: Publisher,
        id: &str,
        workflow: &Workflow,
        base_version: Option<u32>,
    ) -> Result<u32> {
        let now = self.clock.now();
        let file = file_of(workflow)?.to_string();
        // Filling in the defaults makes a file larger, and what is stored must open again.
        reprise_workflow::read(file.as_bytes()).map_err(|error| Error::Invalid(error.to_string()))?;
        let revisions = workflow.index().into_values().filter_map(|located| located.step.once());
        let version = NewVersion {
            workflow: id.to_owned(),
            name: workflow.name.clone(),
            topic: workflow.trigger.topic().map(str::to_owned),
            schedule: workflow.trigger.schedule().and_then(|schedule| Some((schedule.key(), schedule.after(now)?))),
            file,
            revisions: revisions.map(|once| (once.action.clone(), once.revision)).collect(),
            base_version,
            draft,
            author: self.signature(author),
            at: now,
        };
        let number = self.journal.publish(version).await?.ok_or_else(|| {
            Error::Conflict(
                "A newer version was published in the meantime, so nothing was saved. Look at it, then make your \
                 change again."
                    .to_owned(),
            )
        })?;
        self.audit(format!("Published version {number} of “{}”", workflow.name), About::Workflow(id)).await;
        Ok(number)
    }
}

pub(crate) fn file_of(workflow: &Workflow) -> Result<Value> {
    serde_json::to_value(workflow).map_err(|error| Error::Invalid(format!("The workflow cannot be stored: {error}.")))
}
