//! What starts a workflow.

use reprise_shopify::topics;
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

impl Trigger {
    pub fn of(written: Value) -> Result<Self> {
        Self::read(Fields::of(written, "trigger".to_owned())?, &mut Vec::new())
    }

    pub(crate) fn read(mut fields: Fields, warnings: &mut Vec<String>) -> Result<Self> {
        let trigger = match fields.text("kind", 100)?.to_lowercase().as_str() {
            "shopify_webhook" => {
                let topic = topics::read(&fields.text("topic", 100)?).map_err(|why| fields.error("topic", why))?;
                warnings.extend(topics::advice(&topic));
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
        match self {
            Self::ShopifyWebhook { topic } => topics::describe(topic),
            Self::Manual => "Started by hand or by another workflow".to_owned(),
            Self::Schedule(schedule) => schedule.describe(),
        }
    }
}
