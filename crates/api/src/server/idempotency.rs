//! A request that changes something is carried out whole, and a POST with an `Idempotency-Key` only once.

use std::collections::HashMap;
use std::sync::Weak;

use axum::body::to_bytes;
use axum::extract::OriginalUri;
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use parking_lot::Mutex;
use reprise_engine::Remembered;
use sha2::{Digest, Sha256};

use super::extract::{BODY_BYTES, bytes};
use super::*;

const LONGEST_KEY: usize = 255;

#[derive(Clone)]
pub(crate) struct Keys {
    engine: Engine,
    /// Requests with the same key take turns, so that the second finds the answer to the first.
    turns: Arc<Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>>,
}

impl Keys {
    pub fn new(engine: Engine) -> Self {
        Self { engine, turns: Arc::default() }
    }

    fn turn(&self, key: &str) -> Arc<tokio::sync::Mutex<()>> {
        let mut turns = self.turns.lock();
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(key).and_then(Weak::upgrade).unwrap_or_default();
        turns.insert(key.to_owned(), Arc::downgrade(&turn));
        turn
    }

    async fn carry_out(self, request: Request, is_upload: bool, next: Next) -> Result<Response, Refusal> {
        let key = request.headers().get("idempotency-key").filter(|_| request.method() == Method::POST);
        let Some(key) = key.map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned()) else {
            return Ok(next.run(request).await);
        };
        if !(1..=LONGEST_KEY).contains(&key.len()) {
            return Err(Refusal::bad_request(format!(
                "An Idempotency-Key is from 1 to {LONGEST_KEY} characters long."
            )));
        }
        // Each caller has keys of their own.
        let caller = request.extensions().get::<Engine>().map(|engine| engine.identity().name).unwrap_or_default();
        let key = format!("{caller}\n{key}");
        let (digest, request) = digest(request, is_upload).await?;
        let turn = self.turn(&key);
        let _turn = turn.lock().await;
        match self.engine.idempotency_keys().begin_request(key.clone(), digest).await? {
            Remembered::Nothing => self.remember(key, next.run(request).await).await,
            Remembered::Answer { status, body } => {
                let status = StatusCode::from_u16(status).unwrap_or_default();
                Ok((status, [(header::CONTENT_TYPE, "application/json")], body).into_response())
            }
            Remembered::OtherRequest => Err(Refusal::new(
                ProblemCode::KeyReused,
                "This Idempotency-Key was used for a different request. Give each request a key of its own.",
            )),
            Remembered::Unanswered => Err(Refusal::new(
                ProblemCode::KeyUnanswered,
                "The first request with this Idempotency-Key broke off, and may have been carried out. Check, and \
                 use a new key if it was not.",
            )),
        }
    }

    /// A refused request did nothing, so its key is free again. One that broke off keeps its key taken.
    async fn remember(&self, key: String, response: Response) -> Result<Response, Refusal> {
        if response.status().is_client_error() {
            self.engine.idempotency_keys().forget_request(key).await?;
        } else if response.status().is_success() {
            let (head, body) = response.into_parts();
            let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
            self.engine.idempotency_keys().answer_request(key, head.status.as_u16(), body.to_vec()).await?;
            return Ok(Response::from_parts(head, body.into()));
        }
        Ok(response)
    }
}

/// An uploaded file is streamed, and so is known by its address alone.
async fn digest(request: Request, is_upload: bool) -> Result<(String, Request), Refusal> {
    let (head, mut body) = request.into_parts();
    let uri = head.extensions.get::<OriginalUri>().map_or(&head.uri, |whole| &whole.0);
    let mut hash = Sha256::new().chain_update(uri.path()).chain_update(uri.query().unwrap_or_default());
    if !is_upload {
        let read = bytes(body, BODY_BYTES, "request").await?;
        hash.update(&read);
        body = Body::from(read);
    }
    Ok((hex::encode(hash.finalize()), Request::from_parts(head, body)))
}

pub(crate) async fn answer_once(
    State((keys, is_upload)): State<(Keys, bool)>,
    request: Request,
    next: Next,
) -> Response {
    // In a task of its own, so that a caller who hangs up does not stop it halfway.
    let answer = tokio::spawn(keys.carry_out(request, is_upload, next)).await;
    answer
        .unwrap_or_else(|_| Err(Refusal::new(ProblemCode::Internal, "Reprise met a fault of its own.")))
        .into_response()
}
