//! Lists and objects.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::stored::{Stored, weight_of};
use super::{Datum, Number};
use crate::error::Result;
use crate::limits::{LIST_ITEMS, check_items, check_size};

pub type Names = Arc<IndexMap<Arc<str>, Arc<Value>>>;

#[derive(Clone)]
pub enum List<'a> {
    Stored(Stored<'a>),
    Made { items: Rc<Vec<Datum<'a>>>, weight: usize },
    Range { first: i128, len: usize },
}

impl<'a> List<'a> {
    /// Stops at the first item that takes the list over a limit.
    pub fn collect(source: impl IntoIterator<Item = Datum<'a>>) -> Result<Self> {
        let source = source.into_iter();
        let mut items = Vec::with_capacity(source.size_hint().0.min(LIST_ITEMS));
        let mut weight = 0;
        for item in source {
            weight += item.weight()?;
            items.push(item);
            check_size(weight)?;
            check_items(items.len())?;
        }
        Ok(Self::Made { items: items.into(), weight })
    }

    pub fn range(first: Number, last: Number) -> Result<Self> {
        let (first, last) = (first.truncated()?, last.truncated()?);
        let len = usize::try_from((last - first + 1).max(0)).unwrap_or(usize::MAX);
        check_items(len)?;
        Ok(Self::Range { first, len })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Stored(json) => json.get().as_array().map_or(0, Vec::len),
            Self::Made { items, .. } => items.len(),
            Self::Range { len, .. } => *len,
        }
    }

    pub fn get(&self, index: usize) -> Option<Datum<'a>> {
        match self {
            Self::Stored(json) => json.item(index).map(Datum::from),
            Self::Made { items, .. } => items.get(index).cloned(),
            Self::Range { first, len } => (index < *len).then(|| Number::Whole(first + index as i128).into()),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Datum<'a>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    pub fn weight(&self) -> Result<usize> {
        match self {
            Self::Stored(json) => weight_of(json.get()),
            Self::Made { weight, .. } => Ok(*weight),
            Self::Range { len, .. } => Ok(*len),
        }
    }
}

#[derive(Clone)]
pub enum Object<'a> {
    Stored(Stored<'a>),
    /// Values that are shared one by one, as the outputs in `steps` are.
    Named(&'a Names),
}

impl<'a> Object<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Stored(json) => json.get().as_object().map_or(0, Map::len),
            Self::Named(names) => names.len(),
        }
    }

    pub fn get(&self, key: &str) -> Option<Datum<'a>> {
        match self {
            Self::Stored(json) => json.field(key).map(Datum::from),
            Self::Named(names) => names.get(key).map(|value| Datum::stored(value)),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Datum<'a>)> {
        let keys: Box<dyn Iterator<Item = &str>> = match self {
            Self::Stored(json) => Box::new(json.get().as_object().into_iter().flat_map(Map::keys).map(|key| &**key)),
            Self::Named(names) => Box::new(names.keys().map(|key| &**key)),
        };
        keys.filter_map(|key| Some((key, self.get(key)?)))
    }

    /// Each entry as a list of its key and its value.
    pub fn pairs(&self) -> impl Iterator<Item = Datum<'a>> {
        self.entries().map(|(key, value)| {
            // Data too deep to weigh is refused later, by whatever would walk it.
            let weight = key.len() + value.weight().unwrap_or(0);
            Datum::List(List::Made { items: vec![key.into(), value].into(), weight })
        })
    }

    pub fn weight(&self) -> Result<usize> {
        match self {
            Self::Stored(json) => weight_of(json.get()),
            Self::Named(names) => names.values().map(|value| weight_of(value)).sum(),
        }
    }
}
