//! The engines of one history, each on a runtime of its own. Dropping that ends every task where it stands, as a
//! crash would.
//!
//! On SQLite there is one engine and one thread, and time passes only when nothing else can happen, so a seed replays
//! exactly. On PostgreSQL there are two, and how they interleave is left to the machine.

use std::path::Path;
use std::{fs, thread};

use anyhow::anyhow;
use chrono::{DateTime, TimeDelta, Utc};
use reprise_engine::{Clock, Config, JournalSettings};
use reprise_testbed::Postgres;
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

use crate::destination::{Destination, Line};
use crate::prelude::*;

const JOURNAL: &str = "journal.db";
const SECRET_KEY: &str = "the-secret-key-of-the-simulation";
const LONGEST_SILENCE: Duration = Duration::from_millis(1_200);
/// How long engines in real time get for what is due.
const MOMENT: Duration = Duration::from_millis(60);
const OPENING_NIGHT: DateTime<Utc> = DateTime::from_timestamp_nanos(1_800_000_600_000_000_000);

/// What histories are played on.
pub enum Theatre {
    /// With the bytes of an empty journal, which is quicker to copy than to make.
    Sqlite(Vec<u8>),
    Postgres,
}

impl Theatre {
    pub fn sqlite() -> Result<Self> {
        let folder = TempDir::new()?;
        Runtime::new()?.block_on(reprise_engine::create_journal(folder.path()))?;
        Ok(Self::Sqlite(fs::read(folder.path().join(JOURNAL))?))
    }
}

struct Node {
    engine: Engine,
    runtime: Runtime,
}

pub struct Stage {
    nodes: Vec<Option<Node>>,
    clock: Clock,
    /// When the last engine on SQLite ended.
    ended_at: DateTime<Utc>,
    destination: Arc<Mutex<Destination>>,
    seed: u64,
    folder: TempDir,
    postgres: Option<Postgres>,
}

impl Stage {
    pub fn set(theatre: &Theatre, destination: Arc<Mutex<Destination>>, seed: u64) -> Result<Self> {
        let memory = Path::new("/dev/shm");
        let folder = if memory.is_dir() { TempDir::new_in(memory) } else { TempDir::new() }?;
        let (nodes, postgres) = match theatre {
            Theatre::Sqlite(journal) => {
                fs::create_dir(folder.path().join("0"))?;
                fs::write(folder.path().join("0").join(JOURNAL), journal)?;
                (vec![None], None)
            }
            Theatre::Postgres => (vec![None, None], Some(Postgres::start())),
        };
        let mut stage =
            Self { nodes, clock: Clock::default(), ended_at: OPENING_NIGHT, destination, seed, folder, postgres };
        stage.sql("CREATE ROLE engine0 SUPERUSER; CREATE ROLE engine1 SUPERUSER")?;
        (0..stage.engines()).try_for_each(|node| stage.start(node))?;
        Ok(stage)
    }

    pub fn engines(&self) -> usize {
        self.nodes.len()
    }

    pub fn start(&mut self, node: usize) -> Result<()> {
        self.sql(&format!("ALTER ROLE engine{node} LOGIN"))?;
        self.seed = self.seed.wrapping_add(1);
        let runtime = match self.postgres {
            Some(_) => Builder::new_multi_thread().worker_threads(1).enable_all().build()?,
            None => paused_runtime(self.seed)?,
        };
        if self.postgres.is_none() {
            self.clock = runtime.block_on(async { Clock::starting_at(self.ended_at + TimeDelta::seconds(1)) });
        }
        let line = Line { destination: self.destination.clone(), clock: self.clock.clone(), engine: node };
        let config = Config {
            database_url: self.postgres.as_ref().map(|postgres| postgres.url_of(&format!("engine{node}"))),
            secret_key: Some(SECRET_KEY.to_owned()),
            clock: self.clock.clone(),
            transport: Some(Arc::new(line)),
            journal: JournalSettings { on_one_thread: self.postgres.is_none(), longest_silence: LONGEST_SILENCE },
            ..Config::new(self.folder.path().join(node.to_string()))
        };
        let engine = runtime.block_on(Engine::open(config))?.for_owner();
        self.nodes[node] = Some(Node { engine, runtime });
        Ok(())
    }

    pub fn stop(&mut self, node: usize) -> Result<()> {
        let Node { engine, runtime } = self.node(node)?;
        runtime.block_on(engine.stop());
        self.crash(node);
        Ok(())
    }

    pub fn crash(&mut self, node: usize) {
        if let Some(Node { engine, runtime }) = self.nodes[node].take() {
            let context = runtime.enter();
            self.ended_at = self.clock.now();
            drop((engine, context));
        }
        self.destination.lock().catch_up();
    }

    /// The engine goes on running, and cannot reach its database.
    pub fn cut_off(&self, node: usize) -> Result<()> {
        self.sql(&format!(
            "ALTER ROLE engine{node} NOLOGIN; COMMIT;
             SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'engine{node}'"
        ))
    }

    /// Starts something on an engine. It ends with that engine.
    pub fn begin<F>(&self, node: usize, work: impl FnOnce(Engine) -> F) -> Result<JoinHandle<F::Output>>
    where
        F: Future<Output: Send + 'static> + Send + 'static,
    {
        let Node { engine, runtime } = self.node(node)?;
        Ok(runtime.spawn(work(engine.clone())))
    }

    pub fn ask<T>(&self, node: usize, question: impl AsyncFnOnce(&Engine) -> Result<T>) -> Result<T> {
        let Node { engine, runtime } = self.node(node)?;
        runtime.block_on(question(engine))
    }

    /// Lets the engines work.
    pub fn pass(&self, length: Duration) -> Result<()> {
        if self.postgres.is_some() {
            self.clock.skip(length);
            thread::sleep(MOMENT);
            return Ok(());
        }
        self.node(0)?.runtime.block_on(async { tokio::time::sleep(length).await });
        Ok(())
    }

    /// Lets them work until so many more commits are made, and no further, or until nothing more happens.
    pub fn pass_commits(&self, node: usize, commits: u32) -> Result<()> {
        let patience = if self.postgres.is_some() { MOMENT } else { Duration::from_secs(3) };
        self.ask(node, async |engine| {
            let mut seen = engine.health().revision_after(None, Duration::ZERO).await.revision;
            for _ in 0..commits {
                let before = std::mem::replace(&mut seen, 0);
                seen = engine.health().revision_after(Some(before), patience).await.revision;
                if seen == before {
                    break;
                }
            }
            Ok(())
        })
    }

    pub fn now(&self) -> Result<DateTime<Utc>> {
        self.ask(0, async |_| Ok(self.clock.now()))
    }

    /// Hours go by, in which nothing is done.
    pub fn skip(&self, length: Duration) {
        self.clock.skip(length);
    }

    fn node(&self, node: usize) -> Result<&Node> {
        self.nodes[node].as_ref().ok_or_else(|| anyhow!("engine {node} is down"))
    }

    fn sql(&self, sql: &str) -> Result<()> {
        if let Some(postgres) = &self.postgres {
            Builder::new_current_thread().enable_all().build()?.block_on(postgres.execute(sql));
        }
        Ok(())
    }
}

/// It looks at what it is blocked on after every task, so that a crash comes at an exact commit.
fn paused_runtime(seed: u64) -> std::io::Result<Runtime> {
    let mut builder = Builder::new_current_thread();
    // RUSTFLAGS in the environment would replace the project's, which ask for this.
    #[cfg(tokio_unstable)]
    builder.rng_seed(tokio::runtime::RngSeed::from_bytes(&seed.to_le_bytes()));
    builder.event_interval(1).enable_time().start_paused(true).build()
}
