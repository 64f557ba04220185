//! The logins of services and of partners' systems: got by a guide, tested, or signed in to.

use std::fs;

use chrono::Utc;
use fantoccini::Locator;
use reprise_practice::{Chat, Practice, Sheets};
use reprise_testbed::AuthServer;
use serde_json::json;

use crate::window::rig::shop::Shop;

#[tokio::test]
async fn slack_is_connected_from_a_templates_step_by_the_guide() {
    let shop = Shop::empty().await;
    let Shop { window, engine, .. } = &shop;
    let _practice = Practice::start(engine.clone(), shop.address).await.unwrap();
    let saved = engine.connections().await.unwrap().items.into_iter().find(|saved| saved.name == "slack").unwrap();
    engine.delete_connection("slack").await.unwrap();
    window.press("Workflows").await;
    window.press("New workflow").await;
    window.press("Services and partners").await;
    window.inspect("gallery-of-services").await;
    window.press("Hold high-risk orders, and tell Slack").await;
    window.press("Create").await;
    window.press("1 problem").await;

    window.inspect("editor-slack-unconnected").await;
    window.press("Add a connection").await;
    assert_eq!(window.value_of("Name").await, "slack");
    window.text_of("//*[@role='dialog']//ol/li[contains(., 'api.slack.com/apps')]").await;
    window.inspect("connection-slack").await;
    window.fill("Bot token", "xoxb-mistyped").await;
    window.press("More settings").await;
    window.fill("API address", json!(saved.settings)["api_url"].as_str().unwrap()).await;
    window.press("Test connection").await;
    window.sees("Slack does not accept the bot token").await;
    window.inspect("connection-slack-refused").await;
    window.fill("Bot token", json!(Chat::connection(""))["token"].as_str().unwrap()).await;
    window.press("Test connection").await;
    window.text_of("//*[@role='dialog']//*[@data-tone='good'][contains(., 'Logged in')]").await;
    window.inspect("connection-slack-tested").await;
    window.press("Save").await;

    window.text_of("//select[@aria-label = 'Channel']/option[. = '#general']").await;
    window.publish(1).await;
}

#[tokio::test]
async fn googles_key_is_read_from_its_file_and_the_address_to_share_with_is_shown() {
    let Shop { window, engine, folder, .. } = &Shop::empty().await;
    let settings = json!(Sheets::new(Utc::now).unwrap().connection("http://127.0.0.1"));
    let path = folder.path().join("key.json");
    fs::write(&path, settings["key_file"].as_str().unwrap()).unwrap();
    window.press("Connections").await;
    window.press("Add a connection").await;
    window.fill("Name", "sheets").await;
    for kind in ["klaviyo", "discord", "twilio", "api_key", "basic", "smtp_oauth2", "google_sheets"] {
        window.click(&format!("//optgroup/option[@value = '{kind}']")).await;
        window.sees("How to get its login").await;
        window.inspect(&format!("connection-{}", kind.replace('_', "-"))).await;
    }
    window.fill("Key file (JSON)", "{}").await;
    window.press("Save").await;
    window.sees("This is not the whole of a service account's JSON key").await;

    let chooser = window.browser.find(Locator::Css("input[type=file]")).await.unwrap();
    chooser.send_keys(path.to_str().unwrap()).await.unwrap();
    window.sees("key.json").await;
    window.press("Save").await;
    let shown = window.text_of("//*[@aria-label = 'Share your spreadsheets with']//code").await;
    assert_eq!(json!(engine.connections().await.unwrap().items[0].settings)["account"], shown);
    window.inspect("connection-sheets-saved").await;
    window.press("Close").await;
    window.sees(&format!("Google Sheets · {shown}")).await;
}

#[tokio::test]
async fn a_person_signs_in_through_the_browser_and_then_again() {
    let shop = Shop::empty().await;
    let Shop { window, .. } = &shop;
    let server = AuthServer::start().await;
    let status = async |words| {
        window.text_of(&format!("//section[@aria-label='Sign-in']//*[@role='status'][. = '{words}']")).await
    };
    window.press("Connections").await;
    window.press("Add a connection").await;
    window.fill("Name", "erp").await;
    window.choose("Kind", "OAuth 2").await;
    for (label, name) in [
        ("Address", "url"),
        ("Token address", "token_url"),
        ("Client id", "client_id"),
        ("Client secret", "client_secret"),
        ("Scopes", "scopes"),
        ("Sign-in address", "authorize_url"),
    ] {
        window.fill(label, server.person()[name].as_str().unwrap()).await;
    }
    window.sees(&format!("http://localhost:{}/oauth/callback", shop.address.port())).await;
    status("Not signed in yet").await;
    window.inspect("connection-oauth").await;

    for button in ["Save and sign in", "Sign in again"] {
        window.press(button).await;
        status("Waiting for the browser").await;
        window.inspect("connection-signing-in").await;
        // WebDriver gives no text for a line that is cut short.
        let page = Locator::XPath("//*[button/@aria-label = 'Copy the address of the sign-in']/code");
        server.sign_in(&window.browser.find(page).await.unwrap().prop("textContent").await.unwrap().unwrap()).await;
        status("Signed in").await;
    }
    window.press("Test connection").await;
    window.text_of("//*[@role='dialog']//footer//*[@data-tone='good'][contains(., 'with this login')]").await;
    window.inspect("connection-signed-in").await;
}
