//! Keeps ids exact, and notices those that a spreadsheet has damaged.

use reprise_model::spelling::{is_bare_id, is_digits};

use crate::prelude::*;

/// How many digits of a number a spreadsheet keeps.
const SPREADSHEET_DIGITS: usize = 15;

const FIX: &str = "Export the file again and use it as it is, or have the spreadsheet import this column as text.";

pub(crate) fn is_id_field(name: &str) -> bool {
    name == "id" || name.ends_with("_id")
}

/// The id as a number, if that keeps every digit.
pub(crate) fn integer(text: &str) -> Option<u64> {
    let digits = whole_digits(text.strip_prefix('\'').unwrap_or(text))?;
    digits.parse().ok().filter(|id: &u64| id.to_string() == digits)
}

pub(crate) fn of_shopify(text: &str) -> Option<Value> {
    integer(text).map(Value::from).or_else(|| is_bare_id(text).then(|| text.into()))
}

/// "12" of "12", "12.0" or "12,00".
fn whole_digits(text: &str) -> Option<&str> {
    let (digits, decimals) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    (is_digits(digits) && matches!(decimals, "0" | "00")).then_some(digits)
}

/// Why this text cannot be trusted, if a spreadsheet has rewritten it. Phone numbers and barcodes suffer as
/// ids do.
pub(crate) fn damage(field: &str, text: &str) -> Option<String> {
    // A spreadsheet shortens numbers from 12 digits on.
    if exponent(text).is_some_and(|exponent| exponent >= 11 || is_id_field(field)) {
        return Some(format!("has lost digits: a spreadsheet shortened it. {FIX}"));
    }
    (is_id_field(field) && is_in_thousands(text)).then(|| format!("is an id that was written as an amount. {FIX}"))
}

/// Refuses an id, at any depth, whose digits are not all there. The error goes on from the item: "its “id”…".
pub fn check_ids(item: &Value) -> Result<(), String> {
    check_field("", item)
}

fn check_field(field: &str, value: &Value) -> Result<(), String> {
    let is_inexact = |number: f64| number.abs() >= 10_f64.powi(SPREADSHEET_DIGITS as i32);
    match value {
        Value::Object(fields) => fields.iter().try_for_each(|(field, value)| check_field(field, value)),
        Value::Array(values) => values.iter().try_for_each(|value| check_field(field, value)),
        _ if !is_id_field(field) => Ok(()),
        Value::Number(number) if number.is_f64() && number.as_f64().is_some_and(is_inexact) => {
            Err(format!("its “{}”, {number}, is not exact. Write out every digit, in quotation marks.", excerpt(field)))
        }
        Value::String(text) => damage(field, text)
            .map_or(Ok(()), |damage| Err(format!("its “{}”, “{}”, {damage}", excerpt(field), excerpt(text)))),
        _ => Ok(()),
    }
}

/// 17 of "8.21E+17". A code such as "5E12" has neither decimals nor a sign, and so no exponent.
fn exponent(text: &str) -> Option<u32> {
    let (mantissa, exponent) = text.split_once(['E', 'e'])?;
    let is_number = match mantissa.split_once(['.', ',']) {
        Some((whole, decimals)) => is_digits(whole) && is_digits(decimals),
        None => is_digits(mantissa) && exponent.starts_with('+'),
    };
    exponent.parse().ok().filter(|_| is_number)
}

fn is_in_thousands(text: &str) -> bool {
    let mut groups = text.split([',', '.', ' ', '\u{a0}', '\u{202f}']);
    let starts_well = groups.next().is_some_and(|first| first.len() <= 3 && is_digits(first));
    starts_well && text.len() > 7 && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Watches one column for ids that have only zeros after their 15th digit. One true 18-digit id in a thousand
/// ends so, which is why the verdict is on the whole column.
#[derive(Default)]
pub(crate) struct Rounding {
    long_ids: u32,
    round_ids: u32,
    round_by_chance: f64,
    first: Option<(Place, String)>,
}

impl Rounding {
    pub(crate) fn observe(&mut self, place: Place, text: &str) {
        let Some(tail) = whole_digits(text).and_then(|digits| digits.get(SPREADSHEET_DIGITS..)) else { return };
        if tail.is_empty() {
            return;
        }
        self.long_ids += 1;
        self.round_by_chance += 0.1_f64.powf(tail.len() as f64);
        if tail.bytes().all(|digit| digit == b'0') {
            self.round_ids += 1;
            self.first.get_or_insert_with(|| (place, text.to_owned()));
        }
    }

    pub(crate) fn verdict(&self, column: &str) -> Result<(), ItemsError> {
        let beyond_chance = self.round_ids == self.long_ids || f64::from(self.round_ids) > 100.0 * self.round_by_chance;
        match &self.first {
            Some((place, id)) if beyond_chance => {
                let cause = format!(
                    "looks rounded: a spreadsheet keeps {SPREADSHEET_DIGITS} digits and turns the rest into zeros. \
                     {FIX} If the id is right, put a ' before it."
                );
                Err(ItemsError::in_cell(*place, column, id, &cause))
            }
            _ => Ok(()),
        }
    }
}
