//! Liquid that can also query the shop and take actions, through whoever runs it.

use std::sync::Arc;

use serde_json::Value;

use crate::program::{Program, written_as_source};
use crate::syntax::Dialect;
use crate::{Scope, TemplateError};

/// Carries out a script's `query` and `action` tags. An error ends the script.
pub trait ScriptHost: Send + Sync {
    fn query(&self, document: &str, variables: Value) -> Result<Value, String>;
    fn action(&self, name: &str, fields: Value) -> Result<Value, String>;
}

/// An `action` tag as it is written.
#[derive(Debug, PartialEq, Eq)]
pub struct ActionTag {
    pub name: String,
    /// The names of the values that it gives.
    pub fields: Vec<String>,
}

/// A template in which `{% query %}` and `{% action %}` are allowed. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script(Program);

written_as_source!(Script, "Liquid that may use the query and action tags");

impl Script {
    pub fn parse(source: &str) -> Result<Self, TemplateError> {
        Program::compile(source, Dialect::Script).map(Self)
    }

    pub fn source(&self) -> &str {
        self.0.source()
    }

    /// Returns what the script printed. Blocks for as long as `host` does.
    pub fn run(&self, scope: &Scope, host: Arc<dyn ScriptHost>) -> Result<String, TemplateError> {
        self.0.render(scope, None, Some(&*host))
    }

    pub fn has_actions(&self) -> bool {
        !self.actions().is_empty()
    }

    /// Each `action` tag, in order, whether or not a run would reach it.
    pub fn actions(&self) -> &[ActionTag] {
        self.0.tree().map_or(&[], |tree| &tree.actions)
    }

    /// The GraphQL of each `query` tag, in order, whether or not a run would reach it.
    pub fn query_documents(&self) -> &[String] {
        self.0.tree().map_or(&[], |tree| &tree.queries)
    }
}
