//! HTTP request.

mod body;
mod call;
mod curl;

use std::sync::OnceLock;

use http::header::{CONTENT_LENGTH, TRANSFER_ENCODING};
use http::{HeaderName, HeaderValue};
use indexmap::IndexMap;
use reprise_template::{Escape, JsonTemplate};
use strum::{EnumString, IntoStaticStr};

use self::call::HttpCall;
pub use self::curl::read_curl;
use crate::auth::WebLogin;
use crate::kit::*;
use crate::net::{self, Request};

#[kind("http_request")]
pub struct HttpRequest {
    /// The login to send. With one, `url` may be just a path.
    connection: Option<String>,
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
    /// A form's fields.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    form: IndexMap<String, Template>,
    /// A form's files, each a name in Files.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    files: IndexMap<String, Template>,
    /// A name in Files, whose bytes are the whole body.
    body_file: Option<Template>,
    #[serde(default)]
    timeout_seconds: Timeout,
    /// The header by which the destination removes duplicates, such as `Idempotency-Key`.
    idempotency_header: Option<String>,
    /// For a POST that changes nothing, such as a search.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    only_reads: bool,
    /// A rule as a condition has it, which reads `output`. A 2xx for which it does not hold fails the step.
    succeeded_when: Option<Value>,
    /// Whether a write that fails that rule is known to have done nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    otherwise_nothing_done: bool,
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
        const WRITES: &[&str] = &["POST", "PUT", "PATCH", "DELETE"];
        let part = |name, label| field(name, label, Control::PartOfBody).when("method", WRITES);
        let methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"].map(|method| (method, method));
        Description {
            label: "HTTP request",
            about: "Call another system, such as a CRM",
            icon: icons::LuGlobe.data,
            place: (Group::Send, 20),
            form: vec![
                field("curl", "Paste a curl command", Control::Curl),
                connection("Log in with", &WebLogin::KINDS, "a login for HTTP").placeholder("No login"),
                choice("method", "Method", &methods).usual("GET").initial("POST"),
                field("url", "Address", Control::Url).placeholder("https://"),
                field("json", "What to send", Control::Body).also("body").initial(json!({})).when("method", WRITES),
                part("form", "Fields"),
                part("files", "Files").hint("Each is the name of a file in Files."),
                part("body_file", "File").placeholder("A name in Files"),
                field("headers", "Headers", Control::Pairs { noun: "a header".into() }),
                field("query", "Query parameters", Control::Pairs { noun: "a parameter".into() }).rare(),
                field("idempotency_header", "Header for an idempotency key", Control::Text).rare().hint(
                    "Set this only if the other system's manual says that it ignores a second request with the same \
                     key. Reprise then sends it again after a lost answer.",
                ),
                field("only_reads", "It only reads", Control::Flag).when("method", &["POST"]).rare().hint(
                    "For a search or a question that changes nothing. Reprise then repeats it after a lost answer.",
                ),
                field("succeeded_when", "It has worked only if", Control::Rules { operators: Vec::new() })
                    .rare()
                    .hint("For a system that answers “200 OK” and puts its error inside."),
                field("otherwise_nothing_done", "Any other answer means that nothing was done", Control::Flag)
                    .when("succeeded_when", &[])
                    .rare()
                    .hint("Otherwise you are asked to check whether it went through."),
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
            Method::Post if self.only_reads => Nature::Read,
            Method::Put | Method::Delete => Nature::Idempotent,
            Method::Post | Method::Patch if self.idempotency_header.is_some() => Nature::Keyed,
            Method::Post | Method::Patch => Nature::Write,
        }
    }

    fn needs_connection(&self) -> bool {
        self.connection().is_some()
    }

    fn success_rule(&self) -> Option<SuccessRule<'_>> {
        let otherwise = if self.otherwise_nothing_done { Extent::No } else { Extent::Maybe };
        self.succeeded_when.as_ref().map(|written| SuccessRule { written, otherwise })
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
        let has_a_body = self.check_body()?;
        if self.only_reads && matches!(self.method, Method::Put | Method::Patch | Method::Delete) {
            return Err(FieldError::new(
                "only_reads",
                "a PUT, PATCH or DELETE changes something, so it does not only read",
            ));
        }
        if self.url.is_literal() && !(self.needs_connection() && self.url.source().trim_start().starts_with('/')) {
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
        let is_odd = matches!(self.method, Method::Get | Method::Head) && has_a_body;
        let method = <&str>::from(self.method);
        let advice = || format!("This {method} has a body, which many servers refuse. Take it out, or choose POST.");
        Ok(Vec::from_iter(is_odd.then(advice)))
    }

    fn check_against(&self, connection: &Connection) -> Result<(), FieldError> {
        match WebLogin::of(&connection.settings).ok().filter(|_| self.url.is_literal()) {
            Some(login) => {
                login.resolve(self.url.source()).map(drop).map_err(|message| FieldError::new("url", message))
            }
            None => Ok(()),
        }
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        self.connection().map(Target::named).or_else(|| Target::on_the_web(&self.url, inputs.scope))
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let scope = inputs.scope;
        let login = self
            .connection()
            .map(|name| WebLogin::of(inputs.connections.get(name)?).in_field("connection"))
            .transpose()?;
        let typed = self.url.render_as(Escape::Url, scope).in_field("url")?;
        let mut url =
            login.as_ref().map_or_else(|| net::web_address(&typed), |login| login.resolve(&typed)).in_field("url")?;
        for (name, value) in &self.query {
            url.query_pairs_mut().append_pair(name, &value.render(scope).in_field("query")?);
        }
        let mut headers = net::render_headers(&self.headers, scope)?;
        if let Some(name) = &self.idempotency_header {
            let name = HeaderName::try_from(name).in_field("idempotency_header")?;
            headers.insert(name, HeaderValue::try_from(inputs.key).in_field("idempotency_header")?);
        }
        let (body, upload) = self.render_body(scope, &mut headers)?;
        let method = <&str>::from(self.method).parse().in_field("method")?;
        Ok(Box::new(HttpCall {
            request: Request { method, url, headers, body },
            upload,
            login,
            timeout: self.timeout_seconds.duration(),
            success_is_certain: self.succeeded_when.is_none(),
            applied: OnceLock::new(),
        }))
    }
}

impl HttpRequest {
    /// A form sends a blank one for none.
    fn connection(&self) -> Option<&str> {
        self.connection.as_deref().filter(|name| !name.is_empty())
    }

    fn header(&self, name: &str) -> Option<&Template> {
        self.headers.iter().find(|(header, _)| header.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}
