//! The window on a real data folder, with a store connected and one workflow that sends orders to a CRM.

use std::net::SocketAddr;

use reprise_client::Client;
use reprise_model::{ConnectionSettings, Secret, ShopifyConnection};
use reprise_testbed::desktop::TOKEN;
use reprise_tests::{Destination, Reply};
use serde_json::{Value, json};
use tempfile::TempDir;
use uuid::Uuid;

use crate::window::rig::driver::Window;

pub const DOMAIN: &str = "lantern-goods.myshopify.com";
pub const WEBHOOK_SECRET: &str = "signs-the-test-orders";
const ORDERS: &str = "/orders";
/// Odd and above 2^53, so that any trip through a float shows.
const FIRST_ORDER_ID: u64 = 904_417_356_201_118_001;

pub struct Shop {
    pub window: Window,
    pub crm: Destination,
    pub engine: Client,
    pub folder: TempDir,
    pub address: SocketAddr,
}

impl Shop {
    /// Opens with no connection and no workflow.
    pub async fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().join("data");
        Self::with_flags(&["--data", data.to_str().unwrap()], folder).await
    }

    /// Likewise, on the data folder that the test's desktop gives it.
    pub async fn on_the_usual_folder() -> Self {
        Self::with_flags(&[], tempfile::tempdir().unwrap()).await
    }

    /// Leaves the window on Runs.
    async fn with_flags(flags: &[&str], folder: TempDir) -> Self {
        let window = Window::open(&[flags, &["--listen", "127.0.0.1:0", "--allow-host", "127.0.0.1"]].concat()).await;
        window.press("Look around first").await;
        window.press("Settings").await;
        let webhooks = window.fact("Webhooks arrive at").await;
        let address = webhooks.split('/').nth(2).unwrap().parse().unwrap();
        window.press("Runs").await;
        let engine = Client::remote(&format!("http://{address}"), TOKEN).unwrap();
        Self { window, crm: Destination::start().await, engine, folder, address }
    }

    pub async fn open(crm_reply: impl Into<Reply>) -> Self {
        let shop = Self::empty().await;
        shop.crm_answers([crm_reply]);
        let store = ShopifyConnection {
            shop: DOMAIN.to_owned(),
            client_secret: Some(Secret::new(WEBHOOK_SECRET)),
            ..ShopifyConnection::default()
        };
        shop.engine.save_connection("store", &ConnectionSettings::Shopify(store)).await.unwrap();
        shop.engine.publish("orders", shop.workflow().to_string()).await.unwrap();
        shop
    }

    /// The CRM gives these replies in turn, and the last from then on.
    pub fn crm_answers<R: Into<Reply>>(&self, replies: impl IntoIterator<Item = R>) {
        self.crm.script(ORDERS, replies);
    }

    /// The order id of each record in the CRM, lowest first.
    pub fn orders_in_crm(&self) -> Vec<u64> {
        let mut ids: Vec<_> = self.crm.records().iter().map(|record| record["order"].as_u64().unwrap()).collect();
        ids.sort_unstable();
        ids
    }

    pub fn workflow(&self) -> Value {
        json!({
            "format": 1,
            "name": "Send orders to the CRM",
            "trigger": { "kind": "shopify_webhook", "topic": "orders/create" },
            "steps": [
                { "id": "start", "title": "Note the order", "kind": "log", "message": "Order {{ event.name }}" },
                {
                    "id": "crm", "title": "Create CRM order", "kind": "http_request",
                    "method": "POST", "url": self.crm.url(ORDERS), "json": { "order": "{{ event.id }}" },
                    "if_it_fails": { "first_wait_seconds": 0.05 }
                },
                { "id": "end", "title": "Note the success", "kind": "log", "message": "It is in the CRM." }
            ]
        })
    }

    /// Delivers so many orders, from #1001 on, and returns their ids.
    pub async fn deliver_orders(&self, count: u64) -> Vec<u64> {
        let ids = order_ids(count);
        for id in &ids {
            self.deliver(&order(*id)).await;
        }
        ids
    }

    pub async fn deliver(&self, order: &str) {
        let request = reqwest::Client::builder()
            .no_proxy()
            .build()
            .unwrap()
            .post(format!("http://{}/webhooks/shopify", self.address))
            .header("X-Shopify-Topic", "orders/create")
            .header("X-Shopify-Shop-Domain", DOMAIN)
            .header("X-Shopify-Webhook-Id", Uuid::new_v4().to_string())
            .header("X-Shopify-Hmac-Sha256", reprise_practice::sign(WEBHOOK_SECRET, order.as_bytes()));
        request.body(order.to_owned()).send().await.unwrap().error_for_status().unwrap();
    }
}

pub fn order_ids(count: u64) -> Vec<u64> {
    (0..count).map(|index| FIRST_ORDER_ID + index * 2).collect()
}

/// The first is named #1001.
pub fn order_name(id: u64) -> String {
    format!("#{}", 1001 + (id - FIRST_ORDER_ID) / 2)
}

pub fn order(id: u64) -> String {
    json!({ "id": id, "name": order_name(id), "total_price": "149.90" }).to_string()
}
