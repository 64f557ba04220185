//! The access scopes that a route needs. `cargo xtask conformance` compares them with Shopify's schema.

use super::Route;
use crate::prelude::*;

/// Names, and the scopes of which any one will do. The first is the one to ask for. Those that only Shopify's own
/// sales channels are given are left out.
pub type Table = &'static [(&'static [&'static str], &'static [&'static str])];

pub const SCOPES_OF_TYPES: Table = &[
    (&["Order", "Refund", "Fulfillment"], &["read_orders"]),
    (&["DraftOrder"], &["read_draft_orders"]),
    (&["Customer"], &["read_customers"]),
    (&["Company", "CompanyLocation"], &["read_customers", "read_companies"]),
    (&["Product", "ProductVariant", "Collection"], &["read_products"]),
    (&["InventoryItem"], &["read_inventory", "read_products"]),
    (&["InventoryLevel"], &["read_inventory"]),
    (&["Location"], &["read_locations", "read_inventory"]),
    (
        &["FulfillmentOrder"],
        &[
            "read_merchant_managed_fulfillment_orders",
            "read_third_party_fulfillment_orders",
            "read_assigned_fulfillment_orders",
        ],
    ),
    (&["Return"], &["read_returns"]),
    (&["Metaobject"], &["read_metaobjects"]),
    (&["GiftCard"], &["read_gift_cards"]),
    (&["StaffMember"], &["read_users"]),
    (&["Market"], &["read_markets"]),
    (&["PaymentTerms", "PaymentSchedule"], &["read_payment_terms"]),
    (&["StoreCreditAccount"], &["read_store_credit_accounts"]),
    (&["SubscriptionContract"], &["read_own_subscription_contracts"]),
];

/// Those of a product that need more than it does. A variant's and a collection's have the same names.
pub const SCOPES_OF_FIELDS: Table = &[(
    &[
        "availablePublicationsCount",
        "resourcePublications",
        "resourcePublicationsCount",
        "resourcePublicationsV2",
        "unpublishedPublications",
    ],
    &["read_publications"],
)];

pub(crate) fn find(table: Table, name: &str) -> Option<&'static [&'static str]> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|(_, scopes)| *scopes)
}

impl Route<'_> {
    pub fn needs(&self) -> impl Iterator<Item = Need> {
        let types = self.hops.iter().map(|hop| hop.owner).chain([self.end]);
        let of_fields = self.hops.iter().filter_map(|hop| find(SCOPES_OF_FIELDS, &hop.field.name));
        types.filter_map(|kind| find(SCOPES_OF_TYPES, &kind.name)).chain(of_fields).map(Need::AnyOf)
    }
}
