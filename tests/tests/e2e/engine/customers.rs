//! Two customers, Shopify's privacy requests about them, and the search for what is left of them.

use std::net::SocketAddr;
use std::path::Path;

use reprise_model::{Paging, PrivacyFilter, PrivacyRequest, PrivacyState};
use reprise_tests::{CLIENT_SECRET, Rig, SHOP, until};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::engine::scene::Scene;

#[derive(Clone, Copy)]
pub struct Customer {
    pub id: u64,
    pub order: u64,
    pub number: u32,
    pub name: &'static str,
    pub email: &'static str,
    pub phone: &'static str,
    pub address: &'static str,
}

pub const ANN: Customer = Customer {
    id: 612_903_847_551_020_033,
    order: 845_217_390_664_102_411,
    number: 1001,
    name: "Quillfeather",
    email: "zephyrann@example.com",
    phone: "+15035550147",
    address: "12 Wisteria Crescent",
};

pub const BOB: Customer = Customer {
    id: 733_018_264_990_471_127,
    order: 951_662_084_317_550_209,
    number: 1002,
    name: "Marchbanks",
    email: "yarrowbob@example.com",
    phone: "+442079460958",
    address: "7 Juniper Wharf",
};

impl Customer {
    pub fn customer(&self) -> Value {
        json!({ "id": self.id, "email": self.email, "phone": self.phone, "last_name": self.name })
    }

    pub fn order(&self) -> Value {
        let name = format!("#{}", self.number);
        json!({ "id": self.order, "admin_graphql_api_id": format!("gid://shopify/Order/{}", self.order), "name": name,
                "email": self.email, "customer": self.customer(), "address": self.address })
    }

    fn request(&self, orders: &str) -> Value {
        let customer = json!({ "id": self.id, "email": self.email, "phone": self.phone });
        json!({ "shop_id": 954_889, "shop_domain": SHOP, "customer": customer, orders: [self.order] })
    }

    pub fn erasure(&self) -> Value {
        self.request("orders_to_redact")
    }

    pub fn data_request(&self) -> Value {
        self.request("orders_requested")
    }

    /// Each without its start, which the search index may share with the word before.
    pub fn details(&self) -> [String; 6] {
        let mailbox = self.email.split('@').next().unwrap();
        [&self.id.to_string(), &self.order.to_string(), self.name, mailbox, self.phone, self.address]
            .map(|detail| detail[3..].to_lowercase())
    }
}

pub fn shop_erasure() -> Value {
    json!({ "shop_id": 954_889, "shop_domain": SHOP })
}

pub async fn connected() -> Scene {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    scene
}

pub fn save(id: &str, name: &str, content: &str) -> Value {
    json!({ "id": id, "kind": "files", "operation": "save", "name": name, "content": content })
}

pub fn file(rig: &Rig, name: &str) -> Option<String> {
    std::fs::read_to_string(rig.data().join("files").join(name)).ok()
}

pub fn delivery(engine: SocketAddr, topic: &str, id: &str, body: &Value) -> reqwest::RequestBuilder {
    let topic = [("x-shopify-topic".parse().unwrap(), topic.parse().unwrap())];
    Rig::delivery(engine, CLIENT_SECRET, id, body).headers(topic.into_iter().collect())
}

pub async fn send(rig: &Rig, topic: &str, id: &str, body: &Value) -> u16 {
    delivery(rig.address, topic, id, body).send().await.unwrap().status().as_u16()
}

/// Newest first.
pub async fn requests(rig: &Rig) -> Vec<PrivacyRequest> {
    rig.client.privacy_requests(&PrivacyFilter::default(), &Paging::default()).await.unwrap().items
}

pub async fn latest_request(rig: &Rig, state: PrivacyState) -> PrivacyRequest {
    until("the request", async || {
        let latest = requests(rig).await.remove(0);
        assert_eq!(latest.problem, None);
        (latest.state == state).then_some(latest)
    })
    .await
}

pub async fn erased(rig: &Rig, topic: &str, body: &Value) -> PrivacyRequest {
    assert_eq!(send(rig, topic, &Uuid::new_v4().to_string(), body).await, 200);
    latest_request(rig, PrivacyState::Done).await
}

/// Those of the customer's details that are in a file of the data folder, in a file's name, or in an event.
pub async fn traces(rig: &Rig, customer: &Customer) -> Vec<String> {
    let mut held = rig.journal_contents().await;
    read_all(rig.data(), &mut held);
    let held = String::from_utf8_lossy(&held).to_ascii_lowercase();
    customer.details().into_iter().filter(|detail| held.contains(detail)).collect()
}

fn read_all(path: &Path, bytes: &mut Vec<u8>) {
    bytes.extend(path.as_os_str().as_encoded_bytes());
    match path.read_dir() {
        Ok(entries) => entries.for_each(|entry| read_all(&entry.unwrap().path(), bytes)),
        Err(_) => bytes.extend(std::fs::read(path).unwrap()),
    }
}
