//! A source and its parsed form: what templates and scripts have in common.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, Visitor};
use serde_json::Value;

use crate::error::Result;
use crate::runtime::{Rendering, state};
use crate::syntax::{self, Compiled, Outline};
use crate::{Escape, Scope, ScriptHost, TemplateError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Template,
    Script,
}

#[derive(Clone, Default)]
pub struct Program {
    source: Arc<str>,
    /// Absent when the source holds no Liquid.
    compiled: Option<Arc<Compiled>>,
}

impl Program {
    pub fn compile(source: &str, dialect: Dialect) -> Result<Self, TemplateError> {
        let has_liquid = source.contains("{{") || source.contains("{%");
        let compiled = has_liquid.then(|| syntax::compile(source, dialect)).transpose()?;
        Ok(Self { source: source.into(), compiled: compiled.map(Arc::new) })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn is_literal(&self) -> bool {
        self.compiled.is_none()
    }

    pub fn is_one_value(&self) -> bool {
        self.compiled.as_ref().is_some_and(|compiled| compiled.only_output.is_some())
    }

    pub fn outline(&self) -> &Outline {
        static NOTHING: Outline = Outline::new();
        self.compiled.as_ref().map_or(&NOTHING, |compiled| &compiled.outline)
    }

    pub fn render(
        &self,
        scope: &Scope,
        escape: Option<Escape>,
        host: Option<Arc<dyn ScriptHost>>,
    ) -> Result<String, TemplateError> {
        let Some(compiled) = &self.compiled else {
            return Ok(self.source.to_string());
        };
        let rendering = Rendering::new(scope, &compiled.outline, escape, host);
        let text = compiled.body.run(&rendering).and_then(|()| state(&rendering).output.finish());
        self.placed(text, &rendering)
    }

    pub fn has_blank_part(&self, scope: &Scope) -> bool {
        let Some(compiled) = &self.compiled else { return false };
        let rendering = Rendering::new(scope, &compiled.outline, None, None);
        compiled.body.run(&rendering).ok();
        let (state, provides_for_null) =
            (state(&rendering), ["default", "{%"].iter().any(|it| self.source.contains(it)));
        state.output.has_blank_value || (state.has_read_null.get() && !provides_for_null)
    }

    pub fn value(&self, scope: &Scope) -> Result<Value, TemplateError> {
        let Some(expression) = self.compiled.as_ref().and_then(|compiled| compiled.only_output.as_ref()) else {
            return self.render(scope, None, None).map(Value::String);
        };
        let outline = Arc::default();
        let rendering = Rendering::new(scope, &outline, None, None);
        let value = expression.evaluate(&rendering).and_then(|datum| datum.to_json());
        self.placed(value, &rendering)
    }

    fn placed<T>(&self, result: Result<T>, rendering: &Rendering) -> Result<T, TemplateError> {
        result.map_err(|error| TemplateError::at(&error, &self.source, state(rendering).offset))
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Program {}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

/// Reads a string, or a number or boolean as its text.
pub struct SourceVisitor;

impl Visitor<'_> for SourceVisitor {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text")
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<String, E> {
        Ok(value.to_owned())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<String, E> {
        Ok(crate::text_of(&value.into()))
    }
}

/// Makes a type that has `parse` and `source` a string in JSON and in schemas.
macro_rules! written_as_source {
    ($name:ident, $description:literal) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.source())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let source = deserializer.deserialize_any(crate::program::SourceVisitor)?;
                Self::parse(&source).map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "description": $description })
            }
        }
    };
}

pub(crate) use written_as_source;
