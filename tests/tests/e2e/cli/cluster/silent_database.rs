//! Connections to PostgreSQL that stay open and pass nothing on, as when a firewall has forgotten them.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use reprise_model::{Paging, RunStatus};
use reprise_tests::{Postgres, until};
use serde_json::json;
use sqlx::{Connection, PgConnection};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, UnixStream};

use crate::cli::crm::Crm;
use crate::cli::served::Served;
use crate::transfers::servers::serve;

const PING: &[u8] = b"S\0\0\0\x04";

#[derive(Default)]
struct Firewall {
    /// A connection falls silent at its first query after this has gone up.
    restarts: AtomicUsize,
    listeners: AtomicUsize,
}

async fn relay(mut engine: TcpStream, mut database: UnixStream, firewall: Arc<Firewall>) -> io::Result<()> {
    let (restarts, mut up, mut down) = (firewall.restarts.load(Relaxed), vec![0; 65_536], vec![0; 65_536]);
    loop {
        tokio::select! {
            read = engine.read(&mut up) => match &up[..read?] {
                [] => return Ok(()),
                said if said != PING && firewall.restarts.load(Relaxed) != restarts => std::future::pending().await,
                said => {
                    let listens = String::from_utf8_lossy(said).contains(r#"LISTEN "reprise""#);
                    firewall.listeners.fetch_add(listens.into(), Relaxed);
                    database.write_all(said).await?;
                }
            },
            read = database.read(&mut down) => match &down[..read?] {
                [] => return Ok(()),
                answer => engine.write_all(answer).await?,
            },
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn reads_listening_and_the_queue_all_recover() {
    let (postgres, crm, firewall) = (Postgres::start(), Crm::start(422).await, Arc::<Firewall>::default());
    let (socket, shared) = (postgres.socket(), firewall.clone());
    let port = serve(move |engine| {
        let (socket, firewall) = (socket.clone(), shared.clone());
        async { relay(engine, UnixStream::connect(socket).await?, firewall).await }
    });
    let mut engine = Served::on(None);
    engine.environment.push(("REPRISE_DATABASE_URL", format!("postgres://reprise@127.0.0.1:{}/postgres", port.await)));
    engine.serve().await;
    engine.set_up(json!([crm.step("crm")]), json!({ "alert": true })).await;
    until("a listener", async || (firewall.listeners.load(Relaxed) == 1).then_some(())).await;

    firewall.restarts.fetch_add(1, Relaxed);
    until("the order to be taken", async || (engine.deliver(1).await == 200).then_some(())).await;
    until("the alert", async || engine.client().alerts(&Paging::default()).await.ok()?.items.pop()).await;
    until("a new listener", async || (firewall.listeners.load(Relaxed) > 1).then_some(())).await;
    let mut database = PgConnection::connect(&postgres.url()).await.unwrap();
    let jobs = "SELECT COUNT(*) FROM graphile_worker.jobs";
    let is_empty = async || sqlx::query_scalar::<_, i64>(jobs).fetch_one(&mut database).await.ok().filter(|n| *n == 0);
    until("the queue to be emptied", is_empty).await;
    engine.all_are(1, RunStatus::Failed).await;
    engine.end("TERM").await;
}
