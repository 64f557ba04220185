//! One try's calls to a shop. Its failures say truthfully whether an earlier call changed anything.

use std::sync::OnceLock;

use reprise_steps::{Received, World};
use uuid::Uuid;

use crate::client::{Document, KEY_VARIABLE, Request, Shop};
use crate::prelude::*;

const MOST_CALLS_SHOWN: usize = 200;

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

    pub fn changed_nothing(&self) -> bool {
        self.applied.get().is_none()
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

pub struct Write {
    pub document: Document,
    pub variables: Map<String, Value>,
    /// What it does, for a person.
    pub says: String,
}

impl<'a> Visit<'a> {
    pub fn new(world: &'a World, errand: &'a Errand, mode: Mode, received: &'a mut Received) -> Self {
        let headline = if mode == Mode::Rehearse { "Nothing would be changed" } else { "Nothing was changed" };
        let record = received.insert(Exhibit::new(headline).fact("Shop", &errand.shop.domain));
        Self { world, errand, mode, record, changes: 0 }
    }

    /// Returns each mutation's payload. `label` is the action's.
    pub(super) async fn write_all(&mut self, label: &str, writes: Vec<Write>) -> Result<Vec<Value>, Failure> {
        if writes.is_empty() {
            self.note("No need", format!("{label}: it is that way already"));
        }
        let mut results = Vec::new();
        for write in writes {
            results.extend(self.write(write).await?);
        }
        Ok(results)
    }

    pub async fn read(
        &mut self,
        document: Document,
        variables: Map<String, Value>,
        says: &str,
    ) -> Result<Value, Failure> {
        if document.is_mutation() {
            return Err(Failure::permanent(format!("{} was about to be sent as a read.", document.title())));
        }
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
    async fn write(&mut self, Write { document, mut variables, says }: Write) -> Result<Option<Value>, Failure> {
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
