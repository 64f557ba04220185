//! Gets shops' events: `plan` says which feeds there should be, and each then takes its turns at `poll` or at
//! `subscribe`. Turns may overlap, on one engine or on several. The first to commit goes on, and the other stops.

mod plan;
mod poll;
mod status;
mod subscribe;
mod turn;

use std::time::Duration;

use chrono::TimeDelta;
use reprise_journal::{Feed, Mark, Notice};
use reprise_model::{Class, ConnectionSettings, Failure, ShopifyConnection, words};
use reprise_shopify::feeds::{Admin, PolledTopic};
use serde_json::Value;

use crate::background::NextLook;
use crate::{Engine, Result};
use plan::{Change, FedShop};

/// Between polls, and after any turn that failed.
const INTERVAL: TimeDelta = TimeDelta::minutes(1);
const SUBSCRIPTION_INTERVAL: TimeDelta = TimeDelta::minutes(10);
/// How late a change may show in Shopify's search and still be found.
const OVERLAP: TimeDelta = TimeDelta::minutes(5);
/// A laptop that wakes before its network does is no cause for an alert.
const FAILED_TURNS_BEFORE_ALERT: u32 = 5;
/// The first try again is at once, as all that it may need is a new token.
const WAITS: [Duration; 2] = [Duration::ZERO, Duration::from_secs(1)];
const LONGEST_NAMED_WAIT: Duration = Duration::from_secs(20);
/// A search runs every record that it finds, so all advice to catch up with one ends in this.
pub(crate) const CATCH_UP_WARNING: &str = "Leave out whatever Deliveries lists, or it runs twice. With webhooks, first \
    wait four hours, in which Shopify may still send some.";

impl Engine {
    pub(crate) async fn tend_feeds(self) -> Result<NextLook> {
        // Read first, so that a change that is planned from older settings fails its guard.
        let feeds = self.journal.feeds().await?;
        let stored = self.journal.connections().await?;
        let shops = FedShop::among(stored.iter().map(|it| (&it.name, &it.settings, it.updated_at)));
        if feeds.is_empty() && shops.iter().all(|shop| shop.settings.events.is_none()) {
            return Ok(None);
        }
        let now = self.clock.now();
        let changes = plan::changes(&feeds, &shops, &self.journal.wanted_topics().await?, now);
        if !changes.is_empty() {
            return self.change_feeds(&feeds, changes).await.map(|()| Some(now));
        }
        if let Some(feed) = feeds.iter().find(|feed| needs_telling(feed, &feeds)) {
            return self.tell_of_trouble(feed.clone()).await.map(|()| Some(now));
        }
        for feed in &feeds {
            // No turn is ever put off for so long, unless the clock has been set back.
            let is_due = feed.due_at <= now || feed.due_at > now + SUBSCRIPTION_INTERVAL * 2;
            if is_due && self.journal.take_turn(feed, now + INTERVAL).await? {
                let turn = self.clone().take_turn(feed.clone());
                self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(turn));
            }
        }
        Ok(feeds.iter().map(|feed| feed.due_at).min())
    }

    async fn change_feeds(&self, feeds: &[Feed], changes: Vec<Change>) -> Result<()> {
        for change in changes {
            let alert = match change.abandons(feeds, self.clock.now()) {
                Some((feed, topics)) => {
                    let why = format!("Polling for {} was behind when it was stopped.", words::list(&topics));
                    Some(self.notice_of_gap(&feed.shop, &why).await?)
                }
                None => None,
            };
            let is_made = match change {
                Change::Save(feed) => self.journal.save_feed(feed, Vec::new(), alert).await?.is_some(),
                Change::Remove(feed) => self.journal.remove_feed(&feed, alert).await?,
            };
            if !is_made {
                break;
            }
        }
        Ok(())
    }

    async fn notice_of_gap(&self, shop: &str, why: &str) -> Result<Notice> {
        let body = format!(
            "{why} To catch up, look under Deliveries for the last event that came, and run the workflow over a Shopify \
             search for what followed it. {CATCH_UP_WARNING}"
        );
        self.notice(format!("Events from {shop} may have been missed"), body).await
    }

    async fn tell_of_trouble(&self, mut feed: Feed) -> Result<()> {
        let Some(trouble) = &mut feed.state.trouble else { return Ok(()) };
        trouble.is_told = true;
        let body = format!("{} Reprise keeps trying.", status::problem(&feed.state.task, &trouble.message));
        let alert = self.notice(format!("Events from {} may not be arriving", feed.shop), body).await?;
        self.journal.save_feed(feed, Vec::new(), Some(alert)).await?;
        Ok(())
    }

    /// The Admin API, by the connection that stands for this shop.
    pub(crate) fn admin_of(&self, shop: &str) -> std::result::Result<Admin<'_>, Failure> {
        let (listed, unlocked) = (self.connections(), self.vault.unlocked());
        let gone = || Failure::permanent(format!("The shop “{shop}” is not connected."));
        let name = FedShop::listed(&listed).into_iter().find(|fed| fed.settings.shop == shop).ok_or_else(gone)?.name;
        if let Some(problem) = listed.iter().find(|it| it.name == name).and_then(|it| it.problem.as_ref()) {
            return Err(Failure::permanent(format!("The connection “{name}” cannot be used. {problem}")));
        }
        Admin::new(&self.world, shopify(unlocked.connections.get(name)?).ok_or_else(gone)?)
    }

    /// Reading is always safe to repeat.
    pub(crate) async fn read_patiently<T, F>(&self, read: impl Fn() -> F) -> std::result::Result<T, Failure>
    where
        F: Future<Output = std::result::Result<T, Failure>>,
    {
        for wait in WAITS {
            match read().await {
                Err(failure) if failure.class != Class::Permanent && failure.named_wait <= Some(LONGEST_NAMED_WAIT) => {
                    self.clock.sleep(failure.named_wait.unwrap_or(wait)).await;
                }
                outcome => return outcome,
            }
        }
        read().await
    }
}

/// What a webhook and a polled event of the same happening have in common.
pub(crate) fn mark_of(shop: &str, topic: &str, event: &Value) -> Option<Mark> {
    Some(Mark::new(shop, topic, PolledTopic::named(topic)?.identify(event)?))
}

fn shopify(settings: &ConnectionSettings) -> Option<&ShopifyConnection> {
    if let ConnectionSettings::Shopify(shop) = settings { Some(shop) } else { None }
}

/// One outage is one alert, however many of a shop's feeds it stops.
fn needs_telling(feed: &Feed, feeds: &[Feed]) -> bool {
    feed.state.trouble.as_ref().is_some_and(|trouble| {
        let mut troubles = feeds.iter().filter(|other| other.shop == feed.shop).flat_map(|other| &other.state.trouble);
        trouble.turns >= FAILED_TURNS_BEFORE_ALERT
            && !troubles.any(|other| other.is_told && other.message == trouble.message)
    })
}
