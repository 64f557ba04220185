//! Twilio. It sends twice if asked twice.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Form, Json, Router};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

pub(super) const ACCOUNT: &str = "AC00000000000000000000000000000000";
pub(super) const TOKEN: &str = "made-up-twilio-token";
const LARGEST_PAGE: usize = 2;

#[derive(Clone, Default)]
pub struct Twilio(Arc<Mutex<Vec<Value>>>);

impl Twilio {
    pub const NUMBER: &str = "+15550100100";

    /// Oldest first.
    pub fn messages(&self) -> MutexGuard<'_, Vec<Value>> {
        self.0.lock()
    }

    pub(super) fn router(self) -> Router {
        let number =
            json!({ "friendly_name": "(555) 010-0100", "phone_number": Self::NUMBER, "capabilities": { "sms": true } });
        let api =
            Router::new().route(&format!("/2010-04-01/Accounts/{ACCOUNT}/Messages.json"), get(list).post(send)).route(
                &format!("/2010-04-01/Accounts/{ACCOUNT}/IncomingPhoneNumbers.json"),
                get(Json(json!({ "incoming_phone_numbers": [number] }))),
            );
        api.with_state(self).layer(middleware::from_fn(admit))
    }
}

fn refusal(status: StatusCode, code: u32, message: &str) -> Response {
    (status, Json(json!({ "code": code, "message": message, "status": status.as_u16() }))).into_response()
}

async fn admit(request: Request, work: Next) -> Response {
    let expected = reqwest::Client::builder()
        .tls_certs_only([])
        .build()
        .unwrap()
        .get("http://twilio.example")
        .basic_auth(ACCOUNT, Some(TOKEN));
    match request.headers().get("authorization") == expected.build().unwrap().headers().get("authorization") {
        true => work.run(request).await,
        false => refusal(StatusCode::UNAUTHORIZED, 20_003, "Authenticate"),
    }
}

async fn send(State(twilio): State<Twilio>, Form(form): Form<HashMap<String, String>>) -> Response {
    if form["From"] != Twilio::NUMBER {
        return refusal(
            StatusCode::BAD_REQUEST,
            21_606,
            "The From phone number is not a valid, SMS-capable number for your account.",
        );
    }
    let mut messages = twilio.messages();
    let message = json!({
        "sid": format!("SM{:032}", messages.len()), "from": form["From"], "to": form["To"], "body": form["Body"], "status": "queued",
        "direction": "outbound-api", "date_created": chrono::Utc::now().to_rfc2822(), "date_sent": null,
    });
    messages.push(message.clone());
    (StatusCode::CREATED, Json(message)).into_response()
}

/// Oldest first, as nothing says where messages stand that have not left.
async fn list(State(twilio): State<Twilio>, Query(query): Query<HashMap<String, String>>) -> Json<Value> {
    let page: usize = query.get("Page").map_or(0, |page| page.parse().unwrap());
    let all: Vec<_> =
        twilio.messages().iter().filter(|it| query.get("To").is_none_or(|to| it["to"] == *to)).cloned().collect();
    let next = ((page + 1) * LARGEST_PAGE < all.len())
        .then(|| format!("/Messages.json?PageSize=2&Page={}&PageToken=PA1", page + 1));
    Json(json!({ "messages": all.chunks(LARGEST_PAGE).nth(page).unwrap_or_default(), "next_page_uri": next }))
}
