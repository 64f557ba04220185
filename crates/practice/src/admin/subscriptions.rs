//! Webhook subscriptions, and the webhooks that are due to them. An app's own writes are among those.

use super::mutations::{Outcome, refuse};
use super::records::{Due, Records, items, resource_of, text};
use reprise_model::PersonalField;

use crate::prelude::*;

const LONGEST_NAME: usize = 50;

impl Records {
    pub(super) fn subscribe(&mut self, topic: &Value, settings: &Value) -> Outcome {
        let id = self.new_id("WebhookSubscription");
        self.save_subscription(json!({ "id": id, "topic": topic, "format": "JSON", "includeFields": [] }), settings)
    }

    pub(super) fn resubscribe(&mut self, id: &Value, settings: &Value) -> Outcome {
        let subscription = self.find("WebhookSubscription", id)?.clone();
        self.save_subscription(subscription, settings)
    }

    fn save_subscription(&mut self, mut new: Value, settings: &Value) -> Outcome {
        for (field, value) in settings.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            new[field] = value.clone();
        }
        let others: Vec<_> = self.all("WebhookSubscription").filter(|other| other["id"] != new["id"]).collect();
        let topic = text(&new["topic"]);
        if others.iter().any(|other| other["topic"] == topic && other["uri"] == new["uri"]) {
            return refuse("uri", "Address for this topic has already been taken", None);
        }
        if text(&new["name"]).len() > LONGEST_NAME
            || others.iter().any(|it| it["name"].is_string() && it["name"] == new["name"])
        {
            return refuse("name", "Name is too long, or has already been taken", None);
        }
        if topic.starts_with("METAOBJECTS") && !text(&new["filter"]).starts_with("type:") {
            return refuse("filter", "The filter must name the types of metaobject", None);
        }
        let is_protected =
            ["ORDERS", "CUSTOMER", "DRAFT_ORDERS", "REFUNDS", "FULFILLMENTS"].iter().any(|it| topic.starts_with(it));
        if is_protected && !self.ways.allows_customer_data {
            return refuse(
                "topic",
                "This app is not approved to subscribe to topics with protected customer data.",
                None,
            );
        }
        self.put(new);
        Ok(json!({}))
    }

    /// Has this told to its subscribers, with the record as it now stands.
    pub(super) fn announce(&mut self, topic: &'static str, id: &Value) {
        let name = topic.replace('/', "_").to_uppercase();
        let subscribers = self.all("WebhookSubscription").filter(|it| it["topic"] == name);
        let due = subscribers
            .filter_map(|it| Some(Due { address: text(&it["uri"]).to_owned(), topic, body: self.body_of(id)? }));
        let due: Vec<_> = due.collect();
        self.outbox.extend(due);
    }

    fn body_of(&self, id: &Value) -> Option<Value> {
        let record = self.get(id)?;
        let tags = items(&record["tags"]).iter().map(text).collect::<Vec<_>>().join(", ");
        let lower = |field: &str| text(&record[field]).to_lowercase();
        let mut body =
            record.get("webhook").cloned().unwrap_or_else(|| json!({ "id": plain_id(id), "admin_graphql_api_id": id }));
        let current = match resource_of(text(id)) {
            "Order" => json!({
                "tags": tags, "note": record["note"], "cancelled_at": record["cancelledAt"],
                "financial_status": lower("displayFinancialStatus"),
            }),
            "Customer" => json!({ "email": record["email"], "note": record["note"] }),
            _ => json!({ "title": record["title"], "status": lower("status"), "tags": tags }),
        };
        body.as_object_mut()?.extend(current.as_object()?.clone());
        body["updated_at"] = record["updatedAt"].clone();
        self.conform(&mut body);
        Some(body)
    }

    /// Withholds what the app may not see, and quotes the ids if the shop does.
    pub(crate) fn conform(&self, value: &mut Value) {
        match value {
            Value::Array(entries) => entries.iter_mut().for_each(|entry| self.conform(entry)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    let personal = match name.as_str() {
                        "email" => Some(PersonalField::Email),
                        "address1" | "zip" => Some(PersonalField::Address),
                        _ => None,
                    };
                    if personal.is_some_and(|field| self.ways.withheld.contains(&field)) {
                        *value = Value::Null;
                    } else if self.ways.has_ids_as_text && value.is_number() && (name == "id" || name.ends_with("_id"))
                    {
                        *value = value.to_string().into();
                    }
                    self.conform(value);
                }
            }
            _ => {}
        }
    }
}

/// The end of a full id, as a webhook has it.
pub(super) fn plain_id(id: &Value) -> Value {
    let end = text(id).rsplit('/').next().unwrap_or_default();
    end.parse::<u64>().map_or_else(|_| end.into(), Value::from)
}
