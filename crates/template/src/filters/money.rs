//! Filters that print an amount of money. Amounts are decimals, as webhooks carry them, not cents.

use reprise_model::{currency, spelling};
use rust_decimal::RoundingStrategy;

use super::*;

pub(super) const FILTERS: &[Filter] = &[
    Filter("money", 0..=1, |call| print(call, Style::Symbol)),
    Filter("money_with_currency", 0..=1, |call| print(call, Style::SymbolAndCode)),
    Filter("money_without_currency", 0..=1, |call| print(call, Style::Bare)),
];

#[derive(Clone, Copy)]
enum Style {
    Bare,
    Symbol,
    SymbolAndCode,
}

/// The argument, else the amount's own currency, else the event's. Empty if none is known.
fn currency_code(call: &Call) -> Result<String> {
    let own = |key: &str| call.input.member(&key.into());
    let path = ["currency".into()];
    let (entered, rest) = call.scope.enter("event", &path)?;
    let of_event = rest.iter().fold(entered, |parent, key| parent?.member(key));
    let candidates = [Some(call.argument(0)), own("currencyCode"), own("currency_code"), of_event];
    let code = candidates.into_iter().flatten().find(|code| matches!(code, Datum::Text(_)) && !code.is_blank());
    Ok(code.unwrap_or_default().text()?.to_uppercase())
}

fn print(call: &Call, style: Style) -> Made {
    let amount = call.input.member(&"amount".into()).unwrap_or_else(|| call.input.clone());
    if amount.is_blank() {
        return Ok(Datum::Nil);
    }
    let (code, mark) = (currency_code(call)?, spelling::currency_mark(&amount.text()?));
    let Some(amount) = amount.spelled_number()? else { return call.needs("an amount such as 404.95") };
    if !matches!(style, Style::Bare) && !currency::may_mark(&mark, if code.is_empty() { "USD" } else { &code }) {
        return call.needs(&format!("the code of the currency that “{mark}” stands for, as in money: \"EUR\""));
    }
    let places = currency::decimal_places(&code);
    let amount = amount.decimal()?.round_dp_with_strategy(places as u32, RoundingStrategy::MidpointAwayFromZero);

    let sign = if amount.is_sign_negative() && !amount.is_zero() { "-" } else { "" };
    let digits = grouped(&amount.abs().to_string(), places);
    let printed = match (style, if code.is_empty() { Some("$") } else { currency::symbol(&code) }) {
        (Style::Bare, _) => format!("{sign}{digits}"),
        (_, None) => format!("{sign}{digits} {code}"),
        (Style::SymbolAndCode, Some(symbol)) if !code.is_empty() => format!("{sign}{symbol}{digits} {code}"),
        (_, Some(symbol)) => format!("{sign}{symbol}{digits}"),
    };
    Ok(printed.into())
}

/// "1234.5" as "1,234.50".
fn grouped(amount: &str, places: usize) -> String {
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let point = if places == 0 { "" } else { "." };
    format!("{}{point}{fraction:0<places$}", groups.join(","))
}
