//! What the end-to-end tests share: an engine on a real socket, and a destination that counts what reaches it.
#![allow(clippy::unwrap_used, reason = "this is test code")]

mod destination;
mod host;
mod rig;
pub mod services;

pub use destination::{Destination, Reply, Request};
pub use host::TOKEN;
pub use reprise_testbed::{Postgres, ReservedPort, patiently, until};
pub use rig::{CLIENT_SECRET, Finished, Rig, SECRET_KEY, SHOP};

/// Serves a store's Admin API, and returns its address.
pub async fn admin_api(store: &reprise_practice::Store) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, store.clone().router()).into_future());
    address
}
