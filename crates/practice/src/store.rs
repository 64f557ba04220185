//! The store's stand-in, which the shop connection's `api_url` points at: an Admin API, and two plain
//! routes to the same stock.

use std::time::Instant;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Form, Json, Router};

use crate::admin::{Admin, Plan, Request, Tally, Ways, items, text};
use crate::catalog::PRODUCTS;
use crate::mood::refusal;
use crate::order::{BIG_BASKETS, Order, Topic};
use crate::prelude::*;
use crate::webhook::{Sender, Webhook};

/// A request for any other is answered as the first.
const API_VERSIONS: [&str; 4] = ["2026-01", "2026-04", "2026-07", "2026-10"];

/// An order as it stands in the store, with what workflows have done to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct StoreOrder {
    pub name: String,
    pub total: String,
    /// "paid", "canceled".
    pub status: String,
    pub tags: Vec<String>,
    pub address: String,
}

#[derive(Clone)]
pub struct Store(Arc<Mutex<Admin>>);

impl Store {
    /// Never runs out.
    pub const ACCESS_TOKEN: &str = "practice-access-token";
    pub const CLIENT_ID: &str = "practice-client-id";
    pub const CLIENT_SECRET: &str = crate::admin::CLIENT_SECRET;

    pub fn new(plan: Plan) -> Self {
        Self(Arc::new(Mutex::new(Admin::new(plan))))
    }

    pub fn router(self) -> Router {
        Router::new()
            .route("/admin/api/{version}/graphql.json", post(graphql))
            .route("/admin/oauth/access_token", post(grant_token))
            .route("/stock/{sku}", get(stock))
            .route("/stock/{sku}/returns", post(take_back))
            .with_state(self)
    }

    /// Takes the order that follows `earlier` others, and returns the body of its webhook. It leaves the stock alone.
    pub fn place_order(&self, earlier: u32) -> Value {
        let body = self.record(&Order::new(earlier, BIG_BASKETS[earlier as usize % BIG_BASKETS.len()]), Topic::Created);
        self.with(|admin| admin.records.announce_sale(&body["admin_graphql_api_id"]));
        body
    }

    /// Records what has happened to an order, and returns the body of the webhook, which the caller is to send.
    pub(crate) fn record(&self, order: &Order, topic: Topic) -> Value {
        let (payload, records) = (order.payload(topic), &mut self.0.lock().records);
        records.note_order(&payload);
        records.conformed(payload)
    }

    /// Does this, and then sends the webhooks that it calls for, once each.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Admin) -> T) -> T {
        let mut admin = self.0.lock();
        let outcome = work(&mut admin);
        for due in std::mem::take(&mut admin.records.outbox) {
            if let Ok(sender) = Sender::new(due.address, admin.records.ways.signing_key.clone()) {
                tokio::spawn(async move { sender.send(&Webhook::new(due.topic, &due.body)).await });
            }
        }
        outcome
    }

    pub fn change_ways(&self, change: impl FnOnce(&mut Ways)) {
        change(&mut self.0.lock().records.ways);
    }

    /// Runs GraphQL as the shop's staff would, with no token and at no cost.
    pub fn ask(&self, query: &str) -> Value {
        self.with(|admin| {
            admin.answer_staff(&Request { query: query.to_owned(), variables: None, debugs_searches: true })
        })
    }

    /// Newest first.
    pub(crate) fn orders(&self) -> Vec<StoreOrder> {
        let records = &self.0.lock().records;
        let describe = |order: &Value| StoreOrder {
            name: text(&order["name"]).to_owned(),
            total: text(&records.field(order, "totalPriceSet")["shopMoney"]["amount"]).to_owned(),
            status: match order["cancelledAt"] {
                Value::Null => text(&records.field(order, "displayFinancialStatus")).to_lowercase().replace('_', " "),
                _ => "canceled".to_owned(),
            },
            tags: items(&order["tags"]).iter().map(|tag| text(tag).to_owned()).collect(),
            address: ["address1", "city"].map(|part| text(&records.at(&order["shippingAddress"])[part])).join(", "),
        };
        let mut orders: Vec<_> = records.all("Order").map(describe).collect();
        orders.reverse();
        orders
    }

    /// As a webhook has it.
    pub(crate) fn id_of_order(&self, name: &str) -> Option<u64> {
        let records = &self.0.lock().records;
        text(&records.all("Order").find(|order| order["name"] == name)?["id"]).rsplit('/').next()?.parse().ok()
    }

    pub fn grant_scopes(&self, scopes: &[&str]) {
        self.0.lock().records.grant_scopes(scopes);
    }

    pub fn tally(&self) -> Tally {
        self.0.lock().tally
    }

    /// Sets the shop's clock ahead.
    pub fn skip(&self, length: TimeDelta) {
        self.0.lock().records.skipped += length;
    }

    pub fn withdraw_tokens(&self) {
        self.0.lock().tokens.clear();
    }
}

async fn graphql(
    State(store): State<Store>,
    Path(version): Path<String>,
    headers: HeaderMap,
    Json(mut request): Json<Request>,
) -> Response {
    let token = headers.get("x-shopify-access-token").and_then(|token| token.to_str().ok()).unwrap_or_default();
    if token != Store::ACCESS_TOKEN && store.0.lock().tokens.get(token).is_none_or(|end| *end < Instant::now()) {
        return (StatusCode::UNAUTHORIZED, Json(json!({ "errors": "Invalid API key or access token" })))
            .into_response();
    }
    request.debugs_searches = headers.get("shopify-search-query-debug").is_some_and(|value| value == "1");
    let (now, answer) = store.with(|admin| (admin.records.clock(), admin.answer(&request)));
    let version = if API_VERSIONS.contains(&version.as_str()) { version } else { API_VERSIONS[0].to_owned() };
    let date = now.format("%a, %d %b %Y %T GMT").to_string();
    ([(header::DATE.as_str(), date), ("x-shopify-api-version", version)], Json(answer)).into_response()
}

#[derive(Deserialize)]
struct Login {
    grant_type: String,
    client_id: String,
    client_secret: String,
}

async fn grant_token(State(store): State<Store>, Form(login): Form<Login>) -> Response {
    if let Some(code) = store.0.lock().records.ways.refuses_logins_with {
        return (StatusCode::BAD_REQUEST, Html(format!("<title>400 - Oauth error {code}</title>"))).into_response();
    }
    let expected = ["client_credentials", Store::CLIENT_ID, Store::CLIENT_SECRET];
    if [login.grant_type, login.client_id, login.client_secret] != expected {
        return refusal(StatusCode::BAD_REQUEST, "invalid_client");
    }
    Json(store.0.lock().grant_token()).into_response()
}

async fn stock(State(store): State<Store>, Path(sku): Path<String>) -> Response {
    match store.0.lock().records.restock(&sku, 0) {
        None if !is_in_catalog(&sku) => no_such_product(),
        available => level(&sku, available.unwrap_or(0)),
    }
}

#[derive(Deserialize)]
struct Return {
    quantity: u32,
}

async fn take_back(State(store): State<Store>, Path(sku): Path<String>, Json(returned): Json<Return>) -> Response {
    match store.with(|admin| admin.records.restock(&sku, returned.quantity.into())) {
        Some(available) => level(&sku, available),
        None if is_in_catalog(&sku) => refusal(StatusCode::UNPROCESSABLE_ENTITY, "This product is discontinued."),
        None => no_such_product(),
    }
}

fn is_in_catalog(sku: &str) -> bool {
    PRODUCTS.iter().any(|product| product.sku == sku)
}

fn level(sku: &str, available: i64) -> Response {
    Json(json!({ "sku": sku, "available": available })).into_response()
}

fn no_such_product() -> Response {
    refusal(StatusCode::NOT_FOUND, "No product has this SKU.")
}
