//! Requests to a service, and its answers.

use chrono::{DateTime, TimeDelta, Utc};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use reprise_steps::auth::base_address;
use reprise_steps::kit::*;
use reprise_steps::net::{self, Reach, Request, socket};
use reprise_template::text_of;
use url::Url;

/// Before a write's first try, for a clock that is read only to the second and an answer that took its time.
const LEEWAY: TimeDelta = TimeDelta::minutes(2);

pub(crate) fn api_url() -> FormField {
    field("api_url", "API address", Control::Text)
        .address()
        .rare()
        .hint("Only for a proxy, or a stand-in to test with.")
}

pub(crate) fn check_api_url(typed: &mut Option<String>) -> Result<(), FieldError> {
    socket::tidy(typed);
    typed.as_mut().map_or(Ok(()), |typed| base_address("api_url", typed))
}

pub(crate) fn exposed(secret: &Option<Secret>) -> &str {
    secret.as_ref().map_or("", Secret::expose)
}

pub(crate) fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn option(label: impl Into<String>, value: &Value) -> Fact {
    Fact { label: label.into(), value: text_of(value) }
}

pub(crate) enum Body {
    None,
    /// With its media type.
    Json(&'static str, Value),
    Form(Vec<(&'static str, String)>),
}

impl From<Value> for Body {
    fn from(json: Value) -> Self {
        Self::Json("application/json; charset=utf-8", json)
    }
}

/// A service's address, with the headers that every request to it has.
#[derive(Clone)]
pub(crate) struct Link {
    base: Url,
    headers: HeaderMap,
    timeout: Duration,
}

impl Link {
    pub fn new(address: &str, timeout: Duration) -> Result<Self, Failure> {
        Ok(Self { base: net::web_address(address).in_field("connection")?, headers: HeaderMap::new(), timeout })
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Result<Self, Failure> {
        let value = HeaderValue::try_from(value).map_err(|_| "its login holds a line break").in_field("connection")?;
        self.headers.insert(HeaderName::from_static(name), value);
        Ok(self)
    }

    pub fn host(&self) -> Option<String> {
        Some(net::destination(&self.base))
    }

    /// Whatever a part of the path holds, it stays one part.
    pub fn url(&self, path: &[&str], query: &[(&str, &str)]) -> Url {
        let mut url = self.base.clone();
        if let Some(mut parts) = url.path_segments_mut().ok().filter(|_| !path.is_empty()) {
            parts.pop_if_empty().extend(path);
        }
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        url
    }

    /// Fails only if no whole answer came.
    pub async fn send(
        &self,
        world: &World,
        method: Method,
        url: Url,
        body: Body,
        received: &mut Received,
    ) -> Result<Answer, Failure> {
        let mut request = Request { method, url, headers: self.headers.clone(), body: None };
        let body = match body {
            Body::None => None,
            Body::Json(media_type, json) => Some((media_type, json.to_string())),
            Body::Form(pairs) => {
                Some(("application/x-www-form-urlencoded", serde_urlencoded::to_string(pairs).in_field("fields")?))
            }
        };
        if let Some((media_type, text)) = body {
            request.headers.insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
            request.body = Some(text.into());
        }
        let mut response = world.http.send(&request, Reach::SavedConnection, self.timeout).await?;
        let (status, body) = (response.status(), response.read(limits::RESPONSE_BYTES).await);
        *received = Some(response.exhibit(body.as_deref().unwrap_or_default()));
        let text = if status.is_success() {
            body.map_err(|it| it.after_applying(Extent::Maybe))?
        } else {
            body.unwrap_or_default()
        };
        Ok(Answer {
            status,
            json: serde_json::from_str(&text).unwrap_or_default(),
            refusal: (!status.is_success()).then(|| response.failure(&text)),
            named_wait: net::retry_after(response.headers()),
            date: response.date().unwrap_or_else(Utc::now),
            text,
        })
    }
}

pub(crate) struct Answer {
    pub status: StatusCode,
    pub text: String,
    /// Null unless it is JSON.
    pub json: Value,
    /// What its status alone says, unless that is 2xx.
    pub refusal: Option<Failure>,
    pub named_wait: Option<Duration>,
    date: DateTime<Utc>,
}

impl Answer {
    /// A time before a write of this age, by the service's clock, with which this computer's may not agree.
    pub fn before(&self, age: Duration) -> DateTime<Utc> {
        self.date - age - LEEWAY
    }

    /// Puts the service's refusal into words of its own. `advice` may have plainer ones.
    pub fn judged(self, service: &str, advice: impl FnOnce(&Self) -> Option<String>) -> Result<Self, Failure> {
        let Some(refusal) = self.refusal.clone() else { return Ok(self) };
        let said = words::sentence(&format!("{service} answered {}", refusal.message));
        Err(Failure { message: advice(&self).map_or(said.clone(), |advice| format!("{advice} {said}")), ..refusal })
    }

    /// A part that a good answer has. Without it, a 2xx may be anyone's, such as a proxy's page.
    pub fn part(&self, service: &str, pointer: &str) -> Result<&Value, Failure> {
        let part = self.json.pointer(pointer).filter(|part| !part.is_null());
        part.ok_or_else(|| {
            Failure::unknown(format!("The answer was {}, but is not one that {service} gives", self.status))
        })
    }
}
