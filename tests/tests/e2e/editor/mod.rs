//! What the editor asks of the engine, through the API.

mod checks;
mod drafts;
mod lookups;
mod manual;
mod previews;
mod schedules;
pub mod templates;
mod versions;

use reprise_model::{PublishDraft, PublishedDraft, SaveDraft, SavedDraft, SeenDraft};
use reprise_tests::Rig;
use serde_json::{Value, json};

/// A workflow that new orders start.
fn file(steps: Value) -> String {
    let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
    json!({ "format": 1, "name": "main", "trigger": trigger, "steps": steps }).to_string()
}

fn log(message: &str) -> Value {
    json!([{ "id": "note", "kind": "log", "message": message }])
}

pub async fn save(rig: &Rig, id: &str, draft: Option<SeenDraft>, base_version: u32, file: String) -> SavedDraft {
    rig.client.save_draft(id, &SaveDraft { draft, base_version, file, author: None }).await.unwrap()
}

async fn publish(rig: &Rig, saved: &SavedDraft) -> reprise_client::Result<PublishedDraft> {
    let publish = PublishDraft { draft: saved.draft, author: Some("The owner".to_owned()) };
    rig.client.publish_draft(&saved.workflow, &publish).await
}
