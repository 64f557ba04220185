//! HTTP for every step that speaks it: no hidden retries, no unchecked hop, and failures classed by
//! whether the request can have arrived.

mod answer;
mod guard;
mod request;
pub mod socket;
pub mod trust;

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use parking_lot::Mutex;
use reprise_model::{Extent, Failure, words};
use reqwest::ResponseBuilderExt;

use crate::InField;
pub use answer::{Answer, header_text, retry_after};
use guard::{Guard, Refused};
pub use request::{Request, destination, render_headers, web_address};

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

/// When a connection that was kept may be used again.
#[derive(PartialEq, Eq, Hash)]
enum Reuse {
    Always,
    WhileFresh,
    Never,
}

#[derive(PartialEq, Eq, Hash)]
struct ClientKey {
    reach: Reach,
    reuse: Reuse,
    connect_timeout: Duration,
}

/// Takes the place of the network, for a simulation.
#[async_trait]
pub trait Transport: Send + Sync {
    async fn send(&self, request: &Request) -> Result<http::Response<String>, Failure>;
}

pub struct Http {
    transport: Option<Arc<dyn Transport>>,
    guard: Arc<Guard>,
    clients: Mutex<HashMap<ClientKey, reqwest::Client>>,
}

impl Http {
    pub fn new(allowed_hosts: &[String], transport: Option<Arc<dyn Transport>>) -> Self {
        Self { transport, guard: Arc::new(Guard::new(allowed_hosts)), clients: Mutex::default() }
    }

    /// Sends a request once, and returns whatever is answered. The timeout covers the answer's body too.
    pub async fn send(&self, request: &Request, reach: Reach, timeout: Duration) -> Result<Answer, Failure> {
        self.send_within(request, reach, timeout, timeout).await
    }

    /// Sends a read, and follows its redirects.
    pub async fn follow(&self, request: Request, timeout: Duration) -> Result<Answer, Failure> {
        self.follow_within(request, timeout, timeout).await
    }

    /// Like `follow`, but the timeout ends where the answer's body begins.
    pub async fn download(&self, request: Request, timeout: Duration) -> Result<Answer, Failure> {
        let silent = silence(&destination(&request.url), timeout);
        tokio::time::timeout(timeout, self.follow_within(request, timeout, LONGEST_DOWNLOAD))
            .await
            .map_err(|_| silent)?
    }

    /// For a library that sends its own requests to a saved connection.
    pub fn lend(&self, timeout: Duration) -> Result<reqwest::Client, Failure> {
        let connect_timeout = connect_timeout(timeout);
        self.client(ClientKey { reach: Reach::SavedConnection, reuse: Reuse::Never, connect_timeout })
    }

    async fn follow_within(&self, mut request: Request, timeout: Duration, whole: Duration) -> Result<Answer, Failure> {
        let started = Instant::now();
        for _ in 0..=MOST_REDIRECTS {
            let left = whole.saturating_sub(started.elapsed());
            let answer = self.send_within(&request, Reach::Public, timeout, left).await?;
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
    ) -> Result<Answer, Failure> {
        request::check_length(request.url.as_str()).in_field("url")?;
        if reach == Reach::Public {
            // An address written as numbers never reaches the resolver.
            self.guard.check_literal(&request.url).map_err(|refused| Failure::permanent(refused.to_string()))?;
        }
        if let Some(transport) = &self.transport {
            return Ok(Answer::new(answered_from(&request.url, transport.send(request).await?), timeout));
        }
        let client = self.client(ClientKey {
            reach,
            reuse: if request.method.is_safe() { Reuse::Always } else { Reuse::WhileFresh },
            connect_timeout: connect_timeout(timeout),
        })?;
        let mut builder =
            client.request(request.method.clone(), request.url.clone()).headers(request.headers.clone()).timeout(left);
        match &request.body {
            Some(body) => builder = builder.body(body.clone()),
            None if !request.method.is_idempotent() => builder = builder.header(http::header::CONTENT_LENGTH, 0),
            None => {}
        }
        match builder.send().await {
            Ok(response) => Ok(Answer::new(response, timeout)),
            Err(error) => Err(transport_failure(&error, &destination(&request.url), timeout)),
        }
    }

    fn client(&self, key: ClientKey) -> Result<reqwest::Client, Failure> {
        let mut clients = self.clients.lock();
        if let Some(client) = clients.get(&key) {
            return Ok(client.clone());
        }
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("Reprise/", env!("CARGO_PKG_VERSION")))
            .retry(reqwest::retry::never())
            .redirect(reqwest::redirect::Policy::none())
            .no_proxy()
            .connect_timeout(key.connect_timeout);
        if key.reach == Reach::Public {
            builder = builder.dns_resolver(self.guard.clone());
        }
        let builder = match key.reuse {
            Reuse::Always => builder,
            // HTTP/2 turns requests away when it retires a connection, and those would end as unknown too.
            Reuse::WhileFresh => builder.pool_idle_timeout(FRESH_FOR).http1_only(),
            Reuse::Never => builder.pool_max_idle_per_host(0),
        };
        let client = builder
            .build()
            .map_err(|error| Failure::not_executed(format!("HTTP could not be set up: {}", root_cause(&error))))?;
        Ok(clients.entry(key).or_insert(client).clone())
    }
}

fn answered_from(url: &url::Url, mut response: http::Response<String>) -> reqwest::Response {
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
    } else {
        Failure::unknown(format!("The connection to {destination} broke before the answer was complete"))
    }
}

pub fn root_cause<'a>(mut error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    while let Some(source) = error.source() {
        error = source;
    }
    error
}

/// An error's text without the operating system's number for it.
pub fn plainly(error: &dyn Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
