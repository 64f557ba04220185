//! Connections to services, their pickers, and what a merchant is told when one refuses.

use reprise_practice::Sheets;
use reprise_tests::services::{Discord, Klaviyo};

use super::*;

fn with_a_wrong_login(mut settings: Value) -> Value {
    for field in ["token", "private_key"].into_iter().filter(|field| settings[field].is_string()).collect::<Vec<_>>() {
        settings[field] = "not-the-login".into();
    }
    if let Some(address) = settings["webhook_url"].as_str() {
        settings["webhook_url"] = format!("{address}-gone").into();
    }
    if let Some(file) = settings["key_file"].as_str() {
        settings["key_file"] = file.replace("reprise@", "deleted@").into();
    }
    settings
}

#[tokio::test]
async fn a_wrong_login_is_told_in_plain_words_and_the_run_is_resumed_with_the_right_one() {
    for step in Services::steps() {
        let (it, name) = (Partners::start().await, step["connection"].as_str().unwrap());
        let (right, wrong) = (it.services.settings(name), with_a_wrong_login(it.services.settings(name)));
        let (passed, failed) = (test_of(&it, right.clone()).await, test_of(&it, wrong.clone()).await);
        assert!(passed.ok && !failed.ok, "{passed:?} {failed:?}");

        it.connect(name, wrong).await;
        let run = it.call(step.clone()).await;
        let advice =
            if name == "sheets" { "Check that the key has not been deleted" } else { "into the connection again" };
        assert_fails(&run, Permanent, advice);
        assert!(failed.message.contains(advice) && it.reviews().await.is_empty(), "{failed:?}");
        it.connect(name, right).await;
        assert_succeeds(&it.resume(&run, json!({})).await.unwrap());
        assert!(step["action"] == "find_row" || it.effects_of(&step) == 1, "{step}");
    }
}

#[tokio::test]
async fn a_wrong_place_or_value_is_told_in_plain_words_and_needs_no_review() {
    let it = Partners::start().await;
    for (connection, action, fields, cause) in [
        ("slack", "post_message", json!({ "channel": "#nowhere" }), "Slack has no such channel"),
        ("slack", "post_message", json!({ "channel": "#random" }), "type /invite"),
        ("slack", "post_message", json!({ "text": "{{ event.typo }}" }), "In “Message”: it is blank"),
        ("slack-webhook", "post_message", json!({ "channel": "#orders" }), "always posts to its own channel"),
        (
            "sheets",
            "add_row",
            json!({ "spreadsheet": "https://sheets.example/d/gone/edit#gid=0" }),
            "There is no such spreadsheet",
        ),
        ("sheets", "add_row", json!({ "spreadsheet": "My orders" }), "is not a spreadsheet's address"),
        ("sheets", "add_row", json!({ "spreadsheet": Sheets::UNSHARED }), "not shared with reprise@practice.example"),
        ("sheets", "add_row", json!({ "tab": "Ordres" }), "has no such tab"),
        (
            "sheets",
            "add_row",
            json!({ "cells": { "Totl": "1" } }),
            "no column “Totl”. It has Order, Customer, Total and Status.",
        ),
        ("sheets", "update_row", json!({ "value": "#9" }), "No row has “#9” in the column “Order”"),
        ("sheets", "update_row", json!({ "cells": { "order": "#2" } }), "cannot change “Order”"),
        ("klaviyo", "add_to_list", json!({ "list": "Gone" }), "Klaviyo has no such list"),
        ("klaviyo", "save_profile", json!({ "email": "ann" }), "Invalid email address"),
        ("klaviyo", "track_event", json!({ "value": "lots" }), "In “Value”: “lots” is not a number"),
        ("discord", "send_message", json!({ "channel": "1" }), "Discord has no such channel"),
        ("discord", "send_message", json!({ "text": "x".repeat(2_001) }), "the limit is 2000 characters"),
        ("twilio", "send_sms", json!({ "from": "+15550100999" }), "cannot send from this number"),
        ("twilio", "send_sms", json!({ "to": "07700 900123" }), "not a phone number with its country"),
    ] {
        assert_fails(&it.call(step(connection, action, fields)).await, Permanent, cause);
    }
    assert_eq!(it.reviews().await, []);
}

#[tokio::test]
async fn a_throttled_try_waits_as_long_as_the_service_needs() {
    let slack = Fault::Answer(200, json!({ "ok": false, "error": "ratelimited" }));
    let discord = Fault::Answer(429, json!({ "retry_after": 7.5, "global": false }));
    for (step, fault, wait) in [
        (step("slack", "post_message", json!({})), slack, 2.0),
        (step("slack-webhook", "post_message", json!({})), Fault::Throttle(9), 9.0),
        (step("sheets", "add_row", json!({})), Fault::Answer(429, json!({})), 60.0),
        (step("klaviyo", "add_to_list", json!({})), Fault::Throttle(12), 12.0),
        (step("discord", "send_message", json!({})), discord, 7.5),
        (step("twilio", "send_sms", json!({})), Fault::Answer(429, json!({ "code": 20_429 })), 2.0),
    ] {
        let it = Partners::start().await;
        it.services.faults.next(Partners::write_of(&step), fault);
        let run = it.call(step.clone()).await;
        let waited = run.row("call").row.tries[0].wait_seconds.unwrap();
        assert_eq!((run.classes("call"), it.effects_of(&step)), (vec![Some(NotExecuted), None], 1), "{step}");
        assert!((wait..wait * 1.3).contains(&waited), "{step} waited {waited}");
    }
}

#[tokio::test]
async fn the_pickers_list_what_each_service_has() {
    let (it, sheet) =
        (Partners::start().await, json!({ "spreadsheet": Sheets::SPREADSHEET, "tab": "Orders", "value": "{{ half" }));
    assert_succeeds(&it.call(step("sheets", "add_row", json!({}))).await);
    let listed = async |connection, list| it.options(connection, list, sheet.clone()).await.unwrap();
    assert_eq!(
        listed("slack", "channels").await,
        ["#general = #general", "#orders = #orders", "#random (invite the app first) = #random"]
    );
    assert_eq!(listed("sheets", "tabs").await, ["Orders = Orders"]);
    assert_eq!(
        listed("sheets", "columns").await,
        ["Order = Order", "Customer = Customer", "Total = Total", "Status = Status"]
    );
    assert_eq!(
        listed("klaviyo", "lists").await,
        ["Newsletter = X1aBcD".to_owned(), format!("VIPs = {}", Klaviyo::LIST)]
    );
    assert_eq!(listed("discord", "channels").await, [format!("#orders in Tea shop = {}", Discord::CHANNEL)]);
    assert_eq!(listed("twilio", "numbers").await, ["(555) 010-0100 = +15550100100"]);
    assert_refused(
        it.options("sheets", "tabs", json!({ "spreadsheet": Sheets::UNSHARED })).await,
        409,
        "not shared with",
    );
    assert_refused(it.options("slack-webhook", "channels", json!({})).await, 409, "its own channel");
}

#[tokio::test]
async fn the_editor_says_what_a_step_lacks() {
    let it = Partners::start().await;
    for step in Services::steps() {
        assert_eq!(findings(&it, step).await, [""; 0]);
    }
    let blank = json!({ "id": "call", "kind": "service", "connection": "sheets", "action": "add_row" });
    assert_eq!(
        findings(&it, blank).await,
        ["fields.spreadsheet", "fields.tab", "fields.cells"].map(|field| format!("{field}: Fill this in."))
    );
    for (step, finding) in [
        (
            with(step("slack", "post_message", json!({})), json!({ "connection": "twilio" })),
            "connection: The connection “twilio” is not a login for Slack.",
        ),
        (step("slack", "post_message", json!({ "channel": "" })), "fields.channel: Choose a channel."),
        (
            step("slack", "post_message", json!({ "chanel": "#orders" })),
            "fields.chanel: “Post a message” has no such field. It has channel and text.",
        ),
        (
            step("klaviyo", "add_to_list", json!({ "email": " " })),
            "fields.email: Give an email address or a phone number.",
        ),
    ] {
        assert_eq!(findings(&it, step).await, [finding]);
    }
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused_without_being_quoted() {
    let rig = Rig::start().await;
    for (settings, cause) in [
        (json!({ "kind": "slack" }), "give a bot token"),
        (
            json!({ "kind": "slack", "webhook_url": "https://hooks.example/triggers/hidden" }),
            "starts a workflow in Slack",
        ),
        (json!({ "kind": "slack", "token": "https://hooks.example/hidden" }), "this is an address"),
        (json!({ "kind": "discord", "webhook_url": "hidden" }), "not an address"),
        (
            json!({ "kind": "google_sheets", "key_file": r#"{ "client_email": ["hidden"] }"# }),
            "not the whole of a service account's JSON key",
        ),
        (
            json!({ "kind": "google_sheets", "key_file": r#"{ "client_email": "a", "token_uri": "b", "private_key": "hidden" }"# }),
            "damaged",
        ),
        (json!({ "kind": "twilio", "account_sid": "SK1", "token": "hidden" }), "begins with AC"),
        (json!({ "kind": "api_key", "url": "https://crm.example/?key=hidden", "key": "k" }), "just the address"),
        (
            json!({ "kind": "oauth2", "url": "https://crm.example", "token_url": "https://crm.example/token", "client_id": "id" }),
            "client_secret",
        ),
    ] {
        let refusal = rig.client.save_connection("new", &serde_json::from_value(settings).unwrap()).await.unwrap_err();
        assert!(refusal.detail.contains(cause) && !refusal.detail.contains("hidden"), "{refusal:?}");
    }
}

#[tokio::test]
async fn a_preview_sends_nothing_and_no_login_is_stored_in_the_clear() {
    let it = Partners::start().await;
    for step in Services::steps().into_iter().filter(|step| step["action"] != "find_row") {
        it.preview(json!([step]), event()).await;
    }
    assert!(it.services.faults.requests().is_empty());
    for step in Services::steps() {
        assert_succeeds(&it.call(step).await);
    }
    let token =
        it.services.faults.like("POST :append")[0].headers["authorization"].to_str().unwrap().replace("Bearer ", "");
    let stored = String::from_utf8_lossy(&it.journal_contents().await).into_owned();
    for secret in [&token, "made-up-", "practice-bot-token", "practice-webhook", "PRIVATE KEY"] {
        assert_in_no_file(it.data(), secret);
        assert!(!stored.contains(secret), "{secret}");
    }
}
