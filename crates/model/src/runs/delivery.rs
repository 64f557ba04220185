//! Webhook deliveries.

use crate::Run;
use crate::prelude::*;

#[wire]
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
    /// What became of an event that a workflow waited for, and that started no run of its own.
    pub note: Option<String>,
    /// A duplicate starts nothing.
    pub duplicate: bool,
    /// The runs of its event, so that a failed first run stays in sight beside the duplicate.
    pub runs: Vec<Run>,
}

impl Delivery {
    /// One of which nothing more is known.
    pub fn refused(topic: String, subject: String, refusal: String, received_at: DateTime<Utc>) -> Self {
        Self {
            id: Uuid::now_v7(),
            webhook_id: String::new(),
            shop: String::new(),
            topic,
            subject,
            received_at,
            outcome: DeliveryOutcome::Refused,
            refusal: Some(refusal),
            note: None,
            duplicate: false,
            runs: Vec::new(),
        }
    }
}

#[wire]
pub enum DeliveryOutcome {
    Started,
    Duplicate,
    /// It started no run. Unless it has a note, no workflow that was on had its topic.
    NoWorkflow,
    /// What it says of itself is not vouched for.
    Refused,
}

/// How an event was taken in without a run of its own.
#[wire]
pub enum TakenIn {
    Combined,
    Watched,
    Handled,
    Example,
}

impl TakenIn {
    pub fn note(self) -> &'static str {
        match self {
            Self::Combined => "Combined with a later change to the same record",
            Self::Watched => "Its record was checked for the change that a workflow waits for",
            Self::Handled => "Found later, when the workflow had already run for it",
            Self::Example => "Kept as an example, as no published version waits for it",
        }
    }
}

#[wire(query, Default)]
pub struct DeliveryFilter {
    pub outcome: Option<DeliveryOutcome>,
    /// Whatever finds a run, or part of the subject, the topic or the webhook's id.
    pub q: Option<String>,
}

/// An order that Shopify has, and of which no event has reached Reprise.
#[wire]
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

#[wire(query)]
pub struct OrderSearch {
    /// An order's number or id, or its customer's email address.
    pub q: String,
}
