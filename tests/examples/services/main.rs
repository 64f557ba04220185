//! Checks every request that Reprise sends to a service against its maker's description of the API.
//!
//! The folder has `slack.json.gz`, `klaviyo.json.gz`, `discord.json.gz` and `twilio.json.gz`. Google's discovery
//! document is checked too if it is there, as `sheets.json.gz`.
#![allow(clippy::unwrap_used)]

mod description;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use reprise_model::form::Control;
use reprise_model::{OptionSearch, RunStatus};
use reprise_practice::Chat;
use reprise_tests::services::{Fault, Services};
use reprise_tests::{Request, Rig};
use serde_json::json;

use self::description::Description;

/// The stand-ins' addresses for what no description has: Slack's webhooks, and Google's token server.
const UNDESCRIBED: [&str; 2] = [Chat::WEBHOOK_PATH, "/token"];
/// Slack's description is of 2021, and it has had message metadata since 2022.
const NEWER: [&str; 2] = ["metadata", "include_all_metadata"];

#[tokio::main]
async fn main() -> ExitCode {
    let folder = PathBuf::from(std::env::args_os().nth(1).expect("give the folder of the descriptions"));
    let (requests, mut problems) = (every_request().await, BTreeSet::new());
    for service in ["slack", "sheets", "klaviyo", "discord", "twilio"] {
        let file = folder.join(format!("{service}.json.gz"));
        if service == "sheets" && !file.exists() {
            println!("sheets: not checked, as {} is missing", file.display());
            continue;
        }
        let (description, mut operations) = (Description::read(&file), BTreeSet::new());
        let own = requests.iter().filter(|(to, request)| *to == service && !UNDESCRIBED.contains(&request.uri.path()));
        let own: Vec<_> = own.map(|(_, request)| request).collect();
        for request in &own {
            match description.check(request, if service == "slack" { &NEWER } else { &[] }) {
                Ok(operation) => operations.insert(operation),
                Err(problem) => problems.insert(format!("{service}: {} {}: {problem}", request.method, request.uri)),
            };
            for spoiled in spoiled(request).filter(|spoiled| description.check(spoiled, &NEWER).is_ok()) {
                problems.insert(format!("{service}: the check lets a wrong request pass: {spoiled:?}"));
            }
        }
        println!("{service}: {} requests, to {}", own.len(), Vec::from_iter(operations).join(", "));
    }
    problems.iter().for_each(|problem| println!("{problem}"));
    println!(
        "{} problems. Not described: Slack's webhooks, its {}, and Google's token server.",
        problems.len(),
        NEWER.join(" and ")
    );
    if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Has each connection tested, each list fetched, and each action done: with its answer, and with a lookup.
async fn every_request() -> Vec<(&'static str, Request)> {
    let rig = Rig::start().await;
    let services = Services::connected_to(&rig).await;
    for (name, settings) in &services.connections {
        assert!(rig.client.test_connection(name, &serde_json::from_value(settings.clone()).unwrap()).await.unwrap().ok);
    }
    let actions = rig.client.service_actions().await.unwrap().items;
    for step in Services::steps() {
        let (connection, event) = (
            step["connection"].as_str().unwrap(),
            json!({ "name": "#1001", "email": "ann@example.com", "note": "Hello" }),
        );
        let run = async || rig.run(json!([step]), event.clone()).await.run.status;
        assert_eq!(run().await, RunStatus::Succeeded, "{step}");
        if connection.ends_with("-webhook") {
            continue;
        }
        for field in &actions.iter().find(|action| step["action"] == action.name).unwrap().form {
            if let Control::Picked { list } | Control::Cells { list } = &field.control {
                let search = OptionSearch {
                    connection: connection.into(),
                    list: list.clone(),
                    fields: step["fields"].to_string(),
                };
                rig.client.service_options(&search).await.unwrap();
            }
        }
        if ["post_message", "send_message", "send_sms"].iter().any(|action| step["action"] == *action) {
            // Enough for a second page.
            services.discord.chatter(100);
            for _ in 0..2 {
                assert_eq!(run().await, RunStatus::Succeeded);
            }
            services.faults.next("POST", Fault::LoseRequest);
            assert_eq!(run().await, RunStatus::Succeeded);
        }
    }
    services.sheets.set_tab("Orders", Vec::new());
    services.faults.next("POST :append", Fault::LoseAnswer);
    rig.run(json!([Services::steps()[2]]), json!({})).await;
    services.faults.requests()
}

/// The request with a parameter, and with a field, that no service knows.
fn spoiled(request: &Request) -> impl Iterator<Item = Request> {
    let uri = format!("{}?{}&made_up=1", request.uri.path(), request.uri.query().unwrap_or_default()).parse().unwrap();
    let body = match request.body.first() {
        Some(b'{') => Some([&br#"{"made_up":1,"#[..], &request.body[1..]].concat()),
        Some(_) => Some([&request.body[..], b"&made_up=1"].concat()),
        None => None,
    };
    [Request { uri, ..request.clone() }]
        .into_iter()
        .chain(body.map(|body| Request { body: body.into(), ..request.clone() }))
}
