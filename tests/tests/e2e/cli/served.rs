//! A `reprise serve` process with a shop, spoken to as Shopify and the window do.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use reprise_client::Client;
use reprise_model::{Paging, Run, RunFilter, RunStatus};
use reprise_tests::{CLIENT_SECRET, Postgres, Rig, SECRET_KEY, SHOP, TOKEN, until};
use serde_json::{Value, json};

use crate::cli::program::{Program, send};

pub struct Served(Program);

impl Deref for Served {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.0
    }
}

impl DerefMut for Served {
    fn deref_mut(&mut self) -> &mut Program {
        &mut self.0
    }
}

impl Served {
    /// Not started yet.
    pub fn on(postgres: Option<&Postgres>) -> Self {
        let mut program = Program::new();
        program.environment = vec![("REPRISE_TOKEN", TOKEN.to_owned()), ("REPRISE_SECRET_KEY", SECRET_KEY.to_owned())];
        program.environment.extend(postgres.map(|postgres| ("REPRISE_DATABASE_URL", postgres.url())));
        Self(program)
    }

    pub async fn start(postgres: Option<&Postgres>) -> Self {
        let mut served = Self::on(postgres);
        served.serve().await;
        served
    }

    pub fn client(&self) -> Client {
        Client::remote(&self.url, TOKEN).unwrap()
    }

    /// Connects the shop, and publishes a workflow for its orders.
    pub async fn set_up(&self, steps: Value, settings: Value) {
        let shop = json!({ "kind": "shopify", "shop": SHOP, "client_secret": CLIENT_SECRET });
        self.client().save_connection("shop", &serde_json::from_value(shop).unwrap()).await.unwrap();
        let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
        let mut file = json!({ "format": 1, "name": "Orders", "trigger": trigger, "steps": steps });
        file.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        self.client().publish("main", file.to_string()).await.unwrap();
    }

    pub async fn deliver(&self, order: u64) -> u16 {
        let address = self.url.trim_start_matches("http://").parse().unwrap();
        let body = json!({ "id": order, "name": format!("#{order}") });
        Rig::delivery(address, CLIENT_SECRET, &format!("order-{order}"), body).send().await.unwrap().status().as_u16()
    }

    pub async fn get(&self, path: &str) -> (u16, String) {
        let answer = Rig::http().get(format!("{}{path}", self.url)).bearer_auth(TOKEN).send().await.unwrap();
        (answer.status().as_u16(), answer.text().await.unwrap())
    }

    pub async fn runs(&self) -> Vec<Run> {
        self.client().runs(&RunFilter::default(), &Paging::first(500)).await.unwrap().items
    }

    pub async fn runs_when(&self, what: &str, holds: impl Fn(&[Run]) -> bool) -> Vec<Run> {
        until(what, async || Some(self.runs().await).filter(|runs| holds(runs))).await
    }

    pub async fn all_are(&self, count: usize, status: RunStatus) -> Vec<Run> {
        self.runs_when(status.label(), |runs| runs.len() == count && runs.iter().all(|run| run.status == status)).await
    }

    pub async fn end(&mut self, signal: &str) {
        send(signal, self.engine()).await;
        self.engine_exit().await;
    }
}

/// Fails if an order is there twice.
#[track_caller]
pub fn once_each(orders: Vec<Value>) -> BTreeSet<u64> {
    let distinct: BTreeSet<_> = orders.iter().map(|order| order.as_u64().unwrap()).collect();
    assert_eq!(distinct.len(), orders.len(), "{orders:?}");
    distinct
}
