//! Saved connections and their secrets, which are in the clear only in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::RwLock;
use reprise_journal::{Journal, StoredConnection};
use reprise_model::{Connection, ConnectionSettings, ConnectionTest, Secret, words};
use reprise_steps::{Connections, Mask};
use serde_json::{Map, Value};

use crate::error::check_name;
use crate::keys::Sealer;
use crate::team::About;
use crate::{Engine, Error, Result, connection_kinds};

const OTHER_KEY: &str =
    "Its secrets were saved with another key. Start Reprise with that key, or enter the secrets again.";

pub(crate) struct Vault {
    sealer: Sealer,
    unlocked: RwLock<Arc<Unlocked>>,
    /// Held from reading a connection until the changed one is unlocked.
    changing: tokio::sync::Mutex<()>,
}

/// Every saved connection, as of one moment.
pub(crate) struct Unlocked {
    pub connections: Connections,
    pub mask: Arc<Mask>,
    hidden: Vec<Secret>,
    /// What templates read as `secrets`.
    pub secrets: Arc<Value>,
    listed: Vec<Connection>,
}

impl Vault {
    pub async fn open(sealer: Sealer, journal: &Journal) -> Result<Self> {
        let unlocked = unlock(&sealer, journal.connections().await?)?;
        Ok(Self { sealer, unlocked: RwLock::new(unlocked), changing: tokio::sync::Mutex::default() })
    }

    pub fn unlocked(&self) -> Arc<Unlocked> {
        self.unlocked.read().clone()
    }

    async fn reload(&self, journal: &Journal) -> Result<()> {
        let unlocked = unlock(&self.sealer, journal.connections().await?)?;
        *self.unlocked.write() = unlocked;
        Ok(())
    }
}

fn unlock(sealer: &Sealer, stored: Vec<StoredConnection>) -> Result<Arc<Unlocked>> {
    let (mut usable, mut listed, mut hidden, mut named) = (Vec::new(), Vec::new(), Vec::new(), Map::new());
    for StoredConnection { name, settings, sealed_secrets, updated_at } in stored {
        let secrets: Option<BTreeMap<String, Secret>> =
            sealer.unseal(&name, &sealed_secrets).and_then(|plain| serde_json::from_slice(&plain).ok());
        listed.push(Connection {
            name: name.clone(),
            settings: settings.clone(),
            stored_secrets: secrets.iter().flat_map(BTreeMap::keys).cloned().collect(),
            problem: secrets.is_none().then(|| OTHER_KEY.to_owned()),
            updated_at,
        });
        let Some(secrets) = secrets else { continue };
        let mut settings = settings;
        for (field, secret) in settings.secrets_mut() {
            *secret = secrets.get(field).cloned();
        }
        if let (ConnectionSettings::Secret(_), Some(value)) = (&settings, secrets.get("value")) {
            named.insert(name.clone(), value.expose().into());
        }
        hidden.extend(secrets.into_values());
        usable.push((name, settings));
    }
    let (connections, mask) = (usable.into_iter().collect(), mask_of(hidden.iter().map(Secret::expose))?);
    Ok(Arc::new(Unlocked { connections, mask, hidden, secrets: Arc::new(named.into()), listed }))
}

fn mask_of<'a>(secrets: impl Iterator<Item = &'a str>) -> Result<Arc<Mask>> {
    Mask::new(secrets).map(Arc::new).map_err(|error| Error::Unusable(format!("The secrets cannot be masked: {error}.")))
}

impl Unlocked {
    /// The mask, with the credentials that are typed into a workflow too.
    pub fn mask_with(&self, typed: &[String]) -> Result<Arc<Mask>> {
        if typed.is_empty() {
            return Ok(self.mask.clone());
        }
        mask_of(self.hidden.iter().map(Secret::expose).chain(typed.iter().map(String::as_str)))
    }

    /// The domains of the shops that can be used, sorted.
    pub fn shops(&self) -> Vec<String> {
        self.connections.shops().map(|it| it.shop.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl Engine {
    pub fn connections(&self) -> Vec<Connection> {
        self.vault.unlocked().listed.clone()
    }

    pub(crate) fn shops(&self) -> Vec<String> {
        self.vault.unlocked().shops()
    }

    /// Takes in what other engines have saved.
    pub async fn refresh_connections(&self) -> Result<()> {
        if !self.journal.is_shared() {
            return Ok(());
        }
        let (stored, unlocked) = (self.journal.connections().await?, self.vault.unlocked());
        let known = unlocked.listed.iter().map(|known| (&known.name, known.updated_at));
        if known.eq(stored.iter().map(|stored| (&stored.name, stored.updated_at))) {
            return Ok(());
        }
        let _changing = self.vault.changing.lock().await;
        self.vault.reload(&self.journal).await
    }

    pub async fn save_connection(&self, name: &str, settings: ConnectionSettings) -> Result<Connection> {
        check_name("a connection's name", name)?;
        let _changing = self.vault.changing.lock().await;
        let mut settings = self.completed(name, settings)?;
        let secrets: BTreeMap<_, _> =
            settings.secrets_mut().into_iter().filter_map(|(field, secret)| Some((field, secret.take()?))).collect();
        let plain = serde_json::to_vec(&secrets).map_err(|error| Error::Invalid(error.to_string()))?;
        let sealed_secrets = self.vault.sealer.seal(name, &plain)?;
        let stored = StoredConnection { name: name.to_owned(), settings, sealed_secrets, updated_at: self.clock.now() };
        self.journal.save_connection(stored).await?;
        self.vault.reload(&self.journal).await?;
        self.audit(format!("Saved the connection “{name}”"), About::Nothing).await;
        self.resend_alerts_through(name).await?;
        self.connections()
            .into_iter()
            .find(|saved| saved.name == name)
            .ok_or_else(|| Error::no_such("connection", name))
    }

    pub async fn delete_connection(&self, name: &str) -> Result<()> {
        let _changing = self.vault.changing.lock().await;
        if !self.journal.delete_connection(name).await? {
            return Err(Error::no_such("connection", name));
        }
        self.audit(format!("Deleted the connection “{name}”"), About::Nothing).await;
        self.vault.reload(&self.journal).await
    }

    pub async fn test_connection(&self, name: &str, settings: ConnectionSettings) -> Result<ConnectionTest> {
        let mut settings = self.completed(name, settings)?;
        let test = self.with_scopes(name, &settings, connection_kinds::test(&self.world, &settings).await).await?;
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
        let mut kept: BTreeMap<_, _> = saved.iter_mut().flat_map(ConnectionSettings::secrets_mut).collect();
        for (field, secret) in settings.secrets_mut() {
            *secret = match secret.take() {
                None => kept.get_mut(field).and_then(|kept| kept.take()),
                given => given.filter(|given| !given.expose().is_empty()),
            };
        }
        connection_kinds::check(&mut settings)
            .map_err(|error| Error::Invalid(words::sentence(&format!("At {}: {}", error.field, error.message))))?;
        Ok(settings)
    }
}
