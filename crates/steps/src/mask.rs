//! Takes secrets out of anything that is about to be stored or shown.

use std::borrow::Cow;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::prelude::*;

pub const MASK: &str = "••secret••";
const MASK_IN_AN_ADDRESS: &str = "%E2%80%A2%E2%80%A2secret%E2%80%A2%E2%80%A2";
/// A shorter secret would match ordinary data all the time.
const SHORTEST_SECRET: usize = 4;
const MOST_IN_A_TABLE: usize = 2_000;
const LONGEST_BODY: usize = 256 * 1024;
const LONGEST_LINE: usize = 2_000;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub struct Mask {
    secrets: AhoCorasick,
}

impl Mask {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a str>) -> Result<Self, BuildError> {
        let secrets = secrets.into_iter().map(str::trim).filter(|secret| secret.len() >= SHORTEST_SECRET);
        let spellings: Vec<_> = secrets.flat_map(spellings).collect();
        // The library would choose a table with a row for each letter, which for a key file is megabytes.
        let kind = (spellings.iter().map(String::len).sum::<usize>() > MOST_IN_A_TABLE)
            .then_some(AhoCorasickKind::ContiguousNFA);
        let secrets = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).kind(kind).build(spellings)?;
        Ok(Self { secrets })
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.secrets.is_match(text) {
            return Cow::Borrowed(text);
        }
        let mut masked = String::with_capacity(text.len());
        self.secrets.replace_all_with(text, &mut masked, |_, _, masked| {
            masked.push_str(MASK);
            true
        });
        Cow::Owned(masked)
    }

    /// Masks and then shortens. The other order could leave half of a secret.
    pub fn line(&self, text: &str) -> String {
        let mut line = self.text(text).into_owned();
        credential::in_addresses(&line).into_iter().rev().for_each(|place| line.replace_range(place, MASK));
        words::shorten(&line, LONGEST_LINE)
    }

    pub fn value(&self, value: Value) -> Value {
        match value {
            Value::String(text) if self.secrets.is_match(&text) => self.text(&text).into(),
            Value::Number(number) if self.is_secret(&number.to_string()) => MASK.into(),
            Value::Array(items) => items.into_iter().map(|item| self.value(item)).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(name, value)| (self.text(&name).into_owned(), self.value(value))).collect()
            }
            other => other,
        }
    }

    /// The exhibit as it is stored: masked, and with a very long body cut.
    pub fn exhibit(&self, exhibit: &Exhibit) -> Exhibit {
        // A filter can turn a secret into something that no search would find, so a header is hidden by its name.
        let is_credential = |name: &str| !name.contains(char::is_uppercase) && credential::is_named_so(name);
        let fact = |fact: &Fact| Fact {
            label: self.line(&fact.label),
            value: if is_credential(&fact.label) { MASK.into() } else { self.line(&fact.value) },
        };
        Exhibit {
            headline: self.line(&exhibit.headline),
            facts: exhibit.facts.iter().map(fact).collect(),
            body: exhibit.body.as_ref().map(|body| words::shorten(&self.text(body), LONGEST_BODY)),
        }
    }

    /// Whether something that was masked has found its way into this.
    pub fn is_in(exhibit: &Exhibit) -> bool {
        texts_of(exhibit).any(|text| text.contains(MASK) || text.contains(MASK_IN_AN_ADDRESS))
    }

    pub fn finds_a_secret_in(&self, exhibit: &Exhibit) -> bool {
        texts_of(exhibit).any(|text| self.secrets.is_match(text))
    }

    /// A number is masked only as a whole: an id that merely holds a secret's digits must stay exact.
    fn is_secret(&self, text: &str) -> bool {
        self.secrets.find(text).is_some_and(|found| found.len() == text.len())
    }
}

fn texts_of(exhibit: &Exhibit) -> impl Iterator<Item = &String> {
    exhibit.facts.iter().map(|fact| &fact.value).chain([&exhibit.headline]).chain(&exhibit.body)
}

/// The secret as it looks in plain text, an address, a form, JSON, HTML and base64.
fn spellings(secret: &str) -> impl Iterator<Item = String> + use<> {
    let json = Value::from(secret).to_string();
    let json = &json[1..json.len() - 1];
    [
        secret.to_owned(),
        utf8_percent_encode(secret, RESERVED).to_string(),
        utf8_percent_encode(secret, NON_ALPHANUMERIC).to_string(),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        json.to_owned(),
        json.replace('/', "\\/"),
        secret
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;")
            .replace('\'', "&#39;"),
        STANDARD_NO_PAD.encode(secret),
    ]
    .into_iter()
    .chain(within_base64(secret))
}

/// The secret inside longer base64, as after "user:": the letters that its neighbours have no share in.
fn within_base64(secret: &str) -> Vec<String> {
    let from = |skipped: usize| {
        let bytes = &secret.as_bytes()[skipped..];
        STANDARD_NO_PAD.encode(&bytes[..bytes.len() / 3 * 3])
    };
    (0..3).map(from).filter(|letters| letters.len() >= 2 * SHORTEST_SECRET).collect()
}
