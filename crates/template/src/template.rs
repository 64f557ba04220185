//! A text field of a workflow.

use serde_json::Value;

use crate::program::{Program, written_as_source};
use crate::syntax::Dialect;
use crate::{Escape, Scope, TemplateError};

/// Text with Liquid in it, checked when it is read. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template(Program);

written_as_source!(Template, "Text that may hold Liquid");

impl Template {
    pub fn parse(source: &str) -> Result<Self, TemplateError> {
        Program::compile(source, Dialect::Template).map(Self)
    }

    pub fn source(&self) -> &str {
        self.0.source()
    }

    /// Whether there is no Liquid in it, so that it renders as its source.
    pub fn is_literal(&self) -> bool {
        self.0.tree().is_none()
    }

    /// Whether the source is exactly one `{{ … }}`.
    pub fn is_one_value(&self) -> bool {
        self.0.only_output().is_some()
    }

    pub fn render(&self, scope: &Scope) -> Result<String, TemplateError> {
        self.0.render(scope, None, None)
    }

    /// Whether one of its `{{ … }}` comes out blank, or it reads a null that it has no default or tag for.
    pub fn has_blank_part(&self, scope: &Scope) -> bool {
        self.0.has_blank_part(scope)
    }

    /// Escapes what each `{{ … }}` outputs, and never the text around it.
    pub fn render_as(&self, escape: Escape, scope: &Scope) -> Result<String, TemplateError> {
        self.0.render(scope, Some(escape), None)
    }

    /// A source that is exactly one `{{ … }}` keeps its value's type; any other gives a string.
    pub fn value(&self, scope: &Scope) -> Result<Value, TemplateError> {
        self.0.value(scope)
    }
}
