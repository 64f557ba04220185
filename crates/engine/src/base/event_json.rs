//! Reading an event's JSON: whole, or only its plain values, which takes a fraction of the time and no memory.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::prelude::*;

pub(crate) fn parse(body: &[u8]) -> Result<Value> {
    serde_json::from_str(text(body)?).map_err(invalid)
}

/// Checks all of it, and keeps the plain values of its outermost fields.
pub(crate) fn heading(body: &[u8]) -> Result<Value> {
    let mut fields = Map::new();
    let keep = |field: &str, value| drop(fields.insert(field.to_owned(), value));
    skim(body, |_, depth| depth == 1, keep).map(|()| fields.into())
}

/// Hands over each plain value whose field and depth are wanted. The items of a list go by the list's field.
pub(crate) fn skim(body: &[u8], wants: impl Fn(&str, u32) -> bool, mut take: impl FnMut(&str, Value)) -> Result<()> {
    let mut reader = serde_json::Deserializer::from_str(text(body)?);
    Skim { field: "", depth: 0, wants: &wants, take: &mut take }
        .deserialize(&mut reader)
        .and_then(|()| reader.end())
        .map_err(invalid)
}

fn text(body: &[u8]) -> Result<&str> {
    str::from_utf8(body).map_err(invalid)
}

pub(crate) fn invalid(error: impl ToString) -> Error {
    Error::Invalid(match error.to_string() {
        cause if cause.starts_with("recursion limit") => "The event's nesting reaches the limit of 128.".to_owned(),
        cause => format!("The event is not valid JSON: {cause}."),
    })
}

struct Skim<'a> {
    field: &'a str,
    depth: u32,
    wants: &'a dyn Fn(&str, u32) -> bool,
    take: &'a mut dyn FnMut(&str, Value),
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl Skim<'_> {
    fn within<'b>(&'b mut self, field: &'b str) -> Skim<'b> {
        Skim { field, depth: self.depth + 1, wants: self.wants, take: self.take }
    }

    fn offer<E>(self, value: impl Into<Value>) -> Result<(), E> {
        if (self.wants)(self.field, self.depth) {
            (self.take)(self.field, value.into());
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Skim<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! offer {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<(), E> {
            self.offer(value)
        }
    )*};
}

impl<'de> Visitor<'de> for Skim<'_> {
    type Value = ();

    offer!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let field = self.field;
        while items.next_element_seed(self.within(field))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some(Name(name)) = fields.next_key()? {
            fields.next_value_seed(self.within(&name))?;
        }
        Ok(())
    }
}
