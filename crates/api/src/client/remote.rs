//! The way to an engine over HTTP, and what is said when there is none.

use std::error::Error;
use std::time::Duration;

use axum::body::Body;
use axum::http::{Method, Request, Response};
use reprise_model::Problem;
use url::{Host, Url};

use super::problems::{Result, local_problem};

/// Less than an engine keeps an idle connection, so that none is used just as it is closed.
const LONGEST_IDLE: Duration = Duration::from_secs(20);
const LONGEST_CONNECT: Duration = Duration::from_secs(10);

/// What a person has chosen to trust about an engine.
#[derive(Debug, Clone, Default)]
pub struct Trust {
    /// The engine's own certificate or its signer's, as PEM, to be trusted instead of the system's.
    pub certificate: Option<String>,
    /// Plain HTTP to another machine.
    pub allow_http: bool,
}

#[derive(Clone)]
pub(crate) struct Remote {
    http: reqwest::Client,
    origin: String,
}

pub fn is_on_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

impl Remote {
    pub fn new(address: &str, trust: &Trust) -> Result<Self> {
        let is_bare = |url: &Url| url.query().is_none() && url.fragment().is_none() && url.username().is_empty();
        let url =
            Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https") && is_bare(url));
        let url = url.ok_or_else(|| {
            local_problem(format!(
                "“{address}” is not an engine's address. One looks like https://reprise.example:8787."
            ))
        })?;
        let origin = url.as_str().trim_end_matches('/').trim_end_matches("/api/v1").to_owned();
        if url.scheme() == "http" && !trust.allow_http && !is_on_this_machine(&url) {
            return Err(local_problem(format!(
                "Plain HTTP to {origin} would show your token to anyone on the way. Use https, or allow plain HTTP \
                 if you trust the network."
            )));
        }
        let mut builder = reqwest::Client::builder()
            .retry(reqwest::retry::never())
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(LONGEST_CONNECT)
            .pool_idle_timeout(LONGEST_IDLE);
        // Over plain HTTP, a proxy would see the token.
        if url.scheme() == "http" || is_on_this_machine(&url) {
            builder = builder.no_proxy();
        }
        if let Some(pem) = &trust.certificate {
            let certificates = reqwest::Certificate::from_pem_bundle(pem.as_bytes()).ok().filter(|all| !all.is_empty());
            let unreadable =
                || local_problem("The certificate is not in PEM form, which starts “-----BEGIN CERTIFICATE”.");
            builder = builder.tls_certs_only(certificates.ok_or_else(unreadable)?);
        }
        Ok(Self { http: builder.build().map_err(|error| local_problem(root_cause(&error)))?, origin })
    }

    pub async fn exchange(&self, request: Request<Body>) -> Result<Response<Body>> {
        let (head, body) = request.into_parts();
        let request =
            self.http.request(head.method.clone(), format!("{}{}", self.origin, head.uri)).headers(head.headers);
        let request = match head.method {
            Method::GET => request,
            _ => request.body(reqwest::Body::wrap_stream(body.into_data_stream())),
        };
        let answer = request.send().await.map_err(|error| self.unreachable(&error, &head.method))?;
        Ok(Response::from(answer).map(Body::new))
    }

    fn unreachable(&self, error: &reqwest::Error, method: &Method) -> Problem {
        let (origin, cause) = (&self.origin, root_cause(error).to_string());
        local_problem(if cause.contains("certificate") {
            format!(
                "The certificate of {origin} is not trusted ({cause}). If it is your team's own, give Reprise a copy of it."
            )
        } else if error.is_connect() || method.is_safe() {
            format!(
                "The engine at {origin} did not answer. Check that it is running and that its address is right, with http or https."
            )
        } else {
            format!(
                "The connection to {origin} broke before its answer. Look whether this was done before you try again."
            )
        })
    }
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error)
}
