//! A call's body as an event: one JSON object.

use bytes::Bytes;
use indexmap::IndexMap;

use super::HookCall;
use crate::prelude::*;

/// A JSON object stays byte for byte. Many senders call JSON a form, so the body's first letter decides.
pub(super) fn as_json(call: &HookCall) -> Result<Bytes> {
    let body = call.body.slice_ref(call.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&call.body));
    let is_a_form =
        call.headers.get("content-type").is_none_or(|it| it.to_lowercase().contains("x-www-form-urlencoded"));
    match body.trim_ascii_start().first() {
        None => Ok(Bytes::from_static(b"{}")),
        Some(b'{') => Ok(body),
        Some(b'[') => {
            crate::base::event_json::heading(&body)?;
            Ok([&br#"{"items":"#[..], &body, b"}"].concat().into())
        }
        Some(_) if is_a_form && body.contains(&b'=') => Ok(form(body.trim_ascii()).to_string().into()),
        Some(_) => {
            Err(Error::Invalid("The body is neither JSON nor a form (application/x-www-form-urlencoded).".to_owned()))
        }
    }
}

/// A name that comes twice, or ends in [], has a list.
fn form(body: &[u8]) -> Value {
    let mut named = IndexMap::<_, Vec<_>>::new();
    for (name, value) in url::form_urlencoded::parse(body) {
        named.entry(name).or_default().push(value);
    }
    let field = |(name, values): (&std::borrow::Cow<'_, str>, &Vec<_>)| match (name.strip_suffix("[]"), &values[..]) {
        (None, [only]) => (name.to_string(), json!(only)),
        (list, _) => (list.unwrap_or(name).to_owned(), json!(values)),
    };
    named.iter().map(field).collect()
}
