//! The routes that the editor uses.

use bytes::Bytes;
use reprise_model::*;
use uuid::Uuid;

use crate::transport::{Client, Result};

impl Client {
    pub async fn workflow_cards(&self) -> Result<Page<WorkflowCard>> {
        self.get(&["editor", "workflows"]).send().await
    }

    pub async fn new_workflow(&self, new: &NewWorkflow, key: Option<&str>) -> Result<SavedDraft> {
        self.post(&["editor", "workflows"]).json(new).once(key).send().await
    }

    pub async fn choices(&self) -> Result<Choices> {
        self.get(&["editor", "choices"]).send().await
    }

    pub async fn compare(&self, files: &FilePair) -> Result<Page<Difference>> {
        self.post(&["editor", "compare"]).json(files).send().await
    }

    pub async fn test_lookup(&self, test: &TestLookup) -> Result<LookupTest> {
        self.post(&["editor", "lookup-test"]).json(test).send().await
    }

    pub async fn editing(&self, id: &str) -> Result<Editing> {
        self.get(&["workflows", id, "drafts"]).send().await
    }

    pub async fn save_draft(&self, id: &str, save: &SaveDraft) -> Result<SavedDraft> {
        self.post(&["workflows", id, "drafts"]).json(save).send().await
    }

    pub async fn publish_draft(&self, id: &str, publish: &PublishDraft) -> Result<PublishedDraft> {
        self.post(&["workflows", id, "drafts", "publish"]).json(publish).send().await
    }

    pub async fn check(&self, id: &str, file: String) -> Result<Checkup> {
        self.post(&["workflows", id, "drafts", "check"]).json(&FileToCheck { file }).send().await
    }

    pub async fn preview_file(&self, id: &str, preview: &PreviewFile) -> Result<FilePreview> {
        self.post(&["workflows", id, "drafts", "preview"]).json(preview).send().await
    }

    /// `trigger` is a workflow file's trigger, as JSON.
    pub async fn examples(&self, id: &str, trigger: String) -> Result<Page<Example>> {
        self.post(&["workflows", id, "examples"]).body(trigger).send().await
    }

    pub async fn set_workflow_state(&self, id: &str, state: WorkflowState) -> Result<WorkflowCard> {
        self.put(&["workflows", id, "state"]).json(&state).send().await
    }

    pub async fn workflow_versions(&self, id: &str) -> Result<Page<VersionEntry>> {
        self.get(&["workflows", id, "versions"]).send().await
    }

    pub async fn step_health(&self, id: &str) -> Result<Page<StepHealth>> {
        self.get(&["workflows", id, "health"]).send().await
    }

    pub async fn run_path(&self, id: Uuid) -> Result<RunPath> {
        self.get(&["runs", &id.to_string(), "path"]).send().await
    }

    pub async fn run_outputs(&self, id: Uuid) -> Result<Page<Fact>> {
        self.get(&["runs", &id.to_string(), "outputs"]).send().await
    }

    pub async fn discard_draft(&self, id: &str, seen: SeenDraft) -> Result<()> {
        self.post(&["workflows", id, "drafts", "discard"]).json(&seen).bytes().await.map(drop)
    }

    /// A workflow's file, with no secret in it.
    pub async fn export_workflow(&self, id: &str) -> Result<Bytes> {
        self.get(&["workflows", id, "export"]).bytes().await
    }

    /// The same for any workflow file, such as a draft.
    pub async fn export_file(&self, file: String) -> Result<Bytes> {
        self.post(&["editor", "export"]).json(&FileToCheck { file }).bytes().await
    }

    pub async fn version_in_words(&self, id: &str, version: u32) -> Result<Page<Section>> {
        self.get(&["workflows", id, "versions", &version.to_string(), "words"]).send().await
    }

    /// A shop's answer to GraphQL's introspection query, as JSON.
    pub async fn shop_schema(&self, connection: Option<&str>) -> Result<Bytes> {
        self.get(&["editor", "shop-schema"]).query(&[("connection", connection)]).bytes().await
    }
}
