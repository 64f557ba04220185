//! Finding runs and passing them on: the chart, comparisons, notes, deliveries and links.

use std::time::Duration;

use fantoccini::Locator;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use reprise_tests::Rig;
use serde_json::json;

use crate::window::rig::driver::Window;
use crate::window::rig::shop::{Shop, order, order_ids};

#[tokio::test]
async fn runs_are_compared_noted_summed_up_and_dismissed() {
    let shop = Shop::open(201).await;
    let (window, ids) = (&shop.window, order_ids(2));
    shop.deliver(&order(ids[0])).await;
    window.sees("1 succeeded").await;
    shop.crm_answers([503]);
    shop.deliver(&order(ids[1])).await;
    window.sees("1 failed").await;
    window.tick("Choose all that match").await;
    window.sees("All 2 runs chosen").await;
    window.press("Export").await;
    window.sees_heading("Export 2 runs").await;
    window.inspect("export").await;
    window.press("Close").await;

    window.open_row(&["Order #1002"]).await;
    window.press("More").await;
    window.press("Compare with another run").await;
    window.sees("Order #1001").await;
    window.inspect("compare-pick").await;
    window.open_row(&["Order #1001"]).await;
    window.text_of(&format!("//tr[contains(., '{}')][contains(., '{}')]", ids[0], ids[1])).await;
    window.text_of("//tr[contains(., 'Differs')][contains(., 'Try 4')][contains(., 'Succeeded')]").await;
    window.inspect("compare").await;

    window.press("Order #1002").await;
    window.press("More").await;
    window.press("Copy for support").await;
    window.text_of("//textarea[contains(., 'Try 4')]").await;
    window.inspect("run-summary").await;
    window.press("Copy").await;
    window.press("More").await;
    window.press("Add a note").await;
    window.fill("Note", "<b>Asked</b> the CRM's makers").await;
    window.inspect("run-note").await;
    window.press("Add the note").await;
    window.sees(": <b>Asked</b> the CRM's makers").await;

    window.press("Needs attention").await;
    window.press("Dismiss").await;
    window.fill("Note", "Entered by hand").await;
    window.inspect("dismiss").await;
    window.press("Dismiss").await;
    window.sees_heading("Nothing needs attention").await;
    window.press("Back").await;
    window.sees("dismissed this: Entered by hand").await;
    window.inspect("run-notes").await;
}

async fn drag_across_chart(window: &Window, from: f64, to: f64) {
    let chart = window.browser.find(Locator::Css(".chart-bars")).await.unwrap();
    let (left, top, width, _) = chart.rectangle().await.unwrap();
    let at = |part: f64| PointerAction::MoveTo { duration: Some(Duration::ZERO), x: left + width * part, y: top + 8.0 };
    let (down, up) =
        (PointerAction::Down { button: MOUSE_BUTTON_LEFT }, PointerAction::Up { button: MOUSE_BUTTON_LEFT });
    let drag = MouseActions::new("mouse".to_owned()).then(at(from)).then(down).then(at(to)).then(up);
    window.browser.perform_actions(drag).await.unwrap();
}

#[tokio::test]
async fn the_chart_narrows_the_range_and_deliveries_say_why_nothing_ran() {
    let shop = Shop::open(201).await;
    let (window, ids) = (&shop.window, order_ids(2));
    shop.deliver(&order(ids[0])).await;
    window.sees("1 succeeded").await;
    drag_across_chart(window, 0.1, 0.4).await;
    window.sees_heading("No run matches").await;
    window.sees("Timefrom").await;
    window.press("Show all runs").await;
    window.search("#").await;
    window.sees_heading("What are you looking for?").await;
    window.inspect("search-hint").await;

    Rig::delivery(shop.address, "another-secret", "refused", order(ids[1])).send().await.unwrap();
    window.search("1002").await;
    window.click("//main//a[. = 'Events received']").await;
    window
        .text_of("//main//li[contains(., 'Order #1002')][contains(., 'Refused')][contains(., 'not connected')]")
        .await;
    window.inspect("deliveries-refused").await;
}

#[tokio::test]
async fn a_link_opens_its_run_in_the_window_that_is_open() {
    let shop = Shop::on_the_usual_folder().await;
    shop.engine.publish("orders", shop.workflow().to_string()).await.unwrap();
    let run = shop.engine.start_run("orders", &Rig::event(json!({ "name": "#1042" }))).await.unwrap();
    shop.window.desktop.start_program(&format!("reprise://runs/{}", run.id)).await;
    shop.window.sees_heading("Order #1042").await;

    let unknown = uuid::Uuid::new_v4();
    let started_by_a_link = Window::open(&[&format!("reprise://runs/{unknown}"), "--listen", "127.0.0.1:0"]).await;
    started_by_a_link.sees(&format!("There is no run “{unknown}”")).await;
}

#[tokio::test]
async fn a_run_of_fifty_thousand_items_opens_on_its_failed_item() {
    let shop = Shop::empty().await;
    let check = json!({ "id": "check", "title": "Wait its turn", "kind": "wait", "seconds": "{{ item }}" });
    let each = json!({ "id": "each", "kind": "repeat_for_each", "items": "{{ event.items }}", "steps": [check] });
    let file = json!({ "format": 1, "name": "Long", "trigger": { "kind": "manual" }, "steps": [each] });
    shop.engine.publish("long", file.to_string()).await.unwrap();
    let mut items = vec![json!(0); 50_000];
    items[43_209] = json!("soon");
    let run = shop.engine.start_run("long", &Rig::event(json!({ "name": "#1042", "items": items }))).await.unwrap();
    shop.engine.finished_run(run.id).await.unwrap();

    shop.window.sees("1 failed").await;
    shop.window.open_row(&["Order #1042"]).await;
    let row = "//main//li[contains(., 'Item 43210')][contains(., 'soon')]";
    shop.window.text_of(row).await;
    let (_, top, _, _) = shop.window.browser.find(Locator::XPath(row)).await.unwrap().rectangle().await.unwrap();
    assert!((0.0..600.0).contains(&top), "the failed item is at {top}");
    shop.window.inspect("run-long").await;
}
