//! Klaviyo: of events with one `unique_id`, it keeps the first.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

pub(super) const KEY: &str = "made-up-klaviyo-key";

#[derive(Default)]
pub struct Account {
    pub events: Vec<Value>,
    pub profiles: Vec<Value>,
    pub members: BTreeSet<String>,
}

#[derive(Clone, Default)]
pub struct Klaviyo(Arc<Mutex<Account>>);

impl Klaviyo {
    pub const LIST: &str = "Y6nRLr";

    pub fn account(&self) -> MutexGuard<'_, Account> {
        self.0.lock()
    }

    pub(super) fn router(self) -> Router {
        let api = Router::new().route("/api/events", post(event)).route("/api/profile-import", post(import));
        let api = api.route("/api/lists", get(lists)).route("/api/lists/{id}/relationships/profiles", post(join));
        api.with_state(self).layer(middleware::from_fn(admit))
    }
}

fn refusal(status: StatusCode, detail: &str) -> Response {
    (status, Json(json!({ "errors": [{ "id": "1", "code": "invalid", "title": "Invalid input.", "detail": detail }] })))
        .into_response()
}

async fn admit(request: Request, work: Next) -> Response {
    match (request.headers().get("authorization"), request.headers().get("revision")) {
        (Some(key), Some(_)) if *key == format!("Klaviyo-API-Key {KEY}") => work.run(request).await,
        (_, Some(_)) => refusal(StatusCode::UNAUTHORIZED, "Incorrect authentication credentials."),
        (_, None) => refusal(StatusCode::BAD_REQUEST, "REVISION header is required."),
    }
}

async fn event(State(klaviyo): State<Klaviyo>, Json(body): Json<Value>) -> StatusCode {
    let (event, events) = (&body["data"]["attributes"], &mut klaviyo.account().events);
    let is_a_repeat = |kept: &Value| {
        ["unique_id", "metric", "profile"].iter().all(|part| !kept[part].is_null() && kept[part] == event[part])
    };
    if !events.iter().any(is_a_repeat) {
        events.push(event.clone());
    }
    StatusCode::ACCEPTED
}

async fn import(State(klaviyo): State<Klaviyo>, Json(body): Json<Value>) -> Response {
    let (given, profiles) = (&body["data"]["attributes"], &mut klaviyo.account().profiles);
    if given["email"].as_str().is_some_and(|email| !email.contains('@')) {
        return refusal(StatusCode::BAD_REQUEST, "Invalid email address");
    }
    let known = profiles.iter().position(|profile| profile["email"] == given["email"]);
    let at = known.unwrap_or_else(|| (profiles.len(), profiles.push(json!({}))).0);
    profiles[at].as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
    let status = if known.is_some() { StatusCode::OK } else { StatusCode::CREATED };
    (status, Json(json!({ "data": { "type": "profile", "id": format!("01PROFILE{at}") } }))).into_response()
}

async fn lists(Query(query): Query<HashMap<String, String>>) -> Json<Value> {
    let list = |id, name| json!([{ "type": "list", "id": id, "attributes": { "name": name } }]);
    Json(match query.get("page[cursor]") {
        None => {
            json!({ "data": list("X1aBcD", "Newsletter"), "links": { "next": "https://a.klaviyo.example/api/lists?page%5Bcursor%5D=more" } })
        }
        Some(_) => json!({ "data": list(Klaviyo::LIST, "VIPs"), "links": { "next": null } }),
    })
}

async fn join(State(klaviyo): State<Klaviyo>, Path(list): Path<String>, Json(body): Json<Value>) -> Response {
    if list != Klaviyo::LIST {
        return refusal(StatusCode::NOT_FOUND, &format!("A list with id {list} does not exist."));
    }
    klaviyo
        .account()
        .members
        .extend(body["data"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()));
    StatusCode::NO_CONTENT.into_response()
}
