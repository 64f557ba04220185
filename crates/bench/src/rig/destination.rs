//! The other side, which counts the records that it makes.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::bail;
use http::{Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1::Builder;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::TcpListener;

use crate::prelude::*;

/// What it does with a request.
#[derive(Clone, Copy)]
pub enum Conduct {
    Accept,
    Refuse(u16),
    /// Closes the connection without an answer, after a while.
    Drop {
        applied: bool,
        after: Duration,
    },
}

type Policy = Box<dyn FnMut(u64) -> Conduct + Send>;

pub struct Ledger {
    /// Takes the order's number.
    policy: Policy,
    /// How often each order has been applied, by path.
    pub applied: HashMap<String, HashMap<u64, u32>>,
    pub records: u64,
    pub first_record_at: Option<Instant>,
    pub last_record_at: Instant,
    is_down: bool,
}

#[derive(Clone)]
pub struct Destination {
    pub address: SocketAddr,
    pub ledger: Arc<Mutex<Ledger>>,
}

impl Destination {
    pub async fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let policy = Box::new(|_| Conduct::Accept);
        let ledger = Ledger {
            policy,
            applied: HashMap::new(),
            records: 0,
            first_record_at: None,
            last_record_at: Instant::now(),
            is_down: false,
        };
        let destination = Self { address: listener.local_addr()?, ledger: Arc::new(Mutex::new(ledger)) };
        let served = destination.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let served = served.clone();
                let service = service_fn(move |request| served.clone().answer(request));
                // An engine that is killed has still sent its request.
                tokio::spawn(Builder::new().half_close(true).serve_connection(TokioIo::new(stream), service));
            }
        });
        Ok(destination)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn behave(&self, policy: impl FnMut(u64) -> Conduct + Send + 'static) {
        self.ledger.lock().policy = Box::new(policy);
    }

    /// While it is, every request gets 503.
    pub fn set_down(&self, is_down: bool) {
        self.ledger.lock().is_down = is_down;
    }

    pub fn records(&self) -> u64 {
        self.ledger.lock().records
    }

    async fn answer(self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>> {
        let (head, body) = request.into_parts();
        let (body, is_down) = (body.collect().await?.to_bytes(), self.ledger.lock().is_down);
        if is_down || head.method.is_safe() {
            return Ok(Response::builder().status(if is_down { 503 } else { 404 }).body(Full::default())?);
        }
        let record: Value = serde_json::from_slice(&body)?;
        let number = record["order_number"].as_u64().context("a record has an order_number")?;
        let conduct = self.ledger.lock().enter(head.uri.path(), number);
        let status = match conduct {
            Conduct::Accept => 201,
            Conduct::Refuse(status) => status,
            Conduct::Drop { after, .. } => {
                tokio::time::sleep(after).await;
                bail!("the answer is dropped");
            }
        };
        let answer = Response::builder().status(status).header("content-type", "application/json");
        Ok(answer.body(format!(r#"{{"id":{number}}}"#).into())?)
    }
}

impl Ledger {
    fn enter(&mut self, path: &str, number: u64) -> Conduct {
        let conduct = (self.policy)(number);
        if let Conduct::Accept | Conduct::Drop { applied: true, .. } = conduct {
            *self.applied.entry(path.to_owned()).or_default().entry(number).or_default() += 1;
            (self.records, self.last_record_at) = (self.records + 1, Instant::now());
            self.first_record_at.get_or_insert(self.last_record_at);
        }
        conduct
    }
}
