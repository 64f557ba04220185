//! What a step's row says that it used in Reprise's own stores, for privacy requests.

use serde_json::Value;

use crate::{Effect, Stores};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Stored {
    File(String),
    Key(String),
}

impl Stored {
    /// The kinds whose rows tell what they used by their output, and those that tell it by the headline of what was sent.
    pub fn kinds() -> (Vec<&'static str>, Vec<&'static str>) {
        let (mut by_output, mut by_sent) = (Vec::new(), Vec::new());
        for (name, kind) in Effect::kinds() {
            match kind.stores {
                Stores::Nothing => {}
                Stores::Files => by_output.push(name),
                Stores::Values(_) => by_sent.push(name),
            }
        }
        (by_output, by_sent)
    }

    /// What such a row used, and whether it wrote to it.
    pub fn used_by(kind: &str, told: &str) -> Option<(Self, bool)> {
        match Effect::kind_named(kind)?.stores {
            Stores::Nothing => None,
            Stores::Files => {
                let output: Value = serde_json::from_str(told).ok()?;
                let wrote = output["size"].is_number() && output["text"].is_null();
                Some((Self::File(output["name"].as_str()?.to_owned()), wrote))
            }
            Stores::Values(read) => read(told).map(|(key, wrote)| (Self::Key(key.into()), wrote)),
        }
    }
}
