//! HTTP for every step that speaks it: no hidden retries, no unchecked hop, and failures classed by
//! whether the request can have arrived.

mod guard;
pub(crate) mod login;
pub(crate) mod progress;
mod proxy;
mod request;
mod response;
pub mod socket;
pub(crate) mod trust;

use std::collections::HashMap;
use std::error::Error;
use std::time::Instant;

use hyper_util::client::proxy::matcher::Matcher;
use parking_lot::Mutex;
use reqwest::ResponseBuilderExt;
use url::Url;

use crate::InField;
use crate::prelude::*;
pub use guard::is_public_host;
use guard::{Guard, Refused};
pub use request::{Request, destination, header_text, render_headers, web_address};
pub use response::{Response, retry_after};

const MOST_REDIRECTS: usize = 10;
const LONGEST_CONNECT: Duration = Duration::from_secs(10);
/// A write on a connection that the other side is just closing ends as unknown. Servers keep an idle one for seconds.
const FRESH_FOR: Duration = Duration::from_millis(250);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(86_400);

/// Which addresses a request may go to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach {
    /// Public ones, and hosts that the operator allows.
    Public,
    /// The address of a saved connection, wherever it is.
    SavedConnection,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Reading,
    Writing,
    /// Objects in a bucket, which come and go as they are stored.
    Storing,
}

#[derive(PartialEq, Eq, Hash)]
struct ClientKey {
    reach: Reach,
    purpose: Purpose,
    is_proxied: bool,
    connect_timeout: Duration,
}

/// How one host is reached.
#[derive(Debug, Clone)]
pub struct Way {
    pub client: reqwest::Client,
    /// The host and its proxy, for messages.
    pub destination: String,
}

/// Takes the place of the network, for a simulation.
#[async_trait]
pub trait Transport: Send + Sync {
    async fn send(&self, request: &Request) -> Result<http::Response<String>, Failure>;
}

pub type Ready<'a> = dyn Fn(&Request) -> Result<(Request, Reach), Failure> + Sync + 'a;

fn as_it_is(request: &Request) -> Result<(Request, Reach), Failure> {
    Ok((request.clone(), Reach::Public))
}

pub struct Http {
    transport: Option<Arc<dyn Transport>>,
    guard: Arc<Guard>,
    proxies: Matcher,
    clients: Mutex<HashMap<ClientKey, reqwest::Client>>,
}

impl Http {
    pub fn new(allowed_hosts: &[String], transport: Option<Arc<dyn Transport>>) -> Self {
        let guard = Arc::new(Guard::new(allowed_hosts));
        Self { transport, guard, proxies: Matcher::from_env(), clients: Mutex::default() }
    }

    /// Sends a request once, and returns whatever is answered. The timeout covers the answer's body too.
    pub async fn send(&self, request: &Request, reach: Reach, timeout: Duration) -> Result<Response, Failure> {
        self.send_within(request, reach, timeout, timeout).await
    }

    /// Sends a read, and follows its redirects.
    pub async fn follow(&self, request: Request, timeout: Duration) -> Result<Response, Failure> {
        self.follow_as(request, timeout, &as_it_is).await
    }

    /// The same, where `ready` says what is really sent at each hop, and where that may go.
    pub async fn follow_as(&self, request: Request, timeout: Duration, ready: &Ready<'_>) -> Result<Response, Failure> {
        self.follow_within(request, timeout, timeout, ready).await
    }

    /// Like `follow`, but the timeout ends where the answer's body begins.
    pub async fn download(&self, request: Request, timeout: Duration) -> Result<Response, Failure> {
        let silent = silence(&destination(&request.url), timeout);
        tokio::time::timeout(timeout, self.follow_within(request, timeout, LONGEST_DOWNLOAD, &as_it_is))
            .await
            .map_err(|_| silent)?
    }

    /// Asks with a HEAD, which cannot write. Any answer but a server's error says that something is there again.
    pub async fn seems_up(&self, address: &str, timeout: Duration) -> bool {
        let Ok(url) = web_address(address) else { return true };
        let look = Request { method: http::Method::HEAD, url, headers: http::HeaderMap::new(), body: None };
        match self.send(&look, Reach::Public, timeout).await.map(|answer| answer.status()) {
            Ok(status) => !status.is_server_error() || status == http::StatusCode::NOT_IMPLEMENTED,
            Err(failure) => failure.class == Class::Permanent,
        }
    }

    /// For a library that sends its own requests to a saved bucket.
    pub async fn lend(&self, url: &Url, timeout: Duration) -> Result<Way, Failure> {
        self.way(url, Reach::SavedConnection, Purpose::Storing, timeout).await
    }

    async fn follow_within(
        &self,
        mut request: Request,
        timeout: Duration,
        whole: Duration,
        ready: &Ready<'_>,
    ) -> Result<Response, Failure> {
        let started = Instant::now();
        for _ in 0..=MOST_REDIRECTS {
            let left = whole.saturating_sub(started.elapsed());
            let (hop, reach) = ready(&request)?;
            let answer = self.send_within(&hop, reach, timeout, left).await?;
            match answer.location() {
                Some(address) => request = request.redirected_to(address),
                None => return Ok(answer),
            }
        }
        Err(Failure::permanent(format!("It was redirected more than {MOST_REDIRECTS} times, last to {}.", request.url)))
    }

    async fn send_within(
        &self,
        request: &Request,
        reach: Reach,
        timeout: Duration,
        left: Duration,
    ) -> Result<Response, Failure> {
        request::check_length(request.url.as_str()).in_field("url")?;
        if reach == Reach::Public {
            // An address written as numbers never reaches the resolver.
            self.guard.check_literal(&request.url).map_err(|refused| Failure::permanent(refused.to_string()))?;
        }
        if let Some(transport) = &self.transport {
            return Ok(Response::new(answered_from(&request.url, transport.send(request).await?), timeout));
        }
        let purpose = if request.method.is_safe() { Purpose::Reading } else { Purpose::Writing };
        let Way { client, destination } = self.way(&request.url, reach, purpose, timeout).await?;
        let builder =
            client.request(request.method.clone(), request.url.clone()).headers(request.headers.clone()).timeout(left);
        let builder = match request.body.clone().filter(|body| !body.is_empty()) {
            Some(body) => builder.body(body),
            // The library states no length for nothing, and many servers refuse a write without one.
            None if purpose == Purpose::Writing => builder.header(http::header::CONTENT_LENGTH, 0),
            None => builder,
        };
        match builder.send().await {
            Ok(response) => Ok(Response::new(response, timeout)),
            Err(error) => Err(transport_failure(&error, &destination, timeout)),
        }
    }

    async fn way(&self, url: &Url, reach: Reach, purpose: Purpose, timeout: Duration) -> Result<Way, Failure> {
        let proxy = proxy::for_address(&self.proxies, url).await;
        let key = ClientKey { reach, purpose, is_proxied: proxy.is_some(), connect_timeout: connect_timeout(timeout) };
        let through = proxy.map(|proxy| format!(" (through the proxy {proxy})")).unwrap_or_default();
        Ok(Way { client: self.client(key)?, destination: destination(url) + &through })
    }

    fn client(&self, key: ClientKey) -> Result<reqwest::Client, Failure> {
        let mut clients = self.clients.lock();
        if let Some(client) = clients.get(&key) {
            return Ok(client.clone());
        }
        let builder = reqwest::Client::builder()
            .user_agent(concat!("Reprise/", env!("CARGO_PKG_VERSION")))
            .retry(reqwest::retry::never())
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(key.connect_timeout);
        let builder = match key.reach {
            // The library reads the same variables.
            _ if key.is_proxied => builder,
            Reach::Public => builder.no_proxy().dns_resolver(self.guard.clone()),
            Reach::SavedConnection => builder.no_proxy(),
        };
        let builder = match key.purpose {
            Purpose::Reading => builder,
            // HTTP/2 turns requests away when it retires a connection, and those would end as unknown too.
            Purpose::Writing => builder.pool_idle_timeout(FRESH_FOR).http1_only(),
            Purpose::Storing => builder.pool_max_idle_per_host(0).no_gzip().no_deflate().no_brotli().no_zstd(),
        };
        let client = builder
            .build()
            .map_err(|error| Failure::not_executed(format!("HTTP could not be set up: {}", root_cause(&error))))?;
        Ok(clients.entry(key).or_insert(client).clone())
    }
}

fn answered_from(url: &Url, mut response: http::Response<String>) -> reqwest::Response {
    let with_url = http::Response::builder().url(url.clone());
    response.extensions_mut().extend(with_url.extensions_ref().cloned().unwrap_or_default());
    response.into()
}

/// It has to fire first: the whole request's timeout does not say that nothing was sent.
fn connect_timeout(timeout: Duration) -> Duration {
    timeout.mul_f32(0.9).min(LONGEST_CONNECT)
}

pub fn silence(destination: &str, timeout: Duration) -> Failure {
    Failure::unknown(format!("{destination} did not answer within {}", words::duration(timeout)))
}

pub fn transport_failure(error: &reqwest::Error, destination: &str, timeout: Duration) -> Failure {
    let cause = root_cause(error);
    if cause.is::<Refused>() || error.is_builder() {
        Failure::permanent(cause.to_string())
    } else if error.is_connect() {
        let cause = if error.is_timeout() { "it did not answer".to_owned() } else { plainly(cause) };
        Failure::not_executed(format!("No connection could be made to {destination}: {cause}"))
    } else if cause.downcast_ref().is_some_and(hyper::Error::is_parse_too_large) {
        Failure::permanent(format!("{destination} answered with more than the limit of 100 headers, or 400 kB of them"))
            .after_applying(Extent::Maybe)
    } else if error.is_timeout() {
        silence(destination, timeout)
    } else if error.is_decode() && find_cause::<hyper::Error>(error).is_none() {
        Failure::unknown(format!("The compressed answer of {destination} could not be unpacked: {cause}"))
    } else {
        Failure::unknown(format!("The connection to {destination} broke before the answer was complete"))
    }
}

pub fn find_cause<'a, T: Error + 'static>(error: &'a (dyn Error + 'static)) -> Option<&'a T> {
    error.downcast_ref().or_else(|| find_cause(error.source()?))
}

pub fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

/// An error's text without the operating system's number for it.
pub fn plainly(error: &dyn Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
