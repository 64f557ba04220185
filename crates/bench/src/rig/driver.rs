//! Delivers orders as Shopify does, over connections that stay open.

use std::cell::Cell;
use std::ops::Range;

use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::time::sleep_until;

use super::order;
use crate::prelude::*;

pub const CONNECTIONS: usize = 32;

/// Makes the request that delivers an order, from its number and its body.
pub type Sender = fn(u64, String) -> http::Request<Full<Bytes>>;

struct Line(SendRequest<Full<Bytes>>);

impl Line {
    async fn to(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let (sender, connection) = handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(Self(sender))
    }

    /// Fails unless the order is acknowledged.
    async fn deliver(&mut self, sender: Sender, number: u64, body: String) -> Result<()> {
        let request = sender(number, body);
        self.0.ready().await?;
        let (head, answer) = self.0.send_request(request).await?.into_parts();
        let answer = answer.collect().await?.to_bytes();
        ensure!(head.status.is_success(), "order {number} got {}: {}", head.status, String::from_utf8_lossy(&answer));
        Ok(())
    }
}

/// Delivers one order, on a connection of its own.
pub async fn deliver_one(address: SocketAddr, number: u64, body: String) -> Result<()> {
    Line::to(address).await?.deliver(order::signed, number, body).await
}

/// Sends as fast as they are acknowledged or, with `per_second`, by the clock. Returns how long each acknowledgement
/// took, counted from when its order was due, so that a stall also shows in the orders that it holds up.
pub async fn deliver(
    sender: Sender,
    address: SocketAddr,
    orders: Range<u64>,
    per_second: Option<f64>,
) -> Result<Vec<Duration>> {
    let (next, began) = (Cell::new(orders.start), Instant::now());
    let connection = async |_| {
        let (mut line, mut times) = (Line::to(address).await?, Vec::new());
        while next.get() < orders.end {
            let number = next.replace(next.get() + 1);
            let due = per_second.map(|rate| began + Duration::from_secs_f64((number - orders.start) as f64 / rate));
            if let Some(due) = due {
                sleep_until(due).await;
            }
            let due = due.unwrap_or_else(Instant::now);
            line.deliver(sender, number, order::body(number)).await?;
            times.push(due.elapsed());
        }
        anyhow::Ok(times)
    };
    Ok(try_join_all((0..CONNECTIONS).map(connection)).await?.concat())
}
