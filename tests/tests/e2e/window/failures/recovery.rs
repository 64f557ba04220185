//! Getting failed work done without doing any of it twice: review, Resume and event retries.

use reprise_model::{Paging, ReviewFilter, RunFilter};
use reprise_tests::Reply;
use serde_json::json;

use crate::window::rig::shop::{Shop, order, order_ids};

#[tokio::test]
async fn a_lost_answer_is_reviewed_and_resumed() {
    let shop = Shop::open(Reply::lost_answer()).await;
    let Shop { window, engine, .. } = &shop;
    let mut workflow = shop.workflow();
    workflow["steps"][1]["once"] =
        json!({ "action": "create-order", "key": "{{ event.id }}", "evidence": "{{ output.body.id }}" });
    engine.publish("orders", workflow.to_string()).await.unwrap();
    let ids = order_ids(1);

    shop.deliver(&order(ids[0])).await;
    window.press("Needs attention1").await;
    window.press("Open the reviews").await;
    shop.crm_answers([201]);
    window.open_row(&["Order #1001", "Create CRM order"]).await;
    window.sees(&format!("order: {}", ids[0])).await;
    window.press("It happened").await;
    window.fill("The record's id at the other side", "record-1").await;
    window.inspect("review").await;
    window.press("Save and resume").await;
    window.sees_heading("Succeeded").await;
    assert_eq!(shop.orders_in_crm(), ids);

    let answered = ReviewFilter { answered: Some(true), ..ReviewFilter::default() };
    let review = engine.reviews(&answered, &Paging::default()).await.unwrap().items.remove(0);
    let person = review.answer.unwrap().by.unwrap();
    window.sees(&format!("It happened (record record-1) · answered by {person}")).await;
    window.inspect("run-resumed").await;

    window.press("Done only once").await;
    window.search("no-such-key").await;
    window.sees_heading("Nothing here matches").await;
    window.search(&ids[0].to_string()).await;
    window.open_row(&["Completed", &format!("{}:create-order", ids[0]), "record-1"]).await;
    window.sees_heading("Order #1001").await;
}

#[tokio::test]
async fn a_pending_event_retry_is_started_and_the_next_canceled_for_a_resume() {
    let shop = Shop::open(503).await;
    let Shop { window, engine, .. } = &shop;
    let mut workflow = shop.workflow();
    workflow["event_retries"] = json!({ "interval_seconds": 3600, "times": 2 });
    engine.publish("orders", workflow.to_string()).await.unwrap();
    let ids = order_ids(1);

    shop.deliver(&order(ids[0])).await;
    window.open_row(&["Failed after 4 tries"]).await;
    window.press("Start now").await;
    window.text_of("//a[@aria-current][starts-with(., 'Event retry')]").await;
    window.sees("An event retry starts in").await;
    window.inspect("run-event-retry").await;
    window.press("Cancel the retry").await;
    window.sees("so it is safe to resume").await;
    let newest = engine.runs(&RunFilter::default(), &Paging::default()).await.unwrap().items.remove(0);
    assert_eq!((newest.event_retry_at, shop.crm.requests().len()), (None, 8));

    shop.crm_answers([201]);
    window.press("Resume").await;
    let carried_over = window.text_of("//section[h3 = 'Carried over, not done again']").await;
    assert!(carried_over.contains("Note the order"), "{carried_over}");
    window.inspect("resume").await;
    window.press("Resume").await;
    window.sees_heading("Succeeded").await;
    assert_eq!(shop.orders_in_crm(), ids);
}

#[tokio::test]
async fn a_write_that_did_not_happen_is_sent_again_only_after_its_review() {
    let shop = Shop::open(Reply::lost_request()).await;
    let Shop { window, .. } = &shop;
    let ids = order_ids(1);

    shop.deliver(&order(ids[0])).await;
    window.open_row(&["Order #1001", "Failed"]).await;
    window.sees("only you can tell whether it happened").await;
    window.inspect("run-unknown").await;
    shop.crm_answers([201]);
    window.press("Run again").await;
    window.sees("Would happen again").await;
    window.inspect("run-again-repeats").await;
    window.press("Close").await;

    window.press("Review").await;
    window.press("It did not happen").await;
    assert_eq!(shop.crm.requests().len(), 1);
    window.press("Save and resume").await;
    window.sees_heading("Succeeded").await;
    assert_eq!(shop.orders_in_crm(), ids);
}

#[tokio::test]
async fn a_run_that_waits_for_its_next_try_is_canceled() {
    let shop = Shop::open(Reply::from(429).header("retry-after", 240)).await;
    let Shop { window, .. } = &shop;

    shop.deliver(&order(order_ids(1)[0])).await;
    window.open_row(&["Order #1001"]).await;
    window.sees("Try 2 starts in").await;
    window.inspect("run-live").await;
    window.press("Cancel run").await;
    window.press("Cancel the run").await;
    window.sees("This run was canceled.").await;
    assert_eq!((shop.crm.requests().len(), shop.orders_in_crm()), (1, vec![]));
}

#[tokio::test]
async fn a_mistaken_answer_is_corrected_and_a_lost_value_supplied() {
    let shop = Shop::open(Reply::lost_answer()).await;
    let Shop { window, engine, .. } = &shop;
    let mut workflow = shop.workflow();
    workflow["steps"][2]["message"] = json!("It is number {{ steps.crm.body.number }}.");
    engine.publish("orders", workflow.to_string()).await.unwrap();
    let ids = order_ids(1);

    shop.deliver(&order(ids[0])).await;
    window.open_row(&["Order #1001", "Failed"]).await;
    window.press("Review").await;
    window.press("It did not happen").await;
    window.click("//*[@role='dialog']//input[@type='checkbox']").await;
    window.press("Save the answer").await;
    window.press("Correct the answer").await;
    window.press("It happened").await;
    window.inspect("review-correct").await;
    window.press("Save and resume").await;

    window.sees("was lost").await;
    window.inspect("run-asks").await;
    window.press("Resume").await;
    window.fill("What is “number” of the record that “Create CRM order” made?", "SO-17").await;
    window.inspect("resume-asks").await;
    window.press("Resume").await;
    window.sees_heading("Succeeded").await;
    window.sees("It is number SO-17.").await;
    assert_eq!(shop.orders_in_crm(), ids);
}

#[tokio::test]
async fn what_is_not_safe_is_not_offered_as_safe() {
    let shop = Shop::open(201).await;
    let Shop { window, .. } = &shop;
    let ids = order_ids(1);
    shop.crm_answers([201, 422]);
    shop.deliver(&order(ids[0])).await;
    window.open_row(&["Order #1001", "Succeeded"]).await;
    window.press("Run again").await;
    window.sees("Would happen again").await;
    window.press("Run again").await;
    window.sees_heading("Failed").await;

    window.press("Needs attention").await;
    window.sees("1 would do something twice").await;
    window.inspect("attention-would-repeat").await;
    window.press("Open the run").await;
    window.inspect("run-would-repeat").await;
    window.press("Resume").await;
    window.sees("“Create CRM order” has already happened, and would happen again.").await;
    window.inspect("resume-repeats").await;
    assert_eq!(shop.orders_in_crm(), ids);
}

#[tokio::test]
async fn an_answered_review_leaves_the_list_and_a_dismissed_one_shows_its_note() {
    let shop = Shop::open(Reply::lost_answer()).await;
    let Shop { window, engine, .. } = &shop;
    let ids = order_ids(2);
    for id in &ids {
        shop.deliver(&order(*id)).await;
    }
    window.sees("Order #1002").await;
    window.open_row(&["Order #1001"]).await;
    window.text_of("//button[contains(@class, 'primary')][. = 'Review']").await;
    window.text_of("//button[not(contains(@class, 'primary'))][. = 'Resume']").await;
    window.press("More").await;
    window.press("Dismiss").await;
    window.fill("Note", "Entered by hand").await;
    window.press("Dismiss").await;
    window.text_of("//body[not(.//*[@role='dialog'])]").await;

    window.type_keys("gn").await;
    window.sees("DismissedEntered by hand").await;
    window.inspect("reviews-dismissed").await;
    window.open_row(&["Order #1001"]).await;
    window.sees("dismissed this: Entered by hand").await;
    window.press("It did not happen").await;
    window.inspect("review-dismissed").await;
    window.press("Save the answer").await;
    // The dialog's button was over the list, so the pointer is on that now.
    window.text_of("//main//ul[count(li) = 1][contains(., 'Order #1002')]").await;
    assert_eq!(engine.runs(&RunFilter::default(), &Paging::default()).await.unwrap().items.len(), 2);
}

#[tokio::test]
async fn a_run_that_was_failed_on_purpose_after_a_write_is_not_offered_again() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    let mut workflow = shop.workflow();
    workflow["steps"][2] = json!({ "id": "stop", "title": "Stop", "kind": "fail_run", "message": "Sold out" });
    engine.publish("orders", workflow.to_string()).await.unwrap();
    shop.deliver(&order(order_ids(1)[0])).await;
    window.open_row(&["Failed"]).await;
    window.sees("Run again would repeat “Create CRM order”").await;
    window.inspect("run-failed-on-purpose").await;
    window.click("//button[contains(@class, 'primary')][. = 'Dismiss']").await;
    window.sees_heading("Dismiss 1 failed event?").await;
    window.press("Dismiss").await;
    window.sees("dismissed this").await;
    assert_eq!((engine.attention().await.unwrap().total, shop.crm.requests().len()), (0, 1));
}
