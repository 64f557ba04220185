//! The values that templates work on.
//!
//! The library's own values are copies that lose key order and any id above `i64`. These point into
//! the scope's JSON instead, so reading a large event costs nothing and changes nothing.

mod collections;
mod compare;
mod node;
mod number;

use std::borrow::Cow;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

pub use collections::{List, Object};
use node::Node;
pub use node::weight_of;
pub use number::{Number, Operation};

use crate::error::Result;
use crate::limits::{check_data_depth, check_items};

#[derive(Clone, Default)]
pub enum Datum {
    #[default]
    Nil,
    /// The word `empty`.
    Empty,
    /// The word `blank`.
    Blank,
    Bool(bool),
    Number(Number),
    Text(Text),
    List(List),
    Object(Object),
}

#[derive(Clone)]
pub enum Text {
    Stored(Node),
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

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Stored(node) => node.get().as_str().unwrap_or_default(),
            Self::Made(text, _) => text,
        }
    }
}

impl Datum {
    pub fn shared(value: impl Into<Arc<Value>>) -> Self {
        Node::root(value.into()).into()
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
    pub fn member(&self, key: &Self) -> Option<Self> {
        let stored = match (self, key) {
            (Self::Object(object), Self::Text(name)) => object.get(name),
            (Self::Object(object), Self::Number(id)) => object.get(&id.to_string()),
            (Self::List(list), Self::Number(Number::Whole(index))) => {
                let from_start = if *index < 0 { index + list.len() as i128 } else { *index };
                list.get(from_start.try_into().ok()?)
            }
            _ => None,
        };
        stored.or_else(|| match key {
            Self::Text(name) if &**name == "size" => self.size().map(Self::from),
            Self::Text(name) if &**name == "first" => self.first(),
            Self::Text(name) if &**name == "last" => self.last(),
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
            Self::List(List::Stored(node)) | Self::Object(Object::Stored(node)) => node.copy()?,
            Self::List(list) => list.iter().map(|item| item.to_json()).collect::<Result<_>>()?,
            Self::Object(object) => {
                object.entries().map(|(key, value)| Ok((key, value.to_json()?))).collect::<Result<_>>()?
            }
        })
    }

    /// As the list filters read it: nested lists are opened, nil has no items, and anything else
    /// is the only item.
    pub fn flattened(&self) -> Result<Vec<Self>> {
        fn open(datum: Datum, depth: usize, items: &mut Vec<Datum>) -> Result<()> {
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

impl From<Node> for Datum {
    fn from(node: Node) -> Self {
        match node.get() {
            Value::Null => Self::Nil,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(number.into()),
            Value::String(_) => Self::Text(Text::Stored(node)),
            Value::Array(_) => Self::List(List::Stored(node)),
            Value::Object(_) => Self::Object(Object::Stored(node)),
        }
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::Text(Text::Made(text.into(), None))
    }
}

impl From<String> for Datum {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Number> for Datum {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Datum {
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
