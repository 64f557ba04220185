//! Orders, as they come in.

use rust_decimal::Decimal;

use super::{check_contact, over};
use crate::admin::bodies::plain_id;
use crate::admin::money::amount;
use crate::admin::records::{Outcome, Records, TEA_ROOM, WAREHOUSE, gid, given, items, refuse, stamp, text, whole};
use crate::order::SHIPPING_CENTS;
use crate::prelude::*;
use crate::sale::{Buyer, Currency, Payment, Risk, Sale};

/// The practice orders of the opening have lower ones.
const FIRST_NUMBER: u32 = 9001;
const LINES_PER_PARCEL: usize = 2;

/// What an order has beside the terms of its sale.
pub(super) struct Checkout {
    pub(super) id: Value,
    pub(super) number: u32,
    pub(super) customer: Value,
    /// As `line_of` makes them.
    pub(super) lines: Vec<Value>,
    /// In dollars.
    pub(super) postage: Decimal,
}

impl Records {
    pub(crate) fn sell(&mut self, sale: &Sale) -> Outcome {
        let checkout = self.checkout(self.lines_of(sale)?);
        let customer = self.buyer(&sale.buyer, checkout.number, &stamp(self.clock() - sale.age));
        let is_shipped = !sale.is_picked_up && !matches!(sale.buyer, Buyer::Nobody);
        let postage = Decimal::new(if is_shipped { SHIPPING_CENTS.into() } else { 0 }, 2);
        Ok(self.take_order(sale, Checkout { customer, postage, ..checkout }))
    }

    /// Takes its items out of stock, and has all of it told.
    pub(super) fn take_order(&mut self, sale: &Sale, checkout: Checkout) -> Value {
        let customer = checkout.customer.clone();
        let id = self.put_order(sale, checkout);
        self.announce_order(&id);
        for line in self.each(&self.at(&id)["lineItems"]).cloned().collect::<Vec<_>>() {
            if self.move_stock(&line["variant"], &self.ships_from(&line), -whole(&line["quantity"])).is_none() {
                self.announce("products/update", &line["product"]);
            }
        }
        if items(&self.at(&customer)["orders"]).len() > 1 {
            self.touch(&customer);
        }
        if sale.risk != Risk::Pending {
            self.announce_risk(&id);
        }
        id
    }

    /// As Shopify's does by default, it leaves the stock alone.
    pub(super) fn make_order(&mut self, input: &Value) -> Outcome {
        let line = |line: &Value| Ok(self.line_of(self.find("ProductVariant", &line["variantId"])?, &line["quantity"]));
        let lines = given(&input["lineItems"]).iter().map(line).collect::<Outcome<_>>()?;
        let customer = self.find("Customer", &input["customer"]["toAssociate"]["id"])?["id"].clone();
        let checkout = Checkout { customer, ..self.checkout(lines) };
        let id = self.put_order(&Sale::default().payment(payment_in(&input["financialStatus"])), checkout);
        self.announce_sale(&id);
        Ok(json!({ "order": id }))
    }

    /// Brings the shop in line with the webhook of a practice order, which the caller is to send.
    pub(crate) fn note_order(&mut self, order: &Value) {
        let [id, customer] =
            [("Order", order), ("Customer", &order["customer"])].map(|(kind, it)| json!(gid(kind, &it["id"])));
        let (number, payment) = (whole(&order["order_number"]) as u32, payment_in(&order["financial_status"]));
        if self.at(&customer).is_null() {
            self.put_shopper(&customer, text(&order["email"]), number, &self.now());
        }
        if self.at(&id).is_null() {
            let line = |line: &Value| {
                let [product, variant] =
                    ["Product", "ProductVariant"].map(|kind| json!(gid(kind, &line["product_id"])));
                json!({
                    "id": gid("LineItem", &line["id"]), "name": line["name"], "title": line["title"], "sku": line["sku"],
                    "quantity": line["quantity"], "price": line["price"], "vendor": self.at(&product)["vendor"],
                    "product": product, "variant": variant,
                })
            };
            let (lines, postage) =
                (items(&order["line_items"]).iter().map(line).collect(), &order["shipping_lines"][0]["price"]);
            let checkout = Checkout { id: id.clone(), number, customer, lines, postage: amount(postage) };
            self.put_order(&Sale::default().payment(payment), checkout);
        }
        match text(&order["financial_status"]) {
            "paid" => self.collect_payment(&id),
            "voided" => self.void(&id),
            _ => {}
        }
        self.set(&id, "cancelledAt", order["cancelled_at"].clone());
        self.set(&id, "updatedAt", self.now());
    }

    /// Of the next order, with no customer and no postage yet.
    pub(super) fn checkout(&mut self, lines: Vec<Value>) -> Checkout {
        let number = FIRST_NUMBER + self.count_made("Order") as u32;
        Checkout { id: self.new_id("Order"), number, customer: Value::Null, lines, postage: Decimal::ZERO }
    }

    pub(super) fn lines_of(&self, sale: &Sale) -> Outcome<Vec<Value>> {
        sale.lines.iter().map(|(sku, quantity)| Ok(self.line_of(self.variant_with(sku)?, &json!(quantity)))).collect()
    }

    /// With its price in dollars.
    pub(super) fn line_of(&self, variant: &Value, quantity: &Value) -> Value {
        let (product, option) =
            (self.at(&variant["product"]), variant["title"].as_str().filter(|it| *it != "Default Title"));
        let title = text(&product["title"]);
        json!({
            "name": option.map_or_else(|| title.to_owned(), |option| format!("{title} - {option}")), "title": title,
            "variantTitle": option, "sku": variant["sku"], "vendor": product["vendor"], "quantity": quantity,
            "price": variant["price"], "product": product["id"], "variant": variant["id"],
        })
    }

    fn put_order(&mut self, sale: &Sale, Checkout { id, number, customer, lines, postage }: Checkout) -> Value {
        let (placed_at, currency) = (self.clock() - sale.age, sale.currency);
        let (at, postage) = (stamp(placed_at), currency.for_dollars(postage));
        let price = currency.bag(postage);
        let title = if sale.is_picked_up { "Pickup" } else { "Standard" };
        let shipping =
            self.add("ShippingLine", json!({ "title": title, "originalPriceSet": price, "discountedPriceSet": price }));
        let visit = match &sale.campaign {
            Some(campaign) => json!({
                "source": "email", "utmParameters": { "source": "newsletter", "medium": "email", "campaign": campaign },
            }),
            None => json!({ "source": "direct" }),
        };
        let visit = self.add("CustomerVisit", over(visit, &json!({ "occurredAt": at })));
        let (email, address) = (&self.at(&customer)["email"], &self.at(&customer)["defaultAddress"]);
        self.put(json!({
            "id": id, "name": format!("#{number}"), "number": number, "email": email, "customer": customer, "test": true,
            "tags": sale.tags, "createdAt": at, "updatedAt": at, "presentmentCurrencyCode": currency.code(),
            "billingAddress": address, "shippingAddress": (!sale.is_picked_up).then_some(address), "sourceName": "web",
            "shippingLines": [shipping], "postage": currency.spell(postage), "discountCodes": sale.discount_code.as_slice(),
            "riskLevel": level_of(sale.risk), "visit": visit,
        }));
        self.push(&customer, "orders", &id);
        let share = if sale.discount_code.is_some() { Decimal::new(9, 1) } else { Decimal::ONE };
        for lines in lines.chunks(LINES_PER_PARCEL) {
            let method = if sale.is_picked_up { "PICK_UP" } else { "SHIPPING" };
            let parcel = self.add_parcel(&id, lines, method, placed_at);
            lines.iter().for_each(|line| self.add_line(&parcel, line, share));
        }
        self.pay(&id, sale.payment, &at);
        self.note_business(&id, sale);
        id
    }

    /// An order's first parcel ships from the warehouse, and any other from the tea room if that has all of it.
    pub(super) fn add_parcel(&mut self, order: &Value, lines: &[Value], method: &str, at: DateTime<Utc>) -> Value {
        let is_in_tea_room =
            |line: &Value| self.level(&self.at(&line["variant"])["inventoryItem"], &TEA_ROOM.into()).is_some();
        let is_first = items(&self.at(order)["fulfillmentOrders"]).is_empty();
        let location = if !is_first && lines.iter().all(is_in_tea_room) { TEA_ROOM } else { WAREHOUSE };
        let parcel = json!({
            "order": order, "location": location, "createdAt": stamp(at), "routedAt": at + self.ways.routing_time,
            "deliveryMethod": self.add("DeliveryMethod", json!({ "methodType": method })),
        });
        let parcel = self.add("FulfillmentOrder", parcel);
        self.push(order, "fulfillmentOrders", &parcel);
        parcel
    }

    /// The customer pays `share` of its price.
    pub(super) fn add_line(&mut self, parcel: &Value, line: &Value, share: Decimal) {
        let (order, quantity) = (self.at(parcel)["order"].clone(), &line["quantity"]);
        let currency = Currency::of(self.at(&order));
        let price = currency.for_dollars(amount(&line["price"]));
        let id = if line["id"].is_null() { self.new_id("LineItem") } else { line["id"].clone() };
        let packed = json!({
            "lineItem": id, "parcel": parcel, "sku": line["sku"], "productTitle": line["title"],
            "totalQuantity": quantity, "remainingQuantity": quantity,
        });
        let packed = self.add("FulfillmentOrderLineItem", packed);
        let own = json!({
            "id": id, "order": order, "inParcel": packed, "currentQuantity": quantity,
            "price": currency.spell(price), "paidEach": currency.spell(price * share),
        });
        self.put(over(line.clone(), &own));
        self.push(parcel, "lineItems", &packed);
        self.push(&order, "lineItems", &id);
    }

    pub(super) fn ships_from(&self, line: &Value) -> Value {
        self.at(&self.at(&line["inParcel"])["parcel"])["location"].clone()
    }

    /// Every sale also counts as a change to the products that were sold.
    pub(crate) fn announce_sale(&mut self, order: &Value) {
        let products: Vec<_> = self.each(&self.at(order)["lineItems"]).map(|line| line["product"].clone()).collect();
        self.announce_order(order);
        products.iter().for_each(|product| self.announce("products/update", product));
    }

    fn announce_order(&mut self, order: &Value) {
        self.announce("orders/create", order);
        self.announce_if_paid(order);
        self.announce("orders/updated", order);
    }

    pub(crate) fn assess(&mut self, order: &Value, risk: Risk) -> Outcome<()> {
        self.find("Order", order)?;
        self.set(order, "riskLevel", level_of(risk));
        self.announce_risk(order);
        Ok(())
    }

    fn announce_risk(&mut self, order: &Value) {
        self.tell("orders/risk_assessment_changed", |shop| {
            json!({
                "order_id": plain_id(order), "admin_graphql_api_order_id": order, "created_at": shop.now(),
                "risk_level": text(&shop.at(order)["riskLevel"]).to_lowercase(), "provider_id": null, "provider_title": null,
            })
        });
    }

    pub(super) fn close(&mut self, id: &Value, closes: bool) -> Outcome {
        self.find("Order", id)?;
        self.set(id, "closedAt", closes.then(|| self.now()));
        self.touch(id);
        Ok(json!({ "order": id }))
    }

    /// The id of the order with this name or full id.
    pub(crate) fn order_called(&self, name: &str) -> Outcome {
        let order = self.find("Order", &name.into()).ok().or_else(|| self.all("Order").find(|it| it["name"] == name));
        order.map_or_else(|| refuse("id", &format!("There is no order {name}"), None), |order| Ok(order["id"].clone()))
    }

    /// Each line of an order that has one of these SKUs, with the quantity that is given for it.
    pub(super) fn lines_with(&self, order: &Value, skus: &[(&str, u32)]) -> Outcome<Vec<(&Value, i64)>> {
        let line = |&(sku, quantity): &(&str, u32)| match self
            .each(&self.at(order)["lineItems"])
            .find(|it| it["sku"] == sku)
        {
            Some(line) => Ok((line, quantity.into())),
            None => refuse("sku", &format!("The order has no {sku}."), None),
        };
        skus.iter().map(line).collect()
    }

    /// An address, or a list of attributes, replaces the whole of the old one.
    pub(super) fn update_order(&mut self, input: &Value) -> Outcome {
        self.find("Order", &input["id"])?;
        check_contact(input)?;
        let (mut input, mut address) = (input.clone(), input["shippingAddress"].clone());
        if address.is_object() {
            if let Some(part) =
                ["lastName", "address1", "city", "countryCode"].into_iter().find(|it| address[it].is_null())
            {
                return refuse("shippingAddress", &format!("Enter the address's {part}"), None);
            }
            address["countryCodeV2"] = address["countryCode"].take();
            input["shippingAddress"] = self.add("MailingAddress", address);
        }
        self.update("Order", &input)
    }
}

fn payment_in(status: &Value) -> Payment {
    match text(status).to_lowercase().as_str() {
        "paid" => Payment::Paid,
        "authorized" | "voided" => Payment::Authorized,
        _ => Payment::Pending,
    }
}

fn level_of(risk: Risk) -> &'static str {
    match risk {
        Risk::Low => "LOW",
        Risk::Medium => "MEDIUM",
        Risk::High => "HIGH",
        Risk::Pending => "PENDING",
    }
}
