use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use reprise_practice::{Currency, Payment, Risk, Sale, Terms};
use serde_json::{Value, json};

use super::{open, read};

#[test]
fn an_orders_sums_and_states_follow_what_happens_to_it() {
    let store = open();
    let sale = Sale::of(&[("KETTLE-1L", 1), ("CUP-MOSS", 2), ("SENCHA-100", 1)]).to("regular@example.com");
    let order = store.sell(sale.currency(Currency::Eur).risk(Risk::High)).unwrap();
    let (id, name) = (&order["admin_graphql_api_id"], order["name"].as_str().unwrap());
    let state = || {
        let fields = "displayFinancialStatus displayFulfillmentStatus customer { amountSpent { amount } }
                      totalRefundedSet { presentmentMoney { amount } }";
        let it = read(&store, &format!("order(id: {id}) {{ {fields} }}"));
        let sums =
            [&it["customer"]["amountSpent"], &it["totalRefundedSet"]["presentmentMoney"]].map(|it| &it["amount"]);
        json!([it["displayFinancialStatus"], it["displayFulfillmentStatus"], sums])
    };
    assert_eq!(state(), json!(["PAID", "UNFULFILLED", ["148.45", "0.00"]]));
    store.fulfill(name, &[("CUP-MOSS", 1)], Some("1Z1")).unwrap();
    store.refund(name, &[("KETTLE-1L", 1)]).unwrap();
    assert_eq!(state(), json!(["PARTIALLY_REFUNDED", "PARTIALLY_FULFILLED", ["59.45", "71.20"]]));
    store.fulfill(name, &[], None).unwrap();
    store.refund(name, &[]).unwrap();
    assert_eq!(state(), json!(["REFUNDED", "FULFILLED", ["0.00", "118.76"]]));
    assert!(store.fulfill(name, &[], None).is_err() && store.refund(name, &[]).is_err());

    let earlier = Sale::of(&[("CUP-MOSS", 1)]).to("regular@example.com").aged(TimeDelta::days(90));
    store.sell(earlier.payment(Payment::Pending)).unwrap();
    let fields = "risk { recommendation } customer { numberOfOrders lastOrder { name } }";
    assert_eq!(
        read(&store, &format!("order(id: {id}) {{ {fields} }}")),
        json!({ "risk": { "recommendation": "CANCEL" }, "customer": { "numberOfOrders": "2", "lastOrder": { "name": name } } })
    );
    let cups = read(&store, r#"products(first: 1, query: "sku:CUP") { nodes { totalInventory } }"#);
    assert_eq!(cups["nodes"][0]["totalInventory"], 49);
}

/// Goes from the shop's lists through every field that the schema has, so that none is promised and then missing.
#[test]
fn every_field_has_a_value_and_every_node_is_found_by_its_id() {
    let store = open();
    let sale = Sale::of(&[("KETTLE-1L", 2)]).with_code("TEA").after_campaign("spring");
    let order = store.sell(sale.clone()).unwrap()["admin_graphql_api_id"].take();
    store.draft_order(sale).unwrap();
    store.fulfill("#9001", &[("KETTLE-1L", 1)], Some("1Z1")).unwrap();
    store.refund("#9001", &[("KETTLE-1L", 1)]).unwrap();
    store
        .sell(Sale::of(&[("CUP-MOSS", 1)]).for_company("Tea House").on_terms(Terms { kind: "NET", saved_cards: 1 }))
        .unwrap();
    let metafield = format!(r#"{{ ownerId: {order}, namespace: "custom", key: "gift_message", value: "Enjoy" }}"#);
    store.ask(&format!("mutation {{ metafieldsSet(metafields: [{metafield}]) {{ userErrors {{ message }} }} }}"));

    let named = "name ofType { name ofType { name ofType { name } } }";
    let fields = format!("fields {{ name args {{ name type {{ kind }} }} type {{ {named} }} }}");
    let schema = read(&store, &format!("__schema {{ types {{ name kind interfaces {{ name }} {fields} }} }}"));
    let types =
        BTreeMap::from_iter(schema["types"].as_array().unwrap().iter().map(|it| (it["name"].as_str().unwrap(), it)));
    let (mut waiting, mut seen) = (Vec::new(), BTreeSet::new());
    let lists = store.ask(&format!("{{ {} }}", selection(&types, "QueryRoot")));
    assert_eq!(lists["errors"], Value::Null);
    ids_in(&lists, &mut waiting);
    while let Some(id) = waiting.pop() {
        let kind = id.split('/').nth(3).unwrap();
        if is_node(types[kind]) && seen.insert(id.clone()) {
            let node =
                read(&store, &format!(r#"node(id: "{id}") {{ ... on {kind} {{ {} }} }}"#, selection(&types, kind)));
            assert_eq!(node["id"], id);
            ids_in(&node, &mut waiting);
        }
    }
    for kind in [
        "Refund",
        "Fulfillment",
        "DraftOrderLineItem",
        "Metafield",
        "CustomerVisit",
        "InventoryLevel",
        "Channel",
        "PaymentTerms",
    ] {
        assert!(seen.iter().any(|id| id.contains(&format!("/{kind}/"))), "{kind}");
    }
}

fn is_node(kind: &Value) -> bool {
    kind["interfaces"].as_array().is_some_and(|all| all.contains(&json!({ "name": "Node" })))
}

/// Every field that needs no argument, as far as the next node.
fn selection(types: &BTreeMap<&str, &Value>, kind: &str) -> String {
    let select = |field: &Value| {
        let (name, arguments) = (field["name"].as_str().unwrap(), field["args"].as_array().unwrap());
        let mut wrapped = std::iter::successors(Some(&field["type"]), |it| Some(&it["ofType"]));
        let kind = wrapped.find_map(|it| it["name"].as_str()).unwrap();
        let page = if kind.ends_with("Connection") { "(first: 9)" } else { "" };
        match types[kind] {
            _ if arguments.iter().any(|it| it["type"]["kind"] == "NON_NULL") => String::new(),
            union if union["kind"] == "UNION" => format!("{name} {{ __typename }}"),
            leaf if leaf["fields"].is_null() => name.to_owned(),
            node if is_node(node) => format!("{name} {{ id }}"),
            _ => format!("{name}{page} {{ {} }}", selection(types, kind)),
        }
    };
    types[kind]["fields"].as_array().unwrap().iter().map(select).collect::<Vec<_>>().join(" ")
}

fn ids_in(value: &Value, ids: &mut Vec<String>) {
    match value {
        Value::String(id) if id.starts_with("gid://") => ids.push(id.clone()),
        Value::Array(entries) => entries.iter().for_each(|entry| ids_in(entry, ids)),
        Value::Object(fields) => fields.values().for_each(|field| ids_in(field, ids)),
        _ => {}
    }
}
