//! Setting Reprise up from an empty window: a store, a workflow, and the first order.

use std::fs;

use reprise_practice::{Plan, Store};
use reprise_tests::admin_api;
use serde_json::json;

use crate::window::rig::shop::{DOMAIN, Shop, WEBHOOK_SECRET, order, order_ids};

#[tokio::test]
async fn a_store_is_added_and_tested_and_its_first_order_handled() {
    let shop = Shop::empty().await;
    let Shop { window, engine, .. } = &shop;

    window.inspect("runs-empty").await;
    window.press("Connections").await;
    window.press("Add a connection").await;
    window.fill("Name", "store").await;
    window.fill("Store address", DOMAIN).await;
    window.fill("Client secret", WEBHOOK_SECRET).await;
    window.fill("Access token", "a-mistyped-token").await;
    window.choose("How events arrive", "Webhooks that I set up myself").await;
    window.press("More settings").await;
    let store = Store::new(Plan::default());
    store.place_order(0);
    window.fill("API address", &admin_api(&store).await).await;
    window.press("Test connection").await;
    window.text_of("//*[@role='dialog']//*[@role='alert']").await;
    window.inspect("connection-refused").await;
    window.fill("Access token", Store::ACCESS_TOKEN).await;
    window.press("Save").await;

    // The form never gets the secrets back, so this passes only with the stored token.
    window.press("Edit or test").await;
    assert_eq!(window.value_of("Access token").await, "");
    window.press("Test connection").await;
    window.text_of("//*[@role='dialog']//*[@data-tone='good']").await;
    window.inspect("connection-tested").await;
    window.press("Save").await;

    let file = shop.folder.path().join("orders.json");
    fs::write(&file, shop.workflow().to_string()).unwrap();
    window.press("Workflows").await;
    window.press("Import a workflow").await;
    window.fill("Workflow file", file.to_str().unwrap()).await;
    window.press("Import").await;
    window.sees_heading("Send orders to the CRM").await;
    assert_eq!(engine.workflows().await.unwrap().items, []);
    window.publish(1).await;

    let ids = order_ids(1);
    shop.deliver(&order(ids[0])).await;
    window.press("More").await;
    window.press("Its runs").await;
    window.open_row(&["Order #1001", "Succeeded"]).await;
    assert_eq!(shop.orders_in_crm(), ids);

    window.press("Connections").await;
    window.press("Delete store").await;
    window.inspect("connection-delete").await;
    window.press("Delete").await;
    window.sees_heading("Nothing is connected yet").await;
    window.inspect("connections-empty").await;
    assert!(engine.connections().await.unwrap().items.is_empty());
}

#[tokio::test]
async fn a_file_that_is_imported_over_a_working_workflow_is_a_draft_with_its_faults_shown() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    let file = shop.folder.path().join("orders.json");
    fs::write(&file, "\u{feff}".to_owned() + &shop.workflow().to_string().replace("event.name", "steps.gone.name"))
        .unwrap();
    window.press("Workflows").await;
    window.press("Import").await;
    window.fill("Workflow file", file.to_str().unwrap()).await;
    window.sees("goes on as it is until you publish").await;
    window.inspect("import-over").await;
    window.press("Import").await;
    window.sees("1 problem").await;
    let editing = engine.editing("orders").await.unwrap();
    assert_eq!((editing.card.version, editing.drafts[0].base_version), (1, 1));
}

#[tokio::test]
async fn a_new_address_asks_for_the_stored_password_before_it_is_lost() {
    let shop = Shop::empty().await;
    let Shop { window, engine, .. } = &shop;
    let ftp = json!({ "kind": "ftp", "host": "old.test", "security": "starttls", "username": "shop", "password": "stored-password" });
    engine.save_connection("warehouse", &serde_json::from_value(ftp).unwrap()).await.unwrap();
    let saved = async || engine.connections().await.unwrap().items.remove(0);
    window.press("Connections").await;
    window.press("Edit or test").await;
    window.fill("Server", "new.test").await;
    window.sees("never goes to a new address").await;
    window.inspect("connection-moved").await;
    window.press("Save").await;
    window.fill("Password", "typed-again").await;
    assert_eq!(saved().await.settings.address(), "ftp://old.test");
    window.press("Save").await;
    window.sees("new.test").await;
    assert_eq!(saved().await.stored_secrets, ["password"]);
}

#[tokio::test]
async fn every_kind_has_its_form_and_one_is_saved_from_it() {
    let shop = Shop::empty().await;
    let Shop { window, engine, .. } = &shop;
    window.press("Connections").await;
    window.press("Add a connection").await;
    window.fill("Name", "post").await;
    for (kind, picture, label, initial) in [
        ("Shopify store", "shopify", "Store address", ""),
        ("SFTP server", "sftp", "Host key", ""),
        ("FTP or FTPS server", "ftp", "User name", ""),
        ("S3 bucket", "s3", "Bucket", ""),
        ("Folder on this computer", "folder", "Path", ""),
        ("Secret", "secret", "Value", ""),
        ("Mail server (SMTP)", "smtp", "Port", "587"),
    ] {
        window.choose("Kind", kind).await;
        assert_eq!(window.value_of(label).await, initial, "{kind}");
        window.inspect(&format!("connection-{picture}")).await;
    }
    window.fill("Server", "mail.test").await;
    window.fill("Send as", "shop@example.com").await;
    window.press("More settings").await;
    window.inspect("connection-smtp-more").await;
    window.press("Save").await;
    window.sees("Mail server (SMTP) · mail.test").await;
    window.inspect("connection-listed").await;
    let saved = json!(engine.connections().await.unwrap().items[0].settings);
    assert_eq!((&saved["port"], &saved["security"]), (&json!(587), &json!("starttls")));
}
