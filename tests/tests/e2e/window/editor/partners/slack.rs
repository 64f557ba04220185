//! A high-risk order is held, and the team is told in Slack.

use reprise_practice::{Mood, Risk, Sale, Service};
use reprise_tests::until;
use serde_json::json;

use super::{listed, subscribed};
use crate::window::editor::{card, chip, drafted, labelled, with_practice_shop};
use crate::window::rig::shop::Shop;

#[tokio::test]
async fn a_high_risk_order_is_held_and_the_team_is_told_in_slack() {
    let (Shop { window, engine, .. }, practice) = &with_practice_shop().await;
    let store = practice.store();
    window.start_workflow("Hold risky orders").await;
    window.press("A change").await;
    window.choose("Of", "An order").await;
    window.choose("What happens", "It is found to be high risk").await;
    window.add_step("Add a step", "Hold fulfillment").await;
    window.text_of(&chip("Order", "Order › Id")).await;
    window.select("Reason", "High risk of fraud").await;

    window.add_service_step("slack", "Slack", "Post a message").await;
    window.select("Channel", "#orders").await;
    window.write("Message", "On hold for high risk: ").await;
    window.insert("Message", "name", "Order › Name").await;
    window.text_of(&format!("{}[contains(., 'Slack')][contains(., 'Order › Name')]", card("Post a message"))).await;
    window.inspect("editor-slack").await;
    window.publish(1).await;
    subscribed(practice, "ORDERS_RISK_ASSESSMENT_CHANGED").await;
    let is_watching = async || engine.feeds().await.unwrap().items[0].warnings.is_empty().then_some(());
    until("the first look at the orders", is_watching).await;

    for (order, risk) in [("#9001", Risk::Low), ("#9002", Risk::High)] {
        store.sell(Sale::of(&[("CUP-MOSS", 1)]).risk(Risk::Pending)).unwrap();
        store.assess(order, risk).unwrap();
    }
    window.sees_successes("Hold risky orders", 1).await;
    let orders = store.ask("{ orders(first: 9) { nodes { displayFulfillmentStatus } } }");
    let statuses = ["UNFULFILLED", "ON_HOLD"].map(|status| json!({ "displayFulfillmentStatus": status }));
    assert_eq!(orders["data"]["orders"]["nodes"], json!(statuses));
    let messages: Vec<_> = practice.state().messages.into_iter().map(|it| [it.channel, it.text]).collect();
    assert_eq!(messages, [["#orders", "On hold for high risk: #9002"]]);
    window.open_row(&["Hold risky orders"]).await;
    window.press("Post a message").await;
    window.inspect("run-slack").await;
}

#[tokio::test]
async fn a_channel_is_typed_while_slack_is_down_and_chosen_when_it_is_back() {
    let (Shop { window, engine, .. }, practice) = &with_practice_shop().await;
    practice.set_mood(Service::Chat, Mood::Down);
    window.start_workflow("Tell").await;
    window.add_service_step("slack", "Slack", "Post a message").await;
    window.text_of(&format!("{}//*[@role='status'][contains(., '503')]", listed("Channel"))).await;
    window.write("Channel", "#night-shift").await;
    drafted(engine, "tell", |file| file["steps"][0]["fields"]["channel"] == "#night-shift").await;
    window.inspect("editor-slack-down").await;

    practice.set_mood(Service::Chat, Mood::Normal);
    window.press("Channel: ask for the list again").await;
    window.press("Choose from the list").await;
    window.select("Channel", "#general").await;
    drafted(engine, "tell", |file| file["steps"][0]["fields"]["channel"] == "#general").await;
}

#[tokio::test]
async fn every_action_is_found_and_has_its_form() {
    let Shop { window, .. } = &Shop::empty().await;
    window.start_workflow("All").await;
    window.checked().await;
    window.click(&labelled("Add a step")).await;
    window.replace("//input[@cmdk-input]", "sheet").await;
    window.sees("Google Sheets").await;
    window.inspect("editor-add-service").await;
    window.pick("").await;
    for (words, service, action) in [
        ("sheet", "Google Sheets", "Find a row"),
        ("sheet", "Google Sheets", "Update a row"),
        ("klaviyo", "Klaviyo", "Record an event"),
        ("klaviyo", "Klaviyo", "Add or update a profile"),
        ("klaviyo", "Klaviyo", "Add a profile to a list"),
        ("discord", "Discord", "Send a message"),
        ("sms", "Twilio", "Send a text message"),
    ] {
        window.add_service_step(words, service, action).await;
        window.sees("Add a connection").await;
        window.inspect(&format!("editor-{}", action.to_lowercase().replace(' ', "-"))).await;
    }
}
