//! Importing Shopify Flow's files. An imported workflow is judged by what the practice shop then holds, or by what a CRM
//! was told. The files are the project's own: none came out of Flow.

mod charges;
mod conditions;
mod drafts;
pub mod export;
mod files;
mod paths;
mod schedules;
mod tasks;
mod variables;

use std::time::Duration;

use reprise_flow::{Conversion, Surroundings};
use reprise_model::{FlowNote, FlowReport, ImportFlow, ImportedFlow, PublishDraft, RunStatus, SeenDraft};
use reprise_practice::{Plan, Sale};
use reprise_tests::{Destination, Finished, Rig, until};
use serde_json::{Value, json};
use uuid::Uuid;

use self::export::Export;
use crate::shopify::fed::Fed;
use crate::shopify::scene::sandbox;
use crate::shopify::shop::Shop;

const KETTLE: &[(&str, u32)] = &[("KETTLE-1L", 1)];
const CUPS_AND_TEA: &[(&str, u32)] = &[("CUP-MOSS", 2), ("SENCHA-100", 1)];

/// An engine, a shop and a CRM.
struct Moved {
    fed: Fed,
    /// The id of the workflow that was imported last.
    workflow: String,
}

impl std::ops::Deref for Moved {
    type Target = Fed;

    fn deref(&self) -> &Fed {
        &self.fed
    }
}

impl Moved {
    async fn start() -> Self {
        let shop = Shop::start(Plan { bucket_points: 1e6, points_per_second: 1e6, ..Plan::default() });
        let fed = Fed {
            rig: Rig::start_with(|config| config.sandbox = sandbox()).await,
            shop,
            crm: Destination::start().await,
        };
        fed.connect(json!({})).await;
        Self { fed, workflow: String::new() }
    }

    async fn import(&self, file: impl ToString, as_copy: bool) -> ImportedFlow {
        self.rig.client.import_flow(&ImportFlow { file: file.to_string(), as_copy }).await.unwrap()
    }

    async fn publish_draft(&self, id: &str) -> Result<(), String> {
        let draft = self.rig.client.editing(id).await.unwrap().drafts.remove(0);
        let publish = PublishDraft { draft: SeenDraft { id: draft.id, revision: draft.revision }, author: None };
        self.rig.client.publish_draft(id, &publish).await.map(drop).map_err(|problem| problem.detail)
    }

    /// Imports a file that needs no person, and publishes it.
    async fn adopt(&mut self, file: impl ToString) -> FlowReport {
        let ImportedFlow { workflow, report, .. } = self.import(file, true).await;
        assert_eq!(report.needs_a_person, []);
        self.publish_draft(&workflow).await.unwrap();
        self.workflow = workflow;
        report
    }

    fn sold(&self, sale: Sale) -> Value {
        self.shop.store.sell(sale).unwrap()
    }

    async fn begin(&self, event: &Value) -> Uuid {
        self.rig.client.start_run(&self.workflow, &Rig::event(event.clone())).await.unwrap().id
    }

    async fn run(&self, event: &Value) -> Finished {
        self.rig.finished(self.begin(event).await).await
    }

    /// Returns what the CRM was told during this run, which must succeed.
    async fn told_of(&self, event: &Value) -> Vec<Value> {
        let before = self.crm.records().len();
        let run = self.run(event).await.run;
        assert_eq!((run.status, run.failure), (RunStatus::Succeeded, None));
        self.crm.records().split_off(before)
    }

    /// Does something while the run is at a Wait of an hour, and lets it go on to its end.
    async fn during_a_wait(&self, event: &Value, meanwhile: impl FnOnce()) {
        let run = self.begin(event).await;
        until("the Wait", async || {
            (self.rig.client.run(run).await.unwrap().status == RunStatus::Waiting).then_some(())
        })
        .await;
        meanwhile();
        self.rig.clock.skip(Duration::from_secs(3600));
        assert_eq!(self.rig.finished(run).await.run.status, RunStatus::Succeeded);
    }

    fn url(&self) -> String {
        self.crm.script("/crm", [200])
    }

    fn of_order(&self, order: &Value, fields: &str) -> Value {
        let query = format!("{{ order(id: {}) {{ {fields} }} }}", order["admin_graphql_api_id"]);
        self.shop.store.ask(&query)["data"]["order"].take()
    }

    fn tags_of(&self, order: &Value) -> Value {
        self.of_order(order, "tags")["tags"].take()
    }

    fn tag_product(&self, sku: &str, tag: &str) {
        let found =
            self.shop.store.ask(&format!(r#"{{ products(first: 1, query: "sku:{sku}") {{ nodes {{ id }} }} }}"#));
        self.staff(&format!(r#"tagsAdd(id: {}, tags: ["{tag}"])"#, found["data"]["products"]["nodes"][0]["id"]));
    }
}

fn converted(file: impl ToString) -> Conversion {
    reprise_flow::convert(&file.to_string(), &Surroundings::default()).unwrap()
}

fn refusal(file: impl ToString) -> String {
    reprise_flow::convert(&file.to_string(), &Surroundings::default()).err().expect("a refusal").to_string()
}

/// The file needs a person for this reason, and the reader that all publishing goes through refuses it.
#[track_caller]
fn assert_blocked(file: impl ToString, why: &str) {
    let Conversion { file, report, .. } = converted(file);
    assert_notes(&report.needs_a_person, why);
    assert!(reprise_workflow::read(file.to_string().as_bytes()).is_err(), "{file:#}");
}

#[track_caller]
fn assert_notes(notes: &[FlowNote], words: &str) {
    assert!(notes.iter().any(|note| note.text.contains(words)), "“{words}” is not in: {notes:#?}");
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "“{words}” is not in: {text}");
}
