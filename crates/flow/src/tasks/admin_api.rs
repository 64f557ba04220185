//! Send Admin API request.

use serde::Deserialize;

use crate::carrying::{Carrying, Made, is_a_path};
use crate::export::Text;
use crate::prelude::*;
use crate::variables::{Held, Shape};

/// With the steps around it, the file must stay within the depth that JSON may have.
const DEEPEST: usize = 24;

#[derive(Deserialize)]
struct Call {
    name: String,
    /// Liquid that comes to the JSON of its arguments.
    blob: Text,
}

pub(super) fn carry(carrying: &mut Carrying<'_>) -> Carried<Made> {
    carrying.task.has_only(&["api_call"])?;
    let Call { name, blob: Text(blob) } = carrying.task.json("api_call")?;
    if !is_a_path(&name) || name.contains('.') {
        return Err(format!("{} is not the name of a change in the Admin API.", quoted(&name)));
    }
    // The editor has a form for arguments that are JSON as they stand.
    let arguments =
        match serde_json::from_str(&blob).ok().filter(|json: &Value| json.is_object() && fits_a_form(json, 0)) {
            Some(json) => in_new_names(carrying, json)?,
            None => carrying.json_text(blob.trim())?.into(),
        };
    if reprise_shopify::schema::moves_money(&name) {
        carrying.differs("This moves money, and Run again would repeat it. Switch “Only once” on in this step.");
    }
    // Flow sends a blank, which is how a value is cleared.
    let fields = json!({ "mutation": name, "arguments": arguments, "send_blanks": true });
    let made = carrying.step(&format!("Any other change: {name}"), "shopify_mutation", fields);
    Ok(made.giving(format!("steps.{}", carrying.id), Held::one(Shape::UNKNOWN)))
}

/// Each text must be Liquid by itself, with no tag that begins in one and ends in another.
fn fits_a_form(json: &Value, depth: usize) -> bool {
    match json {
        _ if depth > DEEPEST => false,
        Value::String(text) => !text.contains("{%"),
        Value::Array(entries) => entries.iter().all(|entry| fits_a_form(entry, depth + 1)),
        Value::Object(fields) => {
            fields.iter().all(|(name, value)| !name.contains('{') && fits_a_form(value, depth + 1))
        }
        _ => true,
    }
}

fn in_new_names(carrying: &mut Carrying<'_>, json: Value) -> Carried<Value> {
    match json {
        Value::String(text) => carrying.liquid(&text).map(Value::from),
        Value::Array(entries) => entries.into_iter().map(|entry| in_new_names(carrying, entry)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| Ok((name, in_new_names(carrying, value)?))).collect()
        }
        plain => Ok(plain),
    }
}
