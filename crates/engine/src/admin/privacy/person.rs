//! Whom a privacy request is about, and how to tell that a text names them.

use aho_corasick::AhoCorasick;
use reprise_journal::Mentions;
use reprise_template::text_of;

use crate::prelude::*;

/// A shorter number would be found in quantities and prices.
pub(super) const FEWEST_ID_DIGITS: usize = 5;
const FEWEST_PHONE_DIGITS: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Email,
    Domain,
}

/// A customer by their ids, email address and phone number, or a shop by its domain.
#[derive(Clone)]
pub(super) struct Person {
    words: AhoCorasick,
    sorts: Vec<Sort>,
}

impl Person {
    pub fn of(kind: PrivacyKind, request: &Value) -> Result<Self> {
        let known = match kind {
            PrivacyKind::ShopErasure => vec![(text_of(&request["shop_domain"]), Sort::Domain)],
            _ => customer(request),
        };
        let (words, sorts): (Vec<_>, Vec<_>) = known.into_iter().unzip();
        let words = AhoCorasick::builder().ascii_case_insensitive(true).build(words);
        Ok(Self { words: words.map_err(|error| Error::Invalid(format!("It cannot be looked for: {error}.")))?, sorts })
    }

    pub fn in_bytes(&self, text: &[u8]) -> bool {
        self.is_found(text, false)
    }

    /// Whether an event that names them is somebody else's, as a gift to them is.
    pub fn is_only_named_in(&self, event: &Value) -> bool {
        let field = |place: &str| event.pointer(place).map(text_of).unwrap_or_default();
        let buyer = ["/customer/id", "/customer/email", "/email"].map(field);
        buyer.iter().any(|it| !it.is_empty())
            && !buyer.iter().chain(&["/id", "/order_id"].map(field)).any(|it| self.in_text(it))
    }

    fn is_found(&self, text: &[u8], in_name: bool) -> bool {
        self.words.find_overlapping_iter(text).any(|found| {
            let sort = self.sorts[found.pattern().as_usize()];
            let joiners: &[u8] = match sort {
                Sort::Number => b".",
                Sort::Email if in_name => b".+",
                Sort::Email | Sort::Domain => b".+-_",
            };
            if sort == Sort::Email && is_within_an_address(&text[..found.start()], &text[found.end()..], in_name) {
                return false;
            }
            // 12.345678 holds no id, and jo.ann@example.com is not ann@example.com.
            let goes_on = |next: Option<&u8>, beyond: Option<&u8>| {
                let is_part = if sort == Sort::Number { u8::is_ascii_digit } else { u8::is_ascii_alphanumeric };
                next.is_some_and(|next| {
                    next.is_ascii_alphanumeric() || (joiners.contains(next) && beyond.is_some_and(is_part))
                })
            };
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let starts = ends_in_escape(before) || !goes_on(before.last(), before.iter().nth_back(1));
            starts && !goes_on(after.first(), after.get(1))
        })
    }
}

impl Mentions for Person {
    fn in_text(&self, text: &str) -> bool {
        self.in_bytes(text.as_bytes())
    }

    fn in_name(&self, name: &str) -> bool {
        self.is_found(name.as_bytes(), true)
    }
}

fn customer(request: &Value) -> Vec<(String, Sort)> {
    let field = |name: &str| text_of(&request["customer"][name]).trim().to_owned();
    let orders = ["orders_to_redact", "orders_requested"].into_iter().filter_map(|list| request[list].as_array());
    let mut numbers: Vec<_> = orders.flatten().map(text_of).chain([field("id")]).collect();
    numbers.retain(|id| id.len() >= FEWEST_ID_DIGITS);
    let phone = field("phone");
    let digits: String = phone.chars().filter(char::is_ascii_digit).collect();
    if digits.len() >= FEWEST_PHONE_DIGITS {
        numbers.extend([phone, digits]);
    }
    let mut known: Vec<_> = numbers.into_iter().map(|number| (number, Sort::Number)).collect();
    let others = request["customer"]["other_emails"].as_array().into_iter().flatten().map(text_of);
    let is_address =
        |email: &String| email.split_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty());
    for email in others.chain([field("email")]).filter(is_address) {
        let in_an_address = email.replace('+', "%2B").replace('@', "%40");
        known.extend([email, in_an_address].map(|spelling| (spelling, Sort::Email)));
    }
    known
}

/// Whether the letters around an address belong to a longer one: o'jon@, mary__jon@, jürgenjon@.
fn is_within_an_address(before: &[u8], after: &[u8], in_name: bool) -> bool {
    let joiners: &[&[u8]] =
        &[b"'", "’".as_bytes(), b"%27", b"&#39;", b"\\u0027", b"%2B", b"%2b", b"+", b".", b"_", b"-"];
    let joiners = &joiners[..joiners.len() - if in_name { 2 } else { 0 }];
    let mut rest = before;
    while let Some(shorter) = joiners.iter().find_map(|joiner| rest.strip_suffix(*joiner)) {
        rest = shorter;
    }
    let last = String::from_utf8_lossy(&rest[rest.len().saturating_sub(4)..]).chars().next_back();
    let next = String::from_utf8_lossy(&after[..after.len().min(4)]).chars().next();
    // A quotation mark or a hyphen after a space or a bracket joins nothing. Nor do scripts that put no spaces.
    let is_letter = |letter: char| letter.is_alphanumeric() && letter < '\u{0530}';
    (last.is_some_and(is_letter) && !ends_in_escape(rest)) || next.is_some_and(is_letter)
}

/// `\n`, `\u003c` and `%3D` end in a letter or a digit, and still part two words.
fn ends_in_escape(text: &[u8]) -> bool {
    match text {
        [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', first, second] => first.is_ascii_hexdigit() && second.is_ascii_hexdigit(),
        [.., b'\\', b'u', _, _, _, _] => true,
        _ => false,
    }
}
