//! Amounts, dates and yes-or-no values as spreadsheets spell them, read into the form that webhooks use.
//! An error goes on from the value: "“1.234” could mean…".

use chrono::{DateTime, NaiveTime};
use reprise_model::currency;
use reprise_model::spelling::{self, Unclear};

use crate::prelude::*;

type Read<T> = Result<T, &'static str>;

pub(crate) fn yes_or_no(text: &str) -> Read<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err("is not true, false, yes or no"),
    }
}

/// "1234.50" of "1234.5", "1,234.50" or "1.234,5", with as many decimals as the currency has.
pub(crate) fn amount(text: &str, code: &str) -> Read<String> {
    let number = match currency::decimal_places(code) {
        0 if spelling::could_be_thousands(text) => Some(text.replace(['.', ','], "")),
        2 if spelling::could_be_thousands(text) => return Err(Unclear::THOUSANDS),
        _ => spelling::number(text).map_err(|unclear| unclear.cause)?,
    };
    Ok(currency::amount(&number.ok_or("is not an amount. Write it like 1234.50")?, code))
}

/// ISO 8601, with as much as the text holds: a time zone that a spreadsheet dropped is not made up.
pub(crate) fn moment(text: &str) -> Read<String> {
    let (date, time) = spelling::day(text).map_err(|unclear| unclear.cause)?.ok_or(Unclear::DAY)?;
    let time = time.trim_start_matches([' ', 'T']);
    if time.is_empty() {
        return Ok(date.to_string());
    }
    if let Ok(zoned) = DateTime::parse_from_str(&format!("{date} {time}"), "%Y-%m-%d %H:%M:%S%.f %#z") {
        return Ok(zoned.to_rfc3339());
    }
    ["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"]
        .iter()
        .find_map(|format| NaiveTime::parse_from_str(time, format).ok())
        .map(|time| format!("{date}T{time}"))
        .ok_or(Unclear::DAY)
}

/// Watches a plain table. A step reads "1.300" as 1.3, which is wrong where other numbers have decimal commas.
#[derive(Default)]
pub(crate) struct Points {
    has_decimal_comma: bool,
    first_doubt: Option<ItemsError>,
}

impl Points {
    pub(crate) fn observe(&mut self, place: Place, column: &str, text: &str) {
        const CAUSE: &str =
            "could be thousands or decimals, as other numbers here have a decimal comma. Write it like 1500 or 1,5.";
        if spelling::could_be_thousands(text) && text.contains('.') {
            self.first_doubt.get_or_insert_with(|| ItemsError::in_cell(place, column, text, CAUSE));
        } else if !self.has_decimal_comma && text.rfind(',') > text.rfind('.') {
            self.has_decimal_comma = spelling::number(text).is_ok_and(|it| it.is_some_and(|it| it.contains('.')));
        }
    }

    pub(crate) fn verdict(self) -> Result<(), ItemsError> {
        self.first_doubt.filter(|_| self.has_decimal_comma).map_or(Ok(()), Err)
    }
}
