//! Reading workflow files, and deciding conditions.
#![allow(clippy::unwrap_used)]

mod conditions;
mod descriptions;
mod reading;
mod rewriting;

use reprise_workflow::{Checked, InvalidWorkflow};
use serde_json::{Value, json};

fn file(steps: Value) -> Value {
    json!({ "format": 1, "name": "Orders", "trigger": { "kind": "manual" }, "steps": steps })
}

fn read(file: &Value) -> Result<Checked, InvalidWorkflow> {
    reprise_workflow::read(file.to_string().as_bytes())
}
