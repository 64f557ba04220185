//! The screens that `reprise serve` gives to a browser, in Chromium.

mod computer;
mod phone;

use reprise_model::{AlertSettings, Role, Run};
use reprise_tests::{CLIENT_SECRET, Destination, Reply, SHOP};
use serde_json::json;

use crate::window::rig::served::Served;

/// A team's engine, whose workflow sends orders to a CRM, and whose alerts go to a chat.
struct Team {
    served: Served,
    crm: Destination,
    chat: Destination,
}

impl Team {
    async fn start() -> Self {
        let (served, crm, chat) = (Served::start().await, Destination::start().await, Destination::start().await);
        let connections = [
            ("shop", json!({ "kind": "shopify", "shop": SHOP, "client_secret": CLIENT_SECRET })),
            ("chat", json!({ "kind": "secret", "value": chat.script("/alerts", [200]) })),
        ];
        for (name, settings) in connections {
            served.admin.save_connection(name, &serde_json::from_value(settings).unwrap()).await.unwrap();
        }
        let alerts = AlertSettings { email: None, webhook_secret: Some("chat".to_owned()) };
        served.admin.save_alert_settings(&alerts).await.unwrap();
        let workflow = json!({
            "format": 1, "name": "Send orders to the CRM", "alert": true,
            "trigger": { "kind": "shopify_webhook", "topic": "orders/create" },
            "steps": [
                { "id": "note", "title": "Note the order", "kind": "log", "message": "{{ event.note }}" },
                { "id": "crm", "title": "Create CRM order", "kind": "http_request", "method": "POST",
                  "url": crm.url("/orders"), "json": { "order": "{{ event.id }}" }, "if_it_fails": { "retry": false } },
            ],
        });
        served.admin.publish("orders", workflow.to_string()).await.unwrap();
        Self { served, crm, chat }
    }

    async fn token(&self, name: &str, role: Role) -> String {
        self.served.admin.issue_token(name, role).await.unwrap().secret
    }

    async fn run_order(&self, number: u64, reply: impl Into<Reply>) -> Run {
        self.run_order_with_note(number, "Leave it at the door", reply).await
    }

    async fn run_order_with_note(&self, number: u64, note: &str, reply: impl Into<Reply>) -> Run {
        self.crm.script("/orders", [reply]);
        let id = format!("gid://shopify/Order/{number}");
        let order = json!({ "id": number, "admin_graphql_api_id": id, "name": format!("#{number}"), "note": note });
        let start = serde_json::from_str(&json!({ "event": order, "shop": SHOP }).to_string()).unwrap();
        let run = self.served.admin.start_run("orders", &start).await.unwrap();
        self.served.admin.finished_run(run.id).await.unwrap()
    }

    fn orders_in_crm(&self) -> Vec<u64> {
        self.crm.records().iter().map(|record| record["order"].as_u64().unwrap()).collect()
    }
}
