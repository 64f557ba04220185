//! How a stand-in treats requests, and the switch that changes it.

use std::collections::VecDeque;
use std::io;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};

use crate::prelude::*;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    #[default]
    Normal,
    /// Answers 503 and does nothing.
    Down,
    /// Answers 502, which does not say whether it did anything, and does nothing.
    BadGateway,
    /// Answers 429, asks for a wait of one second, and does nothing.
    Throttling,
    /// Does the work, then breaks the connection.
    LosesAnswers,
}

#[derive(Clone, Default)]
pub(crate) struct Switch(Arc<Mutex<Setting>>);

#[derive(Default)]
struct Setting {
    mood: Mood,
    script: VecDeque<Mood>,
}

impl Switch {
    pub(crate) fn mood(&self) -> Mood {
        self.0.lock().mood
    }

    pub(crate) fn set(&self, mood: Mood) {
        *self.0.lock() = Setting { mood, script: VecDeque::new() };
    }

    /// Meets the next requests with these moods, one each, whatever the switch says.
    pub(crate) fn script(&self, moods: &[Mood]) {
        self.0.lock().script = moods.iter().copied().collect();
    }

    /// Puts every route of `router` behind this switch.
    pub(crate) fn govern(&self, router: Router) -> Router {
        router.layer(middleware::from_fn_with_state(self.clone(), answer_in_mood))
    }

    /// The same, but only a write loses its answer, so that a lookup can find it.
    pub(crate) fn govern_service(&self, router: Router) -> Router {
        let spare_reads = async |State(switch): State<Self>, request: Request, work: Next| {
            let is_spared = request.method().is_safe() && switch.mood() == Mood::LosesAnswers;
            if is_spared { work.run(request).await } else { answer_in_mood(State(switch), request, work).await }
        };
        router.layer(middleware::from_fn_with_state(self.clone(), spare_reads))
    }

    fn next_mood(&self) -> Mood {
        let mut setting = self.0.lock();
        setting.script.pop_front().unwrap_or(setting.mood)
    }
}

async fn answer_in_mood(State(switch): State<Switch>, request: Request, work: Next) -> Response {
    match switch.next_mood() {
        Mood::Normal => work.run(request).await,
        Mood::Down => refusal(StatusCode::SERVICE_UNAVAILABLE, "Down for maintenance."),
        Mood::BadGateway => refusal(StatusCode::BAD_GATEWAY, "The gateway got no answer."),
        Mood::Throttling => too_many_requests(),
        Mood::LosesAnswers => {
            work.run(request).await;
            broken_connection()
        }
    }
}

pub(crate) fn too_many_requests() -> Response {
    ([(header::RETRY_AFTER, "1")], refusal(StatusCode::TOO_MANY_REQUESTS, "Too many requests.")).into_response()
}

pub(crate) fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({ "error": message }))).into_response()
}

/// A body that fails at once makes the server drop the connection before it has sent a byte.
fn broken_connection() -> Response {
    let failure = Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionAborted));
    Body::from_stream(futures::stream::iter([failure])).into_response()
}
