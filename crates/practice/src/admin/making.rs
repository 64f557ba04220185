//! Making and deleting products, customers and orders, as a development store is filled for a test.

use super::mutations::{Outcome, refuse};
use super::records::{Records, items, text};
use super::subscriptions::plain_id;
use crate::order::money;
use crate::prelude::*;

impl Records {
    pub(super) fn make_product(&mut self, input: &Value) -> Outcome {
        let (id, mut variants) = (self.new_id("Product"), Vec::new());
        for given in items(&input["variants"]) {
            let (variant, item, mut levels) = (self.new_id("ProductVariant"), self.new_id("InventoryItem"), Vec::new());
            for stock in items(&given["inventoryQuantities"]) {
                self.find("Location", &stock["locationId"])?;
                let level = self.new_id("InventoryLevel");
                levels.push(self.put(json!({ "id": level, "item": item, "location": stock["locationId"], "available": stock["quantity"] })));
            }
            let tracked = given["inventoryItem"]["tracked"] == true;
            self.put(json!({ "id": item, "sku": given["sku"], "tracked": tracked, "inventoryLevels": levels }));
            variants.push(self.put_variant(json!({ "id": variant, "sku": given["sku"], "price": given["price"], "product": id, "inventoryItem": item }), &self.now()));
        }
        let status = input["status"].as_str().unwrap_or("ACTIVE");
        self.put_product(
            json!({ "id": id, "title": input["title"], "status": status, "variants": variants }),
            &self.now(),
        );
        self.announce("products/create", &json!(id));
        Ok(json!({ "product": id }))
    }

    pub(super) fn make_customer(&mut self, input: &Value) -> Outcome {
        if input["email"].is_string() && self.all("Customer").any(|other| other["email"] == input["email"]) {
            return refuse("email", "Email has already been taken", None);
        }
        let id = self.new_id("Customer");
        self.put_customer(&id, &input["email"]);
        self.announce("customers/create", &json!(id));
        Ok(json!({ "customer": id }))
    }

    pub(super) fn make_order(&mut self, input: &Value) -> Outcome {
        let (mut lines, mut cents) = (Vec::new(), 0.0);
        for line in items(&input["lineItems"]) {
            let variant = self.find("ProductVariant", &line["variantId"])?.clone();
            let title = self.find("Product", &variant["product"])?["title"].clone();
            cents += text(&variant["price"]).parse::<f64>().unwrap_or_default()
                * 100.0
                * line["quantity"].as_f64().unwrap_or_default();
            lines.push(json!({
                "id": plain_id(&self.new_id("LineItem").into()), "product_id": plain_id(&variant["product"]),
                "variant_id": plain_id(&variant["id"]), "sku": variant["sku"], "name": title, "title": title,
                "quantity": line["quantity"], "price": variant["price"],
            }));
        }
        let customer = self.find("Customer", &input["customer"]["toAssociate"]["id"])?.clone();
        let (id, total) = (json!(self.new_id("Order")), money(cents.round() as u32));
        let number = 9001 + self.all("Order").count();
        self.note_order(&json!({
            "id": plain_id(&id), "admin_graphql_api_id": id, "name": format!("#{number}"), "order_number": number,
            "email": customer["email"], "customer": { "id": plain_id(&customer["id"]), "email": customer["email"] },
            "currency": "USD", "subtotal_price": total, "total_price": total, "line_items": lines,
            "financial_status": input["financialStatus"].as_str().unwrap_or("pending").to_lowercase(),
            "created_at": self.now(), "shipping_lines": [{ "title": "Standard", "price": "0.00" }],
        }));
        self.announce_sale(&id);
        Ok(json!({ "order": id }))
    }

    /// A record goes with its parts.
    pub(super) fn delete(&mut self, resource: &str, id: &Value) -> Outcome {
        let record = self.find(resource, id)?.clone();
        if resource == "Customer" && self.each(&record["orders"]).next().is_some() {
            return refuse("id", "Customer can't be deleted because they have associated orders", None);
        }
        let variants: Vec<_> =
            self.each(&record["variants"]).flat_map(|it| [it["id"].clone(), it["inventoryItem"].clone()]).collect();
        variants.iter().chain([id]).for_each(|id| self.remove(id));
        Ok(json!({}))
    }
}
