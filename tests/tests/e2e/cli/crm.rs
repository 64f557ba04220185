//! The shared destination, with a step that posts to it.

use reprise_tests::Reply;
use serde_json::{Value, json};

/// `/crm` answers as it is told to. Every other path always makes its record.
pub struct Crm(reprise_tests::Destination);

impl Crm {
    pub async fn start(reply: impl Into<Reply>) -> Self {
        let crm = Self(reprise_tests::Destination::start().await);
        crm.answer(reply);
        crm
    }

    pub fn answer(&self, reply: impl Into<Reply>) {
        self.0.script("/crm", [reply]);
    }

    /// A HEAD is not one of them, and finds it well.
    pub fn answer_in_turn(&self, replies: impl IntoIterator<Item = Reply>) {
        self.0.answer_looks(503);
        self.0.script("/crm", replies);
        self.0.answer_looks(200);
    }

    /// The orders of the records at a path, oldest first.
    pub fn orders(&self, path: &str) -> Vec<Value> {
        self.0.records().iter().filter(|record| record["to"] == path).map(|record| record["order"].clone()).collect()
    }

    /// A step, named after its path, that posts the event's id there.
    pub fn step(&self, path: &str) -> Value {
        json!({
            "id": path, "kind": "http_request", "method": "POST", "url": self.0.url(&format!("/{path}")),
            "json": { "to": path, "order": "{{ event.id }}" }, "if_it_fails": { "first_wait_seconds": 0 },
        })
    }
}
