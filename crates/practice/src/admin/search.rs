//! The `query` argument of a list: terms such as `tag:vip -status:cancelled`, all of which must hold.

use super::records::{Records, items, text};
use crate::prelude::*;

const FILTERS: [&str; 10] =
    ["id", "name", "title", "email", "sku", "tag", "status", "financial_status", "created_at", "updated_at"];

/// A customer's `updated_at` is matched by the whole day.
const DAY_PLACES: usize = 10;

pub(super) struct Term {
    is_negated: bool,
    /// Empty for a bare word.
    filter: String,
    value: String,
}

pub(super) fn read(query: &str) -> Result<Vec<Term>, String> {
    let term = |word: String| {
        let plain = word.strip_prefix('-').unwrap_or(&word);
        let (filter, value) = plain.split_once(':').unwrap_or(("", plain));
        if matches!(plain, "OR" | "NOT") || !(filter.is_empty() || FILTERS.contains(&filter)) {
            return Err(format!("The practice shop cannot search for “{word}”. It knows {}.", FILTERS.join(", ")));
        }
        Ok(Term { is_negated: plain != word, filter: filter.to_owned(), value: value.to_lowercase() })
    };
    words(query).into_iter().filter(|word| !word.is_empty() && word != "AND").map(term).collect()
}

/// Splits at the spaces that are outside quotation marks.
fn words(query: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut letters = query.chars();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\\', _) => word.extend(letters.next()),
            ('"' | '\'', None) => quote = Some(letter),
            (_, Some(open)) if open == letter => quote = None,
            (' ', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(letter),
        }
    }
    words.push(word);
    words
}

impl Term {
    pub(super) fn matches(&self, records: &Records, record: &Value) -> bool {
        let is = |value: &Value| {
            text(value).trim_start_matches('#').eq_ignore_ascii_case(self.value.trim_start_matches('#'))
        };
        let holds = |field: &str| text(&record[field]).to_lowercase().contains(&self.value);
        let found = match self.filter.as_str() {
            "" => ["name", "title", "email", "sku"].into_iter().any(holds),
            "id" => text(&record["id"]).rsplit('/').next() == Some(&self.value),
            "title" => holds("title"),
            "tag" => items(&record["tags"]).iter().any(is),
            "sku" => {
                let mut parts = records.each(&record["variants"]).chain(records.each(&record["lineItems"]));
                // It also finds those that merely begin so.
                let resembles = |part: &Value| text(&part["sku"]).to_lowercase().starts_with(&self.value);
                resembles(record) || parts.any(resembles)
            }
            "status" => self.value.split(',').any(|it| it == "any" || it.eq_ignore_ascii_case(text(&status(record)))),
            "financial_status" => is(&record["displayFinancialStatus"]),
            "created_at" => self.admits_time(&record["createdAt"], usize::MAX),
            "updated_at" if text(&record["id"]).contains("/Customer/") => {
                self.admits_time(&record["updatedAt"], DAY_PLACES)
            }
            "updated_at" => self.admits_time(&record["updatedAt"], usize::MAX),
            field => is(&record[field]),
        };
        found != self.is_negated
    }

    /// Times are in UTC, and so compare as text, to as many places as the term has.
    fn admits_time(&self, time: &Value, most_places: usize) -> bool {
        let wanted = self.value.trim_start_matches(['<', '>', '=']);
        let sign = &self.value[..self.value.len() - wanted.len()];
        let wanted = wanted.get(..most_places).unwrap_or(wanted);
        let time: String = text(time).to_lowercase().chars().take(wanted.len()).collect();
        match time.as_str().cmp(wanted) {
            std::cmp::Ordering::Less => sign.contains('<'),
            std::cmp::Ordering::Equal => sign.is_empty() || sign.contains('='),
            std::cmp::Ordering::Greater => sign.contains('>'),
        }
    }
}

fn status(record: &Value) -> Value {
    match record["closed"].as_bool() {
        None => record["status"].clone(),
        Some(_) if !record["cancelledAt"].is_null() => "cancelled".into(),
        Some(closed) => if closed { "closed" } else { "open" }.into(),
    }
}
