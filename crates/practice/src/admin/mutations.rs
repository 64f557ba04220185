//! What each mutation does to the records. One that is refused changes nothing.

use super::Admin;
use super::records::{Records, items, metafield_name, resource_of, text};
use crate::prelude::*;

/// A payload, or the one entry of its `userErrors`.
pub(super) type Outcome<T = Value> = Result<T, Value>;

pub(super) fn refuse<T>(field: &str, message: &str, code: Option<&str>) -> Outcome<T> {
    Err(json!({ "field": [field], "message": message, "code": code }))
}

impl Admin {
    pub(super) fn mutate(&mut self, name: &str, arguments: &Value, key: Option<String>) -> Result<Value, String> {
        if name.starts_with("inventory") && key.is_none() {
            return Err("The @idempotent directive is required for this mutation.".to_owned());
        }
        let key = key.map(|key| format!("{name} {key}"));
        let outcome = match key.as_ref().and_then(|key| self.keys.get(key)) {
            Some((first, payload)) if first == arguments && items(&payload["userErrors"]).is_empty() => {
                return Ok(payload.clone());
            }
            Some((first, _)) if first == arguments => {
                refuse("input", "An earlier request with this key failed.", Some("IDEMPOTENCY_PREVIOUS_ATTEMPT_FAILED"))
            }
            Some(_) => {
                refuse("input", "This key was used with other values.", Some("IDEMPOTENCY_KEY_PARAMETER_MISMATCH"))
            }
            None => self.records.apply(name, arguments),
        };
        self.tally.changes += u32::from(outcome.is_ok());
        let errors = Value::from_iter(outcome.as_ref().err().cloned());
        let mut payload = outcome.unwrap_or_default();
        payload["orderCancelUserErrors"] = errors.clone();
        payload["userErrors"] = errors;
        if let Some(key) = key {
            self.keys.entry(key).or_insert_with(|| (arguments.clone(), payload.clone()));
        }
        Ok(payload)
    }
}

impl Records {
    fn apply(&mut self, name: &str, arguments: &Value) -> Outcome {
        let input = &arguments["input"];
        let order_with = |field: &str, value: Value| json!({ "id": input["id"], field: value });
        match name {
            "tagsAdd" | "tagsRemove" => self.change_tags(arguments, name == "tagsAdd"),
            "orderUpdate" => self.update("Order", input),
            "customerUpdate" => self.update("Customer", input),
            "productUpdate" => self.update("Product", &arguments["product"]),
            "orderClose" | "orderOpen" => self.update("Order", &order_with("closed", json!(name == "orderClose"))),
            "orderMarkAsPaid" => self.mark_as_paid(&input["id"]),
            "orderCancel" => self.accept_cancellation(arguments),
            "metafieldsSet" => self.set_metafields(items(&arguments["metafields"])),
            "metafieldsDelete" => self.delete_metafields(items(&arguments["metafields"])),
            "fulfillmentOrderHold" => self.hold(&arguments["id"], &arguments["fulfillmentHold"]),
            "fulfillmentOrderReleaseHold" => self.release(&arguments["id"], &arguments["holdIds"]),
            "inventoryAdjustQuantities" => self.change_stock(input, &input["changes"]),
            "inventorySetQuantities" => self.change_stock(input, &input["quantities"]),
            "webhookSubscriptionCreate" => self.subscribe(&arguments["topic"], &arguments["webhookSubscription"]),
            "webhookSubscriptionUpdate" => self.resubscribe(&arguments["id"], &arguments["webhookSubscription"]),
            "webhookSubscriptionDelete" => self.delete("WebhookSubscription", &arguments["id"]),
            "productSet" => self.make_product(input),
            "customerCreate" => self.make_customer(input),
            "orderCreate" => self.make_order(&arguments["order"]),
            "productDelete" => self.delete("Product", &input["id"]),
            "customerDelete" => self.delete("Customer", &input["id"]),
            "orderDelete" => self.delete("Order", &arguments["orderId"]),
            "metaobjectDefinitionCreate" => {
                let id = self.new_id("MetaobjectDefinition");
                self.put(json!({ "id": id, "type": arguments["definition"]["type"] }));
                Ok(json!({}))
            }
            _ => refuse("input", "The practice shop cannot do this.", None),
        }
    }

    pub(super) fn find(&mut self, resource: &str, id: &Value) -> Outcome<&mut Value> {
        let record = self.get_mut(id).filter(|_| resource_of(text(id)) == resource);
        record.map_or_else(|| refuse("id", &format!("{resource} does not exist"), None), Ok)
    }

    fn find_any(&mut self, id: &Value) -> Outcome<&mut Value> {
        self.find(resource_of(text(id)), id)
    }

    pub(super) fn update(&mut self, resource: &str, input: &Value) -> Outcome {
        let (now, record) = (self.now(), self.find(resource, &input["id"])?);
        for (field, value) in input.as_object().into_iter().flatten() {
            if !value.is_null() || field == "note" {
                record[field] = value.clone();
            }
        }
        record["updatedAt"] = now.into();
        let topic = match resource {
            "Order" => "orders/updated",
            "Customer" => "customers/update",
            _ => "products/update",
        };
        self.announce(topic, &input["id"]);
        Ok(json!({ resource.to_lowercase(): input["id"], "node": input["id"] }))
    }

    fn mark_as_paid(&mut self, id: &Value) -> Outcome {
        if !matches!(text(&self.find("Order", id)?["displayFinancialStatus"]), "AUTHORIZED" | "PENDING") {
            return refuse("id", "Order cannot be marked as paid.", None);
        }
        let capture = json!({ "kind": "CAPTURE", "status": "SUCCESS", "createdAt": self.now() });
        let payload =
            self.update("Order", &json!({ "id": id, "displayFinancialStatus": "PAID", "transactions": [capture] }))?;
        self.announce("orders/paid", id);
        Ok(payload)
    }

    fn change_tags(&mut self, arguments: &Value, adds: bool) -> Outcome {
        let id = &arguments["id"];
        let mut tags: Vec<_> = items(&self.find_any(id)?["tags"]).iter().map(|tag| text(tag).to_owned()).collect();
        let given = arguments["tags"].as_array().map_or(std::slice::from_ref(&arguments["tags"]), Vec::as_slice);
        for tag in given.iter().flat_map(|tags| text(tags).split(',')).map(str::trim) {
            if tag.chars().count() > 40 && resource_of(text(id)) == "Order" {
                return refuse("tags", "Order tags is invalid", None);
            }
            tags.retain(|other| !other.eq_ignore_ascii_case(tag));
            tags.extend(adds.then(|| tag.to_owned()));
        }
        tags.sort();
        if self.find_any(id)?["tags"] == json!(tags) {
            return Ok(json!({ "node": id }));
        }
        self.update(resource_of(text(id)), &json!({ "id": id, "tags": tags }))
    }

    fn set_metafields(&mut self, inputs: &[Value]) -> Outcome {
        let mut checked = Vec::new();
        for input in inputs {
            let existing = self.find_any(&input["ownerId"])?["metafields"][metafield_name(input)].clone();
            let existing = self.get(&existing).cloned().unwrap_or_default();
            let Some(kind) = input["type"].as_str().or(existing["type"].as_str()) else {
                return refuse("type", "Type can't be blank", Some("BLANK"));
            };
            if kind == "number_integer" && text(&input["value"]).parse::<i64>().is_err() {
                return refuse("value", "Value must be an integer.", Some("INVALID_VALUE"));
            }
            let id = existing["id"].as_str().map_or_else(|| self.new_id("Metafield"), str::to_owned);
            let namespace = input["namespace"].as_str().unwrap_or("$app");
            checked.push(
                json!({ "id": id, "namespace": namespace, "key": input["key"], "type": kind, "value": input["value"] }),
            );
        }
        let ids: Vec<_> = checked.into_iter().map(|metafield| self.put(metafield)).collect();
        for (input, id) in inputs.iter().zip(&ids) {
            self.find_any(&input["ownerId"])?["metafields"][metafield_name(input)] = id.as_str().into();
        }
        Ok(json!({ "metafields": ids }))
    }

    fn delete_metafields(&mut self, inputs: &[Value]) -> Outcome {
        for input in inputs {
            if let Some(owner) = self.get_mut(&input["ownerId"]) {
                owner["metafields"][metafield_name(input)] = Value::Null;
            }
        }
        Ok(json!({}))
    }

    fn hold(&mut self, id: &Value, input: &Value) -> Outcome {
        let mut hold = input.clone();
        hold["id"] = self.new_id("FulfillmentHold").into();
        hold["heldByRequestingApp"] = true.into();
        let holds = &mut self.find("FulfillmentOrder", id)?["fulfillmentHolds"];
        if items(holds).iter().any(|other| other["handle"] == hold["handle"]) {
            return refuse("handle", "The handle is already in use by another hold on this fulfillment order.", None);
        }
        *holds = items(holds).iter().chain([&hold]).cloned().collect();
        Ok(json!({ "fulfillmentOrder": id, "fulfillmentHold": hold }))
    }

    fn release(&mut self, id: &Value, chosen: &Value) -> Outcome {
        let holds = &mut self.find("FulfillmentOrder", id)?["fulfillmentHolds"];
        let stays = |hold: &&Value| !chosen.is_null() && !items(chosen).contains(&hold["id"]);
        *holds = items(holds).iter().filter(stays).cloned().collect();
        Ok(json!({ "fulfillmentOrder": id }))
    }

    fn change_stock(&mut self, input: &Value, changes: &Value) -> Outcome {
        if self.ways.inventory_outages > 0 && input["changes"].is_array() {
            self.ways.inventory_outages -= 1;
            return refuse("input", "The service is temporarily unavailable.", Some("SERVICE_UNAVAILABLE"));
        }
        let mut checked = Vec::new();
        for change in items(changes) {
            let Some(level) = self.level(&change["inventoryItemId"], &change["locationId"]) else {
                return refuse("locationId", "The inventory item is not stocked at the location.", None);
            };
            let available = self.find_any(&level)?["available"].as_i64().unwrap_or_default();
            if change["changeFromQuantity"].as_i64().is_some_and(|expected| expected != available) {
                let message = "The changeFromQuantity argument no longer matches the persisted quantity.";
                return refuse("changeFromQuantity", message, Some("CHANGE_FROM_QUANTITY_STALE"));
            }
            checked.push((
                level,
                change["delta"].as_i64().map_or(change["quantity"].clone(), |delta| json!(available + delta)),
            ));
        }
        for (level, quantity) in checked {
            self.find_any(&level)?["available"] = quantity;
        }
        Ok(
            json!({ "inventoryAdjustmentGroup": { "id": self.new_id("InventoryAdjustmentGroup"), "reason": input["reason"] } }),
        )
    }
}
