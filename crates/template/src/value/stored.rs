//! A value inside JSON, which is never copied to be read.

use std::rc::Rc;

use serde_json::Value;

use crate::error::Result;
use crate::limits::check_data_depth;

#[derive(Clone)]
pub enum Stored<'a> {
    /// In the scope.
    Borrowed(&'a Value),
    /// In JSON that the rendering came by itself, such as a query's answer, and frees once no variable holds a part.
    Owned { root: Rc<Value>, path: Rc<[Step]> },
}

#[derive(Clone)]
pub enum Step {
    Index(usize),
    Key(Rc<str>),
}

impl Stored<'_> {
    pub fn get(&self) -> &Value {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned { root, path } => path.iter().fold(root, |value, step| match step {
                Step::Index(index) => &value[index],
                Step::Key(key) => &value[&**key],
            }),
        }
    }

    pub fn item(&self, index: usize) -> Option<Self> {
        self.child(index, || Step::Index(index))
    }

    pub fn field(&self, key: &str) -> Option<Self> {
        self.child(key, || Step::Key(key.into()))
    }

    pub fn copy(&self) -> Result<Value> {
        let value = self.get();
        weight_of(value)?;
        Ok(value.clone())
    }

    fn child(&self, index: impl serde_json::value::Index, step: impl FnOnce() -> Step) -> Option<Self> {
        match self {
            Self::Borrowed(value) => value.get(index).map(Self::Borrowed),
            Self::Owned { root, path } => {
                self.get().get(index)?;
                Some(Self::Owned { root: root.clone(), path: path.iter().cloned().chain([step()]).collect() })
            }
        }
    }
}

/// Roughly its bytes as JSON, never more. Refuses data too deep to walk.
pub fn weight_of(value: &Value) -> Result<usize> {
    fn weigh(value: &Value, depth: usize) -> Result<usize> {
        check_data_depth(depth)?;
        match value {
            Value::String(text) => Ok(text.len()),
            Value::Array(items) => items.iter().map(|item| Ok(1 + weigh(item, depth + 1)?)).sum(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| Ok(1 + key.len() + weigh(field, depth + 1)?)).sum()
            }
            _ => Ok(1),
        }
    }
    weigh(value, 0)
}
