//! What counts as a credential, wherever one is typed, stored, shown or exported.

use std::ops::Range;

/// A name with one of these in it.
const PARTS: [&str; 11] = [
    "authorization",
    "cookie",
    "token",
    "secret",
    "password",
    "passwd",
    "apikey",
    "accesskey",
    "authkey",
    "subscriptionkey",
    "credential",
];
const WHOLE_NAMES: [&str; 7] = ["key", "auth", "xauth", "pass", "pwd", "sig", "signature"];
/// These say where a list goes on.
const HARMLESS_PARTS: [&str; 4] = ["pagetoken", "nexttoken", "continuationtoken", "synctoken"];

/// Whether a header or a query parameter of this name carries a credential.
pub fn is_named_so(name: &str) -> bool {
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    WHOLE_NAMES.contains(&name.as_str()) || (has(&PARTS) && !has(&HARMLESS_PARTS))
}

/// Where the credentials stand in the addresses in a text: passwords before a host, and values in a query.
pub fn in_addresses(text: &str) -> Vec<Range<usize>> {
    let end_of = |start: usize, enders: &str| {
        let ends = |letter: char| letter.is_whitespace() || enders.contains(letter);
        text[start..].find(ends).map_or(text.len(), |length| start + length)
    };
    let mut found = Vec::new();
    for (scheme, _) in text.match_indices("://") {
        let start = scheme + 3;
        let login = text[start..end_of(start, "/?#")].rsplit_once('@').map_or("", |(login, _)| login);
        found.extend(login.find(':').map(|colon| start + colon + 1..start + login.len()));
    }
    for (mark, _) in text.match_indices(['?', '&']) {
        let (name, end) = (mark + 1..end_of(mark + 1, "=?&"), || end_of(mark + 1, "&#\"”"));
        if text[name.end..].starts_with('=') && is_named_so(&text[name.clone()]) {
            found.push(name.end + 1..end());
        }
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|later, earlier| later.start < earlier.end);
    found.retain(|range| !range.is_empty());
    found
}
