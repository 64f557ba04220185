//! What a server answered, and what its status says about the request.

use std::time::SystemTime;

use bytes::Bytes;
use http::header::{DATE, LOCATION, RETRY_AFTER};
use http::{HeaderMap, StatusCode};
use url::Url;

use super::request::{destination, exhibit, header_text};
use super::transport_failure;
use crate::prelude::*;

/// Keeps sums of times in range. No run may last this long.
const LONGEST_NAMED_WAIT: Duration = Duration::from_secs(365 * 86_400);

pub struct Response {
    response: reqwest::Response,
    timeout: Duration,
}

impl Response {
    pub(super) fn new(response: reqwest::Response, timeout: Duration) -> Self {
        Self { response, timeout }
    }

    pub fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub fn headers(&self) -> &HeaderMap {
        self.response.headers()
    }

    /// By the server's clock.
    pub fn date(&self) -> Option<chrono::DateTime<chrono::Utc>> {
        httpdate::parse_http_date(self.headers().get(DATE)?.to_str().ok()?).ok().map(Into::into)
    }

    /// Where a redirect points.
    pub fn location(&self) -> Option<Url> {
        let location = self.headers().get(LOCATION).filter(|_| self.status().is_redirection())?;
        self.response.url().join(&header_text(location)).ok()
    }

    /// The next part of the body.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        self.response.chunk().await.map_err(|error| self.broken(&error))
    }

    /// The whole body as text, if it is within the limit both unpacked and decoded.
    pub async fn read(&mut self, limit: usize) -> Result<String, Failure> {
        let too_large =
            || Failure::permanent(format!("The answer is larger than the limit of {}", words::size(limit as u64)));
        if self.response.content_length().is_some_and(|length| length > limit as u64) {
            return Err(too_large());
        }
        // The library's own reading has no limit, so it is given the body once that is known to fit.
        let mut whole = http::Response::new(Vec::new());
        while let Some(chunk) = self.chunk().await? {
            if whole.body().len() + chunk.len() > limit {
                return Err(too_large());
            }
            whole.body_mut().extend_from_slice(&chunk);
        }
        whole.headers_mut().clone_from(self.headers());
        let text = reqwest::Response::from(whole).text().await.map_err(|error| self.broken(&error))?;
        if text.len() > limit { Err(too_large()) } else { Ok(text) }
    }

    pub fn exhibit(&self, body: &str) -> Exhibit {
        exhibit(self.status_line(), self.headers(), body)
    }

    /// The failure that a status outside 2xx stands for.
    pub fn failure(&self, body: &str) -> Failure {
        let class = match self.status().as_u16() {
            425 | 429 | 503 => Class::NotExecuted,
            408 | 500..=599 => Class::Unknown,
            _ => Class::Permanent,
        };
        let message = match stated_reason(body) {
            Some(reason) => format!("{}: {reason}", self.status_line()),
            None => self.status_line(),
        };
        let failure = Failure::new(class, message).with_named_wait(retry_after(self.headers()));
        if self.status() == StatusCode::TOO_MANY_REQUESTS {
            Failure { sign: Sign::TooFast, ..failure }
        } else {
            failure
        }
    }

    fn broken(&self, error: &reqwest::Error) -> Failure {
        transport_failure(error, &destination(self.response.url()), self.timeout)
    }

    fn status_line(&self) -> String {
        let status = self.status();
        format!("{} {}", status.as_u16(), status.canonical_reason().unwrap_or_default()).trim_end().to_owned()
    }
}

/// `Retry-After` as seconds or as a date. An unreadable or negative one is ignored.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    match text.parse::<f64>() {
        Ok(seconds) if seconds.is_finite() => {
            Duration::try_from_secs_f64(seconds.min(LONGEST_NAMED_WAIT.as_secs_f64())).ok()
        }
        _ => {
            let wait = httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok()?;
            Some(wait.min(LONGEST_NAMED_WAIT))
        }
    }
}

/// The server's own words, where a JSON error has them in one of the usual places.
fn stated_reason(body: &str) -> Option<String> {
    let json: Value = serde_json::from_str(body).ok()?;
    ["/detail", "/message", "/error/message", "/error", "/errors/0/message", "/errors/0/detail", "/errors/0", "/errors"]
        .iter()
        .find_map(|place| json.pointer(place)?.as_str())
        .filter(|reason| !reason.trim().is_empty())
        .map(|reason| reason.trim().to_owned())
}
