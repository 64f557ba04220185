//! The other side, in memory. It applies, refuses, loses and delays as its seed says, and keeps every record.

use std::collections::HashSet;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use http::{Method, Response};
use rand::RngExt;
use rand::rngs::StdRng;
use reprise_engine::Clock;
use reprise_steps::{HttpRequest, Transport};
use tokio_util::sync::CancellationToken;

use crate::prelude::*;
use crate::shop::{Question, Shop};

pub const ORIGIN: &str = "http://destination.example";
pub const HOST: &str = "destination.example:80";

const KEY_LIFE: TimeDelta = TimeDelta::hours(25);
/// Less than the lookups' `settle_seconds`.
const SLOW_LANDING: TimeDelta = TimeDelta::seconds(4);

/// What a write says of itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    pub order: u64,
    pub effect: String,
    pub at: String,
    pub run: Option<Uuid>,
}

impl Note {
    pub fn read(text: &str) -> Option<Self> {
        let mut parts = text.split(' ');
        let (order, effect, at) = (parts.next()?.parse().ok()?, parts.next()?.to_owned(), parts.next()?.to_owned());
        Some(Self { order, effect, at, run: parts.next().and_then(|run| run.parse().ok()) })
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.order, &self.effect, &self.at) == (other.order, &other.effect, &other.at)
    }
}

#[derive(Debug, Clone)]
pub struct Record {
    pub note: Note,
    /// A second one of these changes nothing.
    pub is_put: bool,
    /// The second of its two mutations is missing.
    pub is_half: bool,
    /// From when a lookup shows it.
    listed_from: Option<DateTime<Utc>>,
    /// Of a message in the chat.
    metadata: Value,
}

/// A write that arrived, whatever became of it.
#[derive(Debug, Clone)]
pub struct Sent {
    pub note: Note,
    /// Of the order, as the write has it.
    pub edition: Option<String>,
    /// The shop's, at the time.
    pub old_changes: usize,
    pub is_during_a_pause: bool,
    pub was_held: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Conduct {
    Accept,
    Busy,
    Unavailable,
    Refuse,
    WantAnotherKey,
    Error {
        applies: bool,
    },
    HangUp {
        applies: bool,
    },
    /// It gives no answer, and is applied a little later.
    LandLate,
    /// Applied and answered with a 303 that leads nowhere, or with the second mutation refused. No lookup shows it.
    ApplyUnlisted,
}

pub struct Destination {
    /// In the order in which they were sent.
    pub records: Vec<Record>,
    pub sent: Vec<Sent>,
    pub transcript: Vec<String>,
    pub shop: Shop,
    pub is_sound: bool,
    pub is_down: bool,
    pub is_main_paused: bool,
    /// The runs that have been seen held, or kept by a pause.
    pub held: HashSet<Uuid>,
    /// Whether an answer that is given is sure to be recorded, unless [`Self::catch_up`] follows.
    answers_are_kept: bool,
    keys: HashMap<String, DateTime<Utc>>,
    /// The keys under which a mutation has failed, and so will never be applied.
    spent_keys: HashSet<String>,
    /// The next write of this engine takes until the second token to connect, and says so by the first.
    slow_connection: Option<(usize, CancellationToken, CancellationToken)>,
    random: StdRng,
}

impl Destination {
    pub fn new(random: StdRng, answers_are_kept: bool) -> Self {
        let (records, sent, transcript, shop, held, keys, spent_keys) = Default::default();
        let (is_sound, is_down, is_main_paused, slow_connection) = Default::default();
        Self {
            records,
            sent,
            transcript,
            shop,
            is_sound,
            is_down,
            is_main_paused,
            held,
            answers_are_kept,
            keys,
            spent_keys,
            slow_connection,
            random,
        }
    }

    /// Whatever is slow lands, and whatever is half done is finished by hand. A lookup can settle a lost answer only
    /// if it tells the truth, so this follows every crash.
    pub fn catch_up(&mut self) {
        for record in &mut self.records {
            (record.is_half, record.listed_from) = (false, Some(DateTime::UNIX_EPOCH));
        }
    }

    /// Returns a token that says when a write is held up, and one that lets it through.
    pub fn hold_up_next_write(&mut self, engine: usize) -> (CancellationToken, CancellationToken) {
        let (held, released) = (CancellationToken::new(), CancellationToken::new());
        self.slow_connection = Some((engine, held.clone(), released.clone()));
        (held, released)
    }

    fn conduct(&mut self) -> Conduct {
        match if self.is_sound { u32::MAX } else { self.random.random_range(0..24) } {
            0..=2 if self.is_down => Conduct::Error { applies: false },
            _ if self.is_down => Conduct::Unavailable,
            0..=2 => Conduct::Busy,
            3 => Conduct::Refuse,
            4 => Conduct::Error { applies: self.random.random() },
            5..=7 => Conduct::HangUp { applies: self.random.random_bool(0.6) },
            8 => Conduct::LandLate,
            9 if self.answers_are_kept => Conduct::ApplyUnlisted,
            _ => Conduct::Accept,
        }
    }

    /// `None` if no answer ever comes.
    fn write(&mut self, request: &HttpRequest, now: DateTime<Utc>) -> Option<Result<Response<String>, Failure>> {
        let body: Value = serde_json::from_slice(request.body.as_deref()?).ok()?;
        let (is_graphql, is_message, is_rpc) =
            (body["query"].is_string(), body["channel"].is_string(), request.url.path() == "/rpc");
        let note = Note::read(body["note"].as_str().or(body["variables"]["note"].as_str()).or(body["text"].as_str())?)?;
        let edition = body["edition"].as_str().map(str::to_owned);
        let (old_changes, was_held) = (self.shop.old_changes, note.run.is_some_and(|run| self.held.contains(&run)));
        self.sent.push(Sent {
            note: note.clone(),
            edition,
            old_changes,
            is_during_a_pause: self.is_main_paused,
            was_held,
        });
        let mutation_key = body["variables"]["idempotencyKey"].as_str();
        let conduct = match self.conduct() {
            _ if mutation_key.is_some_and(|key| self.spent_keys.contains(key)) => Conduct::WantAnotherKey,
            Conduct::ApplyUnlisted if mutation_key.is_some() || is_message || is_rpc => Conduct::Accept,
            conduct => conduct,
        };
        let has_failed = matches!(conduct, Conduct::Refuse | Conduct::Error { applies: false });
        self.spent_keys
            .extend(mutation_key.filter(|key| has_failed && !self.keys.contains_key(*key)).map(str::to_owned));
        let key = mutation_key.or_else(|| request.headers.get("idempotency-key")?.to_str().ok());
        self.transcript.push(format!("{now} {} {} {}: {conduct:?}", note.order, note.effect, note.at));
        let listed_from = match conduct {
            Conduct::Accept | Conduct::Error { applies: true } | Conduct::HangUp { applies: true } => Some(Some(now)),
            Conduct::LandLate => Some(Some(now + SLOW_LANDING)),
            Conduct::ApplyUnlisted => Some(None),
            _ => None,
        };
        if let Some(listed_from) = listed_from.filter(|_| !key.is_some_and(|key| self.is_duplicate(key, now))) {
            let is_half = is_graphql && conduct == Conduct::ApplyUnlisted;
            self.records.push(Record {
                note,
                is_put: request.method == Method::PUT,
                is_half,
                listed_from,
                metadata: body["metadata"].clone(),
            });
        }
        let mutations = |first: &[Value], second: &[Value]| {
            answer(200, json!({ "data": { "first": { "userErrors": first }, "second": { "userErrors": second } } }))
        };
        let refusal = [json!({ "field": ["note"], "message": "It is locked" })];
        Some(match (conduct, is_graphql) {
            (Conduct::Accept, _) if is_message => answer(200, json!({ "ok": true, "ts": "1.0" })),
            (Conduct::Busy, _) if is_message => answer(200, json!({ "ok": false, "error": "ratelimited" })),
            (Conduct::Error { .. }, _) if is_message => answer(200, json!({ "ok": false, "error": "internal_error" })),
            (Conduct::Refuse, _) if is_message || is_rpc => answer(200, json!({ "ok": false, "error": "is_archived" })),
            (Conduct::Accept, true) => mutations(&[], &[]),
            (Conduct::Accept, false) => answer(201, json!({ "id": self.records.len() })),
            (Conduct::Busy, _) => answer(429, json!({})),
            (Conduct::Unavailable, _) => answer(503, json!({})),
            (Conduct::Refuse, true) => mutations(&refusal, &refusal),
            (Conduct::Refuse, false) => answer(422, json!({})),
            (Conduct::WantAnotherKey, _) => mutations(
                &[json!({ "message": "It failed before", "code": "IDEMPOTENCY_PREVIOUS_ATTEMPT_FAILED" })],
                &[],
            ),
            (Conduct::Error { .. }, _) => answer(500, json!({})),
            (Conduct::HangUp { .. }, _) => Err(Failure::unknown("The connection broke")),
            (Conduct::LandLate, _) => return None,
            (Conduct::ApplyUnlisted, true) => mutations(&[], &refusal),
            (Conduct::ApplyUnlisted, false) => answer(303, json!({})),
        })
    }

    fn listed(&self, now: DateTime<Utc>) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(move |record| record.listed_from.is_some_and(|from| from <= now))
    }

    fn is_duplicate(&mut self, key: &str, now: DateTime<Utc>) -> bool {
        self.keys.retain(|_, first_used| now - *first_used < KEY_LIFE);
        let is_known = self.keys.contains_key(key);
        self.keys.entry(key.to_owned()).or_insert(now);
        is_known
    }

    fn read(&mut self, request: &HttpRequest, now: DateTime<Utc>) -> Result<Response<String>, Failure> {
        let fault = if self.is_sound { u32::MAX } else { self.random.random_range(0..12) };
        let name = request.url.query_pairs().next().map(|(_, name)| name.into_owned()).unwrap_or_default();
        self.transcript.push(format!("{now} {} {name}: {fault}", request.url.path()));
        if let Some(asked) = question(request) {
            return if fault == 0 { answer(403, json!({})) } else { answer(200, self.shop.answer(&asked)) };
        }

        match (request.url.path(), fault) {
            // A look is sometimes wrong.
            ("/", _) => answer(if self.is_down != (fault == 0) { 503 } else { 404 }, ""),

            _ if self.is_down => answer(503, json!({})),
            ("/side", 0..=2) => answer(503, json!({})),
            ("/side", _) => answer(200, json!({ "side": if self.random.random_bool(0.7) { "then" } else { "else" } })),
            ("/auth.test" | "/conversations.list", _) => answer(200, json!({ "ok": true, "channels": [] })),
            ("/conversations.history", 0) => answer(200, json!({ "ok": false, "error": "missing_scope" })),
            ("/conversations.history", 3..) => {
                let posted = self.listed(now).filter(|record| !record.metadata.is_null());
                answer(
                    200,
                    json!({ "ok": true, "messages": Vec::from_iter(posted.map(|it| json!({ "ts": "1.0", "metadata": it.metadata }))) }),
                )
            }
            ("/find", 0) => answer(404, json!({})),
            ("/find", 1) => answer(202, ""),
            ("/find", 2) => answer(200, json!({ "error": "The search is being rebuilt" })),
            ("/find", 4..) => {
                let sought = Note::read(&name);
                let is_sought = |record: &&Record| sought.as_ref().is_some_and(|sought| record.note.is_like(sought));
                let records: Vec<_> = self.listed(now).filter(is_sought).map(|_| json!({ "id": "found" })).collect();
                answer(200, json!({ "records": records }))
            }
            _ => answer(500, json!({})),
        }
    }
}

fn question(request: &HttpRequest) -> Option<Question> {
    let body: Value = serde_json::from_slice(request.body.as_deref()?).ok()?;
    let query = body["query"].as_str().filter(|query| !query.starts_with("mutation"))?.to_owned();
    Some(Question { query, variables: body["variables"].clone() })
}

fn answer(status: u16, body: impl ToString) -> Result<Response<String>, Failure> {
    let response = Response::builder().status(status).header("content-type", "application/json");
    let response = if status == 303 { response.header("location", format!("{ORIGIN}/nowhere")) } else { response };
    response.body(body.to_string()).map_err(|error| Failure::permanent(error.to_string()))
}

/// One engine's way to the destination.
pub struct Line {
    pub destination: Arc<Mutex<Destination>>,
    pub clock: Clock,
    pub engine: usize,
}

#[async_trait]
impl Transport for Line {
    async fn send(&self, request: &HttpRequest) -> Result<Response<String>, Failure> {
        let is_read = request.method.is_safe() || question(request).is_some();
        let (latency, slow_connection) = {
            let mut destination = self.destination.lock();
            let slow = destination.slow_connection.take_if(|(engine, ..)| !is_read && *engine == self.engine);
            (Duration::from_millis(destination.random.random_range(0..3)), slow)
        };
        if let Some((_, held, released)) = slow_connection {
            held.cancel();
            released.cancelled().await;
        }
        tokio::time::sleep(latency).await;
        if is_read {
            return self.destination.lock().read(request, self.clock.now());
        }
        let answer = self.destination.lock().write(request, self.clock.now());
        match answer {
            Some(answer) => answer,
            None => {
                tokio::time::sleep(Duration::from_millis(200)).await;
                Err(Failure::unknown("No answer came in time"))
            }
        }
    }
}
