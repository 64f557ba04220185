//! A destination's limits, and a workflow that is told to hold its runs while it is down.

use reprise_model::{Limits, Rate, RatePeriod};
use reprise_tests::{Reply, until};
use tokio_util::sync::CancellationToken;

use crate::window::rig::shop::{Shop, order, order_ids};

#[tokio::test]
async fn limits_are_set_under_connections_and_kept_to() {
    let released = CancellationToken::new();
    let shop = Shop::open(Reply::from(201).held_until(&released)).await;
    let Shop { window, engine, crm, .. } = &shop;
    let host = crm.url("").replace("http://", "");
    window.press("Connections").await;
    window.press(&format!("Set limits for {host}")).await;
    window.fill("Most requests", "0.5").await;
    window.sees("Type a whole number").await;
    window.fill("Most requests", "600").await;
    window.fill("Most at once", "0").await;
    window.press("Save").await;
    window.text_of("//*[@role='dialog']//*[@role='alert']").await;
    window.fill("Most at once", "1").await;
    window.choose("In", "A minute").await;
    window.inspect("limits-set").await;
    window.press("Save").await;
    window.sees("1 at once · 600 a minute").await;
    window.is_readable_when_small("limits").await;
    let saved = engine.destinations().await.unwrap().items.into_iter().find(|it| it.name == host).unwrap();
    assert_eq!(saved.limits, Limits { at_once: Some(1), rate: Some(Rate { requests: 600, per: RatePeriod::Minute }) });

    let ids = shop.deliver_orders(3).await;
    window.press("Runs").await;
    window.open_row(&["Waiting for its turn"]).await;
    window.sees("See the limits").await;
    assert_eq!(crm.requests().len(), 1);
    released.cancel();
    until("the orders", async || (shop.orders_in_crm() == ids).then_some(())).await;
}

#[tokio::test]
async fn the_editor_makes_a_workflow_hold_and_try_now_ends_the_wait() {
    let shop = Shop::open(503).await;
    let Shop { window, engine, crm, .. } = &shop;
    // A look finds it down throughout, so only the button can end the wait.
    crm.answer_looks(503);
    window.press("Workflows").await;
    window.open_row(&["Send orders to the CRM"]).await;
    window.click("//button[@data-trigger]").await;
    window.choose("If the other side is down", "Hold its runs").await;
    window.choose("If the order has changed meanwhile", "Send it as it was").await;
    window.click("//label[contains(., 'One run at a time')]").await;
    window.inspect("editor-settings").await;
    window.press("Publish").await;
    window.text_of("//*[@role='dialog']//h3").await;
    window.press("Publish").await;
    window.sees("Published as version 2.").await;
    let file = engine.workflow("orders", None).await.unwrap().workflow;
    assert_eq!((&file["when_down"], &file["if_changed"]), (&"hold".into(), &"send".into()));
    assert_eq!(file["one_at_a_time"], false);

    shop.deliver_orders(3).await;
    window.press("Needs attention").await;
    window.sees("3 failed").await;
    let ids = order_ids(4);
    shop.deliver(&order(ids[3])).await;
    window.sees("1 held · 3 failed").await;
    window.is_readable_when_small("outage-held").await;
    window.press("Its runs").await;
    window.text_of("//button[starts-with(., 'Outage127.0.0.1')]").await;
    window.inspect("runs-outage").await;
    window.open_row(&["Order #1004", "Held"]).await;
    window.sees("once the other side is back").await;
    window.inspect("run-held").await;
    window.press("See the outage").await;

    shop.crm_answers([201]);
    window.press("Try now").await;
    until("the orders", async || (shop.orders_in_crm() == ids).then_some(())).await;
    window.press("Reports").await;
    window.sees("4 of 4").await;
    window.sees("4 done after a retry").await;
    window.press("Time").await;
    window.press("Last hour").await;
    window.sees("Timefrom").await;
    window.sees("4 of 4").await;
}
