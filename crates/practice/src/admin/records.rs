//! Everything in the shop, as JSON under its full id. Fields are named as in the schema, and one record
//! points at another by holding its id.

use chrono::SecondsFormat;
use indexmap::IndexMap;

use super::ways::Ways;
use crate::catalog::{PRODUCTS, SENCHA};
use crate::order::money;
use crate::prelude::*;

const WAREHOUSE: &str = "gid://shopify/Location/71820394501";
const TEA_ROOM: &str = "gid://shopify/Location/71820394502";
/// Sencha alone is kept in both places.
const SENCHA_IN_TEA_ROOM: u32 = 12;
const LINES_PER_PARCEL: usize = 2;
/// An app without `read_all_orders` sees none that is older.
const ORDERS_SHOWN_FOR: TimeDelta = TimeDelta::days(60);
const OPENED_AT: &str = "2026-01-05T09:00:00Z";

/// A webhook that has yet to be sent.
pub(crate) struct Due {
    pub(crate) address: String,
    pub(crate) topic: &'static str,
    pub(crate) body: Value,
}

#[derive(Default)]
pub(crate) struct Records {
    by_id: IndexMap<String, Value>,
    ids_made: u64,
    /// How far the shop's clock is ahead of the real one.
    pub(crate) skipped: TimeDelta,
    pub(crate) ways: Ways,
    pub(crate) outbox: Vec<Due>,
}

pub(super) fn gid(resource: &str, number: impl std::fmt::Display) -> String {
    format!("gid://shopify/{resource}/{number}")
}

fn gid_of(resource: &str, plain: &Value) -> String {
    gid(resource, plain.as_str().map_or_else(|| plain.to_string(), str::to_owned))
}

pub(super) fn resource_of(id: &str) -> &str {
    id.split('/').nth(3).unwrap_or_default()
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Records {
    pub(crate) fn clock(&self) -> DateTime<Utc> {
        Utc::now() + self.skipped
    }

    pub(super) fn now(&self) -> String {
        self.clock().to_rfc3339_opts(SecondsFormat::Secs, true)
    }

    pub(super) fn has_come(&self, time: &Value) -> bool {
        DateTime::parse_from_rfc3339(text(time)).is_ok_and(|time| time <= self.clock())
    }

    pub(super) fn is_listed(&self, record: &Value) -> bool {
        match resource_of(text(&record["id"])) {
            "FulfillmentOrder" => self.has_come(&record["routedAt"]),
            "Order" => DateTime::parse_from_rfc3339(text(&record["createdAt"]))
                .is_ok_and(|at| at + ORDERS_SHOWN_FOR > self.clock()),
            _ => true,
        }
    }

    pub(super) fn stocked() -> Self {
        let mut records = Self::default();
        records.put(json!({ "id": WAREHOUSE, "name": "Warehouse" }));
        records.put(json!({ "id": TEA_ROOM, "name": "Tea room" }));
        for product in &PRODUCTS {
            let [id, variant, item] = ["Product", "ProductVariant", "InventoryItem"].map(|it| gid(it, product.id));
            let in_tea_room = (product.sku == SENCHA.sku).then_some(SENCHA_IN_TEA_ROOM);
            let mut levels = Vec::new();
            for (location, stock) in [(WAREHOUSE, product.stock), (TEA_ROOM, in_tea_room)] {
                let Some(available) = stock else { continue };
                let id = records.new_id("InventoryLevel");
                levels
                    .push(records.put(json!({ "id": id, "item": item, "location": location, "available": available })));
            }
            let tracked = product.stock.is_some();
            records.put(json!({ "id": item, "sku": product.sku, "tracked": tracked, "inventoryLevels": levels }));
            let price = money(product.cents);
            records.put_variant(
                json!({ "id": variant, "sku": product.sku, "price": price, "product": id, "inventoryItem": item }),
                OPENED_AT,
            );
            let status = if tracked { "ACTIVE" } else { "ARCHIVED" };
            records.put_product(
                json!({ "id": id, "title": product.title, "status": status, "variants": [variant] }),
                OPENED_AT,
            );
        }
        records
    }

    pub(super) fn put_variant(&mut self, own: Value, made_at: &str) -> String {
        let usual = json!({
            "title": "Default Title", "position": 1, "taxable": false, "inventoryPolicy": "DENY",
            "selectedOptions": [{ "value": "Default Title" }], "createdAt": made_at, "updatedAt": made_at,
        });
        self.put_over(usual, own)
    }

    pub(super) fn put_product(&mut self, own: Value, made_at: &str) -> String {
        let usual = json!({
            "tags": [], "handle": text(&own["title"]).to_lowercase().replace(' ', "-"), "descriptionHtml": "",
            "vendor": "Practice Tea Shop", "productType": "", "options": [], "createdAt": made_at, "updatedAt": made_at,
        });
        self.put_over(usual, own)
    }

    fn put_over(&mut self, usual: Value, own: Value) -> String {
        self.put(
            [usual, own]
                .iter()
                .filter_map(Value::as_object)
                .flatten()
                .map(|(name, value)| (name, value.clone()))
                .collect(),
        )
    }

    pub(super) fn put_customer(&mut self, id: &str, email: &Value) {
        let now = self.now();
        self.put(json!({
            "id": id, "displayName": email, "email": email, "defaultEmailAddress": { "emailAddress": email }, "tags": [],
            "numberOfOrders": "0", "orders": [], "state": "ENABLED", "verifiedEmail": true, "taxExempt": false,
            "createdAt": now, "updatedAt": now,
        }));
    }

    /// Every sale also counts as a change to the products that were sold.
    pub(crate) fn announce_sale(&mut self, order: &Value) {
        let lines = self.get(order).into_iter().flat_map(|order| self.each(&order["lineItems"]));
        let products: Vec<_> = lines.map(|line| line["product"].clone()).collect();
        self.announce("orders/create", order);
        self.announce("orders/updated", order);
        products.iter().for_each(|product| self.announce("products/update", product));
    }

    /// Brings the shop in line with an order webhook that it is about to send.
    pub(crate) fn note_order(&mut self, order: &Value) {
        let id = gid_of("Order", &order["id"]);
        if !self.by_id.contains_key(&id) {
            self.add_order(&id, order);
        }
        let now = self.now();
        let record = &mut self.by_id[&id];
        record["displayFinancialStatus"] = text(&order["financial_status"]).to_uppercase().into();
        record["cancelledAt"] = order["cancelled_at"].clone();
        (record["updatedAt"], record["webhook"]) = (now.into(), order.clone());
    }

    fn add_order(&mut self, id: &str, order: &Value) {
        let price = |amount: &Value| {
            let money = json!({ "amount": amount, "currencyCode": order["currency"] });
            json!({ "shopMoney": money, "presentmentMoney": money })
        };
        let (now, nothing) = (self.now(), price(&json!("0.00")));
        let (mut lines, mut parcels) = (Vec::new(), Vec::new());
        for line in items(&order["line_items"]) {
            lines.push(self.put(json!({
                "id": gid_of("LineItem", &line["id"]), "name": line["name"], "title": line["title"], "sku": line["sku"],
                "quantity": line["quantity"], "originalUnitPriceSet": price(&line["price"]),
                "product": gid_of("Product", &line["product_id"]), "variant": gid_of("ProductVariant", line.get("variant_id").unwrap_or(&line["product_id"])),
                "currentQuantity": line["quantity"], "requiresShipping": true, "taxable": false, "isGiftCard": false,
                "totalDiscountSet": nothing, "customAttributes": [],
            })));
        }
        for _ in lines.chunks(LINES_PER_PARCEL) {
            let (parcel, routed_at) = (self.new_id("FulfillmentOrder"), self.clock() + self.ways.routing_time);
            parcels.push(self.put(json!({ "id": parcel, "order": id, "fulfillmentHolds": [], "routedAt": routed_at })));
        }
        let (email, address, shipping) = (&order["email"], &order["shipping_address"], &order["shipping_lines"][0]);
        let (subtotal, total, postage) =
            (price(&order["subtotal_price"]), price(&order["total_price"]), price(&shipping["price"]));
        let customer = gid_of("Customer", &order["customer"]["id"]);
        if !self.by_id.contains_key(&customer) {
            self.put_customer(&customer, email);
        }
        let buyer = &mut self.by_id[&customer];
        buyer["orders"] = items(&buyer["orders"]).iter().cloned().chain([id.into()]).collect();
        buyer["numberOfOrders"] = items(&buyer["orders"]).len().to_string().into();
        let shipping_line = self.put(json!({
            "id": gid_of("ShippingLine", &order["id"]), "title": shipping["title"],
            "originalPriceSet": postage, "discountedPriceSet": postage,
        }));
        let address = json!({
            "address1": address["address1"], "city": address["city"], "provinceCode": address["province_code"],
            "zip": address["zip"], "countryCodeV2": address["country_code"],
        });
        self.put(json!({
            "id": id, "name": order["name"], "number": order["order_number"], "email": email, "tags": [], "test": true,
            "closed": false, "createdAt": now, "processedAt": now, "customer": customer, "customerAcceptsMarketing": false,
            "currencyCode": order["currency"], "presentmentCurrencyCode": order["currency"], "taxesIncluded": false,
            "subtotalPriceSet": subtotal, "currentSubtotalPriceSet": subtotal, "totalShippingPriceSet": postage,
            "totalPriceSet": total, "currentTotalPriceSet": total, "totalOutstandingSet": nothing, "totalTaxSet": nothing,
            "shippingAddress": address, "shippingLines": [shipping_line], "lineItems": lines, "fulfillmentOrders": parcels,
            "paymentGatewayNames": [], "discountCodes": [], "customAttributes": [], "taxLines": [], "transactions": [],
            "fulfillments": [], "refunds": [],
        }));
    }

    pub(super) fn remove(&mut self, id: &Value) {
        self.by_id.shift_remove(text(id));
    }

    pub(super) fn new_id(&mut self, resource: &str) -> String {
        self.ids_made += 1;
        // A later id is not a larger one.
        let number = 52_000_000 + self.ids_made * 7_919 % 1_000_003;
        if self.ways.has_ids_as_text { gid(resource, format!("t{number:x}")) } else { gid(resource, number) }
    }

    /// Returns the record's id.
    pub(super) fn put(&mut self, record: Value) -> String {
        let id = text(&record["id"]).to_owned();
        self.by_id.insert(id.clone(), record);
        id
    }

    pub(super) fn get(&self, id: &Value) -> Option<&Value> {
        self.by_id.get(text(id))
    }

    pub(super) fn get_mut(&mut self, id: &Value) -> Option<&mut Value> {
        self.by_id.get_mut(text(id))
    }

    /// Oldest first.
    pub(crate) fn all(&self, resource: &str) -> impl Iterator<Item = &Value> {
        self.by_id.iter().filter(move |(id, _)| resource_of(id) == resource).map(|(_, record)| record)
    }

    /// The records that a list of ids points at.
    pub(super) fn each<'a>(&'a self, ids: &'a Value) -> impl Iterator<Item = &'a Value> {
        items(ids).iter().filter_map(|id| self.get(id))
    }

    /// The id of an inventory item's level at a location.
    pub(super) fn level(&self, item: &Value, location: &Value) -> Option<Value> {
        let level = self.each(&self.get(item)?["inventoryLevels"]).find(|level| level["location"] == *location)?;
        Some(level["id"].clone())
    }

    /// Adds to a SKU's stock in the warehouse, and returns how many there are then. None if it is not kept there.
    pub(crate) fn restock(&mut self, sku: &str, quantity: i64) -> Option<i64> {
        let item = self.all("InventoryItem").find(|item| item["sku"] == sku)?;
        let level = self.level(&item["id"], &WAREHOUSE.into())?;
        let available = &mut self.get_mut(&level)?["available"];
        *available = (available.as_i64()? + quantity).min(i32::MAX.into()).into();
        available.as_i64()
    }
}

/// "custom.points".
pub(super) fn metafield_name(arguments: &Value) -> String {
    match arguments["namespace"].as_str() {
        Some(namespace) => format!("{namespace}.{}", text(&arguments["key"])),
        None => text(&arguments["key"]).to_owned(),
    }
}
