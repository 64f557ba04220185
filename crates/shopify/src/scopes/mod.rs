//! The access scopes that a trigger or a step needs, as far as its text tells.

pub mod table;

use reprise_model::{EventSource, Need, RecordKind};

use crate::client::Document;
use crate::feeds::{PolledTopic, needs_types};
use table::{MUTATIONS, OWNERS, QUERIES, SINGLE_TOPICS, TOPICS, find};

pub fn of_topic(topic: &str) -> Need {
    known(find(SINGLE_TOPICS, topic).or_else(|| find(TOPICS, kind_of(topic))), topic)
}

/// `events` is how the shop's events arrive.
pub fn of_trigger(topic: &str, events: Option<EventSource>) -> Vec<Need> {
    let mut needs = vec![of_topic(topic)];
    let polled = PolledTopic::named(topic).filter(|_| events == Some(EventSource::Polling));
    if polled.is_some_and(|topic| topic.kind == RecordKind::Orders) {
        // An order is read with its customer and its products.
        needs.extend([Need::AnyOf(&["read_customers"]), Need::AnyOf(&["read_products"])]);
    }
    if events == Some(EventSource::Webhooks) && needs_types(topic) {
        needs.push(Need::AnyOf(&["read_metaobject_definitions"]));
    }
    needs
}

pub(crate) fn of_document(document: &Document) -> Vec<Need> {
    let table = if document.is_mutation() { MUTATIONS } else { QUERIES };
    let mut needs: Vec<_> = document.root_names().map(|name| known(find(table, name), name)).collect();
    if needs.iter().all(|need| matches!(need, Need::AnyOf(_))) {
        let why = "Only the outermost fields of its GraphQL were checked. Those inside them may need more.";
        needs.push(Need::Unknown(why.to_owned()));
    }
    needs
}

/// `id` is that field as it is written, and `topic` the workflow's.
pub(crate) fn of_action(action: &str, id: Option<&str>, topic: Option<&str>) -> Vec<Need> {
    let mutation = |name| known(find(MUTATIONS, name), name);
    let query = |name| known(find(QUERIES, name), name);
    match action {
        "add_tags" | "remove_tags" | "set_metafield" | "delete_metafield" => vec![of_owner(id, topic)],
        "set_order_note" => vec![mutation("orderUpdate")],
        "set_customer_note" => vec![mutation("customerUpdate")],
        "cancel_order" => vec![mutation("orderCancel")],
        "close_order" => vec![mutation("orderClose")],
        "reopen_order" => vec![mutation("orderOpen")],
        "mark_order_paid" => vec![mutation("orderMarkAsPaid")],
        // With one of the two, Shopify hides the other kind of shipment, and a part of the order would be missed.
        "hold_fulfillment" | "release_fulfillment" => vec![
            query("order"),
            Need::AnyOf(&["write_merchant_managed_fulfillment_orders"]),
            Need::AnyOf(&["write_third_party_fulfillment_orders"]),
        ],
        "adjust_inventory" => vec![mutation("inventoryAdjustQuantities")],
        "set_inventory" => vec![mutation("inventorySetQuantities")],
        "set_product_status" => vec![mutation("productUpdate")],
        other => vec![known(None, other)],
    }
}

fn of_owner(id: Option<&str>, topic: Option<&str>) -> Need {
    let id: String = id.unwrap_or_default().split_whitespace().collect();
    let owner = match id.as_str() {
        "{{event.admin_graphql_api_id}}" => topic.map(kind_of),
        "{{event.customer.admin_graphql_api_id}}" => Some("Customer"),
        id => id.strip_prefix("gid://shopify/").map(kind_of),
    };
    let why = "Tags and metafields need the write scope of whatever they belong to, which is known only in a run.";
    owner.and_then(|owner| find(OWNERS, owner)).map_or_else(|| Need::Unknown(why.to_owned()), Need::AnyOf)
}

fn known(scopes: Option<&'static [&'static str]>, name: &str) -> Need {
    scopes.map_or_else(|| Need::Unknown(format!("Reprise does not know which scope {name} needs.")), Need::AnyOf)
}

fn kind_of(path: &str) -> &str {
    path.split_once(['/', '.']).map_or(path, |(kind, _)| kind)
}
