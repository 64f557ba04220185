//! `reprise serve` on a folder of its own, with two shops.

use std::path::Path;

use reprise_client::Client;
use reprise_model::{Paging, Run};
use reprise_testbed::desktop::{TOKEN, mortal};
use reprise_testbed::program_path;
use tempfile::TempDir;

use super::destination::Destination;
use super::process::Process;
use super::{order, wait_until};
use crate::prelude::*;

pub const WORKFLOWS: [&str; 2] = ["new-orders", "paid-orders"];

pub struct Engine {
    pub process: Process,
    pub client: Client,
    folder: TempDir,
    database_url: Option<String>,
    /// Options of `prlimit`.
    caps: &'static [&'static str],
}

impl Engine {
    pub async fn start(database_url: Option<String>) -> Result<Self> {
        Self::capped(database_url, &[]).await
    }

    pub async fn capped(database_url: Option<String>, caps: &'static [&'static str]) -> Result<Self> {
        let folder = TempDir::new()?;
        let (process, client) = launch(folder.path(), database_url.as_deref(), caps).await?;
        for (name, shop) in ["first", "second"].into_iter().zip(order::SHOPS) {
            let settings = json!({ "kind": "shopify", "shop": shop, "client_secret": order::SECRET });
            client.save_connection(name, &serde_json::from_value(settings)?).await?;
        }
        Ok(Self { process, client, folder, database_url, caps })
    }

    /// With the work that is measured: a condition, and one POST.
    pub async fn relaying_to(destination: &Destination, database_url: Option<String>) -> Result<Self> {
        let engine = Self::start(database_url).await?;
        let when = json!({ "left": "{{ event.financial_status }}", "op": "==", "right": "paid" });
        let then = [post("record", destination)];
        engine.handle_orders(json!([{ "id": "paid", "kind": "condition", "when": when, "then": then }])).await?;
        Ok(engine)
    }

    /// After its process has ended.
    pub async fn start_again(&mut self) -> Result<()> {
        (self.process, self.client) = launch(self.folder.path(), self.database_url.as_deref(), self.caps).await?;
        Ok(())
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub async fn handle_orders(&self, steps: Value) -> Result<()> {
        self.handle_orders_with(steps, "fail").await
    }

    pub async fn handle_orders_with(&self, steps: Value, when_down: &str) -> Result<()> {
        for (id, topic) in WORKFLOWS.into_iter().zip(order::TOPICS) {
            let trigger = json!({ "kind": "shopify_webhook", "topic": topic });
            let file = json!({ "format": 1, "name": id, "trigger": trigger, "when_down": when_down, "steps": steps });
            self.client.publish(id, file.to_string()).await?;
        }
        Ok(())
    }

    /// Publishes these steps, and runs them by hand to their end.
    pub async fn run(&self, steps: Value, event: Value) -> Result<Run> {
        let trigger = json!({ "kind": "manual" });
        let file =
            json!({ "format": 1, "name": "By hand", "trigger": trigger, "time_limit_seconds": 900, "steps": steps });
        self.client.publish("by-hand", file.to_string()).await?;
        let start = serde_json::from_str(&json!({ "event": event }).to_string())?;
        Ok(self.client.finished_run(self.client.start_run("by-hand", &start).await?.id).await?)
    }

    pub async fn count(&self, status: Option<RunStatus>) -> Result<u32> {
        Ok(self.client.chart(&RunFilter { status, ..RunFilter::default() }).await?.total)
    }

    /// Waits until no run is queued or running, and the search has them all.
    pub async fn settle(&self) -> Result<()> {
        wait_until("every run has ended", async || {
            let bars = self.client.chart(&RunFilter::default()).await?.bars;
            Ok(bars.iter().all(|bar| bar.other == 0))
        })
        .await?;
        let search = RunFilter { q: Some("1".to_owned()), ..RunFilter::default() };
        self.client.runs(&search, &Paging::first(1)).await.map(drop).context("a search failed")
    }

    /// Of a stopped engine.
    pub fn bytes_stored(&self) -> Result<u64> {
        self.folder().read_dir()?.map(|file| Ok(file?.metadata()?.len())).sum()
    }
}

/// A step that sends the order's record to the path of its own name.
pub fn post(id: &str, destination: &Destination) -> Value {
    let record = json!({
        "order_id": "{{ event.id }}", "order_number": "{{ event.order_number }}", "email": "{{ event.email }}",
        "total": "{{ event.total_price }}",
    });
    json!({ "id": id, "kind": "http_request", "method": "POST", "url": destination.url(&format!("/{id}")), "json": record })
}

async fn launch(folder: &Path, database_url: Option<&str>, caps: &[&str]) -> Result<(Process, Client)> {
    let mut serve = mortal("/usr/bin/prlimit");
    serve.args(caps).arg(program_path("reprise"));
    serve.args(["serve", "--listen", "127.0.0.1:0", "--allow-host", "127.0.0.1", "--data"]).arg(folder);
    serve.env_clear().env("REPRISE_TOKEN", TOKEN).env("RUST_LOG", "off");
    if let Some(url) = database_url {
        serve.env("REPRISE_DATABASE_URL", url).env("REPRISE_SECRET_KEY", order::SECRET);
    }
    let process = Process::start(serve).await?;
    let client = Client::remote(&format!("http://{}", process.address), TOKEN)?;
    Ok((process, client))
}
