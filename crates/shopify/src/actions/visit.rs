//! One try's calls to a shop. Its failures say truthfully whether an earlier call changed anything.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use apollo_compiler::ast;
use reprise_model::{Class, Exhibit, Extent, Fact, Failure, Nature, ReadyAction, words};
use reprise_steps::{Received, World};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::client::{Document, KEY_VARIABLE, Request, Shop};

const PLANS: &str = include_str!("plans.js");
const CALLS: &str = include_str!("calls.graphql");
const MOST_CALLS_SHOWN: usize = 200;
/// What Shopify makes in the background is usually there within seconds, so a try looks again after each of these.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(2)];
/// When it is busy that takes a minute or more, which the usual tries would not outlast.
const WAIT_FOR_SHOPIFY: Duration = Duration::from_secs(40);

/// What a step knows before its first try.
pub struct Errand {
    pub shop: Shop,
    pub nature: Nature,
    /// The step's key, from which each write's own is made.
    pub key: String,
    /// Of each call.
    pub timeout: Duration,
    /// Set by the first change that goes through.
    applied: OnceLock<Extent>,
}

impl Errand {
    pub fn new(shop: Shop, nature: Nature, key: &str, timeout: Duration) -> Self {
        Self { shop, nature, key: key.to_owned(), timeout, applied: OnceLock::new() }
    }

    pub fn applied_so_far(&self) -> Extent {
        self.applied.get().copied().unwrap_or(Extent::Maybe)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Perform,
    /// Reads, and only shows the writes.
    Rehearse,
}

pub struct Visit<'a> {
    world: &'a World,
    errand: &'a Errand,
    mode: Mode,
    /// Kept up to date, as the try may be cut off at any moment.
    record: &'a mut Exhibit,
    changes: usize,
}

/// What `plans.js` answers.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Next {
    Read(Planned),
    Plan { writes: Vec<Planned>, output: Map<String, Value> },
    Refuse(String),
    NoRecord(String),
    NotYet(String),
}

#[derive(Deserialize)]
struct Planned {
    call: String,
    variables: Map<String, Value>,
    /// What it does, for a person.
    says: String,
}

impl<'a> Visit<'a> {
    pub fn new(world: &'a World, errand: &'a Errand, mode: Mode, received: &'a mut Received) -> Self {
        let headline = if mode == Mode::Rehearse { "Nothing would be changed" } else { "Nothing was changed" };
        let record = received.insert(Exhibit::new(headline).fact("Shop", &errand.shop.domain));
        Self { world, errand, mode, record, changes: 0 }
    }

    /// Carries out an action whose fields are filled in, and returns its output.
    pub async fn act(&mut self, action: &ReadyAction, fields: &Map<String, Value>) -> Result<Value, Failure> {
        let (mut answers, mut pauses) = (Vec::new(), PAUSES.iter());
        loop {
            let input = json!({ "action": action.name, "fields": fields, "answers": answers });
            let next = self.world.sandbox.run(PLANS, input, &mut Vec::new()).await?;
            match serde_json::from_value(next).map_err(|error| broken(&action.name, error))? {
                Next::Read(read) => answers.push(self.read(shipped(&read.call)?, read.variables, &read.says).await?),
                Next::Refuse(reason) => return Err(Failure::permanent(reason)),
                Next::NoRecord(reason) => return Err(Failure { found_no_record: true, ..Failure::permanent(reason) }),
                Next::NotYet(reason) => match pauses.next() {
                    Some(pause) => {
                        tokio::time::sleep(*pause).await;
                        answers.clear();
                    }
                    None => return Err(Failure::not_executed(reason).with_named_wait(Some(WAIT_FOR_SHOPIFY))),
                },
                Next::Plan { writes, mut output } => {
                    output.insert("changed".to_owned(), (!writes.is_empty()).into());
                    if writes.is_empty() {
                        self.note("No need", format!("{}: it is that way already", action.label));
                    }
                    let mut results = Vec::new();
                    for write in writes {
                        results.extend(self.write(write).await?);
                    }
                    output.insert("results".to_owned(), results.into());
                    return Ok(output.into());
                }
            }
        }
    }

    pub async fn read(
        &mut self,
        document: Document,
        variables: Map<String, Value>,
        says: &str,
    ) -> Result<Value, Failure> {
        let request = Request::new(document, variables, self.errand.timeout);
        let outcome = self.send(&request).await;
        self.note(if outcome.is_ok() { "Read" } else { "Could not read" }, says);
        // Whatever became of a read, the write that it prepares has provably not run.
        outcome.map_err(|failure| match failure.class {
            Class::Unknown if self.errand.nature.writes() => {
                Failure { class: Class::NotExecuted, ..failure.before_applying() }
            }
            _ => failure.before_applying(),
        })
    }

    /// The mutation's payload, or None in a rehearsal.
    async fn write(&mut self, Planned { call, mut variables, says }: Planned) -> Result<Option<Value>, Failure> {
        let document = shipped(&call)?;
        if document.declares_key() {
            // Shopify refuses a key that comes back with other values, as it would after a fresh read.
            let identity = json!([self.errand.key, self.changes, variables]).to_string();
            let key = Uuid::new_v5(&Uuid::NAMESPACE_OID, identity.as_bytes());
            variables.insert(KEY_VARIABLE.to_owned(), key.to_string().into());
        }
        let request =
            Request { reads_afresh: self.changes == 0, ..Request::new(document, variables, self.errand.timeout) };
        if self.mode == Mode::Rehearse {
            self.changes += 1;
            self.record.headline = format!("{} would be made", self.changes_in_words());
            if self.note("Would", says) {
                self.record.body.get_or_insert_default().push_str(&format!("{}\n\n", request.text()));
            }
            return Ok(None);
        }

        let before = self.headline();
        self.record.headline = format!("{} may have been made", words::count(self.changes + 1, "change", "changes"));
        match self.send(&request).await {
            Ok(data) => {
                self.changes += 1;
                self.errand.applied.get_or_init(|| Extent::Partly);
                self.record.headline = self.headline();
                self.note("Done", says);
                Ok(data.as_object().and_then(|payloads| payloads.values().next()).cloned())
            }
            Err(failure) => {
                if !failure.may_have_applied() {
                    self.record.headline = before;
                }
                self.note(if failure.may_have_applied() { "May have been done" } else { "Not done" }, says);
                Err(failure)
            }
        }
    }

    /// The try's failure, given all that went before it.
    pub fn failed(&self, failure: Failure) -> Failure {
        if self.changes == 0 || self.mode == Mode::Rehearse {
            return failure;
        }
        let message =
            format!("{} {} had gone through before.", words::sentence(&failure.message), self.changes_in_words());
        Failure { message, ..failure.after_applying(Extent::Partly) }
    }

    async fn send(&mut self, request: &Request) -> Result<Value, Failure> {
        let mut answer = None;
        let outcome = self.errand.shop.call(self.world, request, &mut answer).await;
        if self.mode == Mode::Perform {
            self.record.body = answer.and_then(|answer| answer.body);
        }
        outcome
    }

    /// Returns whether there was room for it.
    fn note(&mut self, label: &str, what: impl Into<String>) -> bool {
        let facts = &mut self.record.facts;
        let has_room = facts.len() <= MOST_CALLS_SHOWN;
        if !has_room {
            // The last call is the one that explains a failure.
            facts.truncate(MOST_CALLS_SHOWN);
            facts.push(Fact { label: "…".to_owned(), value: "Further calls are not listed".to_owned() });
        }
        facts.push(Fact { label: label.to_owned(), value: what.into() });
        has_room
    }

    fn headline(&self) -> String {
        match self.changes {
            0 => "Nothing was changed".to_owned(),
            _ => format!("{} made", self.changes_in_words()),
        }
    }

    fn changes_in_words(&self) -> String {
        words::count(self.changes, "change", "changes")
    }
}

/// The operation of this name in `calls.graphql`.
fn shipped(name: &str) -> Result<Document, Failure> {
    static DOCUMENTS: LazyLock<HashMap<String, Document>> = LazyLock::new(|| {
        let file = ast::Document::parse(CALLS, "calls.graphql").unwrap_or_else(|invalid| invalid.partial);
        let operations = file.definitions.iter().filter_map(ast::Definition::as_operation_definition);
        operations
            .filter_map(|it| Some((it.name.as_ref()?.to_string(), Document::parse(&it.to_string()).ok()?)))
            .collect()
    });
    DOCUMENTS.get(name).cloned().ok_or_else(|| broken(name, "its GraphQL is missing"))
}

fn broken(name: &str, cause: impl std::fmt::Display) -> Failure {
    Failure::permanent(format!("“{name}” is faulty in this version of Reprise: {cause}"))
}
