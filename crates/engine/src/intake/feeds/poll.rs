//! Reads what has changed in a shop since the cursor. Every time here is Shopify's, as a laptop's may be wrong.

use reprise_journal::{FeedTask, Mark, NewEvent, Poll, Since};
use reprise_shopify::feeds::{Admin, POLLED_TOPICS, Record, Search};

use super::turn::{Outcome, Turn};
use super::{OVERLAP, mark_of};
use crate::base::Source;
use crate::prelude::*;

/// Shopify's times are whole seconds, and two clocks cannot be compared more closely than an answer takes.
const BLUR: TimeDelta = TimeDelta::seconds(5);

impl Turn<'_> {
    pub async fn poll(&mut self, admin: &Admin<'_>, mut poll: Poll) -> Outcome {
        let feeds = self.feeds;
        let shop = feeds.shops.read_patiently(|| admin.facts()).await?;
        let our_time = feeds.clock.now();
        let began = shop.now.unwrap_or(our_time);
        let mut cursor = poll.cursor.unwrap_or(began);
        for since in poll.topics.values_mut() {
            if let Since::ByOurClock(ours) = *since {
                let start = began - (our_time - ours).max(TimeDelta::zero()) - BLUR;
                (*since, cursor) = (Since::ByShopClock(start), cursor.min(start));
            }
        }

        let (search, settled) = (Search::changed_since(poll.kind, cursor), began - OVERLAP);
        let mut after = None;
        loop {
            let page = feeds.shops.read_patiently(|| admin.records(&search, after.as_deref(), &shop)).await?;
            let mut events = Vec::new();
            for record in &page.entries {
                events.extend(self.events_of(record, &poll, began)?);
                // A record that has just changed may still be listed at its old place, ahead of unread ones.
                if record.updated_at <= settled || page.next.is_none() {
                    cursor = cursor.max(record.updated_at.min(settled));
                }
            }
            poll.cursor = Some(cursor);
            let task = FeedTask::Poll(poll.clone());
            if !page.entries.is_empty() || task != self.feed.state.task {
                self.commit(task, events, None).await?;
            }
            after = page.next;
            if after.is_none() {
                return Ok(());
            }
        }
    }

    /// The journal drops those that it has heard of.
    fn events_of(&self, record: &Record, poll: &Poll, began: DateTime<Utc>) -> Result<Vec<(NewEvent, Mark)>> {
        let (shop, mut events) = (&self.feed.shop, Vec::new());
        for topic in &POLLED_TOPICS {
            let Some(Since::ByShopClock(since)) = poll.topics.get(topic.name) else { continue };
            // A second change within the same second would have the same version, so the next poll takes it.
            let is_over = !topic.repeats || record.updated_at < began - BLUR;
            let is_wanted = is_over && topic.happened_to(record).is_some_and(|time| time >= *since);
            let Some(mark) = mark_of(shop, topic.name, &record.event).filter(|_| is_wanted) else { continue };
            let received_at = self.feeds.clock.now();
            let source = Source { shop: Some(shop.clone()), topic: Some(topic.name.to_owned()), received_at };
            events.push((NewEvent::new(source.event(&record.event, record.event.to_string().into())?)?, mark));
        }
        Ok(events)
    }
}
