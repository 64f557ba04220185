//! Finds in Shopify the orders of which no event has come, and says why none has.

use reprise_journal::{Feed, FeedTask, Reading, Since};
use reprise_shopify::feeds::{Record, Search};
use reprise_template::text_of;

use super::Feeds;
use crate::prelude::*;

const MOST_FOR_A_SHOP: usize = 5;
/// No order's number is so long, and no id shorter.
const DIGITS_OF_AN_ID: usize = 11;
const LONGEST_NUMBER: usize = 40;

/// The topics that Reprise gets from a shop, and since when.
type Topics = BTreeMap<String, Option<DateTime<Utc>>>;

impl Feeds {
    /// Asks the shops whose events Reprise gets by itself, for it gets none while their workflows are off.
    pub async fn missing_orders(&self, text: &str) -> Result<Vec<MissingOrder>> {
        let Some(search) = search_for(text.trim()) else { return Ok(Vec::new()) };
        let (feeds, days_kept) = (self.store.feeds().await?, self.catalog.retention().await?.days);
        let mut missing = Vec::new();
        for shop in self.feeds().await?.iter().filter(|shop| shop.events.is_some()) {
            let orders = self.orders_in(&shop.shop, &search).await.map_err(|failure| {
                let cause = words::sentence(&self.vault.unlocked().mask.line(&failure.message));
                Error::Conflict(format!("{} could not be asked. {cause}", shop.shop))
            })?;
            for order in orders.iter().rev().take(MOST_FOR_A_SHOP) {
                let (by_id, first) = (Some(text_of(&order.event["id"])), Paging::first(1));
                if !self
                    .history
                    .deliveries(&DeliveryFilter { q: by_id.clone(), outcome: None }, &first, Reading::Quick)
                    .await?
                    .items
                    .is_empty()
                {
                    continue;
                }
                let run = self.history.runs(&RunFilter { q: by_id, ..RunFilter::default() }, &first).await?.items.pop();
                let placed_at = text_of(&order.event["created_at"]).parse().unwrap_or(order.updated_at);
                let (reason, was_missed) = if self.clock.now() - placed_at > TimeDelta::days(days_kept.into()) {
                    let kept = words::count(days_kept, "day", "days");
                    (format!("It is older than the history, which is kept for {kept}."), false)
                } else {
                    why_not_heard(shop, &order_topics(&shop.shop, &feeds), placed_at)
                };
                missing.push(MissingOrder {
                    shop: shop.shop.clone(),
                    subject: format!("Order {}", text_of(&order.event["name"])),
                    placed_at,
                    reason,
                    needs_catching_up: was_missed && run.is_none(),
                    run: run.map(|run| run.id),
                });
            }
        }
        Ok(missing)
    }

    /// Someone is waiting, so it asks once, for one page.
    async fn orders_in(&self, shop: &str, search: &Search) -> Result<Vec<Record>, Failure> {
        let admin = self.shops.admin_of(shop)?;
        Ok(admin.records(search, None, &admin.facts().await?).await?.entries)
    }
}

/// Only text that names an order goes to Shopify, and none of it can be search syntax.
fn search_for(text: &str) -> Option<Search> {
    let number = text.trim_start_matches("gid://shopify/Order/").trim_start_matches('#');
    let is_plain = number.len() <= LONGEST_NUMBER && number.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    let query = match number {
        _ if address::is_whole(text) => format!("email:\"{text}\""),
        id if id.len() >= DIGITS_OF_AN_ID && id.parse::<u64>().is_ok() && is_plain => format!("id:{id}"),
        name if is_plain && name.contains(|it: char| it.is_ascii_digit()) => format!("name:\"{name}\""),
        _ => return None,
    };
    Some(Search::typed(RecordKind::Orders, &query))
}

fn order_topics(shop: &str, feeds: &[Feed]) -> Topics {
    let mut topics = BTreeMap::new();
    for feed in feeds.iter().filter(|feed| feed.shop == shop) {
        match &feed.state.task {
            FeedTask::Subscribe(subscribing) => topics.extend(subscribing.topics.clone()),
            FeedTask::Watch(_) => {}
            FeedTask::Poll(poll) if poll.is_a_sweep => {}
            FeedTask::Poll(poll) => {
                for (topic, Since::ByOurClock(since) | Since::ByShopClock(since)) in &poll.topics {
                    topics.insert(topic.clone(), Some(*since));
                }
            }
        }
    }
    topics.retain(|topic, _| RecordKind::of_topic(topic) == Some(RecordKind::Orders));
    topics
}

/// And whether it was missed for good, rather than still to come.
fn why_not_heard(shop: &ShopFeed, topics: &Topics, placed_at: DateTime<Utc>) -> (String, bool) {
    let names = words::list(&topics.keys().cloned().collect::<Vec<_>>());
    if topics.is_empty() {
        return ("No workflow for orders is on, so Reprise does not ask Shopify for them.".to_owned(), true);
    }
    if topics.values().all(|since| since.is_some_and(|since| placed_at < since)) {
        let reason = format!(
            "It was placed before Reprise began to ask for {names}, which it does only while a workflow for that is on."
        );
        // Its payment, or any other later event, may still come.
        return (reason, topics.keys().eq(["orders/create"]));
    }
    let waiting = format!("Reprise is waiting for {names}, and has not heard of that for this order yet.");
    (shop.problems.first().map_or(waiting, |problem| problem.message.clone()), false)
}
