//! One try's calls to a shop. Its failures say truthfully whether an earlier call changed anything.

use std::sync::OnceLock;

use reprise_steps::{Received, World};
use uuid::Uuid;

use crate::client::{Document, KEY_VARIABLE, Request, Shop};
use crate::prelude::*;

const MOST_CALLS_SHOWN: usize = 200;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A job is followed for so many times the timeout of one call.
const PATIENCE: u32 = 4;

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
    /// How many actions have been planned. A script has several.
    actions: usize,
}

pub struct Write {
    pub document: Document,
    pub variables: Map<String, Value>,
    /// What it does, for a person.
    pub says: String,
    /// What its key is made from, if not its variables.
    pub identity: Option<Value>,
    /// Judges a payload that has no errors, and may yet tell of a failure.
    pub check: fn(&Value) -> Result<(), Failure>,
    /// Outputs that only its payload has, each with its place there.
    pub gives: &'static [(&'static str, &'static str)],
    pub job: Option<Job>,
}

/// How a change that Shopify carries out later is followed to its end.
pub struct Job {
    pub query: Document,
    /// From the write's variables and its payload. `None` if it has ended already.
    pub variables: fn(&Value, &Value) -> Option<Value>,
    /// Judges the query's outermost field. `None` while it is under way.
    pub outcome: fn(&Value) -> Option<Result<(), Failure>>,
}

impl Job {
    /// For a payload whose `job` says no more than whether it is done.
    pub fn until_done(query: &Document) -> Self {
        Self {
            query: query.clone(),
            variables: |_, payload| (payload["job"]["done"] == false).then(|| json!({ "id": payload["job"]["id"] })),
            outcome: |job| (job["done"] == true).then_some(Ok(())),
        }
    }
}

impl Write {
    pub fn new(mutation: &Document, variables: &Value, says: String) -> Self {
        let variables = variables.as_object().cloned().unwrap_or_default();
        Self { document: mutation.clone(), variables, says, identity: None, check: |_| Ok(()), gives: &[], job: None }
    }
}

impl<'a> Visit<'a> {
    pub fn new(world: &'a World, errand: &'a Errand, mode: Mode, received: &'a mut Received) -> Self {
        let headline = if mode == Mode::Rehearse { "Nothing would be changed" } else { "Nothing was changed" };
        let record = received.insert(Exhibit::new(headline).fact("Shop", &errand.shop.domain));
        Self { world, errand, mode, record, changes: 0, actions: 0 }
    }

    /// What tells this action of this step from any other, on every try and resume.
    pub(super) fn mark(&self) -> Uuid {
        Uuid::new_v5(&Uuid::NAMESPACE_OID, json!([self.errand.key, self.actions]).to_string().as_bytes())
    }

    /// Completes the action's output with each mutation's payload. `label` is the action's.
    pub(super) async fn write_all(
        &mut self,
        label: &str,
        writes: Vec<Write>,
        output: &mut Value,
    ) -> Result<(), Failure> {
        self.actions += 1;
        if writes.is_empty() {
            let why = if output["changed"] == true { "an earlier try did it" } else { "it is that way already" };
            self.note("No need", format!("{label}: {why}"));
        }
        let mut results = Vec::new();
        for write in writes {
            let gives = write.gives;
            let Some(payload) = self.write(write).await? else { continue };
            for (name, place) in gives {
                output[name] = payload.pointer(place).cloned().unwrap_or_default();
            }
            results.push(payload);
        }
        output["results"] = results.into();
        Ok(())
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
        self.prepare(Request::new(document, variables, self.errand.timeout), ["Read", "Could not read"], says).await
    }

    /// Sends a mutation that changes nothing until a write commits it, and returns its payload. Null in a rehearsal.
    pub(super) async fn stage(&mut self, mutation: &Document, variables: Value, says: &str) -> Result<Value, Failure> {
        if self.mode == Mode::Rehearse {
            self.note("Would prepare", says);
            return Ok(Value::Null);
        }
        let request =
            Request::new(mutation.clone(), variables.as_object().cloned().unwrap_or_default(), self.errand.timeout);
        self.prepare(request, ["Prepared", "Could not prepare"], says).await.map(outermost)
    }

    async fn prepare(&mut self, request: Request, [worked, failed]: [&str; 2], says: &str) -> Result<Value, Failure> {
        let outcome = self.send(&request).await;
        self.note(if outcome.is_ok() { worked } else { failed }, says);
        // Whatever became of it, the write that it prepares has provably not run.
        outcome.map_err(|failure| match failure.class {
            Class::Unknown if self.errand.nature.writes() => {
                Failure { class: Class::NotExecuted, ..failure.before_applying() }
            }
            _ => failure.before_applying(),
        })
    }

    /// The mutation's payload, or None in a rehearsal.
    async fn write(&mut self, write: Write) -> Result<Option<Value>, Failure> {
        let Write { document, mut variables, says, identity, check, job, .. } = write;
        if document.declares_key() {
            // Shopify refuses a key that comes back with other values, as it would after a fresh read.
            let identity = identity.unwrap_or_else(|| json!([self.errand.key, self.changes, variables])).to_string();
            let key = Uuid::new_v5(&Uuid::NAMESPACE_OID, identity.as_bytes());
            variables.insert(KEY_VARIABLE.to_owned(), key.to_string().into());
        }
        let sent = Value::from(variables.clone());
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
        let outcome = async {
            let payload = outermost(self.send(&request).await?);
            check(&payload)?;
            self.follow(job, &sent, &payload).await.map(|()| payload)
        };
        match outcome.await {
            Ok(payload) => {
                self.changes += 1;
                self.errand.applied.get_or_init(|| Extent::Partly);
                self.record.headline = self.headline();
                self.note("Done", says);
                Ok(Some(payload))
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

    /// Returns once Shopify has carried out a job that it has accepted.
    async fn follow(&self, job: Option<Job>, sent: &Value, payload: &Value) -> Result<(), Failure> {
        let Some(Job { query, variables, outcome }) = job else { return Ok(()) };
        let Some(Value::Object(variables)) = variables(sent, payload) else { return Ok(()) };
        let request = Request::new(query, variables, self.errand.timeout);
        let (errand, world, patience) = (self.errand, self.world, self.errand.timeout * PATIENCE);
        let ended = async {
            let mut pause = FIRST_PAUSE;
            loop {
                // A read that fails says nothing of the job.
                let answer = errand.shop.call(world, &request, &mut None).await.map(outermost);
                if let Some(end) = answer.ok().as_ref().and_then(outcome) {
                    return end;
                }
                tokio::time::sleep(pause).await;
                pause = LONGEST_PAUSE.min(pause * 2);
            }
        };
        tokio::time::timeout(patience, ended).await.map_err(|_| {
            let message =
                format!("Shopify accepted the change, and had not finished it after {}", words::duration(patience));
            Failure::unknown(message).of_this_request().after_applying(Extent::Partly)
        })?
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

/// The value of an answer's one outermost field.
pub(super) fn outermost(mut data: Value) -> Value {
    data.as_object_mut().and_then(|roots| roots.values_mut().next()).map(Value::take).unwrap_or_default()
}
