//! JSON of which only the fields that are read get parsed. Most workflows read a few of an order's hundreds of values,
//! and building all of them would be the largest part of a run's work.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use serde_json::Value;
use serde_json::value::RawValue;

pub struct LazyJson {
    whole: Part,
    fields: HashMap<String, Part>,
}

struct Part {
    text: Bytes,
    parsed: OnceLock<Arc<Value>>,
}

impl LazyJson {
    pub fn new(text: Bytes) -> serde_json::Result<Self> {
        let mut json = Self { whole: Part::of(text.clone()), fields: HashMap::new() };
        match serde_json::from_slice::<HashMap<String, &RawValue>>(&text) {
            Ok(fields) => {
                let part = |raw: &RawValue| Part::of(text.slice_ref(raw.get().as_bytes()));
                json.fields = fields.into_iter().map(|(name, raw)| (name, part(raw))).collect();
            }
            // It is either no object or no JSON.
            Err(_) => drop(json.whole()?),
        }
        Ok(json)
    }

    pub(crate) fn whole(&self) -> serde_json::Result<&Arc<Value>> {
        self.whole.value()
    }

    pub(crate) fn field(&self, name: &str) -> serde_json::Result<Option<&Arc<Value>>> {
        self.fields.get(name).map(Part::value).transpose()
    }
}

impl Part {
    fn of(text: Bytes) -> Self {
        Self { text, parsed: OnceLock::new() }
    }

    fn value(&self) -> serde_json::Result<&Arc<Value>> {
        if let Some(parsed) = self.parsed.get() {
            return Ok(parsed);
        }
        let parsed = serde_json::from_slice(&self.text)?;
        Ok(self.parsed.get_or_init(|| Arc::new(parsed)))
    }
}
