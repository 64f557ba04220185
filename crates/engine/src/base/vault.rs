//! Saved connections and their secrets, which are in the clear only in memory.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use parking_lot::RwLock;
use reprise_journal::{CatalogReader, StoredConnection};
use reprise_steps::{Connections, Mask};

use super::keys::Sealer;
use crate::prelude::*;

const OTHER_KEY: &str =
    "Its secrets were saved with another key. Start Reprise with that key, or enter the secrets again.";

pub(crate) struct Vault {
    catalog: CatalogReader,
    /// Whether other engines may save connections too.
    is_shared: bool,
    pub sealer: Sealer,
    unlocked: RwLock<Arc<Unlocked>>,
    /// How many looks at the journal have begun, and the number of the last that is through.
    looks: (AtomicU64, tokio::sync::Mutex<u64>),
    /// Held from reading a connection until the changed one is unlocked.
    pub changing: tokio::sync::Mutex<()>,
}

impl Vault {
    pub async fn open(sealer: Sealer, catalog: CatalogReader, is_shared: bool) -> Result<Self> {
        let unlocked = RwLock::new(unlock(&sealer, catalog.connections().await?)?);
        Ok(Self {
            catalog,
            is_shared,
            sealer,
            unlocked,
            looks: Default::default(),
            changing: tokio::sync::Mutex::default(),
        })
    }

    pub fn unlocked(&self) -> Arc<Unlocked> {
        self.unlocked.read().clone()
    }

    pub async fn reload(&self) -> Result<()> {
        *self.unlocked.write() = unlock(&self.sealer, self.catalog.connections().await?)?;
        Ok(())
    }

    pub fn connections(&self) -> Vec<Connection> {
        self.unlocked().listed.clone()
    }

    pub fn shops(&self) -> Vec<String> {
        self.unlocked().shops()
    }

    /// A change is announced at its commit, a moment before it is unlocked here. Whoever has heard of it must see it.
    pub async fn catch_up(&self) -> Result<()> {
        if !self.is_shared {
            drop(self.changing.lock().await);
        }
        self.refresh().await
    }

    /// Takes in what other engines have saved. Those who ask during one look share the next.
    pub async fn refresh(&self) -> Result<()> {
        if !self.is_shared {
            return Ok(());
        }
        let ((begun, last), before) = (&self.looks, self.looks.0.load(SeqCst));
        let mut last = last.lock().await;
        if *last <= before {
            let number = begun.fetch_add(1, SeqCst) + 1;
            self.reload_if_changed().await?;
            *last = number;
        }
        Ok(())
    }

    async fn reload_if_changed(&self) -> Result<()> {
        let (stored, unlocked) = (self.catalog.connections().await?, self.unlocked());
        let known = unlocked.listed.iter().map(|known| (&known.name, known.updated_at));
        if known.eq(stored.iter().map(|stored| (&stored.name, stored.updated_at))) {
            return Ok(());
        }
        let _changing = self.changing.lock().await;
        self.reload().await
    }

    pub fn only_shop(&self) -> Result<String> {
        let shops = self.shops();
        match shops.as_slice() {
            [only] => Ok(only.clone()),
            [] => Err(Error::Conflict("No shop is connected. Add one under Connections.".to_owned())),
            _ => Err(Error::Invalid(format!("Name the shop. Connected are {}.", words::list(&shops)))),
        }
    }

    /// What was stored may be older than the knowledge that something in it is a credential.
    pub fn hide_credentials(&self, sent: &mut Option<Exhibit>) {
        if let Some(sent) = sent {
            *sent = Exhibit { body: sent.body.take(), ..self.unlocked().mask.exhibit(sent) };
        }
    }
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

impl Unlocked {
    /// The mask, with the credentials that are typed into a workflow too.
    pub fn mask_with(&self, typed: &[String]) -> Result<Arc<Mask>> {
        if typed.is_empty() {
            return Ok(self.mask.clone());
        }
        mask_of(self.hidden.iter().map(Secret::expose).chain(typed.iter().map(String::as_str)))
    }

    /// What holds for a destination if nobody has said.
    pub fn usual_limits(&self, destination: &str) -> Limits {
        let connection = self.listed.iter().find(|it| it.name == destination);
        connection.map(|it| reprise_services::usual_limits(&it.settings)).unwrap_or_default()
    }

    /// The domains of the shops that can be used, sorted.
    pub fn shops(&self) -> Vec<String> {
        self.connections.shops().map(|it| it.shop.clone()).collect::<BTreeSet<_>>().into_iter().collect()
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
