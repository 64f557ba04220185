//! What one version of a workflow did: its events by branch, and every write.

use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use reprise_journal::{DeedKey, RunReader, StoredDeed, VersionCounts, Window};
use reprise_workflow::{Action, Flow, Step};

use super::Reports;
use super::export::{LONGEST_CELL, csv_file, csv_rows, time};
use crate::base::{Vault, Version, window};
use crate::prelude::*;

const LONGEST_LINE: usize = 300;
/// Each may have sent 256 KB.
const EXPORTED_AT_ONCE: u32 = 100;
const COLUMNS: [&str; 9] = ["at", "subject", "record_id", "step", "item", "outcome", "sent", "body", "run"];

impl Reports {
    pub async fn version_deeds(&self, workflow: &str, number: u32) -> Result<VersionDeeds> {
        let version = self.versions.get(workflow, number).await?;
        let VersionCounts { events, watched, open_runs, failed_runs, mut deeds } =
            self.runs.version_counts(workflow, number).await?;
        deeds.sort_by_key(|(_, counted)| counted.outcome);
        let index = version.workflow.index();
        let count_up = |step: &Step| {
            let is_condition = matches!(step.action, Action::Flow(Flow::Condition { .. }));
            let mut counts: Vec<_> = deeds.iter().filter(|(id, _)| *id == step.id).map(|(_, it)| *it).collect();
            if is_condition {
                let or_none = |outcome| {
                    counts.iter().copied().find(|it| it.outcome == outcome).unwrap_or(DeedCount { outcome, count: 0 })
                };
                counts = [DeedOutcome::Yes, DeedOutcome::No].map(or_none).into();
            }
            let (title, depth) = (step.title().to_owned(), index.get(step.id.as_str())?.within.len() as u32);
            (is_condition || step.writes()).then(|| StepDeeds {
                step: step.id.clone(),
                title,
                depth,
                is_condition,
                counts,
            })
        };
        let steps = version.workflow.steps.iter().flat_map(Step::with_inner_steps).filter_map(count_up).collect();
        let total = |outcome| deeds.iter().filter(|(_, it)| it.outcome == outcome).map(|(_, it)| it.count).sum();
        let summary = summary(number, events - watched, watched, total);
        Ok(VersionDeeds { summary, events, watched, open_runs, failed_runs, steps })
    }

    pub async fn deeds(&self, workflow: &str, number: u32, filter: &DeedFilter, paging: &Paging) -> Result<Page<Deed>> {
        let Page { items, next } = self.lister(workflow, number, filter).await?.page(window(paging)?).await?;
        let worded = |StoredDeed { deed, sent }| Deed {
            words: words::shorten(&sent.map_or(deed.words, in_a_line), LONGEST_LINE),
            ..deed
        };
        Ok(Page { items: items.into_iter().map(worded).collect(), next })
    }

    pub async fn export_deeds(
        &self,
        workflow: &str,
        number: u32,
        filter: &DeedFilter,
    ) -> Result<BoxStream<'static, Result<Vec<u8>>>> {
        let next_page = async |(lister, paging): (Lister, Option<Paging>)| {
            let Some(paging) = paging else { return Result::Ok(None) };
            let Page { items, next } = lister.page(window(&paging)?).await?;
            Ok(Some((items, (lister, next.map(|cursor| Paging { cursor: Some(cursor), ..paging })))))
        };
        let start = (self.lister(workflow, number, filter).await?, Some(Paging::first(EXPORTED_AT_ONCE)));
        let pages = stream::try_unfold(start, next_page).and_then(async |deeds| csv_rows(deeds.into_iter().map(cells)));
        Ok(stream::iter([csv_file(COLUMNS, [])]).chain(pages).boxed())
    }

    async fn lister(&self, workflow: &str, number: u32, filter: &DeedFilter) -> Result<Lister> {
        let version = self.versions.get(workflow, number).await?;
        if let Some(step) = filter.step.as_deref().filter(|step| !version.workflow.index().contains_key(step)) {
            return Err(Error::NotFound(format!("Version {number} has no step “{}”.", words::shorten(step, 80))));
        }
        Ok(Lister { runs: self.runs.clone(), vault: self.vault.clone(), version, filter: filter.clone() })
    }
}

struct Lister {
    runs: RunReader,
    vault: Arc<Vault>,
    version: Arc<Version>,
    filter: DeedFilter,
}

impl Lister {
    async fn page(&self, window: Window<DeedKey>) -> Result<Page<StoredDeed>> {
        let mut page = self.runs.deeds((&self.version.id, self.version.number), &self.filter, window).await?;
        let index = self.version.workflow.index();
        for StoredDeed { deed, sent } in &mut page.items {
            self.vault.hide_credentials(sent);
            if let Some(located) = index.get(deed.step.as_str()) {
                located.step.title().clone_into(&mut deed.title);
            }
        }
        Ok(page)
    }
}

/// The list says what each is about, so ids are left out.
fn in_a_line(mut sent: Exhibit) -> String {
    sent.facts.retain(|fact| fact.label != "Shop" && !fact.value.starts_with("gid://"));
    let body = sent.body.as_deref().map(|body| Vec::from_iter(body.split_whitespace().take(LONGEST_LINE)).join(" "));
    Vec::from_iter([without_body(&sent)].into_iter().chain(body)).join(" · ")
}

/// Only a request's headers have no capital letter, and they say little.
fn without_body(sent: &Exhibit) -> String {
    let facts = sent.facts.iter().filter(|fact| fact.label.contains(char::is_uppercase));
    let facts = facts.map(|fact| format!("{}: {}", fact.label, fact.value));
    [sent.headline.clone()].into_iter().chain(facts).collect::<Vec<_>>().join(" · ")
}

fn cells(StoredDeed { deed, sent }: StoredDeed) -> [String; COLUMNS.len()] {
    [
        time(deed.at),
        deed.subject,
        deed.record.and_then(|record| record.parse::<RecordKey>().ok()).map(|record| record.id).unwrap_or_default(),
        deed.title,
        deed.item.iter().map(|index| (index + 1).to_string()).collect::<Vec<_>>().join(" "),
        <&str>::from(deed.outcome).to_owned(),
        words::shorten(&sent.as_ref().map_or(deed.words, without_body), LONGEST_CELL),
        words::shorten(&sent.and_then(|sent| sent.body).unwrap_or_default(), LONGEST_CELL),
        deed.run.to_string(),
    ]
}

fn summary(number: u32, handled: u32, watched: u32, total: impl Fn(DeedOutcome) -> u32) -> String {
    let events = |count| words::count(count, "event", "events");
    let changes = |outcome| words::count(total(outcome), "change", "changes");
    let mut sentences = Vec::new();
    if handled > 0 {
        sentences.push(format!("handled {}, and made {}.", events(handled), changes(DeedOutcome::Sent)));
    }
    if watched > 0 {
        sentences.push(format!(
            "watched {}, and would have made {}.",
            events(watched),
            changes(DeedOutcome::WouldHaveSent)
        ));
    }
    let told = if sentences.is_empty() { "has had no events.".to_owned() } else { sentences.join(" It ") };
    match total(DeedOutcome::MaybeSent) {
        0 => format!("Version {number} {told}"),
        doubts => format!("Version {number} {told} {doubts} more may have gone through."),
    }
}
