//! The names that a template can read.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde_json::Value;

use crate::LazyJson;
use crate::error::{self, problem};
use crate::value::{Datum, Object};

const MOST_UNDEFINED: usize = 50;

pub(crate) type Names = Arc<IndexMap<Arc<str>, Arc<Value>>>;

/// The names that a template can read. A clone copies no value, and shares the record of
/// undefined names.
#[derive(Clone)]
pub struct Scope {
    now: DateTime<Utc>,
    names: Names,
    event: Option<Arc<LazyJson>>,
    steps: Names,
    /// The steps whose output holds nothing but `evidence`.
    lost_answers: Arc<HashSet<String>>,
    undefined: Arc<Mutex<Vec<String>>>,
}

impl Scope {
    /// `now` is what "now" and "today" mean to the date filters.
    pub fn new(now: DateTime<Utc>) -> Self {
        Self {
            now,
            names: Names::default(),
            event: None,
            steps: Names::default(),
            lost_answers: Arc::default(),
            undefined: Arc::default(),
        }
    }

    pub fn set_now(&mut self, now: DateTime<Utc>) {
        self.now = now;
    }

    pub fn set(&mut self, name: &str, value: impl Into<Arc<Value>>) {
        Arc::make_mut(&mut self.names).insert(name.into(), value.into());
    }

    /// Like `set("event", …)`, without parsing what no template reads.
    pub fn set_event(&mut self, event: Arc<LazyJson>) {
        self.event = Some(event);
    }

    /// Compares with what `set_event` was given, which is parsed once however often this is asked.
    pub fn event_is(&self, value: &Value) -> bool {
        self.event.as_ref().is_some_and(|event| event.whole().is_ok_and(|whole| *whole == *value))
    }

    /// Sets `steps.<id>`.
    pub fn set_step(&mut self, id: &str, output: impl Into<Arc<Value>>) {
        Arc::make_mut(&mut self.steps).insert(id.into(), output.into());
    }

    /// Says whether a step's answer was lost, so that only its `evidence` is known.
    pub fn set_answer_lost(&mut self, id: &str, is_lost: bool) {
        if is_lost {
            Arc::make_mut(&mut self.lost_answers).insert(id.to_owned());
        } else if self.lost_answers.contains(id) {
            Arc::make_mut(&mut self.lost_answers).remove(id);
        }
    }

    /// Fails if one of the undefined paths so far is a part of a lost answer, for which a blank must not stand in.
    pub fn check_for_lost_answers(&self) -> Result<(), String> {
        let lost = self.undefined.lock().iter().find_map(|name| {
            let step = step_in(name)?;
            self.lost_answers.contains(step).then(|| {
                format!(
                    "“{name}” is not known: the answer to step “{step}” was lost, and only steps.{step}.evidence is \
                     left of it. Nothing was sent with a blank in its place."
                )
            })
        });
        lost.map_or(Ok(()), Err)
    }

    /// The paths that were looked up since the last call and do not exist: each once, at most 50.
    pub fn take_undefined(&self) -> Vec<String> {
        std::mem::take(&mut self.undefined.lock())
    }

    pub(crate) fn now(&self) -> DateTime<Utc> {
        self.now
    }

    /// Goes some way along a path, and returns what is there and the keys that are left.
    pub(crate) fn enter<'k>(&self, name: &str, keys: &'k [Datum]) -> error::Result<(Option<Datum>, &'k [Datum])> {
        let unreadable = |error| problem(format!("The event cannot be read: {error}"));
        let found = match (self.names.get(name), &self.event) {
            (Some(value), _) => Some(Datum::shared(value.clone())),
            (None, Some(event)) if name == "event" => {
                if let [Datum::Text(field), rest @ ..] = keys
                    && let Some(value) = event.field(field).map_err(unreadable)?
                {
                    return Ok((Some(Datum::shared(value)), rest));
                }
                Some(Datum::shared(event.whole().map_err(unreadable)?))
            }
            (None, _) => (name == "steps").then(|| Datum::Object(Object::Named(self.steps.clone()))),
        };
        Ok((found, keys))
    }

    /// Whether an undefined path was a step that had no output at all, and has one now.
    pub fn has_gained(&self, undefined: &str) -> bool {
        undefined.strip_prefix("steps.").is_some_and(|step| self.steps.contains_key(step))
    }

    /// A path into a step that has no output is noted as just that step.
    pub(crate) fn note_undefined(&self, path: String) {
        let absent = step_in(&path).filter(|step| !self.steps.contains_key(*step));
        let path = absent.map(|step| format!("steps.{step}")).unwrap_or(path);
        let mut undefined = self.undefined.lock();
        if undefined.len() < MOST_UNDEFINED && !undefined.contains(&path) {
            undefined.push(path);
        }
    }
}

fn step_in(path: &str) -> Option<&str> {
    let rest = path.strip_prefix("steps").filter(|rest| rest.starts_with(['.', '[']))?;
    rest.split(['.', '[', ']', '"']).find(|part| !part.is_empty())
}

/// Shows no values: secrets are among them.
impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope")
            .field("now", &self.now)
            .field("names", &self.names.keys())
            .field("steps", &self.steps.keys())
            .finish()
    }
}
