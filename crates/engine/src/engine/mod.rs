//! Opens and stops an engine, wires its parts together, and hands them out.

mod config;
mod duties;
mod parts;

use std::path::{Path, PathBuf};

use reprise_journal::Journal;
use reprise_steps::{FileStore, World};
use tokio_util::task::TaskTracker;

pub use self::config::{Config, open_files};
use crate::admin::{OwnToken, files_folder};
use crate::base::{
    Actor, Base, Caller, JournalLedger, JournalValues, PublicAddress, Sealer, SearchIndex, Shops, Vault, Versions,
};
use crate::execute::{Dispatcher, Lookout, Slots, Traffic, Walker};
use crate::intake::{Hooks, Webhooks};
use crate::judge::Judge;
use crate::observe::History;
use crate::prelude::*;

/// A handle on a running engine. Clones share it.
#[derive(Clone)]
pub struct Engine {
    parts: Arc<Parts>,
    caller: Option<Caller>,
}

/// Those that remember something, or that every webhook needs. The others are put together for whoever asks.
struct Parts {
    base: Base,
    data: PathBuf,
    owner: Arc<str>,
    traffic: Arc<Traffic>,
    lookout: Arc<Lookout>,
    walker: Arc<Walker>,
    dispatcher: Arc<Dispatcher>,
    judge: Arc<Judge>,
    history: Arc<History>,
    webhooks: Webhooks,
    hooks: Hooks,
}

impl Engine {
    /// Fails the runs that a crash cut off, and goes on with those that are queued or waiting.
    pub async fn open(config: Config) -> Result<Self> {
        if config.database_url.is_some() && config.secret_key.is_none() {
            return Err(Error::Invalid(
                "Set REPRISE_SECRET_KEY to the same 32 characters or more for every engine on this database. After a \
                 move, that is the key in the old data folder's secret.key."
                    .to_owned(),
            ));
        }
        let journal = Journal::open(&config.data, config.database_url.as_deref(), config.journal).await?;
        let opened = Self::start(config, journal.clone()).await;
        if opened.is_err() {
            journal.close().await;
        }
        opened
    }

    async fn start(config: Config, journal: Journal) -> Result<Self> {
        let (data, owner, memory_budget) = (config.data.clone(), config.owner.as_str().into(), config.memory_budget);
        let base = open_base(config, journal).await?;
        let (traffic, lookout) = (Arc::new(Traffic::new(&base)), Arc::new(Lookout::new(&base)));
        let walker = Arc::new(Walker::new(&base, traffic.clone(), lookout.clone()));
        let slots = Arc::new(Slots::new(open_files(), memory_budget));
        let dispatcher = Arc::new(Dispatcher::new(&base, walker.clone(), slots));
        let judge = Arc::new(Judge::new(&base, lookout.clone()));
        let history = Arc::new(History::new(&base, judge.clone(), traffic.clone()));
        let (webhooks, hooks) = (Webhooks::new(&base, dispatcher.clone()), Hooks::new(&base, dispatcher.clone()));

        // Another engine may be filling a job at this moment.
        let in_use_for = if base.journal.cluster.is_shared() { TimeDelta::days(1) } else { TimeDelta::zero() };
        base.journal.jobs.discard_draft_jobs(base.clock.now() - in_use_for).await?;
        base.journal.cluster.heartbeat().await?;
        traffic.refresh().await?;
        dispatcher.end_abandoned_runs().await?;
        let parts = Arc::new(Parts {
            base,
            data,
            owner,
            traffic,
            lookout,
            walker,
            dispatcher,
            judge,
            history,
            webhooks,
            hooks,
        });
        let engine = Self { parts, caller: None };
        engine.start_duties();
        Ok(engine)
    }

    /// Lets open tries finish, for up to 30 s, and parks every run where it stands.
    pub async fn stop(&self) {
        let Parts { base, dispatcher, .. } = &*self.parts;
        self.begin_stopping();
        base.tasks.close();
        base.tasks.wait().await;
        dispatcher.leave_cluster().await;
        base.journal.close().await;
    }

    /// Starts no more tries. Events are still taken in, and run after the next start.
    pub fn begin_stopping(&self) {
        self.base().stopping.cancel();
    }

    /// The engine, acting for the holder of its own token.
    pub fn for_owner(&self) -> Self {
        self.acting_for(Caller::owner(&self.parts.owner))
    }

    /// The engine, acting for the holder of a named token.
    pub async fn for_token(&self, secret: &str) -> Result<Self> {
        Ok(self.acting_for(self.team().holder_of(secret).await?))
    }

    /// The engine, acting for the person whose browser has this session.
    pub async fn for_session(&self, secret: &str, own_token: OwnToken) -> Result<Self> {
        Ok(self.acting_for(self.sessions(own_token).holder_of(secret).await?))
    }

    fn acting_for(&self, caller: Caller) -> Self {
        Self { parts: self.parts.clone(), caller: Some(caller) }
    }

    pub fn role(&self) -> Role {
        self.caller.as_ref().map_or(Role::Viewer, |caller| caller.role)
    }

    pub fn identity(&self) -> Identity {
        Identity {
            name: self.actor().name(),
            role: self.role(),
            engine_version: env!("CARGO_PKG_VERSION").to_owned(),
            api_level: API_LEVEL,
            restored: None,
            public_url: self.base().address.first(),
        }
    }

    /// Takes in every change to the connections that has been committed, by any engine.
    pub async fn refresh_connections(&self) -> Result<()> {
        self.base().vault.catch_up().await
    }

    pub fn data_folder(&self) -> &Path {
        &self.parts.data
    }

    fn base(&self) -> &Base {
        &self.parts.base
    }

    fn actor(&self) -> Actor {
        let Parts { base, owner, .. } = &*self.parts;
        Actor::new(base.journal.team.clone(), base.clock.clone(), owner.clone(), self.caller.clone())
    }
}

async fn open_base(config: Config, journal: Journal) -> Result<Base> {
    let (clock, stopping) = (config.clock, CancellationToken::new());
    let files = files_folder(&config.data, config.files);
    let store = FileStore::new(files.clone(), config.files_quota);
    let values = JournalValues { store: journal.values.clone(), clock: clock.clone() };
    let cache = config.data.join("cache");

    let sealer = Sealer::new(&config.data, config.secret_key)?;
    let vault = Arc::new(Vault::open(sealer, journal.catalog.clone(), journal.cluster.is_shared()).await?);
    let ledger = Arc::new(JournalLedger { store: journal.ledger.clone(), vault: vault.clone(), clock: clock.clone() });
    let world = Arc::new(World::new(
        &config.allowed_hosts,
        config.transport,
        config.sandbox,
        cache,
        store,
        Box::new(values),
        ledger,
    ));
    Ok(Base {
        versions: Arc::new(Versions::new(journal.catalog.clone())),
        shops: Arc::new(Shops::new(world.clone(), vault.clone(), clock.clone())),
        search: Arc::new(SearchIndex::new(journal.search.clone(), stopping.clone())),
        address: PublicAddress::new(config.public_url.as_deref(), config.has_screens, vault.clone())?,
        metrics: Arc::default(),
        files: files.into(),
        stopped: CancellationToken::new(),
        tasks: TaskTracker::new(),
        journal,
        world,
        vault,
        clock,
        stopping,
    })
}
