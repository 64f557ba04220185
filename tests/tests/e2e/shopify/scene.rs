//! An engine, a shop with one order, and workflows of one step.

use reprise_model::{Applied, Class, Exhibit, Step};
use reprise_practice::{Plan, Store, Ways};
use reprise_steps::sandbox::Settings;
use reprise_tests::{Rig, SHOP};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::shopify::shop::Shop;

pub const WORKER: &str = env!("CARGO_BIN_EXE_sandbox_worker");
/// The inventory item of KETTLE-1L, of which the shop starts with 14.
pub const KETTLE: &str = "gid://shopify/InventoryItem/731406225918340117";
pub const WAREHOUSE: &str = "gid://shopify/Location/71820394501";

pub fn sandbox() -> Settings {
    Settings { program: WORKER.into(), ..Settings::default() }
}

/// The object with further fields.
pub fn with(mut object: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().into_iter().flatten() {
        object[name] = value.clone();
    }
    object
}

pub struct Scene {
    pub rig: Rig,
    pub shop: Shop,
    /// The webhook of order #1038, which ships in two parcels.
    pub event: Value,
}

impl Scene {
    pub async fn start() -> Self {
        Self::with_sandbox(sandbox()).await
    }

    pub async fn with_sandbox(sandbox: Settings) -> Self {
        Self::new(Plan::default(), sandbox).await
    }

    pub async fn new(plan: Plan, sandbox: Settings) -> Self {
        // No host is allowed: a saved connection reaches its own address regardless.
        let rig = Rig::start_with(move |config| (config.sandbox, config.allowed_hosts) = (sandbox.clone(), Vec::new()));
        let shop = Shop::start(plan);
        let scene = Self { rig: rig.await, event: shop.store.place_order(0), shop };
        scene.shop.store.skip(Ways::default().routing_time);
        scene.connect("shop", json!({})).await;
        scene
    }

    pub fn settings(&self, changes: Value) -> Value {
        let settings = json!({
            "kind": "shopify", "shop": SHOP, "api_url": format!("http://{}", self.shop.address),
            "client_secret": Store::CLIENT_SECRET, "access_token": Store::ACCESS_TOKEN,
        });
        with(settings, changes)
    }

    pub async fn connect(&self, name: &str, changes: Value) {
        self.rig.connect(name, self.settings(changes)).await;
    }

    /// The warnings, or why it was refused.
    pub async fn publish(&self, step: Value) -> Result<Vec<String>, String> {
        let file = json!({ "format": 1, "name": "Test", "trigger": { "kind": "manual" }, "steps": steps(step) });
        let published = self.rig.client.publish("main", file.to_string()).await;
        published.map(|published| published.warnings).map_err(|error| error.to_string())
    }

    pub async fn run(&self, step: Value) -> Tried {
        self.tried(self.rig.run(steps(step), self.event.clone()).await.run.id).await
    }

    /// Starts this many runs at once. Their waits take real time.
    pub async fn burst(&self, step: Value, runs: usize) -> Vec<Tried> {
        self.rig.publish_as("main", steps(step), json!({ "one_at_a_time": false })).await;
        let mut tried = Vec::new();
        for run in futures::future::join_all((0..runs).map(|_| self.rig.begin(self.event.clone()))).await {
            self.rig.client.finished_run(run).await.expect("the run's end");
            tried.push(self.tried(run).await);
        }
        tried
    }

    pub async fn preview(&self, step: Value) -> Step {
        self.rig.preview(steps(step), self.event.clone()).await.steps.remove(0)
    }

    async fn tried(&self, run: Uuid) -> Tried {
        let step = self.rig.client.steps(run).await.expect("the run's rows").remove(0);
        let mut detail = self.rig.client.step_detail(run, step.row.position).await.expect("the row's detail");
        Tried { step, received: detail.received.pop().flatten().unwrap_or_default() }
    }

    /// In quotation marks.
    pub fn order_id(&self) -> &Value {
        &self.event["admin_graphql_api_id"]
    }

    pub fn order(&self, fields: &str) -> Value {
        self.shop.store.ask(&format!("{{ order(id: {}) {{ {fields} }} }}", self.order_id()))["data"]["order"].take()
    }

    pub fn stock(&self, sku: &str) -> i64 {
        let query =
            format!(r#"{{ productVariants(first: 1, query: "sku:{sku}") {{ nodes {{ inventoryQuantity }} }} }}"#);
        let answer = self.shop.store.ask(&query);
        answer["data"]["productVariants"]["nodes"][0]["inventoryQuantity"].as_i64().expect("a quantity")
    }
}

fn steps(step: Value) -> Value {
    json!([with(json!({ "id": "call", "if_it_fails": { "first_wait_seconds": 0.01 } }), step)])
}

pub struct Tried {
    pub step: Step,
    /// On the last try.
    pub received: Exhibit,
}

impl Tried {
    #[track_caller]
    pub fn assert(&self, classes: &[Option<Class>], applied: Option<Applied>) -> &Self {
        let row = &self.step.row;
        let found: Vec<_> = row.tries.iter().map(|one| one.class).collect();
        assert_eq!((&found[..], row.applied), (classes, applied), "{row:#?}");
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        let error = self.step.row.error.as_deref().unwrap_or_default();
        assert!(error.contains(words), "“{words}” is not in: {error}");
        self
    }

    /// The calls to the shop, as the run's page lists them.
    pub fn calls(&self) -> Vec<String> {
        let calls = self.received.facts.iter().filter(|fact| fact.label != "Shop");
        calls.map(|fact| format!("{}: {}", fact.label, fact.value)).collect()
    }
}
