//! A source and its parsed form: what templates and scripts have in common.

use std::fmt;
use std::sync::Arc;

use serde::de::{self, Visitor};
use serde_json::Value;

use crate::error::{Result, problem};
use crate::limits::{MB, SOURCE_BYTES};
use crate::render::Rendering;
use crate::syntax::tree::{Expression, Kind, Node, Tree};
use crate::syntax::{self, Dialect};
use crate::{Escape, Scope, ScriptHost, TemplateError};

#[derive(Clone, Default)]
pub struct Program {
    source: Arc<str>,
    /// Absent when the source holds no Liquid.
    tree: Option<Arc<Tree>>,
}

impl Program {
    pub fn compile(source: &str, dialect: Dialect) -> Result<Self, TemplateError> {
        if !source.contains("{{") && !source.contains("{%") {
            return Ok(Self { source: source.into(), tree: None });
        }
        if source.len() > SOURCE_BYTES {
            let cause = format!("The Liquid is longer than the limit of {} MB", SOURCE_BYTES / MB);
            return Err(TemplateError::new(&problem(cause)));
        }
        match syntax::parse(source, dialect) {
            Tree { mistake: Some(mistake), .. } => Err(mistake),
            tree => Ok(Self { source: source.into(), tree: Some(Arc::new(tree)) }),
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_deref()
    }

    /// Present when the source is exactly one `{{ … }}`.
    pub fn only_output(&self) -> Option<&Expression> {
        let [Node { kind: Kind::Output(value), .. }] = &self.tree()?.nodes[..] else { return None };
        value.as_ref().filter(|_| self.source.starts_with("{{") && self.source.ends_with("}}"))
    }

    pub fn render(
        &self,
        scope: &Scope,
        escape: Option<Escape>,
        host: Option<&dyn ScriptHost>,
    ) -> Result<String, TemplateError> {
        let Some(tree) = self.tree() else { return Ok(self.source.to_string()) };
        let mut rendering = Rendering::new(&self.source, tree, scope, escape, host);
        let text = rendering.run(&tree.nodes).and_then(|_| rendering.output.finish());
        text.map_err(|problem| TemplateError::at(&problem, &self.source, rendering.offset))
    }

    pub fn has_blank_part(&self, scope: &Scope) -> bool {
        let Some(tree) = self.tree() else { return false };
        let mut rendering = Rendering::new(&self.source, tree, scope, None, None);
        rendering.run(&tree.nodes).ok();
        let provides_for_null = ["default", "{%"].iter().any(|it| self.source.contains(it));
        rendering.output.has_blank_value || (rendering.has_read_null && !provides_for_null)
    }

    pub fn value(&self, scope: &Scope) -> Result<Value, TemplateError> {
        let Some((tree, expression)) = self.tree().zip(self.only_output()) else {
            return self.render(scope, None, None).map(Value::String);
        };
        let value = Rendering::new(&self.source, tree, scope, None, None).evaluate(expression);
        value.and_then(|datum| datum.to_json()).map_err(|problem| TemplateError::at(&problem, &self.source, 0))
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
