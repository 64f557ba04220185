//! HTTP request.

use std::sync::OnceLock;

use bytes::Bytes;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE, TRANSFER_ENCODING};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use indexmap::IndexMap;
use reprise_template::{Escape, JsonTemplate};
use strum::{EnumString, IntoStaticStr};

use crate::kit::*;
use crate::net::{self, Reach, Request};

#[kind("http_request")]
pub struct HttpRequest {
    #[serde(default)]
    #[schemars(with = "String")]
    method: Method,
    url: Template,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    query: IndexMap<String, Template>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    headers: IndexMap<String, Template>,
    json: Option<JsonTemplate>,
    body: Option<Template>,
    #[serde(default)]
    timeout_seconds: Timeout,
    /// The header by which the destination removes duplicates, such as `Idempotency-Key`.
    idempotency_header: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "UPPERCASE", try_from = "String")]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
enum Method {
    #[default]
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
}

impl TryFrom<String> for Method {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.trim().parse().map_err(|_| format!("“{name}” is not one of GET, HEAD, POST, PUT, PATCH and DELETE"))
    }
}

impl Kind for HttpRequest {
    fn description() -> Description {
        let methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"].map(|method| (method, method));
        Description {
            label: "HTTP request",
            about: "Call another system, such as a CRM",
            icon: icons::LuGlobe.data,
            place: (Group::Send, 20),
            form: vec![
                choice("method", "Method", &methods).usual("GET").initial("POST"),
                field("url", "Address", Control::Url).placeholder("https://"),
                field("json", "What to send", Control::Body)
                    .also("body")
                    .initial(json!({}))
                    .when("method", &["POST", "PUT", "PATCH", "DELETE"]),
                field("headers", "Headers", Control::Pairs { noun: "a header".into() }),
                field("query", "Query parameters", Control::Pairs { noun: "a parameter".into() }).rare(),
                field("idempotency_header", "Header for an idempotency key", Control::Text).rare().hint(
                    "Set this only if the other system's manual says that it ignores a second request with the same \
                     key. Reprise then sends it again after a lost answer.",
                ),
                Timeout::field(),
            ],
            outputs: &["status", "body", "headers"],
            only_tells: false,
            lookup: LookedUp::ByItself { rank: 10, fields: json!({ "method": "GET" }) },
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        format!("{} {}", <&str>::from(self.method), self.url.source())
    }

    fn nature(&self) -> Nature {
        match self.method {
            Method::Get | Method::Head => Nature::Read,
            Method::Put | Method::Delete => Nature::Idempotent,
            Method::Post | Method::Patch if self.idempotency_header.is_some() => Nature::Keyed,
            Method::Post | Method::Patch => Nature::Write,
        }
    }

    fn protections(&self) -> Option<(&'static str, &'static [Remedy])> {
        Some((self.method.into(), &[Remedy::AddLookup, Remedy::AddIdempotencyKey]))
    }

    fn rules(&self) -> Rules {
        const REFUSALS: &str = "Any other answer outside 2xx, such as a wrong login or 404: it would come again.";
        match self.nature() {
            Nature::Read | Nature::Idempotent => Rules {
                tried_again: "No connection, or the answer 425, 429 or 503. Also a timeout, a broken connection, 408 \
                              or another 5xx, because sending this twice changes nothing more.",
                never_tried_again: REFUSALS,
            },
            Nature::Keyed => Rules {
                tried_again: "No connection, or the answer 425, 429 or 503. Also a timeout, a broken connection, 408 \
                              or another 5xx, because every try carries the same idempotency key.",
                never_tried_again: REFUSALS,
            },
            Nature::Write | Nature::Counter => Rules {
                tried_again: "No connection, or the answer 425, 429 or 503: nothing ran.",
                never_tried_again: "A timeout, a broken connection, 408 or another 5xx: it may have gone through, and \
                                    would be applied twice. Any other answer outside 2xx: it would come again.",
            },
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        if self.json.is_some() && self.body.is_some() {
            return Err(FieldError::new("body", "a request has either “json” or “body”, not both"));
        }
        if self.url.is_literal() {
            net::web_address(self.url.source()).map_err(|message| FieldError::new("url", message))?;
        }
        let names = self.headers.keys().map(|name| ("headers", name));
        for (field, name) in names.chain(self.idempotency_header.iter().map(|name| ("idempotency_header", name))) {
            match HeaderName::try_from(name) {
                Err(_) => return Err(FieldError::new(field, format!("“{name}” is not a header's name"))),
                Ok(header) if header == CONTENT_LENGTH || header == TRANSFER_ENCODING => {
                    return Err(FieldError::new(field, format!("“{name}” is set by Reprise; remove it")));
                }
                Ok(_) => {}
            }
        }
        if let Some(name) = self.idempotency_header.as_deref().filter(|name| self.header(name).is_some()) {
            return Err(FieldError::new(
                "headers",
                format!("“{name}” is the idempotency header, which Reprise fills in"),
            ));
        }
        let is_odd = !self.nature().writes() && (self.json.is_some() || self.body.is_some());
        let method = <&str>::from(self.method);
        let advice = || format!("This {method} has a body, which many servers refuse. Take it out, or choose POST.");
        Ok(Vec::from_iter(is_odd.then(advice)))
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        Target::on_the_web(&self.url, inputs.scope)
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let scope = inputs.scope;
        let mut url = net::web_address(&self.url.render_as(Escape::Url, scope).in_field("url")?).in_field("url")?;
        for (name, value) in &self.query {
            url.query_pairs_mut().append_pair(name, &value.render(scope).in_field("query")?);
        }
        let mut headers = net::render_headers(&self.headers, scope)?;
        if let Some(name) = &self.idempotency_header {
            let name = HeaderName::try_from(name).in_field("idempotency_header")?;
            headers.insert(name, HeaderValue::try_from(inputs.key).in_field("idempotency_header")?);
        }
        let body = self.render_body(scope, &mut headers)?;
        let method = <&str>::from(self.method).parse().in_field("method")?;
        Ok(Box::new(HttpCall {
            request: Request { method, url, headers, body },
            timeout: self.timeout_seconds.duration(),
            applied: OnceLock::new(),
        }))
    }
}

impl HttpRequest {
    fn header(&self, name: &str) -> Option<&Template> {
        self.headers.iter().find(|(header, _)| header.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    fn render_body(&self, scope: &Scope, headers: &mut HeaderMap) -> Result<Option<Bytes>, Failure> {
        let (text, default_type) = match (&self.json, &self.body) {
            (Some(json), _) => (json.render(scope).in_field("json")?.to_string(), "application/json"),
            (None, Some(body)) => {
                let default_type =
                    if is_written_as_json(body.source()) { "application/json" } else { "text/plain; charset=utf-8" };
                let content_type =
                    headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or(default_type);
                let text = match escape_for(&content_type.to_ascii_lowercase()) {
                    Some(escape) => body.render_as(escape, scope),
                    None => body.render(scope),
                };
                (text.in_field("body")?, default_type)
            }
            (None, None) => return Ok(None),
        };
        headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(default_type));
        Ok(Some(text.into()))
    }
}

fn is_written_as_json(source: &str) -> bool {
    let source = source.trim_start();
    source.starts_with(['{', '[']) && !source.starts_with("{{") && !source.starts_with("{%")
}

/// How values go into a body of this type without changing its structure.
fn escape_for(content_type: &str) -> Option<Escape> {
    [("json", Escape::Json), ("x-www-form-urlencoded", Escape::Form), ("xml", Escape::Html), ("html", Escape::Html)]
        .into_iter()
        .find_map(|(name, escape)| content_type.contains(name).then_some(escape))
}

struct HttpCall {
    request: Request,
    timeout: Duration,
    /// Set as soon as a status says that the write went through, whatever becomes of the rest of the answer.
    applied: OnceLock<Extent>,
}

#[async_trait]
impl Call for HttpCall {
    fn sent(&self) -> Exhibit {
        self.request.exhibit()
    }

    fn destination(&self) -> Option<String> {
        Some(net::destination(&self.request.url))
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        if self.request.method.is_safe() {
            return output(world.http.follow(self.request.clone(), self.timeout).await?, received).await;
        }
        let answer = world.http.send(&self.request, Reach::Public, self.timeout).await?;
        let status = answer.status();
        let is_see_other = matches!(status, StatusCode::FOUND | StatusCode::SEE_OTHER);
        let applied = match status {
            _ if status.is_success() || is_see_other => *self.applied.get_or_init(|| Extent::Yes),
            // Some servers answer so after doing it. 307 and 308 ask for the write to be sent elsewhere.
            StatusCode::MOVED_PERMANENTLY => Extent::Maybe,
            StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT => Extent::No,
            _ if answer.location().is_some() => Extent::Maybe,
            _ => Extent::No,
        };
        let result = match answer.location() {
            None => output(answer, received).await,
            Some(address) if is_see_other => {
                *received = Some(answer.exhibit(""));
                let fetch = self.request.redirected_to(address);
                async { output(world.http.follow(fetch, self.timeout).await?, received).await }.await.map_err(
                    |failure| {
                        Failure::unknown(format!("{status}, and its result could not be fetched: {}", failure.message))
                    },
                )
            }
            Some(address) => {
                *received = Some(answer.exhibit(""));
                Err(Failure::permanent(format!(
                    "{status}: the address is now {address}. A write is never sent a second time; put the new address \
                     in the step."
                )))
            }
        };
        result.map_err(|failure| failure.after_applying(applied))
    }

    fn applied_so_far(&self) -> Extent {
        self.applied.get().copied().unwrap_or(Extent::Maybe)
    }
}

async fn output(mut answer: net::Response, received: &mut Received) -> Result<Value, Failure> {
    *received = Some(answer.exhibit(""));
    let body = answer.read(limits::RESPONSE_BYTES).await;
    if let Ok(body) = &body {
        *received = Some(answer.exhibit(body));
    }
    if !answer.status().is_success() {
        return Err(answer.failure(&body.unwrap_or_default()));
    }
    let body = body?;
    let mut headers = Map::new();
    for name in answer.headers().keys() {
        let values: Vec<_> = answer.headers().get_all(name).iter().map(net::header_text).collect();
        headers.insert(name.to_string(), values.join(", ").into());
    }
    let says_json = answer.headers().get(CONTENT_TYPE).is_some_and(|value| net::header_text(value).contains("json"));
    let is_json = says_json || body.trim_ascii_start().starts_with(['{', '[']);
    let parsed = is_json.then(|| serde_json::from_str::<Value>(&body).ok()).flatten();
    let mut output = json!({ "status": answer.status().as_u16(), "headers": headers });
    output["body"] = parsed.unwrap_or(Value::String(body));
    Ok(output)
}
