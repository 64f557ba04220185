//! Pausing a workflow, switching it off, catching up, and canceling its runs together.

use reprise_model::{CancelJob, RunFilter};
use reprise_tests::until;
use serde_json::json;

use crate::window::rig::shop::{Shop, order, order_ids};

const NAME: &str = "Send orders to the CRM";

/// So many runs of version 2, which waits for a day before it sends anything.
async fn waiting(count: u32) -> Shop {
    let shop = Shop::open(201).await;
    let mut wrong = shop.workflow();
    wrong["steps"][0] = json!({ "id": "start", "title": "Wait a day", "kind": "wait", "seconds": 86_400 });
    shop.engine.publish("orders", wrong.to_string()).await.unwrap();
    shop.deliver_orders(count.into()).await;
    until("the runs to wait", async || (still_waiting(&shop).await == count).then_some(())).await;
    shop
}

async fn still_waiting(shop: &Shop) -> u32 {
    shop.engine.cancel_plan(&CancelJob { runs: None, filter: Some(RunFilter::default()) }).await.unwrap().waiting
}

async fn set_state(shop: &Shop, from: &str, to: &str) {
    shop.window.press(&format!("{NAME}: {from}")).await;
    shop.window.click(&format!("//*[@role='menuitem'][.//strong = '{to}']")).await;
}

#[tokio::test]
async fn the_waiting_runs_of_a_wrong_version_are_canceled_from_the_list_in_two_clicks() {
    let shop = waiting(209).await;
    let Shop { window, engine, .. } = &shop;
    let mut other = shop.workflow();
    other["steps"][0] = json!({ "id": "start", "title": "Wait an hour", "kind": "wait", "seconds": 3600 });
    engine.publish("orders", other.to_string()).await.unwrap();
    shop.deliver(&order(order_ids(210)[209])).await;
    window.sees("210 runs").await;
    window.click("//main//button[. = 'Workflow']").await;
    window.click(&format!("//*[@role='menuitem'][. = '{NAME}']")).await;
    window.press("Version").await;
    window.press("v2").await;
    window.sees("209 runs").await;
    window.is_readable_when_small("runs-version").await;

    window.count_clicks().await;
    window.press("Cancel runs").await;
    window.sees("209 waiting").await;
    window.inspect("cancel-runs").await;
    window.press("Cancel 209 runs").await;
    window.sees_heading("Finished: 209 canceled").await;
    assert_eq!((window.clicks().await, still_waiting(&shop).await, shop.crm.requests().len()), (2, 1, 0));
    window.inspect("job-cancel").await;

    window.press("Back").await;
    window.press("Cancel runs").await;
    window.sees("there is nothing to cancel").await;
}

#[tokio::test]
async fn a_workflows_waiting_runs_are_canceled_from_its_menu_in_three_clicks() {
    let shop = waiting(209).await;
    let window = &shop.window;
    window.press("Workflows").await;
    window.count_clicks().await;
    window.press(&format!("More for {NAME}")).await;
    window.press("Cancel its runs").await;
    window.press("Cancel 209 runs").await;
    window.sees_heading("Finished: 209 canceled").await;
    assert_eq!((window.clicks().await, still_waiting(&shop).await, shop.crm.requests().len()), (3, 0, 0));
}

#[tokio::test]
async fn switching_off_offers_to_cancel_what_waits() {
    let shop = waiting(3).await;
    let window = &shop.window;
    window.press("Workflows").await;
    set_state(&shop, "On", "Off").await;
    window.sees("3 waiting").await;
    window.inspect("workflow-off").await;
    window.press("Keep them").await;
    assert_eq!(still_waiting(&shop).await, 3);

    set_state(&shop, "Off", "Pause").await;
    window.press("Needs attention").await;
    window.press("Cancel them").await;
    window.press("Cancel 3 runs").await;
    window.sees_heading("Finished: 3 canceled").await;
}

#[tokio::test]
async fn a_paused_workflow_keeps_its_events_until_it_is_switched_on() {
    let shop = Shop::open(201).await;
    let window = &shop.window;
    window.press("Workflows").await;
    window.press(&format!("{NAME}: On")).await;
    window.picture("workflow-state").await;
    window.click("//*[@role='menuitem'][.//strong = 'Pause']").await;
    window.text_of("//button[. = 'Paused']").await;
    let ids = shop.deliver_orders(3).await;

    window.press("Needs attention").await;
    window.sees("3 queued").await;
    window.is_readable_when_small("attention-paused").await;
    assert!(shop.crm.requests().is_empty());
    window.press("Switch on").await;
    window.sees_heading("Nothing needs attention").await;
    until("the orders", async || (shop.orders_in_crm() == ids).then_some(())).await;
}

#[tokio::test]
async fn a_workflow_catches_up_on_what_came_while_it_was_off() {
    let shop = Shop::open(201).await;
    let window = &shop.window;
    window.press("Workflows").await;
    set_state(&shop, "On", "Off").await;
    window.text_of("//button[. = 'Off']").await;
    let ids = shop.deliver_orders(3).await;
    set_state(&shop, "Off", "On").await;
    window.sees("3 events came while it was off").await;
    window.is_readable_when_small("workflows-missed").await;
    window.open_row(&[NAME]).await;
    window.sees("Preview").await;
    window.inspect("editor-missed").await;
    window.press("Catch up").await;
    window.sees("Run over a search").await;
    window.inspect("catch-up").await;
    window.press("Start 3 runs").await;
    window.sees_heading("Finished: 3 succeeded").await;

    window.press("Workflows").await;
    set_state(&shop, "On", "Off").await;
    window.text_of("//button[. = 'Off']").await;
    shop.deliver(&order(order_ids(4)[3])).await;
    window.sees("1 event came while it was off").await;
    window.press("Catch up").await;
    window.press("Do not catch up").await;
    window.text_of("//main[not(contains(., 'while it was off'))]").await;
    assert_eq!(shop.orders_in_crm(), ids);
}
