//! A request with its templates filled in.

use bytes::Bytes;
use http::header::{ACCEPT, ACCEPT_LANGUAGE, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use indexmap::IndexMap;
use reprise_model::{Exhibit, Failure};
use reprise_template::{Scope, Template};
use url::Url;

use crate::InField;

const LONGEST_ADDRESS: usize = 65_000;

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Bytes>,
}

impl Request {
    pub fn exhibit(&self) -> Exhibit {
        let body = String::from_utf8_lossy(self.body.as_deref().unwrap_or_default());
        exhibit(format!("{} {}", self.method, self.url), &self.headers, &body)
    }

    /// The read that follows a redirect. Any header may be a credential, so another host gets only harmless ones.
    pub fn redirected_to(&self, mut url: Url) -> Self {
        let upgrades = self.url.host() == url.host() && url.scheme() == "https" && url.port().is_none();
        let same_host = url.origin() == self.url.origin() || upgrades;
        if same_host && url.username().is_empty() {
            url.set_username(self.url.username()).and(url.set_password(self.url.password())).ok();
        }
        let keeps = |name: &HeaderName| {
            if same_host { name != CONTENT_TYPE } else { [ACCEPT, ACCEPT_LANGUAGE, USER_AGENT].contains(name) }
        };
        let headers = self.headers.iter().filter(|(name, _)| keeps(name));
        Self {
            method: if self.method == Method::HEAD { Method::HEAD } else { Method::GET },
            headers: headers.map(|(name, value)| (name.clone(), value.clone())).collect(),
            url,
            body: None,
        }
    }
}

pub fn web_address(text: &str) -> Result<Url, String> {
    check_length(text)?;
    match Url::parse(text.trim()) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            Err(format!("the address “{text}” must start with https:// or http://"))
        }
        Err(error) => Err(format!("“{text}” is not an address: {error}")),
    }
}

pub(super) fn check_length(address: &str) -> Result<(), String> {
    if address.len() > LONGEST_ADDRESS {
        return Err(format!("the address has {} characters, and the limit is 65,000", address.len()));
    }
    Ok(())
}

/// The host, with its port when that is not the usual one.
pub fn destination(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

pub fn render_headers(templates: &IndexMap<String, Template>, scope: &Scope) -> Result<HeaderMap, Failure> {
    let mut headers = HeaderMap::new();
    for (name, template) in templates {
        let text = template.render(scope).in_field("headers")?;
        let value = HeaderValue::from_bytes(text.trim().as_bytes())
            .map_err(|_| format!("the value of {name} holds a line break or another control character"))
            .in_field("headers")?;
        headers.try_append(HeaderName::try_from(name).in_field("headers")?, value).in_field("headers")?;
    }
    Ok(headers)
}

pub fn header_text(value: &HeaderValue) -> String {
    String::from_utf8_lossy(value.as_bytes()).into_owned()
}

pub(super) fn exhibit(headline: String, headers: &HeaderMap, body: &str) -> Exhibit {
    headers
        .iter()
        .fold(Exhibit::new(headline), |exhibit, (name, value)| exhibit.fact(name.as_str(), header_text(value)))
        .body(body)
}
