//! Deliveries from Shopify and from partners. Anything but a 2xx tells the sender to send again.

use std::time::Instant;

use axum::Extension;
use axum::body::{Bytes, HttpBody};
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use reprise_engine::{Error, HookCall, TakenAs, Webhook};
use reprise_model::limits::{EVENT_BYTES, MEGABYTE};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::extract;
use super::*;

/// For a whole body to get its turn and arrive. Shopify has given up long before.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_UNVERIFIED_BYTES: usize = 64 * MEGABYTE;
/// The number of connections is limit enough for these, and they never wait behind a large one.
const LARGEST_SMALL_BODY: usize = 128 * 1024;

/// Room for bodies whose signature cannot be checked until they are whole. Anyone can send one.
#[derive(Clone)]
pub(crate) struct Unverified(Arc<Semaphore>);

impl Default for Unverified {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_UNVERIFIED_BYTES)))
    }
}

impl Unverified {
    async fn read(&self, body: Body) -> Result<(Result<Bytes, Refusal>, Option<SemaphorePermit<'_>>), Refusal> {
        let too_slow = |_| Refusal::new(ProblemCode::TooSlow, "The event did not arrive within 30 seconds.");
        tokio::time::timeout(PATIENCE, self.read_in_turn(body)).await.map_err(too_slow)
    }

    async fn read_in_turn(&self, body: Body) -> (Result<Bytes, Refusal>, Option<SemaphorePermit<'_>>) {
        let size = body.size_hint().upper().map_or(EVENT_BYTES, |size| EVENT_BYTES.min(size as usize));
        let room = if size > LARGEST_SMALL_BODY { self.0.acquire_many(size as u32).await.ok() } else { None };
        (extract::bytes(body, EVENT_BYTES, "event").await, room)
    }
}

pub(crate) async fn shopify(
    State(engine): State<Engine>,
    Extension(unverified): Extension<Unverified>,
    headers: HeaderMap,
    body: Body,
) -> Result<(), Refusal> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned();
    let webhook = Webhook {
        shop: header("x-shopify-shop-domain"),
        topic: header("x-shopify-topic"),
        id: header("x-shopify-webhook-id"),
        signature: header("x-shopify-hmac-sha256"),
        body: Bytes::new(),
    };
    let (body, _room) = unverified.read(body).await?;
    let began = Instant::now();
    let answer = match body {
        Ok(body) => engine.webhooks().deliver(Webhook { body, ..webhook }).await,
        Err(refusal) if refusal.code != ProblemCode::TooLarge => return Err(refusal),
        Err(too_large) => Err(engine.webhooks().refuse(&webhook, Error::TooLarge(too_large.detail)).await),
    };
    engine.webhooks().count_webhook(&answer, began.elapsed());
    Ok(answer?)
}

#[derive(serde::Deserialize)]
pub(crate) struct HookPath {
    workflow: String,
    ending: Option<String>,
}

pub(crate) async fn partner(
    State(engine): State<Engine>,
    Extension(unverified): Extension<Unverified>,
    Path(HookPath { workflow, ending }): Path<HookPath>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, &'static str), Refusal> {
    let headers = headers
        .iter()
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
        .collect();
    let (body, _room) = unverified.read(body).await?;
    let began = Instant::now();
    let answer = match body {
        Ok(body) => engine.hooks().deliver(HookCall { workflow, ending, headers, body }).await,
        Err(refusal) if refusal.code != ProblemCode::TooLarge => return Err(refusal),
        Err(too_large) => Err(engine.hooks().refuse(&workflow, Error::TooLarge(too_large.detail)).await),
    };
    engine.webhooks().count_webhook(&answer, began.elapsed());
    Ok(match answer? {
        TakenAs::Event => (StatusCode::OK, ""),
        TakenAs::Example => {
            (StatusCode::ACCEPTED, "Kept as an example. The workflow is not published yet, so nothing runs.\n")
        }
    })
}
