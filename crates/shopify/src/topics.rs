//! The topics of Shopify's webhooks, as people write and read them.

use reprise_model::{Fact, words};

const TOPICS: &[(&str, &str)] = &[
    ("orders/create", "an order is created"),
    ("orders/updated", "an order changes"),
    ("orders/paid", "an order is paid"),
    ("orders/cancelled", "an order is canceled"),
    ("orders/fulfilled", "an order is fulfilled"),
    ("orders/partially_fulfilled", "part of an order is fulfilled"),
    ("orders/risk_assessment_changed", "an order's risk is assessed"),
    ("draft_orders/create", "a draft order is created"),
    ("draft_orders/update", "a draft order changes"),
    ("refunds/create", "a refund is created"),
    ("fulfillments/create", "a fulfilment is created"),
    ("fulfillments/update", "a fulfilment changes"),
    ("customers/create", "a customer is created"),
    ("customers/update", "a customer changes"),
    ("customers/delete", "a customer is deleted"),
    ("customer.tags_added", "a customer is given a tag"),
    ("customer.tags_removed", "a customer loses a tag"),
    ("products/create", "a product is created"),
    ("products/update", "a product changes"),
    ("products/delete", "a product is deleted"),
    ("inventory_levels/update", "an inventory level changes"),
];

/// These have a plain name too. They need a scope beyond the suggested ones, and so are not listed.
const RARER: &[(&str, &str)] = &[("payment_schedules/due", "a payment falls due")];

/// The topics that are "customer." and one of these.
const DOTTED: [&str; 4] = ["tags_added", "tags_removed", "joined_segment", "left_segment"];

/// The topics that have a plain name, which is the label.
pub fn listed() -> Vec<Fact> {
    TOPICS.iter().map(|&(topic, _)| Fact { label: describe(topic), value: topic.to_owned() }).collect()
}

pub fn describe(topic: &str) -> String {
    match TOPICS.iter().chain(RARER).find(|(known, _)| *known == topic) {
        Some((_, happens)) => format!("When {happens}"),
        None => format!("When Shopify sends {topic}"),
    }
}

/// What has happened, in a word or two: "Paid", "Refund created".
pub fn happening(topic: &str) -> String {
    let (resource, what) = topic.split_once(['/', '.']).unwrap_or(("", topic));
    let what = match what {
        "create" => "created",
        "update" | "updated" => "changed",
        "delete" => "deleted",
        "cancelled" => "canceled",
        "risk_assessment_changed" => "risk assessed",
        other => other,
    };
    let subject = match resource {
        "refunds" => "refund",
        "fulfillments" | "fulfillment_events" => "fulfilment",
        "order_transactions" => "transaction",
        "inventory_levels" => "stock",
        "payment_schedules" => "payment",
        _ => "",
    };
    words::capitalized(format!("{subject} {what}").replace('_', " ").trim())
}

/// The topic as Shopify spells it.
pub fn read(typed: &str) -> Result<String, String> {
    let topic = typed.to_lowercase();
    // With a slash it would be subscribed to, and never be recognised when it comes.
    if let Some(happens) = topic.strip_prefix("customer/").filter(|it| DOTTED.contains(it)) {
        return Ok(format!("customer.{happens}"));
    }
    if !(topic.contains('/') || topic.starts_with("customer.")) || topic.contains(char::is_whitespace) {
        return Err(format!("“{topic}” is not a topic, such as orders/create"));
    }
    Ok(topic)
}

/// Shopify has many more topics than are listed, so a near miss is advice and no error.
pub fn advice(topic: &str) -> Option<String> {
    let distance = |known: &str| strsim::damerau_levenshtein(known, topic);
    let nearest = TOPICS.iter().map(|(known, _)| *known).min_by_key(|known| distance(known))?;
    (distance(nearest) == 1).then(|| format!("The topic “{topic}” may never be sent. Is “{nearest}” meant?"))
}
