//! The events that a draft is tried on: stored ones, or the records that a search finds.

use std::collections::VecDeque;

use reprise_journal::{Event, FirstRun, PastEvent, Period};
use reprise_shopify::feeds::{Admin, PolledTopic, Search, ShopFacts};
use reprise_shopify::records::plain_id;
use reprise_workflow::{Hook, Trigger};
use serde::{Deserialize, Serialize};

use super::*;
use crate::base::Source;

pub(super) struct Candidate {
    /// A stored event's id, or a record's.
    pub id: String,
    pub stored_as: Option<Uuid>,
    pub event: Event,
    pub run: Option<FirstRun>,
}

/// Where the next part begins.
#[derive(Serialize, Deserialize)]
enum Cursor {
    Stored { newest: Uuid, next: Uuid },
    Found { page: Option<String>, taken: usize },
}

pub(super) struct Events<'a> {
    backtests: &'a Backtests,
    pub planned: u32,
    left: u32,
    supply: Supply<'a>,
}

enum Supply<'a> {
    Stored { newest: Uuid, ids: VecDeque<Uuid> },
    Found(Box<Searching<'a>>),
}

struct Searching<'a> {
    admin: Admin<'a>,
    facts: ShopFacts,
    search: Search,
    source: Source,
    /// The cursor of the page at hand, and of the one after it.
    page: Option<String>,
    next_page: Option<String>,
    records: Vec<Value>,
    taken: usize,
}

impl<'a> Events<'a> {
    pub async fn of(
        backtests: &'a Backtests,
        draft: &Version,
        request: &BacktestRequest,
        so_far: &Backtest,
        most: u32,
    ) -> Result<Self> {
        let foreign = || Error::Invalid("“so_far” is not from this backtest. Start again without it.".to_owned());
        let cursor = so_far.next.as_deref().map(serde_json::from_str).transpose().map_err(|_| foreign())?;
        let (planned, supply) = match (&request.search, cursor) {
            (Some(_), _) if request.since.is_some() => {
                return Err(Error::Invalid("A backtest takes “since” or “search”, not both.".to_owned()));
            }
            (Some(search), None) => (most, Searching::begin(backtests, draft, search, None, 0).await?),
            (Some(search), Some(Cursor::Found { page, taken })) => {
                (most, Searching::begin(backtests, draft, search, page, taken).await?)
            }
            (None, None) => stored(backtests, draft, request, most, [Uuid::max(); 2]).await?,
            (None, Some(Cursor::Stored { newest, next })) => {
                stored(backtests, draft, request, most, [newest, next]).await?
            }
            _ => return Err(foreign()),
        };
        Ok(Self { backtests, planned, left: most.saturating_sub(so_far.total), supply })
    }

    pub async fn one(backtests: &Backtests, draft: &Version, request: &SidesRequest) -> Result<Candidate> {
        let gone =
            || Error::NotFound(format!("The event “{}” is no longer there.", words::shorten(&request.event, 80)));
        let supply = match &request.search {
            None => Supply::Stored { newest: Uuid::max(), ids: [request.event.parse().map_err(|_| gone())?].into() },
            Some(search) => {
                let query = format!("id:{}", request.event.parse::<u64>().map_err(|_| gone())?);
                Searching::begin(backtests, draft, &BacktestSearch { query, ..search.clone() }, None, 0).await?
            }
        };
        let found = Events { backtests, planned: 1, left: 1, supply }.next(draft).await?;
        found.filter(|found| found.id == request.event).ok_or_else(gone)
    }

    pub async fn next(&mut self, draft: &Version) -> Result<Option<Candidate>> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        match &mut self.supply {
            Supply::Found(searching) => searching.next(self.backtests).await,
            Supply::Stored { ids, .. } => {
                while let Some(id) = ids.pop_front() {
                    if let Some(PastEvent { event, run }) = self.backtests.rows.past_event(&draft.id, id).await? {
                        return Ok(Some(Candidate { id: id.to_string(), stored_as: Some(id), event, run }));
                    }
                }
                Ok(None)
            }
        }
    }

    /// `None` when all have been handed out.
    pub fn cursor(&self) -> Option<String> {
        let cursor = match &self.supply {
            _ if self.left == 0 => return None,
            Supply::Stored { newest, ids } => Cursor::Stored { newest: *newest, next: *ids.front()? },
            Supply::Found(it) if it.taken < it.records.len() => {
                Cursor::Found { page: it.page.clone(), taken: it.taken }
            }
            Supply::Found(it) => Cursor::Found { page: Some(it.next_page.clone()?), taken: 0 },
        };
        Some(json!(cursor).to_string())
    }
}

async fn stored<'a>(
    backtests: &Backtests,
    draft: &Version,
    request: &BacktestRequest,
    most: u32,
    [newest, next]: [Uuid; 2],
) -> Result<(u32, Supply<'a>)> {
    let webhooks = draft.workflow.triggers().filter_map(Trigger::webhook_topic).map(str::to_owned);
    let topics: Vec<_> = webhooks.chain(draft.workflow.hook().map(|_| Hook::topic(&draft.id))).collect();
    let period = Period { newest, since: request.since.unwrap_or_default(), most };
    let all = backtests.rows.events_to_try(&draft.id, &topics, &period).await?;
    let (planned, newest) = (all.len() as u32, all.first().copied().unwrap_or(newest));
    Ok((planned, Supply::Stored { newest, ids: all.into_iter().filter(|id| *id <= next).collect() }))
}

/// The kind of record that can stand for the draft's event, with that event's topic.
pub(super) fn searchable(draft: &Version) -> Option<(RecordKind, String)> {
    draft.workflow.triggers().filter(|trigger| trigger.change().is_none()).find_map(|trigger| {
        let topic = trigger.topic()?;
        let kind = RecordKind::of_topic(&topic)?;
        let is_the_record = |topic| PolledTopic::named(topic).is_some_and(|polled| polled.kind == kind.into());
        trigger.webhook_topic().is_none_or(is_the_record).then_some((kind, topic))
    })
}

impl<'a> Searching<'a> {
    async fn begin(
        backtests: &'a Backtests,
        draft: &Version,
        asked: &BacktestSearch,
        page: Option<String>,
        taken: usize,
    ) -> Result<Supply<'a>> {
        let Backtests { shops, vault, clock, .. } = backtests;
        let (kind, topic) = searchable(draft).ok_or_else(|| {
            Error::Invalid("Only a workflow about orders, customers or products can be tried on a search.".to_owned())
        })?;
        let search = Search::newest(kind, crate::base::checked_search(&asked.query)?);
        let shop = asked.shop.as_ref().map_or_else(|| vault.only_shop(), |shop| Ok(shop.trim().to_lowercase()))?;
        let admin = shops.admin_of(&shop).map_err(|it| shops.unread(it))?;
        let facts = shops.read_patiently(|| admin.facts()).await.map_err(|it| shops.unread(it))?;
        let source = Source { shop: Some(shop), topic: Some(topic), received_at: clock.now() };
        let mut searching =
            Self { admin, facts, search, source, page: None, next_page: page, records: Vec::new(), taken: 0 };
        searching.turn_the_page(backtests).await?;
        Ok(Supply::Found(Box::new(Self { taken, ..searching })))
    }

    async fn turn_the_page(&mut self, Backtests { shops, .. }: &Backtests) -> Result<()> {
        self.page = self.next_page.take();
        let page = shops.read_patiently(|| self.admin.records(&self.search, self.page.as_deref(), &self.facts)).await;
        let page = page.map_err(|it| shops.unread(it))?;
        (self.records, self.next_page, self.taken) =
            (page.entries.into_iter().map(|it| it.event).collect(), page.next, 0);
        Ok(())
    }

    async fn next(&mut self, backtests: &Backtests) -> Result<Option<Candidate>> {
        while self.taken >= self.records.len() && self.next_page.is_some() {
            self.turn_the_page(backtests).await?;
        }
        let Some(record) = self.records.get(self.taken) else { return Ok(None) };
        self.taken += 1;
        let event = self.source.event(record, record.to_string().into())?;
        Ok(Some(Candidate { id: plain_id(&record["id"]), stored_as: None, event, run: None }))
    }
}
