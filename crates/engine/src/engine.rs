//! Opening and stopping an engine, and what its parts share.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use reprise_journal::{Journal, JournalSettings};
use reprise_model::limits;
use reprise_steps::{FileStore, Transport, World, sandbox};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use uuid::Uuid;

use crate::backup::files_folder;
use crate::catalog::Versions;
use crate::explain::Destinations;
use crate::key_values::JournalValues;
use crate::keys::Sealer;
use crate::metrics::Metrics;
use crate::rerun::Verdicts;
use crate::retention::LastPass;
use crate::slots::Slots;
use crate::team::Caller;
use crate::vault::Vault;
use crate::{Clock, Error, Result};

pub struct Config {
    pub data: PathBuf,
    /// The journal is in this PostgreSQL database, which other engines may share, and not in the data folder.
    pub database_url: Option<String>,
    /// The folder of Files, if it is not in the data folder.
    pub files: Option<PathBuf>,
    /// The loopback, private or link-local hosts that steps may reach.
    pub allowed_hosts: Vec<String>,
    /// Encrypts saved secrets. Without one, a key is kept in a file that only its owner can read.
    pub secret_key: Option<String>,
    /// How many bytes Files may hold.
    pub files_quota: u64,
    /// How many bytes the events of the runs under way may take together.
    pub memory_budget: usize,
    pub sandbox: sandbox::Settings,
    /// The name that the holder of the engine's own token goes by.
    pub owner: String,
    pub clock: Clock,
    pub journal: JournalSettings,
    /// Where HTTP goes, if not to the network.
    pub transport: Option<Arc<dyn Transport>>,
}

impl Config {
    pub fn new(data: impl Into<PathBuf>) -> Self {
        Self {
            data: data.into(),
            database_url: None,
            files: None,
            allowed_hosts: Vec::new(),
            secret_key: None,
            files_quota: limits::FILES_QUOTA_BYTES,
            memory_budget: limits::MEMORY_BUDGET_BYTES,
            sandbox: sandbox::Settings::default(),
            owner: "admin".to_owned(),
            clock: Clock::default(),
            journal: JournalSettings::default(),
            transport: None,
        }
    }
}

/// Raises this process's limit as far as is of use, and returns it. macOS begins at 256.
pub fn open_files() -> usize {
    const ENOUGH: u64 = 10_240;
    rlimit::increase_nofile_limit(ENOUGH).unwrap_or(ENOUGH).min(ENOUGH) as usize
}

/// A handle on a running engine. Clones share it.
#[derive(Clone)]
pub struct Engine {
    shared: Arc<Shared>,
    caller: Option<Caller>,
}

pub struct Shared {
    /// Marks the runs that this engine is walking. It is new at every start.
    pub(crate) id: Uuid,
    pub(crate) data: PathBuf,
    /// The folder of Files.
    pub(crate) files: PathBuf,
    pub(crate) owner: String,
    pub(crate) clock: Clock,
    pub(crate) journal: Journal,
    pub(crate) world: World,
    pub(crate) vault: Vault,
    pub(crate) versions: Versions,
    pub(crate) slots: Arc<Slots>,
    pub(crate) verdicts: Verdicts,
    pub(crate) destinations: Destinations,
    pub(crate) metrics: Metrics,
    pub(crate) last_pass: LastPass,
    pub(crate) stopping: CancellationToken,
    pub(crate) stopped: CancellationToken,
    pub(crate) tasks: TaskTracker,
}

impl Deref for Engine {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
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
        let files = files_folder(&config.data, config.files);
        let store = FileStore::new(files.clone(), config.files_quota);
        let values = JournalValues { journal: journal.clone(), clock: config.clock.clone() };
        let shared = Arc::new(Shared {
            id: Uuid::now_v7(),
            world: World::new(&config.allowed_hosts, config.transport, config.sandbox, store, Box::new(values)),
            vault: Vault::open(Sealer::new(&config.data, config.secret_key)?, &journal).await?,
            data: config.data,
            files,
            owner: config.owner,
            clock: config.clock,
            journal,
            versions: Versions::default(),
            slots: Arc::new(Slots::new(open_files(), config.memory_budget)),
            verdicts: Verdicts::default(),
            destinations: Destinations::default(),
            metrics: Metrics::default(),
            last_pass: LastPass::default(),
            stopping: CancellationToken::new(),
            stopped: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        let engine = Self { shared, caller: None };
        // Another engine may be filling a job at this moment.
        let in_use_for = if engine.journal.is_shared() { TimeDelta::days(1) } else { TimeDelta::zero() };
        engine.journal.discard_draft_jobs(engine.clock.now() - in_use_for).await?;
        engine.journal.heartbeat(engine.id).await?;
        engine.end_abandoned_runs().await?;
        engine.start_duties();
        Ok(engine)
    }

    /// Lets open tries finish, for up to 30 s, and parks every run where it stands.
    pub async fn stop(&self) {
        self.begin_stopping();
        self.tasks.close();
        self.tasks.wait().await;
        self.leave_cluster().await;
        self.journal.close().await;
    }

    /// Starts no more tries. Events are still taken in, and run after the next start.
    pub fn begin_stopping(&self) {
        self.stopping.cancel();
    }

    pub(crate) fn acting_for(&self, caller: Caller) -> Self {
        Self { shared: self.shared.clone(), caller: Some(caller) }
    }

    pub(crate) fn caller(&self) -> Option<&Caller> {
        self.caller.as_ref()
    }

    /// Fails while events cannot be recorded.
    pub async fn check_health(&self) -> Result<()> {
        Ok(self.journal.check().await?)
    }

    pub fn data_folder(&self) -> &Path {
        &self.data
    }

    /// The number of the latest commit, as soon as it differs from `seen` or `patience` has run out.
    pub async fn revision_after(&self, seen: Option<u32>, patience: Duration) -> u32 {
        let mut commits = self.journal.commits();
        let changed = async { commits.wait_for(|commits| Some(*commits) != seen).await.is_ok() };
        self.stopping.run_until_cancelled(tokio::time::timeout(patience, changed)).await;
        *commits.borrow()
    }
}
