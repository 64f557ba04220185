//! The topics that can be told from a record as it now stands.

use reprise_model::RecordKind::{Customers, Orders, Products};
use reprise_template::text_of;

use super::Record;
use crate::prelude::*;
use crate::values::{entries, time};

type Happened = fn(&Value) -> Option<DateTime<Utc>>;

pub struct PolledTopic {
    pub name: &'static str,
    pub kind: RecordKind,
    /// Whether it comes for each version of a record, and not just once.
    pub repeats: bool,
    happened: Happened,
}

/// In the order in which one record's events are stored.
pub static POLLED_TOPICS: [PolledTopic; 9] = [
    once("orders/create", Orders, created),
    once("orders/paid", Orders, paid),
    once("orders/fulfilled", Orders, fulfilled),
    once("orders/cancelled", Orders, |order| time(&order["cancelledAt"])),
    each_version("orders/updated", Orders, |order| time(&order["updatedAt"])),
    once("customers/create", Customers, created),
    each_version("customers/update", Customers, changed),
    once("products/create", Products, created),
    each_version("products/update", Products, changed),
];

const fn once(name: &'static str, kind: RecordKind, happened: Happened) -> PolledTopic {
    PolledTopic { name, kind, repeats: false, happened }
}

const fn each_version(name: &'static str, kind: RecordKind, happened: Happened) -> PolledTopic {
    PolledTopic { name, kind, repeats: true, happened }
}

impl PolledTopic {
    pub fn named(name: &str) -> Option<&'static Self> {
        POLLED_TOPICS.iter().find(|topic| topic.name == name)
    }

    /// When this happened to the record, if it has.
    pub fn happened_to(&self, record: &Record) -> Option<DateTime<Utc>> {
        (self.happened)(&record.node)
    }

    /// The record's id and version, which a webhook and a polled event of the same happening share.
    pub fn identify(&self, event: &Value) -> Option<(String, i64)> {
        let id = Some(text_of(&event["id"])).filter(|id| !id.is_empty())?;
        Some((id, if self.repeats { time(&event["updated_at"])?.timestamp() } else { 0 }))
    }
}

fn created(record: &Value) -> Option<DateTime<Utc>> {
    time(&record["createdAt"])
}

fn changed(record: &Value) -> Option<DateTime<Utc>> {
    time(&record["updatedAt"]).filter(|updated| Some(*updated) != created(record))
}

/// The time of the payment, so that an order that was paid long ago is not taken for new when someone tags it.
fn paid(order: &Value) -> Option<DateTime<Utc>> {
    matches!(order["displayFinancialStatus"].as_str()?, "PAID" | "PARTIALLY_REFUNDED").then_some(())?;
    let payments = entries(&order["transactions"])
        .iter()
        .filter(|it| it["status"] == "SUCCESS" && (it["kind"] == "SALE" || it["kind"] == "CAPTURE"));
    payments.filter_map(|it| created(it).max(time(&it["processedAt"]))).max().or(created(order))
}

fn fulfilled(order: &Value) -> Option<DateTime<Utc>> {
    (order["displayFulfillmentStatus"] == "FULFILLED").then_some(())?;
    entries(&order["fulfillments"]).iter().filter(|it| it["status"] == "SUCCESS").filter_map(created).max()
}
