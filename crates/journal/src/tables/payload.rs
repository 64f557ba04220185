//! A step's output or a loop's items, as JSON text. Parsed, it takes ten times the memory.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::prelude::*;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Payload(Arc<RawValue>);

impl Payload {
    pub fn of(value: &Value) -> Self {
        // Only a map with keys that are not text can fail, and a `Value` has none.
        Self(serde_json::value::to_raw_value(value).unwrap_or_default().into())
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    pub fn parse(&self) -> Result<Value> {
        serde_json::from_str(self.text()).map_err(Error::damaged)
    }
}
