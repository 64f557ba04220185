//! No change is published blind, and a new workflow can watch first.

use fantoccini::key::Key;
use reprise_model::{Paging, RunFilter, RunStatus, SaveDraft, WorkflowState};
use reprise_practice::{Practice, Sale};
use reprise_tests::{Destination, Reply, Rig, until};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::{card, labelled, with_practice_shop};
use crate::window::rig::shop::Shop;

const NAME: &str = "Tag big orders";

fn workflow(amount: u32) -> String {
    let fields = json!({ "id": "{{ order.id }}", "tags": "vip" });
    let tag = json!({ "id": "tag", "title": "Tag it", "kind": "action", "action": "add_tags", "fields": fields });
    let when = json!({ "left": "{{ order.totalPriceSet.shopMoney.amount }}", "op": ">", "right": amount.to_string() });
    let steps = json!([{ "id": "big", "title": "Big order?", "kind": "condition", "when": when, "then": [tag] }]);
    let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
    json!({ "format": 1, "name": NAME, "trigger": trigger, "steps": steps }).to_string()
}

/// Orders of under 50, of 50 to 500, and of over 500.
fn sell(practice: &Practice, counts: [usize; 3]) {
    for (count, lines) in counts.into_iter().zip([[("SENCHA-100", 1)], [("KETTLE-1L", 2)], [("KETTLE-1L", 12)]]) {
        (0..count).for_each(|_| drop(practice.store().sell(Sale::of(&lines)).unwrap()));
    }
}

fn tagged(practice: &Practice) -> usize {
    let orders = practice.store().ask("{ orders(first: 250) { nodes { tags } } }");
    let tags = orders["data"]["orders"]["nodes"].as_array().unwrap().iter().map(|order| &order["tags"]);
    tags.filter(|tags| tags.as_array().unwrap().contains(&Value::from("vip"))).count()
}

async fn until_done(Shop { engine, .. }: &Shop, workflow: &str, runs: usize) {
    let filter =
        RunFilter { workflow: Some(workflow.to_owned()), status: Some(RunStatus::Succeeded), ..Default::default() };
    until("the runs", async || {
        (engine.runs(&filter, &Paging::first(500)).await.unwrap().items.len() == runs).then_some(())
    })
    .await;
}

/// The practice shop's own workflows would only be in the way.
async fn quiet_shop() -> (Shop, Practice) {
    let (shop, practice) = with_practice_shop().await;
    shop.engine.publish("listener", workflow(0).replace(NAME, "Listener").replace(r#"">""#, r#""<""#)).await.unwrap();
    for card in shop.engine.workflow_cards().await.unwrap().items.iter().filter(|card| card.id != "listener") {
        shop.engine.set_workflow_state(&card.id, WorkflowState::Archived).await.unwrap();
    }
    (shop, practice)
}

#[tokio::test]
async fn a_typo_of_50_for_500_is_caught_in_publish_before_anything_runs() {
    let (shop, practice) = &quiet_shop().await;
    let Shop { window, engine, .. } = shop;
    engine.publish("big", workflow(500)).await.unwrap();
    sell(practice, [14, 76, 10]);
    until_done(shop, "big", 100).await;

    window.edit_workflow(NAME).await;
    window.click(&card("Big order?")).await;
    window.write("Compare with", "50").await;
    window.press("Publish").await;
    window.sees("76 of the last 100 would go differently: 76 more get the tag vip.").await;
    window.press("76 more get the tag vip").await;
    window.inspect("backtest").await;
    window.press("Order #").await;
    window.text_of("//tr[contains(., 'Tag it')][contains(., 'Differs')][contains(., 'Would be sent')]").await;
    window.inspect("backtest-sides").await;
    window.press("Back").await;
    window.select("Events to try", "The last 7 days").await;
    window.text_of("//section[@aria-busy='false'][contains(., '76 of the last 100')]").await;
    assert_eq!((tagged(practice), engine.workflow("big", None).await.unwrap().version), (10, 1));

    // It is published all the same, and taken back.
    window.press("Publish").await;
    window.sees("Published as version 2.").await;
    sell(practice, [1, 3, 1]);
    until_done(shop, "big", 105).await;
    window.press("More").await;
    window.press("What it did").await;
    window.sees_heading("Version 2 handled 5 events, and made 4 changes.").await;
    window.text_of("(//main//li[contains(., 'Tags: vip')])[4]").await;
    window.inspect("version").await;
    window.press("1 no").await;
    window.text_of("//main//li[contains(., 'Big order?')][contains(., 'No: ')]").await;
    window.press("Pause").await;
    window.text_of(&labelled(&format!("{NAME}: Paused"))).await;
    sell(practice, [0, 2, 0]);
    window.press("Cancel 2 open runs").await;
    window.press("Keep them").await;
    window.press("Go back to version 1").await;
    window.sees("The workflow stays paused until you switch it on.").await;
    window.inspect("version-go-back").await;
    window.press("Go back").await;
    window.sees("Version 3 is in use").await;
    engine.set_workflow_state("big", WorkflowState::On).await.unwrap();
    until_done(shop, "big", 107).await;
    assert_eq!(tagged(practice), 14);
}

#[tokio::test]
async fn a_slow_backtest_can_be_stopped_and_a_versions_waiting_runs_canceled() {
    let shop = Shop::empty().await;
    let (Shop { window, engine, .. }, partner, answers) = (&shop, Destination::start().await, CancellationToken::new());
    let file = |steps: Value| {
        json!({ "format": 1, "name": NAME, "trigger": { "kind": "manual" }, "steps": steps }).to_string()
    };
    let wait = json!({ "id": "wait", "kind": "wait", "seconds": 86_400 });
    engine.publish("slow", file(json!([wait]))).await.unwrap();
    for number in 0..3 {
        engine.start_run("slow", &Rig::event(json!({ "id": number }))).await.unwrap();
    }
    let url = partner.script("/score", [200.into(), Reply::from(200).held_until(&answers)]);
    let file = file(json!([{ "id": "score", "kind": "http_request", "url": url }, wait]));
    engine.save_draft("slow", &SaveDraft { draft: None, base_version: 1, file, author: None }).await.unwrap();

    window.edit_workflow(NAME).await;
    window.press("Publish").await;
    window.text_of("//*[@role='dialog']//button[@type='submit'][@disabled]").await;
    until("the second read", async || (partner.hits("/score") == 2).then_some(())).await;
    window.press("Stop").await;
    window.sees("Go on").await;
    window.press("Publish").await;
    window.sees("Published as version 2.").await;
    answers.cancel();

    window.press("More").await;
    window.press("Versions").await;
    window.press("Version 1").await;
    window.press("What it did").await;
    window.press("Cancel 3 open runs").await;
    window.press("Cancel 3 runs").await;
    let canceled = RunFilter { status: Some(RunStatus::Canceled), ..RunFilter::default() };
    until("the cancels", async || (engine.chart(&canceled).await.unwrap().total == 3).then_some(())).await;
}

#[tokio::test]
async fn a_new_workflow_is_tried_on_the_store_watches_and_is_then_switched_on() {
    let (shop, practice) = &quiet_shop().await;
    let Shop { window, engine, .. } = shop;
    sell(practice, [1, 0, 2]);
    practice.store().sell(Sale::of(&[("KETTLE-1L", 12)]).tagged("gift")).unwrap();
    until_done(shop, "listener", 4).await;
    let new = serde_json::from_value(json!({ "name": NAME, "file": workflow(500) })).unwrap();
    let id = engine.new_workflow(&new, None).await.unwrap().workflow;

    window.edit_workflow(NAME).await;
    window.press("Publish").await;
    window.sees("3 of the last 4 would have something done: 3 get the tag vip.").await;
    window.select("Events to try", "The store's orders").await;
    window.sees("3 of the newest 4 found").await;
    window.replace(&labelled("Shopify search"), &format!("tag:gift{}", Key::Enter)).await;
    window.sees("1 gets the tag vip").await;
    window.tick_box("Only watch at first, and send nothing").await;
    window.sees_heading("Publish and watch").await;
    window.inspect("backtest-new").await;
    window.press("Publish").await;
    window.sees("Published as version 1.").await;

    sell(practice, [1, 0, 1]);
    until_done(shop, &id, 2).await;
    window.press("Runs").await;
    window.sees("Watched: nothing to send").await;
    window.inspect("runs-watched").await;
    window.open_row(&["Watched: would have made 1 change"]).await;
    window.press("Tag it").await;
    window.sees("Would have sent").await;
    window.inspect("run-watched").await;
    window.press("v1").await;
    window.sees_heading("Version 1 watched 2 events, and would have made 1 change.").await;
    window.inspect("version-watched").await;
    assert_eq!(tagged(practice), 0);

    window.press(&format!("{NAME}: Watching")).await;
    window.press("On").await;
    window.inspect("going-live").await;
    window.press("Switch on").await;
    window.press("Pause").await;
    window.press(&format!("{NAME}: Paused")).await;
    window.press("On").await;
    sell(practice, [0, 0, 1]);
    until_done(shop, &id, 3).await;
    assert_eq!(tagged(practice), 1);
}
