//! `==`, `<` and `contains`.

use std::cmp::Ordering;

use reprise_model::spelling::{could_be_a_code, is_digits};

use super::{Datum, Number};
use crate::dates::parse_date;
use crate::error::{Result, fail, unclear};
use crate::limits::check_data_depth;

/// Stops at the first that is true or an error.
fn any(mut tests: impl Iterator<Item = Result<bool>>) -> Result<bool> {
    tests.find(|test| !matches!(test, Ok(false))).unwrap_or(Ok(false))
}

/// Dates that start with their year are in order as they stand, each in its own time zone.
fn order_of_texts(left: &str, right: &str) -> Result<Ordering> {
    let starts_with_year = |text: &str| text.get(..4).is_some_and(is_digits);
    if starts_with_year(left) && starts_with_year(right) {
        return Ok(left.cmp(right));
    }
    match (parse_date(left), parse_date(right)) {
        (Ok(Some(left)), Ok(Some(right))) => Ok(left.cmp(&right)),
        (Ok(Some(_)), Err(doubt)) | (Err(doubt), Ok(Some(_))) => Err(unclear(doubt)),
        _ => Ok(left.cmp(right)),
    }
}

impl Datum<'_> {
    /// The amount in text such as "404.95", which is how webhooks carry money, or "$5". Bare digits and codes are none.
    pub fn amount_in_text(&self) -> Result<Option<Number>> {
        match self {
            Self::Text(text) if could_be_a_code(text) => Ok(None),
            Self::Text(text) if !matches!(Number::parse(text), Some(Number::Whole(_))) => Number::spelled(text),
            _ => Ok(None),
        }
    }

    pub fn equals(&self, other: &Self) -> Result<bool> {
        self.equals_at(other, 0)
    }

    fn equals_at(&self, other: &Self, depth: usize) -> Result<bool> {
        check_data_depth(depth)?;
        let differ = |left: Self, right: Self| Ok(!left.equals_at(&right, depth + 1)?);
        Ok(match (self, other) {
            (Self::Empty | Self::Blank, Self::Empty | Self::Blank) => false,
            (Self::Empty, value) | (value, Self::Empty) => value.is_empty(),
            (Self::Blank, value) | (value, Self::Blank) => value.is_blank(),
            (Self::Nil, Self::Nil) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Text(left), Self::Text(right)) => **left == **right,
            (Self::Number(left), Self::Number(right)) => left.compare(*right).is_eq(),
            (Self::Number(number), text) | (text, Self::Number(number)) => {
                text.amount_in_text()?.is_some_and(|amount| amount.compare(*number).is_eq())
            }
            (Self::List(left), Self::List(right)) => {
                left.len() == right.len() && !any(left.iter().zip(right.iter()).map(|(one, two)| differ(one, two)))?
            }
            (Self::Object(left), Self::Object(right)) => {
                let differs = |(key, one)| right.get(key).map_or(Ok(true), |two| differ(one, two));
                left.len() == right.len() && !any(left.entries().map(differs))?
            }
            _ => false,
        })
    }

    /// `None` when neither comes first, as with a blank value.
    pub fn order(&self, other: &Self) -> Result<Option<Ordering>> {
        if let (Some(left), Some(right)) = (self.spelled_number().transpose(), other.spelled_number().transpose()) {
            return Ok(Some(left?.compare(right?)));
        }
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => order_of_texts(left, right).map(Some),
            (Self::Text(_), Self::Number(_)) | (Self::Number(_), Self::Text(_)) => {
                fail("A number cannot be compared with text that is not a number")
            }
            _ => Ok(None),
        }
    }

    pub fn contains(&self, part: &Self) -> Result<bool> {
        match self {
            _ if !part.is_truthy() => Ok(false),
            Self::Text(text) => Ok(text.contains(&*part.text()?)),
            Self::Object(object) => Ok(object.get(&part.text()?).is_some()),
            Self::List(list) => any(list.iter().map(|item| item.equals(part))),
            _ => Ok(false),
        }
    }
}
