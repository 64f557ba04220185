//! A maker's description of its API: OpenAPI 3, Swagger 2 or Google's discovery document.

use std::fs::File;
use std::path::Path;

use flate2::read::GzDecoder;
use reprise_tests::Request;
use serde_json::{Map, Value, json};

const FORM: &str = "application/x-www-form-urlencoded";

pub struct Description {
    document: Value,
    operations: Vec<Operation>,
}

struct Operation {
    method: String,
    path: String,
    /// As OpenAPI 3 has them.
    parameters: Vec<Value>,
    /// A schema for each media type.
    bodies: Map<String, Value>,
}

impl Description {
    pub fn read(file: &Path) -> Self {
        let mut document: Value =
            serde_json::from_reader(std::io::BufReader::new(GzDecoder::new(File::open(file).unwrap()))).unwrap();
        close(&mut document);
        let mut operations = Vec::new();
        for (path, item) in pairs(&document["paths"]) {
            let methods = pairs(item).filter(|(method, _)| ["get", "post", "put"].contains(&method.as_str()));
            operations.extend(methods.map(|(method, operation)| Operation::of_openapi(method, path, item, operation)));
        }
        let mut resources = vec![&document];
        while let Some(resource) = resources.pop() {
            resources.extend(pairs(&resource["resources"]).map(|(_, inner)| inner));
            operations
                .extend(pairs(&resource["methods"]).map(|(_, method)| Operation::of_discovery(method, &document)));
        }
        // `/users/@me` is not a `/users/{id}`.
        operations.sort_by_key(|it| (it.path.matches('{').count(), usize::MAX - it.path.len()));
        Self { document, operations }
    }

    /// Returns the operation that it is a request to. `newer` are names that the description is too old for.
    pub fn check(&self, request: &Request, newer: &[&str]) -> Result<String, String> {
        let fitting = self.operations.iter().filter(|it| it.method.eq_ignore_ascii_case(request.method.as_str()));
        let (operation, in_path) =
            fitting.filter_map(|it| Some((it, it.values_in(request.uri.path())?))).next().ok_or("no such operation")?;
        let mut query = form(request.uri.query().unwrap_or_default().as_bytes());
        query.retain(|name, _| !newer.contains(&name.as_str()));
        for parameter in &operation.parameters {
            let name = parameter["name"].as_str().unwrap();
            let given = match parameter["in"].as_str().unwrap() {
                "query" => query.remove(name),
                "path" => in_path.get(name).cloned(),
                // Slack describes its bearer token so.
                _ => request
                    .headers
                    .get(if name == "token" { "authorization" } else { name })
                    .map(|it| it.to_str().unwrap().into()),
            };
            match given {
                Some(text) => {
                    let typed = serde_json::from_str(text.as_str().unwrap()).unwrap_or_default();
                    self.validate(&parameter["schema"], &text)
                        .or_else(|_| self.validate(&parameter["schema"], &typed))
                        .map_err(|why| format!("{name}: {why}"))?;
                }
                None if parameter["required"] == true => return Err(format!("{name} is missing")),
                None => {}
            }
        }
        if let Some(name) = query.keys().next() {
            return Err(format!("there is no parameter {name}"));
        }
        if !request.body.is_empty() || !operation.bodies.is_empty() {
            let media_type = request
                .headers
                .get("content-type")
                .and_then(|it| it.to_str().ok()?.split(';').next())
                .unwrap_or_default();
            let mut body = if media_type == FORM {
                form(&request.body)
            } else {
                serde_json::from_slice(&request.body).map_err(|_| "it is not JSON")?
            };
            body.retain(|name, _| !newer.contains(&name.as_str()));
            self.validate(
                operation.bodies.get(media_type).ok_or(format!("it does not take {media_type}"))?,
                &body.into(),
            )?;
        }
        Ok(format!("{} {}", request.method, operation.path))
    }

    fn validate(&self, schema: &Value, value: &Value) -> Result<(), String> {
        let (mut components, mut pending) = (Map::new(), vec![schema]);
        // Only those that it needs, as a whole description takes seconds to compile.
        while let Some(part) = pending.pop() {
            let name = part["$ref"].as_str().and_then(|it| it.strip_prefix("#/components/schemas/"));
            if let Some(name) = name.filter(|name| !components.contains_key(*name)) {
                pending.push(&self.document["components"]["schemas"][name]);
                components.insert(name.to_owned(), self.document["components"]["schemas"][name].clone());
            }
            pending.extend(pairs(part).map(|(_, inner)| inner).chain(part.as_array().into_iter().flatten()));
        }
        let whole = json!({ "allOf": [schema], "components": { "schemas": components } });
        jsonschema::draft202012::new(&whole)
            .unwrap()
            .validate(value)
            .map_err(|error| format!("{error} at {}", error.instance_path()))
    }
}

impl Operation {
    fn of_openapi(method: &str, path: &str, item: &Value, operation: &Value) -> Self {
        let all = [item, operation].into_iter().flat_map(|it| it["parameters"].as_array().into_iter().flatten());
        let with_schema =
            |it: &Value| if it["schema"].is_null() { parameter(&it["name"], &it["in"], it) } else { it.clone() };
        let (fields, parameters): (Vec<_>, _) = all.map(with_schema).partition(|it| it["in"] == "formData");
        let mut bodies: Map<_, _> = pairs(&operation["requestBody"]["content"])
            .map(|(kind, it)| (kind.clone(), it["schema"].clone()))
            .collect();
        if !fields.is_empty() {
            let properties: Value =
                fields.iter().map(|it| (it["name"].as_str().unwrap(), it["schema"].clone())).collect();
            let required = Vec::from_iter(fields.iter().filter(|it| it["required"] == true).map(|it| &it["name"]));
            let schema = json!({ "properties": properties, "required": required, "additionalProperties": false });
            bodies.extend(
                operation["consumes"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|kind| (kind.as_str().unwrap().to_owned(), schema.clone())),
            );
        }
        Self { method: method.to_owned(), path: path.to_owned(), parameters, bodies }
    }

    fn of_discovery(method: &Value, document: &Value) -> Self {
        let all = pairs(&method["parameters"]).chain(pairs(&document["parameters"]));
        let body = method["request"]["$ref"].as_str().map(|name| {
            let properties = pairs(&document["schemas"][name]["properties"]).map(|(name, it)| (name, plain_schema(it)));
            (
                "application/json".to_owned(),
                json!({ "properties": Value::from_iter(properties), "additionalProperties": false }),
            )
        });
        Self {
            method: method["httpMethod"].as_str().unwrap().to_owned(),
            path: format!("/{}", method["path"].as_str().unwrap()),
            parameters: all.map(|(name, it)| parameter(&json!(name), &it["location"], it)).collect(),
            bodies: Map::from_iter(body),
        }
    }

    /// What stands for each `{name}`, if this is its path.
    fn values_in(&self, path: &str) -> Option<Map<String, Value>> {
        let (patterns, parts): (Vec<_>, Vec<_>) = (self.path.split('/').collect(), path.split('/').collect());
        let mut values = Map::new();
        for (pattern, part) in patterns.iter().zip(&parts) {
            match pattern.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
                Some((name, ending)) => drop(values.insert(name.to_owned(), part.strip_suffix(ending)?.into())),
                None => (pattern == part).then_some(())?,
            }
        }
        (patterns.len() == parts.len()).then_some(values)
    }
}

fn parameter(name: &Value, place: &Value, described: &Value) -> Value {
    json!({ "name": name, "in": place, "required": described["required"], "schema": plain_schema(described) })
}

fn plain_schema(described: &Value) -> Value {
    ["type", "enum"].into_iter().filter_map(|word| Some((word, described.get(word)?.clone()))).collect()
}

fn pairs(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn form(text: &[u8]) -> Map<String, Value> {
    url::form_urlencoded::parse(text).map(|(name, value)| (name.into(), value.into())).collect()
}

/// A schema allows fields that it does not name. A service ignores those, so that a misspelt one would go unnoticed.
fn close(part: &mut Value) {
    if part["type"] == "object" && part["properties"].is_object() && part["additionalProperties"].is_null() {
        part["additionalProperties"] = false.into();
    }
    match part {
        Value::Object(fields) => fields.values_mut().for_each(close),
        Value::Array(items) => items.iter_mut().for_each(close),
        _ => {}
    }
}
