//! A real engine on a folder and a socket of its own, which a test can stop, crash and start again.
//!
//! With `REPRISE_TEST_JOURNAL=postgres` each rig has a PostgreSQL server too, so that the same tests run on both.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use reprise_client::{Client, pages};
use reprise_engine::{Clock, Config, Storage};
use reprise_model::{Class, Published, Run, RunFilter, StartRun, Step, StepStatus};
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;
use uuid::Uuid;

use crate::host::{Configure, Host, TOKEN};
use crate::{Postgres, until};

pub const SHOP: &str = "tests.myshopify.com";
pub const CLIENT_SECRET: &str = "client-secret-for-tests";
pub const SECRET_KEY: &str = "secret-key-for-tests-of-32-letters";

pub struct Rig {
    pub client: Client,
    pub clock: Clock,
    pub address: SocketAddr,
    host: Host,
    configure: Configure,
    folder: TempDir,
    postgres: Option<Postgres>,
}

impl Rig {
    pub async fn start() -> Self {
        Self::start_with(|_| ()).await
    }

    pub async fn start_with(configure: impl Fn(&mut Config) + Send + Sync + 'static) -> Self {
        Self::start_on(chosen_postgres(), None, configure).await
    }

    /// With its journal in its folder, whichever database the other tests use.
    pub async fn on_sqlite() -> Self {
        Self::start_on(None, None, |_| {}).await
    }

    /// With the key [`SECRET_KEY`]. It starts nothing until the restore is confirmed.
    pub async fn restored_from(backup: &Path) -> Self {
        Self::start_on(chosen_postgres(), Some(backup), |config| config.secret_key = Some(SECRET_KEY.to_owned())).await
    }

    async fn start_on(
        postgres: Option<Postgres>,
        backup: Option<&Path>,
        configure: impl Fn(&mut Config) + Send + Sync + 'static,
    ) -> Self {
        let (folder, clock) = (TempDir::new().unwrap(), Clock::default());
        let engine_clock = clock.clone();
        let database_url = postgres.as_ref().map(Postgres::url);
        if let Some(backup) = backup {
            let storage = Storage { data: folder.path().to_owned(), database_url: database_url.clone(), files: None };
            storage.restore(backup).await.unwrap();
        }
        let configure: Configure = Arc::new(move |config| {
            (config.allowed_hosts, config.clock) = (vec!["127.0.0.1".to_owned()], engine_clock.clone());
            config.secret_key = database_url.as_ref().map(|_| SECRET_KEY.to_owned());
            config.database_url = database_url.clone();
            configure(config);
        });
        let (host, address) = Host::start(folder.path().to_owned(), configure.clone()).await;
        Self { client: client_of(address), clock, address, host, configure, folder, postgres }
    }

    pub fn data(&self) -> &Path {
        self.folder.path()
    }

    /// Changes the journal behind the engine's back.
    pub async fn tamper(&self, sql: &str) {
        if let Some(postgres) = &self.postgres {
            return postgres.execute(sql).await;
        }
        let mut file = self.journal_file().await;
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut file).await.unwrap();
        file.close().await.unwrap();
    }

    /// What reading the data folder would not show: the events, unpacked, and on PostgreSQL every table.
    pub async fn journal_contents(&self) -> Vec<u8> {
        const EVENTS: &str = "SELECT body FROM events";
        let events: Vec<Vec<u8>> = match &self.postgres {
            Some(postgres) => {
                sqlx::query_scalar(EVENTS).fetch_all(&mut PgConnection::connect(&postgres.url()).await.unwrap()).await
            }
            None => sqlx::query_scalar(EVENTS).fetch_all(&mut self.journal_file().await).await,
        }
        .unwrap();
        let unpacked = events.iter().flat_map(|event| reprise_journal::unpack(event).unwrap());
        unpacked.chain(self.postgres.iter().flat_map(Postgres::dump)).collect()
    }

    /// As it is written in a statement for [`Self::tamper`].
    pub fn sql_id(&self, id: Uuid) -> String {
        if self.postgres.is_some() { format!("'{id}'::UUID") } else { format!("X'{}'", id.simple()) }
    }

    /// `from` is a table, and may have a condition.
    pub async fn count_rows(&self, from: &str) -> i64 {
        let query = AssertSqlSafe(format!("SELECT COUNT(*) FROM {from}"));
        match &self.postgres {
            Some(postgres) => {
                sqlx::query_scalar(query).fetch_one(&mut PgConnection::connect(&postgres.url()).await.unwrap()).await
            }
            None => sqlx::query_scalar(query).fetch_one(&mut self.journal_file().await).await,
        }
        .unwrap()
    }

    async fn journal_file(&self) -> SqliteConnection {
        SqliteConnectOptions::new().filename(self.data().join("journal.db")).connect().await.unwrap()
    }

    /// What the engine is started with.
    pub fn config(&self) -> Config {
        let mut config = Config::new(self.data());
        (self.configure)(&mut config);
        config
    }

    /// Stops the engine in order.
    pub async fn stop(&self) {
        self.host.stop().await;
    }

    pub async fn crash(&self) {
        self.crash_after(0);
        self.host.ended().await;
    }

    /// The engine dies as soon as it has made this many more commits, before it can act on the last.
    pub fn crash_after(&self, commits: u32) {
        self.host.crash_after(commits);
    }

    pub fn is_down(&self) -> bool {
        self.host.has_ended()
    }

    /// Starts a stopped or crashed engine on the same folder.
    pub async fn start_again(&mut self) {
        if let Some(postgres) = &self.postgres {
            // As the queue's sweep would after a quarter of a minute. The tests of the program wait for the real one.
            postgres.execute("DELETE FROM graphile_worker._private_workers").await;
        }
        (self.host, self.address) = Host::start(self.data().to_owned(), self.configure.clone()).await;
        self.client = client_of(self.address);
    }

    pub async fn connect(&self, name: &str, settings: Value) {
        self.client.save_connection(name, &serde_json::from_value(settings).unwrap()).await.unwrap();
    }

    /// Connects [`SHOP`], so that its webhooks are taken in. It has no login, so nothing is ever sent to it.
    pub async fn connect_shop(&self) {
        let shop = json!({ "kind": "shopify", "shop": SHOP, "client_secret": CLIENT_SECRET });
        self.connect("shop", shop).await;
    }

    /// Publishes the workflow "main", which new orders start.
    pub async fn publish(&self, steps: Value) -> Published {
        self.publish_as("main", steps, json!({})).await
    }

    /// `settings` are further fields of the workflow file.
    pub async fn publish_as(&self, id: &str, steps: Value, settings: Value) -> Published {
        let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
        let mut file = json!({ "format": 1, "name": id, "trigger": trigger, "steps": steps });
        file.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        self.client.publish(id, file.to_string()).await.unwrap()
    }

    /// Queues a run of "main".
    pub async fn begin(&self, event: Value) -> Uuid {
        self.client.start_run("main", &Self::event(event)).await.unwrap().id
    }

    pub fn event(event: Value) -> StartRun {
        StartRun { event: serde_json::value::to_raw_value(&event).unwrap(), shop: None }
    }

    /// Publishes these steps, and runs them to their end.
    pub async fn run(&self, steps: Value, event: Value) -> Finished {
        self.publish(steps).await;
        self.finished(self.begin(event).await).await
    }

    /// Publishes these steps, and previews them.
    pub async fn preview(&self, steps: Value, event: Value) -> Finished {
        self.publish(steps).await;
        let preview = self.client.preview("main", &Self::event(event)).await.unwrap();
        Finished { run: preview.run, steps: preview.steps }
    }

    /// Waits for a run to end. The clock skips the waits between its tries.
    pub async fn finished(&self, id: Uuid) -> Finished {
        let ended = async || {
            let (run, steps) = (self.client.run(id).await.unwrap(), self.client.steps(id).await.unwrap());
            let retrying = steps.iter().find(|step| step.row.status == StepStatus::Retrying);
            if let Some(next_try) = retrying.and_then(|step| step.row.continues_at) {
                self.clock.skip((next_try - self.clock.now()).to_std().unwrap_or_default());
            }
            run.status.is_finished().then_some(Finished { run, steps })
        };
        until("the run to end", ended).await
    }

    /// Every run, oldest first.
    pub async fn runs(&self) -> Vec<Run> {
        let runs = pages::all(async |paging| self.client.runs(&RunFilter::default(), paging).await).await;
        runs.unwrap().into_iter().rev().collect()
    }

    /// Sends an order as Shopify does, and returns the status of the answer.
    pub async fn deliver(&self, webhook_id: &str, order: impl ToString) -> u16 {
        Self::delivery(self.address, CLIENT_SECRET, webhook_id, order).send().await.unwrap().status().as_u16()
    }

    pub fn delivery(
        engine: SocketAddr,
        secret: &str,
        webhook_id: &str,
        order: impl ToString,
    ) -> reqwest::RequestBuilder {
        let body = order.to_string();
        Self::http()
            .post(format!("http://{engine}/webhooks/shopify"))
            .header("X-Shopify-Topic", "orders/create")
            .header("X-Shopify-Shop-Domain", SHOP)
            .header("X-Shopify-Webhook-Id", webhook_id)
            .header("X-Shopify-Hmac-Sha256", reprise_practice::sign(secret, body.as_bytes()))
            .body(body)
    }

    /// For requests that the typed client would not make.
    pub fn http() -> reqwest::Client {
        reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
    }
}

fn chosen_postgres() -> Option<Postgres> {
    std::env::var("REPRISE_TEST_JOURNAL").is_ok_and(|kind| kind == "postgres").then(Postgres::start)
}

fn client_of(address: SocketAddr) -> Client {
    Client::remote(&format!("http://{address}"), TOKEN).unwrap()
}

#[derive(Debug)]
pub struct Finished {
    pub run: Run,
    pub steps: Vec<Step>,
}

impl Finished {
    /// The row of a step outside any loop.
    pub fn row(&self, step: &str) -> &Step {
        self.item(step, &[])
    }

    pub fn item(&self, step: &str, item: &[u32]) -> &Step {
        let found = self.steps.iter().find(|found| found.row.step == step && found.row.item == item);
        found.unwrap_or_else(|| panic!("no row for {step} {item:?} in {:#?}", self.steps))
    }

    /// The class of each of a step's tries.
    pub fn classes(&self, step: &str) -> Vec<Option<Class>> {
        self.row(step).row.tries.iter().map(|made| made.class).collect()
    }

    /// Each row as `step[item] status` or, if it was skipped, `step[item] reason`.
    pub fn trace(&self) -> Vec<String> {
        let line = |Step { row, .. }: &Step| {
            let item = if row.item.is_empty() { String::new() } else { format!("{:?}", row.item) };
            format!("{}{item} {}", row.step, row.reason.map_or(<&str>::from(row.status), <&str>::from))
        };
        self.steps.iter().map(line).collect()
    }
}
