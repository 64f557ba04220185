//! The order, customer or product that an event is about, how it has changed since, and its story.

use std::fmt;
use std::str::FromStr;

use crate::Run;
use crate::prelude::*;

#[wire]
pub enum RecordType {
    Order,
    DraftOrder,
    Customer,
    Product,
    InventoryItem,
}

impl RecordType {
    /// As it reads in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::DraftOrder => "draft order",
            Self::InventoryItem => "inventory item",
            other => other.into(),
        }
    }
}

/// Names a record. It is written `example.myshopify.com:order:7001`, and its shop may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecordKey {
    pub shop: String,
    pub kind: RecordType,
    pub id: String,
}

impl RecordKey {
    /// Its page in Shopify's admin.
    pub fn admin_url(&self) -> Option<String> {
        let is_plain = |text: &str| text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        let handle =
            self.shop.strip_suffix(".myshopify.com").filter(|handle| is_plain(handle) && is_plain(&self.id))?;
        let page = match self.kind {
            RecordType::InventoryItem => "products/inventory".to_owned(),
            kind => format!("{}s", <&str>::from(kind)),
        };
        Some(format!("https://admin.shopify.com/store/{handle}/{page}/{}", self.id))
    }
}

impl fmt::Display for RecordKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.shop, <&str>::from(self.kind), self.id)
    }
}

impl FromStr for RecordKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let malformed = "a record is named like example.myshopify.com:order:7001";
        let [shop, kind, id] = text.split(':').collect::<Vec<_>>()[..] else { return Err(malformed) };
        Ok(Self { shop: shop.to_owned(), kind: kind.parse().map_err(|_| malformed)?, id: id.to_owned() })
    }
}

/// How a record differs from its event, in what is left to do.
#[wire]
pub struct ChangedSince {
    pub record: RecordType,
    /// "The order was canceled."
    pub summary: String,
    /// At most the first 20.
    pub differences: Vec<RecordChange>,
    /// It was canceled, refunded or deleted.
    pub is_called_off: bool,
    /// Why "Use the order as it is now" would be refused.
    pub cannot_use_current: Option<String>,
}

#[wire]
pub struct RecordChange {
    /// As a template names it: `shipping_address`.
    pub field: String,
    /// "Shipping address".
    pub label: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// All of that in a sentence.
    pub words: String,
}

/// Which picture of its record a resume goes by.
#[wire(Default)]
pub enum EventChoice {
    /// The event as it came.
    #[default]
    Original,
    /// The record as it is now.
    Current,
}

/// The failed runs of one cause whose record has changed.
#[wire(Default)]
pub struct ChangedRuns {
    /// Oldest first.
    pub items: Vec<ChangedRun>,
    /// How many of the cause's runs were not compared, for their number. Each is compared before it is sent.
    pub unchecked: u32,
    /// Set when Shopify could not say, and tells what Reprise went by.
    pub went_by: Option<String>,
}

#[wire]
pub struct ChangedRun {
    /// The newest of its chain.
    pub run: Uuid,
    pub subject: String,
    pub record: String,
    pub changed_since: ChangedSince,
}

#[wire]
pub struct RecordHeading {
    /// `example.myshopify.com:order:7001`.
    pub key: String,
    pub kind: RecordType,
    /// "Order #1042".
    pub title: String,
    pub shop: Option<String>,
    /// Such as the customer and the total, by the newest event.
    pub details: Vec<String>,
    /// Its page in Shopify's admin.
    pub admin_url: Option<String>,
}

/// All that Reprise has heard of one record, and done about it.
#[wire]
pub struct RecordStory {
    pub heading: RecordHeading,
    /// What is left undone and why, or that nothing is.
    pub summary: String,
    /// Oldest first.
    pub lines: Vec<StoryLine>,
    /// It has more events than the newest 100, which are told.
    pub shortened: bool,
}

#[wire]
pub struct StoryLine {
    pub at: DateTime<Utc>,
    /// "Paid", "warehouse.example is back". Null for a further run of the event in the line before.
    pub happening: Option<String>,
    /// The newest run of a chain.
    pub run: Option<Run>,
    /// "Done: rec-17", "Held: waiting for warehouse.example".
    pub outcome: String,
    pub needs_attention: bool,
}

/// How a record stands in Shopify.
#[wire]
pub struct RecordStanding {
    /// "Canceled in Shopify". Null if Shopify cannot say, or there is nothing to tell.
    pub standing: Option<String>,
    pub is_called_off: bool,
    /// Why Shopify cannot say.
    pub problem: Option<String>,
}

#[wire(query)]
pub struct RecordSearch {
    /// An order's number, a customer's email address, a product's title, or the id of any.
    pub q: String,
}
