//! What goes wrong with the next request of a kind, and the record of all that came.

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use serde_json::Value;

use crate::Request;

#[derive(Debug, Clone)]
pub enum Fault {
    /// It is done, and the connection breaks.
    LoseAnswer,
    LoseRequest,
    /// It is done, and never answered.
    Stall,
    /// It is not done.
    Answer(u16, Value),
    AnswerAfterDoing(u16, Value),
    /// With this `Retry-After`.
    Throttle(u32),
}

#[derive(Clone, Default)]
pub struct Faults(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    waiting: Vec<(String, Fault)>,
    requests: Vec<(&'static str, Request)>,
}

impl Faults {
    /// For the next request whose method and path, as in `POST /api/events`, have all these words.
    pub fn next(&self, words: &str, fault: Fault) {
        self.0.lock().waiting.push((words.to_owned(), fault));
    }

    pub fn are_spent(&self) -> bool {
        self.0.lock().waiting.is_empty()
    }

    /// Each with its service.
    pub fn requests(&self) -> Vec<(&'static str, Request)> {
        self.0.lock().requests.clone()
    }

    /// Those with all these words.
    pub fn like(&self, words: &str) -> Vec<Request> {
        self.requests().into_iter().map(|(_, request)| request).filter(|request| fits(request, words)).collect()
    }

    pub(super) fn govern(&self, service: &'static str, router: Router) -> Router {
        let faults = self.clone();
        router.layer(middleware::from_fn(move |request, work| faults.clone().answer(service, request, work)))
    }

    async fn answer(self, service: &'static str, request: axum::extract::Request, work: Next) -> Response {
        let (head, body) = request.into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        let seen = Request {
            method: head.method.clone(),
            uri: head.uri.clone(),
            headers: head.headers.clone(),
            body: body.clone(),
        };
        let fault = {
            let mut state = self.0.lock();
            let due = state.waiting.iter().position(|(words, _)| fits(&seen, words));
            state.requests.push((service, seen));
            due.map(|at| state.waiting.remove(at).1)
        };
        let doing = work.run(axum::extract::Request::from_parts(head, body.into()));
        let Some(fault) = fault else { return doing.await };
        if matches!(fault, Fault::LoseAnswer | Fault::Stall | Fault::AnswerAfterDoing(..)) {
            doing.await;
        }
        match fault {
            Fault::LoseAnswer | Fault::LoseRequest => {
                Body::from_stream(futures::stream::iter([Err::<Bytes, _>(io::Error::other("lost"))])).into_response()
            }
            Fault::Stall => std::future::pending().await,
            Fault::Answer(status, body) | Fault::AnswerAfterDoing(status, body) => {
                (StatusCode::from_u16(status).unwrap(), body.as_str().map_or_else(|| body.to_string(), str::to_owned))
                    .into_response()
            }
            Fault::Throttle(seconds) => {
                (StatusCode::TOO_MANY_REQUESTS, [("retry-after", seconds.to_string())]).into_response()
            }
        }
    }
}

fn fits(request: &Request, words: &str) -> bool {
    let line = format!("{} {}", request.method, request.uri.path());
    words.split(' ').all(|word| line.contains(word))
}
