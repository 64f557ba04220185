//! An order's, a customer's or a product's whole story: what happened to it, and what each workflow did about that.

use indexmap::IndexSet;
use reprise_journal::{RecordReader, RunReader, StoryChain, StoryEvent};
use reprise_shopify::records::{Now, Picture, Reads, plain_id};
use reprise_shopify::topics;
use reprise_template::text_of;

use crate::base::{Base, Clock, SearchIndex};
use crate::execute::{Haste, Lookout, Others, picture_of};
use crate::prelude::*;

const MOST_EVENTS: usize = 100;
const MOST_FOUND: usize = 5;
/// The newest picture of a record is among its last few events.
const LAST_FEW: u32 = 5;
const PATIENCE: Duration = Duration::from_secs(10);

/// Finds records, and tells what is known of each.
pub struct Stories {
    records: RecordReader,
    runs: RunReader,
    lookout: Arc<Lookout>,
    search: Arc<SearchIndex>,
    clock: Clock,
}

impl Stories {
    pub(crate) fn new(base: &Base, lookout: Arc<Lookout>) -> Self {
        let Base { journal, search, clock, .. } = base.clone();
        Self { records: journal.records, runs: journal.runs, lookout, search, clock }
    }

    /// Those whose own name or id this is, and not all that mention it.
    pub async fn find(&self, text: &str) -> Result<Vec<RecordHeading>> {
        self.search.prepare_list_search(Some(text)).await?;
        let bare = |text: &str| text.trim().to_lowercase().replace('#', "");
        let (name, id) = (format!(" {}", bare(text)), plain_id(&text.into()));
        let found = self.records.matching(if text.contains("gid://") { &id } else { text }).await?;
        let is_named = |it: &&reprise_journal::Heard| {
            format!(" {}", bare(&it.subject)).ends_with(&name) || it.record.rsplit(':').next() == Some(&id)
        };
        let keys: IndexSet<_> = found.iter().filter(is_named).map(|it| it.record.as_str()).collect();
        let mut headings = Vec::new();
        for key in keys.into_iter().take(MOST_FOUND) {
            headings.push(self.heading(key, &self.records.events(key, LAST_FEW).await?).await?.0);
        }
        Ok(headings)
    }

    pub async fn story(&self, key: &str) -> Result<RecordStory> {
        let mut events = self.records.events(key, MOST_EVENTS as u32 + 1).await?;
        let shortened = events.len() > MOST_EVENTS;
        events.truncate(MOST_EVENTS);
        let (heading, _) = self.heading(key, &events).await?;
        let chains = self.records.chains(events.iter().map(|event| event.id)).await?;
        let mut lines = Vec::new();
        for event in events.iter().rev() {
            let mut happening = Some(event.topic.as_deref().map_or_else(|| "Event".to_owned(), topics::happening));
            for chain in chains.iter().filter(|chain| chain.event == event.id) {
                let Some(run) = self.runs.run(chain.newest).await? else { continue };
                let (at, happening) = match chain.origin {
                    OriginKind::Webhook => (event.received_at, happening.take()),
                    other => (chain.created_at, Some(other.label().to_owned())),
                };
                let (outcome, needs_attention) = (outcome(&run, chain), chain.needs_attention);
                lines.push(StoryLine { at, happening, outcome, run: Some(run), needs_attention });
            }
            if event.was_delivered && happening.is_some() {
                lines.push(line(
                    event.received_at,
                    happening,
                    event.taken_in.map_or("No workflow was on for this", TakenIn::note),
                ));
            }
        }
        let returns: BTreeSet<_> = chains.iter().filter_map(|it| it.back_at.zip(it.destination.as_deref())).collect();
        lines.extend(
            returns.iter().map(|(at, name)| line(*at, Some(format!("{} is back", Destination::label_of(name))), "")),
        );
        lines.sort_by_key(|line| line.at);
        Ok(RecordStory { heading, summary: summary(&lines, &chains), lines, shortened })
    }

    pub async fn standing(&self, key: &str) -> Result<RecordStanding> {
        let (_, picture) = self.heading(key, &self.records.events(key, LAST_FEW).await?).await?;
        let mut reads = Reads::default();
        ["fulfillment_status", "status"].iter().for_each(|field| reads.add(&[field]));
        let haste = Haste { not_before: self.clock.now(), patience: PATIENCE, others: Others::These(&[]) };
        let sight = self.lookout.look(&picture, &reads, haste).await?;
        let (standing, is_called_off) = match sight.now.filter(|_| sight.went_by.is_none()) {
            None => (String::new(), false),
            Some(Now::Deleted) => ("deleted".to_owned(), true),
            Some(Now::Is(now)) if now["cancelled_at"].is_string() => ("canceled".to_owned(), true),
            Some(Now::Is(now)) => {
                let states = ["financial_status", "fulfillment_status", "status"].map(|field| text_of(&now[field]));
                let states: Vec<_> = states.iter().filter(|it| !it.is_empty()).map(|it| it.replace('_', " ")).collect();
                (words::list(&states), now["financial_status"] == "refunded")
            }
        };
        let standing = (!standing.is_empty()).then(|| words::capitalized(&format!("{standing} in Shopify")));
        Ok(RecordStanding { standing, is_called_off, problem: sight.went_by })
    }

    /// `events` are newest first. Also returns the picture that it goes by.
    async fn heading(&self, key: &str, events: &[StoryEvent]) -> Result<(RecordHeading, Picture)> {
        let record: RecordKey = key.parse().map_err(|why| Error::Invalid(format!("“{key}” cannot be used: {why}.")))?;
        let mut pictures = Vec::new();
        for event in events.iter().take(LAST_FEW as usize) {
            let picture = self.records.event(event.id).await?.as_ref().and_then(picture_of);
            pictures.extend(picture.map(|picture| (picture, &event.subject)));
            if pictures.last().is_some_and(|(picture, _)| picture.shows_the_record()) {
                break;
            }
        }
        let unknown = || Error::NotFound(format!("Reprise has no event about this {}.", record.kind.noun()));
        let (picture, subject) = pictures.pop().ok_or_else(unknown)?;
        let by_id = || words::capitalized(&format!("{} {}", record.kind.noun(), record.id));
        let heading = RecordHeading {
            key: key.to_owned(),
            kind: record.kind,
            title: if picture.shows_the_record() || picture.topic.is_none() { subject.clone() } else { by_id() },
            details: if picture.shows_the_record() { details(&picture) } else { Vec::new() },
            admin_url: record.admin_url(),
            shop: Some(record.shop).filter(|shop| !shop.is_empty()),
        };
        Ok((heading, picture))
    }
}

fn line(at: DateTime<Utc>, happening: Option<String>, outcome: &str) -> StoryLine {
    StoryLine { at, happening, run: None, outcome: outcome.to_owned(), needs_attention: false }
}

fn details(Picture { record, event, .. }: &Picture) -> Vec<String> {
    let joined = |of: &Value, fields: [&str; 2]| fields.map(|field| text_of(&of[field])).join(" ").trim().to_owned();
    let is_a_customer = record.kind == RecordType::Customer;
    let name = joined(if is_a_customer { event } else { &event["customer"] }, ["first_name", "last_name"]);
    let who = if name.is_empty() && !is_a_customer { text_of(&event["email"]) } else { name };
    let total = if event["total_price"].is_null() { String::new() } else { joined(event, ["total_price", "currency"]) };
    [who, total, text_of(&event["vendor"])]
        .iter()
        .filter(|it| !it.is_empty())
        .map(|it| words::shorten(it, 120))
        .collect()
}

fn outcome(run: &Run, chain: &StoryChain) -> String {
    let failure = run.failure.as_ref().map_or("", |failure| &failure.message);
    let dismissed = if chain.needs_attention { "" } else { ", and dismissed" };
    match run.status {
        _ if run.only_watched => run.summary.clone(),
        RunStatus::Succeeded if chain.needs_attention => "Not done after all: an answer was corrected".to_owned(),
        RunStatus::Succeeded => {
            let done = match run.origin.kind {
                _ if run.refreshed => "Done, with the changes",
                OriginKind::Resume | OriginKind::EventRetry | OriginKind::RunAgain => "Done after a retry",
                _ if chain.destination.is_some() => "Done after a hold",
                _ => "Done",
            };
            chain.evidence.as_ref().map_or(done.to_owned(), |evidence| format!("{done}: {evidence}"))
        }
        RunStatus::Failed if run.set_aside.is_some() => format!("Set aside{dismissed}: {failure}"),
        RunStatus::Failed => format!("Failed{dismissed}: {failure}"),
        _ => run.summary.clone(),
    }
}

fn summary(lines: &[StoryLine], chains: &[StoryChain]) -> String {
    let undone = |line: &StoryLine| {
        let run = line.run.as_ref().filter(|run| line.needs_attention || run.status != RunStatus::Succeeded);
        let run = run.filter(|run| !run.only_watched)?;
        let down = chains.iter().find(|chain| chain.newest == run.id)?.destination.as_deref();
        let down =
            down.filter(|_| run.set_aside.is_some()).map(|it| format!(" {} was down.", Destination::label_of(it)));
        Some(match run.failure.as_ref().filter(|_| run.status == RunStatus::Failed) {
            Some(failure) => format!(
                "“{}” was not done.{} {}",
                run.workflow_name,
                down.unwrap_or_default(),
                words::sentence(&failure.message)
            ),
            None => words::sentence(&format!("“{}” is not done. {}", run.workflow_name, line.outcome)),
        })
    };
    // What waits for a person comes first, and then the latest.
    let mut undone: Vec<_> = lines.iter().filter_map(|line| Some((line.needs_attention, undone(line)?))).collect();
    undone.sort_by_key(|(needs_attention, _)| *needs_attention);
    let watched = lines.iter().filter(|line| line.run.as_ref().is_some_and(|run| run.only_watched)).count();
    match (undone.pop(), undone.len()) {
        (None, _) if chains.is_empty() => "No workflow has run for it.".to_owned(),
        (None, _) => match watched {
            0 => "Every workflow that ran for it is done.",
            _ if watched == chains.len() => "It was only watched, and nothing was sent.",
            _ => "Every workflow that ran for it is done, apart from those that only watched.",
        }
        .to_owned(),
        (Some((_, only)), 0) => only,
        (Some((_, first)), more) => {
            format!("{first} {} not done either.", words::count(more, "other is", "others are"))
        }
    }
}
