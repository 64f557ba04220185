//! The values that templates work on.
//!
//! They borrow from the scope's JSON and from the source, so reading a large event copies nothing,
//! and keeps its key order and every digit of its ids.

mod collections;
mod compare;
mod number;
mod stored;

use std::borrow::Cow;
use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value;

pub use collections::{List, Names, Object};
pub use number::{Number, Operation};
use stored::Stored;
pub use stored::weight_of;

use crate::error::Result;
use crate::limits::{check_data_depth, check_items};

#[derive(Clone, Default)]
pub enum Datum<'a> {
    #[default]
    Nil,
    /// The word `empty`.
    Empty,
    /// The word `blank`.
    Blank,
    Bool(bool),
    Number(Number),
    Text(Text<'a>),
    List(List<'a>),
    Object(Object<'a>),
}

#[derive(Clone)]
pub enum Text<'a> {
    Borrowed(&'a str),
    Stored(Stored<'a>),
    Made(Rc<str>, Option<Encoding>),
}

/// What the filter that made a text did to it, so that output does not do it again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    EscapedHtml,
    TrustedHtml,
    /// Plain text, but for a `<br />` before each line break.
    LineBreaks,
    Json,
    Percent,
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Stored(json) => json.get().as_str().unwrap_or_default(),
            Self::Made(text, _) => text,
        }
    }
}

impl<'a> Datum<'a> {
    pub fn borrowed(text: &'a str) -> Self {
        Self::Text(Text::Borrowed(text))
    }

    pub fn stored(value: &'a Value) -> Self {
        Stored::Borrowed(value).into()
    }

    pub fn owned(value: Value) -> Self {
        Stored::Owned { root: value.into(), path: Rc::default() }.into()
    }

    pub fn encoded(text: &str, encoding: Encoding) -> Self {
        Self::Text(Text::Made(text.into(), Some(encoding)))
    }

    pub fn encoding(&self) -> Option<Encoding> {
        match self {
            Self::Text(Text::Made(_, encoding)) => *encoding,
            _ => None,
        }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    pub fn is_truthy(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Empty | Self::Blank => true,
            Self::Text(text) => text.is_empty(),
            _ => self.size() == Some(0),
        }
    }

    pub fn is_blank(&self) -> bool {
        match self {
            Self::Text(text) => text.trim_start().is_empty(),
            _ => !self.is_truthy() || self.is_empty(),
        }
    }

    /// How messages speak of it. They never quote it, as it may be a secret.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nil | Self::Empty | Self::Blank => "a blank value",
            Self::Bool(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Object(_) => "an object",
        }
    }

    pub fn size(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.chars().count()),
            Self::List(list) => Some(list.len()),
            Self::Object(object) => Some(object.len()),
            _ => None,
        }
    }

    pub fn first(&self) -> Option<Self> {
        match self {
            Self::Text(text) => text.chars().next().map(|c| c.to_string().into()),
            Self::List(list) => list.get(0),
            Self::Object(object) => object.pairs().next(),
            _ => None,
        }
    }

    pub fn last(&self) -> Option<Self> {
        match self {
            Self::Text(text) => text.chars().next_back().map(|c| c.to_string().into()),
            Self::List(list) => list.get(list.len().checked_sub(1)?),
            _ => None,
        }
    }

    /// `self.key` or `self[key]`.
    pub fn member(&self, key: &Datum) -> Option<Self> {
        let stored = match (self, key) {
            (Self::Object(object), Datum::Text(name)) => object.get(name),
            (Self::Object(object), Datum::Number(id)) => object.get(&id.to_string()),
            (Self::List(list), Datum::Number(Number::Whole(index))) => {
                let from_start = if *index < 0 { index + list.len() as i128 } else { *index };
                list.get(from_start.try_into().ok()?)
            }
            _ => None,
        };
        stored.or_else(|| match key {
            Datum::Text(name) if &**name == "size" => self.size().map(Self::from),
            Datum::Text(name) if &**name == "first" => self.first(),
            Datum::Text(name) if &**name == "last" => self.last(),
            _ => None,
        })
    }

    /// As `{{ }}` prints it.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        match self {
            Self::Text(text) => Ok(Cow::Borrowed(text)),
            _ => Ok(Cow::Owned(text_of(&self.to_json()?))),
        }
    }

    /// As the maths filters read it: anything that is no number counts as 0.
    pub fn number(&self) -> Result<Number> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Text(text) => Number::leading(text),
            _ => Ok(Number::Whole(0)),
        }
    }

    /// The number that it is or spells.
    pub fn exact_number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => Number::parse(text),
            _ => None,
        }
    }

    /// Likewise, but also as people spell one.
    pub fn spelled_number(&self) -> Result<Option<Number>> {
        match self {
            Self::Text(text) => Number::spelled(text),
            _ => Ok(self.exact_number()),
        }
    }

    /// Roughly its bytes as JSON, never more. Refuses data too deep to walk.
    pub fn weight(&self) -> Result<usize> {
        match self {
            Self::Text(text) => Ok(text.len()),
            Self::List(list) => list.weight(),
            Self::Object(object) => object.weight(),
            _ => Ok(1),
        }
    }

    /// Roughly the memory that keeping it takes, beyond what the scope holds anyway.
    pub fn footprint(&self) -> usize {
        match self {
            Self::Text(Text::Made(text, _)) => text.len(),
            Self::List(List::Made { items, weight }) => weight + 2 * size_of_val(items.as_slice()),
            _ => 0,
        }
    }

    pub fn to_json(&self) -> Result<Value> {
        Ok(match self {
            Self::Nil => Value::Null,
            Self::Empty | Self::Blank => "".into(),
            Self::Bool(value) => (*value).into(),
            Self::Number(number) => number.to_json(),
            Self::Text(text) => (**text).into(),
            Self::List(List::Stored(json)) | Self::Object(Object::Stored(json)) => json.copy()?,
            Self::List(list) => list.iter().map(|item| item.to_json()).collect::<Result<_>>()?,
            Self::Object(object) => {
                object.entries().map(|(key, value)| Ok((key, value.to_json()?))).collect::<Result<_>>()?
            }
        })
    }

    /// As the list filters read it: nested lists are opened, nil has no items, and anything else
    /// is the only item.
    pub fn flattened(&self) -> Result<Vec<Self>> {
        fn open<'a>(datum: Datum<'a>, depth: usize, items: &mut Vec<Datum<'a>>) -> Result<()> {
            check_data_depth(depth)?;
            match datum {
                Datum::List(list) => list.iter().try_for_each(|item| open(item, depth + 1, items)),
                item => {
                    items.push(item);
                    check_items(items.len())
                }
            }
        }
        let mut items = Vec::new();
        if !self.is_nil() {
            open(self.clone(), 0, &mut items)?;
        }
        Ok(items)
    }
}

impl<'a> From<Stored<'a>> for Datum<'a> {
    fn from(json: Stored<'a>) -> Self {
        match json.get() {
            Value::Null => Self::Nil,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.into()),
            Value::String(_) => Self::Text(Text::Stored(json)),
            Value::Array(_) => Self::List(List::Stored(json)),
            Value::Object(_) => Self::Object(Object::Stored(json)),
        }
    }
}

impl From<&str> for Datum<'_> {
    fn from(text: &str) -> Self {
        Self::Text(Text::Made(text.into(), None))
    }
}

impl From<String> for Datum<'_> {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Number> for Datum<'_> {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Datum<'_> {
    fn from(count: usize) -> Self {
        Number::Whole(count as i128).into()
    }
}

/// A value as `{{ }}` prints it: null is blank, a list is its items run together, and an object
/// is JSON.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) => Number::from(number).to_string(),
        Value::Array(items) => items.iter().map(text_of).collect(),
        Value::Bool(_) | Value::Object(_) => value.to_string(),
    }
}
