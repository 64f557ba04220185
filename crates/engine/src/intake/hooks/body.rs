//! A call's body as an event: one JSON object.

use bytes::Bytes;
use indexmap::IndexMap;

use serde_json::value::RawValue;

use super::HookCall;
use crate::base::event_json::{invalid, skim};
use crate::prelude::*;

/// Many senders call JSON a form, so the body's first letter decides.
pub(super) fn as_json(call: &HookCall) -> Result<Bytes> {
    let body = call.body.slice_ref(call.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&call.body));
    let is_a_form =
        call.headers.get("content-type").is_none_or(|it| it.to_lowercase().contains("x-www-form-urlencoded"));
    match body.trim_ascii_start().first() {
        None => Ok(Bytes::from_static(b"{}")),
        Some(b'{') => exact(body),
        Some(b'[') => Ok([&br#"{"items":"#[..], &exact(body)?, b"}"].concat().into()),
        Some(_) if is_a_form && body.contains(&b'=') => Ok(form(body.trim_ascii()).to_string().into()),
        Some(_) => {
            Err(Error::Invalid("The body is neither JSON nor a form (application/x-www-form-urlencoded).".to_owned()))
        }
    }
}

/// It stays byte for byte, unless it has a whole number beyond 64 bits, such as a tracking number. Reading would round that.
fn exact(json: Bytes) -> Result<Bytes> {
    let mut has_a_huge_number = false;
    skim(
        &json,
        |_, _| true,
        |_, value| has_a_huge_number |= value.is_f64() && value.as_f64().is_some_and(|it| it.abs() >= 9e18),
    )?;
    if !has_a_huge_number {
        return Ok(json);
    }
    Ok(serde_json::from_slice(&json).and_then(with_huge_numbers_as_text).map_err(invalid)?.to_string().into())
}

fn with_huge_numbers_as_text(json: &RawValue) -> serde_json::Result<Value> {
    let text = json.get();
    match text.as_bytes().first() {
        Some(b'[') => serde_json::from_str::<Vec<_>>(text)?.into_iter().map(with_huge_numbers_as_text).collect(),
        Some(b'{') => {
            let fields = serde_json::from_str::<IndexMap<String, _>>(text)?.into_iter();
            fields.map(|(name, value)| Ok((name, with_huge_numbers_as_text(value)?))).collect()
        }
        _ => serde_json::from_str(text).map(|value: Value| {
            if value.is_f64() && spelling::is_digits(text.trim_start_matches('-')) { text.into() } else { value }
        }),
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
