//! What starts a workflow.

use reprise_model::TriggerKind;
use reprise_model::form::{Control, field};
use reprise_shopify::topics;
use strum::{Display, EnumDiscriminants, EnumString, VariantArray};

use crate::Schedule;
use crate::fields::{Fields, Result};
use crate::prelude::*;

#[derive(Debug, Clone, Serialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[strum_discriminants(name(Kind), derive(Display, EnumString, VariantArray), strum(serialize_all = "snake_case"))]
pub enum Trigger {
    ShopifyWebhook { topic: String },
    Manual,
    Schedule(Schedule),
}

impl Kind {
    fn describe(&self) -> TriggerKind {
        let (label, about, form) = match self {
            Self::ShopifyWebhook => {
                ("Shopify event", None, vec![field("topic", "Event", Control::Topic).initial("orders/create")])
            }
            Self::Manual => {
                ("By hand", Some("You start it yourself or over a file, or another workflow does."), vec![])
            }
            Self::Schedule => {
                let cron = field("cron", "Cron pattern", Control::Schedule).also("time_zone").initial("0 8 * * *");
                ("Schedule", None, vec![cron.hint("Minute, hour, day of the month, month, day of the week.")])
            }
        };
        TriggerKind { name: self.to_string(), label: label.into(), about: about.map(str::to_owned), form }
    }
}

impl Trigger {
    /// The one that has nothing to set up comes last.
    pub(crate) fn kinds() -> Vec<TriggerKind> {
        let mut kinds: Vec<_> = Kind::VARIANTS.iter().map(Kind::describe).collect();
        kinds.sort_by_key(|kind| kind.form.is_empty());
        kinds
    }

    pub fn of(written: Value) -> Result<Self> {
        Self::read(Fields::of(written, "trigger".to_owned())?, &mut Vec::new())
    }

    pub(crate) fn read(mut fields: Fields, warnings: &mut Vec<String>) -> Result<Self> {
        let kind = fields.text("kind", 100)?.to_lowercase();
        let unknown = |_| fields.error("kind", format!("“{kind}” is not one of shopify_webhook, manual and schedule"));
        let trigger = match kind.parse().map_err(unknown)? {
            Kind::ShopifyWebhook => {
                let topic = topics::read(&fields.text("topic", 100)?).map_err(|why| fields.error("topic", why))?;
                warnings.extend(topics::advice(&topic));
                Self::ShopifyWebhook { topic }
            }
            Kind::Manual => Self::Manual,
            Kind::Schedule => Self::Schedule(Schedule::read(&mut fields)?),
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
