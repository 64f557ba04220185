//! Where a browser comes back to after a sign-in. Its answer is plain text, so nothing that it quotes can run.

use axum::extract::Query;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::*;

#[derive(serde::Deserialize)]
pub(crate) struct Return {
    #[serde(default)]
    state: String,
    code: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

pub(crate) async fn callback(State(engine): State<Engine>, Query(back): Query<Return>) -> impl IntoResponse {
    let refusal =
        || back.error_description.clone().or(back.error.clone()).unwrap_or_else(|| "it gave no code".to_owned());
    let (status, text) =
        match engine.connections().finish_sign_in(&back.state, back.code.as_deref().ok_or_else(refusal)).await {
            Ok(name) => (
                StatusCode::OK,
                format!("The connection “{name}” is signed in. You can close this page, and go back to Reprise.\n"),
            ),
            Err(error) => (StatusCode::BAD_REQUEST, format!("{error}\n")),
        };
    (status, [(header::CACHE_CONTROL, "no-store"), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")], text)
}
