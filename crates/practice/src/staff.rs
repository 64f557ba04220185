//! What the shop's staff and customers do, with which a test sets its scene. Each sends the webhooks that Shopify
//! would. An order is given by its name or its full id.

use anyhow::{Result, anyhow};

use crate::admin::{Email, Outcome, Records, text};
use crate::order::OrderChange;
use crate::prelude::*;
use crate::sale::{Risk, Sale};
use crate::store::Store;

impl Store {
    /// Takes an order, which lowers the stock. Returns the body of its webhook.
    pub fn sell(&self, sale: Sale) -> Result<Value> {
        self.as_staff(|shop| shop.sell(&sale).map(|order| shop.body_of(&order)))
    }

    /// Returns the orders' full ids.
    pub fn sell_many(&self, sales: impl IntoIterator<Item = Sale>) -> Result<Vec<String>> {
        self.as_staff(|shop| sales.into_iter().map(|sale| Ok(text(&shop.sell(&sale)?).to_owned())).collect())
    }

    /// Goes by the sale's lines, customer, age and tags. Returns the body of its webhook.
    pub fn draft_order(&self, sale: Sale) -> Result<Value> {
        self.as_staff(|shop| shop.draft(&sale).map(|draft| shop.body_of(&draft)))
    }

    pub fn change_order(&self, order: &str, change: OrderChange) -> Result<()> {
        self.as_staff(|shop| shop.change_order(order, change))
    }

    pub fn assess(&self, order: &str, risk: Risk) -> Result<()> {
        self.as_staff(|shop| shop.assess(&shop.order_called(order)?, risk))
    }

    /// Ships so many of these SKUs, or with none all that is left. Each location makes a fulfilment, and this returns
    /// the body of the first one's webhook.
    pub fn fulfill(&self, order: &str, lines: &[(&str, u32)], tracking_number: Option<&str>) -> Result<Value> {
        self.as_staff(|shop| shop.ship(&shop.order_called(order)?, lines, tracking_number).map(|it| shop.body_of(&it)))
    }

    /// Refunds so many of these SKUs, or with none the whole order, and restocks nothing. Returns the body of its webhook.
    pub fn refund(&self, order: &str, lines: &[(&str, u32)]) -> Result<Value> {
        self.as_staff(|shop| shop.take_back(&shop.order_called(order)?, lines).map(|refund| shop.body_of(&refund)))
    }

    /// The payment of an order on terms falls due. Returns the body of its webhook.
    pub fn fall_due(&self, order: &str) -> Result<Value> {
        self.as_staff(|shop| shop.fall_due(&shop.order_called(order)?).map(|schedule| shop.body_of(&schedule)))
    }

    /// So many are in the warehouse from now on, and none anywhere else.
    pub fn set_stock(&self, sku: &str, quantity: i32) -> Result<()> {
        self.as_staff(|shop| shop.count_stock(sku, quantity.into()))
    }

    /// An active product in the online store, with a variant for each SKU, price and stock. Returns its full id.
    pub fn add_product(&self, title: &str, variants: &[(&str, &str, i32)]) -> Result<String> {
        self.as_staff(|shop| Ok(text(&shop.launch(title, variants)?).to_owned()))
    }

    /// A collection, sorted by hand, of the products with these SKUs. Returns its full id.
    pub fn add_collection(&self, title: &str, skus: &[&str]) -> Result<String> {
        self.as_staff(|shop| Ok(text(&shop.collect(title, skus)?).to_owned()))
    }

    /// What the shop has written to its customers, oldest first.
    pub fn emails(&self) -> Vec<Email> {
        self.with(|admin| admin.records.emails.clone())
    }

    fn as_staff<T>(&self, work: impl FnOnce(&mut Records) -> Outcome<T>) -> Result<T> {
        self.with(|admin| work(&mut admin.records)).map_err(|refusal| anyhow!("{}", text(&refusal["message"])))
    }
}
