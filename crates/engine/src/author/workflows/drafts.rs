//! Starting, saving, discarding and publishing drafts.

use reprise_workflow::{Checked, Sketch, library};

use super::Workflows;
use super::publish::Publisher;
use crate::base::file_of;
use crate::error::check_name;
use crate::prelude::*;

const LONGEST_STEM: usize = 48;

impl Workflows {
    /// Its id is made from its name.
    pub async fn new_workflow(&self, new: NewWorkflow) -> Result<SavedDraft> {
        let name = new.name.trim();
        if name.is_empty() {
            return Err(Error::Invalid("Give the workflow a name.".to_owned()));
        }
        let sketch = match &new.file {
            Some(file) => Sketch::read(file)?,
            None => self.template(&new).await?,
        };
        let file = sketch.named(name).into_json().to_string();
        let save = SaveDraft { draft: None, base_version: 0, file, author: new.author };
        let stem = id_from(name);
        let (mut workflow, mut number) = (stem.clone(), 1);
        loop {
            if let Some(draft) = self.store.first_draft(workflow.clone(), save.clone(), self.clock.now()).await? {
                return Ok(SavedDraft { workflow, draft, conflict: None });
            }
            number += 1;
            workflow = format!("{stem}-{number}");
        }
    }

    async fn template(&self, new: &NewWorkflow) -> Result<Sketch> {
        let Some(id) = &new.template else { return Ok(Sketch::read(library::BLANK)?) };
        let answers = new.answers.as_deref().map(serde_json::from_str).transpose();
        let answers =
            answers.map_err(|error| Error::Invalid(format!("The answers are not a JSON object: {error}.")))?;
        let template = library::template(id).ok_or_else(|| Error::no_such("template", id))?;
        let mut sketch = template.answered(answers.as_ref()).map_err(Error::Invalid)?;
        if sketch.is_scheduled() {
            sketch = sketch.in_time_zone(&self.shops.time_zone().await);
        }
        Ok(sketch.connected_to(&self.vault.connections()))
    }

    /// A draft is kept whatever is wrong with it, and whatever has happened to the workflow in the meantime.
    pub async fn save_draft(&self, id: &str, save: SaveDraft) -> Result<SavedDraft> {
        check_name("a workflow's id", id)?;
        Sketch::read(&save.file)?;
        let base_version = save.base_version;
        let save = SaveDraft { author: self.actor.signature(save.author), ..save };
        let draft = self.store.save_draft(id.to_owned(), save, self.clock.now()).await?;
        let has_rival = self.catalog.drafts(id).await?.iter().any(|other| other.id != draft.id);
        let rival = has_rival.then(|| "This workflow was also changed elsewhere. Both drafts are kept.".to_owned());
        Ok(SavedDraft { workflow: id.to_owned(), draft, conflict: self.overtaken(id, base_version).await?.or(rival) })
    }

    async fn overtaken(&self, id: &str, base_version: u32) -> Result<Option<String>> {
        let newer = self.catalog.latest_version(id).await?.filter(|latest| *latest != base_version);
        Ok(newer.map(|latest| format!("Version {latest} was published after this draft was begun. Both are kept.")))
    }

    pub async fn discard_draft(&self, id: &str, seen: SeenDraft) -> Result<()> {
        let discarded = self.store.discard_draft(id.to_owned(), seen).await?;
        let moved_on = !discarded && self.catalog.drafts(id).await?.iter().any(|draft| draft.id == seen.id);
        if moved_on { Err(changed_elsewhere("discarded")) } else { Ok(()) }
    }

    pub async fn publish_draft(&self, id: &str, publish: PublishDraft) -> Result<PublishedDraft> {
        self.publish_seen(id, publish, false).await
    }

    pub async fn publish_draft_to_watch(&self, id: &str, publish: PublishDraft) -> Result<PublishedDraft> {
        self.publish_seen(id, publish, true).await
    }

    async fn publish_seen(&self, id: &str, publish: PublishDraft, to_watch: bool) -> Result<PublishedDraft> {
        let mut drafts = self.catalog.drafts(id).await?.into_iter();
        let draft = drafts.find(|draft| SeenDraft { id: draft.id, revision: draft.revision } == publish.draft);
        let draft = draft.ok_or_else(|| changed_elsewhere("published"))?;
        if let Some(conflict) = self.overtaken(id, draft.base_version).await? {
            return Err(Error::Conflict(format!("{conflict} Nothing was published.")));
        }
        let publisher = Publisher { author: publish.author, draft: Some(publish.draft), to_watch };
        self.publish_if_sound(publisher, id, ("The draft", &draft.file), draft.base_version).await
    }

    /// Unlike a file that is published as it is, this one must be free of every error that a check finds.
    pub(super) async fn publish_if_sound(
        &self,
        publisher: Publisher,
        id: &str,
        (what, file): (&str, &str),
        base_version: u32,
    ) -> Result<PublishedDraft> {
        let findings = self.check(id, file).await?.findings;
        let errors: Vec<_> = findings.iter().filter(|finding| finding.severity == Severity::Error).collect();
        if let Some(first) = errors.first() {
            let step = first.step.as_ref().map(|step| format!("step “{step}”, ")).unwrap_or_default();
            let place = format!("{step}{}", first.field);
            let count = words::count(errors.len(), "problem", "problems");
            return Err(Error::Invalid(format!(
                "{what} has {count} to put right first. At {}: {}",
                place.trim_end_matches(", "),
                first.message
            )));
        }
        let Checked { workflow, mut warnings } = reprise_workflow::read(file.as_bytes())?;
        let version = self.add_version(publisher, id, &workflow, Some(base_version)).await?;
        warnings.extend(self.until_watched(id, &workflow).await?);
        Ok(PublishedDraft { version, file: file_of(&workflow)?.to_string(), warnings })
    }
}

fn changed_elsewhere(not_done: &str) -> Error {
    Error::Conflict(format!("The draft was changed elsewhere in the meantime, so it was not {not_done}."))
}

/// "Tag big orders" becomes `tag-big-orders`.
pub(super) fn id_from(name: &str) -> String {
    let parts = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let mut id = parts.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    id.truncate(LONGEST_STEM);
    if id.is_empty() { "workflow".to_owned() } else { id.trim_end_matches('-').to_owned() }
}
