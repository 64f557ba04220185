//! Whether today's JSON has all that a release's had. It may have more.

use std::collections::BTreeSet;

use serde_json::Value;

/// The places where it has not.
pub fn lost(old: &Value, new: &Value, at: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => {
            old.iter().flat_map(|(name, old)| lost(old, &new[name], &format!("{at}/{name}"))).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => old
            .iter()
            .zip(new)
            .enumerate()
            .flat_map(|(index, (old, new))| lost(old, new, &format!("{at}/{index}")))
            .collect(),
        _ if old == new => Vec::new(),
        _ => vec![format!("{at} was {old}, and is {new}")],
    }
}

/// What a client of the old OpenAPI document would miss in the new one, or be newly asked for.
pub fn api_breaks(old: &Value, new: &Value) -> Vec<String> {
    let mut breaks = contract_lost(old, new, "");
    let (before, now) = (demands(old), demands(new));
    let is_known = |owner: &String| before.iter().any(|(known, _)| known == owner);
    breaks.extend(
        now.difference(&before)
            .filter(|(owner, _)| is_known(owner))
            .map(|(owner, name)| format!("{owner} now needs {name}")),
    );
    breaks
}

/// Like [`lost`], but wording may change and a list may grow.
fn contract_lost(old: &Value, new: &Value, at: &str) -> Vec<String> {
    let is_wording =
        |name: &str, value: &Value| value.is_string() && ["description", "summary", "title", "version"].contains(&name);
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => old
            .iter()
            .filter(|(name, value)| !is_wording(name, value))
            .flat_map(|(name, old)| contract_lost(old, &new[name], &format!("{at}/{name}")))
            .collect(),
        (Value::Array(old), Value::Array(new)) => old
            .iter()
            .filter(|old| !new.iter().any(|new| contract_lost(old, new, at).is_empty()))
            .map(|old| format!("{at} no longer has {old}"))
            .collect(),
        _ => lost(old, new, at),
    }
}

/// Each route and each type that a request carries, with "" and with every name that it requires.
fn demands(document: &Value) -> BTreeSet<(String, String)> {
    let mut found = BTreeSet::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, route) in methods.as_object().unwrap() {
            let parameters = route["parameters"].as_array().into_iter().flatten().filter(|it| it["required"] == true);
            let names = parameters.map(|it| it["name"].to_string()).chain([String::new()]);
            found.extend(names.map(|name| (format!("{method} {path}"), name)));
            add_demands(document, &route["requestBody"], &format!("{method} {path}"), &mut found);
        }
    }
    found
}

fn add_demands(document: &Value, schema: &Value, owner: &str, found: &mut BTreeSet<(String, String)>) {
    if let Some(target) = schema["$ref"].as_str()
        && found.insert((target.to_owned(), String::new()))
    {
        add_demands(document, document.pointer(&target[1..]).unwrap(), target, found);
    }
    if let Some(fields) = schema["properties"].as_object().filter(|fields| !fields.is_empty()) {
        found.insert((owner.to_owned(), String::new()));
        let required = fields
            .keys()
            .filter(|name| schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into())));
        found.extend(required.map(|name| (owner.to_owned(), name.clone())));
    }
    match schema {
        Value::Object(parts) => {
            parts.iter().for_each(|(name, part)| add_demands(document, part, &format!("{owner}/{name}"), found))
        }
        Value::Array(parts) => parts
            .iter()
            .enumerate()
            .for_each(|(index, part)| add_demands(document, part, &format!("{owner}/{index}"), found)),
        _ => {}
    }
}
