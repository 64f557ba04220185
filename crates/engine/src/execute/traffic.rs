//! What this engine knows of the places that steps send to. It spares a step at an untroubled destination any word
//! with the journal, which decides all else.

use parking_lot::{Mutex, RwLock};
use reprise_journal::{CatalogReader, Monitor, Row, TrafficStore, Watched};

use crate::base::{Base, Clock, NextLook, Vault};
use crate::prelude::*;

const MOST_DESTINATIONS: usize = 10_000;

pub(crate) struct Traffic {
    store: TrafficStore,
    catalog: CatalogReader,
    monitor: Monitor,
    vault: Arc<Vault>,
    clock: Clock,
    known: RwLock<Known>,
    /// The journal's revision when that was read. It is held while reading, so that nothing older follows.
    read_at: tokio::sync::Mutex<Option<u32>>,
    /// Since when each host has answered normally, as far as this engine has seen.
    well_since: Mutex<HashMap<String, DateTime<Utc>>>,
}

#[derive(Default)]
struct Known {
    watched: HashMap<String, Watched>,
    /// The destinations with an outage, if only a suspected one.
    troubled: HashSet<String>,
    paused: HashSet<String>,
}

impl Traffic {
    pub fn new(base: &Base) -> Self {
        let Base { journal, vault, clock, .. } = base.clone();
        let (known, read_at, well_since) = Default::default();
        Self {
            store: journal.traffic,
            catalog: journal.catalog,
            monitor: journal.monitor,
            vault,
            clock,
            known,
            read_at,
            well_since,
        }
    }

    /// Takes in what has been committed, by any engine.
    pub async fn refresh(&self) -> Result<()> {
        let mut read_at = self.read_at.lock().await;
        let revision = *self.monitor.commits().borrow();
        let changed = self.monitor.changed_since(*read_at);
        if changed.contains(Area::Destinations) || changed.contains(Area::Workflows) {
            let known = Known {
                watched: self.store.watched().await?.into_iter().map(|it| (it.name.clone(), it)).collect(),
                troubled: self.store.open_outages().await?.into_iter().map(|it| it.destination).collect(),
                paused: self.catalog.paused().await?.into_iter().collect(),
            };
            *self.known.write() = known;
        }
        *read_at = Some(revision);
        Ok(())
    }

    pub async fn call_runs(self: Arc<Self>) -> Result<NextLook> {
        self.refresh().await?;
        let vault = self.vault.unlocked();
        Ok(self.store.call_runs(self.clock.now(), |name| vault.usual_limits(name)).await?)
    }

    /// Whether a step has to ask for its turn there.
    pub fn is_regulated(&self, destination: &str) -> bool {
        let is_slowed = |it: &Watched| it.limits != Limits::default() || it.pace.found_rate(self.clock.now()).is_some();
        self.is_troubled(destination) || self.known.read().watched.get(destination).is_some_and(is_slowed)
    }

    /// Those that a person has set.
    pub fn limits_at(&self, destination: &str) -> Limits {
        self.known.read().watched.get(destination).map(|it| it.limits).unwrap_or_default()
    }

    pub fn is_troubled(&self, destination: &str) -> bool {
        self.known.read().troubled.contains(destination)
    }

    pub fn is_paused(&self, workflow: &str) -> bool {
        self.known.read().paused.contains(workflow)
    }

    pub fn note(&self, host: &str, failure: Option<&Failure>, at: DateTime<Utc>) {
        let mut well_since = self.well_since.lock();
        match failure.map(|failure| failure.class) {
            None if well_since.len() < MOST_DESTINATIONS && !well_since.contains_key(host) => {
                well_since.insert(host.to_owned(), at);
            }
            Some(Class::NotExecuted | Class::Unknown) => {
                well_since.remove(host);
            }
            None | Some(Class::Permanent) => {}
        }
    }

    pub fn recovered_after(&self, failed: &Row) -> Option<Recovered> {
        let destination = failed.destination.clone().filter(|_| failed.class != Some(Class::Permanent))?;
        let since = *self.well_since.lock().get(&destination)?;
        (Some(since) > failed.ended_at).then_some(Recovered { destination, since })
    }
}
