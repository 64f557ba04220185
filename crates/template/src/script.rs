//! Liquid that can also query the shop and take actions, through whoever runs it.

use std::sync::Arc;

use crate::source::written_as_source;
use crate::syntax::Dialect;
use crate::{ActionTag, Scope, ScriptHost, Template, TemplateError};

/// A template in which `{% query %}` and `{% action %}` are allowed. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script(Template);

written_as_source!(Script, "Liquid that may use the query and action tags");

impl Script {
    pub fn parse(source: &str) -> Result<Self, TemplateError> {
        Template::parse_as(Dialect::Script, source).map(Self)
    }

    pub fn source(&self) -> &str {
        self.0.source()
    }

    /// Returns what the script printed. Blocks for as long as `host` does.
    pub fn run(&self, scope: &Scope, host: Arc<dyn ScriptHost>) -> Result<String, TemplateError> {
        self.0.run(scope, None, Some(&*host))
    }

    pub fn has_actions(&self) -> bool {
        !self.actions().is_empty()
    }

    /// Each `action` tag, in order, whether or not a run would reach it.
    pub fn actions(&self) -> &[ActionTag] {
        self.0.tree.as_ref().map_or(&[], |tree| &tree.actions)
    }

    /// The GraphQL of each `query` tag, in order, whether or not a run would reach it.
    pub fn query_documents(&self) -> &[String] {
        self.0.tree.as_ref().map_or(&[], |tree| &tree.queries)
    }
}
