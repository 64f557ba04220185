//! Webhook deliveries.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{EnumString, IntoStaticStr};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::Run;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct Delivery {
    pub id: Uuid,
    pub webhook_id: String,
    pub shop: String,
    pub topic: String,
    pub subject: String,
    pub received_at: DateTime<Utc>,
    pub outcome: DeliveryOutcome,
    /// Why it was refused.
    pub refusal: Option<String>,
    /// A duplicate starts nothing.
    pub duplicate: bool,
    /// The runs of its event, so that a failed first run stays in sight beside the duplicate.
    pub runs: Vec<Run>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DeliveryOutcome {
    Started,
    Duplicate,
    /// No workflow that was on had its topic.
    NoWorkflow,
    /// What it says of itself is not vouched for.
    Refused,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, Type, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DeliveryFilter {
    pub outcome: Option<DeliveryOutcome>,
    /// Whatever finds a run, or part of the subject, the topic or the webhook's id.
    pub q: Option<String>,
}

/// An order that Shopify has, and of which no event has reached Reprise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
pub struct MissingOrder {
    pub shop: String,
    pub subject: String,
    pub placed_at: DateTime<Utc>,
    pub reason: String,
    /// Its newest run, if it has one that no event from Shopify started.
    pub run: Option<Uuid>,
    /// No event is still to come, and nothing has run for it.
    pub needs_catching_up: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OrderSearch {
    /// An order's number or id, or its customer's email address.
    pub q: String,
}
