//! A text field of a workflow.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::error::problem;
use crate::limits::{MB, SOURCE_BYTES};
use crate::render::{Rendering, ScriptHost};
use crate::source::written_as_source;
use crate::syntax::tree::{Expression, Kind, Node, Tree};
use crate::syntax::{self, Dialect, Mention};
use crate::value::Datum;
use crate::{Escape, Scope, TemplateError};

/// Text with Liquid in it, checked when it is read. Cheap to clone.
#[derive(Clone, Default)]
pub struct Template {
    source: Arc<str>,
    /// Absent when the source holds no Liquid.
    pub(crate) tree: Option<Arc<Tree>>,
}

written_as_source!(Template, "Text that may hold Liquid");

/// A list, entry by entry.
pub type Entries<'a> = &'a mut dyn Iterator<Item = Result<Value, TemplateError>>;

impl Template {
    pub fn parse(source: &str) -> Result<Self, TemplateError> {
        Self::parse_as(Dialect::Template, source)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether there is no Liquid in it, so that it renders as its source.
    pub fn is_literal(&self) -> bool {
        self.tree.is_none()
    }

    /// Whether the source is exactly one `{{ … }}`.
    pub fn is_one_value(&self) -> bool {
        self.only_output().is_some()
    }

    pub fn mentions(&self) -> Vec<Mention<'_>> {
        let in_tree = self.tree.as_ref().map(|tree| syntax::mentions(&tree.nodes, &self.source));
        in_tree.unwrap_or_else(|| vec![Mention::Text(&self.source)])
    }

    pub fn render(&self, scope: &Scope) -> Result<String, TemplateError> {
        self.run(scope, None, None)
    }

    /// Whether one of its `{{ … }}` comes out blank, or it reads a null that it has no default or tag for.
    pub fn has_blank_part(&self, scope: &Scope) -> bool {
        let Some(tree) = &self.tree else { return false };
        let mut rendering = Rendering::new(&self.source, tree, scope, None, None);
        rendering.run(&tree.nodes).ok();
        let provides_for_null = ["default", "{%"].iter().any(|it| self.source.contains(it));
        rendering.output.has_blank_value || (rendering.has_read_null && !provides_for_null)
    }

    /// Escapes what each `{{ … }}` outputs, and never the text around it.
    pub fn render_as(&self, escape: Escape, scope: &Scope) -> Result<String, TemplateError> {
        self.run(scope, Some(escape), None)
    }

    /// A source that is exactly one `{{ … }}` keeps its value's type; any other gives a string.
    pub fn value(&self, scope: &Scope) -> Result<Value, TemplateError> {
        let Some((tree, expression)) = self.tree.as_ref().zip(self.only_output()) else {
            return self.render(scope).map(Value::String);
        };
        let value = Rendering::new(&self.source, tree, scope, None, None).evaluate(expression);
        value.and_then(|datum| datum.to_json()).map_err(|problem| TemplateError::at(&problem, &self.source, 0))
    }

    /// If it comes to a list, `read` gets a copy of each entry in turn, so that the whole is never copied.
    pub(crate) fn read_entries<T>(&self, scope: &Scope, read: impl FnOnce(Entries<'_>) -> T) -> Option<T> {
        let (tree, expression) = self.tree.as_ref().zip(self.only_output())?;
        let mut rendering = Rendering::new(&self.source, tree, scope, None, None);
        let Ok(Datum::List(list)) = rendering.evaluate(expression) else { return None };
        let copy = |entry: Datum<'_>| entry.to_json().map_err(|problem| TemplateError::at(&problem, &self.source, 0));
        Some(read(&mut list.iter().map(copy)))
    }

    pub(crate) fn parse_as(dialect: Dialect, source: &str) -> Result<Self, TemplateError> {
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

    pub(crate) fn run(
        &self,
        scope: &Scope,
        escape: Option<Escape>,
        host: Option<&dyn ScriptHost>,
    ) -> Result<String, TemplateError> {
        let Some(tree) = &self.tree else { return Ok(self.source.to_string()) };
        let mut rendering = Rendering::new(&self.source, tree, scope, escape, host);
        let text = rendering.run(&tree.nodes).and_then(|_| rendering.output.finish());
        text.map_err(|problem| TemplateError::at(&problem, &self.source, rendering.offset))
    }

    fn only_output(&self) -> Option<&Expression> {
        let [Node { kind: Kind::Output(value), .. }] = &self.tree.as_ref()?.nodes[..] else { return None };
        value.as_ref().filter(|_| self.source.starts_with("{{") && self.source.ends_with("}}"))
    }
}

impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Template {}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.source).finish()
    }
}
