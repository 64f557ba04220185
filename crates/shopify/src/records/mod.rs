//! Which record an event is about, and how that record has changed since.

mod differences;
mod picture;
mod reads;

use reprise_template::text_of;

pub use self::differences::{shown, store_differences};
pub use self::picture::{Now, Picture};
pub use self::reads::Reads;
use crate::prelude::*;

pub const RECORD_TYPES: [RecordType; 5] =
    [RecordType::Order, RecordType::DraftOrder, RecordType::Customer, RecordType::Product, RecordType::InventoryItem];
const LONGEST_ID: usize = 40;

/// It needs only the event's outermost fields.
pub fn about(shop: Option<&str>, topic: Option<&str>, event: &Value) -> Option<RecordKey> {
    if topic.and_then(PrivacyKind::of_topic).is_some() {
        return None;
    }
    let (kind, field) = match topic.and_then(|topic| topic.split('/').next()) {
        // A partner's call is no picture of a record, whatever id it carries.
        Some("hooks") => return None,
        Some("orders") if event["id"].is_null() => (RecordType::Order, "order_id"),
        Some("orders") => (RecordType::Order, "id"),
        Some("refunds" | "fulfillments" | "fulfillment_events" | "order_transactions") => {
            (RecordType::Order, "order_id")
        }
        Some("draft_orders") => (RecordType::DraftOrder, "id"),
        Some("customers") => (RecordType::Customer, "id"),
        Some(dotted) if dotted.starts_with("customer.") && event["customerId"].is_null() => {
            (RecordType::Customer, "customer_id")
        }
        Some(dotted) if dotted.starts_with("customer.") => (RecordType::Customer, "customerId"),
        Some("products") => (RecordType::Product, "id"),
        Some("variants") => (RecordType::Product, "product_id"),
        Some("inventory_items") => (RecordType::InventoryItem, "id"),
        Some("inventory_levels") => (RecordType::InventoryItem, "inventory_item_id"),
        _ => (type_in(&event["admin_graphql_api_id"])?, "admin_graphql_api_id"),
    };
    let id = plain_id(&event[field]);
    let is_an_id = (1..=LONGEST_ID).contains(&id.len()) && id.chars().all(|letter| letter.is_ascii_alphanumeric());
    is_an_id.then(|| RecordKey { shop: shop.unwrap_or_default().to_owned(), kind, id })
}

/// Whether a write to a record can bring this topic for it again and again.
pub fn follows_writes(topic: &str) -> bool {
    ["/update", "/updated", "/edited", "/changed", ".tags_added", ".tags_removed"]
        .iter()
        .any(|end| topic.ends_with(end))
}

/// 7001, also of gid://shopify/Order/7001.
pub fn plain_id(id: &Value) -> String {
    text_of(id).trim().rsplit('/').next().unwrap_or_default().to_owned()
}

pub(crate) fn graphql_type(kind: RecordType) -> &'static str {
    match kind {
        RecordType::Order => "Order",
        RecordType::DraftOrder => "DraftOrder",
        RecordType::Customer => "Customer",
        RecordType::Product => "Product",
        RecordType::InventoryItem => "InventoryItem",
    }
}

fn type_in(gid: &Value) -> Option<RecordType> {
    let (name, _) = gid.as_str()?.strip_prefix("gid://shopify/")?.split_once('/')?;
    RECORD_TYPES.into_iter().find(|kind| graphql_type(*kind) == name)
}
