//! Shopify's protected customer data, which an app sees only once that is switched on.

use std::collections::BTreeSet;

use crate::prelude::*;
use crate::words;

pub const HOW_TO_ALLOW_CUSTOMER_DATA: &str = "In Shopify's Dev Dashboard, open the app's Settings, then Access requests. \
    Switch on “Protected customer data”, and its fields Name, Email, Phone and Address.";

/// Each of these is switched on by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PersonalField {
    Name,
    Email,
    Phone,
    Address,
}

impl PersonalField {
    pub fn warning(withheld: &BTreeSet<Self>) -> Option<String> {
        let names: Vec<_> = withheld.iter().map(|field| <&str>::from(field).to_owned()).collect();
        (!names.is_empty()).then(|| {
            let (names, they) = (words::list(&names), if names.len() == 1 { "it is" } else { "they are" });
            format!(
                "Shopify withholds each customer's {names}, so {they} blank in workflows. {HOW_TO_ALLOW_CUSTOMER_DATA}"
            )
        })
    }
}
