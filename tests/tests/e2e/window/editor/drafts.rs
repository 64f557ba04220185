//! No edit is lost, none lands on another workflow, and every version can be had back.

use fantoccini::key::Key;
use serde_json::json;

use super::{card, drafted};
use crate::window::rig::driver::Window;
use crate::window::rig::shop::{Shop, order, order_ids};

const NAME: &str = "Send orders to the CRM";

#[tokio::test]
async fn a_draft_survives_a_look_at_a_run_and_a_restart() {
    let shop = Shop::open(201).await;
    shop.deliver(&order(order_ids(1)[0])).await;
    let Shop { window, folder, .. } = shop;
    window.edit_workflow(NAME).await;
    window.click(&card("Note the order")).await;
    window.write("Message", "An hour's work").await;

    window.press("Runs").await;
    window.open_row(&["Succeeded"]).await;
    window.press(NAME).await;
    window.sees("An hour's work").await;
    window.sees("Unpublished").await;

    window.browser.clone().close().await.unwrap();
    drop(window);
    let data = folder.path().join("data");
    let lock = std::fs::File::open(data.join("engine.lock")).unwrap();
    reprise_tests::until("the app to end", async || lock.try_lock().ok()).await;
    drop(lock);
    let window = Window::open(&["--data", data.to_str().unwrap(), "--listen", "127.0.0.1:0"]).await;
    window.press("Workflows").await;
    window.open_row(&[NAME, "Unpublished changes"]).await;
    window.sees("An hour's work").await;
}

#[tokio::test]
async fn going_back_from_an_edited_workflow_leaves_the_other_untouched() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    let mut other = shop.workflow();
    other["name"] = "The other one".into();
    engine.publish("other", other.to_string()).await.unwrap();
    let before = engine.editing("orders").await.unwrap();

    window.edit_workflow(NAME).await;
    window.edit_workflow("The other one").await;
    window.click(&card("Note the order")).await;
    window.write("Message", "Only here").await;
    for _ in 0..2 {
        window.browser.back().await.unwrap();
    }
    window.sees_heading(NAME).await;
    window.text_of("//button[@disabled][. = 'Publish']").await;

    drafted(engine, "other", |file| file["steps"][0]["message"] == "Only here").await;
    assert_eq!(engine.editing("orders").await.unwrap(), before);
}

#[tokio::test]
async fn a_conflict_is_reported_and_the_overruled_version_can_be_restored() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    window.edit_workflow(NAME).await;
    window.click(&card("Create CRM order")).await;
    window.press("If it fails").await;
    window.fill("Extra tries", "5").await;
    let mut theirs = shop.workflow();
    theirs["steps"][2]["message"] = "From elsewhere".into();
    engine.publish("orders", theirs.to_string()).await.unwrap();

    window.sees("Version 2 was published while you were editing").await;
    window.press("Compare and choose").await;
    window.sees("Message: From elsewhere → It is in the CRM.").await;
    window.inspect("editor-conflict").await;
    window.press("Keep mine").await;
    window.publish(3).await;

    window.press("More").await;
    window.press("Versions").await;
    window.sees("Extra tries: 3 → 5").await;
    window.inspect("editor-versions").await;
    window.click("//aside//button[.//strong = 'Version 2']").await;
    window.press("Restore as a draft").await;
    window.publish(4).await;
    let file = async |version| engine.workflow("orders", Some(version)).await.unwrap().workflow;
    assert_eq!(file(4).await, file(2).await);
    assert_eq!(file(3).await["steps"][1]["if_it_fails"]["extra_tries"], json!(5));
}

#[tokio::test]
async fn a_fixed_step_is_published_and_its_run_resumed_from_the_editor() {
    let shop = Shop::open(404).await;
    let Shop { window, crm, .. } = &shop;
    let id = order_ids(1)[0];
    shop.deliver(&order(id)).await;
    window.open_row(&["Failed"]).await;
    window.press("Edit retry settings").await;
    window.press("Set up").await;
    window.write("Address", &format!("{}{}", crm.url("/new"), Key::Enter)).await;
    window.publish(2).await;
    window.press("Resume").await;
    window.sees("Latest version (v2)").await;
    window.press("Resume").await;
    window.sees_heading("Succeeded").await;
    assert_eq!((crm.hits("/new"), shop.orders_in_crm()), (1, vec![id]));
}
