//! The names under which a workflow reads the store, and which of them each topic leads to.

use reprise_template::text_of;

use crate::prelude::*;

/// It is also the query that reads its record, except for the store's own.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub name: &'static str,
    pub kind: &'static str,
    pub label: &'static str,
}

const fn name(name: &'static str, kind: &'static str, label: &'static str) -> Name {
    Name { name, kind, label }
}

pub static NAMES: [Name; 17] = [
    name("order", "Order", "Order"),
    name("draftOrder", "DraftOrder", "Draft order"),
    name("refund", "Refund", "Refund"),
    name("fulfillment", "Fulfillment", "Fulfillment"),
    name("fulfillmentOrder", "FulfillmentOrder", "Shipment"),
    name("return", "Return", "Return"),
    name("customer", "Customer", "Customer"),
    name("company", "Company", "Company"),
    name("product", "Product", "Product"),
    name("productVariant", "ProductVariant", "Variant"),
    name("collection", "Collection", "Collection"),
    name("inventoryItem", "InventoryItem", "Inventory item"),
    name("inventoryLevel", "InventoryLevel", "Stock level"),
    name("location", "Location", "Location"),
    name("paymentSchedule", "PaymentSchedule", "Payment schedule"),
    name("metaobject", "Metaobject", "Metaobject"),
    name("store", "Shop", "Store"),
];

/// How an event leads to a name's record.
#[derive(Clone, Copy)]
pub(crate) enum Lead {
    /// Its id is at the first of these JSON pointers that has a value.
    Id(&'static [&'static str]),
    /// By this path from another name.
    Through(&'static [&'static str]),
    /// There is only one.
    Store,
}

const OWN_ID: Lead = Lead::Id(&["/id", "/admin_graphql_api_id"]);
const OF_AN_ORDER: (&str, Lead) = ("order", Lead::Id(&["/order_id"]));
const OF_AN_ITEM: [(&str, Lead); 2] = [
    ("productVariant", Lead::Through(&["inventoryItem", "variant"])),
    ("product", Lead::Through(&["inventoryItem", "variant", "product"])),
];

fn leads(topic: &str) -> &'static [(&'static str, Lead)] {
    match topic.split_once(['/', '.']).unwrap_or_default() {
        (_, "delete" | "redact" | "data_request" | "merge") => &[],
        ("orders", "edited") => &[("order", Lead::Id(&["/order_edit/order_id"]))],
        ("orders", "risk_assessment_changed" | "shopify_protect_eligibility_changed") => {
            &[("order", Lead::Id(&["/order_id", "/id"]))]
        }
        ("order_transactions", _) => &[OF_AN_ORDER],
        ("orders", _) => &[("order", OWN_ID)],
        ("draft_orders", _) => &[("draftOrder", OWN_ID)],
        ("refunds", _) => &[("refund", OWN_ID), OF_AN_ORDER],
        ("fulfillments", _) => &[("fulfillment", OWN_ID), OF_AN_ORDER],
        ("fulfillment_events", _) => &[("fulfillment", Lead::Id(&["/fulfillment_id"])), OF_AN_ORDER],
        ("fulfillment_orders", _) => &[
            ("fulfillmentOrder", Lead::Id(&["/fulfillment_order/id", "/original_fulfillment_order/id"])),
            ("order", Lead::Through(&["fulfillmentOrder", "order"])),
        ],
        ("returns", _) => &[("return", OWN_ID), ("order", Lead::Through(&["return", "order"]))],
        ("customers", _) => &[("customer", Lead::Id(&["/id", "/customerId", "/admin_graphql_api_id"]))],
        ("customer", _) => &[("customer", Lead::Id(&["/customerId", "/customer_id"]))],
        ("companies", _) => &[("company", OWN_ID)],
        ("products", _) => &[("product", OWN_ID)],
        ("variants", _) => &[("productVariant", OWN_ID), ("product", Lead::Through(&["productVariant", "product"]))],
        ("collections", _) => &[("collection", OWN_ID)],
        ("inventory_items", _) => &[("inventoryItem", OWN_ID), OF_AN_ITEM[0], OF_AN_ITEM[1]],
        ("inventory_levels", _) => &[
            ("inventoryItem", Lead::Id(&["/inventory_item_id"])),
            ("inventoryLevel", Lead::Id(&["/admin_graphql_api_id"])),
            ("location", Lead::Id(&["/location_id"])),
            OF_AN_ITEM[0],
            OF_AN_ITEM[1],
        ],
        ("locations", _) => &[("location", OWN_ID)],
        ("payment_schedules", _) => &[("paymentSchedule", OWN_ID)],
        ("metaobjects", _) => &[("metaobject", OWN_ID)],
        _ => &[],
    }
}

/// With the event's own record first, and the store last.
pub fn names_led_to(topic: Option<&str>) -> impl Iterator<Item = &'static Name> + use<> {
    let own = leads(topic.unwrap_or_default()).iter().map(|(name, _)| *name);
    own.chain(["store"]).filter_map(Name::called)
}

impl Name {
    pub fn called(name: &str) -> Option<&'static Self> {
        NAMES.iter().find(|it| it.name == name)
    }

    pub(crate) fn of_kind(kind: &str) -> Option<&'static Self> {
        NAMES.iter().find(|it| it.kind == kind)
    }

    pub(crate) fn query(&self) -> &'static str {
        if self.name == "store" { "shop" } else { self.name }
    }

    /// Shopify has no query for it but `node`.
    pub(crate) fn is_read_as_a_node(&self) -> bool {
        self.name == "paymentSchedule"
    }

    pub(crate) fn lead(&self, topic: Option<&str>) -> Option<Lead> {
        let own = leads(topic.unwrap_or_default()).iter().find(|(name, _)| *name == self.name);
        own.map(|(_, lead)| *lead).or((self.name == "store").then_some(Lead::Store))
    }

    /// In full. `at` gives the event's value at a JSON pointer.
    pub(crate) fn id_in(&self, pointers: &[&str], at: impl Fn(&str) -> Value) -> Option<String> {
        let id = pointers.iter().map(|pointer| text_of(&at(pointer))).find(|id| !id.trim().is_empty())?;
        Some(if id.starts_with("gid://") { id } else { format!("gid://shopify/{}/{}", self.kind, id.trim()) })
    }
}
