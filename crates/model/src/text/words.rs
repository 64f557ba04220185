//! Numbers and durations as they read in a sentence.

use crate::prelude::*;

/// "1 try", "4 tries".
pub fn count(number: impl TryInto<u64>, one: &str, many: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {one}"),
        number => format!("{number} {many}"),
    }
}

/// Seconds without needless decimals: "2", "0.05".
pub fn seconds(duration: Duration) -> String {
    ((duration.as_secs_f64() * 100.0).round() / 100.0).to_string()
}

/// "14 s", "5 min", "1.5 h", "2 days".
pub fn duration(duration: Duration) -> String {
    let in_units_of = |unit: f64| (duration.as_secs_f64() / unit * 10.0).round() / 10.0;
    match duration.as_secs() {
        0..120 => format!("{} s", seconds(duration)),
        120..3_600 => format!("{} min", in_units_of(60.0)),
        3_600..172_800 => format!("{} h", in_units_of(3_600.0)),
        _ => format!("{} days", in_units_of(86_400.0)),
    }
}

/// With nothing rounded away: "2 hours", "1 hour and 30 minutes".
pub fn exact_duration(duration: Duration) -> String {
    let whole = duration.as_secs();
    let large = [
        (whole / 86_400, "day", "days"),
        (whole / 3_600 % 24, "hour", "hours"),
        (whole / 60 % 60, "minute", "minutes"),
    ];
    let mut parts: Vec<_> =
        large.iter().filter(|(number, ..)| *number > 0).map(|(number, one, many)| count(*number, one, many)).collect();
    let rest = Duration::new(whole % 60, duration.subsec_nanos());
    if !rest.is_zero() || parts.is_empty() {
        parts.push(format!(
            "{} {}",
            rest.as_secs_f64(),
            if rest == Duration::from_secs(1) { "second" } else { "seconds" }
        ));
    }
    list(&parts)
}

/// "1 byte", "2.5 kB", "10 MB", in steps of 1,024.
pub fn size(bytes: u64) -> String {
    match [(30, "GB"), (20, "MB"), (10, "kB")].into_iter().find(|(bits, _)| bytes >> bits > 0) {
        Some((bits, unit)) => format!("{} {unit}", (bytes as f64 / (1u64 << bits) as f64 * 10.0).round() / 10.0),
        None => count(bytes, "byte", "bytes"),
    }
}

/// "a", "a and b", "a, b and c".
pub fn list(parts: &[String]) -> String {
    match parts {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// The text, cut to at most `bytes` and marked where it was cut.
pub fn shorten(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}

pub fn capitalized(text: &str) -> String {
    let mut text = text.to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

/// The text with a full stop at its end, unless it is already closed.
pub fn sentence(text: &str) -> String {
    let text = text.trim_end();
    if text.ends_with(['.', '!', '?', '…']) { text.to_owned() } else { format!("{text}.") }
}
