//! The access scopes that a trigger or a step needs, as far as its text tells.

pub mod table;

use crate::shopify::Document;
pub use crate::shopify::granted::granted_scopes;
use table::{MUTATIONS, OWNERS, QUERIES, SINGLE_TOPICS, TOPICS, find};

#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    /// With none, nothing is needed.
    AnyOf(&'static [&'static str]),
    /// Why it cannot be told.
    Unknown(String),
}

/// What a step asks of a shop.
pub struct ShopUse<'a> {
    /// With none, it may be any shop.
    pub connection: Option<&'a str>,
    pub needs: Vec<Need>,
}

impl Need {
    /// The scope to ask for, when none that would do is granted.
    pub fn lacking(&self, granted: &[String]) -> Option<&'static str> {
        let Self::AnyOf(scopes) = self else { return None };
        let is_granted = |scope: &&str| {
            let writing = scope.strip_prefix("read_").map(|what| format!("write_{what}"));
            granted.iter().any(|granted| granted == scope || Some(granted) == writing.as_ref())
        };
        scopes.first().copied().filter(|_| !scopes.iter().any(is_granted))
    }

    pub fn of_topic(topic: &str) -> Self {
        Self::known(find(SINGLE_TOPICS, topic).or_else(|| find(TOPICS, kind_of(topic))), topic)
    }

    pub(crate) fn of_document(document: &Document) -> Vec<Self> {
        let table = if document.is_mutation() { MUTATIONS } else { QUERIES };
        let mut needs: Vec<_> = document.root_names().map(|name| Self::known(find(table, name), name)).collect();
        if needs.iter().all(|need| matches!(need, Self::AnyOf(_))) {
            let why = "Only the outermost fields of its GraphQL were checked. Those inside them may need more.";
            needs.push(Self::Unknown(why.to_owned()));
        }
        needs
    }

    /// `id` is that field as it is written, and `topic` the workflow's.
    pub(crate) fn of_action(action: &str, id: Option<&str>, topic: Option<&str>) -> Vec<Self> {
        let mutation = |name| Self::known(find(MUTATIONS, name), name);
        let query = |name| Self::known(find(QUERIES, name), name);
        match action {
            "add_tags" | "remove_tags" | "set_metafield" | "delete_metafield" => vec![Self::of_owner(id, topic)],
            "set_order_note" => vec![mutation("orderUpdate")],
            "set_customer_note" => vec![mutation("customerUpdate")],
            "cancel_order" => vec![mutation("orderCancel")],
            "close_order" => vec![mutation("orderClose")],
            "reopen_order" => vec![mutation("orderOpen")],
            "mark_order_paid" => vec![mutation("orderMarkAsPaid")],
            // With one of the two, Shopify hides the other kind of shipment, and a part of the order would be missed.
            "hold_fulfillment" | "release_fulfillment" => vec![
                query("order"),
                Self::AnyOf(&["write_merchant_managed_fulfillment_orders"]),
                Self::AnyOf(&["write_third_party_fulfillment_orders"]),
            ],
            "adjust_inventory" => vec![mutation("inventoryAdjustQuantities")],
            "set_inventory" => vec![mutation("inventorySetQuantities")],
            "set_product_status" => vec![mutation("productUpdate")],
            other => vec![Self::known(None, other)],
        }
    }

    fn of_owner(id: Option<&str>, topic: Option<&str>) -> Self {
        let id: String = id.unwrap_or_default().split_whitespace().collect();
        let owner = match id.as_str() {
            "{{event.admin_graphql_api_id}}" => topic.map(kind_of),
            "{{event.customer.admin_graphql_api_id}}" => Some("Customer"),
            id => id.strip_prefix("gid://shopify/").map(kind_of),
        };
        let why = "Tags and metafields need the write scope of whatever they belong to, which is known only in a run.";
        owner.and_then(|owner| find(OWNERS, owner)).map_or_else(|| Self::Unknown(why.to_owned()), Self::AnyOf)
    }

    fn known(scopes: Option<&'static [&'static str]>, name: &str) -> Self {
        scopes.map_or_else(|| Self::Unknown(format!("Reprise does not know which scope {name} needs.")), Self::AnyOf)
    }
}

fn kind_of(path: &str) -> &str {
    path.split_once(['/', '.']).map_or(path, |(kind, _)| kind)
}
