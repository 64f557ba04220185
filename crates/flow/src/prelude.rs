//! The vocabulary of every module here.

pub(crate) use std::collections::{HashMap, HashSet};
pub(crate) use std::rc::Rc;

pub(crate) use indexmap::{IndexMap, IndexSet};
pub(crate) use reprise_model::{limits, words};
pub(crate) use serde_json::{Value, json};

/// An error says, in sentences, why a person has to rebuild this part.
pub(crate) type Carried<T> = Result<T, String>;

/// Something from the file, for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("“{}”", words::shorten(text.trim(), 80))
}
