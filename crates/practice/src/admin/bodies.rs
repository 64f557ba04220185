//! The webhooks that are due to the subscribers, an app's own writes among them, and what each one says.

use reprise_model::PersonalField;

use super::money::amount;
use super::records::{Due, Records, end_of, items, resource_of, text};
use crate::prelude::*;
use crate::sale::Currency;

impl Records {
    /// Notes that a record has changed just now, and has that told.
    pub(super) fn touch(&mut self, id: &Value) {
        self.set(id, "updatedAt", self.now());
        let topic = match resource_of(id) {
            "Order" => "orders/updated",
            "DraftOrder" => "draft_orders/update",
            "Fulfillment" => "fulfillments/update",
            "Customer" => "customers/update",
            "Product" => "products/update",
            "Collection" => "collections/update",
            "InventoryLevel" => "inventory_levels/update",
            _ => return self.touch_product_of(id),
        };
        self.announce(topic, id);
    }

    fn touch_product_of(&mut self, variant: &Value) {
        if resource_of(variant) == "ProductVariant" {
            self.touch(&self.at(variant)["product"].clone());
        }
    }

    /// Has this told, with the record as it now stands.
    pub(super) fn announce(&mut self, topic: &'static str, id: &Value) {
        if !self.at(id).is_null() {
            self.tell(topic, |records| records.body_of(id));
        }
    }

    pub(super) fn tell(&mut self, topic: &'static str, body: impl Fn(&Self) -> Value) {
        let name = topic.replace(['/', '.'], "_").to_uppercase();
        let subscribers = self.all("WebhookSubscription").filter(|it| it["topic"] == name);
        let due =
            subscribers.map(|it| Due { address: text(&it["uri"]).to_owned(), topic, body: self.conformed(body(self)) });
        let due: Vec<_> = due.collect();
        self.outbox.extend(due);
    }

    pub(crate) fn body_of(&self, id: &Value) -> Value {
        self.conformed(self.shown(self.at(id)))
    }

    fn shown(&self, record: &Value) -> Value {
        let (id, field) = (&record["id"], |name| self.field(record, name));
        let (one, all) = (|name| self.shown(self.at(&field(name))), |name| self.all_shown(&field(name)));
        let lower = |name| field(name).as_str().map(str::to_lowercase);
        let in_dollars = |name| field(name)["shopMoney"]["amount"].take();
        let tags = || items(&record["tags"]).iter().map(text).collect::<Vec<_>>().join(", ");
        let mut body = match resource_of(id) {
            "Order" => json!({
                "name": record["name"], "order_number": record["number"], "email": record["email"], "phone": record["phone"],
                "note": record["note"], "tags": tags(), "test": record["test"], "po_number": record["poNumber"],
                "processed_at": time(&record["createdAt"]), "closed_at": time(&record["closedAt"]),
                "cancelled_at": time(&record["cancelledAt"]), "cancel_reason": lower("cancelReason"),
                "financial_status": lower("displayFinancialStatus"),
                "fulfillment_status": match text(&field("displayFulfillmentStatus")) {
                    "FULFILLED" => Some("fulfilled"),
                    "PARTIALLY_FULFILLED" => Some("partial"),
                    _ => None,
                },
                "currency": "USD", "presentment_currency": record["presentmentCurrencyCode"],
                "subtotal_price": in_dollars("subtotalPriceSet"), "total_discounts": in_dollars("totalDiscountsSet"),
                "total_tax": in_dollars("totalTaxSet"), "total_price": in_dollars("totalPriceSet"),
                "total_price_set": both_currencies(&field("totalPriceSet")),
                "current_total_price": in_dollars("currentTotalPriceSet"), "total_outstanding": in_dollars("totalOutstandingSet"),
                "order_status_url": field("statusPageUrl"), "payment_gateway_names": field("paymentGatewayNames"),
                "discount_codes": mapped(&record["discountCodes"], |code| json!({ "code": code })),
                "note_attributes": mapped(&record["customAttributes"], |it| json!({ "name": it["key"], "value": it["value"] })),
                "customer": one("customer"), "shipping_address": one("shippingAddress"), "shipping_lines": all("shippingLines"),
                "line_items": all("lineItems"), "fulfillments": all("fulfillments"), "refunds": all("refunds"),
            }),
            "DraftOrder" => json!({
                "name": record["name"], "email": record["email"], "note": record["note2"], "tags": tags(),
                "status": lower("status"), "currency": "USD", "subtotal_price": in_dollars("subtotalPriceSet"),
                "total_price": in_dollars("totalPriceSet"), "invoice_url": field("invoiceUrl"),
                "invoice_sent_at": time(&record["invoiceSentAt"]), "completed_at": time(&record["completedAt"]),
                "order_id": plain_id(&record["order"]), "customer": one("customer"), "line_items": all("lineItems"),
            }),
            "LineItem" | "DraftOrderLineItem" => json!({
                "product_id": plain_id(&record["product"]), "variant_id": plain_id(&record["variant"]), "sku": record["sku"],
                "name": record["name"], "title": record["title"], "variant_title": record["variantTitle"],
                "vendor": record["vendor"], "quantity": record["quantity"], "current_quantity": record["currentQuantity"],
                "fulfillable_quantity": field("unfulfilledQuantity"), "price": in_dollars("originalUnitPriceSet"),
                "requires_shipping": true,
            }),
            "ShippingLine" => json!({ "title": record["title"], "price": in_dollars("originalPriceSet") }),
            "MailingAddress" => {
                return json!({
                    "name": field("name"), "first_name": record["firstName"], "last_name": record["lastName"],
                    "company": record["company"], "address1": record["address1"], "address2": record["address2"],
                    "city": record["city"], "province_code": record["provinceCode"], "zip": record["zip"],
                    "country": record["country"], "country_code": record["countryCodeV2"], "phone": record["phone"],
                });
            }
            "Fulfillment" => {
                let (tracking, order) = (&record["trackingInfo"], self.at(&record["order"]));
                json!({
                    "order_id": plain_id(&order["id"]), "name": record["name"], "status": lower("status"),
                    "location_id": plain_id(&record["location"]), "email": order["email"],
                    "tracking_company": tracking[0]["company"], "tracking_number": tracking[0]["number"],
                    "tracking_numbers": mapped(tracking, |it| it["number"].clone()), "tracking_url": tracking[0]["url"],
                    "destination": self.shown(self.at(&order["shippingAddress"])), "line_items": all("fulfillmentLineItems"),
                })
            }
            "FulfillmentLineItem" => {
                let mut line = one("lineItem");
                line["quantity"] = record["quantity"].clone();
                return line;
            }
            "Refund" => json!({
                "order_id": plain_id(&record["order"]), "note": record["note"], "processed_at": time(&record["createdAt"]),
                "refund_line_items": all("refundLineItems"), "transactions": all("transactions"),
            }),
            "RefundLineItem" => json!({
                "line_item_id": plain_id(&record["lineItem"]), "quantity": record["quantity"], "line_item": one("lineItem"),
                "restock_type": lower("restockType"), "location_id": plain_id(&record["location"]),
                "subtotal_set": both_currencies(&record["subtotalSet"]),
            }),
            "OrderTransaction" => {
                let currency = Currency::of(self.at(&record["order"]));
                json!({
                    "order_id": plain_id(&record["order"]), "kind": lower("kind"), "status": lower("status"),
                    "gateway": record["gateway"], "amount": currency.spell(amount(&record["amount"])), "currency": currency.code(),
                })
            }
            "PaymentSchedule" => json!({
                "payment_terms_id": plain_id(&record["paymentTerms"]), "due_at": time(&record["dueAt"]),
                "completed_at": time(&field("completedAt")), "balance_due": field("balanceDue")["amount"],
            }),
            // Its webhooks have no tags, and nothing of its orders.
            "Customer" => json!({
                "email": record["email"], "phone": record["phone"], "first_name": record["firstName"],
                "last_name": record["lastName"], "note": record["note"], "state": lower("state"), "currency": "USD",
                "verified_email": record["verifiedEmail"], "tax_exempt": record["taxExempt"] == true,
                "default_address": one("defaultAddress"),
            }),
            "Product" => json!({
                "title": record["title"], "handle": record["handle"], "body_html": record["descriptionHtml"],
                "vendor": record["vendor"], "product_type": record["productType"], "status": lower("status"), "tags": tags(),
                "published_at": time(&field("publishedAt")), "variants": all("variants"),
                "variant_gids": mapped(&record["variants"], |id| json!({ "admin_graphql_api_id": id })),
            }),
            "ProductVariant" => json!({
                "product_id": plain_id(&record["product"]), "title": record["title"], "sku": record["sku"],
                "barcode": record["barcode"], "position": record["position"], "price": record["price"],
                "compare_at_price": record["compareAtPrice"], "inventory_item_id": plain_id(&record["inventoryItem"]),
                "inventory_policy": lower("inventoryPolicy"), "inventory_quantity": field("inventoryQuantity"),
            }),
            "Collection" => {
                json!({ "title": record["title"], "handle": record["handle"], "body_html": record["descriptionHtml"] })
            }
            "InventoryLevel" => {
                return json!({
                    "inventory_item_id": plain_id(&record["item"]), "location_id": plain_id(&record["location"]),
                    "available": record["available"], "updated_at": time(&record["updatedAt"]), "admin_graphql_api_id": id,
                });
            }
            _ => return Value::Null,
        };
        (body["id"], body["admin_graphql_api_id"]) = (plain_id(id), id.clone());
        for (name, kept_as) in [("created_at", "createdAt"), ("updated_at", "updatedAt")] {
            if record[kept_as].is_string() {
                body[name] = time(&record[kept_as]);
            }
        }
        body
    }

    fn all_shown(&self, ids: &Value) -> Value {
        self.each(ids).map(|record| self.shown(record)).collect()
    }

    /// Withholds what the app may not see, and quotes the ids if the shop does.
    pub(crate) fn conformed(&self, mut body: Value) -> Value {
        self.conform(&mut body);
        body
    }

    fn conform(&self, value: &mut Value) {
        match value {
            Value::Array(entries) => entries.iter_mut().for_each(|entry| self.conform(entry)),
            Value::Object(fields) => {
                let is_of_a_person = fields.contains_key("first_name");
                for (name, value) in fields {
                    let personal = match name.as_str() {
                        "name" | "first_name" | "last_name" if is_of_a_person => Some(PersonalField::Name),
                        "email" => Some(PersonalField::Email),
                        "phone" => Some(PersonalField::Phone),
                        "address1" | "address2" | "zip" => Some(PersonalField::Address),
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
    id.as_str().map(|_| end_of(id).parse::<u64>().map_or_else(|_| end_of(id).into(), Value::from)).into()
}

fn time(kept: &Value) -> Value {
    kept.as_str().map(|time| time.replace('Z', "+00:00")).into()
}

fn mapped(list: &Value, entry: impl Fn(&Value) -> Value) -> Value {
    items(list).iter().map(entry).collect()
}

fn both_currencies(bag: &Value) -> Value {
    let money = |whose: &str| json!({ "amount": bag[whose]["amount"], "currency_code": bag[whose]["currencyCode"] });
    json!({ "shop_money": money("shopMoney"), "presentment_money": money("presentmentMoney") })
}
