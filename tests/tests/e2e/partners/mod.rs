//! Services, logins and webhooks of other systems, judged by what reaches stand-ins and a real authorisation server.

mod curl;
mod formats;
mod hooks;
mod logins;
mod lost_answers;
mod messages;
mod oauth;
mod refusals;
mod requests;
mod sheets;

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use reprise_model::Class::{NotExecuted, Permanent, Unknown};
use reprise_model::*;
use reprise_tests::services::{Fault, Services};
use reprise_tests::{Finished, Reply, Rig, until};
use serde_json::{Value, json};

use crate::engine::scene::{Scene, assert_in_no_file, assert_refused, assert_says, log, with};

const NOTE: &str = "=1+1 <!channel> @everyone & co";

fn event() -> Value {
    json!({ "id": 1, "name": "#1002", "email": "ann@example.com", "note": NOTE })
}

/// The step that does this action through this connection, with these fields changed.
fn step(connection: &str, action: &str, changed: Value) -> Value {
    let mut step =
        Services::steps().into_iter().find(|it| it["connection"] == connection && it["action"] == action).unwrap();
    step["fields"] = with(step["fields"].take(), changed);
    step
}

struct Partners {
    scene: Scene,
    services: Services,
}

impl Deref for Partners {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl DerefMut for Partners {
    fn deref_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }
}

impl Partners {
    /// The sheet has the row of #1001. No connection keeps its usual pace, for which the tests would have to wait.
    async fn start() -> Self {
        let scene = Scene::start().await;
        let services = Services::connected_to(&scene).await;
        let rows = json!([["Order", "Customer", "Total", "Status"], ["#1001", "Bo", 12.5, "paid"]]);
        services.sheets.set_tab("Orders", serde_json::from_value(rows).unwrap());
        for (name, _) in &services.connections {
            let rate = Some(Rate { requests: 1_000, per: RatePeriod::Second });
            scene.client.save_limits(name, Limits { at_once: None, rate }).await.unwrap();
        }
        Self { scene, services }
    }

    async fn call(&self, step: Value) -> Finished {
        self.run(json!([step]), event()).await
    }

    /// How many times the event's note has arrived where this step sends it.
    fn effects_of(&self, step: &Value) -> usize {
        let Services { chat, sheets, klaviyo, discord, twilio, .. } = &self.services;
        let has_it = |all: Value| all.to_string().matches(NOTE).count();
        match step["action"].as_str().unwrap() {
            "post_message" => has_it(json!(chat.messages())),
            "add_row" | "update_row" => has_it(json!(sheets.rows("Orders"))),
            "track_event" => has_it(json!(klaviyo.account().events)),
            "save_profile" => has_it(json!(klaviyo.account().profiles)),
            "add_to_list" => klaviyo.account().members.len(),
            "send_message" => has_it(json!(discord.messages())),
            "send_sms" => has_it(json!(*twilio.messages())),
            other => panic!("say where {other} leaves its effect"),
        }
    }

    /// The words that tell the request with this step's effect from those around it.
    fn write_of(step: &Value) -> &'static str {
        match (step["connection"].as_str().unwrap(), step["action"].as_str().unwrap()) {
            (_, "add_row") => "POST :append",
            (_, "update_row") => "PUT /values/",
            (_, "find_row") => "GET /values/",
            (_, "add_to_list") => "POST /relationships/",
            _ => "POST",
        }
    }

    async fn options(&self, connection: &str, list: &str, fields: Value) -> Result<Vec<String>, Problem> {
        let search = OptionSearch { connection: connection.into(), list: list.into(), fields: fields.to_string() };
        Ok(self
            .client
            .service_options(&search)
            .await?
            .items
            .into_iter()
            .map(|it| format!("{} = {}", it.label, it.value))
            .collect())
    }
}

async fn test_of(rig: &Rig, settings: Value) -> ConnectionTest {
    rig.client.test_connection("tested", &serde_json::from_value(settings).unwrap()).await.unwrap()
}

/// What the editor says of a workflow with this step, each as "field: message".
async fn findings(rig: &Rig, step: Value) -> Vec<String> {
    let file = json!({ "format": 1, "name": "main", "trigger": { "kind": "manual" }, "steps": [step] });
    let findings = rig.client.check("main", file.to_string()).await.unwrap().findings;
    findings.into_iter().map(|it| format!("{}: {}", it.field, it.message)).collect()
}

#[track_caller]
fn assert_fails(run: &Finished, class: Class, cause: &str) {
    let row = &run.row("call").row;
    let last = row.tries.last().map_or(Some(class), |last| last.class);
    assert_eq!((run.run.status, last), (RunStatus::Failed, Some(class)), "{row:#?}");
    assert_says(&row.error, cause);
}

#[track_caller]
fn assert_succeeds(run: &Finished) {
    assert_eq!(run.run.status, RunStatus::Succeeded, "{run:#?}");
}
