//! Reading from the connected shops, outside any run.

use reprise_shopify::Shop;
use reprise_shopify::feeds::{Admin, PolledTopic, Search};
use reprise_shopify::schema::{Keepsake, Kept};
use reprise_steps::World;
use reprise_workflow::{ChangeTrigger, Knowledge, Trigger};

use super::clock::Clock;
use super::vault::Vault;
use crate::prelude::*;

/// A person is waiting for the editor to open.
const PATIENCE_FOR_A_ZONE: Duration = Duration::from_secs(5);
const LONGEST_SEARCH: usize = 2_000;
const MOST_RECENT: usize = 3;
const PATIENCE_FOR_A_SCHEMA: Duration = Duration::from_secs(15);
/// The first try again is at once, as all that it may need is a new token.
const WAITS: [Duration; 2] = [Duration::ZERO, Duration::from_secs(1)];
const LONGEST_NAMED_WAIT: Duration = Duration::from_secs(20);

/// A shop, by the connection whose setting counts.
pub(crate) struct FedShop<'a> {
    pub name: &'a str,
    pub settings: &'a ShopifyConnection,
    pub saved_at: DateTime<Utc>,
    /// Not so a connection that only checks the signatures of webhooks.
    pub can_be_asked: bool,
}

impl<'a> FedShop<'a> {
    /// Of several connections to one shop, the first by name that says how events arrive, or else the first.
    pub fn listed(connections: &'a [Connection]) -> Vec<Self> {
        let fed = |saved: &'a Connection| {
            let settings = shopify(&saved.settings)?;
            // Secrets that cannot be unlocked for now may well hold a token.
            let has_a_token = saved.problem.is_some() || saved.stored_secrets.iter().any(|name| name == "access_token");
            let can_be_asked = has_a_token || settings.client_id.is_some();
            Some(Self { name: &saved.name, settings, saved_at: saved.updated_at, can_be_asked })
        };
        let mut shops: Vec<_> = connections.iter().filter_map(fed).collect();
        shops.sort_by_key(|shop| (&shop.settings.shop, shop.settings.events.is_none(), shop.name));
        shops.dedup_by_key(|shop| &shop.settings.shop);
        shops
    }

    /// Those of the listeners that count in this shop.
    pub fn heeded<'l>(&self, all: impl IntoIterator<Item = &'l Listener>) -> impl Iterator<Item = &'l Listener> {
        let is_polled = self.settings.events == Some(EventSource::Polling);
        all.into_iter().filter(move |listener| is_polled || !listener.only_if_polled)
    }
}

pub(crate) struct Shops {
    world: Arc<World>,
    vault: Arc<Vault>,
    clock: Clock,
}

impl Shops {
    pub fn new(world: Arc<World>, vault: Arc<Vault>, clock: Clock) -> Self {
        Self { world, vault, clock }
    }

    /// That of the first shop or, if it does not say, of this computer.
    pub async fn time_zone(&self) -> String {
        let of_shop =
            async { Some(self.admin_of(self.vault.shops().first()?).ok()?.facts().await.ok()?.zone.name().to_owned()) };
        let of_shop = tokio::time::timeout(PATIENCE_FOR_A_ZONE, of_shop).await.ok().flatten();
        of_shop.or_else(|| iana_time_zone::get_timezone().ok()).unwrap_or_else(|| "UTC".to_owned())
    }

    /// The first shop's newest records, as this trigger's events. None if it cannot say at once.
    pub async fn recent_events(&self, trigger: &Trigger) -> Vec<(String, Value)> {
        let of_shop = async {
            let (shop, kind) = (self.vault.shops().into_iter().next()?, RecordKind::of_topic(&trigger.topic()?)?);
            trigger
                .webhook_topic()
                .is_none_or(|it| PolledTopic::named(it).is_some_and(|it| it.kind == kind.into()))
                .then_some(())?;
            let admin = self.admin_of(&shop).ok()?;
            let records =
                admin.records(&Search::newest(kind, ""), None, &admin.facts().await.ok()?).await.ok()?.entries;
            let as_event = |record: Value| match trigger.change().map(ChangeTrigger::example) {
                Some(Value::Object(example)) => example
                    .into_iter()
                    .map(|(name, value)| (name.clone(), record.get(name).cloned().unwrap_or(value)))
                    .collect(),
                _ => record,
            };
            Some(records.into_iter().take(MOST_RECENT).map(|record| (shop.clone(), as_event(record.event))).collect())
        };
        tokio::time::timeout(PATIENCE_FOR_A_ZONE, of_shop).await.ok().flatten().unwrap_or_default()
    }

    /// The named shop, or else any: for the editor, one schema is as good as another.
    pub fn for_the_editor(&self, domain: Option<&str>) -> Result<Shop, Failure> {
        let connections = &self.vault.unlocked().connections;
        Shop::among(connections, None, domain.or(connections.shops().next().map(|first| first.shop.as_str())))
    }

    pub async fn knowledge(&self, domain: Option<&str>) -> Result<Knowledge, Failure> {
        let shop = self.for_the_editor(domain)?;
        let schema = self.kept(&shop, PATIENCE_FOR_A_SCHEMA).await?;
        Ok(Knowledge { schema, definitions: self.kept(&shop, PATIENCE_FOR_A_ZONE).await.unwrap_or_default() })
    }

    /// It waits only if nothing is kept yet. Reading goes on when patience has run out, and serves the next to ask.
    async fn kept<T: Keepsake>(&self, shop: &Shop, patience: Duration) -> Result<Arc<T>, Failure> {
        let kept = Kept::<T>::of(&self.world, shop);
        let read = || {
            let (world, shop) = (self.world.clone(), shop.clone());
            tokio::spawn(async move { Kept::<T>::of(&world, &shop).get().await })
        };
        if let Some(at_hand) = kept.at_hand() {
            kept.is_due().then(read);
            return Ok(at_hand);
        }
        let slow = || Failure::unknown("Shopify is slow to say which fields it has. Try again in a moment.");
        tokio::time::timeout(patience, read()).await.map_err(|_| slow())?.map_err(|_| slow())?
    }

    /// The Admin API, by the connection that stands for this shop.
    pub fn admin_of(&self, shop: &str) -> Result<Admin<'_>, Failure> {
        let (listed, unlocked) = (self.vault.connections(), self.vault.unlocked());
        let gone = || Failure::permanent(format!("The shop “{shop}” is not connected."));
        let name = FedShop::listed(&listed).into_iter().find(|fed| fed.settings.shop == shop).ok_or_else(gone)?.name;
        if let Some(problem) = listed.iter().find(|it| it.name == name).and_then(|it| it.problem.as_ref()) {
            return Err(Failure::permanent(format!("The connection “{name}” cannot be used. {problem}")));
        }
        Admin::new(&self.world, shopify(unlocked.connections.get(name)?).ok_or_else(gone)?)
    }

    /// Reading is always safe to repeat.
    pub async fn read_patiently<T, F>(&self, read: impl Fn() -> F) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, Failure>>,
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

    /// For the person who asked for the read.
    pub fn unread(&self, failure: Failure) -> Error {
        Error::Conflict(words::sentence(&self.vault.unlocked().mask.line(&failure.message)))
    }
}

/// A search as a person typed it.
pub(crate) fn checked_search(query: &str) -> Result<&str> {
    if query.chars().count() > LONGEST_SEARCH {
        return Err(Error::Invalid("At query: a search can be at most 2,000 characters long.".to_owned()));
    }
    Ok(query.trim())
}

fn shopify(settings: &ConnectionSettings) -> Option<&ShopifyConnection> {
    if let ConnectionSettings::Shopify(shop) = settings { Some(shop) } else { None }
}
