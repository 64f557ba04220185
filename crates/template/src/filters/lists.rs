//! Filters that pick from, order and combine lists.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::*;
use crate::value::{List, Operation};

pub(super) const FILTERS: &[Filter] = &[
    Filter("compact", 0..=1, |call| list(keyed(call)?.into_iter().filter(|(key, _)| !key.is_nil()).map(item))),
    Filter("concat", 1..=1, concat),
    Filter("find", 1..=2, |call| find(call, Datum::Nil, |_, item| item)),
    Filter("find_index", 1..=2, |call| find(call, Datum::Nil, |index, _| index.into())),
    Filter("first", 0..=0, |call| Ok(call.input.first().unwrap_or_default())),
    Filter("has", 1..=2, |call| find(call, Datum::Bool(false), |_, _| Datum::Bool(true))),
    Filter("join", 0..=1, join),
    Filter("last", 0..=0, |call| Ok(call.input.last().unwrap_or_default())),
    Filter("map", 1..=1, map),
    Filter("reject", 1..=2, |call| select(call, false)),
    Filter("reverse", 0..=0, |call| list(call.input.flattened()?.into_iter().rev())),
    Filter("size", 0..=0, |call| Ok(call.input.size().unwrap_or(0).into())),
    Filter("slice", 1..=2, slice),
    Filter("sort", 0..=1, sort),
    Filter("sort_natural", 0..=1, sort_natural),
    Filter("sum", 0..=1, sum),
    Filter("uniq", 0..=1, uniq),
    Filter("where", 1..=2, |call| select(call, true)),
];

fn list<'a>(items: impl IntoIterator<Item = Datum<'a>>) -> Result<Datum<'a>> {
    List::collect(items).map(Datum::List)
}

fn item<K>((_, item): (K, Datum<'_>)) -> Datum<'_> {
    item
}

/// The property that the first argument names. As on Shopify, text "has" any part of itself, and
/// nil, true and false give `None`.
fn property<'a>(call: &Call<'a>, item: &Datum<'a>) -> Result<Option<Datum<'a>>> {
    check_time(call.deadline)?;
    let name = call.argument(0);
    let found = match (item, &name) {
        (Datum::Object(object), Datum::Text(name)) => return Ok(Some(object.get(name).unwrap_or_default())),
        (Datum::Object(_), _) => false,
        (Datum::Text(_), _) => item.contains(&name)?,
        (Datum::Number(_), Datum::Number(_)) => item.equals(&name)?,
        (Datum::Number(_), _) => return call.needs("a list of objects, but one item is a number"),
        _ => return Ok(None),
    };
    Ok(Some(if found { name } else { Datum::Nil }))
}

/// Each item after its key: the property that is named, or else the item itself.
fn keyed<'a>(call: &Call<'a>) -> Result<Vec<(Datum<'a>, Datum<'a>)>> {
    let by_property = !call.argument(0).is_nil();
    let with_key = |item: Datum<'a>| {
        let key = if by_property { property(call, &item)?.unwrap_or_default() } else { item.clone() };
        Ok((key, item))
    };
    call.input.flattened()?.into_iter().map(with_key).collect()
}

/// Whether the property equals the second argument or, without one, is truthy.
fn matches(call: &Call, item: &Datum) -> Result<Option<bool>> {
    let Some(value) = property(call, item)? else { return Ok(None) };
    match call.argument(1) {
        Datum::Nil => Ok(Some(value.is_truthy())),
        wanted => value.equals(&wanted).map(Some),
    }
}

fn select<'a>(call: &Call<'a>, wanted: bool) -> Result<Datum<'a>> {
    let mut selected = Vec::new();
    for item in call.input.flattened()? {
        match matches(call, &item)? {
            Some(is_match) if is_match == wanted && !call.argument(0).is_nil() => selected.push(item),
            Some(_) => {}
            None => return Ok(Datum::Nil),
        }
    }
    list(selected)
}

fn find<'a>(call: &Call<'a>, otherwise: Datum<'a>, found: fn(usize, Datum<'a>) -> Datum<'a>) -> Result<Datum<'a>> {
    for (index, item) in call.input.flattened()?.into_iter().enumerate() {
        match matches(call, &item)? {
            Some(true) => return Ok(found(index, item)),
            Some(false) => {}
            None => return Ok(Datum::Nil),
        }
    }
    Ok(otherwise)
}

fn map<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let items = call.input.flattened()?;
    let values = items.iter().map(|item| Ok(property(call, item)?.unwrap_or_default()));
    list(values.collect::<Result<Vec<_>>>()?)
}

fn concat<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let Datum::List(more) = call.argument(0) else { return call.needs("a list to add") };
    list(call.input.flattened()?.into_iter().chain(more.iter()))
}

fn join(call: &Call) -> Made {
    let separator = call.text_argument_or(0, " ")?;
    let mut joined = String::new();
    for (index, item) in call.input.flattened()?.iter().enumerate() {
        joined.extend([if index == 0 { "" } else { &separator }, &item.text()?]);
        check_size(joined.len())?;
    }
    Ok(joined.into())
}

fn slice<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let start = call.whole_argument_or(0, 0)?;
    let length = if call.argument(1).is_nil() { 1 } else { call.whole_argument_or(1, 1)? };
    let span = |size: usize| {
        let size = size as i128;
        let start = if start < 0 { start + size } else { start };
        if (0..size).contains(&start) { start as usize..(start + length.max(0)).min(size) as usize } else { 0..0 }
    };
    if let Datum::List(items) = &call.input {
        return list(span(items.len()).filter_map(|index| items.get(index)));
    }
    let text = call.text()?;
    let span = span(text.chars().count());
    Ok(text.chars().skip(span.start).take(span.len()).collect::<String>().into())
}

/// Sorts by `read` of each key, with items whose key is nil last. `None` if a key cannot be read.
fn sorted<'a, K>(
    items: &[(Datum<'a>, Datum<'a>)],
    read: impl Fn(&Datum) -> Option<K>,
    compare: impl Fn(&K, &K) -> Ordering,
) -> Option<Vec<Datum<'a>>> {
    let (missing, present): (Vec<_>, Vec<_>) = items.iter().partition(|(key, _)| key.is_nil());
    let mut present = present.into_iter().map(|(key, item)| Some((read(key)?, item))).collect::<Option<Vec<_>>>()?;
    present.sort_by(|(left, _), (right, _)| compare(left, right));
    let present = present.into_iter().map(|(_, item)| item);
    Some(present.chain(missing.into_iter().map(|(_, item)| item)).cloned().collect())
}

fn sort<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let items = keyed(call)?;
    // Bare digits alone sort as text, as on Shopify.
    let has_amounts = items.iter().any(|(key, _)| matches!(key.amount_in_text(), Ok(Some(_))));
    let number = |key: &Datum| key.spelled_number().ok()?.filter(|_| has_amounts || matches!(key, Datum::Number(_)));
    let text = |key: &Datum| if let Datum::Text(text) = key { Some(text.to_string()) } else { None };
    match sorted(&items, number, |left, right| left.compare(*right)).or_else(|| sorted(&items, text, String::cmp)) {
        Some(sorted) => list(sorted),
        None if items.len() == 1 => list(items.into_iter().map(item)),
        None => call.needs("values that are all numbers or all text"),
    }
}

fn sort_natural<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let folded = |key: &Datum| Some(key.text().ok()?.to_lowercase());
    sorted(&keyed(call)?, folded, String::cmp).map_or_else(|| call.needs("values that can be read as text"), list)
}

fn sum(call: &Call) -> Made {
    let mut total = Number::Whole(0);
    for (key, _) in keyed(call)? {
        for value in key.flattened()? {
            total = total.apply(Operation::Add, value.number()?)?;
        }
    }
    Ok(total.into())
}

fn uniq<'a>(call: &Call<'a>) -> Result<Datum<'a>> {
    let mut seen = HashSet::new();
    let mut unique = Vec::new();
    for (key, item) in keyed(call)? {
        if seen.insert(key.to_json()?) {
            unique.push(item);
        }
    }
    list(unique)
}
