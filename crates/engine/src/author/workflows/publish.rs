//! Publishing workflows, and reading their versions back.

use reprise_journal::NewVersion;
use reprise_steps::MASK;
use reprise_workflow::{EventRetries, Sketch, Workflow};

use super::Workflows;
use crate::base::{About, file_of};
use crate::error::check_name;
use crate::prelude::*;

/// Who publishes a version, and from which draft.
#[derive(Default)]
pub(crate) struct Publisher {
    pub author: Option<String>,
    pub draft: Option<SeenDraft>,
    pub to_watch: bool,
}

impl Workflows {
    pub async fn workflows(&self) -> Result<Vec<WorkflowSummary>> {
        Ok(self.versions.all_latest().await?.iter().map(|version| version.summary()).collect())
    }

    /// The given version, or the latest.
    pub async fn workflow(&self, id: &str, number: Option<u32>) -> Result<Published> {
        let version = match number {
            Some(number) => self.versions.get(id, number).await?,
            None => self.versions.latest(id).await?,
        };
        let (workflow, warnings) =
            (self.shown_file(&file_of(&version.workflow)?.to_string())?, version.warnings.clone());
        Ok(Published { id: id.to_owned(), version: version.number, workflow, warnings })
    }

    /// A workflow file as the caller may see it. Only editors see a credential that is typed into it.
    pub(super) fn shown_file(&self, file: &str) -> Result<Value> {
        let mut sketch = Sketch::read(file)?;
        if self.actor.is_below(Role::Editor) {
            sketch.replace_credentials(MASK);
        }
        Ok(sketch.into_json())
    }

    pub async fn outline(&self, id: &str) -> Result<Outline> {
        let version = self.versions.latest(id).await?;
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
        self.publish_file(Publisher::default(), id, file).await
    }

    pub async fn publish_to_watch(&self, id: &str, file: &[u8]) -> Result<Published> {
        self.publish_file(Publisher { to_watch: true, ..Publisher::default() }, id, file).await
    }

    /// Publishes an earlier version's file again. Drafts stay as they are.
    pub async fn go_back(&self, id: &str, GoBack { from, to }: GoBack) -> Result<PublishedDraft> {
        if to >= from {
            return Err(Error::Invalid(format!("Version {to} is not earlier than version {from}.")));
        }
        let file = file_of(&self.versions.get(id, to).await?.workflow)?.to_string();
        self.publish_if_sound(Publisher::default(), id, (&format!("Version {to}"), &file), from).await
    }

    async fn publish_file(&self, publisher: Publisher, id: &str, file: &[u8]) -> Result<Published> {
        check_name("a workflow's id", id)?;
        let mut checked = reprise_workflow::read(file)?;
        let workflow = file_of(&checked.workflow)?;
        checked.warn_of(self.check(id, &workflow.to_string()).await?.findings);
        let version = self.add_version(publisher, id, &checked.workflow, None).await?;
        checked.warnings.extend(self.until_watched(id, &checked.workflow).await?);
        Ok(Published { id: id.to_owned(), version, workflow, warnings: checked.warnings })
    }

    pub async fn switch_alert(&self, id: &str, alert: bool) -> Result<Outline> {
        let latest = self.versions.latest(id).await?;
        if latest.workflow.alert != alert {
            self.add_version(
                Publisher::default(),
                id,
                &Workflow { alert, ..latest.workflow.clone() },
                Some(latest.number),
            )
            .await?;
        }
        self.outline(id).await
    }

    pub(super) async fn add_version(
        &self,
        Publisher { author, draft, to_watch }: Publisher,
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
            listeners: workflow.listeners(),
            takes_calls: workflow.hook().is_some(),
            one_at_a_time: workflow.takes_turns(),
            schedule: workflow.schedule().and_then(|schedule| Some((schedule.key(), schedule.after(now)?))),
            file,
            revisions: revisions.map(|once| (once.action.clone(), once.revision)).collect(),
            base_version,
            draft,
            to_watch,
            author: self.actor.signature(author),
            at: now,
        };
        let number = self.store.publish(version).await?.ok_or_else(|| {
            Error::Conflict(
                "A newer version was published in the meantime, so nothing was saved. Look at it, then make your \
                 change again."
                    .to_owned(),
            )
        })?;
        let how = if to_watch { ", to watch" } else { "" };
        self.actor.audit(format!("Published version {number} of “{}”{how}", workflow.name), About::Workflow(id)).await;
        if to_watch {
            self.traffic.refresh().await?;
        }
        Ok(number)
    }
}
