//! Lists come a page at a time.

use crate::prelude::*;

#[wire]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The cursor of the next page.
    pub next: Option<String>,
}

impl<T> Page<T> {
    /// A list that is short enough to have no second page.
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, next: None }
    }
}

#[wire(query, Default)]
pub struct Paging {
    /// From 1 to 500. The default is 100.
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}

impl Paging {
    pub fn first(limit: u32) -> Self {
        Self { limit: Some(limit), cursor: None }
    }
}
