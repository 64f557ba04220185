//! Backtests and watching with the store's data and its actions.

use reprise_practice::Sale;

use super::*;
use crate::shopify::fed::Fed;

const KETTLE: &[(&str, u32)] = &[("KETTLE-1L", 1)];

async fn connected() -> Fed {
    let fed = Fed::with_workflows_on(&[]).await;
    fed.connect(json!({})).await;
    fed
}

fn tag(tags: &str) -> Value {
    json!({ "id": "tag", "kind": "action", "action": "add_tags", "fields": { "id": "{{ order.id }}", "tags": tags } })
}

fn mutations(fed: &Fed) -> usize {
    fed.shop.requests().iter().filter(|request| request["query"].as_str().unwrap().starts_with("mutation")).count()
}

#[tokio::test]
async fn the_store_counts_as_it_was_read_then_and_only_a_new_value_is_read_now() {
    let fed = connected().await;
    let unless_tagged = |then| when("{{ order.tags }}", "has_none", "seen", then);
    fed.rig.publish(json!([unless_tagged(json!([tag("seen")]))])).await;
    for sale in [Sale::of(KETTLE), Sale::of(KETTLE), Sale::of(KETTLE).tagged("seen")] {
        fed.rig.finished(fed.rig.begin(fed.shop.store.sell(sale).unwrap()).await).await;
    }
    fed.shop.will([]);

    // All three have the tag by now.
    let found = backtest(&fed.rig, json!([unless_tagged(json!([tag("seen, vip")]))])).await;
    assert_eq!(found.summary, "2 of the last 3 would go differently: 2 get the tags seen and vip instead.");
    assert_eq!((found.gaps, fed.shop.requests()), (Vec::new(), Vec::new()));

    let found = backtest(&fed.rig, json!([unless_tagged(json!([tag("{{ order.displayFinancialStatus }}")]))])).await;
    assert_eq!(said(&found.findings), ["2 get the tag PAID instead"]);
    assert_eq!(said(&found.gaps), ["For 3, the store's data had no recorded answer, and was read as it is now"]);
    assert_eq!(mutations(&fed), 0);
}

#[tokio::test]
async fn a_new_workflow_is_tried_on_a_search_of_the_store() {
    let fed = connected().await;
    for number in 0..30 {
        fed.shop
            .store
            .sell(Sale::of(KETTLE).tagged("trial").tagged(if number % 3 == 0 { "gift" } else { "own" }))
            .unwrap();
    }
    let steps = json!([when("{{ order.tags }}", "has_any", "gift", json!([tag("wrap")]))]);
    let search = Some(BacktestSearch { query: "tag:trial".to_owned(), shop: None });
    let mut request = BacktestRequest { search: search.clone(), in_parts: Some(true), ..trial(steps.clone()) };
    while request.so_far.as_ref().is_none_or(|found| found.next.is_some()) {
        request.so_far = Some(fed.rig.client.backtest("main", &request).await.unwrap());
    }
    let found = request.so_far.unwrap();
    assert_eq!(found.summary, "10 of the newest 30 found would have something done: 10 get the tag wrap.");

    let sides = SidesRequest { file: file(steps), event: found.events[9].id.clone(), search: search.clone() };
    let sides = fed.rig.client.backtest_sides("main", &sides).await.unwrap();
    assert_eq!((&sides.subject, sides.steps.last().unwrap().differs), (&found.events[9].subject, true));
    assert_eq!((mutations(&fed), fed.rig.runs().await), (0, Vec::new()));

    let of_refunds = BacktestRequest {
        file: file(json!([])).replace("orders/create", "refunds/create"),
        search,
        ..Default::default()
    };
    assert_refused(fed.rig.client.backtest("main", &of_refunds).await, 422, "orders, customers or products");
}

#[tokio::test]
async fn a_script_is_compared_and_watched_by_what_it_would_do() {
    let fed = connected().await;
    let script = |least: u32| {
        let source = format!(
            "{{% if event.line_items.first.quantity > {least} %}}{{% action 'add_tags', id: event.admin_graphql_api_id, tags: 'bulk' %}}{{% endif %}}"
        );
        json!([{ "id": "script", "kind": "liquid_script", "script": source }])
    };
    fed.rig.publish(script(5)).await;
    let orders = [1, 3, 7].map(|quantity| fed.shop.store.sell(Sale::of(&[("SENCHA-100", quantity)])).unwrap());
    for order in &orders {
        fed.rig.finished(fed.rig.begin(order.clone()).await).await;
    }
    fed.shop.will([]);
    assert_eq!((backtest(&fed.rig, script(5)).await.different, fed.shop.requests()), (0, Vec::new()));
    assert_eq!(said(&backtest(&fed.rig, script(2)).await.findings), ["1 more runs “script”"]);
    let [made] = fed
        .rig
        .client
        .deeds("main", 1, &DeedFilter::default(), &Paging::default())
        .await
        .unwrap()
        .items
        .try_into()
        .unwrap();
    assert_eq!(made.words, format!("1 change made · Done: Add bulk to the tags of order {}", orders[2]["id"]));

    fed.rig.client.publish_to_watch("main", file(script(2))).await.unwrap();
    let watched = fed.rig.finished(fed.rig.begin(orders[1].clone()).await).await;
    assert_says(&watched.row("script").sent.as_ref().unwrap().body, "bulk");
    let idle = fed.rig.finished(fed.rig.begin(orders[0].clone()).await).await;
    assert_eq!(idle.run.summary, "Watched: nothing to send");
    assert_eq!(mutations(&fed), 0);
}
