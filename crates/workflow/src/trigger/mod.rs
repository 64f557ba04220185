//! What starts a workflow.

mod change;
mod hook;
mod schedule;

use reprise_model::form::{Control, FormField, choice, field};
use reprise_model::{Listener, TriggerKind, Watch, words};
use reprise_shopify::feeds::{TAG_TOPICS, WATCHABLE, Watchable};
use reprise_shopify::topics;
use strum::{Display, EnumDiscriminants, EnumString, VariantArray};

pub use self::change::{ChangeTrigger, gained_and_lost};
pub use self::hook::{Hook, HookProof};
pub use self::schedule::{Schedule, time_zones};
use crate::fields::{Fields, Result};
use crate::prelude::*;

const MOST_TRIGGERS: usize = 10;
const LONGEST_QUIET: u32 = 3600;
/// Each of their events is the whole of one record, so that the last of a burst says it all.
const IN_BURSTS: [&str; 4] = ["orders/updated", "draft_orders/update", "customers/update", "products/update"];

#[derive(Debug, Clone, Serialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[strum_discriminants(name(Kind), derive(Display, EnumString, VariantArray), strum(serialize_all = "snake_case"))]
pub enum Trigger {
    ShopifyWebhook {
        topic: String,
        /// Events about one record that come within this time of each other start one run, with the newest.
        #[serde(skip_serializing_if = "Option::is_none")]
        quiet_seconds: Option<u32>,
    },
    ShopifyChange(ChangeTrigger),
    Schedule(Schedule),
    Webhook(Hook),
    Manual {
        /// What each of its events is, by its `id`, so that the steps can read that record by its name.
        #[serde(skip_serializing_if = "Option::is_none")]
        records: Option<String>,
    },
}

impl Kind {
    fn describe(&self) -> TriggerKind {
        let (label, about, form) = match self {
            Self::ShopifyWebhook => {
                let topic = field("topic", "Event", Control::Topic).initial("orders/create");
                ("Shopify event", None, vec![topic, quiet_field().when("topic", &IN_BURSTS)])
            }
            Self::ShopifyChange => {
                let about = "Reprise remembers how each record is now, and starts when it changes in this way.";
                ("A change", Some(about), ChangeTrigger::form())
            }
            Self::Manual => {
                let labels = WATCHABLE.each_ref().map(|it| words::capitalized(&it.records.replace('_', " ")));
                let records = WATCHABLE.iter().zip(&labels).map(|(it, label)| (it.records, label.as_str()));
                let records =
                    choice("records", "It is run for", &Vec::from_iter([("", "Anything")].into_iter().chain(records)));
                ("By hand", Some("You start it yourself or over a file, or another workflow does."), vec![records])
            }
            Self::Webhook => (
                "Webhook",
                Some("Another system, such as a warehouse, calls an address of this workflow."),
                Hook::form(),
            ),
            Self::Schedule => {
                let cron = field("cron", "Cron pattern", Control::Schedule).also("time_zone").initial("0 8 * * *");
                ("Schedule", None, vec![cron.hint("Minute, hour, day of the month, month, day of the week.")])
            }
        };
        TriggerKind { name: self.to_string(), label: label.into(), about: about.map(str::to_owned), form }
    }
}

fn quiet_field() -> FormField {
    field("quiet_seconds", "Wait until it is left alone for", Control::Duration)
        .hint("Many changes in a row then count as one.")
        .rare()
}

fn quiet_seconds(fields: &mut Fields) -> Result<Option<u32>> {
    fields.whole_seconds("quiet_seconds", LONGEST_QUIET)
}

/// What polling goes by for the topics of a customer's tags.
pub fn customer_tags() -> Watch {
    Watch { records: "customers".to_owned(), value: "{{ customer.tags }}".to_owned(), quiet_seconds: 0 }
}

impl Trigger {
    pub const BY_HAND: Self = Self::Manual { records: None };

    pub(crate) fn kinds() -> Vec<TriggerKind> {
        Kind::VARIANTS.iter().map(Kind::describe).collect()
    }

    pub fn of(written: Value) -> Result<Self> {
        Self::read(Fields::of(written, "trigger".to_owned())?, &mut Vec::new())
    }

    /// Those of a file that can be read, each with its field.
    pub(crate) fn all_in(file: &Value) -> impl Iterator<Item = (String, Self)> {
        let more = file["more_triggers"].as_array().into_iter().flatten().enumerate();
        let all = [("trigger".to_owned(), &file["trigger"])]
            .into_iter()
            .chain(more.map(|(at, it)| (format!("more_triggers.{at}"), it)));
        all.filter_map(|(field, written)| Some((field, Self::of(written.clone()).ok()?)))
    }

    pub(crate) fn read(mut fields: Fields, warnings: &mut Vec<String>) -> Result<Self> {
        let kind = fields.text("kind", 100)?.to_lowercase();
        let unknown = |_| {
            fields.error(
                "kind",
                format!("“{kind}” is not one of shopify_webhook, shopify_change, webhook, manual and schedule"),
            )
        };
        let trigger = match kind.parse().map_err(unknown)? {
            Kind::ShopifyWebhook => {
                let topic = topics::read(&fields.text("topic", 100)?).map_err(|why| fields.error("topic", why))?;
                warnings.extend(topics::advice(&topic));
                let quiet_seconds = quiet_seconds(&mut fields)?;
                if quiet_seconds.is_some() && !IN_BURSTS.contains(&topic.as_str()) {
                    return Err(fields
                        .error("quiet_seconds", format!("no event of {topic} can stand in for another; remove it")));
                }
                Self::ShopifyWebhook { topic, quiet_seconds }
            }
            Kind::ShopifyChange => Self::ShopifyChange(ChangeTrigger::read(&mut fields)?),
            Kind::Manual => {
                let records: Option<String> = fields.optional("records")?;
                records.as_deref().map(Watchable::named).transpose().map_err(|why| fields.error("records", why))?;
                Self::Manual { records }
            }
            Kind::Schedule => Self::Schedule(Schedule::read(&mut fields)?),
            Kind::Webhook => Self::Webhook(Hook::read(&mut fields)?),
        };
        fields.finish()?;
        Ok(trigger)
    }

    /// The further triggers of a workflow that has this one.
    pub(crate) fn read_more(&self, fields: &mut Fields, warnings: &mut Vec<String>) -> Result<Vec<Self>> {
        let (written, mut all) = (fields.list("more_triggers")?.unwrap_or_default(), vec![self.clone()]);
        if written.len() >= MOST_TRIGGERS {
            return Err(fields.error("more_triggers", format!("a workflow can have at most {MOST_TRIGGERS} triggers")));
        }
        for one in written {
            let (place, trigger) = (one.place.clone(), Self::read(one, warnings)?);
            let is_the_same = |other: &Self| {
                json!(other) == json!(trigger)
                    || other.webhook_topic().is_some_and(|it| Some(it) == trigger.webhook_topic())
            };
            let fault = match &trigger {
                Self::Manual { .. } => "every workflow can be started by hand, so this needs no trigger of its own",
                Self::Schedule(_) if all.iter().any(|other| other.schedule().is_some()) => {
                    "a workflow can have only one schedule"
                }
                Self::Webhook(_) if all.iter().any(|other| other.hook().is_some()) => {
                    "a workflow has only one address for other systems"
                }
                _ if all.iter().any(is_the_same) => "the workflow has this trigger already",
                _ => {
                    all.push(trigger);
                    continue;
                }
            };
            return Err(crate::fields::invalid(&place, fault));
        }
        Ok(all.split_off(1))
    }

    /// The topic by which its events lead to the store's records. Only a Shopify webhook's is one of Shopify's.
    pub fn topic(&self) -> Option<String> {
        match self {
            Self::ShopifyWebhook { topic, .. } => Some(topic.clone()),
            Self::ShopifyChange(change) => Some(change.kind().topic()),
            Self::Manual { records } => records.as_ref().map(|records| format!("{records}/given")),
            Self::Schedule(_) | Self::Webhook(_) => None,
        }
    }

    pub fn webhook_topic(&self) -> Option<&str> {
        if let Self::ShopifyWebhook { topic, .. } = self { Some(topic) } else { None }
    }

    pub fn schedule(&self) -> Option<&Schedule> {
        if let Self::Schedule(schedule) = self { Some(schedule) } else { None }
    }

    pub fn hook(&self) -> Option<&Hook> {
        if let Self::Webhook(hook) = self { Some(hook) } else { None }
    }

    pub fn change(&self) -> Option<&ChangeTrigger> {
        if let Self::ShopifyChange(change) = self { Some(change) } else { None }
    }

    /// What it does with Shopify's events.
    pub fn listeners(&self) -> Vec<Listener> {
        let watching = |watch: Watch, only_if_polled| {
            let topics = Watchable::named(&watch.records).into_iter().flat_map(|kind| kind.topics_for(&watch.value));
            let listener = |topic: &str| Listener {
                topic: topic.to_owned(),
                watch: Some(watch.clone()),
                only_if_polled,
                quiet_seconds: watch.quiet_seconds,
            };
            topics.map(listener).collect::<Vec<_>>()
        };
        match self {
            Self::ShopifyWebhook { topic, quiet_seconds } => {
                let own = Listener {
                    topic: topic.clone(),
                    watch: None,
                    only_if_polled: false,
                    quiet_seconds: quiet_seconds.unwrap_or(0),
                };
                let instead = TAG_TOPICS.contains(&topic.as_str()).then(|| watching(customer_tags(), true));
                [own].into_iter().chain(instead.into_iter().flatten()).collect()
            }
            Self::ShopifyChange(change) => watching(change.watch(), false),
            Self::Schedule(_) | Self::Webhook(_) | Self::Manual { .. } => Vec::new(),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::ShopifyWebhook { topic, .. } => topics::describe(topic),
            Self::ShopifyChange(change) => change.describe(),
            Self::Manual { .. } => "Started by hand or by another workflow".to_owned(),
            Self::Schedule(schedule) => schedule.describe(),
            Self::Webhook(_) => "When another system calls".to_owned(),
        }
    }

    /// "When a product sells out, or when a product is back in stock".
    pub(crate) fn describe_all<'a>(triggers: impl IntoIterator<Item = &'a Self>) -> String {
        let said = triggers.into_iter().map(Self::describe).enumerate().map(|(index, mut said)| {
            said.get_mut(..1).filter(|_| index > 0).into_iter().for_each(str::make_ascii_lowercase);
            said
        });
        said.collect::<Vec<_>>().join(", or ")
    }
}
