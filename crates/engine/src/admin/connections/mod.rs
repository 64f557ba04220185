//! Saving, testing and deleting connections.

pub(super) mod kinds;
mod scopes;
mod sign_in;

use reprise_journal::{CatalogReader, ConnectionStore, LedgerStore, StoredConnection};
use reprise_steps::{Mask, World};

use crate::base::{About, Actor, Base, Clock, Shops, Vault, Versions};
use crate::error::check_name;
use crate::intake::Feeds;
use crate::prelude::*;
use crate::recover::Alerts;

/// The only part that changes a connection.
pub struct SavedConnections {
    store: ConnectionStore,
    ledger: LedgerStore,
    catalog: CatalogReader,
    feeds: Feeds,
    alerts: Alerts,
    world: Arc<World>,
    shops: Arc<Shops>,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    clock: Clock,
    actor: Actor,
}

impl SavedConnections {
    pub(crate) fn new(base: &Base, feeds: Feeds, alerts: Alerts, actor: Actor) -> Self {
        let Base { journal, world, shops, versions, vault, clock, .. } = base.clone();
        Self {
            store: journal.connections,
            ledger: journal.ledger,
            catalog: journal.catalog,
            feeds,
            alerts,
            world,
            shops,
            versions,
            vault,
            clock,
            actor,
        }
    }

    pub fn list(&self) -> Vec<Connection> {
        self.vault.connections()
    }

    pub async fn save_connection(&self, name: &str, settings: ConnectionSettings) -> Result<Connection> {
        check_name("a connection's name", name)?;
        let _changing = self.vault.changing.lock().await;
        self.save(name, settings, format!("Saved the connection “{name}”")).await
    }

    /// For whoever holds `changing`.
    async fn save(&self, name: &str, settings: ConnectionSettings, what: String) -> Result<Connection> {
        let (mut settings, sign_in) = (self.completed(name, settings)?, self.sign_in_of(name));
        let secrets: BTreeMap<_, _> =
            settings.secrets_mut().into_iter().filter_map(|(field, secret)| Some((field, secret.take()?))).collect();
        let plain = serde_json::to_vec(&secrets).map_err(|error| Error::Invalid(error.to_string()))?;
        let sealed_secrets = self.vault.sealer.seal(name, &plain)?;
        let stored = StoredConnection { name: name.to_owned(), settings, sealed_secrets, updated_at: self.clock.now() };
        self.store.save_connection(stored).await?;
        self.vault.reload().await?;
        self.forget_if_unused(sign_in).await?;
        self.actor.audit(what, About::Nothing).await;
        self.alerts.resend_alerts_through(name).await?;
        self.vault
            .connections()
            .into_iter()
            .find(|saved| saved.name == name)
            .ok_or_else(|| Error::no_such("connection", name))
    }

    pub async fn delete_connection(&self, name: &str) -> Result<()> {
        let _changing = self.vault.changing.lock().await;
        let sign_in = self.sign_in_of(name);
        if !self.store.delete_connection(name).await? {
            return Err(Error::no_such("connection", name));
        }
        self.actor.audit(format!("Deleted the connection “{name}”"), About::Nothing).await;
        self.vault.reload().await?;
        self.forget_if_unused(sign_in).await
    }

    pub async fn test_connection(&self, name: &str, settings: ConnectionSettings) -> Result<ConnectionTest> {
        let mut settings = self.completed(name, settings)?;
        let test = self.with_scopes(name, &settings, kinds::test(&self.world, &settings).await).await?;
        let secrets = settings.secrets_mut();
        let mask = Mask::new(secrets.iter().filter_map(|(_, secret)| secret.as_ref().map(Secret::expose)));
        let masked = |text: &String| mask.as_ref().map(|mask| mask.line(text)).unwrap_or_default();
        let [problems, warnings] = [&test.problems, &test.warnings].map(|list| list.iter().map(masked).collect());
        Ok(ConnectionTest { message: masked(&test.message), problems, warnings, ..test })
    }

    /// Fills in the secrets that were left null, and checks the result. Stored secrets never follow a
    /// connection to a new address, which would be a way to read them.
    fn completed(&self, name: &str, mut settings: ConnectionSettings) -> Result<ConnectionSettings> {
        let unlocked = self.vault.unlocked();
        let same_place = |saved: &&ConnectionSettings| {
            std::mem::discriminant(*saved) == std::mem::discriminant(&settings) && saved.address() == settings.address()
        };
        let mut saved = unlocked.connections.get(name).ok().filter(same_place).cloned();
        let signs_in = |settings: &ConnectionSettings| {
            settings.oauth().map(|login| (login.client_id, login.authorize_url.is_some()))
        };
        let is_same_sign_in = saved.as_ref().is_some_and(|saved| signs_in(saved) == signs_in(&settings));
        let mut kept: BTreeMap<_, _> = saved.iter_mut().flat_map(ConnectionSettings::secrets_mut).collect();
        kept.retain(|field, _| *field != "refresh_token" || is_same_sign_in);
        for (field, secret) in settings.secrets_mut() {
            *secret = match secret.take() {
                None => kept.get_mut(field).and_then(|kept| kept.take()),
                given => given.filter(|given| !given.expose().is_empty()),
            };
        }
        kinds::check(&mut settings)
            .map_err(|error| Error::Invalid(words::sentence(&format!("At {}: {}", error.field, error.message))))?;
        Ok(settings)
    }

    pub async fn connection_uses(&self, name: &str) -> Result<ConnectionUses> {
        let connection = self.vault.connections().into_iter().find(|saved| saved.name == name);
        let connection = connection.ok_or_else(|| Error::no_such("connection", name))?;
        let is_shop = matches!(connection.settings, ConnectionSettings::Shopify(_));
        let mut workflows = Vec::new();
        for version in self.versions.unarchived().await? {
            let workflow = &version.workflow;
            if workflow.names_connection(name) || (is_shop && workflow.takes_any_shop()) {
                workflows.push(UsingWorkflow { id: version.id.clone(), name: workflow.name.clone() });
            }
        }
        let alerts = self.catalog.alert_settings().await?.go_through(name);
        Ok(ConnectionUses { workflows, alerts })
    }
}
