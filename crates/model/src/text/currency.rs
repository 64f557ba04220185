//! What Reprise knows of currencies, by their ISO 4217 codes.

const WITHOUT_DECIMALS: [&str; 16] =
    ["BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF"];
const IN_THOUSANDTHS: [&str; 7] = ["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"];
/// Others that people write beside an amount.
const COMMON: [&str; 24] = [
    "AED", "ARS", "BRL", "CHF", "COP", "CZK", "DKK", "EGP", "HUF", "IDR", "ILS", "MYR", "NGN", "NOK", "PHP", "PKR",
    "PLN", "RON", "SAR", "SEK", "THB", "TRY", "TWD", "ZAR",
];
/// In lower case, and without a point.
const ABBREVIATIONS: [&str; 10] = ["fr", "ft", "kr", "kč", "lei", "rm", "rp", "rs", "tl", "zł"];

pub fn decimal_places(code: &str) -> usize {
    match code {
        _ if WITHOUT_DECIMALS.contains(&code) => 0,
        _ if IN_THOUSANDTHS.contains(&code) => 3,
        _ => 2,
    }
}

pub fn symbol(code: &str) -> Option<&'static str> {
    match code {
        "USD" | "CAD" | "AUD" | "NZD" | "SGD" | "HKD" | "MXN" => Some("$"),
        "EUR" => Some("€"),
        "GBP" => Some("£"),
        "JPY" | "CNY" => Some("¥"),
        "INR" => Some("₹"),
        "KRW" => Some("₩"),
        _ => None,
    }
}

pub fn is_symbol(letter: char) -> bool {
    matches!(letter, '$' | '£' | '¥' | '฿' | '\u{20a0}'..='\u{20c0}')
}

/// Whether it is like "€", "US$", "CHF", "$USD" or "kr.".
pub(crate) fn is_mark(mark: &str) -> bool {
    let letters = mark.replacen(is_symbol, "", 1);
    let is_of_a_dollar = mark.ends_with('$') && letters.len() <= 2 && letters.bytes().all(|it| it.is_ascii_uppercase());
    letters.is_empty() || is_of_a_dollar || is_known(&letters.to_uppercase()) || is_abbreviation(mark)
}

/// Whether an amount with this mark may be in that currency.
pub fn may_mark(mark: &str, code: &str) -> bool {
    let letters = mark.replacen(is_symbol, "", 1).to_uppercase();
    match symbol(code) {
        _ if is_known(&letters) => letters == code,
        Some(symbol) => mark.is_empty() || mark.contains(symbol),
        None => true,
    }
}

fn is_abbreviation(mark: &str) -> bool {
    ABBREVIATIONS.contains(&mark.trim_end_matches('.').to_lowercase().as_str())
}

fn is_known(code: &str) -> bool {
    symbol(code).is_some() || decimal_places(code) != 2 || COMMON.contains(&code)
}

/// A plain decimal as a webhook has it: "10.5" is "10.50" in euros, and "23600.0" is "23600" in yen. Only zeros go.
pub fn amount(decimal: &str, code: &str) -> String {
    let (whole, decimals) = decimal.split_once('.').unwrap_or((decimal, ""));
    match format!("{:0<1$}", decimals.trim_end_matches('0'), decimal_places(code)) {
        decimals if decimals.is_empty() => whole.to_owned(),
        decimals => format!("{whole}.{decimals}"),
    }
}
