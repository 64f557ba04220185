//! The ways in which one real shop differs from another, or from itself on a better day.

use reprise_model::PersonalField::{self, Address, Email, Name, Phone};

use crate::prelude::*;

pub(crate) const CLIENT_SECRET: &str = "practice-client-secret";

#[derive(Debug, Clone)]
pub struct Ways {
    /// Whether the app may read orders and customers at all. A new app may not.
    pub allows_customer_data: bool,
    pub withheld: Vec<PersonalField>,
    /// Whether one withheld field costs the whole answer.
    pub loses_answers: bool,
    /// How long after an order its fulfillment orders are made.
    pub routing_time: TimeDelta,
    /// The code with which an accepted cancellation fails later.
    pub cancellations_fail_with: Option<&'static str>,
    /// The status of each refund, capture and charge from now on, such as `FAILURE` or `PENDING`.
    pub payments_end_as: &'static str,
    /// So many inventory changes are answered `SERVICE_UNAVAILABLE`.
    pub inventory_outages: u32,
    /// New ids have letters in them, and webhooks have every id in quotation marks.
    pub has_ids_as_text: bool,
    /// Such as `shop_not_permitted`.
    pub refuses_logins_with: Option<&'static str>,
    pub time_zone: &'static str,
    pub is_for_development: bool,
    /// Signs its webhooks.
    pub signing_key: String,
}

impl Default for Ways {
    fn default() -> Self {
        Self {
            allows_customer_data: true,
            withheld: Vec::new(),
            loses_answers: false,
            routing_time: TimeDelta::milliseconds(1500),
            cancellations_fail_with: None,
            payments_end_as: "SUCCESS",
            inventory_outages: 0,
            has_ids_as_text: false,
            refuses_logins_with: None,
            time_zone: "UTC",
            is_for_development: true,
            signing_key: CLIENT_SECRET.to_owned(),
        }
    }
}

impl Ways {
    /// Why the app may not read this field, which is of the type `returns`.
    pub(super) fn denial(&self, owner: &str, field: &str, returns: &str) -> Option<String> {
        let resource = returns.trim_end_matches("Connection");
        if !self.allows_customer_data
            && matches!(resource, "Order" | "DraftOrder" | "Customer" | "Refund" | "Fulfillment")
        {
            return Some(format!("This app is not approved to access the {resource} object."));
        }
        let personal = match (owner, field) {
            ("Customer" | "MailingAddress", "name" | "firstName" | "lastName" | "displayName") => Name,
            ("Shop", _) => return None,
            (_, "email" | "emailAddress") => Email,
            (_, "phone" | "phoneNumber") => Phone,
            (_, "address1" | "address2" | "zip") => Address,
            _ => return None,
        };
        self.withheld.contains(&personal).then(|| format!("This app is not approved to use the {field} field."))
    }
}
