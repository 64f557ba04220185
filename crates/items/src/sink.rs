//! Counts items on their way to the caller, and holds them to the limits.

use std::ops::ControlFlow;

use serde_json::Map;

use crate::MOST_ITEMS;
use crate::prelude::*;

pub(crate) struct Sink<'a> {
    each: &'a mut dyn FnMut(Value) -> ControlFlow<()>,
    total: u32,
    satisfied: bool,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(each: &'a mut dyn FnMut(Value) -> ControlFlow<()>) -> Self {
        Self { each, total: 0, satisfied: false }
    }

    pub(crate) fn total(&self) -> u32 {
        self.total
    }

    pub(crate) fn wants_more(&self) -> bool {
        !self.satisfied
    }

    pub(crate) fn push(&mut self, place: Place, item: Map<String, Value>) -> Result<(), ItemsError> {
        if self.total == MOST_ITEMS {
            return Err(ItemsError::at(place, "a file can hold at most 1,000,000 items. Split it into several."));
        }
        let item = Value::Object(item);
        if item.to_string().len() > EVENT_BYTES {
            return Err(ItemsError::too_large(place));
        }
        self.total += 1;
        self.satisfied = (self.each)(item).is_break();
        Ok(())
    }
}
