//! What is shown is what is published, and nothing is given up without a word.

use fantoccini::key::Key;
use serde_json::json;

use super::{card, drafted, labelled, with_control};
use crate::window::rig::shop::{Shop, order, order_ids};

const NAME: &str = "Send orders to the CRM";

#[tokio::test]
async fn json_that_is_undone_or_invalid_is_not_published_as_something_else() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    let shown = async |words: &str| {
        window.text_of(&format!("{}[@contenteditable][contains(., '{words}')]", labelled("Data"))).await
    };
    window.edit_workflow(NAME).await;
    window.click(&card("Create CRM order")).await;
    window.press("Edit as JSON").await;
    window.write("Data", "[70]").await;
    drafted(engine, "orders", |file| file["steps"][1]["json"] == json!([70])).await;
    while !shown("").await.contains("event.id") {
        window.press("Undo").await;
    }
    window.text_of("//button[@disabled][. = 'Publish']").await;

    window.write("Data", "[71]").await;
    window.type_keys(",").await;
    window.sees("This is not valid JSON").await;
    window.inspect("editor-invalid-json").await;
    window.click(&card("Note the order")).await;
    window.press("Publish").await;
    window.text_of("//*[@role='dialog']//button[@disabled][. = 'Publish']").await;
    window.inspect("editor-invalid-json-publish").await;
    window.press("Create CRM order").await;
    shown("[71],").await;
    window.write("Data", "[72]").await;
    window.publish(2).await;
    assert_eq!(engine.workflow("orders", None).await.unwrap().workflow["steps"][1]["json"], json!([72]));
}

#[tokio::test]
async fn an_old_version_is_read_and_unpublished_work_is_not_given_up_unasked() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    for (days, greeting) in [(3, "Kind regards"), (5, "Best wishes")] {
        let mut workflow = shop.workflow();
        workflow["steps"][2]["message"] = format!("Hello,\nyour order ships in {days} days.\n\n{greeting}").into();
        engine.publish("orders", workflow.to_string()).await.unwrap();
    }
    window.edit_workflow(NAME).await;
    window.click(&card("Note the order")).await;
    window.write("Message", "An hour's work").await;
    window.press("More").await;
    window.press("Versions").await;
    window.text_of("//aside//p[del = '3'][ins = '5']").await;
    window.text_of("//aside//p[del = 'Kind regards'][ins = 'Best wishes']").await;
    window.inspect("editor-word-changes").await;
    window.click("//aside//button[.//strong = 'Version 2']").await;
    window.press("Read it").await;
    window.text_of("//*[@role='dialog']//dd[contains(., 'ships in 3 days')]").await;
    window.inspect("editor-read-version").await;
    window.press("Close").await;

    window.press("Restore as a draft").await;
    window.text_of("//*[@role='dialog']//dd[contains(., \"An hour's work\")]").await;
    window.inspect("editor-restore-asks").await;
    window.press("Close").await;
    for (action, question) in
        [("Discard the draft", "Discard the draft?"), ("Export to a file", "Export the unpublished changes too?")]
    {
        window.press("More").await;
        window.press(action).await;
        window.sees_heading(question).await;
        window.inspect(&format!("editor-{}", action.to_lowercase().replace(' ', "-"))).await;
        window.press("Close").await;
    }
    drafted(engine, "orders", |file| file["steps"][0]["message"] == "An hour's work").await;

    window.press("Restore as a draft").await;
    window.press("Restore version 2").await;
    let restored = engine.workflow("orders", Some(2)).await.unwrap().workflow;
    drafted(engine, "orders", |file| *file == restored).await;
}

#[tokio::test]
async fn a_duplicate_says_that_it_leaves_unpublished_changes_out() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    window.edit_workflow(NAME).await;
    window.click(&card("Note the order")).await;
    window.write("Message", "An hour's work").await;
    drafted(engine, "orders", |file| file["steps"][0]["message"] == "An hour's work").await;

    window.press("Workflows").await;
    window.press(&format!("More for {NAME}")).await;
    window.press("Duplicate").await;
    window.sees("It is of version 1, without the unpublished changes.").await;
    window.inspect("workflows-duplicate").await;
    window.fill("Name", &format!("Copy{}", Key::Enter)).await;
    window.sees_heading("Copy").await;
    let published = engine.workflow("orders", None).await.unwrap().workflow;
    drafted(engine, "copy", |file| file["steps"] == published["steps"]).await;
}

#[tokio::test]
async fn a_get_has_no_body_and_a_name_or_a_time_that_will_not_do_is_flagged() {
    let shop = Shop::open(200).await;
    let Shop { window, engine, crm, .. } = &shop;
    let mut workflow = shop.workflow();
    workflow["steps"][2]["message"] = "It answered {{ steps.crm.status }}.".into();
    engine.publish("orders", workflow.to_string()).await.unwrap();
    window.edit_workflow(NAME).await;
    window.click("//button[@data-trigger]").await;
    window.choose("Time limit of a run", "hours").await;
    window.sees("It can be at most 1 hour.").await;
    window.inspect("editor-time-limit").await;
    window.choose("Time limit of a run", "minutes").await;

    window.click(&card("Create CRM order")).await;
    window.choose("Method", "GET").await;
    window.press("More options").await;
    window.fill("Short name", &format!("1st{}", Key::Enter)).await;
    window.sees("Its short name starts with a digit").await;
    window.inspect("editor-short-name").await;
    window.publish(3).await;

    shop.deliver(&order(order_ids(1)[0])).await;
    window.press("Runs").await;
    window.open_row(&["Succeeded"]).await;
    window.sees("It answered 200.").await;
    assert!(crm.requests()[0].body.is_empty());
    assert_eq!(engine.workflow("orders", None).await.unwrap().workflow["steps"][1].get("json"), None);
}

#[tokio::test]
async fn typing_goes_on_while_a_step_is_renamed_and_its_copy_has_its_own_action() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    window.edit_workflow(NAME).await;
    window.click(&card("Create CRM order")).await;
    window.press("More options").await;
    window.fill("Short name", &format!("post{}ed{}", Key::Enter, Key::Enter)).await;
    drafted(engine, "orders", |file| file["steps"][1]["id"] == "posted").await;

    window.press("Only once").await;
    window.tick_box("Do this only once").await;
    drafted(engine, "orders", |file| file["steps"][1]["once"]["action"] == "orders-posted").await;
    window.click(&card("Create CRM order")).await;
    window.type_keys(&with_control('d')).await;
    drafted(engine, "orders", |file| file["steps"][2]["once"]["action"] == "orders-posted_2").await;
}
