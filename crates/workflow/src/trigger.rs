//! What starts a workflow.

use reprise_model::Fact;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::Schedule;
use crate::fields::{Fields, Result};

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Trigger {
    ShopifyWebhook { topic: String },
    Manual,
    Schedule(Schedule),
}

const TOPICS: &[(&str, &str)] = &[
    ("orders/create", "an order is created"),
    ("orders/updated", "an order changes"),
    ("orders/paid", "an order is paid"),
    ("orders/cancelled", "an order is canceled"),
    ("orders/fulfilled", "an order is fulfilled"),
    ("orders/partially_fulfilled", "part of an order is fulfilled"),
    ("draft_orders/create", "a draft order is created"),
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

/// The topics that are "customer." and one of these.
const DOTTED: [&str; 4] = ["tags_added", "tags_removed", "joined_segment", "left_segment"];

/// The topics that have a plain name, which is the label.
pub fn topics() -> Vec<Fact> {
    TOPICS.iter().map(|&(topic, happens)| Fact { label: format!("When {happens}"), value: topic.to_owned() }).collect()
}

impl Trigger {
    pub fn of(written: Value) -> Result<Self> {
        Self::read(Fields::of(written, "trigger".to_owned())?, &mut Vec::new())
    }

    pub(crate) fn read(mut fields: Fields, warnings: &mut Vec<String>) -> Result<Self> {
        let trigger = match fields.text("kind", 100)?.to_lowercase().as_str() {
            "shopify_webhook" => {
                let mut topic = fields.text("topic", 100)?.to_lowercase();
                // With a slash it would be subscribed to, and never be recognised when it comes.
                if let Some(happens) = topic.strip_prefix("customer/").filter(|it| DOTTED.contains(it)) {
                    topic = format!("customer.{happens}");
                }
                if !(topic.contains('/') || topic.starts_with("customer.")) || topic.contains(char::is_whitespace) {
                    return Err(fields.error("topic", format!("“{topic}” is not a topic, such as orders/create")));
                }
                // Shopify has many more topics than are listed, so a near miss is advice and no error.
                let distance = |known: &str| strsim::damerau_levenshtein(known, &topic);
                let nearest = TOPICS.iter().map(|(known, _)| *known).min_by_key(|known| distance(known));
                if let Some(known) = nearest.filter(|known| distance(known) == 1) {
                    warnings.push(format!("The topic “{topic}” may never be sent. Is “{known}” meant?"));
                }
                Self::ShopifyWebhook { topic }
            }
            "manual" => Self::Manual,
            "schedule" => Self::Schedule(Schedule::read(&mut fields)?),
            other => {
                return Err(
                    fields.error("kind", format!("“{other}” is not one of shopify_webhook, manual and schedule"))
                );
            }
        };
        fields.finish()?;
        Ok(trigger)
    }

    pub fn topic(&self) -> Option<&str> {
        match self {
            Self::ShopifyWebhook { topic } => Some(topic),
            Self::Manual | Self::Schedule(_) => None,
        }
    }

    pub fn schedule(&self) -> Option<&Schedule> {
        match self {
            Self::Schedule(schedule) => Some(schedule),
            Self::Manual | Self::ShopifyWebhook { .. } => None,
        }
    }

    pub fn describe(&self) -> String {
        if let Some(schedule) = self.schedule() {
            return schedule.describe();
        }
        let Some(topic) = self.topic() else { return "Started by hand or by another workflow".to_owned() };
        match TOPICS.iter().find(|(known, _)| *known == topic) {
            Some((_, happens)) => format!("When {happens}"),
            None => format!("When Shopify sends {topic}"),
        }
    }
}
