//! Every workflow, step, setting and script that the manual shows is run, against the practice shop.

use std::fs;

use reprise_model::RunStatus;
use reprise_practice::Practice;
use reprise_tests::{Destination, Rig};
use serde_json::{Value, json};

use crate::editor::templates::worker;

/// Each with its page and its language.
fn examples() -> Vec<(String, String, String)> {
    let pages = fs::read_dir("../docs").unwrap().map(|page| page.unwrap().path());
    let mut examples = Vec::new();
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        for block in fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            examples.push((page.display().to_string(), language.to_owned(), text.to_owned()));
        }
    }
    examples.retain(|(_, language, _)| ["json", "liquid"].contains(&language.as_str()));
    examples
}

/// Puts a part of a workflow where it belongs in a whole one.
fn workflow_with(language: &str, text: &str) -> Value {
    let post = json!({ "id": "crm", "kind": "http_request", "method": "POST", "url": "https://crm.example/orders" });
    let mut file = json!({ "format": 1, "name": "main", "trigger": { "kind": "manual" }, "steps": [post] });
    if language == "liquid" {
        file["steps"] = json!([{ "id": "script", "kind": "liquid_script", "script": text }]);
        return file;
    }
    let part: Value = serde_json::from_str(text).or_else(|_| serde_json::from_str(&format!("{{{text}}}"))).unwrap();
    match part.as_object().unwrap().keys().next().unwrap().as_str() {
        "format" => file = part,
        "id" => file["steps"] = json!([part]),
        "kind" => file["trigger"] = part,
        name @ "event_retries" => file[name] = part[name].clone(),
        name => file["steps"][0][name] = part[name].clone(),
    }
    file
}

#[tokio::test]
async fn every_example_runs() {
    let (rig, crm) = (Rig::start_with(|config| config.sandbox = worker()).await, Destination::start().await);
    let practice = Practice::start(rig.client.clone(), rig.address).await.unwrap();
    practice.send_order().await.unwrap();
    let order = rig.client.run_event(rig.runs().await[0].id).await.unwrap();
    let order: Value = serde_json::from_slice(&order).unwrap();
    rig.connect("crm", json!({ "kind": "secret", "value": "made-up-key" })).await;
    let invoice = json!({ "id": "invoice", "kind": "files", "operation": "save", "name": "invoices/{{ event.id }}.pdf", "content": "Paid" });
    rig.run(json!([invoice]), order.clone()).await;

    for (page, language, text) in examples() {
        let file = workflow_with(&language, &text).to_string().replace("https://crm.example", &crm.url(""));
        let published = rig.client.publish("main", file).await.unwrap_or_else(|error| panic!("{page}: {error}"));
        // An example shows one thing, and so may leave a write without a lookup that has passed its test.
        // It also replaces the example before it.
        let is_expected =
            |warning: &String| ["no protection", "has not passed", "off forgets"].iter().any(|it| warning.contains(it));
        assert!(published.warnings.iter().all(is_expected), "{page}: {:?}", published.warnings);
        let run = rig.finished(rig.begin(order.clone()).await).await.run;
        // The practice shop makes no refunds.
        let is_refund = run.failure.as_ref().is_some_and(|failure| failure.message.contains("refundCreate"));
        assert!(run.status == RunStatus::Succeeded || is_refund, "{page}: {:?}", run.failure);
    }
    assert_eq!(crm.hits("/orders"), 6);
    let mails = practice.state().mails;
    assert!(mails.iter().any(|mail| mail.subject == "Your order #1038" && mail.attachments.len() == 1));
}
