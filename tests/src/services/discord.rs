//! Discord. It forgets a nonce at once, which is the worst that it does after a few minutes.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

pub(super) const TOKEN: &str = "made-up-discord-token";
pub(super) const WEBHOOK_PATH: &str = "/webhooks/7001/made-up-webhook-token";
const BOT: &str = "5001";

type Asked = Query<HashMap<String, String>>;

#[derive(Clone, Default)]
pub struct Discord {
    messages: Arc<Mutex<Vec<Value>>>,
    hides_history: Arc<AtomicBool>,
}

impl Discord {
    pub const CHANNEL: &str = "1290000000000000001";

    /// Oldest first. `pinged` says whether one has called everyone.
    pub fn messages(&self) -> Vec<Value> {
        self.messages.lock().clone()
    }

    pub fn chatter(&self, count: usize) {
        (0..count).for_each(|_| drop(self.post("6001", &json!({ "content": "Hello" }))));
    }

    /// As if the connection had been another bot's when they were sent.
    pub fn disown_messages(&self) {
        self.messages.lock().iter_mut().for_each(|message| message["author"]["id"] = "5002".into());
    }

    /// As for a bot without the permission Read Message History.
    pub fn hide_history(&self) {
        self.hides_history.store(true, Relaxed);
    }

    pub(super) fn router(self) -> Router {
        let channels = json!([{ "id": "1290000000000000000", "type": 4, "name": "Staff" }, { "id": Self::CHANNEL, "type": 0, "name": "orders" }]);
        Router::new()
            .route("/users/@me", get(Json(json!({ "id": BOT, "username": "Reprise" }))))
            .route("/users/@me/guilds", get(Json(json!([{ "id": "4001", "name": "Tea shop" }]))))
            .route("/guilds/4001/channels", get(Json(channels)))
            .route("/channels/{channel}/messages", get(history).post(send))
            .layer(middleware::from_fn(admit))
            .route(WEBHOOK_PATH, get(Json(json!({ "name": "Orders" }))).post(send_by_webhook))
            .fallback(async || refusal(StatusCode::NOT_FOUND, 10_015, "Unknown Webhook"))
            .with_state(self)
    }

    fn post(&self, author: &str, message: &Value) -> Json<Value> {
        let (mut messages, parsed) = (self.messages.lock(), &message["allowed_mentions"]["parse"]);
        let may_ping = parsed.as_array().is_none_or(|parsed| parsed.contains(&"everyone".into()));
        let kept = json!({
            "id": (9_000 + messages.len()).to_string(), "author": { "id": author, "bot": author == BOT }, "content": message["content"],
            "timestamp": chrono::Utc::now().to_rfc3339(), "pinged": may_ping && message["content"].to_string().contains("@everyone"),
        });
        messages.push(kept.clone());
        Json(kept)
    }
}

fn refusal(status: StatusCode, code: u32, message: &str) -> Response {
    (status, Json(json!({ "code": code, "message": message }))).into_response()
}

async fn admit(request: Request, work: Next) -> Response {
    let starts = [("authorization", format!("Bot {TOKEN}")), ("user-agent", "DiscordBot (".to_owned())];
    let is_a_bot = starts.iter().all(|(name, start)| {
        request.headers().get(*name).is_some_and(|it| it.as_bytes().starts_with(start.as_bytes()))
    });
    match (is_a_bot, request.uri().path()) {
        (false, _) => refusal(StatusCode::UNAUTHORIZED, 0, "401: Unauthorized"),
        (_, path) if path.starts_with("/channels/") && !path.contains(Discord::CHANNEL) => {
            refusal(StatusCode::NOT_FOUND, 10_003, "Unknown Channel")
        }
        _ => work.run(request).await,
    }
}

async fn send(State(discord): State<Discord>, Json(message): Json<Value>) -> Json<Value> {
    discord.post(BOT, &message)
}

async fn send_by_webhook(State(discord): State<Discord>, Query(query): Asked, Json(message): Json<Value>) -> Response {
    let posted = discord.post("7001", &message);
    if query.get("wait").is_some_and(|wait| wait == "true") {
        posted.into_response()
    } else {
        StatusCode::NO_CONTENT.into_response()
    }
}

async fn history(State(discord): State<Discord>, Path(_): Path<String>, Query(query): Asked) -> Json<Vec<Value>> {
    let limit =
        if discord.hides_history.load(Relaxed) { 0 } else { query.get("limit").map_or(50, |it| it.parse().unwrap()) };
    let is_before =
        |message: &Value| query.get("before").is_none_or(|id| message["id"].as_str().unwrap() < id.as_str());
    Json(discord.messages().into_iter().rev().filter(is_before).take(limit).collect())
}
