//! An engine on a thread of its own. Dropping its runtime ends every task where it stands, as a crash would.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use reprise_api::{Server, StartError};
use reprise_engine::{Config, Engine, Error};
use tokio::sync::{mpsc, oneshot};

use crate::until;

pub const TOKEN: &str = "token-for-tests";

pub type Configure = Arc<dyn Fn(&mut Config) + Send + Sync>;

enum Ending {
    Stop,
    CrashAfter { commits: u32 },
}

pub struct Host(mpsc::UnboundedSender<Ending>);

impl Host {
    pub async fn start(data: PathBuf, configure: Configure) -> (Self, SocketAddr) {
        let (sender, mut endings) = mpsc::unbounded_channel();
        let (ready, address) = oneshot::channel();
        std::thread::spawn(move || {
            // One task at a time, and a look at the ending after each, so that a crash comes at an exact commit.
            let runtime = tokio::runtime::Builder::new_current_thread().event_interval(1).enable_all().build().unwrap();
            runtime.block_on(async {
                let server = until("the last engine to let go of its folder", async || open(&data, &configure).await);
                let server = server.await;
                ready.send(server.address()).unwrap();
                serve(server, &mut endings).await;
            });
            runtime.shutdown_background();
        });
        (Self(sender), address.await.unwrap())
    }

    pub async fn stop(&self) {
        self.0.send(Ending::Stop).ok();
        self.ended().await;
    }

    pub fn crash_after(&self, commits: u32) {
        self.0.send(Ending::CrashAfter { commits }).ok();
    }

    pub async fn ended(&self) {
        self.0.closed().await;
    }

    pub fn has_ended(&self) -> bool {
        self.0.is_closed()
    }
}

async fn open(data: &Path, configure: &Configure) -> Option<Server> {
    let mut config = Config::new(data);
    configure(&mut config);
    match Server::start(config, ([127, 0, 0, 1], 0).into(), TOKEN).await {
        Err(StartError::Engine(Error::Journal(reprise_journal::Error::InUse { .. }))) => None,
        started => Some(started.unwrap()),
    }
}

/// A later ending replaces one that has not come about.
async fn serve(server: Server, endings: &mut mpsc::UnboundedReceiver<Ending>) {
    let mut ending = endings.recv().await;
    loop {
        match ending {
            None => return,
            Some(Ending::Stop) => return server.stop().await,
            Some(Ending::CrashAfter { commits }) => tokio::select! {
                () = more_commits(server.engine(), commits) => return,
                next = endings.recv() => ending = next,
            },
        }
    }
}

async fn more_commits(engine: &Engine, commits: u32) {
    let mut seen = engine.health().revision_after(None, Duration::ZERO).await.revision;
    for _ in 0..commits {
        seen = engine.health().revision_after(Some(seen), Duration::from_secs(60)).await.revision;
    }
}
