//! An HTTP server that answers from a script and keeps records, as a CRM would.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Method, Response, Uri};
use futures::{StreamExt, stream};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

/// What the destination does with one request. A status alone is a reply.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Option<Vec<u8>>,
    /// The default is to make a record of a write that is answered 2xx.
    applies: Option<bool>,
    hangs_up: bool,
    cuts_body: bool,
    held_until: Option<CancellationToken>,
}

impl From<u16> for Reply {
    fn from(status: u16) -> Self {
        Self { status, ..Self::default() }
    }
}

impl Reply {
    /// Applies the write and hangs up.
    pub fn lost_answer() -> Self {
        Self { hangs_up: true, ..Self::from(200) }
    }

    /// Hangs up, and applies nothing.
    pub fn lost_request() -> Self {
        Self::lost_answer().applying(false)
    }

    /// Applies the write and never answers.
    pub fn stall() -> Self {
        Self::from(200).held_until(&CancellationToken::new())
    }

    /// Applies the write, and breaks off in the middle of a 200's body.
    pub fn cut_body() -> Self {
        Self { cuts_body: true, ..Self::from(200) }
    }

    pub fn held_until(self, released: &CancellationToken) -> Self {
        Self { held_until: Some(released.clone()), ..self }
    }

    pub fn applying(self, applies: bool) -> Self {
        Self { applies: Some(applies), ..self }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn body(self, body: impl ToString) -> Self {
        self.bytes(body.to_string().into())
    }

    pub fn bytes(self, body: Vec<u8>) -> Self {
        Self { body: Some(body), ..self }
    }
}

#[derive(Debug, Clone)]
pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Request {
    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

/// Removes duplicates by `Idempotency-Key`. `GET /find?order=N` lists the records whose `order` is N.
pub struct Destination {
    origin: String,
    state: Arc<Mutex<State>>,
    _server: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    scripts: HashMap<String, VecDeque<Reply>>,
    requests: Vec<Request>,
    /// The answer to every HEAD, and how many have had it.
    looks: Option<(u16, usize)>,
    connections: usize,
    records: Vec<Value>,
    by_key: HashMap<Vec<u8>, usize>,
}

impl Destination {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        Self { origin, state: state.clone(), _server: AbortOnDropHandle::new(tokio::spawn(serve(listener, state))) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    /// Answers this path with these replies in turn, and with the last from then on. Returns its address.
    pub fn script<R: Into<Reply>>(&self, path: &str, replies: impl IntoIterator<Item = R>) -> String {
        self.state.lock().scripts.insert(path.to_owned(), replies.into_iter().map(Into::into).collect());
        self.url(path)
    }

    /// From now on a HEAD gets this status, whatever its path, and is not listed among the requests.
    pub fn answer_looks(&self, status: u16) {
        self.state.lock().looks.get_or_insert_default().0 = status;
    }

    pub fn looks(&self) -> usize {
        self.state.lock().looks.unwrap_or_default().1
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().requests.clone()
    }

    pub fn hits(&self, path: &str) -> usize {
        self.state.lock().requests.iter().filter(|request| request.uri.path() == path).count()
    }

    /// How many have been made to it.
    pub fn connections(&self) -> usize {
        self.state.lock().connections
    }

    /// The JSON body of each write that was applied.
    pub fn records(&self) -> Vec<Value> {
        self.state.lock().records.clone()
    }
}

async fn serve(listener: TcpListener, state: Arc<Mutex<State>>) {
    while let Ok((socket, _)) = listener.accept().await {
        state.lock().connections += 1;
        let (state, hang_up) = (state.clone(), CancellationToken::new());
        let hung_up = hang_up.clone();
        let handler = move |method, uri, headers, body| answer(state, hang_up, Request { method, uri, headers, body });
        let service = TowerToHyperService::new(axum::Router::new().fallback(handler));
        tokio::spawn(async move {
            let http = Builder::new(TokioExecutor::new());
            hung_up.run_until_cancelled(http.serve_connection(TokioIo::new(socket), service)).await;
        });
    }
}

async fn answer(state: Arc<Mutex<State>>, hang_up: CancellationToken, request: Request) -> Response<Body> {
    let (reply, body) = state.lock().take(request);
    if let Some(released) = &reply.held_until {
        released.cancelled().await;
    }
    if reply.hangs_up {
        hang_up.cancel();
        std::future::pending::<()>().await;
    }
    let mut response = Response::builder().status(reply.status);
    if reply.headers.iter().all(|(name, _)| *name != "content-type") {
        response = response.header("content-type", "application/json");
    }
    for (name, value) in reply.headers {
        response = response.header(name, value);
    }
    if !reply.cuts_body {
        return response.body(body.into()).unwrap();
    }
    let broken = async {
        tokio::task::yield_now().await;
        Err(io::Error::other("cut"))
    };
    response.body(Body::from_stream(stream::iter([Ok("{")]).chain(stream::once(broken)))).unwrap()
}

impl State {
    fn take(&mut self, request: Request) -> (Reply, Vec<u8>) {
        if let Some((status, looks)) = self.looks.as_mut().filter(|_| request.method == Method::HEAD) {
            *looks += 1;
            return (Reply::from(*status), Vec::new());
        }
        let reply = match self.scripts.get_mut(request.uri.path()) {
            Some(script) if script.len() > 1 => script.pop_front().unwrap(),
            Some(script) => script[0].clone(),
            None => Reply::from(200),
        };
        let id = |index: usize| json!({ "id": format!("record-{}", index + 1) });
        let body = if let Some(order) = request.uri.query().and_then(|query| query.strip_prefix("order=")) {
            let order: Value = order.parse().unwrap_or_default();
            self.records
                .iter()
                .enumerate()
                .filter(|(_, record)| record["order"] == order)
                .map(|(index, _)| id(index))
                .collect()
        } else if !request.method.is_safe() && reply.applies.unwrap_or(reply.status < 300) {
            id(self.apply(&request))
        } else {
            json!({})
        };
        self.requests.push(request);
        let body = reply.body.clone().unwrap_or_else(|| body.to_string().into());
        (reply, body)
    }

    fn apply(&mut self, request: &Request) -> usize {
        let next = self.records.len();
        let index = match request.headers.get("idempotency-key") {
            Some(key) => *self.by_key.entry(key.as_bytes().to_vec()).or_insert(next),
            None => next,
        };
        self.records.extend((index == next).then(|| request.json()));
        index
    }
}
