//! JSON whose strings are templates.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::limits::check_size;
use crate::value::weight_of;
use crate::{Scope, Template, TemplateError};

/// Any JSON. Its strings are templates, evaluated by [`Template::value`]; its keys are literal.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct JsonTemplate(Shape);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
enum Shape {
    #[default]
    Null,
    Constant(Value),
    Text(Template),
    List(Vec<JsonTemplate>),
    Object(IndexMap<String, JsonTemplate>),
}

impl JsonTemplate {
    pub fn render(&self, scope: &Scope) -> Result<Value, TemplateError> {
        self.fill(scope, &mut 0).map_err(|(error, mut path)| {
            if path.is_empty() {
                return error;
            }
            path.reverse();
            error.within(format!("in {}", path.join(".")))
        })
    }

    /// `None` unless it is one `{{ … }}` that comes to a list. That list is never copied whole.
    pub fn read_entries<T>(&self, scope: &Scope, read: impl FnOnce(crate::Entries<'_>) -> T) -> Option<T> {
        if let Shape::Text(template) = &self.0 { template.read_entries(scope, read) } else { None }
    }

    /// `None` unless it is a string.
    pub fn as_text(&self) -> Option<&Template> {
        if let Shape::Text(template) = &self.0 { Some(template) } else { None }
    }

    pub fn is_null(&self) -> bool {
        self.0 == Shape::Null
    }

    /// An error comes with the keys that lead to it, innermost first.
    fn fill(&self, scope: &Scope, bytes: &mut usize) -> Result<Value, (TemplateError, Vec<String>)> {
        let mut fill_child = |key: &dyn fmt::Display, child: &Self| {
            child.fill(scope, bytes).map_err(|(error, mut path)| {
                path.push(key.to_string());
                (error, path)
            })
        };
        match &self.0 {
            Shape::Null => Ok(Value::Null),
            Shape::Constant(value) => Ok(value.clone()),
            Shape::List(items) => items.iter().enumerate().map(|(index, item)| fill_child(&index, item)).collect(),
            Shape::Object(fields) => {
                fields.iter().map(|(key, field)| Ok((key.as_str(), fill_child(key, field)?))).collect()
            }
            Shape::Text(template) => {
                let value = template.value(scope).map_err(|error| (error, Vec::new()))?;
                let counted = weight_of(&value).and_then(|weight| {
                    *bytes += weight;
                    check_size(*bytes)
                });
                counted.map(|()| value).map_err(|error| (TemplateError::new(&error), Vec::new()))
            }
        }
    }
}

// Not derived: an untagged enum would hide both the cause and the path of a bad template.
impl<'de> Deserialize<'de> for JsonTemplate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor).map(Self)
    }
}

struct ShapeVisitor;

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Shape, E> {
        Ok(Shape::Constant(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Shape, E> {
        Ok(Shape::Constant(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Shape, E> {
        Ok(Shape::Constant(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Shape, E> {
        Ok(Shape::Constant(value.into()))
    }

    fn visit_str<E: de::Error>(self, source: &str) -> Result<Shape, E> {
        Template::parse(source).map(Shape::Text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Shape, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Shape, A::Error> {
        Deserialize::deserialize(de::value::MapAccessDeserializer::new(fields)).map(Shape::Object)
    }
}

impl JsonSchema for JsonTemplate {
    fn schema_name() -> Cow<'static, str> {
        "JsonTemplate".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "description": "JSON whose strings may hold Liquid" })
    }
}
