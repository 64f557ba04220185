//! Filters that reshape text.

use super::*;
use crate::value::List;

pub(super) const FILTERS: &[Filter] = &[
    Filter("append", 1..=1, |call| Ok([call.text()?, call.text_argument(0)?].concat().into())),
    Filter("capitalize", 0..=0, capitalize),
    Filter("default", 0..=1, default),
    Filter("downcase", 0..=0, |call| Ok(call.text()?.to_lowercase().into())),
    Filter("handle", 0..=0, handleize),
    Filter("handleize", 0..=0, handleize),
    Filter("lstrip", 0..=0, |call| Ok(call.text()?.trim_start().into())),
    Filter("pluralize", 2..=2, pluralize),
    Filter("prepend", 1..=1, |call| Ok([call.text_argument(0)?, call.text()?].concat().into())),
    Filter("remove", 1..=1, replace),
    Filter("remove_first", 1..=1, replace_first),
    Filter("remove_last", 1..=1, replace_last),
    Filter("replace", 1..=2, replace),
    Filter("replace_first", 1..=2, replace_first),
    Filter("replace_last", 2..=2, replace_last),
    Filter("rstrip", 0..=0, |call| Ok(call.text()?.trim_end().into())),
    Filter("split", 1..=1, split),
    Filter("strip", 0..=0, |call| Ok(call.text()?.trim().into())),
    Filter("strip_html", 0..=0, strip_html),
    Filter("strip_newlines", 0..=0, |call| Ok(call.text()?.replace(['\r', '\n'], "").into())),
    Filter("truncate", 0..=2, truncate),
    Filter("truncatewords", 0..=2, truncate_words),
    Filter("upcase", 0..=0, |call| Ok(call.text()?.to_uppercase().into())),
];

fn default<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let is_missing = if call.allow_false { call.input.is_nil() } else { !call.input.is_truthy() };
    if is_missing || call.input.is_empty() {
        return Ok(call.arguments.first().cloned().unwrap_or_else(|| "".into()));
    }
    Ok(call.input.clone())
}

fn capitalize(call: &Call) -> Made {
    let text = call.text()?;
    let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
    Ok((first.to_uppercase() + &rest.to_lowercase()).into())
}

fn handleize(call: &Call) -> Made {
    let text = call.text()?.to_lowercase().replace(['\'', '"'], "");
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    Ok(words.join("-").into())
}

fn pluralize<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let is_one = call.input.number()?.compare(Number::Whole(1)).is_eq();
    Ok(call.argument(usize::from(!is_one)))
}

fn replace(call: &Call) -> Made {
    let (text, old, new) = (call.text()?, call.text_argument(0)?, call.text_argument(1)?);
    check_size(text.matches(&*old).count().saturating_mul(new.len()))?;
    Ok(text.replace(&*old, &new).into())
}

fn replace_first(call: &Call) -> Made {
    Ok(call.text()?.replacen(&*call.text_argument(0)?, &call.text_argument(1)?, 1).into())
}

fn replace_last(call: &Call) -> Made {
    let text = call.text()?;
    Ok(match text.rsplit_once(&*call.text_argument(0)?) {
        Some((before, after)) => [before, &call.text_argument(1)?, after].concat().into(),
        None => (*text).into(),
    })
}

/// As on Shopify, a space splits at any whitespace, and empty parts at the end are dropped.
fn split(call: &Call) -> Made {
    let (text, separator) = (call.text()?, call.text_argument(0)?);
    let list = match &*separator {
        "" => List::collect(text.chars().map(|c| c.to_string().into())),
        " " => List::collect(text.split_ascii_whitespace().map(Datum::from)),
        separator => {
            let last_filled = text.split(separator).enumerate().filter(|(_, part)| !part.is_empty()).last();
            List::collect(text.split(separator).take(last_filled.map_or(0, |(index, _)| index + 1)).map(Datum::from))
        }
    };
    list.map(Datum::List)
}

/// Scripts, styles and comments go with all that is in them. What is never closed stays.
fn strip_html(call: &Call) -> Made {
    let mut text = call.text()?.into_owned();
    for (opening, closing) in [("<script", "</script>"), ("<style", "</style>"), ("<!--", "-->"), ("<", ">")] {
        let (mut kept, mut rest) = (String::new(), &*text);
        while let Some((before, inside)) = split_in_any_case(rest, opening)
            && let Some((_, after)) = split_in_any_case(inside, closing)
        {
            kept.push_str(before);
            rest = after;
        }
        text = kept + rest;
    }
    Ok(text.into())
}

/// `mark` is ASCII, and does not start with a letter.
fn split_in_any_case<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    text.match_indices(mark.chars().next()?).find_map(|(at, _)| {
        let (found, after) = text[at..].split_at_checked(mark.len())?;
        found.eq_ignore_ascii_case(mark).then_some((&text[..at], after))
    })
}

fn length_argument(call: &Call, default: i128) -> Result<usize> {
    Ok(call.whole_argument_or(0, default)?.max(0).try_into().unwrap_or(usize::MAX))
}

fn truncate(call: &Call) -> Made {
    let (text, length, ending) = (call.text()?, length_argument(call, 50)?, call.text_argument_or(1, "...")?);
    if text.chars().nth(length).is_none() {
        return Ok((*text).into());
    }
    let kept = text.chars().take(length.saturating_sub(ending.chars().count()));
    Ok(kept.chain(ending.chars()).collect::<String>().into())
}

fn truncate_words(call: &Call) -> Made {
    let (text, length) = (call.text()?, length_argument(call, 15)?.max(1));
    let mut words = text.split_ascii_whitespace();
    let kept: Vec<_> = words.by_ref().take(length).collect();
    Ok(match words.next() {
        Some(_) => (kept.join(" ") + &call.text_argument_or(1, "...")?).into(),
        None => (*text).into(),
    })
}
