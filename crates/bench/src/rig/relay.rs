//! The ceiling: the engine's own HTTP libraries check the signature, parse and POST, with no journal.

use axum::Router;
use axum::serve::ListenerExt;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::Mac;
use http::{HeaderMap, StatusCode};
use tokio::net::TcpListener;

use super::order;
use crate::prelude::*;

pub async fn serve(destination: SocketAddr) -> Result<()> {
    let client = reqwest::Client::builder().no_proxy().build()?;
    let handler = async move |headers: HeaderMap, body: Bytes| {
        relay(&client, destination, &headers, &body).await.map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))
    };
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("listening on http://{}", listener.local_addr()?);
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    Ok(axum::serve(listener, Router::new().fallback(handler)).await?)
}

async fn relay(client: &reqwest::Client, destination: SocketAddr, headers: &HeaderMap, body: &[u8]) -> Result<()> {
    let signature = headers.get("x-shopify-hmac-sha256").context("it is not signed")?;
    order::mac(body).verify_slice(&BASE64_STANDARD.decode(signature)?)?;
    let order: Value = serde_json::from_slice(body)?;
    if order["financial_status"] == "paid" {
        let record = json!({
            "order_id": order["id"], "order_number": order["order_number"], "email": order["email"], "total": order["total_price"],
        });
        client
            .post(format!("http://{destination}/records"))
            .json(&record)
            .send()
            .await?
            .error_for_status()?
            .bytes()
            .await?;
    }
    Ok(())
}
