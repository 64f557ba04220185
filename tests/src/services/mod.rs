//! A stand-in for each service, on loopback. Any of them can be made to lose an answer, throttle, or fail.

mod discord;
mod faults;
mod klaviyo;
mod twilio;

use axum::Router;
use reprise_practice::{Chat, Sheets};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

pub use self::discord::Discord;
pub use self::faults::{Fault, Faults};
pub use self::klaviyo::Klaviyo;
pub use self::twilio::Twilio;
use crate::Rig;

pub struct Services {
    pub chat: Chat,
    pub sheets: Sheets,
    pub klaviyo: Klaviyo,
    pub discord: Discord,
    pub twilio: Twilio,
    pub faults: Faults,
    /// Each one's name and settings.
    pub connections: Vec<(&'static str, Value)>,
    servers: Vec<AbortOnDropHandle<std::io::Result<()>>>,
}

impl Services {
    /// The sheet's minutes are those of this engine's clock.
    pub async fn start(rig: &Rig) -> Self {
        let clock = rig.clock.clone();
        let (chat, klaviyo, discord, twilio, faults, connections, servers) = Default::default();
        let mut all = Self {
            chat,
            sheets: Sheets::new(move || clock.now()).unwrap(),
            klaviyo,
            discord,
            twilio,
            faults,
            connections,
            servers,
        };
        let slack = all.serve("slack", all.chat.clone().router()).await;
        let sheets = all.serve("sheets", all.sheets.clone().router().merge(all.sheets.clone().token_router())).await;
        let klaviyo = all.serve("klaviyo", all.klaviyo.clone().router()).await;
        let discord = all.serve("discord", all.discord.clone().router()).await;
        let twilio = all.serve("twilio", all.twilio.clone().router()).await;
        all.connections = vec![
            ("slack", json!(Chat::connection(&slack))),
            ("slack-webhook", json!({ "kind": "slack", "webhook_url": slack + Chat::WEBHOOK_PATH })),
            ("sheets", json!(all.sheets.connection(&sheets))),
            ("klaviyo", json!({ "kind": "klaviyo", "private_key": klaviyo::KEY, "api_url": klaviyo })),
            ("discord", json!({ "kind": "discord", "token": discord::TOKEN, "api_url": discord })),
            ("discord-webhook", json!({ "kind": "discord", "webhook_url": discord + discord::WEBHOOK_PATH })),
            (
                "twilio",
                json!({ "kind": "twilio", "account_sid": twilio::ACCOUNT, "token": twilio::TOKEN, "api_url": twilio }),
            ),
        ];
        all
    }

    pub async fn connected_to(rig: &Rig) -> Self {
        let services = Self::start(rig).await;
        for (name, settings) in &services.connections {
            rig.connect(name, settings.clone()).await;
        }
        services
    }

    pub fn settings(&self, connection: &str) -> Value {
        self.connections.iter().find(|(name, _)| *name == connection).unwrap().1.clone()
    }

    /// Every action with every kind of login that it takes, each as a step with the id `call`. They read the event's
    /// `name`, `email` and `note`. A row to find or update is that of #1001.
    pub fn steps() -> Vec<Value> {
        let (text, sheet) = ("{{ event.name }}: {{ event.note }}", Sheets::SPREADSHEET);
        let cases = [
            ("slack", "post_message", json!({ "channel": "#orders", "text": text })),
            ("slack-webhook", "post_message", json!({ "text": text })),
            (
                "sheets",
                "add_row",
                json!({ "spreadsheet": sheet, "tab": "Orders", "cells": { "Order": "{{ event.name }}", "Status": "{{ event.note }}" } }),
            ),
            (
                "sheets",
                "find_row",
                json!({ "spreadsheet": sheet, "tab": "Orders", "column": "Order", "value": "#1001" }),
            ),
            (
                "sheets",
                "update_row",
                json!({ "spreadsheet": sheet, "tab": "Orders", "column": "Order", "value": "#1001", "cells": { "Status": "{{ event.note }}" } }),
            ),
            (
                "klaviyo",
                "track_event",
                json!({ "metric": "Left a note", "email": "{{ event.email }}", "value": "12,50", "properties": { "note": "{{ event.note }}" } }),
            ),
            (
                "klaviyo",
                "save_profile",
                json!({ "email": "{{ event.email }}", "phone": "+1 (555) 010-0123", "first_name": "{{ event.note }}", "properties": { "vip": true } }),
            ),
            ("klaviyo", "add_to_list", json!({ "list": Klaviyo::LIST, "email": "{{ event.email }}" })),
            ("discord", "send_message", json!({ "channel": Discord::CHANNEL, "text": text })),
            ("discord-webhook", "send_message", json!({ "text": text })),
            ("twilio", "send_sms", json!({ "from": Twilio::NUMBER, "to": "0044 7700 900123", "text": text })),
        ];
        let step = |(connection, action, fields)| json!({ "id": "call", "kind": "service", "connection": connection, "action": action, "fields": fields });
        cases.map(step).into()
    }

    async fn serve(&mut self, service: &'static str, router: Router) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = axum::serve(listener, self.faults.govern(service, router)).into_future();
        self.servers.push(AbortOnDropHandle::new(tokio::spawn(server)));
        url
    }
}
