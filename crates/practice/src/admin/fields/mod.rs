//! The fields that Shopify works out from others.

mod orders;
mod payments;
mod products;

use rust_decimal::Decimal;

use super::money::dollars;
use super::records::{Records, end_of, items, resource_of, text};
use crate::prelude::*;
use crate::sale::Currency;

impl Records {
    pub(crate) fn field(&self, record: &Value, field: &str) -> Value {
        self.field_with(record, field, &Value::Null)
    }

    pub(super) fn field_with(&self, record: &Value, field: &str, arguments: &Value) -> Value {
        let derived = match (resource_of(&record["id"]), field) {
            (_, "legacyResourceId") => Some(end_of(&record["id"]).into()),
            (_, "metafield") => Some(self.metafield(record, arguments)["id"].clone()),
            ("Metafield", "jsonValue") => Some(json_value(record)),
            ("Shop", "ianaTimezone") => Some(self.ways.time_zone.into()),
            ("Shop", "plan") => Some(json!({ "partnerDevelopment": self.ways.is_for_development })),
            ("DiscountCodeNode", "codeDiscount") => {
                let mut discount = record[field].clone();
                discount["status"] = if self.has_come(&discount["endsAt"]) { "EXPIRED" } else { "ACTIVE" }.into();
                Some(discount)
            }
            ("Location", "inventoryLevels") => {
                let own = self.all("InventoryLevel").filter(|level| level["location"] == record["id"]);
                Some(own.map(|level| level["id"].clone()).collect())
            }
            ("MailingAddress", "name") => Some(full_name(record).into()),
            ("Customer", _) => self.of_customer(record, field),
            ("Order" | "DraftOrder", _) => {
                self.of_order(record, field).or_else(|| self.of_books(record, field, arguments))
            }
            ("OrderTransaction", _) => self.of_transaction(record, field),
            ("PaymentSchedule", _) => self.of_schedule(record, field),
            ("LineItem" | "DraftOrderLineItem", _) => self.of_line(record, field),
            ("FulfillmentOrder", _) => self.of_parcel(record, field),
            ("Product", _) => self.of_product(record, field, arguments),
            ("ProductVariant", _) => self.of_variant(record, field),
            ("InventoryItem" | "InventoryLevel", _) => self.of_stock(record, field, arguments),
            ("Collection", _) => self.of_collection(record, field, arguments),
            _ => None,
        };
        derived.unwrap_or_else(|| record[field].clone())
    }

    fn of_customer(&self, customer: &Value, field: &str) -> Option<Value> {
        let orders = || self.each(&customer["orders"]);
        let unless_null = |part: &str, whole: Value| if customer[part].is_null() { Value::Null } else { whole };
        Some(match field {
            "displayName" => full_name(customer).unwrap_or_else(|| text(&customer["email"]).to_owned()).into(),
            "defaultEmailAddress" => unless_null(
                "email",
                json!({ "emailAddress": customer["email"], "marketingState": customer["marketingState"] }),
            ),
            "defaultPhoneNumber" => unless_null("phone", json!({ "phoneNumber": customer["phone"] })),
            "addressesV2" => unless_null("defaultAddress", json!([customer["defaultAddress"]])),
            "numberOfOrders" => orders().count().to_string().into(),
            "lastOrder" => {
                let last = orders().max_by_key(|order| text(&order["createdAt"]));
                last.filter(|order| self.is_listed(order)).map(|order| order["id"].clone()).into()
            }
            "amountSpent" => {
                let spent = |order| {
                    let books = self.books(order);
                    Currency::of(order).in_dollars(books.total - books.refunded)
                };
                dollars(orders().filter(|order| order["cancelledAt"].is_null()).map(spent).sum::<Decimal>())
            }
            _ => return None,
        })
    }

    /// By its namespace and key, or by a key such as `custom.points`. Null if there is none.
    pub(super) fn metafield<'a>(&'a self, owner: &Value, named: &Value) -> &'a Value {
        let (namespace, key) = namespace_and_key(named);
        let mut own = items(&owner["metafields"]).iter().map(|id| self.at(id));
        own.find(|it| it["namespace"] == namespace && it["key"] == key).unwrap_or(&Value::Null)
    }
}

pub(super) fn namespace_and_key(named: &Value) -> (&str, &str) {
    let key = text(&named["key"]);
    named["namespace"].as_str().map(|namespace| (namespace, key)).or(key.split_once('.')).unwrap_or(("$app", key))
}

fn json_value(metafield: &Value) -> Value {
    let kind = text(&metafield["type"]);
    let is_json = kind.starts_with("list.")
        || matches!(
            kind,
            "boolean" | "json" | "number_integer" | "money" | "rating" | "weight" | "dimension" | "volume"
        );
    let parsed = serde_json::from_str(text(&metafield["value"])).ok().filter(|_| is_json);
    parsed.unwrap_or_else(|| metafield["value"].clone())
}

fn full_name(person: &Value) -> Option<String> {
    let parts: Vec<_> = ["firstName", "lastName"].iter().filter_map(|part| person[part].as_str()).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

fn count(entries: usize) -> Value {
    json!({ "count": entries, "precision": "EXACT" })
}
