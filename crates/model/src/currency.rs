//! What Reprise knows of currencies, by their ISO 4217 codes.

const WITHOUT_DECIMALS: [&str; 16] =
    ["BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF"];
const IN_THOUSANDTHS: [&str; 7] = ["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"];
/// Others that people write beside an amount.
const COMMON: [&str; 11] = ["AED", "BRL", "CHF", "CZK", "DKK", "HUF", "ILS", "NOK", "PLN", "SEK", "ZAR"];
pub(crate) const SYMBOLS: [char; 6] = ['$', '£', '¥', '₹', '₩', '€'];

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

pub(crate) fn is_known(code: &str) -> bool {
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
