//! The access scopes that a trigger or a step needs, as far as its text tells.

pub mod table;

use reprise_model::{EventSource, Need, PollKind};

use crate::actions;
use crate::client::Document;
use crate::feeds::{PolledTopic, needs_types};
use table::{MUTATIONS, OF_THE_OWNER, OWNERS, QUERIES, READ_AS_A_NODE, SINGLE_TOPICS, TOPICS, WRITE_SHIPMENTS, find};

pub fn of_topic(topic: &str) -> Need {
    known(find(SINGLE_TOPICS, topic).or_else(|| find(TOPICS, kind_of(topic))), topic)
}

/// `events` is how the shop's events arrive.
pub fn of_trigger(topic: &str, events: Option<EventSource>) -> Vec<Need> {
    let mut needs = vec![of_topic(topic)];
    let for_polling: &[&[&str]] =
        match PolledTopic::named(topic).filter(|_| events == Some(EventSource::Polling)).map(|it| it.kind) {
            // An order is read with its customer and its products.
            Some(PollKind::Orders | PollKind::DraftOrders) => &[&["read_customers"], &["read_products"]],
            Some(PollKind::Refunds | PollKind::Fulfillments) => &[&["read_orders"], &["read_products"]],
            Some(PollKind::InventoryLevels) => &[&["read_locations"]],
            _ => &[],
        };
    needs.extend(for_polling.iter().copied().map(Need::AnyOf));
    if events == Some(EventSource::Webhooks) && needs_types(topic) {
        needs.push(Need::AnyOf(&["read_metaobject_definitions"]));
    }
    needs
}

pub(crate) fn of_query(name: &str) -> Need {
    known(find(QUERIES, name), name)
}

pub(crate) fn of_mutation(name: &str) -> Need {
    known(find(MUTATIONS, name), name)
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

/// Derived from the action's GraphQL. `id` is that field as it is written, and `topic` the workflow's.
pub(crate) fn of_action(action: &str, id: Option<&str>, topic: Option<&str>) -> Vec<Need> {
    let documents = actions::documents(action);
    let roots =
        |is_mutation| documents.iter().filter(move |it| it.is_mutation() == is_mutation).flat_map(Document::root_names);
    let of_mutation = |name| match find(MUTATIONS, name) {
        None if OF_THE_OWNER.contains(&name) => vec![of_owner(id, topic)],
        // With one of the two, Shopify hides the other kind of shipment, and a part of the order would be missed.
        Some(WRITE_SHIPMENTS) => WRITE_SHIPMENTS.chunks(1).map(Need::AnyOf).collect(),
        scopes => vec![known(scopes, name)],
    };
    let writes: Vec<_> = roots(true).flat_map(of_mutation).collect();
    let for_writing: Vec<_> = writes.iter().filter_map(|need| need.lacking(&[])).map(str::to_owned).collect();
    let of_query = |name| if name == "node" { find(READ_AS_A_NODE, action) } else { find(QUERIES, name) };
    let reads = roots(false).map(|name| known(of_query(name), name));
    reads
        .filter(|need| matches!(need, Need::Unknown(_)) || need.lacking(&for_writing).is_some())
        .chain(writes)
        .collect()
}

fn of_owner(id: Option<&str>, topic: Option<&str>) -> Need {
    let id: String = id.unwrap_or_default().split_whitespace().collect();
    let owner = match id.as_str() {
        "{{event.admin_graphql_api_id}}" => topic.map(kind_of),
        "{{event.customer.admin_graphql_api_id}}" => Some("Customer"),
        id if id.starts_with("{{") => {
            let record = id.strip_suffix(".id}}").and_then(|path| path.rsplit(['.', '{']).next());
            record.and_then(crate::data::Name::called).map(|name| name.kind)
        }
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
