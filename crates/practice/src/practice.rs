//! Starts the stand-ins, sets an engine up for them, and holds the controls.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Context;
use axum::Router;
use reprise_client::Client;
use reprise_model::{
    AlertSettings, ApiKeyConnection, ConnectionSettings, EmailAlerts, EventSource, PlainSecret, Secret, Security,
    ShopifyConnection, SmtpConnection,
};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::admin::Plan;
use crate::crm::{Crm, CrmRecord};
use crate::mailbox::{Mail, Mailbox};
use crate::mood::{Mood, Switch};
use crate::order::{BIG_BASKETS, Basket, Order, Topic};
use crate::prelude::*;
use crate::services::{Chat, ChatMessage, Sheets};
use crate::store::{Store, StoreOrder};
use crate::warehouse::{Shipment, Warehouse};
use crate::webhook::{SHOP, Sender, Webhook};

/// The examples by id. Their two addresses are replaced with the stand-ins' own when they are published.
const WORKFLOWS: [(&str, &str); 3] = [
    ("big-orders", include_str!("../workflows/big-orders.json")),
    ("payments", include_str!("../workflows/payments.json")),
    ("restock", include_str!("../workflows/restock.json")),
];
const STORE_IN_EXAMPLES: &str = "https://store.example";
const CRM_IN_EXAMPLES: &str = "https://crm.example";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Service {
    Store,
    Crm,
    Warehouse,
    Chat,
    Sheets,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct PracticeState {
    pub store: Mood,
    pub crm: Mood,
    pub warehouse: Mood,
    pub chat: Mood,
    pub sheets: Mood,
    /// Newest first.
    pub orders: Vec<StoreOrder>,
    /// Newest first.
    pub crm_records: Vec<CrmRecord>,
    /// Newest first.
    pub shipments: Vec<Shipment>,
    /// How many requests the warehouse has turned away for coming too fast.
    pub refused: u32,
    /// What the connection “mail” has been sent, newest first.
    pub mails: Vec<Mail>,
    /// What the connection “slack” has been sent, newest first.
    pub messages: Vec<ChatMessage>,
    /// The tab of the connection “sheets”, with its header.
    pub sheet: Vec<Vec<String>>,
    /// What a step takes as that spreadsheet's address.
    pub sheet_url: String,
}

#[derive(Clone)]
pub struct Practice {
    pub(crate) client: Client,
    pub(crate) sender: Arc<Sender>,
    pub(crate) crm_switch: Switch,
    store_switch: Switch,
    warehouse_switch: Switch,
    chat_switch: Switch,
    sheets_switch: Switch,
    chat: Chat,
    sheets: Sheets,
    pub(crate) warehouse: Warehouse,
    pub(crate) warehouse_url: String,
    store: Store,
    crm: Crm,
    mailbox: Mailbox,
    orders: Arc<AtomicU32>,
    pub(crate) stopping: CancellationToken,
    pub(crate) servers: TaskTracker,
}

impl Practice {
    /// Starts the stand-ins, then connects the shop and publishes the examples through `client`. The engine
    /// listens at `engine`, and must allow the host 127.0.0.1.
    pub async fn start(client: Client, engine: SocketAddr) -> anyhow::Result<Self> {
        let mut practice = Self {
            client,
            sender: Arc::new(Sender::new(format!("http://{engine}/webhooks/shopify"), Uuid::new_v4().to_string())?),
            crm_switch: Switch::default(),
            store_switch: Switch::default(),
            warehouse_switch: Switch::default(),
            chat_switch: Switch::default(),
            sheets_switch: Switch::default(),
            chat: Chat::default(),
            sheets: tokio::task::spawn_blocking(|| Sheets::new(Utc::now)).await??,
            warehouse: Warehouse::default(),
            warehouse_url: String::new(),
            store: Store::new(Plan::default()),
            crm: Crm::default(),
            mailbox: Mailbox::default(),
            orders: Arc::default(),
            stopping: CancellationToken::new(),
            servers: TaskTracker::new(),
        };
        let stop_on_error = practice.stopping.clone().drop_guard();
        let store = practice.serve(practice.store_switch.govern(practice.store.clone().router())).await?;
        let crm = practice.serve(practice.crm_switch.govern(practice.crm.clone().router())).await?;
        let warehouse = practice.warehouse_switch.govern(practice.warehouse.clone().router());
        practice.warehouse_url = practice.serve(warehouse).await?.replace("127.0.0.1", "warehouse.localhost");
        practice.open_mailbox().await?;
        practice.connect_partners().await?;
        practice.set_engine_up(engine, &store, &crm).await?;
        stop_on_error.disarm();
        Ok(practice)
    }

    /// Serves a stand-in on a free loopback port, and returns its address.
    async fn serve(&self, router: Router) -> anyhow::Result<String> {
        let listener = listen().await?;
        let url = format!("http://{}", listener.local_addr()?);
        let server = axum::serve(listener, router).with_graceful_shutdown(self.stopping.clone().cancelled_owned());
        self.servers.spawn(server.into_future());
        Ok(url)
    }

    async fn open_mailbox(&self) -> anyhow::Result<()> {
        let listener = listen().await?;
        let mail = ConnectionSettings::Smtp(SmtpConnection {
            host: Ipv4Addr::LOCALHOST.to_string(),
            port: listener.local_addr()?.port(),
            security: Security::None,
            from: "Practice shop <shop@practice.example>".to_owned(),
            username: None,
            password: None,
            certificate: None,
        });
        self.servers.spawn(self.stopping.clone().run_until_cancelled_owned(self.mailbox.clone().serve(listener)));
        self.client.save_connection("mail", &mail).await.context("The practice mailbox could not be connected")?;
        let email = EmailAlerts { connection: "mail".to_owned(), to: "owner@practice.example".to_owned() };
        self.client.save_alert_settings(&AlertSettings { email: Some(email), webhook_secret: None }).await?;
        Ok(())
    }

    async fn connect_partners(&self) -> anyhow::Result<()> {
        let chat = self.serve(self.chat_switch.govern_service(self.chat.clone().router())).await?;
        let sheets = self.sheets_switch.govern_service(self.sheets.clone().router());
        let sheets = self.serve(sheets.merge(self.sheets.clone().token_router())).await?;
        let (url, key) = (
            self.warehouse_url.replace("warehouse.localhost", "127.0.0.1"),
            Some(Secret::new("practice-warehouse-key")),
        );
        let connections = [
            ("slack", Chat::connection(&chat)),
            ("sheets", self.sheets.connection(&sheets)),
            ("warehouse", ConnectionSettings::ApiKey(ApiKeyConnection { url, key, ..ApiKeyConnection::default() })),
            (
                "warehouse-calls",
                ConnectionSettings::Secret(PlainSecret { value: Some(Secret::new(self.warehouse_secret())) }),
            ),
        ];
        for (name, settings) in connections {
            self.client
                .save_connection(name, &settings)
                .await
                .with_context(|| format!("“{name}” could not be connected"))?;
        }
        Ok(())
    }

    async fn set_engine_up(&self, engine: SocketAddr, store: &str, crm: &str) -> anyhow::Result<()> {
        self.store.change_ways(|ways| ways.signing_key.clone_from(&self.sender.secret));
        let shop = ConnectionSettings::Shopify(ShopifyConnection {
            shop: SHOP.to_owned(),
            client_secret: Some(Secret::new(&self.sender.secret)),
            access_token: Some(Secret::new(Store::ACCESS_TOKEN)),
            api_url: Some(store.to_owned()),
            events: Some(EventSource::Webhooks),
            public_url: Some(format!("http://{engine}")),
            ..ShopifyConnection::default()
        });
        self.client.save_connection("shop", &shop).await.context("The practice shop could not be connected")?;
        for (id, file) in WORKFLOWS {
            let file = file.replace(STORE_IN_EXAMPLES, store).replace(CRM_IN_EXAMPLES, crm);
            self.client.publish(id, file).await.with_context(|| format!("The example “{id}” was not published"))?;
        }
        Ok(())
    }

    /// Sends a new order that is big enough for the CRM, and returns its name: "#1042".
    pub async fn send_order(&self) -> anyhow::Result<String> {
        let order = self.new_big_order();
        self.sender.send(&self.webhook(&order, Topic::Created)).await?;
        Ok(order.name())
    }

    pub async fn send_orders(&self, count: u32) -> anyhow::Result<()> {
        for _ in 0..count {
            self.send_order().await?;
        }
        Ok(())
    }

    /// Makes it happen in the store, and returns the webhook that tells of it.
    pub(crate) fn webhook(&self, order: &Order, topic: Topic) -> Webhook {
        Webhook::new(topic.name(), &self.store.record(order, topic))
    }

    pub(crate) fn new_order(&self, basket: Basket) -> Order {
        Order::new(self.orders.fetch_add(1, Ordering::Relaxed), basket)
    }

    pub(crate) fn new_big_order(&self) -> Order {
        self.new_order(BIG_BASKETS[self.orders.load(Ordering::Relaxed) as usize % BIG_BASKETS.len()])
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn set_mood(&self, service: Service, mood: Mood) {
        match service {
            Service::Store => self.store_switch.set(mood),
            Service::Crm => self.crm_switch.set(mood),
            Service::Warehouse => self.warehouse_switch.set(mood),
            Service::Chat => self.chat_switch.set(mood),
            Service::Sheets => self.sheets_switch.set(mood),
        }
    }

    pub fn state(&self) -> PracticeState {
        let shown = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
        PracticeState {
            store: self.store_switch.mood(),
            crm: self.crm_switch.mood(),
            warehouse: self.warehouse_switch.mood(),
            shipments: self.warehouse.shipments(),
            refused: self.warehouse.refused(),
            orders: self.store.orders(),
            crm_records: self.crm.records(),
            mails: self.mailbox.mails(),
            chat: self.chat_switch.mood(),
            sheets: self.sheets_switch.mood(),
            messages: self.chat.messages(),
            sheet: self.sheets.rows(Sheets::TAB).iter().map(|row| row.iter().map(shown).collect()).collect(),
            sheet_url: format!("https://sheets.practice.example/spreadsheets/d/{}/edit", Sheets::SPREADSHEET),
        }
    }

    pub async fn stop(&self) {
        self.stopping.cancel();
        self.servers.close();
        self.servers.wait().await;
    }
}

async fn listen() -> anyhow::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("The practice shop found no free port")
}
