//! Orders that Shopify has, and that never came.

use reprise_model::{OrderSearch, WorkflowState};
use reprise_tests::{Rig, until};

use crate::shopify::fed::{Fed, created};

async fn missing(fed: &Fed, text: &str) -> String {
    let found = fed.rig.client.missing_orders(&OrderSearch { q: text.to_owned() }).await.unwrap().items;
    found.iter().map(|order| format!("{}: {}", order.subject, order.reason)).collect()
}

#[tokio::test]
async fn an_order_that_was_placed_while_the_workflow_was_off_is_found_with_that_reason() {
    let fed = Fed::polling(&["orders/create"]).await;
    fed.rig.client.set_workflow_state("orders-create", WorkflowState::Off).await.unwrap();
    until("polling to stop", async || fed.rig.client.feeds().await.unwrap().items[0].worked_at.is_none().then_some(()))
        .await;
    let order = fed.shop.store.place_order(0);
    for text in ["#1038", "1038", &order["id"].to_string(), order["email"].as_str().unwrap()] {
        assert!(missing(&fed, text).await.starts_with("Order #1038: No workflow for orders is on"), "{text}");
    }

    fed.skip(10).await;
    fed.rig.client.set_workflow_state("orders-create", WorkflowState::On).await.unwrap();
    fed.feed_when(|feed| feed.worked_at.is_some()).await;
    fed.shop.store.place_order(1);
    fed.pass(1).await;
    assert_eq!(fed.handled().await, created(1..2));
    assert!(missing(&fed, "1038").await.contains("placed before Reprise began to ask for orders/create"));
    let caught_up = async || {
        let found = fed.rig.client.missing_orders(&OrderSearch { q: "1038".to_owned() }).await.unwrap().items.remove(0);
        (found.run, !found.needs_catching_up)
    };
    assert_eq!(caught_up().await, (None, false));
    let by_hand = fed.rig.client.start_run("orders-create", &Rig::event(order)).await.unwrap();
    assert_eq!(caught_up().await, (Some(by_hand.id), true));
    for text in ["1039", "7", "#", "1038\" OR name:*", "tag:gift"] {
        assert_eq!(missing(&fed, text).await, "", "{text}");
    }
}
