//! What goes into a cell, and what counts as the same there.

use crate::prelude::*;

/// A sheet's numbers are exact up to this.
const MOST_DIGITS: usize = 15;

/// Written as RAW, a text is never a formula or a date. So that they can be added up, Shopify's amounts and plain
/// whole numbers are sent as numbers. Any other text would not read back as it was: 007, +1555, 1.1.
pub(super) fn of(value: &Value) -> Value {
    let text = text_of(value);
    let digits = text.strip_prefix('-').unwrap_or(&text);
    let (whole, cents) = digits.split_once('.').unwrap_or((digits, "00"));
    let is_plain =
        spelling::is_digits(whole) && (whole == "0" || !whole.starts_with('0')) && spelling::is_digits(cents);
    match value {
        Value::Bool(_) => value.clone(),
        Value::Number(number) if number.is_f64() => value.clone(),
        Value::Array(entries) => entries.iter().map(text_of).collect::<Vec<_>>().join(", ").into(),
        _ if is_plain && cents.len() == 2 && digits.replace('.', "").len() <= MOST_DIGITS => {
            serde_json::from_str(&text).unwrap_or(Value::String(text))
        }
        _ => text.into(),
    }
}

/// Whatever their letter case and outer spaces, and whether a number was typed as text.
pub(super) fn are_alike(one: &Value, other: &Value) -> bool {
    let [one, other] = [one, other].map(|value| match value {
        Value::String(text) => of(&text.trim().to_lowercase().into()),
        other => of(other),
    });
    match (one.as_f64(), other.as_f64()) {
        (Some(one), Some(other)) => one == other,
        _ => text_of(&one) == text_of(&other),
    }
}

/// A for the first column, and AA for the 27th.
pub(super) fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
