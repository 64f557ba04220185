//! Slack's stand-in. It refuses under a 200, and posts twice if asked twice.

use std::collections::HashMap;

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use reprise_model::{ChatConnection, ConnectionSettings, Secret};

use crate::prelude::*;

/// Each one's id and name, and whether the app has been invited to it.
const CHANNELS: [(&str, &str, bool); 3] =
    [("C0GENERAL01", "general", true), ("C0ORDERS001", "orders", true), ("C0RANDOM001", "random", false)];
/// Slack may give fewer than it is asked for.
const LARGEST_PAGE: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ChatMessage {
    /// "#orders".
    pub channel: String,
    /// As people see it.
    pub text: String,
    pub received_at: DateTime<Utc>,
}

struct Posted {
    channel: &'static str,
    at: DateTime<Utc>,
    text: String,
    metadata: Value,
}

#[derive(Clone, Default)]
pub struct Chat(Arc<Mutex<Vec<Posted>>>);

type Asked = Query<HashMap<String, String>>;

impl Chat {
    const TOKEN: &str = "practice-bot-token";
    /// It posts to #general.
    pub const WEBHOOK_PATH: &str = "/services/practice-webhook";

    pub fn connection(url: &str) -> ConnectionSettings {
        let (token, api_url) = (Some(Secret::new(Self::TOKEN)), Some(url.to_owned()));
        ConnectionSettings::Slack(ChatConnection { token, api_url, webhook_url: None })
    }

    pub fn router(self) -> Router {
        let api = Router::new().route("/chat.postMessage", post(post_message)).route("/{method}", get(read));
        api.route("/services/{webhook}", post(post_by_webhook)).with_state(self)
    }

    /// Newest first.
    pub fn messages(&self) -> Vec<ChatMessage> {
        let shown = |posted: &Posted| ChatMessage {
            channel: format!("#{}", posted.channel),
            text: posted.text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
            received_at: posted.at,
        };
        self.0.lock().iter().rev().map(shown).collect()
    }

    /// As Slack does with metadata that it does not like.
    pub fn drop_metadata(&self) {
        self.0.lock().iter_mut().for_each(|posted| posted.metadata = Value::Null);
    }

    fn post(&self, channel: &'static str, message: &Value) -> Option<String> {
        let (text, at) = (message["text"].as_str().filter(|text| !text.is_empty())?.to_owned(), Utc::now());
        self.0.lock().push(Posted { channel, at, text, metadata: message["metadata"].clone() });
        Some(stamp(at))
    }
}

fn stamp(at: DateTime<Utc>) -> String {
    format!("{}.{:06}", at.timestamp(), at.timestamp_subsec_micros())
}

fn answer(headers: &HeaderMap, work: impl FnOnce() -> Result<Value, &'static str>) -> Json<Value> {
    let outcome = match headers.get("authorization") {
        None => Err("not_authed"),
        Some(given) if *given != format!("Bearer {}", Chat::TOKEN) => Err("invalid_auth"),
        Some(_) => work(),
    };
    let (ok, mut answer) = (outcome.is_ok(), outcome.unwrap_or_else(|error| json!({ "error": error })));
    answer["ok"] = ok.into();
    Json(answer)
}

fn channel_where(is_it: impl Fn(&str, &str) -> bool) -> Result<(&'static str, &'static str), &'static str> {
    let (id, name, is_member) =
        CHANNELS.into_iter().find(|(id, name, _)| is_it(id, name)).ok_or("channel_not_found")?;
    if is_member { Ok((id, name)) } else { Err("not_in_channel") }
}

async fn post_message(State(chat): State<Chat>, headers: HeaderMap, Json(message): Json<Value>) -> Json<Value> {
    answer(&headers, || {
        let asked = message["channel"].as_str().unwrap_or_default();
        let (id, name) = channel_where(|id, name| asked == id || asked.trim_start_matches('#') == name)?;
        Ok(json!({ "channel": id, "ts": chat.post(name, &message).ok_or("no_text")? }))
    })
}

async fn post_by_webhook(
    State(chat): State<Chat>,
    Path(webhook): Path<String>,
    Json(message): Json<Value>,
) -> (StatusCode, &'static str) {
    if !Chat::WEBHOOK_PATH.ends_with(&format!("/{webhook}")) {
        return (StatusCode::NOT_FOUND, "no_service");
    }
    chat.post("general", &message).map_or((StatusCode::BAD_REQUEST, "no_text"), |_| (StatusCode::OK, "ok"))
}

async fn read(
    State(chat): State<Chat>,
    Path(method): Path<String>,
    Query(query): Asked,
    headers: HeaderMap,
) -> Json<Value> {
    let asked = |name: &str| query.get(name).map_or("", String::as_str);
    let page = |name: &str, all: Vec<Value>| {
        let start = asked("cursor").parse().unwrap_or(0);
        let next = Some(start + LARGEST_PAGE).filter(|next| *next < all.len()).map(|next| next.to_string());
        let page = Vec::from_iter(all.into_iter().skip(start).take(LARGEST_PAGE));
        Ok(json!({ name: page, "response_metadata": { "next_cursor": next.unwrap_or_default() } }))
    };
    answer(&headers, || match method.as_str() {
        "auth.test" => Ok(json!({ "team": "Practice shop", "user": "reprise" })),
        "conversations.list" if asked("types").contains("private_channel") => Err("missing_scope"),
        "conversations.list" => page(
            "channels",
            CHANNELS.map(|(id, name, is_member)| json!({ "id": id, "name": name, "is_member": is_member })).into(),
        ),
        "conversations.history" => {
            let (_, name) = channel_where(|id, _| asked("channel") == id)?;
            let shown = |posted: &Posted| {
                let in_part = json!({ "event_type": posted.metadata["event_type"] });
                let metadata = if asked("include_all_metadata") == "true" { &posted.metadata } else { &in_part };
                json!({ "type": "message", "ts": stamp(posted.at), "text": posted.text, "metadata": metadata })
            };
            page("messages", chat.0.lock().iter().rev().filter(|posted| posted.channel == name).map(shown).collect())
        }
        _ => Err("unknown_method"),
    })
}
