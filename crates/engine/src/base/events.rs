//! Making an event of a body, wherever that comes from.

use bytes::Bytes;
use reprise_journal::Event;
use reprise_shopify::records;
use reprise_template::text_of;
use serde_json::value::RawValue;

use super::event_json::parse;
use crate::prelude::*;

pub(crate) const LONGEST_SUBJECT: usize = 120;

/// The subject of a partner's call that names nothing.
pub(crate) const UNNAMED_CALL: &str = "Call";

/// The field that marks an event as one that a sweep found. It has fewer fields than its webhook would have had.
pub(crate) const SWEPT: &str = "found_by_sweep";

/// Where events come from, for those that bring no headers to say so.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub shop: Option<String>,
    pub topic: Option<String>,
    pub received_at: DateTime<Utc>,
}

impl Source {
    /// An event that comes of another one, and so is as old as that.
    pub fn derived(from: &Event, topic: Option<String>, parsed: &Value, body: Bytes) -> Result<Event> {
        let event = Self { shop: from.shop.clone(), topic, received_at: from.received_at }.event(parsed, body)?;
        Ok(Event { next_serial: from.next_serial, ..event })
    }

    pub fn event(&self, parsed: &Value, body: Bytes) -> Result<Event> {
        if body.len() > limits::EVENT_BYTES {
            return Err(Error::TooLarge("The event is larger than the limit of 10 MB.".to_owned()));
        }
        let Self { shop, topic, received_at } = self.clone();
        let record = records::about(shop.as_deref(), topic.as_deref(), parsed).map(|record| record.to_string());
        Ok(Event {
            subject: subject(topic.as_deref(), parsed),
            record,
            shop,
            topic,
            received_at,
            next_serial: None,
            body,
        })
    }
}

pub(crate) fn read_given(event: Box<RawValue>) -> Result<(Value, Bytes)> {
    let body = Bytes::from(String::from(Box::<str>::from(event)));
    let parsed = parse(&body)?;
    check_given(&parsed).map_err(|fault| Error::Invalid(format!("The event cannot be used: {fault}")))?;
    Ok((parsed, body))
}

/// An event that a person brings may have been through a spreadsheet or a script that rounds ids.
pub(crate) fn check_given(event: &Value) -> Result<(), String> {
    if event.is_object() {
        reprise_items::check_ids(event)
    } else {
        Err("an event is one JSON object, in { }.".to_owned())
    }
}

/// What an event is about, as a merchant would name it: "Order #1042".
pub(crate) fn subject(topic: Option<&str>, event: &Value) -> String {
    let field = |name: &str| Some(text_of(&event[name])).filter(|text| !text.trim().is_empty());
    let first_of = |names: &[&str]| names.iter().find_map(|name| field(name));
    let named = |what: &str, names: &[&str]| first_of(names).map(|name| format!("{what} {name}"));
    let privacy_kind = topic.and_then(PrivacyKind::of_topic);
    let resource = topic.and_then(|topic| topic.split('/').next());
    let subject = match resource {
        _ if privacy_kind.is_some() => privacy_kind.map(|kind| subject_of_request(kind, event)),
        Some("orders") => named("Order", &["name", "order_number", "id", "order_id"]),
        Some("draft_orders") => named("Draft order", &["name", "id"]),
        Some("customers") => named("Customer", &["email", "last_name", "id"]),
        Some(dotted) if dotted.starts_with("customer.") => first_of(&["customerId", "customer_id"])
            .map(|id| format!("Customer {}", id.rsplit('/').next().unwrap_or_default())),
        Some("products") => named("Product", &["title", "id"]),
        Some("refunds") => named("Refund of order", &["order_id"]),
        Some("fulfillments") => named("Fulfilment", &["name", "id"]),
        Some("inventory_levels") => named("Inventory item", &["inventory_item_id"]),
        _ if field("name").is_some_and(|name| name.starts_with('#')) => named("Order", &["name"]),
        _ => None,
    };
    let unnamed = if resource == Some("hooks") { UNNAMED_CALL } else { "Event" };
    let subject = subject.or_else(|| first_of(&["name", "title", "email", "sku"])).or_else(|| named(unnamed, &["id"]));
    words::shorten(subject.as_deref().unwrap_or(unnamed), LONGEST_SUBJECT)
}

fn subject_of_request(kind: PrivacyKind, body: &Value) -> String {
    let mut known = ["email", "phone", "id"].into_iter().map(|field| text_of(&body["customer"][field]));
    let customer = known.find(|text| !text.trim().is_empty()).unwrap_or_else(|| "a customer".to_owned());
    match kind {
        PrivacyKind::DataRequest => format!("Data request of {customer}"),
        PrivacyKind::CustomerErasure => format!("Erasure of {customer}"),
        PrivacyKind::ShopErasure => "Erasure of the shop".to_owned(),
    }
}
