//! Serves the operations: on a socket, or to a client in the same process.

mod access;
mod answers;
mod connections;
pub mod defaults;
mod error;
pub(crate) mod extract;
mod idempotency;
mod refusal;
mod routes;
mod socket;
mod tls;
mod webhooks;

pub use access::{admin_token, token_file};
pub(crate) use answers::{Download, JsonText};
pub use error::StartError;
pub(crate) use refusal::Refusal;
pub(crate) use routes::Route;
pub use routes::{openapi, router};
pub use socket::Server;
pub use tls::Certificate;
