//! Filters that escape, encode and hash.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use md5::Md5;
use percent_encoding::percent_decode_str;
use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::*;
use crate::escape::{escape_html, percent_encode};
use crate::value::Encoding;

pub(super) const FILTERS: &[Filter] = &[
    Filter("base64_decode", 0..=0, |call| decode_base64(call, &STANDARD_NO_PAD)),
    Filter("base64_encode", 0..=0, |call| Ok(STANDARD.encode(&*call.text()?).into())),
    Filter("base64_url_safe_decode", 0..=0, |call| decode_base64(call, &URL_SAFE_NO_PAD)),
    Filter("base64_url_safe_encode", 0..=0, |call| Ok(URL_SAFE.encode(&*call.text()?).into())),
    Filter("escape", 0..=0, |call| Ok(Datum::encoded(&escape_html(&call.text()?), Encoding::EscapedHtml))),
    Filter("escape_once", 0..=0, escape_once),
    Filter("hmac_sha1", 1..=1, sign::<Sha1>),
    Filter("hmac_sha256", 1..=1, sign::<Sha256>),
    Filter("json", 0..=0, |call| Ok(Datum::encoded(&call.input.to_json()?.to_string(), Encoding::Json))),
    Filter("json_text", 0..=0, json_text),
    Filter("md5", 0..=0, hash::<Md5>),
    Filter("newline_to_br", 0..=0, newline_to_br),
    Filter("parse_json", 0..=0, parse_json),
    Filter("raw", 0..=0, |call| Ok(Datum::encoded(&call.text()?, Encoding::TrustedHtml))),
    Filter("sha1", 0..=0, hash::<Sha1>),
    Filter("sha256", 0..=0, hash::<Sha256>),
    Filter("url_decode", 0..=0, url_decode),
    Filter("url_encode", 0..=0, url_encode),
];

/// Text is taken to be JSON already.
fn json_text(call: &Call) -> Made {
    match &call.input {
        Datum::Text(_) | Datum::Nil => Ok(call.text()?.into_owned().into()),
        data => Ok(data.to_json()?.to_string().into()),
    }
}

/// What is no text has been read already.
fn parse_json<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    match &call.input {
        Datum::Text(text) if text.trim().is_empty() => Ok(Datum::Nil),
        Datum::Text(text) => serde_json::from_str(text).map(Datum::owned).or_else(|_| call.needs("text that is JSON")),
        data => Ok(data.clone()),
    }
}

fn decode_base64(call: &Call, alphabet: &impl Engine) -> Made {
    let bytes = alphabet.decode(call.text()?.trim_end_matches('=')).ok();
    match bytes.and_then(|bytes| String::from_utf8(bytes).ok()) {
        Some(text) => Ok(text.into()),
        None => call.needs("text that was encoded as Base64"),
    }
}

fn escape_once(call: &Call) -> Made {
    let starts_reference = |after: &str| {
        let name = after.strip_prefix('#').unwrap_or(after);
        let rest = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        rest.len() < name.len() && rest.starts_with(';')
    };
    let mut escaped = String::new();
    for (index, part) in call.text()?.split('&').enumerate() {
        if index > 0 {
            escaped.push_str(if starts_reference(part) { "&" } else { "&amp;" });
        }
        escaped.push_str(&escape_html(part));
    }
    Ok(Datum::encoded(&escaped, Encoding::EscapedHtml))
}

fn newline_to_br(call: &Call) -> Made {
    let encoding = match call.input.encoding() {
        Some(html @ (Encoding::EscapedHtml | Encoding::TrustedHtml)) => html,
        _ => Encoding::LineBreaks,
    };
    Ok(Datum::encoded(&call.text()?.replace("\r\n", "\n").replace('\n', "<br />\n"), encoding))
}

fn url_decode(call: &Call) -> Made {
    let text = call.text()?.replace('+', " ");
    percent_decode_str(&text).decode_utf8().map_or_else(|_| call.needs("valid text"), |text| Ok((*text).into()))
}

fn url_encode(call: &Call) -> Made {
    Ok(Datum::encoded(&percent_encode(&call.text()?).replace("%20", "+"), Encoding::Percent))
}

fn hash<D: Digest>(call: &Call) -> Made {
    Ok(hex::encode(D::digest(call.text()?.as_bytes())).into())
}

fn sign<D: EagerHash>(call: &Call) -> Made {
    let Ok(mac) = Hmac::<D>::new_from_slice(call.text_argument(0)?.as_bytes()) else { return call.needs("a key") };
    Ok(hex::encode(mac.chain_update(call.text()?.as_bytes()).finalize().into_bytes()).into())
}
