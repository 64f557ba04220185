//! Manual executions whose items are what a Shopify search finds.

use reprise_journal::JobTask;
use reprise_shopify::feeds::{Admin, Search, ShopFacts};

use super::manual::{ITEMS_SHOWN, fields, item};
use super::{Jobs, checked_batch_size};
use crate::base::{Source, checked_search};
use crate::prelude::*;

const MOST_FOUND: usize = 10_000;

/// A search that has been checked and counted.
struct Counted<'a> {
    admin: Admin<'a>,
    facts: ShopFacts,
    search: Search,
    source: Source,
    workflow_name: String,
    total: usize,
}

impl Jobs {
    /// Counts what a search finds, and reads the first few. Nothing runs.
    pub async fn look_at_search(&self, asked: &ItemsSearch) -> Result<ItemsLook> {
        let Counted { admin, facts, search, total, .. } = self.counted(asked).await?;
        let page = self
            .shops
            .read_patiently(|| admin.records(&search, None, &facts))
            .await
            .map_err(|it| self.shops.unread(it))?;
        let mut lacking = self.lacking_for(&self.versions.latest(&asked.workflow).await?.workflow).await?;
        page.entries.iter().for_each(|record| lacking.observe(&record.event));
        Ok(ItemsLook {
            warnings: lacking.warning().into_iter().chain(admin.noticed().warnings()).collect(),
            total: total as u32,
            reading: format!("Shopify finds {}", found(total, asked)),
            first: page.entries.iter().take(ITEMS_SHOWN).map(|record| fields(&record.event)).collect(),
        })
    }

    /// Nothing is stored until every record has been read, so a search that breaks off leaves nothing behind.
    pub async fn start_job_from_search(&self, asked: ItemsSearch) -> Result<Job> {
        let Counted { admin, facts, search, source, workflow_name, .. } = self.counted(&asked).await?;
        let (mut items, mut after) = (Vec::new(), None);
        loop {
            let page = self.shops.read_patiently(|| admin.records(&search, after.as_deref(), &facts));
            let stopped = || Error::Conflict("The engine is stopping, so no job was started.".to_owned());
            let page = self
                .stopping
                .run_until_cancelled(page)
                .await
                .ok_or_else(stopped)?
                .map_err(|it| self.shops.unread(it))?;
            for record in &page.entries {
                items.push(item(&source, &record.event)?);
            }
            check_size(items.len(), asked.records)?;
            after = page.next;
            if after.is_none() {
                break;
            }
        }
        if items.is_empty() {
            return Err(Error::Invalid(format!("Shopify finds {}, so there is nothing to run.", found(0, &asked))));
        }
        let title = format!("Run “{workflow_name}” for {}", found(items.len(), &asked));
        let id = self.draft_job(JobTask::Start { workflow: asked.workflow }, asked.batch_size, None).await?;
        self.fill_and_open(id, items, title).await
    }

    async fn counted(&self, asked: &ItemsSearch) -> Result<Counted<'_>> {
        checked_batch_size(asked.batch_size)?;
        let query = checked_search(&asked.query)?;
        let version = self.versions.latest(&asked.workflow).await?;
        let workflow = &version.workflow;
        let fitting =
            workflow.triggers().filter_map(|it| it.topic()).find(|it| RecordKind::of_topic(it) == Some(asked.records));
        if let Some(topic) = workflow.topic().filter(|_| fitting.is_none()) {
            let records = asked.records.plural();
            return Err(Error::Invalid(format!("“{}” is written for {topic}, and not for {records}.", workflow.name)));
        }
        let source =
            Source { topic: fitting, ..self.by_hand.source_by_hand(&version.id, workflow, asked.shop.clone()).await? };
        let shop = source.shop.clone().map_or_else(|| self.vault.only_shop(), Ok)?;
        let admin = self.shops.admin_of(&shop).map_err(|it| self.shops.unread(it))?;
        let facts = self.shops.read_patiently(|| admin.facts()).await.map_err(|it| self.shops.unread(it))?;
        let search = Search::typed(asked.records, query);
        let (mut total, mut after) = (0, None);
        loop {
            let page = self
                .shops
                .read_patiently(|| admin.ids(&search, after.as_deref()))
                .await
                .map_err(|it| self.shops.unread(it))?;
            total += page.entries.len();
            check_size(total, asked.records)?;
            after = page.next;
            if after.is_none() {
                return Ok(Counted { admin, facts, search, source, workflow_name: workflow.name.clone(), total });
            }
        }
    }
}

fn check_size(found: usize, kind: RecordKind) -> Result<()> {
    if found <= MOST_FOUND {
        return Ok(());
    }
    let records = kind.plural();
    Err(Error::Invalid(format!(
        "The search finds more than the limit of 10,000 {records}. Narrow it, by dates for one."
    )))
}

/// "12 orders with “tag:gift”".
fn found(total: usize, asked: &ItemsSearch) -> String {
    let records = words::count(total, asked.records.singular(), asked.records.plural());
    match asked.query.trim() {
        "" => format!("{records} in all"),
        query => format!("{records} with “{}”", words::shorten(query, 100)),
    }
}
