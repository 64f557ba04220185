//! Opening and closing a journal, and handing out its handles.

use std::fs::File;
use std::path::Path;

use crate::catalog::{CatalogReader, ConnectionStore, LedgerStore, TeamStore, WorkflowStore};
use crate::cluster::Cluster;
use crate::db::writer::Writer;
use crate::db::{JournalSettings, postgres, sqlite};
use crate::folder::lock;
use crate::idempotency::IdempotencyStore;
use crate::intake::IntakeStore;
use crate::key_values::KeyValueStore;
use crate::prelude::*;
use crate::privacy::PrivacyStore;
use crate::queries::RecordReader;
use crate::queries::{RowReader, RunReader};
use crate::recovery::{AlertStore, JobStore, RecoveryStore};
use crate::runs::{ClaimStore, RunStore, driver};
use crate::search::SearchStore;
use crate::traffic::TrafficStore;
use crate::upkeep::{Monitor, UpkeepStore, inspect, refuse_if_moved};

/// An open journal, as one handle for each job. A store can write what its job takes, and a reader cannot write at all.
#[derive(Clone)]
pub struct Journal {
    pub intake: IntakeStore,
    pub claims: ClaimStore,
    pub progress: RunStore,
    pub traffic: TrafficStore,
    pub values: KeyValueStore,
    pub recovery: RecoveryStore,
    pub jobs: JobStore,
    pub alerts: AlertStore,
    pub workflows: WorkflowStore,
    pub connections: ConnectionStore,
    pub ledger: LedgerStore,
    pub team: TeamStore,
    pub idempotency: IdempotencyStore,
    pub search: SearchStore,
    pub privacy: PrivacyStore,
    pub upkeep: UpkeepStore,
    pub monitor: Monitor,
    pub catalog: CatalogReader,
    pub runs: RunReader,
    pub rows: RowReader,
    pub records: RecordReader,
    pub cluster: Cluster,
    db: Arc<Db>,
    lock: Arc<File>,
}

impl Journal {
    /// Opens or creates the journal: in PostgreSQL at `url` or else in this folder, which it holds against other
    /// engines either way.
    pub async fn open(folder: &Path, url: Option<&str>, settings: JournalSettings) -> Result<Self> {
        let lock = Arc::new(lock(folder)?);
        let database = match url {
            Some(url) => postgres::open(url).await?,
            None if settings.on_one_thread => sqlite::open_on_this_thread(&sqlite::journal_file(folder))?,
            None => sqlite::open(&sqlite::journal_file(folder)).await?,
        };
        let inspected = async {
            refuse_if_moved(&database).await?;
            let is_file = matches!(database.writers, sql::Pool::Sqlite(_));
            if is_file { inspect(folder, &database).await.map(Some) } else { Ok(None) }
        };
        let count = match inspected.await {
            Ok(count) => count,
            Err(refusal) => {
                database.close().await;
                return Err(refusal);
            }
        };
        let writer = Writer::start(database.writers, count, lock.clone());
        let (readers, db) = (database.readers.clone(), Arc::new(Db { readers: database.readers, writer }));
        let cluster = Cluster::new(readers.clone(), settings);
        let driver = driver(db.clone(), cluster.engine);
        Ok(Self {
            intake: IntakeStore { db: db.clone() },
            claims: ClaimStore {
                db: db.clone(),
                driver: driver.clone(),
                cluster: cluster.clone(),
                failed_claims: Arc::default(),
            },
            progress: RunStore { db: db.clone(), driver, cluster: cluster.clone() },
            traffic: TrafficStore { db: db.clone() },
            values: KeyValueStore { db: db.clone() },
            recovery: RecoveryStore { db: db.clone() },
            jobs: JobStore { db: db.clone() },
            alerts: AlertStore { db: db.clone() },
            workflows: WorkflowStore { db: db.clone() },
            connections: ConnectionStore { db: db.clone() },
            ledger: LedgerStore { db: db.clone() },
            team: TeamStore { db: db.clone() },
            idempotency: IdempotencyStore { db: db.clone() },
            search: SearchStore { db: db.clone() },
            privacy: PrivacyStore { db: db.clone(), runs: RunReader { readers: readers.clone() } },
            upkeep: UpkeepStore { db: db.clone() },
            monitor: Monitor { db: db.clone() },
            catalog: CatalogReader { readers: readers.clone() },
            runs: RunReader { readers: readers.clone() },
            rows: RowReader { readers: readers.clone() },
            records: RecordReader { readers: readers.clone() },
            cluster,
            db,
            lock,
        })
    }

    /// Finishes the writes under way and lets go of the folder.
    pub async fn close(&self) {
        self.db.readers.close().await;
        self.db.writer.close().await;
        self.lock.unlock().ok();
    }
}

/// Makes an empty journal in this folder.
pub async fn create_journal(folder: &Path) -> Result<()> {
    sqlite::open(&sqlite::journal_file(folder)).await?.close().await;
    Ok(())
}
