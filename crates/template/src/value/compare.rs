//! `==`, `<` and `contains`.

use std::cmp::Ordering;

use super::{Datum, Number};
use crate::error::{Result, fail};
use crate::limits::check_data_depth;

/// Stops at the first that is true or an error.
fn any(mut tests: impl Iterator<Item = Result<bool>>) -> Result<bool> {
    tests.find(|test| !matches!(test, Ok(false))).unwrap_or(Ok(false))
}

impl Datum {
    /// The amount in text such as "404.95", which is how webhooks carry money.
    pub fn amount_in_text(&self) -> Option<Number> {
        let Self::Text(text) = self else { return None };
        Number::spelled(text).ok()?.filter(|number| matches!(number, Number::Fraction(_)))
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
                text.amount_in_text().is_some_and(|amount| amount.compare(*number).is_eq())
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
            (Self::Text(left), Self::Text(right)) => Ok(Some((**left).cmp(right))),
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
