//! The practice shop's outage, judged by what its warehouse has shipped.

use std::collections::BTreeMap;

use fantoccini::key::Key;
use reprise_tests::until;

use crate::window::practice::after_the_opening;
use crate::window::rig::driver::Window;

const MOVED: &str = "//section[div/h3 = '4 orders changed since']";
const CANCELED: &str = "//section[div/h3 = '5 orders canceled, refunded or deleted since']";

const SHOP: &str = "window.__TAURI_INTERNALS__.invoke('practice_state').then(arguments[0])";

/// Each order's address, as the warehouse or the store has it. None may be there twice.
async fn addresses(window: &Window, list: &str, name: &str) -> BTreeMap<String, String> {
    let shop = window.browser.execute_async(SHOP, Vec::new()).await.unwrap();
    let rows = shop[list].as_array().unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let by_order: BTreeMap<_, _> = rows.iter().map(|row| (text(&row[name]), text(&row["address"]))).collect();
    assert_eq!(by_order.len(), rows.len(), "{rows:?}");
    by_order
}

async fn shipped(window: &Window) -> BTreeMap<String, String> {
    addresses(window, "shipments", "order").await
}

/// The names of the orders in a list of changed ones.
async fn orders_in(window: &Window, section: &str) -> Vec<String> {
    let text = window.text_of(&format!("{section}/ul")).await;
    let name = |rest: &str| format!("#{}", rest.chars().take_while(char::is_ascii_digit).collect::<String>());
    text.split("Order #").skip(1).map(name).collect()
}

/// Returns once 51 orders are shipped and 9 set aside, with the clicks counted from the outage's start.
async fn after_the_outage(with_pictures: bool) -> Window {
    let window = after_the_opening().await;
    window.press("Practice shop").await;
    window.press("Start the outage").await;
    window.count_clicks().await;
    window.text_of("//section[starts-with(@aria-label, 'Outage')][contains(., 'held')]").await;
    if with_pictures {
        window.inspect("outage").await;
        window.sees("still to go").await;
        window.inspect("outage-drain").await;
    }
    window.text_of(MOVED).await;
    window.text_of(CANCELED).await;
    until("51 shipments", async || (shipped(&window).await.len() >= 51).then_some(())).await;
    window.text_of("//main[not(.//section[starts-with(@aria-label, 'Outage')])]").await;
    window
}

#[tokio::test]
async fn the_outage_heals_by_itself_and_two_clicks_send_the_moved_orders() {
    let window = after_the_outage(true).await;
    let (moved, canceled) = (orders_in(&window, MOVED).await, orders_in(&window, CANCELED).await);
    let before = shipped(&window).await;
    assert_eq!((before.len(), moved.len(), canceled.len(), window.clicks().await), (51, 4, 5, 0));
    assert!(moved.iter().chain(&canceled).all(|order| !before.contains_key(order)), "{before:?}");
    assert_eq!(window.text_of(MOVED).await.to_lowercase().matches("shipping address").count(), 4);
    window.is_readable_when_small("changed-orders").await;

    window.press("Use 4 orders as they are now").await;
    window.inspect("changed-orders-send").await;
    window.press("Send 4 orders").await;
    window.sees_heading("Finished: 4 succeeded").await;
    assert_eq!(window.clicks().await, 2);
    let (after, store) = (shipped(&window).await, addresses(&window, "orders", "name").await);
    assert_eq!(after.len(), 55);
    assert!(after.iter().all(|(order, address)| store[order] == *address), "{after:?}\n{store:?}");

    window.press("Needs attention").await;
    window.press("Dismiss 5 orders").await;
    window.sees_heading("Dismiss 5 failed events?").await;
    window.press("Dismiss").await;
    window.text_of("//main[not(contains(., 'refunded or deleted'))]").await;

    window.press("Reports").await;
    window.sees("Time to recover").await;
    window.is_readable_when_small("report").await;
    window.click("//main//button[. = 'Workflow']").await;
    window.click("//*[@role='menuitem'][. = 'Send to the warehouse']").await;
    window.sees("55 of 60").await;
    window.sees("5 set aside").await;
    window.press("Practice shop").await;
    window.sees("55 shipments").await;
    window.is_readable_when_small("practice-warehouse").await;
    assert_eq!(shipped(&window).await, after);

    window.press("Change address of #1043").await;
    until("the move", async || (addresses(&window, "orders", "name").await["#1043"] != after["#1043"]).then_some(()))
        .await;
    window.press("Cancel #1043").await;
    window.text_of("//section[@aria-label='Store']//tr[td = '#1043'][not(.//button)]").await;
    window.is_readable_when_small("practice-orders").await;
}

#[tokio::test]
async fn an_orders_page_tells_its_story_and_one_changed_order_is_decided_at_a_time() {
    let window = after_the_outage(false).await;
    let (moved, canceled) = (orders_in(&window, MOVED).await, orders_in(&window, CANCELED).await);

    window.press("Open the runs").await;
    window.press("Retry failed events").await;
    window.sees("9 changed since").await;
    window.inspect("retry-changed").await;
    window.press("Close").await;
    window.press("Back").await;

    window.press(&format!("Order {}", canceled[0])).await;
    window.sees("Canceled in Shopify").await;
    window.text_of("//button[. = 'Open in Shopify']").await;
    window.is_readable_when_small("order").await;
    window.click("//main//li[contains(., 'Send to the warehouse')]//a[. = 'Open the run']").await;
    window.text_of("//li[@class = 'step']//*[@aria-label = 'Set aside']").await;
    window.inspect("run-set-aside").await;
    window.press("Run again").await;
    window.sees("Run again sends it as it was").await;
    window.inspect("run-again-changed").await;
    window.press("Close").await;
    window.press("Resume").await;
    window.sees("Nothing is sent until you choose").await;
    window.text_of("//*[@role='dialog']//button[@type='submit'][@disabled]").await;
    window.press("Dismiss").await;
    window.click("//*[@role='dialog']//button[@type='submit'][. = 'Dismiss']").await;
    window.sees("dismissed this").await;

    window.press("Search").await;
    window.type_keys(&moved[0]).await;
    window
        .text_of("//*[@role='group'][@aria-labelledby = //*[. = 'In your store']/@id]/*[@aria-selected='true']")
        .await;
    window.inspect("palette-order").await;
    window.type_keys(&Key::Enter).await;
    window.click("//main//li[contains(., 'Send to the warehouse')]//a[. = 'Open the run']").await;
    window.press("Resume").await;
    window.press("Use the order as it is now").await;
    window.inspect("resume-changed").await;
    window.click("//*[@role='dialog']//button[@type='submit']").await;
    window.sees_heading("Succeeded").await;
    window.sees("with newer data from Shopify").await;

    window.press("Needs attention").await;
    window.click(&format!("//li[span = 'Order {}']//button[. = 'Send it as it was']", moved[1])).await;
    window.click("//*[@role='dialog']//button[@type='submit'][. = 'Send it as it was'][not(@disabled)]").await;
    window.sees_heading("Succeeded").await;
    let (after, store) = (shipped(&window).await, addresses(&window, "orders", "name").await);
    assert_eq!((after.len(), &after[&moved[0]]), (53, &store[&moved[0]]));
    assert_ne!(after[&moved[1]], store[&moved[1]]);

    window.press("Runs").await;
    window.search(&moved[0]).await;
    window.text_of("//nav[@aria-label = 'In your store']").await;
    window.is_readable_when_small("runs-order").await;
    window.click("//nav[@aria-label = 'In your store']/a").await;
    window.sees_heading(&format!("Order {}", moved[0])).await;
    window.inspect("order-done").await;
}
