//! Answers each field of a request from the records.

use std::cell::RefCell;

use apollo_compiler::resolvers::{FieldError, ObjectValue, ResolveInfo, ResolvedValue};
use apollo_compiler::response::JsonMap;

use super::records::{Records, items, metafield_name, resource_of, text};
use super::{Admin, SCHEMA, search};
use crate::prelude::*;
use crate::webhook::SHOP;

const LONGEST_PAGE: u64 = 250;

type Resolved<'a> = Result<ResolvedValue<'a>, FieldError>;

pub(super) struct Root<'r> {
    pub(super) admin: RefCell<&'r mut Admin>,
    pub(super) name: &'r str,
    pub(super) variables: &'r JsonMap,
    /// Nothing is withheld from the shop's own staff.
    pub(super) is_for_an_app: bool,
}

struct Object<'a, 'r> {
    root: &'a Root<'r>,
    name: String,
    fields: Value,
}

impl ObjectValue for Root<'_> {
    fn type_name(&self) -> &str {
        self.name
    }

    fn resolve_field<'a>(&'a self, info: &'a ResolveInfo<'a>) -> Resolved<'a> {
        let (field, arguments, kind) = (info.field_name(), json!(info.arguments()), kind_of(info));
        self.admit(self.name, field, kind)?;
        let value = if self.name == "Mutation" {
            self.admin.borrow_mut().mutate(field, &arguments, self.idempotency_key(info))
        } else if field == "currentAppInstallation" {
            let scopes = &self.admin.borrow().scopes;
            Ok(json!({ "accessScopes": scopes.iter().map(|scope| json!({ "handle": scope })).collect::<Value>() }))
        } else if field == "shop" {
            let ways = &self.admin.borrow().records.ways;
            Ok(json!({
                "name": "Practice Tea Shop", "myshopifyDomain": SHOP, "currencyCode": "USD", "ianaTimezone": ways.time_zone,
                "plan": { "partnerDevelopment": ways.is_for_development },
            }))
        } else if field == "nodes" {
            let records = &self.admin.borrow().records;
            let shown = |id: &Value| records.get(id).filter(|record| records.is_listed(record)).map(|_| id.clone());
            Ok(items(&arguments["ids"]).iter().map(shown).collect())
        } else if let Some(resource) = kind.strip_suffix("Connection") {
            let records = &self.admin.borrow().records;
            page(records, records.all(resource), &arguments)
        } else if resource_of(text(&arguments["id"])) == kind || kind == "Node" {
            Ok(arguments["id"].clone())
        } else {
            Err(format!("Invalid id: {}", arguments["id"]))
        };
        self.complete(kind, value.map_err(|message| FieldError { message })?)
    }
}

impl ObjectValue for Object<'_, '_> {
    fn type_name(&self) -> &str {
        &self.name
    }

    fn resolve_field<'a>(&'a self, info: &'a ResolveInfo<'a>) -> Resolved<'a> {
        let (field, arguments, kind) = (info.field_name(), json!(info.arguments()), kind_of(info));
        self.root.admit(&self.name, field, kind)?;
        let value = {
            let records = &self.root.admin.borrow().records;
            if kind.ends_with("Connection") {
                page(records, records.each(&self.fields[field]), &arguments)
                    .map_err(|message| FieldError { message })?
            } else {
                value_of(records, &self.name, &self.fields, field, &arguments)
            }
        };
        self.root.complete(kind, value)
    }
}

impl Root<'_> {
    fn admit(&self, owner: &str, field: &str, returns: &str) -> Result<(), FieldError> {
        let denial = self.admin.borrow().records.ways.denial(owner, field, returns).filter(|_| self.is_for_an_app);
        denial.map_or(Ok(()), |message| Err(FieldError { message }))
    }

    fn complete<'a>(&'a self, kind: &str, value: Value) -> Resolved<'a> {
        let is_leaf = SCHEMA.types.get(kind).is_none_or(|kind| kind.is_leaf());
        Ok(match value {
            Value::Null => ResolvedValue::null(),
            Value::Array(list) => {
                let list: Vec<_> = list.into_iter().map(|item| self.complete(kind, item)).collect();
                ResolvedValue::List(Box::new(list.into_iter()))
            }
            leaf if is_leaf => ResolvedValue::leaf(leaf),
            Value::Object(_) => ResolvedValue::object(Object { root: self, name: kind.to_owned(), fields: value }),
            id => {
                let (name, record) = (resource_of(text(&id)).to_owned(), self.admin.borrow().records.get(&id).cloned());
                ResolvedValue::nullable_object(record.map(|fields| Object { root: self, name, fields }))
            }
        })
    }

    fn idempotency_key(&self, info: &ResolveInfo<'_>) -> Option<String> {
        let key = info.field_selections().first()?.directives.get("idempotent")?.specified_argument_by_name("key")?;
        let variable = key.as_variable().and_then(|name| self.variables.get(name.as_str())?.as_str());
        variable.or(key.as_str()).map(str::to_owned)
    }
}

fn kind_of<'a>(info: &ResolveInfo<'a>) -> &'a str {
    info.field_selections().first().map_or("", |field| field.ty().inner_named_type())
}

/// A stored field, or one that is worked out from others.
fn value_of(records: &Records, kind: &str, record: &Value, field: &str, arguments: &Value) -> Value {
    let is_held = |parcel: &Value| !items(&parcel["fulfillmentHolds"]).is_empty();
    let is_canceled = |parcel: &Value| records.get(&parcel["order"]).is_some_and(|it| !it["cancelledAt"].is_null());
    match (kind, field) {
        (_, "legacyResourceId") => text(&record["id"]).rsplit('/').next().into(),
        (_, "metafield") => record["metafields"][metafield_name(arguments)].clone(),
        ("Order", "displayFulfillmentStatus") if records.each(&record["fulfillmentOrders"]).any(is_held) => {
            json!("ON_HOLD")
        }
        ("Order", "displayFulfillmentStatus") => json!("UNFULFILLED"),
        ("FulfillmentOrder", "status") if is_canceled(record) => json!("CLOSED"),
        ("FulfillmentOrder", "status") => json!(if is_held(record) { "ON_HOLD" } else { "OPEN" }),
        ("FulfillmentOrder", "supportedActions") => {
            let actions = [("HOLD", !is_canceled(record)), ("RELEASE_HOLD", is_held(record))];
            actions.iter().filter(|(_, possible)| *possible).map(|(action, _)| json!({ "action": action })).collect()
        }
        ("InventoryItem", "inventoryLevel") => records.level(&record["id"], &arguments["locationId"]).into(),
        ("InventoryLevel", "quantities") => {
            let quantity = |name: &Value| {
                if name == "available" || name == "on_hand" { record["available"].clone() } else { json!(0) }
            };
            items(&arguments["names"]).iter().map(|name| json!({ "name": name, "quantity": quantity(name) })).collect()
        }
        ("ProductVariant", "inventoryQuantity") => {
            let levels =
                records.get(&record["inventoryItem"]).into_iter().flat_map(|it| records.each(&it["inventoryLevels"]));
            levels.filter_map(|level| level["available"].as_i64()).sum::<i64>().into()
        }
        _ => record[field].clone(),
    }
}

/// One page of a connection. A cursor is the id of its record.
fn page<'a>(records: &Records, all: impl Iterator<Item = &'a Value>, arguments: &Value) -> Result<Value, String> {
    let first = arguments["first"].as_u64().filter(|first| *first <= LONGEST_PAGE);
    let first = first.ok_or(format!("you must provide first, of at most {LONGEST_PAGE}"))? as usize;
    let terms = search::read(text(&arguments["query"]))?;
    let mut all: Vec<_> = all.filter(|record| records.is_listed(record)).collect();
    if arguments["sortKey"] == "UPDATED_AT" {
        all.sort_by_key(|record| text(&record["updatedAt"]));
    }
    if arguments["reverse"] == true {
        all.reverse();
    }
    let start = all.iter().position(|record| record["id"] == arguments["after"]).map_or(0, |index| index + 1);
    let mut found = all[start..].iter().filter(|record| terms.iter().all(|term| term.matches(records, record)));
    let ids: Vec<_> = found.by_ref().take(first).map(|record| &record["id"]).collect();
    Ok(json!({
        "nodes": ids,
        "edges": ids.iter().map(|id| json!({ "cursor": id, "node": id })).collect::<Value>(),
        "pageInfo": {
            "hasNextPage": found.next().is_some(), "hasPreviousPage": start > 0,
            "startCursor": ids.first(), "endCursor": ids.last(),
        },
    }))
}
