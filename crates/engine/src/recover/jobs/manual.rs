//! Manual executions: one run for each item of a list or a file.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use reprise_journal::{JobTask, NewEvent, NewItem};
use reprise_template::text_of;
use tokio::sync::mpsc;

use super::{ITEMS_PER_COMMIT, Jobs, checked_batch_size};
use crate::base::{Source, blocking, check_given};
use crate::prelude::*;

pub(super) const ITEMS_SHOWN: usize = 5;
const FIELDS_SHOWN: usize = 60;
const LONGEST_SHOWN_VALUE: usize = 200;

impl Jobs {
    pub(super) async fn start_job_from_events(&self, execution: ManualExecution) -> Result<Job> {
        let version = self.versions.latest(&execution.workflow).await?;
        let source = self.by_hand.source_by_hand(&version.id, &version.workflow, execution.shop).await?;
        if execution.events.is_empty() {
            return Err(Error::Invalid("At events: the list is empty.".to_owned()));
        }
        for (index, event) in execution.events.iter().enumerate() {
            check_given(event).map_err(|fault| Error::Invalid(format!("At events[{index}]: {fault}")))?;
        }
        let items = execution.events.iter().map(|event| item(&source, event)).collect::<Result<Vec<_>>>()?;
        let title = format!("Run “{}” for {}", version.workflow.name, words::count(items.len(), "item", "items"));
        let id = self.draft_job(JobTask::Start { workflow: execution.workflow }, execution.batch_size, None).await?;
        self.fill_and_open(id, items, title).await
    }

    /// Checks every row of a file. Nothing runs.
    pub async fn look_at_items(&self, file: &Path, upload: &ItemsUpload) -> Result<ItemsLook> {
        let workflow = &self.versions.latest(&upload.workflow).await?.workflow;
        self.by_hand.source_by_hand(&upload.workflow, workflow, upload.shop.clone()).await?;
        let mut lacking = self.lacking_for(workflow).await?;
        checked_batch_size(upload.batch_size)?;
        let (file, name) = (file.to_owned(), upload.name.clone());
        blocking(move || {
            let mut first = Vec::new();
            let reading = read(&file, &name, |item| {
                first.extend((first.len() < ITEMS_SHOWN).then(|| fields(&item)));
                lacking.observe(&item);
                ControlFlow::Continue(())
            })?;
            Ok(ItemsLook {
                total: reading.total,
                reading: reading.description,
                first,
                warnings: Vec::from_iter(lacking.warning()),
            })
        })
        .await
    }

    /// Reads the file twice, so that a bad row is found before anything is stored, and holds little of it at once.
    pub async fn start_job_from_file(&self, file: &Path, upload: ItemsUpload) -> Result<Job> {
        let total = self.look_at_items(file, &upload).await?.total;
        let version = self.versions.latest(&upload.workflow).await?;
        let source = self.by_hand.source_by_hand(&version.id, &version.workflow, upload.shop).await?;
        let items = words::count(total, "item", "items");
        let title = format!("Run “{}” for {items} of {}", version.workflow.name, words::shorten(&upload.name, 100));
        let id = self.draft_job(JobTask::Start { workflow: upload.workflow }, upload.batch_size, None).await?;
        let (sender, mut chunks) = mpsc::channel(1);
        let reading = blocking({
            let file = file.to_owned();
            move || send_in_chunks(file, &upload.name, &source, &sender)
        });
        let storing = async move {
            while let Some(chunk) = chunks.recv().await {
                self.store.add_job_items(id, chunk).await?;
            }
            Ok(())
        };
        tokio::try_join!(storing, reading)?;
        self.open_job(id, title).await
    }
}

fn send_in_chunks(file: PathBuf, name: &str, source: &Source, chunks: &mpsc::Sender<Vec<NewItem>>) -> Result<()> {
    let send =
        |chunk| chunks.blocking_send(chunk).map_err(|_| Error::Unusable("The items were not stored.".to_owned()));
    let (mut chunk, mut bytes, mut outcome) = (Vec::new(), 0, Ok(()));
    read(&file, name, |event| {
        let body = event.to_string();
        bytes += body.len();
        outcome = stored(source, &event, body).map(|item| chunk.push(item));
        if outcome.is_ok() && (chunk.len() == ITEMS_PER_COMMIT || bytes >= limits::EVENT_BYTES) {
            (outcome, bytes) = (send(std::mem::take(&mut chunk)), 0);
        }
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    outcome.and_then(|()| send(chunk))
}

pub(super) fn item(source: &Source, event: &Value) -> Result<NewItem> {
    stored(source, event, event.to_string())
}

fn stored(source: &Source, event: &Value, body: String) -> Result<NewItem> {
    Ok(NewItem::Event(NewEvent::new(source.event(event, body.into())?)?))
}

fn read(file: &Path, name: &str, each: impl FnMut(Value) -> ControlFlow<()>) -> Result<reprise_items::Reading> {
    reprise_items::read(file, name, each).map_err(|error| Error::Invalid(error.to_string()))
}

pub(super) fn fields(item: &Value) -> Vec<Fact> {
    let fact = |(name, value): (&String, &Value)| {
        let text = if value.is_array() || value.is_object() { value.to_string() } else { text_of(value) };
        Fact { label: name.clone(), value: words::shorten(&text, LONGEST_SHOWN_VALUE) }
    };
    item.as_object().into_iter().flatten().take(FIELDS_SHOWN).map(fact).collect()
}
