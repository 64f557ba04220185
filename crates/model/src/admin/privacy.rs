//! Shopify's privacy requests, and how long history is kept.

use crate::Run;
use crate::prelude::*;

#[wire]
pub struct PrivacyRequest {
    pub id: Uuid,
    pub kind: PrivacyKind,
    pub shop: String,
    /// Whom it is about. Null once that has been erased or removed.
    pub subject: Option<String>,
    pub state: PrivacyState,
    pub received_at: DateTime<Utc>,
    pub ended_at: Option<DateTime<Utc>>,
    pub runs_erased: u32,
    /// Files that were removed, or that lost rows.
    pub files_erased: u32,
    /// How many runs were unfinished or failed when they were erased, so that their work will never be done.
    pub left_undone: u32,
    /// The first of the runs that it is waiting for, or that it left undone.
    pub runs: Vec<Run>,
    /// Why the last attempt failed. Reprise keeps trying.
    pub problem: Option<String>,
    pub needs_attention: bool,
}

#[wire]
pub enum PrivacyKind {
    DataRequest,
    CustomerErasure,
    ShopErasure,
}

impl PrivacyKind {
    pub fn of_topic(topic: &str) -> Option<Self> {
        match topic {
            "customers/data_request" => Some(Self::DataRequest),
            "customers/redact" => Some(Self::CustomerErasure),
            "shop/redact" => Some(Self::ShopErasure),
            _ => None,
        }
    }
}

#[wire]
pub enum PrivacyState {
    /// A data request that the merchant has yet to answer.
    Open,
    Erasing,
    /// The rest is erased once some runs have done their work, or after 25 days.
    Waiting,
    Done,
}

#[wire(query, Default)]
pub struct PrivacyFilter {
    /// True lists only those that need attention.
    pub needs_attention: Option<bool>,
}

#[wire(strict, Copy)]
pub struct Retention {
    /// How long finished runs and their events are kept, from 1 to 36,500 days.
    pub days: u32,
}

impl Default for Retention {
    fn default() -> Self {
        Self { days: 90 }
    }
}

/// A customer as a person names them.
#[wire(strict)]
pub struct WhichCustomer {
    /// Their Shopify id or their email address.
    pub customer: String,
    /// Needed when several shops are connected.
    pub shop: Option<String>,
}

/// What a shop's events tell of a customer. An erasure or an export goes by all of it.
#[wire(Default)]
pub struct KnownCustomer {
    pub shop: String,
    pub id: Option<String>,
    /// Every address that they have had.
    pub emails: Vec<String>,
    pub phone: Option<String>,
    /// The ids of their orders.
    pub orders: Vec<String>,
    /// "Reprise knows of 3 orders of ann@example.com, customer 7012345."
    pub summary: String,
}
