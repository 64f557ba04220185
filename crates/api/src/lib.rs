//! The engine API. Each route reads its request, calls one method of the engine, and writes the answer.

mod access;
mod connections;
pub mod defaults;
mod extract;
mod problem;
mod repeats;
mod routes;
mod server;
mod tls;
mod webhooks;

use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use axum::{Extension, Router};
use reprise_engine::Engine;

pub use access::{admin_token, token_file};
use problem::Refusal;
pub use routes::openapi;
pub use server::{Server, StartError};
pub use tls::Certificate;

pub fn router(engine: Engine, token: &str) -> Router {
    let api = Router::from(routes::all())
        .route_layer(from_fn_with_state(repeats::Repeats::new(engine.clone()), repeats::answer_once))
        .route_layer(from_fn_with_state(access::Gate::new(engine.clone(), token), access::admit));
    api.route("/webhooks/shopify", post(webhooks::shopify).layer(Extension(webhooks::Unverified::default())))
        .route("/healthz", get(routes::health))
        .fallback(Refusal::no_route)
        .method_not_allowed_fallback(Refusal::no_method)
        .with_state(engine)
}
