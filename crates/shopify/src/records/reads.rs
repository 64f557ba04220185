//! The parts of an event that some steps read.

use std::collections::BTreeSet;

use crate::prelude::*;

/// Each path stands for all that lies below it, and goes through a list as if that were its entries.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Reads(BTreeSet<Vec<String>>);

impl Reads {
    pub fn everything() -> Self {
        Self([Vec::new()].into())
    }

    pub fn add(&mut self, path: &[&str]) {
        let is_a_position =
            |name: &str| matches!(name, "first" | "last") || spelling::is_digits(name.trim_start_matches('-'));
        self.0.insert(path.iter().filter(|name| !is_a_position(name)).map(|&name| name.to_owned()).collect());
        // A line that is taken off an order stays in the list with its quantity. Only this tells.
        if let ["line_items", ..] = path {
            self.0.insert(["line_items", "current_quantity"].map(str::to_owned).into());
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Whether this value is read, or a part of it is.
    pub fn touches(&self, path: &[String]) -> bool {
        self.0.iter().any(|read| read.iter().zip(path).all(|(one, other)| one == other))
    }

    /// Those that lie within the lists and values that `other` reads.
    pub fn within(mut self, other: &Self) -> Self {
        let holds = |outer: &Vec<String>, path: &Vec<String>| {
            path.starts_with(outer.strip_suffix(&["size".to_owned()]).unwrap_or(outer))
        };
        self.0.retain(|path| other.0.iter().any(|outer| holds(outer, path)));
        self
    }
}
