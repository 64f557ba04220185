//! Reads addresses as people write them: `ada@example.com, "Lovelace, Ada" <ada@example.com>`.

use lettre::Address;
use lettre::message::Mailbox;

use crate::net::socket::in_ascii;

/// Addresses parted by commas, semicolons or line breaks. Blank ones are left out.
pub fn mailboxes(list: &str) -> Result<Vec<Mailbox>, String> {
    let mut quoted = false;
    let parts = list.split(move |letter| {
        quoted ^= letter == '"';
        !quoted && matches!(letter, ',' | ';' | '\n')
    });
    parts.filter(|part| !part.trim().is_empty()).map(mailbox).collect()
}

/// The library's own parser refuses names with a dot or a bracket in them, which customers have.
pub fn mailbox(text: &str) -> Result<Mailbox, String> {
    let text = text.trim();
    let (name, address) = text.strip_suffix('>').and_then(|open| open.rsplit_once('<')).unwrap_or(("", text));
    let address = with_ascii_domain(address.trim()).ok_or_else(|| format!("“{text}” is not one email address"))?;
    let words = name.split(|letter: char| letter.is_whitespace() || letter.is_control() || letter == '"');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    Ok(Mailbox::new(Some(name).filter(|name| !name.is_empty()), address))
}

/// Every server takes a domain in this spelling.
fn with_ascii_domain(address: &str) -> Option<Address> {
    let (user, domain) = address.rsplit_once('@')?;
    Address::new(user, in_ascii(domain)?).ok()
}
