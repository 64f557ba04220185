//! An engine between a store, whose orders can change, and a warehouse that can go down.

use std::ops::{Deref, DerefMut, Range};

use reprise_model::*;
use reprise_practice::{OrderChange, Plan, Store};
use reprise_tests::{CLIENT_SECRET, Finished, Reply, Rig, SHOP, until};
use serde_json::{Value, json};

use crate::engine::scene::*;
use crate::shopify::shop::Shop;

pub struct Depot {
    scene: Scene,
    pub shop: Shop,
}

impl Deref for Depot {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl DerefMut for Depot {
    fn deref_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }
}

/// The name of the order that follows `earlier` others.
pub fn name(earlier: u32) -> String {
    format!("#{}", 1038 + earlier)
}

pub fn names(orders: impl IntoIterator<Item = u32>) -> Vec<String> {
    orders.into_iter().map(name).collect()
}

pub fn holding() -> Value {
    json!({ "when_down": "hold" })
}

impl Depot {
    pub async fn open() -> Self {
        let shop = Shop::start(Plan { bucket_points: 1e6, points_per_second: 1e6, ..Plan::default() });
        let depot = Self { scene: Scene::start().await, shop };
        let settings = json!({
            "kind": "shopify", "shop": SHOP, "api_url": format!("http://{}", depot.shop.address),
            "client_secret": CLIENT_SECRET, "access_token": Store::ACCESS_TOKEN,
        });
        depot.connect("shop", settings).await;
        depot
    }

    /// Posts the order's name and street, and has two tries.
    pub fn ship(&self) -> Value {
        json!({
            "id": "ship", "kind": "http_request", "method": "POST", "url": self.crm.url("/ship"),
            "json": { "order": "{{ event.name }}", "street": "{{ event.shipping_address.address1 }}" },
            "if_it_fails": { "extra_tries": 1, "first_wait_seconds": 0.01 },
        })
    }

    /// How it answers shipments, and Reprise's looks.
    pub fn warehouse_answers(&self, shipments: impl Into<Reply>, looks: u16) {
        self.crm.script("/ship", [shipments]);
        self.crm.answer_looks(looks);
    }

    /// The warehouse's name as a destination.
    pub fn warehouse(&self) -> String {
        self.crm.url("").replace("http://", "")
    }

    /// The names of the orders that were shipped, in that order.
    pub fn shipped(&self) -> Vec<String> {
        self.crm.records().iter().filter_map(|record| record["order"].as_str().map(str::to_owned)).collect()
    }

    pub fn street_of(&self, order: u32) -> Value {
        self.crm.records().into_iter().find(|record| record["order"] == name(order)).unwrap()["street"].take()
    }

    /// Places an order and delivers its webhook. Returns its event.
    pub async fn place(&self, order: u32) -> Value {
        let event = self.shop.store.place_order(order);
        assert_eq!(self.deliver(&name(order), &event).await, 200);
        event
    }

    pub async fn tell(&self, topic: &str, id: &str, event: &Value) {
        let mut request = Rig::delivery(self.address, CLIENT_SECRET, id, event).build().unwrap();
        request.headers_mut().insert("X-Shopify-Topic", topic.parse().unwrap());
        assert_eq!(Rig::http().execute(request).await.unwrap().status(), 200);
    }

    pub fn change(&self, order: u32, change: OrderChange) {
        self.shop.store.change_order(&name(order), change).unwrap();
    }

    /// The order's newest run.
    pub async fn run_for(&self, order: u32) -> Run {
        self.runs().await.into_iter().rfind(|run| run.subject.ends_with(&name(order))).unwrap()
    }

    pub async fn until_run(&self, order: u32, wanted: impl Fn(&Run) -> bool) -> Run {
        until("the order's run", async || Some(self.run_for(order).await).filter(&wanted)).await
    }

    pub async fn place_and_finish(&self, order: u32) -> Finished {
        self.place(order).await;
        self.finished(self.run_for(order).await.id).await
    }

    /// The first three orders fail at a warehouse that answers 503, and then these are held.
    pub async fn go_down_and_hold(&self, held: Range<u32>) -> Outage {
        self.warehouse_answers(503, 503);
        for order in 0..3 {
            self.place_and_finish(order).await;
        }
        self.outage_when(|outage| outage.back_at.is_none()).await;
        self.hold(held).await
    }

    pub async fn hold(&self, held: Range<u32>) -> Outage {
        for order in held {
            self.place(order).await;
            self.until_run(order, |run| run.awaits == Some(Awaits::Outage)).await;
        }
        self.outage_when(|_| true).await
    }

    pub async fn outage_when(&self, wanted: impl Fn(&Outage) -> bool) -> Outage {
        until("the outage", async || self.attention().await.outages.pop().filter(&wanted)).await
    }

    /// Brings the warehouse back, and waits until the outage has nothing left to send.
    pub async fn come_back(&self) {
        self.warehouse_answers(201, 200);
        self.skip(60);
        self.until_drained().await;
    }

    pub async fn until_drained(&self) {
        let is_over = async || {
            let is_back = self.attention().await.outages.iter().all(|it| it.back_at.is_some());
            is_back && !self.has_open_outage().await && self.runs().await.iter().all(|run| run.status.is_finished())
        };
        until("the drain", async || is_over().await.then_some(())).await;
    }

    async fn has_open_outage(&self) -> bool {
        self.count_rows("outages WHERE ended_at IS NULL").await > 0
    }

    pub async fn attention(&self) -> Attention {
        self.client.attention().await.unwrap()
    }

    /// Oldest first.
    pub async fn alerts(&self) -> Vec<Alert> {
        self.client.alerts(&Paging::default()).await.unwrap().items.into_iter().rev().collect()
    }

    pub async fn alert_titled(&self, end: &str) -> Option<String> {
        let is_it = |alert: &Alert| alert.title.ends_with(end);
        Some(until("the alert", async || self.alerts().await.into_iter().find(is_it)).await.body)
    }

    pub async fn set_state(&self, state: WorkflowState) {
        self.client.set_workflow_state("main", state).await.unwrap();
    }
}
