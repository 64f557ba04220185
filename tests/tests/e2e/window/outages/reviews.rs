//! Many writes of unknown outcome, of which the CRM has applied some.

use reprise_tests::{Reply, until};
use serde_json::json;

use crate::window::rig::shop::{Shop, order_name};

const PASTE: &str = "document.execCommand('insertText', false, arguments[0])";
const FOCUSED: &str = "return document.activeElement.textContent";

/// Returns the ids of all the orders. The CRM is well again.
async fn in_doubt(applied: usize, lost: usize) -> (Shop, Vec<u64>) {
    let shop = Shop::open(201).await;
    shop.crm_answers([vec![Reply::lost_answer(); applied], vec![Reply::lost_request(); lost]].concat());
    let ids = shop.deliver_orders((applied + lost) as u64).await;
    let all_are_open = async || shop.engine.attention().await.unwrap().open_reviews as usize == ids.len();
    until("the reviews", async || all_are_open().await.then_some(())).await;
    shop.crm_answers([201]);
    (shop, ids)
}

async fn each_is_in_the_crm_once(shop: &Shop, ids: &[u64]) {
    let is_clear = async || shop.engine.attention().await.map(|it| it.total + it.open_reviews == 0).unwrap();
    until("nothing to need attention", async || is_clear().await.then_some(())).await;
    assert_eq!(shop.orders_in_crm(), ids);
}

/// The CRM's own export.
fn table_of(ids: &[u64]) -> String {
    let rows: String = ids.iter().map(|id| format!("{},2027-01-04,149.90\n", order_name(*id))).collect();
    format!("Order,Received,Total\n{rows}")
}

#[tokio::test]
async fn forty_uncertain_writes_are_cleared_by_a_pasted_list_in_five_clicks() {
    let (shop, ids) = in_doubt(25, 15).await;
    let window = &shop.window;
    window.count_clicks().await;
    window.press("Needs attention").await;
    window.sees("40 × Create CRM order").await;
    window.is_readable_when_small("attention-reviews").await;
    window.press("Paste a list").await;
    window.click("//textarea").await;
    window.browser.execute(PASTE, vec![table_of(&shop.orders_in_crm()).into()]).await.unwrap();
    window.sees("25 listed").await;
    window.text_of("//button[. = 'Answer 25 reviews']").await;
    window.click("//label[contains(., 'the 15 missing did not happen')]").await;
    window.inspect("reviews-paste").await;
    window.press("Answer 40 reviews").await;
    window.sees_heading("Finished: 40 succeeded").await;
    assert_eq!(window.clicks().await, 5);
    each_is_in_the_crm_once(&shop, &ids).await;
}

#[tokio::test]
async fn forty_uncertain_writes_are_answered_in_a_row_from_the_keyboard() {
    let (shop, ids) = in_doubt(25, 15).await;
    let (window, applied) = (&shop.window, shop.orders_in_crm());
    window.count_clicks().await;
    window.type_keys("gn").await;
    window.text_of("//*[@data-row-key]").await;
    window.type_keys("j").await;
    for answered in 0..ids.len() {
        let focused = window.browser.execute(FOCUSED, Vec::new()).await.unwrap();
        let subject = focused.as_str().unwrap();
        assert!(subject.starts_with("Order #"), "the focus is lost after {answered} answers");
        let happened = applied.iter().any(|id| subject.ends_with(&order_name(*id)));
        window.type_keys(if happened { "y" } else { "n" }).await;
        if answered == 0 {
            window.is_readable_when_small("reviews-queue").await;
        }
    }
    window.sees_heading("Nothing needs review").await;
    assert_eq!(window.clicks().await, 0);
    each_is_in_the_crm_once(&shop, &ids).await;

    window.press("Answered").await;
    window.search("1040").await;
    window.text_of("//main//ul[count(li) = 1][contains(., 'Order #1040')][contains(., 'answered by')]").await;
    window.is_readable_when_small("reviews-answered").await;
}

#[tokio::test]
async fn a_partial_list_leaves_the_rest_open_to_be_answered_together() {
    let (shop, ids) = in_doubt(6, 0).await;
    let window = &shop.window;
    window.type_keys("gn").await;
    window.press("Paste a list").await;
    window.text_of("//button[. = 'Answer'][@disabled]").await;
    window.fill("The list", "9001, 9002").await;
    window.sees("The list names none of these").await;
    window.inspect("reviews-paste-wrong").await;
    window.fill("The list", "1001").await;
    window.click("//label[contains(., 'the 5 missing did not happen')]").await;
    window.fill("The list", "1001, 1002").await;
    window.sees("the 4 missing").await;
    window.sees("Without this tick, they stay open").await;
    window.press("Answer 2 reviews").await;
    window.sees_heading("Finished: 2 succeeded").await;

    window.type_keys("gn").await;
    window.text_of("//main//ul[count(li) = 4]").await;
    window.tick("Choose all that match").await;
    window.tick("Choose Order #1006").await;
    window.sees("3 reviews chosen").await;
    window.is_readable_when_small("reviews-chosen").await;
    window.press("They happened").await;
    window.sees("3 × Create CRM order").await;
    window.inspect("reviews-many").await;
    window.press("Answer 3 reviews").await;
    window.sees_heading("Finished: 3 succeeded").await;

    window.type_keys("gn").await;
    window.text_of("//main//ul[count(li) = 1]").await;
    window.press("Yes, it happened for Order #1006").await;
    window.type_keys("n").await;
    each_is_in_the_crm_once(&shop, &ids).await;
}

#[tokio::test]
async fn a_lookup_that_is_added_afterwards_settles_them() {
    let (shop, ids) = in_doubt(3, 2).await;
    let Shop { window, engine, crm, .. } = &shop;
    window.press("Needs attention").await;
    window.press("Add a lookup").await;
    window.sees("Do this only once").await;

    let mut workflow = shop.workflow();
    let step = json!({ "kind": "http_request", "url": crm.url("/find?order={{ event.id }}") });
    let lookup = json!({ "step": step, "found": "{{ output.body.first.id }}", "settle_seconds": 0 });
    workflow["steps"][1]["once"] = json!({ "action": "create-order", "key": "{{ event.id }}", "lookup": lookup });
    engine.publish("orders", workflow.to_string()).await.unwrap();
    window.press("Needs attention").await;
    window.press("Look them up").await;
    window.sees_heading("Finished: 5 succeeded").await;
    each_is_in_the_crm_once(&shop, &ids).await;
}
